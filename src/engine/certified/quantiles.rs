//! The quantiles of a race's length. Intervals find them, and exact fractions decide the cases that are too
//! close for the intervals.

use num_traits::{One, Zero};

use super::far::{self, Squares};
use super::player::Precision;
use super::race::nobody;
use super::survival::Survivals;
use crate::budget::{Meter, Work};
use crate::engine::exact;
use crate::engine::exact::moments::normaliser;
use crate::error::{Error, Result};
use crate::model::{HittingTime, Lineup};
use crate::number::Fraction;
use crate::proof::Interval;
use crate::sorting::Arrange;

const FIRST_BITS: usize = 100;
const BITS_GROWTH: usize = 4;

/// For each level, the least number of turns by which someone has finished with at least that probability, or
/// `None` if the level is never reached. The turns of all players are counted, in order of play.
pub fn quantiles(lineup: &Lineup, levels: &[Fraction], meter: &Meter) -> Result<Vec<Option<u64>>> {
    check_levels(levels)?;
    let nobody = nobody(lineup, Precision::Floats.bits(), meter)?;
    let mut attained = Vec::new();
    for level in levels {
        if is_attained(lineup, &nobody, level, meter)? {
            attained.push(level);
        }
    }
    attained.arrange_by(Ord::cmp);
    let turns = search(lineup, &nobody, &attained, meter)?;
    Ok(levels.iter().map(|level| Some(turns[attained.binary_search(&level).ok()?])).collect())
}

/// Finds the quantiles at `levels`, which must be attained and in increasing order. For a single small chain,
/// stepping is tried briefly, and then repeated squaring. The last resort is stepping with the whole
/// remaining budget, because only stepping can decide a tie.
fn search(
    lineup: &Lineup,
    nobody: &Interval,
    levels: &[&Fraction],
    meter: &Meter,
) -> Result<Vec<u64>> {
    const TRIAL: Work = Work(200_000_000);
    let stepping = |meter: &Meter| by_stepping(lineup, nobody, levels, meter);
    let player = &lineup.players[0];
    if lineup.seats.len() == 1 && player.part.rows() <= far::MOST_ROWS && meter.left() > TRIAL {
        if let Some(turns) = meter.attempt(TRIAL, stepping)? {
            return Ok(turns);
        }
        let squaring = |meter: &Meter| by_squaring(player, levels, meter);
        if let Some(turns) = meter.attempt(Work::ALL, squaring)?.flatten() {
            return Ok(turns);
        }
    }
    stepping(meter)
}

fn by_squaring(
    player: &HittingTime,
    levels: &[&Fraction],
    meter: &Meter,
) -> Result<Option<Vec<u64>>> {
    let normaliser = normaliser(player, meter)?;
    let mut squares = Squares::of(&player.part, meter);
    levels.iter().map(|&level| squares.first_turn_at(&(level / &normaliser))).collect()
}

fn by_stepping(
    lineup: &Lineup,
    nobody: &Interval,
    levels: &[&Fraction],
    meter: &Meter,
) -> Result<Vec<u64>> {
    let mut turns = Vec::new();
    let mut precision = Precision::Floats;
    // The loop ends: once the precision exceeds the length of the exact numbers, nothing is truncated and
    // every comparison is decided.
    while turns.len() < levels.len() {
        let mut pass = Pass {
            survivals: Survivals::new(&lineup.players, precision, lineup.seats.len(), meter)?,
            seats: &lineup.seats,
            nobody: nobody.with_bits(precision.bits()),
        };
        if levels.iter().any(|level| !level.is_zero()) {
            pass.survivals.expect_shortest()?;
        }
        while let Some(level) = levels.get(turns.len())
            && let Some(turn) = pass.first_turn_at(level)?
        {
            turns.push(turn);
        }
        precision = Precision::Bits(match precision {
            Precision::Floats => FIRST_BITS,
            Precision::Bits(bits) => bits * BITS_GROWTH,
        });
    }
    Ok(turns)
}

pub fn check_levels(levels: &[Fraction]) -> Result<()> {
    match levels.iter().find(|&level| level.is_negative() || *level > Fraction::one()) {
        Some(level) => Err(Error::Level { level: level.clone().into() }),
        None => Ok(()),
    }
}

/// Whether the probability that someone has finished reaches `level` in finitely many turns.
fn is_attained(
    lineup: &Lineup,
    nobody: &Interval,
    level: &Fraction,
    meter: &Meter,
) -> Result<bool> {
    let left = level.complement();
    if left > nobody.upper() || left < nobody.lower() {
        return Ok(left > nobody.upper());
    }
    let nobody = exact::race::nobody(lineup, meter)?;
    if left != nobody {
        return Ok(left > nobody);
    }
    let mut players = lineup.players.iter();
    Ok(if nobody.is_zero() {
        players.any(|player| player.is_finite() && player.part.region.is_bounded())
    } else {
        players.all(|player| player.part.region.is_bounded())
    })
}

/// One pass through the rounds, at one precision.
struct Pass<'a> {
    survivals: Survivals<'a>,
    seats: &'a [usize],
    nobody: Interval,
}

/// The survival probability at which a level is reached, which is 1 minus the level.
struct Threshold {
    exact: Fraction,
    bounds: Interval,
}

impl Pass<'_> {
    /// The quantile at `level`, which must be no lower than the level of the previous call. Returns `None` if
    /// the precision is too low to decide.
    fn first_turn_at(&mut self, level: &Fraction) -> Result<Option<u64>> {
        let seats = self.seats.len();
        let exact = level.complement();
        let threshold = Threshold { bounds: Interval::of(&exact, self.nobody.bits()), exact };
        let goal = &threshold.bounds - &self.nobody;

        // Find the round, and then the player's turn within that round.
        loop {
            let open = self.survivals.all_survive(self.seats, seats);
            match self.has_fallen_to(&threshold, &open, seats) {
                None => return Ok(None),
                Some(true) => break,
                Some(false) => self.survivals.review(&(&open - &self.nobody), &goal)?,
            }
            self.survivals.advance()?;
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

    /// Whether the survival probability `open` is at most the threshold. The intervals are compared first,
    /// and then the exact fractions if these are still known. Returns `None` if neither comparison decides.
    fn has_fallen_to(&self, threshold: &Threshold, open: &Interval, moved: usize) -> Option<bool> {
        if open.is_at_most(&threshold.bounds) {
            return Some(true);
        }
        if threshold.bounds.is_below(open) {
            return Some(false);
        }
        let open = self.survivals.all_survive_exactly(self.seats, moved)?;
        Some(open <= threshold.exact)
    }
}
