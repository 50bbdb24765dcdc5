//! The head start for the second player that brings a two-player race nearest to chosen odds.

use num_traits::Zero;

use super::game_chains::GameChains;
use crate::budget::{Budget, Meter};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::Game;
use crate::number::Fraction;
use crate::proof::Interval;

/// The precisions, in bits, of the intervals that rule out nearly every square. Exact fractions decide among the rest.
const PRECISIONS: [usize; 2] = [32, 200];

/// Returns the fairest square for the second player, and the resulting win probability of the first player, who starts
/// on `first`.
pub(super) fn fairest(game: &Game, first: u32, budget: &Budget) -> Result<Option<(u32, Figure)>> {
    let (chains, candidates) = candidates(game, first)?;
    nearest(&chains, candidates, &Fraction::new(1, 2)?, budget)
}

/// The squares on which the second player may begin, and the chains from `first` and from those squares.
fn candidates(game: &Game, first: u32) -> Result<(GameChains, Vec<u32>)> {
    let mut squares = game.mechanics().playable_squares();
    squares.retain(|&square| game.board().jump(square).is_none());
    let chains = GameChains::new(game, &[&[first], &squares[..]].concat())?;
    Ok((chains, squares))
}

/// Returns the candidate that brings the first player's win probability nearest to `target`, and that probability.
fn nearest(
    chains: &GameChains,
    mut candidates: Vec<u32>,
    target: &Fraction,
    budget: &Budget,
) -> Result<Option<(u32, Figure)>> {
    let meter = Meter::new(budget, "the fairest head start");
    let first = chains.first_root();
    for bits in PRECISIONS {
        if candidates.len() > 1 {
            let chances = chains.first_wins(&[first], &candidates, bits, &meter)?.swap_remove(0);
            candidates = possibly_nearest(&candidates, &chances, target);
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
        distances.push((chance.exact_within(&meter)? - target).abs());
    }
    let nearest = (0..finalists.len()).min_by_key(|&index| &distances[index]);
    Ok(nearest.map(|index| finalists.swap_remove(index)))
}

/// Returns the square that brings the second player's win probability nearest to `target`, and that probability.
pub(super) fn for_second(
    game: &Game,
    first: u32,
    target: &Fraction,
) -> Result<Option<(u32, Figure)>> {
    let for_first = 1 - target;
    if target.is_negative() || for_first.is_negative() {
        return Err(Error::Misuse(
            "a head start aims at a probability from 0 to 1, such as 0.6 or 60%",
        ));
    }
    // The second player wins whenever the first does not, provided that no piece can be trapped.
    let (chains, candidates) = candidates(game, first)?;
    let meter = Meter::new(game.budget(), "the head start");
    if !chains.turns(&meter)?.process().until_absorbed_from_each().traps.is_empty() {
        return Err(Error::Misuse(
            "a head start for a chosen probability needs a game that surely ends from every square",
        ));
    }
    let found = nearest(&chains, candidates, &for_first, game.budget())?;
    Ok(found.map(|(square, first_wins)| (square, 1 - first_wins)))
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
