//! The requirements of a design, and the certified evaluation of a candidate board against them.

use super::layout::{Found, Layout, Random};
use super::look::Jump;
use crate::budget::{Meter, Work};
use crate::error::{ErrorKind, Result};
use crate::figure::Figure;
use crate::game::Game;
use crate::number::Fraction;
use crate::questions::GameChains;

/// A game found by a [`Designer`](crate::Designer), with its expected length.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Design {
    /// The game, with its new jumps.
    pub game: Game,
    /// The expected total number of turns of all players. It is certified to be within the tolerance of the target.
    pub mean: Figure,
}

#[derive(Clone, Debug)]
pub(super) struct Brief {
    pub game: Game,
    pub mean: Fraction,
    pub within: Fraction,
    pub players: usize,
}

impl Brief {
    /// Builds the game with the new `jumps`. Returns `None` if that game is invalid, if no roll can reach one of the
    /// new jumps, or if the mean is infinite.
    pub fn design(&self, jumps: &[Jump], meter: &Meter) -> Result<Option<Design>> {
        let make = || -> Result<Option<Design>> {
            let mut board = self.game.board().clone();
            meter.spend(Work::CALL * board.last() as usize)?;
            jumps.iter().try_for_each(|&(from, to)| board.add(from, to))?;
            let game = Game::solved(board, self.game.rules().clone(), meter)?
                .with_budget(self.game.budget());
            let is_reachable = game.mechanics().reachable_squares();
            if jumps.iter().any(|&(from, _)| !is_reachable[from as usize]) {
                return Ok(None);
            }
            let squares = vec![game.board().start(); self.players];
            let chains = GameChains::new(&game, &squares[..1])?;
            let length = if self.players == 1 {
                chains.length_by_rolls(meter)?
            } else {
                chains.race(&squares, meter)?.turns()
            };
            length.mean().map(|mean| Some(Design { game, mean }))
        };
        match make() {
            Err(error) if matches!(error.kind(), ErrorKind::BadInput | ErrorKind::NoAnswer) => {
                Ok(None)
            }
            design => design,
        }
    }

    /// The approximate distance of a board's mean from the target. It is infinite if the board is invalid, or far too
    /// slow to solve.
    pub fn miss(&self, jumps: &[Jump], meter: &Meter) -> Result<f64> {
        const SPARE_BITS: usize = 10;
        const MOST_BITS: usize = 80;
        const WORK_PER_SQUARE: Work = Work(1_000_000);
        let (numer, denom) = (self.within.numer().bits(), self.within.denom().bits());
        let bits = if numer == 0 {
            MOST_BITS
        } else {
            (denom.saturating_sub(numer) as usize + SPARE_BITS).min(MOST_BITS)
        };
        let solve = |meter: &Meter| {
            self.design(jumps, meter)?.map(|design| design.mean.interval(bits, meter)).transpose()
        };
        let bounds = meter
            .scoped(|| meter.attempt(WORK_PER_SQUARE * self.game.board().last() as usize, solve))?
            .flatten();
        // If the attempt used up the whole remaining budget, this returns an error and ends the search.
        meter.spend(Work::CALL)?;
        Ok(bounds.map_or(f64::INFINITY, |bounds| (bounds.lower() - &self.mean).abs().to_f64()))
    }

    /// A local search that moves one jump at a time, and evaluates each move with the full solver. It works for any
    /// rules and any number of players.
    pub fn walk(&self, mut layout: Layout, random: &mut Random, meter: &Meter) -> Result<Found> {
        const MOST_SOLVES: usize = 400;
        const TRIES_PER_SOLVE: usize = 20;
        /// A move whose relative distance from the target is at most this is accepted, even if it is no improvement.
        const NEAR: f64 = 0.002;
        const FARTHEST_SHIFT: u32 = 3;
        let mut miss = self.miss(&layout.jumps, meter)?;
        let mut best = Found { jumps: layout.jumps.clone(), miss };
        for _ in 0..MOST_SOLVES {
            if best.miss <= self.within.to_f64() {
                break;
            }
            let slot = random.below(layout.slots.len());
            let (from, to) = layout.take(slot);
            let shifted = |square: u32, random: &mut Random| {
                (square + random.within(0..2 * FARTHEST_SHIFT + 1)).saturating_sub(FARTHEST_SHIFT)
            };
            let is_shift = random.below(2) == 0;
            let moved = (0..TRIES_PER_SOLVE).find_map(|_| {
                let jump = if is_shift {
                    (shifted(from, random), shifted(to, random))
                } else {
                    layout.random_jump(slot, random)?
                };
                (layout.allows(slot, jump) && jump != (from, to)).then_some(jump)
            });
            layout.put(slot, moved.unwrap_or((from, to)));
            let next_miss = if moved.is_some() { self.miss(&layout.jumps, meter)? } else { miss };
            if next_miss <= miss.max(NEAR * self.mean.to_f64()) {
                miss = next_miss;
            } else {
                layout.take(slot);
                layout.put(slot, (from, to));
            }
            if miss < best.miss {
                best = Found { jumps: layout.jumps.clone(), miss };
            }
        }
        Ok(best)
    }
}
