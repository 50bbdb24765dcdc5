//! Theorem 14: the error of repeated matrix–vector products in fixed point grows only linearly with their number.

use dashu_int::ops::BitTest;
use dashu_int::{UBig, Word};

use super::interval::Interval;
use crate::number::Fraction;

/// Counts the roundings of a probability vector that is repeatedly multiplied by a matrix.
///
/// One rounding changes each entry by at most `2^-precision`. A matrix whose rows sum to at most 1 does
/// not enlarge an existing error.
#[derive(Clone, Copy)]
pub struct Roundings {
    /// The precision in bits, or `None` if nothing may be rounded.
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

    /// Counts the roundings of one step. Returns the number of low words that the step may drop from
    /// every numerator and from their `denominator`. A rounded matrix counts as one extra rounding.
    pub fn step(&mut self, denominator: &UBig, is_matrix_rounded: bool) -> usize {
        let spare_bits = match self.precision {
            Some(precision) => denominator.bit_len().saturating_sub(precision + 1),
            None => 0,
        };
        let words = spare_bits / Word::BITS as usize;
        self.count += u64::from(words > 0) + u64::from(is_matrix_rounded);
        words
    }

    /// Bounds on the true value of an entry. `bits` must not exceed the precision.
    pub fn enclose(self, numerator: UBig, denominator: &UBig, bits: usize) -> Interval {
        Interval::near_quotient(numerator, denominator, self.count, bits)
    }

    /// Adjusts the count for a vector of `states` entries that was multiplied by the transposed matrix. Such a step
    /// does not enlarge the sum of the errors, but it may gather the errors of all entries in one entry.
    pub fn gathered(self, states: usize) -> Self {
        let count = self.count.checked_mul(states as u64).expect("the work counted more");
        Self { count, ..self }
    }
}

/// The error bound for a value over a finite horizon. Each step rounds down twice, and multiplies the
/// earlier error by the discount factor.
#[derive(Clone, Copy)]
pub struct HorizonError {
    /// The error is at most 2 to this power, in units of the last place.
    pub bits: usize,
}

impl HorizonError {
    /// The error that one step adds, in units of the last place.
    pub const OF_A_STEP: u128 = 2;

    pub fn of(steps: u64, discount_factor: &Fraction) -> Self {
        let (numer, denom) = discount_factor.magnitudes();
        let mut bits = steps.bit_len() + 1;
        if numer > denom {
            // The natural logarithm of the factor is at most the factor minus 1. Multiplying by 3/2
            // bounds the base-2 logarithm.
            let growth = (&numer - &denom) * 3_u8 * steps / (&denom * 2_u8) + 1_u8;
            bits = bits.saturating_add(usize::try_from(growth).unwrap_or(usize::MAX));
        }
        Self { bits }
    }
}
