//! The search strategy. It tries *neat* boards, which look good in print, then arbitrary boards, and for a very small
//! tolerance boards with a [`Wall`]. A board's *miss* is the distance of its mean from the target.

use super::brief::{Brief, Design};
use super::layout::{Found, Kind, Layout, Random, Slot, inner_squares};
use super::look::Look;
use super::prices::{Prices, Walk};
use super::wall::Wall;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::sorting::Arrange;
use std::cmp::Reverse;

pub(super) struct Search<'a> {
    brief: &'a Brief,
    kinds: Vec<Kind>,
    is_free: Vec<bool>,
    seed: u64,
    prices: Option<Prices>,
    /// The number of random walks so far. Each walk has its own random stream.
    walks: u64,
    /// The nearest board so far, with the miss that the solver gives it.
    pub nearest: Option<Found>,
    pub success: Option<Design>,
}

impl<'a> Search<'a> {
    pub fn new(
        brief: &'a Brief,
        kinds: Vec<Kind>,
        is_free: Vec<bool>,
        seed: u64,
        meter: &Meter,
    ) -> Result<Self> {
        let prices =
            if brief.players == 1 { Prices::of(brief.game.mechanics(), meter)? } else { None };
        Ok(Self { brief, kinds, is_free, seed, prices, walks: 0, nearest: None, success: None })
    }

    pub fn run(&mut self, meter: &Meter) -> Result<()> {
        /// Random walks alone would take too long to meet a tolerance smaller than this.
        const FINEST_FOR_WALKS: f64 = 1e-10;
        /// After this many walls in a row that cannot be tuned to the target, the search stops trying walls.
        const MOST_UNTUNED: usize = 20;
        if self.kinds.is_empty() {
            return self.judge(Vec::new(), meter).map(drop);
        }
        self.try_neat_boards(meter)?;
        let has_wall = self.prices.is_some()
            && Wall::new(self.brief.game.mechanics(), &self.kinds, &mut Random::new(0, 0))
                .is_some();
        let allowance = match has_wall {
            true if self.brief.within.to_f64() < FINEST_FOR_WALKS => meter.left() / 100,
            true => meter.left() / 2,
            false => Work::ALL,
        };
        if meter.attempt(allowance, |meter| self.try_any_boards(meter))?.is_some() {
            return Ok(());
        }
        let mut untuned = 0;
        while has_wall && untuned < MOST_UNTUNED && self.success.is_none() {
            untuned = if meter.scoped(|| self.try_a_wall(meter))? { 0 } else { untuned + 1 };
        }
        self.try_any_boards(meter)
    }

    fn miss(&self) -> f64 {
        self.nearest.as_ref().map_or(f64::INFINITY, |nearest| nearest.miss)
    }

    fn is_far(&self) -> bool {
        const FAR: f64 = 0.001;
        self.miss() > FAR * self.brief.mean.to_f64()
    }

    fn try_neat_boards(&mut self, meter: &Meter) -> Result<()> {
        const FEWEST_WALKS: u64 = 8;
        const MOST_WALKS: u64 = 48;
        while self.success.is_none()
            && self.walks < if self.is_far() { FEWEST_WALKS } else { MOST_WALKS }
        {
            let found = self.walk(self.walks, true, meter)?;
            self.walks += 1;
            self.consider(found, meter)?;
        }
        Ok(())
    }

    /// Searches among arbitrary boards. It gives up if it stays far from the target, or keeps finding the same best
    /// board.
    fn try_any_boards(&mut self, meter: &Meter) -> Result<()> {
        const BATCH: u64 = 9;
        const MOST_IDLE_BATCHES: usize = 2;
        const MOST_REPEATS: usize = 8;
        const PROGRESS: f64 = 0.9;
        /// Two misses with a relative difference of at most this are assumed to come from the same board.
        const SAME: f64 = 1e-6;
        let mut idle = 0;
        let mut repeats = 0;
        let mut least = f64::INFINITY;
        while self.success.is_none() && idle < MOST_IDLE_BATCHES && repeats < MOST_REPEATS {
            let before = self.miss();
            let numbers: Vec<u64> = (self.walks..self.walks + BATCH).collect();
            self.walks += BATCH;
            for found in
                meter.map_alike(&numbers, |&number, meter| self.walk(number, false, meter))?
            {
                repeats = if (found.miss - least).abs() <= SAME * found.miss {
                    repeats + 1
                } else if found.miss < least {
                    0
                } else {
                    repeats
                };
                least = least.min(found.miss);
                self.consider(found, meter)?;
            }
            idle = if self.is_far() && self.miss() >= PROGRESS * before { idle + 1 } else { 0 };
        }
        Ok(())
    }

