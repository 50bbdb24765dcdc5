//! Chains whose step is one roll. Their weights stay as small as the die's under any house rules.

use crate::budget::{Budget, Meter, Work};
use crate::chain::Chain;
use crate::engine::exact::states::absorption;
use crate::error::Result;
use crate::game::{Mechanics, Roll, Turn};
use crate::length::{Length, TrapNames};
use crate::model::{HittingTime, Process, Successors, TransientPart, explore};
use crate::number::Fraction;

/// A state of the chain of rolls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Point {
    turn: Turn,
    stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Stage {
    Rolling,
    /// The player is rolling again within a turn. Only callers that must distinguish this from `Rolling` use it.
    MidTurn,
    /// Play has stopped, so the state is absorbing.
    Stopped,
}

impl Stage {
    fn stopped_if(is_stopped: bool) -> Self {
        if is_stopped { Self::Stopped } else { Self::Rolling }
    }
}

/// Builds the chain of rolls from turns that begin on `roots`. `stage` classifies the state that each roll leads to.
fn chain_until(
    game: &Mechanics,
    roots: &[u32],
    stage: fn(&Roll) -> Stage,
    meter: &Meter,
) -> Result<Chain<Point>> {
    let beginning =
        |&square: &u32| Point { turn: Turn::beginning_on(square), stage: Stage::Rolling };
    let roots: Vec<Point> = roots.iter().map(beginning).collect();
    let space = explore(&roots, meter, &mut |point, steps| {
        if point.stage == Stage::Stopped {
            return Ok(Successors::Absorbing);
        }
        meter.spend(Work::CALL * 2 * game.throws(point.turn).len())?;
        for (face, weight) in game.throws(point.turn) {
            let roll = game.roll(point.turn, *face);
            steps.push((Point { turn: roll.next, stage: stage(&roll) }, weight.clone()));
        }
        Ok(Successors::Weighted { total: game.total().clone() })
    })?;
    let space = space.sorted();
    let start = space.index_of(&roots[0]);
    Ok(Chain::from_parts(space.states, start, space.transitions))
}

/// The chain of rolls of one player's whole game. It starts on the first root.
pub(super) fn chain(game: &Mechanics, roots: &[u32], meter: &Meter) -> Result<Chain<Turn>> {
    Ok(chain_until(game, roots, |roll| Stage::stopped_if(roll.wins), meter)?
        .renamed(|point| point.turn))
}

/// The number of turns needed from `square`, computed on the sparse chain of single rolls.
pub(super) fn length(
    game: &Mechanics,
    square: u32,
    budget: &Budget,
    meter: &Meter,
) -> Result<Length> {
    let (part, trap_names) = part(game, square, meter)?;
    let budget = budget.about(part.region.chain.bytes);
    Ok(Length::new(HittingTime::of(part.into()), trap_names, &budget))
}

/// The transient part of the chain of rolls from `square`, and the names of the states that cannot reach the goal. Only
/// the first roll of a turn takes time in it, so that it counts turns.
pub(super) fn part(
    game: &Mechanics,
    square: u32,
    meter: &Meter,
) -> Result<(TransientPart, TrapNames)> {
    let stage =
        |roll: &Roll| if roll.again { Stage::MidTurn } else { Stage::stopped_if(roll.wins) };
    let chain = chain_until(game, &[square], stage, meter)?;
    let points = chain.states();
    let is_mid_turn = |state: usize| points[state].stage == Stage::MidTurn;
    let Process { transitions, start, .. } = chain.process();
    let part = TransientPart::from_start(transitions, start, &transitions.absorbing)
        .with_free_states(is_mid_turn);
    let traps = part.traps.iter().filter(|&&state| !is_mid_turn(state));
    let trap_names = TrapNames::of(traps.map(|&state| points[state].turn.place()));
    Ok((part, trap_names))
}

/// The distribution of where a turn from `square` ends, however many rolls it takes, as pairs of a place's number and
/// its probability.
pub(super) fn turn_ends(
    game: &Mechanics,
    square: u32,
    meter: &Meter,
) -> Result<Vec<(u32, Fraction)>> {
    let chain = chain_until(game, &[square], |roll| Stage::stopped_if(!roll.again), meter)?;
    let ends = absorption(chain.process(), meter)?;
    Ok(ends
        .into_iter()
        .map(|(end, chance)| (game.place_number(chain.states()[end].turn), chance))
        .collect())
}
