//! The head start for the second player that makes a two-player race fairest.

use num_traits::Zero;

use super::game_chains::GameChains;
use crate::budget::{Budget, Meter};
use crate::error::Result;
use crate::figure::Figure;
use crate::game::Game;
use crate::number::Fraction;
use crate::proof::Interval;

/// The precisions, in bits, of the intervals that rule out nearly every square. Exact fractions decide among the rest.
const PRECISIONS: [usize; 2] = [32, 200];

/// Returns the fairest square for the second player, and the resulting win probability of the first player, who starts
/// on `first`.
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

/// The squares whose probability could be the nearest to `target`, given an interval that contains each probability.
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