    /// Searches among boards with one random wall. Returns whether the wall could be tuned to the target.
    fn try_a_wall(&mut self, meter: &Meter) -> Result<bool> {
        /// A candidate whose floating-point miss exceeds the best miss by more than this cannot be better.
        const NOISE: f64 = 1e-11;
        let mut random = Random::new(self.seed, self.walks);
        self.walks += 1;
        let wall = Wall::new(self.brief.game.mechanics(), &self.kinds, &mut random)
            .expect("a wall was seen to fit");
        let prices = self.prices.as_ref().expect("a wall needs prices");
        let pairs =
            wall.search(prices, &self.is_free, self.brief.mean.to_f64(), &mut random, meter)?;
        let is_tuned = !pairs.is_empty();
        for found in pairs {
            if found.miss > self.miss() + NOISE || self.judge(found.jumps, meter)? {
                break;
            }
        }
        Ok(is_tuned)
    }

    fn walk(&self, number: u64, is_neat: bool, meter: &Meter) -> Result<Found> {
        const STEPS: usize = 1_000;
        let mut random = Random::new(self.seed, number);
        let layout = if is_neat {
            self.neat_layout(number, &mut random, meter)?
        } else {
            let slots = self
                .kinds
                .iter()
                .map(|&kind| Slot::loose(kind, inner_squares(self.brief.game.board())));
            meter.spend(Work::CALL * (self.is_free.len() + self.kinds.len()))?;
            Layout::random(slots.collect(), &self.is_free, &mut random)
        };
        let Some(bare) = &self.prices else { return self.brief.walk(layout, &mut random, meter) };
        let all: Vec<usize> = (0..self.kinds.len()).collect();
        let mut walk = Walk {
            bare,
            layout,
            target: self.brief.mean.to_f64(),
            tolerance: self.brief.within.to_f64(),
            window: 0.0,
        };
        walk.run(&all, STEPS, &mut random, meter, |_, _, _, _| {})
    }

    /// A random layout that looks good in print. Later walks, and later tries on a crowded board, allow more crossings.
    fn neat_layout(&self, number: u64, random: &mut Random, meter: &Meter) -> Result<Layout> {
        const MOST_TRIES: usize = 60;
        const TRIES_PER_CROSSING: usize = 30;
        const WALKS_PER_CROSSING: usize = 4;
        const MOST_CROSSINGS: usize = 2;
        /// With more new jumps than this, the board is too crowded for its appearance to matter.
        const CROWDED: usize = 200;
        let board = self.brief.game.board();
        let count = self.kinds.len();
        let mut tries = 0;
        loop {
            meter.spend(Work::CALL * (self.is_free.len() + 20 * count * count.min(CROWDED)))?;
            let crossings = (tries / TRIES_PER_CROSSING + number as usize / WALKS_PER_CROSSING)
                .min(MOST_CROSSINGS);
            let look = (count <= CROWDED)
                .then_some(Look { columns: board.columns(), most_crossings: crossings });
            let is_ladder = |&&kind: &&Kind| {
                kind == Kind::Ladder || (kind == Kind::Either && random.below(2) == 0)
            };
            let ladders = self.kinds.iter().filter(is_ladder).count();
            let counts = [(Kind::Ladder, ladders), (Kind::Snake, count - ladders)];
            let mut slots: Vec<Slot> = counts
                .into_iter()
                .flat_map(|(kind, count)| Slot::neat(kind, count, board, look, random))
                .collect();
            slots.arrange_by_key(|slot| Reverse(*slot.lengths.end()));
            let layout = Layout::random(slots, &self.is_free, random);
            tries += 1;
            if layout.is_fitted || tries == MOST_TRIES {
                return Ok(layout);
            }
        }
    }

    fn consider(&mut self, found: Found, meter: &Meter) -> Result<()> {
        if self.success.is_none()
            && (found.miss < self.miss() || found.miss <= self.brief.within.to_f64())
        {
            self.judge(found.jumps, meter)?;
        }
        Ok(())
    }

    /// Evaluates a board with the certified solver. Returns whether a board within the tolerance has now been found.
    fn judge(&mut self, jumps: Vec<(u32, u32)>, meter: &Meter) -> Result<bool> {
        const ROOM_FOR_ROUNDING: f64 = 1.01;
        /// The approximate absolute accuracy of the miss that the solver computes.
        const RESOLUTION: f64 = 1e-22;
        let Brief { mean, within, .. } = self.brief;
        let miss = self.brief.miss(&jumps, meter)?;
        if miss <= ROOM_FOR_ROUNDING * within.to_f64() + RESOLUTION
            && let Some(design) = meter.scoped(|| self.brief.design(&jumps, meter))?
            && design.mean.compare_within(&(mean + within).into(), meter)?.is_le()
            && design.mean.compare_within(&(mean - within).into(), meter)?.is_ge()
        {
            self.success = Some(design);
        }
        if miss < self.miss() {
            self.nearest = Some(Found { jumps, miss });
        }
        Ok(self.success.is_some())
    }
}
