//! The modes of a race's length. Intervals narrow down the candidates, and exact fractions decide between
//! those that are too close to separate.

use dashu_int::ops::BitTest;

use super::length::RaceSurvival;
use super::player::Precision;
use super::race::nobody;
use super::survival::Survivals;
use crate::budget::{Meter, Work, integer_bytes};
use crate::engine::exact::distribution::Chance;
use crate::engine::exact::length::chances_through;
use crate::error::Result;
use crate::model::Lineup;
use crate::number::longest_bits;
use crate::proof::Interval;

const LEAST_BITS: usize = 100;

/// All most likely lengths of the race, in increasing order. The race must be able to end.
pub fn modes(lineup: &Lineup, turns_per_unit: u64, meter: &Meter) -> Result<Vec<u64>> {
    if let Some(lengths) = contenders(lineup, turns_per_unit, Precision::Floats, meter)?
        && lengths.len() == 1
    {
        return Ok(lengths);
    }
    let mut bits = LEAST_BITS;
    let mut lengths = loop {
        match contenders(lineup, turns_per_unit, Precision::Bits(bits), meter)? {
            Some(lengths) => break lengths,
            // A probability can be as small as 1 over a row's total, and its relative change in one turn can
            // be as small. So the precision is raised to more than twice the bit length of the first player's
            // longest total.
            None => bits = 2 * bits.max(longest_bits(lineup.players[0].part.totals()) + LEAST_BITS),
        }
    };
    if let [_, .., last] = lengths[..] {
        let pmf = chances_through(lineup, turns_per_unit, Chance::Pmf, last, meter)?;
        let greatest = lengths.iter().map(|&length| &pmf[length as usize]).max();
        lengths.retain(|&length| Some(&pmf[length as usize]) == greatest);
    }
    Ok(lengths)
}

/// The lengths that the intervals cannot rule out as modes. The search ends once no later probability can
/// reach the greatest one seen. Returns `None` if rounding errors swamp the probabilities.
fn contenders(
    lineup: &Lineup,
    turns_per_unit: u64,
    precision: Precision,
    meter: &Meter,
) -> Result<Option<Vec<u64>>> {
    /// The length from which the bound of `greatest_chance` is used. In a shorter search it would cost more
    /// than it saves.
    const SHORT_SEARCH: u64 = 1024;
    /// For a single chain, the search in floats gives up at this multiple of the most likely length so far,
    /// or of `SHORT_SEARCH` if that is greater.
    const LONG_TAIL: u64 = 8;
    let bits = precision.bits();
    let nobody = nobody(lineup, bits, meter)?;
    let is_one_chain =
        lineup.seats.len() == 1 && turns_per_unit == 1 && !lineup.players[0].is_conditional;
    let mut race = RaceSurvival::new(lineup, turns_per_unit, precision, meter)?;
    race.survivals.expect_shortest()?;
    let greatest_exit =
        if is_one_chain { race.survivals.greatest_exit() } else { race.survivals.one.clone() };
    let mut best = race.decided.clone();
    let mut contenders = vec![(0, best.clone())];
    // Pruning only when the list has doubled keeps the time linear on a plateau.
    let mut kept = 0;
    let mut best_at = 0;
    loop {
        let to_come = &race.open - &nobody;
        let mut later_bound = at_most(&to_come, &(&race.open * &greatest_exit));
        let mut least_bits = LEAST_BITS / 4;
        if precision == Precision::Floats {
            race.advance()?;
            // Stop using floats if their bounds have grown too wide, or if the bound of `greatest_chance`,
            // which needs fixed point, would end the search sooner.
            let is_lost = later_bound.high() < &((race.decided.high() - race.decided.low()) * 16);
            let is_in_tail =
                !best.holds_zero() && race.units > LONG_TAIL * SHORT_SEARCH.max(best_at);
            if is_lost || (is_one_chain && is_in_tail) {
                return Ok(if later_bound.is_below(&best) {
                    Some(lengths_of(contenders, &best))
                } else {
                    None
                });
            }
        } else if is_one_chain && race.units >= SHORT_SEARCH && race.units.is_power_of_two() {
            let rows = lineup.players[0].part.rows();
            meter.charge(Work::product(bits, bits) * 8 * rows, integer_bytes(6 * rows, bits))?;
            let before = cdfs(&race.survivals, rows);
            race.advance()?;
            later_bound = greatest_chance(&before, &cdfs(&race.survivals, rows));
            least_bits = bits / 2;
        } else {
            race.advance()?;
        }
        let is_over = later_bound.is_below(&best);
        if !is_over && later_bound.high().bit_len() < least_bits + race.units.bit_len() {
            return Ok(None);
        }
        if race.decided.low() > best.low() {
            best = race.decided.clone();
            best_at = race.units;
        }
        contenders.push((race.units, race.decided.clone()));
        if contenders.len() > 2 * kept {
            contenders.retain(|(_, chance)| !chance.is_below(&best));
            kept = contenders.len();
            meter.room_for(integer_bytes(12 * kept, bits))?;
        }
        if is_over {
            return Ok(Some(lengths_of(contenders, &best)));
        }
        race.review(&to_come, &best)?;
    }
}

fn lengths_of(contenders: Vec<(u64, Interval)>, best: &Interval) -> Vec<u64> {
    contenders
        .into_iter()
        .filter(|(_, chance)| !chance.is_below(best))
        .map(|(length, _)| length)
        .collect()
}

/// Whichever of the two intervals has the lower upper end, at the precision of `a`.
fn at_most(a: &Interval, b: &Interval) -> Interval {
    if a.high() <= b.with_bits(a.bits()).high() { a.clone() } else { b.with_bits(a.bits()) }
}

fn cdfs(survivals: &Survivals, rows: usize) -> Vec<Interval> {
    (0..rows).map(|row| survivals.cdf_from(row)).collect()
}

/// The greatest probability, over all starting rows, of finishing between the turns of the cdfs `before` and
/// `after`. Each later probability from the start is at most a weighted average of these probabilities. This
/// bound therefore ends the search soon after the modes, however long the tail is.
fn greatest_chance(before: &[Interval], after: &[Interval]) -> Interval {
    let chances = before.iter().zip(after).map(|(before, after)| after - before);
    chances.max_by(|a, b| a.high().cmp(b.high())).expect("a chain that is still open has a row")
}
