//! A meet-in-the-middle search, for very small tolerances.
//!
//! A *wall* is a run of snakes on consecutive squares that only the highest face can clear, so every game passes
//! through the square just after it. The mean is then the sum of the means of the two halves of the board. The search
//! collects many variants of each half, and looks for a pair whose sum is nearest to the target.

use std::ops::Range;

use super::layout::{Found, Kind, Layout, Random, Slot, inner_squares};
use super::look::Jump;
use super::prices::{Prices, Walk};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::game::{Face, Mechanics};

/// Each half keeps up to this many boards, whose means are within `WINDOW` of its target.
const MOST_KEPT: usize = 2_000_000;
const WINDOW: f64 = 0.2;
const MOST_STEPS: usize = 300_000;
/// The number of steps between two checks of whether a half has enough boards.
const STRETCH: usize = 10_000;
/// Floating point cannot tell which of the nearest pairs is best, so up to this many go to the certified solver.
const MOST_PAIRS: usize = 2_000;

pub(super) struct Wall {
    /// The wall's snakes come first, then the other jumps of the lower half, and then those of the upper.
    slots: Vec<Slot>,
    lower: usize,
}

impl Wall {
    /// Places a wall at random. Returns `None` unless the board has no jumps and is long enough, all faces move
    /// forward, and there are enough new jumps for the wall and both halves.
    pub fn new(game: &Mechanics, kinds: &[Kind], random: &mut Random) -> Option<Self> {
        const FEWEST_SPARE: usize = 4;
        let squares = inner_squares(game.board());
        let highest = game
            .faces()
            .map(|face| if let Face::Forward(squares) = face { Some(squares) } else { None })
            .try_fold(0, |highest, face| Some(face?.max(highest)))?;
        let mut spare = kinds.to_vec();
        for _ in 1..highest {
            spare.swap_remove(spare.iter().position(|&kind| kind != Kind::Ladder)?);
        }
        let third = squares.len() as u32 / 3;
        if game.board().jumps().len() > 0
            || spare.len() < FEWEST_SPARE
            || third < 2 * highest + kinds.len() as u32
        {
            return None;
        }
        let last_below = squares.start + third + random.within(0..third / 2);
        let below = squares.start..last_below + 1;
        let snake = |head: u32| {
            let mut slot = Slot::loose(Kind::Snake, squares.start..head);
            slot.froms = head..head + 1;
            slot.tos = below.clone();
            slot
        };
        let mut slots: Vec<Slot> = (last_below + 1..last_below + highest).map(snake).collect();
        let lower = slots.len() + spare.len() / 2;
        for kind in spare {
            slots.push(Slot::loose(
                kind,
                if slots.len() < lower {
                    below.clone()
                } else {
                    last_below + highest + 1..squares.end
                },
            ));
        }
        Some(Self { slots, lower })
    }

    /// Returns the boards that seem nearest to the target, best first, or none if the wall cannot be tuned to it.
    pub fn search(
        self,
        bare: &Prices,
        is_free: &[bool],
        target: f64,
        random: &mut Random,
        meter: &Meter,
    ) -> Result<Vec<Found>> {
        const TUNING_STEPS: usize = 2_000;
        /// The memory for each kept board and its share of the layouts, counting both halves and spare capacity.
        const KEPT_BYTES: u64 = 96;
        meter.room_for(KEPT_BYTES * MOST_KEPT as u64)?;
        let all: Vec<usize> = (0..self.slots.len()).collect();
        let mut walk = Walk {
            bare,
            layout: Layout::random(self.slots, is_free, random),
            target,
            tolerance: WINDOW,
            window: 0.0,
        };
        // Tune only the lower half. The upper half keeps its random jumps, since many of its variants have a similar
        // mean.
        let tuned = walk.run(&all[..self.lower], TUNING_STEPS, random, meter, |_, _, _, _| {})?;
        let Some(prices) = bare.with(&tuned.jumps, meter)?.filter(|_| tuned.miss <= WINDOW) else {
            return Ok(Vec::new());
        };
        let mut layout = walk.layout;
        layout.move_to(&tuned.jumps);

        let mut half = |slots: Range<usize>, target: f64| {
            Half::gather(
                Walk { bare, layout: layout.clone(), target, tolerance: -1.0, window: WINDOW },
                slots,
                random,
                meter,
            )
        };
        let lower = half(0..self.lower, prices.mean())?;
        let upper = half(self.lower..all.len(), target)?;

        meter.spend(Work::CALL * 4 * (lower.kept.len() + upper.kept.len()))?;
        let mut pairs: Vec<(f64, &Kept, &Kept)> = Vec::new();
        for own in &lower.kept {
            let place = upper.kept.partition_point(|other| other.excess < -own.excess);
            let neighbours = upper.kept[place.saturating_sub(1)..].iter().take(2);
            pairs.extend(
                neighbours
                    .map(|other| ((own.excess + other.excess).abs(), own, other))
                    .min_by(|a, b| a.0.total_cmp(&b.0)),
            );
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let joined = |(miss, own, other): (f64, &Kept, &Kept)| Found {
            jumps: [&lower.jumps(own)[..self.lower], &upper.jumps(other)[self.lower..]].concat(),
            miss,
        };
        Ok(pairs.into_iter().take(MOST_PAIRS).map(joined).collect())
    }
}

/// Boards that differ in one half alone, in order of their means.
struct Half {
    kept: Vec<Kept>,
    /// The jumps of some layouts, each with the slot that is to be filled.
    layouts: Vec<(Vec<Jump>, usize)>,
}

struct Kept {
    /// The board's mean minus the walk's target.
    excess: f64,
    layout: u32,
    jump: Jump,
}

impl Half {
    fn gather(
        mut walk: Walk,
        slots: Range<usize>,
        random: &mut Random,
        meter: &Meter,
    ) -> Result<Self> {
        let mut half = Self { kept: Vec::new(), layouts: Vec::new() };
        let target = walk.target;
        // Favour slots whose first square is not fixed: they have far more candidate jumps than a snake of the wall.
        let is_rich = |&slot: &usize| walk.layout.slots[slot].froms.len() > 1;
        let rich: Vec<usize> = slots.clone().filter(is_rich).collect();
        let slots = [Vec::from_iter(slots), rich.repeat(3)].concat();
        for _ in 0..MOST_STEPS / STRETCH {
            if half.kept.len() == MOST_KEPT {
                break;
            }
            walk.run(&slots, STRETCH, random, meter, |layout, slot, jump, mean| {
                if half
                    .layouts
                    .last()
                    .is_none_or(|(jumps, open)| *jumps != layout.jumps || *open != slot)
                {
                    half.layouts.push((layout.jumps.clone(), slot));
                }
                if half.kept.len() < MOST_KEPT {
                    half.kept.push(Kept {
                        excess: mean - target,
                        layout: half.layouts.len() as u32 - 1,
                        jump,
                    });
                }
            })?;
        }
        half.kept.sort_by(|a, b| a.excess.total_cmp(&b.excess));
        Ok(half)
    }

    fn jumps(&self, kept: &Kept) -> Vec<Jump> {
        let (mut jumps, slot) = self.layouts[kept.layout as usize].clone();
        jumps[slot] = kept.jump;
        jumps
    }
}
