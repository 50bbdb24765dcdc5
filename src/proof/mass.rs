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

/// Bounds on the cdf when mass is played turn by turn. Mass that was ever `late` may have won earlier.
pub fn enclose_cdf(won: impl Into<IBig>, late: impl Into<IBig>, unit_bits: usize) -> Interval {
    Interval::point(won, unit_bits).widened(&Interval::point(late, unit_bits))
}

/// A lower bound on the probability that a race is over within some rolls, from any state.
#[derive(Clone, Copy)]
pub struct EscapeChance {
    rolls: i64,
    /// In units of `1 / CERTAIN`.
    pub least: i64,
}

impl EscapeChance {
    /// The probability 1.
    pub const CERTAIN: i64 = 1 << 32;

    /// Each of the `chances` was stepped backward for these `rolls`, and was rounded up by at most one unit in each.
    pub fn of(chances: &[i64], rolls: i64) -> Self {
        Self { rolls, least: chances.iter().copied().fold(Self::CERTAIN, i64::min) - rolls }
    }

    /// The mean number of rolls is below 2 to this power. The chance must be positive.
    pub fn mean_bits(self) -> usize {
        let mean = i128::from(self.rolls) * i128::from(Self::CERTAIN) / i128::from(self.least);
        mean.ilog2() as usize + 1
    }
}
