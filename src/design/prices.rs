//! Computes, in floating point, the mean that each possible new jump would give, which is called the jump's *price*.
//!
//! Adding a jump is a rank-one update of the matrix, so by the Sherman-Morrison formula one inverse prices all jumps.

use multiversion::multiversion;
use nalgebra::DMatrix;

use super::layout::{Found, Layout, Random};
use super::look::Jump;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::game::{Mechanics, Turn};
use crate::proof::Scaled;

/// A larger board's inverse costs more than it saves.
const MOST_SQUARES: u32 = 400;
/// If the Sherman-Morrison divisor is less than this, the change makes the goal unreachable from some square, or nearly
/// so.
const LEAST_DIVISOR: f64 = 1e-7;
/// Updates accumulate rounding errors, so the prices are recomputed after this many steps.
const STEPS_BETWEEN_RENEWALS: usize = 64;

#[derive(Clone)]
pub(super) struct Prices {
    /// Entry `(i, j)` is the expected number of landings on square `j`, starting from square `i`. The last column holds
    /// the expected number of turns from each square.
    table: DMatrix<f64>,
    start: usize,
}

impl Prices {
    /// The prices for the board with no new jump. Returns `None` if the board is too large or continues beyond the
    /// goal, if there is a streak rule or a choice, or if the goal is unreachable from some square.
    pub fn of(game: &Mechanics, meter: &Meter) -> Result<Option<Self>> {
        let goal = game.board().goal();
        if goal > MOST_SQUARES
            || game.board().has_squares_beyond_goal()
            || game.rules().streak().is_some()
            || game.rules().has_choices()
            || game.hopeless_squares(1).contains(&true)
        {
            return Ok(None);
        }
        let size = goal as usize;
        meter.spend(Work::words(size) * size * (size + game.faces().len()))?;
        let mut equations = DMatrix::identity(size, size);
        let mut sides = DMatrix::zeros(size, size + 1);
        for square in 0..size {
            let turn = Turn::beginning_on(square as u32);
            for (face, weight) in game.throws(turn) {
                let chance = Scaled::of(weight).over(Scaled::of(game.total()));
                let roll = game.roll(turn, *face);
                if !roll.wins {
                    equations[(square, roll.next.square as usize)] -= chance;
                }
                if let Some(landing) = roll.movement.landing().filter(|&landing| landing < goal) {
                    sides[(square, landing as usize)] += chance;
                }
                sides[(square, size)] +=
                    chance * f64::from(u32::from(!roll.again) + roll.next.to_miss);
            }
        }
        Ok(equations
            .lu()
            .solve(&sides)
            .map(|table| Self { table, start: game.board().start() as usize }))
    }

    fn size(&self) -> usize {
        self.table.nrows()
    }

    fn column(&self, index: usize) -> &[f64] {
        &self.table.as_slice()[index * self.size()..][..self.size()]
    }

    pub fn mean(&self) -> f64 {
        self.table[(self.start, self.size())]
    }

    /// The prices after adding `jumps`, or `None` if they make the goal unreachable from some square.
    pub fn with(&self, jumps: &[Jump], meter: &Meter) -> Result<Option<Self>> {
        meter.spend(Work::words(self.table.len()) * (jumps.len() + 1) / 2)?;
        let mut prices = self.clone();
        Ok(jumps.iter().all(|&jump| prices.change(jump, 1.0)).then_some(prices))
    }

    /// Adds a jump if `sign` is 1, or removes it if `sign` is -1. If that would make the goal unreachable from some
    /// square, it changes nothing and returns `false`.
    fn change(&mut self, (from, to): Jump, sign: f64) -> bool {
        let landings = self.column(from as usize).to_vec();
        let gain = |column: &[f64]| sign * (column[to as usize] - column[from as usize]);
        let divisor = 1.0 - gain(&landings);
        if divisor > LEAST_DIVISOR {
            update(self.table.as_mut_slice(), &landings, |column| gain(column) / divisor);
        }
        divisor > LEAST_DIVISOR
    }

    /// The mean with one more jump.
    fn mean_with(&self, (from, to): Jump) -> f64 {
        let gain = |column: &[f64]| column[to as usize] - column[from as usize];
        let landings = self.column(from as usize);
        let divisor = 1.0 - gain(landings);
        if divisor > LEAST_DIVISOR {
            self.mean() + landings[self.start] * gain(self.column(self.size())) / divisor
        } else {
            f64::INFINITY
        }
    }

    /// Finds the jump for an empty slot whose mean is nearest to `target`, and returns it with its distance if that is
    /// less than `bound`. Calls `collect` for every jump whose mean is within `window` of the target.
    fn nearest(
        &self,
        layout: &Layout,
        slot: usize,
        target: f64,
        mut bound: f64,
        window: f64,
        collect: &mut impl FnMut(Jump, f64),
    ) -> Option<(Jump, f64)> {
        let means = self.column(self.size());
        let gap = target - self.mean();
        let mut nearest = None;
        for from in layout.slots[slot].froms.clone().filter(|&from| layout.is_free(from)) {
            let landings = self.column(from as usize);
            let tos = layout.slots[slot].tos_from(from);
            let places = tos.start as usize..tos.end as usize;
            let reach = Reach {
                visits: landings[self.start],
                own_mean: means[from as usize],
                own_landings: landings[from as usize],
                gap,
                bound: bound.max(window),
            };
            let [means, landings] = [&means[places.clone()], &landings[places]];
            if !any_in_reach(reach, means, landings) {
                continue;
            }
            for (to, _) in tos
                .zip(means.iter().zip(landings))
                .filter(|&(_, (&mean, &landings))| reach.holds(mean, landings))
            {
                if !layout.allows(slot, (from, to)) {
                    continue;
                }
                let mean = self.mean_with((from, to));
                let miss = (mean - target).abs();
                if miss < window {
                    collect((from, to), mean);
                }
                if miss < bound {
                    bound = miss;
                    nearest = Some(((from, to), miss));
                }
            }
        }
        nearest
    }
}

