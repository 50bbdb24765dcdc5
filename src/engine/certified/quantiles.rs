//! Quantiles: found in fixed point, and decided exactly where that is too close to call.

use num_traits::{One, Zero};

use super::survival::{Search, SearchMonitor, Settings, Survival, Survivals};
use crate::engine::exact::race::nobody;
use crate::error::{Error, Result};
use crate::model::Lineup;
use crate::number::{Fraction, Interval};

const FIRST_BITS: usize = 100;
const BITS_GROWTH: usize = 4;

/// For each level, the least number of turns, counted over all seats in order, by which someone
/// has finished with at least that chance.
pub fn quantiles(
    lineup: &Lineup,
    levels: &[Fraction],
    monitor: &dyn SearchMonitor,
) -> Result<Vec<Option<u64>>> {
    check_levels(levels)?;
    let nobody = nobody(lineup, monitor)?;
    // The indices of the levels that have a quantile, with the lowest level last.
    let mut pending: Vec<usize> =
        (0..levels.len()).filter(|&index| is_attained(lineup, &nobody, &levels[index])).collect();
    pending.sort_by(|&a, &b| levels[b].cmp(&levels[a]));

    let mut found = vec![None; levels.len()];
    let mut bits = FIRST_BITS;
    // Once the precision passes the length of the exact numbers, nothing is truncated and all is decided.
    while let Some(&highest) = pending.first() {
        let seats = lineup.seats.len();
        let search = Search::Quantile { level: &levels[highest], seats };
        let settings = Settings { search, bits, products_per_round: seats };
        let mut pass = Pass {
            survivals: Survivals::new(&lineup.players, settings, monitor)?,
            seats: &lineup.seats,
            nobody: Interval::of(&nobody, bits),
        };
        while let Some(&index) = pending.last()
            && let Some(turn) = pass.first_turn_at(&levels[index])?
        {
            found[index] = Some(turn);
            pending.pop();
        }
        bits *= BITS_GROWTH;
    }
    Ok(found)
}

pub fn check_levels(levels: &[Fraction]) -> Result<()> {
    match levels.iter().find(|&level| level.is_negative() || *level > Fraction::one()) {
        Some(level) => Err(Error::Level { level: level.clone().into() }),
        None => Ok(()),
    }
}

/// Whether the chance that someone has finished comes up to `level` in finitely many turns.
pub(super) fn is_attained(lineup: &Lineup, nobody: &Fraction, level: &Fraction) -> bool {
    let supremum = nobody.complement();
    if *level != supremum {
        return *level < supremum;
    }
    let mut players = lineup.players.iter();
    if nobody.is_zero() {
        players.any(|player| player.is_finite() && player.part.is_bounded())
    } else {
        players.all(|player| player.part.is_bounded())
    }
}

/// One pass through the rounds, at one precision.
struct Pass<'a> {
    survivals: Survivals<'a>,
    seats: &'a [usize],
    nobody: Interval,
}

/// The chance that play is still open, at which a level is reached.
struct Threshold {
    exact: Fraction,
    bounds: Interval,
}

impl Pass<'_> {
    /// The quantile at a level no lower than the last one; `None` if the precision cannot tell.
    fn first_turn_at(&mut self, level: &Fraction) -> Result<Option<u64>> {
        let seats = self.seats.len();
        let exact = level.complement();
        let threshold = Threshold { bounds: Interval::of(&exact, self.nobody.bits), exact };
        let goal = &threshold.bounds - &self.nobody;

        // Find the round, and then the seat within it.
        loop {
            let open = self.survivals.all_survive(self.seats, seats);
            match self.has_fallen_to(&threshold, &open, seats) {
                None => return Ok(None),
                Some(true) => break,
                Some(false) => self.survivals.advance(&(&open - &self.nobody), &goal)?,
            }
        }
        let Some(whole_rounds) = self.survivals.round.checked_sub(1) else { return Ok(Some(0)) };
        let turn = |moved: usize| whole_rounds * seats as u64 + moved as u64;
        for moved in 1..seats {
            let open = self.survivals.all_survive(self.seats, moved);
            match self.has_fallen_to(&threshold, &open, moved) {
                None => return Ok(None),
                Some(true) => return Ok(Some(turn(moved))),
                Some(false) => {}
            }
        }
        Ok(Some(turn(seats)))
    }

    /// Compares by the intervals, or else by the fractions if they are still known.
    fn has_fallen_to(&self, threshold: &Threshold, open: &Interval, moved: usize) -> Option<bool> {
        if open.high <= threshold.bounds.low {
            return Some(true);
        }
        if open.low > threshold.bounds.high {
            return Some(false);
        }
        let factors = self.survivals.of_seats(self.seats, moved).map(Survival::exact);
        let open: Fraction = factors.product::<Option<Fraction>>()?;
        Some(open <= threshold.exact)
    }
}
