//! The square from which a second player makes a race fairest.

use num_traits::Zero;

use super::game_chains::GameChains;
use crate::budget::{Budget, Meter};
use crate::error::Result;
use crate::figure::Figure;
use crate::game::Game;
use crate::number::Fraction;
use crate::proof::Interval;

/// Intervals of these precisions rule out nearly every square; fractions decide among any that are left.
const PRECISIONS: [usize; 2] = [32, 200];

/// The square, and the chance of the first player, who stands on `first`.
pub(super) fn fairest(game: &Game, first: u32, budget: &Budget) -> Result<Option<(u32, Figure)>> {
    let meter = Meter::new(budget, "the fairest head start");
    let mut candidates = game.mechanics().playable_squares();
    candidates.retain(|&square| game.board().jump(square).is_none());
    let chains = GameChains::new(game, &[&[first], &candidates[..]].concat())?;
    let half = Fraction::new(1, 2)?;

    for bits in PRECISIONS {
        if candidates.len() > 1 {
            let chances = chains.first_wins(&[first], &candidates, bits, &meter)?.swap_remove(0);
            candidates = possibly_nearest(&candidates, &chances, &half);
        }
    }

    let mut finalists = Vec::new();
    for square in candidates {
        finalists.push((square, chains.duel(first, square, budget, &meter)?));
    }
    if finalists.len() <= 1 {
        return Ok(finalists.pop());
    }
    let mut distances = Vec::new();
    for (_, chance) in &finalists {
        distances.push((chance.exact_within(&meter)? - &half).abs());
    }
    let nearest = (0..finalists.len()).min_by_key(|&index| &distances[index]);
    Ok(nearest.map(|index| finalists.swap_remove(index)))
}

/// The squares whose chance could be the nearest to `target`.
fn possibly_nearest(squares: &[u32], chances: &[Interval], target: &Fraction) -> Vec<u32> {
    let least_distance = |chance: &Interval| {
        (chance.lower() - target).max(target - chance.upper()).max(Fraction::zero())
    };
    let greatest_distance =
        |chance: &Interval| (target - chance.lower()).max(chance.upper() - target);
    let assured = chances.iter().map(greatest_distance).min().expect("there are several squares");

    let in_reach =
        squares.iter().zip(chances).filter(|(_, chance)| least_distance(chance) <= assured);
    in_reach.map(|(&square, _)| square).collect()
}
