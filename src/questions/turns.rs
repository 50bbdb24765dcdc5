//! The chain whose step is one turn, and the exact distribution of one turn.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::rolls;
use crate::budget::{Meter, Work, integer_bytes};
use crate::chain::Chain;
use crate::error::Result;
use crate::game::{Mechanics, Place, RollsPerTurn, Turn};
use crate::model::{Successors, explore_numbers, over_common_denominator};

/// The numbers of the places that a turn can end on, with their weights.
type Ends = Vec<(u32, UBig)>;

/// Builds the chain of turns, whose states are the goal and every place reachable from `roots`. It starts on the first
/// root.
pub(super) fn chain(game: &Mechanics, roots: &[u32], meter: &Meter) -> Result<Chain<Place>> {
    let ready_on = |square: u32| game.place_number(Turn::beginning_on(square));
    let goal = ready_on(game.board().goal());
    let roots: Vec<u32> = roots.iter().copied().map(ready_on).chain([goal]).collect();
    let rolls_per_turn = game.rolls_per_turn();
    let mut successors = |&place: &u32, ends: &mut Ends| {
        if place == goal {
            return Ok(Successors::Absorbing);
        }
        let turn = game.numbered_place(place);
        if turn.to_miss > 0 {
            ends.push((game.place_number(turn.passed()), UBig::ONE));
            return Ok(Successors::Weighted { total: UBig::ONE });
        }
        let square = turn.square;
        let total = match rolls_per_turn {
            RollsPerTurn::One => single_roll(game, square, ends, meter)?,
            RollsPerTurn::Bounded => roll_by_roll(game, square, ends, meter)?,
            RollsPerTurn::Unbounded => {
                // Give up early if the first turn is too costly: an average turn costs at least a quarter as much.
                let allowance = if place == roots[0] {
                    meter.left() / (u64::from(goal) / 4 + 1)
                } else {
                    Work::ALL
                };
                let solve = |meter: &Meter| meter.scoped(|| rolls::turn_ends(game, square, meter));
                let mut chances =
                    meter.attempt(allowance, solve)?.ok_or_else(|| meter.unknown_work())?;
                let total = over_common_denominator(&mut chances, ends, meter)?;
                if place == roots[0] {
                    // Estimate the memory: an average turn has half as many outcomes, with weights half as long.
                    let weights = ends.len() * ends.len() / 4;
                    meter.room_for(integer_bytes(weights, total.bit_len() / 2))?;
                }
                total
            }
        };
        Ok(Successors::Weighted { total })
    };
    let last_place = ready_on(game.board().last() + 1) - 1;
    let space = explore_numbers(&roots, last_place, meter, &mut successors)?.sorted();
    let start = space.index_of(&roots[0]);
    let places: Vec<Place> =
        space.states.into_iter().map(|place| game.numbered_place(place).place()).collect();
    Ok(Chain::from_parts(places, start, space.transitions))
}

/// Appends the outcomes of a turn that is a single roll to `ends`, and returns their total weight.
fn single_roll(game: &Mechanics, square: u32, ends: &mut Ends, meter: &Meter) -> Result<UBig> {
    let throws = game.throws(Turn::beginning_on(square));
    meter.spend(Work::CALL * throws.len() / 2)?;
    for (face, weight) in throws {
        let roll = game.roll(Turn::beginning_on(square), *face);
        ends.push((game.place_number(roll.next), weight.clone()));
    }
    Ok(game.total().clone())
}

/// Appends the outcomes of a turn with a bounded number of rolls to `ends`, and returns their total weight. After `n`
/// rolls, all weights are over the `n`th power of the die's total.
fn roll_by_roll(game: &Mechanics, square: u32, ends: &mut Ends, meter: &Meter) -> Result<UBig> {
    let mut rolling = BTreeMap::new();
    rolling.insert(Turn::beginning_on(square), UBig::ONE);
    let mut ended: BTreeMap<u32, UBig> = BTreeMap::new();
    let mut total = UBig::ONE;
    while !rolling.is_empty() {
        total *= game.total();
        let weights = rolling.len() * game.faces().len() + ended.len();
        meter.spend(Work::product(total.bit_len(), game.total().bit_len()) * 2 * weights)?;

        for weight in ended.values_mut() {
            *weight *= game.total();
        }
        for (turn, so_far) in std::mem::take(&mut rolling) {
            for (face, weight) in game.throws(turn) {
                let roll = game.roll(turn, *face);
                let sum = if roll.again {
                    rolling.entry(roll.next).or_default()
                } else {
                    ended.entry(game.place_number(roll.next)).or_default()
                };
                *sum += &so_far * weight;
            }
        }
    }
    ends.extend(ended);
    Ok(total)
}
