//! Theorem 8: each figure of players who meet is near its count, once little mass is left in play.
//!
//! The sweeps work in machine words, which could wrap. So the mass is added up here in wider
//! integers, and no count gives an interval until all of it is accounted for.

use dashu_int::{IBig, UBig};

use super::interval::Interval;
use crate::error::{Error, Result};

/// Fails unless the mass that has `left` some stages, and that which is `in_play` there, is all that `entered` them.
pub fn check_conserved(entered: &IBig, left: &IBig, in_play: &[i64]) -> Result<()> {
    let in_play: i128 = in_play.iter().copied().map(i128::from).sum();
    if left + in_play != *entered {
        return Err(Error::CheckFailed { check: "the check that its chances add up to 1" });
    }
    Ok(())
}

/// The sum of the sizes of the masses.
pub fn size(masses: &[i64]) -> u128 {
    masses.iter().map(|mass| u128::from(mass.unsigned_abs())).sum()
}

/// Bounds on a figure that is from 0 to `2^value_bits` from every state. The chance 1 is `2^unit_bits`.
pub fn enclose(count: &IBig, size_in_play: u128, value_bits: usize, unit_bits: usize) -> Interval {
    let radius = UBig::from(size_in_play) << value_bits;
    Interval::around(count.clone(), &radius, unit_bits).non_negative()
}
