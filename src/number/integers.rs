//! Helpers for the engine's integers (dashu), and the bridge to the public ones (num-bigint).

use std::ops::{AddAssign, Mul};

use dashu_int::ops::{BitTest, Gcd};
use dashu_int::{IBig, UBig, Word};
use num_bigint::{BigInt, Sign};

/// The number of 32-bit num-bigint digits in one dashu word.
const HALVES: u32 = Word::BITS / 32;

pub(super) fn to_public(n: &IBig) -> BigInt {
    if let Ok(short) = i64::try_from(n) {
        return short.into();
    }
    let (sign, words) = n.as_sign_words();
    let mut digits = Vec::with_capacity(words.len() * HALVES as usize);
    for word in words {
        digits.extend((0..HALVES).map(|half| (word >> (32 * half)) as u32));
    }
    match sign {
        dashu_int::Sign::Positive => BigInt::new(Sign::Plus, digits),
        dashu_int::Sign::Negative => BigInt::new(Sign::Minus, digits),
    }
}

#[inline]
pub(super) fn magnitude(n: &BigInt) -> UBig {
    if let Ok(short) = u128::try_from(n.magnitude()) {
        return short.into();
    }
    let join = |halves: &[u32]| (0..).zip(halves).map(|(i, &h)| Word::from(h) << (32 * i)).sum();
    let digits = n.magnitude().to_u32_digits();
    UBig::from_words(&digits.chunks(HALVES as usize).map(join).collect::<Vec<Word>>())
}

pub(super) fn signed(n: &BigInt) -> IBig {
    let size = IBig::from(magnitude(n));
    if n.sign() == Sign::Minus { -size } else { size }
}

/// The least common multiple of two positive integers.
pub(crate) fn lcm(a: &UBig, b: &UBig) -> UBig {
    if a.is_one() {
        b.clone()
    } else if a == b {
        a.clone()
    } else {
        a * (b / a.gcd(b))
    }
}

/// The bit length of an integer's absolute value.
#[inline]
pub(crate) fn magnitude_bits(n: &IBig) -> usize {
    let (_, words) = n.as_sign_words();
    words.last().map_or(0, |top| words.len() * Word::BITS as usize - top.leading_zeros() as usize)
}

/// Rounds a float to an integer, through `i64` where possible. The processor converts to an `i64` itself, but an `i128`
/// needs a library routine.
#[inline]
pub(crate) fn nearest_integer(float: f64) -> i128 {
    let away_from_zero = float + 0.5_f64.copysign(float);
    if float.abs() < i64::MAX as f64 { (away_from_zero as i64).into() } else { float as i128 }
}

/// The greatest bit length among `integers`, or 0 if the list is empty.
pub(crate) fn longest_bits(integers: &[impl BitTest]) -> usize {
    integers.iter().map(BitTest::bit_len).fold(0, usize::max)
}

/// An upper bound on the bit length of the product of `factors`, found without computing the product.
pub(crate) fn product_bits<'a>(factors: impl IntoIterator<Item = &'a UBig>) -> usize {
    // The product so far is at most `top << shift`, since every truncation rounds up.
    let mut top = 1_u128;
    let mut shift = 0;
    for factor in factors {
        if let Ok(small) = u32::try_from(factor) {
            top *= u128::from(small);
        } else {
            let cut = factor.bit_len() - 32;
            let leading = u128::try_from(factor >> cut).expect("32 bits are left");
            top *= leading + 1;
            shift += cut;
        }
        let excess = top.bit_len().saturating_sub(64);
        if excess > 0 {
            top = (top >> excess) + 1;
            shift += excess;
        }
    }
    shift + top.bit_len()
}

/// An upper bound on the bit length of `base^exponent`. It saturates at `usize::MAX`.
pub(crate) fn power_bits(base: &UBig, exponent: usize) -> usize {
    // Bounding `base^STRIDE` as a whole overestimates by only about 1/STRIDE of a bit per factor.
    const STRIDE: usize = 64;
    let per_stride = product_bits(std::iter::repeat_n(base, STRIDE));
    let rest = product_bits(std::iter::repeat_n(base, exponent % STRIDE));
    per_stride.saturating_mul(exponent / STRIDE).saturating_add(rest)
}

/// The coefficients of the product of two polynomials. All lists start with the constant term.
pub(crate) fn convolution<T: Clone + Default + AddAssign>(left: &[T], right: &[T]) -> Vec<T>
where
    for<'a> &'a T: Mul<Output = T>,
{
    let mut sums = vec![T::default(); (left.len() + right.len()).saturating_sub(1)];
    for (shift, factor) in left.iter().enumerate() {
        for (sum, coefficient) in sums[shift..].iter_mut().zip(right) {
            *sum += factor * coefficient;
        }
    }
    sums
}

/// The distribution of the best of `draws` independent draws. `weights` lists the outcomes from best to worst. The
/// result has a weight for each outcome, and its denominator is the sum of `weights` to the power `draws`.
pub(crate) fn best_of_draws<'a>(
    weights: impl DoubleEndedIterator<Item = &'a UBig>,
    draws: u32,
) -> Vec<UBig> {
    let mut no_better = UBig::ZERO;
    let mut shares = Vec::new();
    for weight in weights.rev() {
        let all_worse = no_better.pow(draws as usize);
        no_better += weight;
        shares.push(no_better.pow(draws as usize) - all_worse);
    }
    shares.reverse();
    shares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_just_past_a_power_of_two_is_not_rounded_below_it() {
        let root = (UBig::ONE << 201).nth_root(2) + 1_u8;
        assert_eq!(product_bits([&root, &root]), 202);
        // These multiply to 2^90 + 1.
        let factors = [25_u32, 13, 37, 41, 61, 109, 181, 1321, 54_001, 29_247_661].map(UBig::from);
        assert_eq!(product_bits(&factors), 91);
    }

    #[test]
    fn product_bits_is_an_upper_bound_and_at_most_one_bit_loose() {
        for bits in [1, 3, 31, 32, 33, 64, 65, 200] {
            for factor in [UBig::ones(bits), UBig::ONE << bits, UBig::from(3_u8).pow(bits)] {
                for count in [0, 1, 2, 7, 300] {
                    let truth = factor.pow(count).bit_len();
                    let bound = product_bits(std::iter::repeat_n(&factor, count));
                    assert!((truth..=truth + 1).contains(&bound), "{factor}^{count}: {bound}");
                    let bound = power_bits(&factor, count);
                    assert!(
                        (truth..=truth + 2 + count / 32).contains(&bound),
                        "{factor}^{count}: {bound}"
                    );
                }
            }
        }
    }
}
