//! Theorem 14: the error of repeated steps in fixed point grows only with their number.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig, Word};

use super::interval::Interval;
use crate::number::Fraction;

/// The roundings that a vector of probabilities has had, as it was multiplied by a matrix again and again.
///
/// A rounding moves each entry by at most `2^-precision`, and a matrix whose rows sum to at most 1
/// enlarges no error.
#[derive(Clone, Copy)]
pub struct Roundings {
    /// `None` if nothing may be rounded.
    precision: Option<usize>,
    count: u64,
}

impl Roundings {
    pub fn new(precision: Option<usize>) -> Self {
        Self { precision, count: 0 }
    }

    pub fn precision(self) -> Option<usize> {
        self.precision
    }

    pub fn count(self) -> u64 {
        self.count
    }

    /// Counts the roundings of one step, and returns the low words that it may drop from every
    /// numerator and from their `denominator`. A rounded matrix counts as one rounding more.
    pub fn step(&mut self, denominator: &UBig, is_matrix_rounded: bool) -> usize {
        let spare_bits = match self.precision {
            Some(precision) => denominator.bit_len().saturating_sub(precision + 1),
            None => 0,
        };
        let words = spare_bits / Word::BITS as usize;
        self.count += u64::from(words > 0) + u64::from(is_matrix_rounded);
        words
    }

    /// Bounds on an entry. The `bits` are at most the precision.
    pub fn enclose(self, numerator: UBig, denominator: &UBig, bits: usize) -> Interval {
        Interval::near_quotient(numerator, denominator, self.count, bits)
    }

    /// The roundings of a vector of `states` entries that was multiplied by the transposed matrix. Such
    /// a step enlarges no sum of errors, but it may gather the errors of all entries in one.
    pub fn gathered(self, states: usize) -> Self {
        let count = self.count.checked_mul(states as u64).expect("the work counted more");
        Self { count, ..self }
    }
}

/// The error of a value with a horizon, where each step rounds down twice and multiplies the earlier
/// error by the discount factor.
#[derive(Clone, Copy)]
pub struct HorizonError {
    /// The error is at most 2 to this power, in last places.
    pub bits: usize,
}

impl HorizonError {
    pub fn of(steps: u64, discount_factor: &Fraction) -> Self {
        let (numer, denom) = discount_factor.magnitudes();
        let mut bits = steps.bit_len() + 1;
        if numer > denom {
            // The natural logarithm of the factor is at most its excess over 1, and 3/2 turns that into bits.
            let growth = (&numer - &denom) * 3_u8 * steps / (&denom * 2_u8) + 1_u8;
            bits = bits.saturating_add(usize::try_from(growth).unwrap_or(usize::MAX));
        }
        Self { bits }
    }

    /// Bounds on a value that was rounded down to `units` of `2^-unit_bits`.
    pub fn enclose(self, units: IBig, unit_bits: usize) -> Interval {
        Interval::point(units, unit_bits)
            .widened(&Interval::point(UBig::ONE << self.bits, unit_bits))
    }
}
