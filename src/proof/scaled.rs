//! Converts integers of any length to floats, for proposals and estimates. Theorem 10 also relies on
//! the relative error of a quotient, which is at most 12 units of roundoff.

use dashu_int::{IBig, Sign, UBig, Word};

/// An approximation of an integer as `mantissa * 2^exponent`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scaled {
    mantissa: f64,
    exponent: isize,
}

impl Scaled {
    #[inline]
    pub fn of(n: &UBig) -> Self {
        Self::of_words(n.as_words())
    }

    #[inline]
    pub fn of_signed(n: &IBig) -> Self {
        let (sign, words) = n.as_sign_words();
        let size = Self::of_words(words);
        if sign == Sign::Negative { Self { mantissa: -size.mantissa, ..size } } else { size }
    }

    /// The processor converts an `i64` itself, but an `i128` needs a library routine, so it is split in two.
    /// Its absolute value must be less than `2^126`.
    #[inline]
    pub fn of_short(n: i128) -> Self {
        const LOW_BITS: u32 = 62;
        let size = n.unsigned_abs();
        let high = (size >> LOW_BITS) as u64 as f64;
        let low = (size as i64 & ((1 << LOW_BITS) - 1)) as f64;
        let mantissa = high * (1_u64 << LOW_BITS) as f64 + low;
        Self { mantissa: if n < 0 { -mantissa } else { mantissa }, exponent: 0 }
    }

    /// Converts from the top three words only, which already have more bits than a float can hold.
    #[inline]
    fn of_words(words: &[Word]) -> Self {
        const RADIX: f64 = Word::MAX as f64 + 1.0;
        if let &[word] = words {
            return Self { mantissa: word as f64, exponent: 0 };
        }
        let dropped = words.len().saturating_sub(3);
        let mantissa =
            words[dropped..].iter().rev().fold(0.0, |high, &word| high * RADIX + word as f64);
        Self { mantissa, exponent: (dropped * Word::BITS as usize) as isize }
    }

    /// Multiplies the number by `2^bits`.
    #[inline]
    pub fn shifted(self, bits: isize) -> Self {
        Self { exponent: self.exponent + bits, ..self }
    }

    /// The quotient by a number that is not 0.
    #[inline]
    pub fn over(self, divisor: Self) -> f64 {
        let quotient = self.mantissa / divisor.mantissa;
        match self.exponent - divisor.exponent {
            _ if quotient == 0.0 => 0.0,
            0 => quotient,
            bits => quotient * power_of_two(bits),
        }
    }
}

#[inline]
fn power_of_two(exponent: isize) -> f64 {
    const BIAS: isize = f64::MAX_EXP as isize - 1;
    if exponent.abs() < BIAS {
        f64::from_bits(((exponent + BIAS) as u64) << (f64::MANTISSA_DIGITS - 1))
    } else {
        (exponent as f64).exp2()
    }
}