/// Tests whether a jump from a fixed square changes the mean by `gap`, to within `bound`.
#[derive(Clone, Copy)]
struct Reach {
    visits: f64,
    own_mean: f64,
    own_landings: f64,
    gap: f64,
    bound: f64,
}

impl Reach {
    /// Runs the test. `mean` and `landings` are the table's entries for the square where the jump ends.
    #[inline(always)]
    fn holds(self, mean: f64, landings: f64) -> bool {
        let divisor = 1.0 + self.own_landings - landings;
        (self.visits * (mean - self.own_mean) - self.gap * divisor).abs() < self.bound * divisor
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn any_in_reach(reach: Reach, means: &[f64], landings: &[f64]) -> bool {
    means
        .iter()
        .zip(landings)
        .map(|(&mean, &landings)| u64::from(reach.holds(mean, landings)))
        .sum::<u64>()
        > 0
}

/// Adds to each column its `factor` times the `landings`.
#[multiversion(targets("x86_64+avx2"))]
fn update<F: Fn(&[f64]) -> f64>(table: &mut [f64], landings: &[f64], factor: F) {
    for column in table.chunks_exact_mut(landings.len()) {
        let factor = factor(column);
        column.iter_mut().zip(landings).for_each(|(entry, landings)| *entry += factor * landings);
    }
}

/// A random walk among boards whose means are near a target. Each step prices every position for one of the jumps.
pub(super) struct Walk<'a> {
    /// The prices for the board with no new jump.
    pub bare: &'a Prices,
    pub layout: Layout,
    pub target: f64,
    /// The walk stops at a board whose mean is within this distance of the target.
    pub tolerance: f64,
    /// Boards whose means are within this distance of the target are collected.
    pub window: f64,
}

impl Walk<'_> {
    /// Runs the walk, moving only the jumps in `slots`, and returns the best board found. `collect` receives the layout
    /// with one slot empty, the index of that slot, a jump for it and the resulting mean.
    pub fn run(
        &mut self,
        slots: &[usize],
        steps: usize,
        random: &mut Random,
        meter: &Meter,
        mut collect: impl FnMut(&Layout, usize, Jump, f64),
    ) -> Result<Found> {
        /// When the relative distance from the target is greater than this, the walk makes only improving moves.
        const NEAR: f64 = 0.002;
        const PROBES: usize = 24;
        let mut best = Found { jumps: self.layout.jumps.clone(), miss: f64::INFINITY };
        let mut last_near = Vec::new();
        let mut is_lost = false;
        for _ in 0..steps.div_ceil(STEPS_BETWEEN_RENEWALS) {
            if std::mem::replace(&mut is_lost, true) && !last_near.is_empty() {
                self.layout.move_to(&last_near);
            }
            let Some(mut prices) = self.bare.with(&self.layout.jumps, meter)? else { break };
            for _ in 0..STEPS_BETWEEN_RENEWALS {
                let slot = slots[random.below(slots.len())];
                let candidates =
                    self.layout.slots[slot].froms.len() * self.layout.slots[slot].tos.len();
                meter.spend(
                    Work::words(prices.table.len() + candidates) / 2 + Work::CALL * PROBES,
                )?;
                if !prices.change(self.layout.jumps[slot], -1.0) {
                    continue;
                }
                let present = self.layout.take(slot);
                let layout = &self.layout;
                let present_miss = (prices.mean_with(present) - self.target).abs();
                let bound = if present_miss < NEAR * self.target {
                    present_miss.min(best.miss)
                } else {
                    present_miss
                };
                let nearest = prices.nearest(
                    layout,
                    slot,
                    self.target,
                    bound,
                    self.window,
                    &mut |jump, mean| collect(layout, slot, jump, mean),
                );
                let (mut next, miss) = nearest.unwrap_or((present, present_miss));
                if miss < best.miss {
                    best = Found { jumps: layout.jumps.clone(), miss };
                    best.jumps[slot] = next;
                }
                if miss < NEAR * self.target {
                    is_lost = false;
                    last_near.clone_from(&layout.jumps);
                    last_near[slot] = next;
                    let probes = (0..PROBES).filter_map(|_| layout.random_jump(slot, random));
                    let misses =
                        probes.map(|jump| (jump, (prices.mean_with(jump) - self.target).abs()));
                    next = misses
                        .filter(|(_, miss)| miss.is_finite())
                        .min_by(|a, b| a.1.total_cmp(&b.1))
                        .map_or(next, |(jump, _)| jump);
                }
                self.layout.put(slot, next);
                if best.miss <= self.tolerance || !prices.change(next, 1.0) {
                    return Ok(best);
                }
            }
        }
        Ok(best)
    }
}
