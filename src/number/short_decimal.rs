//! Decimals whose digits fit in a machine word. Nearly every cell of a large matrix is one, so they are parsed and
//! stored without big integers.

use dashu_int::UBig;

/// The greatest power of ten that fits in a `u128`.
const MOST_PLACES: usize = 38;
const POWERS_OF_TEN: [u128; MOST_PLACES + 1] = {
    let mut powers = [1; MOST_PLACES + 1];
    let mut exponent = 1;
    while exponent <= MOST_PLACES {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

/// The number `digits / 10^places`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ShortDecimal {
    pub digits: u64,
    pub places: u8,
    /// Whether the number was written with a decimal point, and not as an integer.
    pub has_point: bool,
}

impl ShortDecimal {
    /// Parses a text such as `12`, `0.25` or `2.5e-01`. Returns `None` for any other form, or if it has too many digits.
    #[inline(always)]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let (mantissa, exponent) = match text {
            [mantissa @ .., b'e', b'-', tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
                (mantissa, 10 * (tens - b'0') + (ones - b'0'))
            }
            mantissa => (mantissa, 0),
        };
        let (digits, places, has_point) = match mantissa {
            [unit @ b'0'..=b'9', b'.', places @ ..] => {
                (appended(u64::from(unit - b'0'), places)?, places.len(), true)
            }
            [_, ..] if mantissa.len() == text.len() => (appended(0, mantissa)?, 0, false),
            _ => return None,
        };
        let places = places + usize::from(exponent);
        (places <= MOST_PLACES).then_some(Self { digits, places: places as u8, has_point })
    }

    /// The numerator of this number over `10^places`. The number must not have more places than that.
    #[cfg(feature = "files")]
    #[inline]
    pub fn numerator_for(self, places: u8) -> UBig {
        let factor = POWERS_OF_TEN[usize::from(places - self.places)];
        match u64::try_from(factor) {
            Ok(factor) => (u128::from(self.digits) * u128::from(factor)).into(),
            Err(_) => UBig::from(factor) * self.digits,
        }
    }
}

#[inline]
pub(crate) fn power_of_ten(exponent: usize) -> UBig {
    match POWERS_OF_TEN.get(exponent) {
        Some(&power) => power.into(),
        None => UBig::from(10_u8).pow(exponent),
    }
}

/// The number whose decimal digits are those of `leading` followed by `text`. Returns `None` if the text has anything but
/// digits, or if the number does not fit.
#[inline(always)]
fn appended(leading: u64, text: &[u8]) -> Option<u64> {
    let (eights, rest) = text.as_chunks::<8>();
    let mut number = leading;
    for &eight in eights {
        number = number.checked_mul(100_000_000)?.checked_add(eight_digits(eight)?)?;
    }
    let mut last_digits = 0;
    for &byte in rest {
        last_digits = 10 * last_digits + char::from(byte).to_digit(10)?;
    }
    number.checked_mul(POWERS_OF_TEN[rest.len()] as u64)?.checked_add(last_digits.into())
}

/// The value of eight decimal digits. They are loaded as one word, in which neighbours are joined into pairs, then into
/// fours, and then into the whole.
#[inline]
fn eight_digits(bytes: [u8; 8]) -> Option<u64> {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let digits = u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'));
    // A byte is at most 9 if its high half is 0, both as it is and with 6 added.
    if (digits | digits.wrapping_add(EACH_BYTE * 6)) & (EACH_BYTE * 0xf0) != 0 {
        return None;
    }
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some((fours & 0xffff) * 10_000 + (fours >> 32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_in_every_position_is_read_as_the_standard_library_reads_it() {
        for position in 0..19 {
            for byte in (0..=u8::MAX).filter(|byte| !b"+.".contains(byte)) {
                let mut text = *b"9081726354453627189";
                text[position] = byte;
                let expected = str::from_utf8(&text).ok().and_then(|text| text.parse().ok());
                assert_eq!(ShortDecimal::parse(&text).map(|number| number.digits), expected);
            }
        }
    }

    #[test]
    fn only_numbers_that_fit_are_short() {
        let parts = |text: &str| {
            ShortDecimal::parse(text.as_bytes()).map(|number| (number.digits, number.places))
        };
        assert_eq!(parts("1.8446744073709551615"), Some((u64::MAX, 19)));
        assert_eq!(parts("0.0000000000000000000000125"), Some((125, 25)));
        assert_eq!(parts("2.5e-37"), Some((25, 38)));
        for text in ["1.8446744073709551616", "2.5e-38", "", "e-01", "5e-00", "0.5.5"] {
            assert_eq!(parts(text), None, "{text}");
        }
    }
}
