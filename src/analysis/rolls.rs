//! Chains whose step is one roll. Their weights stay as small as the die's under any house rules.

use dashu_int::UBig;

use crate::algebra::Solver;
use crate::chain::Chain;
use crate::engine::exact::states::absorption;
use crate::error::Result;
use crate::game::{Mechanics, Roll, Turn};
use crate::model::{Successors, explore};
use crate::number::Fraction;
use crate::work::Operation;

/// A point of play. One that is stopped is absorbing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Point {
    turn: Turn,
    is_stopped: bool,
}

/// The rolls that can follow a turn's beginning on any of `roots`, up to those that `stop`.
fn chain_until(
    game: &Mechanics,
    roots: &[u32],
    stop: fn(&Roll) -> bool,
    monitor: &dyn Solver,
) -> Result<Chain<Point>> {
    let die = game.die();
    let beginning = |&square: &u32| Point { turn: Turn::beginning_on(square), is_stopped: false };
    let roots: Vec<Point> = roots.iter().map(beginning).collect();
    let space = explore(&roots, &mut |point, steps| {
        if point.is_stopped {
            return Ok(Successors::Absorbing);
        }
        monitor.record(Operation::HashedRoll.times(die.weights().len()))?;
        for (face, weight) in die.weights() {
            let roll = game.roll(point.turn, *face);
            steps.push((Point { turn: roll.next, is_stopped: stop(&roll) }, weight.clone()));
        }
        Ok(Successors::Weighted { total: die.total().clone() })
    })?;
    let space = space.sorted();
    let start = space.index_of(&roots[0]);
    Ok(Chain::from_parts(space.states, start, space.transitions))
}

/// Every roll of one player's game. It starts on the first root.
pub(super) fn chain(game: &Mechanics, roots: &[u32], monitor: &dyn Solver) -> Result<Chain<Turn>> {
    Ok(chain_until(game, roots, |roll| roll.wins, monitor)?.renamed(|point| point.turn))
}

/// The chance of each square that a turn from `square` ends on, however many rolls it takes.
pub(super) fn turn_ends(
    game: &Mechanics,
    square: u32,
    monitor: &dyn Solver,
) -> Result<Vec<(u32, Fraction)>> {
    let chain = chain_until(game, &[square], |roll| !roll.again, monitor)?;
    let ends = absorption(chain.process(), monitor)?;
    Ok(ends.into_iter().map(|(end, chance)| (chain.states()[end].turn.square, chance)).collect())
}

/// The chance that the next roll of `turn` is its last.
pub(super) fn chance_of_ending(game: &Mechanics, turn: Turn) -> Fraction {
    let die = game.die();
    let ending = die.weights().iter().filter(|(face, _)| !game.roll(turn, *face).again);
    let weight: UBig = ending.map(|(_, weight)| weight).sum();
    Fraction::reduced(weight, die.total().clone())
}
