//! The modes: found in fixed point, and decided exactly where that is too close to call.

use dashu_int::ops::BitTest;

use super::length::RaceSurvival;
use super::race::nobody;
use super::survival::Survivals;
use crate::budget::{Meter, Work, integer_bytes};
use crate::engine::exact::length::pmf_through;
use crate::error::Result;
use crate::model::Lineup;
use crate::number::longest_bits;
use crate::proof::Interval;

const LEAST_BITS: usize = 100;

/// All likeliest lengths of a race that can end, in order.
pub fn modes(lineup: &Lineup, turns_per_unit: u64, meter: &Meter) -> Result<Vec<u64>> {
    let mut bits = LEAST_BITS;
    let mut lengths = loop {
        match contenders(lineup, turns_per_unit, bits, meter)? {
            Some(lengths) => break lengths,
            // A chance can be as small as one over a total, and change by as small a share in a turn.
            None => bits = 2 * bits.max(longest_bits(&lineup.players[0].part.totals) + LEAST_BITS),
        }
    };
    if let [_, .., last] = lengths[..] {
        let pmf = pmf_through(lineup, turns_per_unit, last, meter)?;
        let greatest = lengths.iter().map(|&length| &pmf[length as usize]).max();
        lengths.retain(|&length| Some(&pmf[length as usize]) == greatest);
    }
    Ok(lengths)
}

/// The lengths that intervals cannot rule out. The search ends once no later chance can reach the
/// best that was seen. `None` if the chances are lost in the rounding.
fn contenders(
    lineup: &Lineup,
    turns_per_unit: u64,
    bits: usize,
    meter: &Meter,
) -> Result<Option<Vec<u64>>> {
    /// A shorter search would spend more on the bound from every row than it saves.
    const SHORT_SEARCH: u64 = 1024;
    let nobody = nobody(lineup, bits, meter)?;
    let is_one_chain =
        lineup.seats.len() == 1 && turns_per_unit == 1 && !lineup.players[0].is_conditional;
    let mut race = RaceSurvival::new(lineup, turns_per_unit, bits, meter)?;
    let mut best = race.decided.clone();
    let mut contenders = vec![(0, best.clone())];
    // Pruning only when the list has doubled keeps the time linear on a plateau.
    let mut kept = 0;
    loop {
        let to_come = &race.open - &nobody;
        let mut later_bound = to_come.clone();
        let mut least_bits = LEAST_BITS / 4;
        if is_one_chain && race.units >= SHORT_SEARCH && race.units.is_power_of_two() {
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
        }
        contenders.push((race.units, race.decided.clone()));
        if is_over || contenders.len() > 2 * kept {
            contenders.retain(|(_, chance)| !chance.is_below(&best));
            kept = contenders.len();
            meter.room_for(integer_bytes(12 * kept, bits))?;
        }
        if is_over {
            return Ok(Some(contenders.into_iter().map(|(length, _)| length).collect()));
        }
        race.review(&to_come, &best)?;
    }
}

fn cdfs(survivals: &Survivals, rows: usize) -> Vec<Interval> {
    (0..rows).map(|row| survivals.cdf_from(row)).collect()
}

/// The greatest chance, from any row, of ending between two turns. Each later chance from the start
/// is at most an average of these, so this ends the search soon after the modes, however long the tail.
fn greatest_chance(before: &[Interval], after: &[Interval]) -> Interval {
    let chances = before.iter().zip(after).map(|(before, after)| after - before);
    chances.max_by(|a, b| a.high().cmp(b.high())).expect("a chain that is still open has a row")
}
