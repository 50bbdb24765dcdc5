//! Theorem 8: error bounds for a race in which the players interact. Probability mass is swept through the states and
//! added to a *count* for each result. A result is near its count once little mass is left in play.
//!
//! The sweeps use machine words, which could wrap around. The mass is therefore added up here in wider
//! integers, and no count gives an interval until all the mass is accounted for.

use dashu_int::{IBig, UBig};

use super::interval::Interval;
use crate::error::{Error, Result};

/// Checks that mass is conserved in some stages of a sweep. Returns an error unless the mass that has
/// `left` them, plus the mass still `in_play` there, equals the mass that `entered` them.
pub fn check_conserved(entered: &IBig, left: &IBig, in_play: &[i64]) -> Result<()> {
    let in_play: i128 = in_play.iter().copied().map(i128::from).sum();
    if left + in_play != *entered {
        return Err(Error::CheckFailed { check: "the check that its chances add up to 1" });
    }
    Ok(())
}

/// The sum of the absolute values of the masses.
pub fn size(masses: &[i64]) -> u128 {
    masses.iter().map(|mass| u128::from(mass.unsigned_abs())).sum()
}

/// Bounds on a result, given its `count` and the total absolute mass still in play. From every state,
/// the result must lie from 0 to `2^value_bits`. Probability 1 is represented by `2^unit_bits`.
pub fn enclose(count: &IBig, size_in_play: u128, value_bits: usize, unit_bits: usize) -> Interval {
    let radius = UBig::from(size_in_play) << value_bits;
    Interval::around(count.clone(), &radius, unit_bits).non_negative()
}

/// Bounds on the cdf when the mass is advanced turn by turn. `won` is the mass that has won so far. `late` is all the
/// mass that was ever held over to a later turn, and so may in truth have won earlier.
pub fn enclose_cdf(won: impl Into<IBig>, late: impl Into<IBig>, unit_bits: usize) -> Interval {
    Interval::point(won, unit_bits).widened(&Interval::point(late, unit_bits))
}

/// A lower bound on the probability that a race is over within `rolls` rolls, from any state.
#[derive(Clone, Copy)]
pub struct EscapeChance {
    rolls: i64,
    /// The lower bound, in units of `1 / CERTAIN`.
    pub least: i64,
}

impl EscapeChance {
    /// The probability 1.
    pub const CERTAIN: i64 = 1 << 32;

    /// Derives the bound from each state's probability in `chances`. These were computed by `rolls`
    /// backward steps, each of which rounded up by at most one unit.
    pub fn of(chances: &[i64], rolls: i64) -> Self {
        Self { rolls, least: chances.iter().copied().fold(Self::CERTAIN, i64::min) - rolls }
    }

    /// The expected number of rolls is below 2 to this power. The bound `least` must be positive.
    pub fn mean_bits(self) -> usize {
        let mean = i128::from(self.rolls) * i128::from(Self::CERTAIN) / i128::from(self.least);
        mean.ilog2() as usize + 1
    }
}
