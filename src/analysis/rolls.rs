//! The chain whose step is one roll. Its weights stay as small as the die's under any house rules.

use std::collections::BTreeSet;

use dashu_int::UBig;

use crate::chain::{Chain, Transitions};
use crate::error::Result;
use crate::game::{Game, Roll, Turn};
use crate::number::Fraction;
use crate::work::Meter;

/// The rolls that can follow `first`. A roll for which `stops` holds leads to an absorbing copy,
/// marked `true`, of where it ends.
fn explore(
    game: &Game,
    first: Turn,
    stops: impl Fn(&Roll) -> bool,
    meter: &Meter,
) -> Result<Chain<(Turn, bool)>> {
    let die = game.rules().die();
    let steps = |&(turn, stopped): &(Turn, bool)| {
        let rolls = die
            .weights()
            .iter()
            .take_while(move |_| !stopped)
            .map(move |(face, weight)| (game.roll(turn, *face), weight));
        rolls.map(|(roll, weight)| ((roll.next, stops(&roll)), weight))
    };
    let (mut found, mut pending) = (BTreeSet::from([(first, false)]), vec![(first, false)]);
    while let Some(state) = pending.pop() {
        meter.spend(100.0 * die.weights().len() as f64)?;
        Transitions::check_size(
            found.len() * Transitions::row_bytes(die.weights().len(), die.total()),
        )?;
        pending.extend(steps(&state).map(|(next, _)| next).filter(|&next| found.insert(next)));
    }
    let states: Vec<(Turn, bool)> = found.into_iter().collect();
    let number = |state: (Turn, bool)| states.partition_point(|&known| known < state);
    let (mut transitions, mut entries) =
        (Transitions::with_capacity(states.len(), states.len() * die.weights().len()), Vec::new());
    for state in &states {
        entries.extend(steps(state).map(|(next, weight)| (number(next), weight.clone())));
        transitions.push(&mut entries, die.total().clone())?;
    }
    let start = number((first, false));
    Ok(Chain::from_parts(states, start, transitions))
}

/// The chance of each square that a turn from `square` ends on, however many rolls it takes.
pub(super) fn turn_ends(game: &Game, square: u32, meter: &Meter) -> Result<Vec<(u32, Fraction)>> {
    let ends =
        explore(game, Turn::from(square), |roll| !roll.again, meter)?.absorption_with(meter)?;
    Ok(ends.into_iter().map(|((turn, _), chance)| (turn.square, chance)).collect())
}

/// Every roll of one player's game from `square`.
pub(super) fn chain(game: &Game, square: u32, meter: &Meter) -> Result<Chain<(Turn, bool)>> {
    game.check_squares(&[square])?;
    explore(game, Turn::from(square), |roll| roll.next.square == game.board().goal(), meter)
}

/// The chance that the next roll of `turn` is one for which `counts` holds.
pub(super) fn chance(game: &Game, turn: Turn, counts: impl Fn(&Roll) -> bool) -> Fraction {
    let die = game.rules().die();
    let weight: UBig = die
        .weights()
        .iter()
        .filter(|(face, _)| counts(&game.roll(turn, *face)))
        .map(|(_, weight)| weight)
        .sum();
    Fraction::reduce(weight, die.total().clone())
}
