//! The exact distribution of one turn, and the chain of turns.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::rolls;
use crate::chain::{Chain, Transitions};
use crate::error::Result;
use crate::game::{Game, Turn};
use crate::graph::marked;
use crate::work::{Budget, Meter};

/// The chain over every square that `roots` lead to, and the goal. It starts on the first root.
pub(super) fn chain(game: &Game, roots: &[u32]) -> Result<Chain<u32>> {
    game.check_squares(roots)?;
    let (goal, meter) = (
        game.board().goal() as usize,
        Budget::new().meter("the exact turn", "cap the rolls of a turn with a short streak"),
    );

    // Each reached square's total, and its stretch of `ends`.
    let (mut rows, mut ends) =
        (vec![(UBig::ONE, 0..0); goal + 1], Vec::with_capacity(6 * goal.min(1 << 16)));
    let (mut reached, mut pending, mut bytes) = (vec![false; goal + 1], roots.to_vec(), 0);
    reached[goal] = true;
    while let Some(square) = pending.pop() {
        if !std::mem::replace(&mut reached[square as usize], true) {
            let (first, total) = (ends.len(), turn(game, square, &mut ends, &meter)?);
            pending.extend(
                ends[first..].iter().map(|&(end, _)| end).filter(|&end| !reached[end as usize]),
            );
            bytes += Transitions::row_bytes(ends.len() - first, &total);
            Transitions::check_size(bytes)?;
            rows[square as usize] = (total, first..ends.len());
        }
    }

    let squares: Vec<u32> = marked(&reached).map(|square| square as u32).collect();
    let mut state_of = vec![0; goal + 1];
    squares.iter().enumerate().for_each(|(state, &square)| state_of[square as usize] = state);
    let (mut transitions, mut entries) =
        (Transitions::with_capacity(squares.len(), ends.len() + 1), Vec::new());
    for &square in &squares {
        let (total, stretch) = std::mem::take(&mut rows[square as usize]);
        entries.extend(
            ends[stretch]
                .iter_mut()
                .map(|(end, weight)| (state_of[*end as usize], std::mem::take(weight))),
        );
        transitions.push(&mut entries, total)?;
    }
    Ok(Chain::from_parts(squares, state_of[roots[0] as usize], transitions))
}

/// Appends the weight of each square that a turn from `square` can end on, and returns their total.
fn turn(game: &Game, square: u32, ends: &mut Vec<(u32, UBig)>, meter: &Meter) -> Result<UBig> {
    let (rules, die) = (game.rules(), game.rules().die());
    if rules.again_on().is_empty() {
        ends.extend(die.weights().iter().map(|(face, weight)| {
            (game.roll(Turn::from(square), *face).next.square, weight.clone())
        }));
        return Ok(die.total().clone());
    } else if rules.streak().is_none() {
        let (weights, total) =
            Transitions::over_one_denominator(&rolls::turn_ends(game, square, meter)?)?;
        ends.extend(weights);
        return Ok(total);
    }
    // Roll by roll, with all weights over the die's total to the power of the rolls made.
    let (mut going, mut ended, mut total) = (
        BTreeMap::from([(Turn::from(square), UBig::ONE)]),
        BTreeMap::<u32, UBig>::new(),
        UBig::ONE,
    );
    while !going.is_empty() {
        total *= die.total();
        meter.spend(
            (going.len() * die.weights().len() + ended.len()) as f64
                * (60.0 + total.bit_len() as f64 / 8.0),
        )?;
        ended.values_mut().for_each(|weight| *weight *= die.total());
        for (turn, so_far) in std::mem::take(&mut going) {
            for (face, weight) in die.weights() {
                let roll = game.roll(turn, *face);
                *if roll.again {
                    going.entry(roll.next).or_default()
                } else {
                    ended.entry(roll.next.square).or_default()
                } += &so_far * weight;
            }
        }
    }
    ends.extend(ended);
    Ok(total)
}
