//! The direct proposal: sparse LU factors by state reduction, in the form of Grassmann, Taksar and
//! Heyman. It never subtracts, so it stays accurate on a slow chain. Pivots follow Markowitz's rule
//! while they are cheap, and the states that are then left go to dense fronts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use super::block::{Block, Entry, FloatRows};
use super::frontal::{FrontalFactors, Plan};
use crate::budget::{Meter, Work};
use crate::error::Result;

/// Each has a row for each pivot, in the order of elimination.
#[derive(Debug, Default)]
pub struct Factors {
    /// The state, and its chance of moving when it was eliminated.
    pivots: Vec<(usize, f64)>,
    /// Its steps to the states that were left.
    upper: FloatRows,
    /// Their steps to it.
    lower: FloatRows,
    /// The states that were left for the fronts.
    core: Vec<u32>,
    fronts: FrontalFactors,
}

impl Factors {
    /// `None` if the fronts would take more than `most_work`.
    pub fn of(block: &Block, most_work: Work, meter: &Meter) -> Result<Option<Self>> {
        /// The reduced chain and the factors together, in vectors that have room to grow.
        const STATE_BYTES: usize = 300;
        const STEP_BYTES: usize = 48;
        /// A pivot is cheap if it can add no more than so many steps.
        const CHEAP: usize = 200;
        let states = block.steps.rows();
        let bytes = |steps: usize| (STATE_BYTES * states + STEP_BYTES * steps) as u64;
        meter.room_for(bytes(block.steps.entries()))?;
        let mut chain = ReducedChain::of(block);
        let mut queue = Queue::new((0..states).map(|state| chain.fill_bound(state)).collect());
        let mut factors = Self::default();

        while let Some((queued_bound, state)) = queue.pop() {
            // A bound that has grown is queued again, and one that has fallen was queued when it fell.
            let bound = chain.fill_bound(state);

            if bound > queued_bound {
                queue.set(state, bound);
                continue;
            }
            if bound > CHEAP {
                break;
            }

            meter.room_for(bytes(chain.steps_made + bound))?;
            let done = chain.eliminate(state, &mut factors, &mut queue);

            meter.spend(Work::words(done) * 3 / 2)?;
        }
        meter.reserve(bytes(factors.entries()) / 2)?;
        meter.room_for(bytes(chain.steps_made))?;
        let (core, block) = chain.into_core();
        let plan = Plan::of(&block, meter)?;
        if plan.work() > most_work {
            return Ok(None);
        }
        factors.fronts = plan.factor(&block, meter)?;
        factors.core = core;
        Ok(Some(factors))
    }

    fn entries(&self) -> usize {
        self.upper.entries() + self.lower.entries()
    }

    pub fn solving_work(&self) -> Work {
        self.upper.sweep_work() + self.lower.sweep_work() + Work::words(self.fronts.entries())
    }

    /// Replaces `side` by the solution.
    pub fn solve(&self, side: &mut [f64]) {
        for (place, &(state, moving)) in self.pivots.iter().enumerate() {
            side[state] /= moving;
            for (source, chance) in self.lower.row(place) {
                side[source as usize] += chance * side[state];
            }
        }
        let mut core_side: Vec<f64> = self.core.iter().map(|&state| side[state as usize]).collect();
        self.fronts.solve(&mut core_side);
        self.core.iter().zip(core_side).for_each(|(&state, value)| side[state as usize] = value);
        for (place, &(state, _)) in self.pivots.iter().enumerate().rev() {
            side[state] += self.upper.dot(place, side);
        }
    }
}

/// The states that are left, by the bound that each was last queued with.
struct Queue {
    heap: BinaryHeap<Reverse<(usize, usize)>>,
    bounds: Vec<usize>,
}

impl Queue {
    const TAKEN: usize = usize::MAX;

    fn new(bounds: Vec<usize>) -> Self {
        Self { heap: bounds.iter().copied().zip(0..).map(Reverse).collect(), bounds }
    }

    fn set(&mut self, state: usize, bound: usize) {
        self.bounds[state] = bound;
        self.heap.push(Reverse((bound, state)));
    }

    /// The least bound, and its state.
    fn pop(&mut self) -> Option<(usize, usize)> {
        loop {
            let Reverse((bound, state)) = self.heap.pop()?;
            if self.bounds[state] == bound {
                self.bounds[state] = Self::TAKEN;
                return Some((bound, state));
            }
        }
    }
}

/// The chain on the states that are left. Steps from a state to itself are dropped.
struct ReducedChain {
    steps: Vec<Vec<Entry>>,
    exits: Vec<f64>,
    /// The states that have, or had, a step to each.
    sources: Vec<Vec<u32>>,
    live_sources: Vec<usize>,
    is_eliminated: Vec<bool>,
    /// The pivot's chance of a step to each state; 0 between pivots.
    pivot_chances: Vec<f64>,
    /// For each state, the latest filling that found a step to it already there.
    last_seen: Vec<usize>,
    fillings: usize,
    /// The steps that it has ever had.
    steps_made: usize,
}

impl ReducedChain {
    fn of(block: &Block) -> Self {
        let states = block.steps.rows();
        let mut sources = vec![Vec::new(); states];
        for state in 0..states {
            for (to, _) in block.steps.row(state) {
                sources[to as usize].push(state as u32);
            }
        }
        Self {
            steps: (0..states).map(|state| block.steps.row(state).collect()).collect(),
            exits: block.exits.clone(),
            live_sources: sources.iter().map(Vec::len).collect(),
            sources,
            is_eliminated: vec![false; states],
            pivot_chances: vec![0.0; states],
            last_seen: vec![0; states],
            fillings: 0,
            steps_made: block.steps.entries(),
        }
    }

    /// The states that are left, and their block, whose rows are in order of column.
    fn into_core(mut self) -> (Vec<u32>, Block) {
        let core: Vec<u32> = (0..self.steps.len() as u32)
            .filter(|&state| !self.is_eliminated[state as usize])
            .collect();
        let mut numbers = vec![0; self.steps.len()];
        (0..).zip(&core).for_each(|(number, &state)| numbers[state as usize] = number);
        let mut steps = FloatRows::default();
        for &state in &core {
            let mut row = take(&mut self.steps[state as usize]);
            row.sort_unstable_by_key(|&(to, _)| to);
            row.into_iter().for_each(|(to, chance)| steps.push((numbers[to as usize], chance)));
            steps.end_row();
        }
        let exits = core.iter().map(|&state| self.exits[state as usize]).collect();
        (core, Block { steps, exits, is_narrow: false, is_nearly_closed: false })
    }

    /// Markowitz's count: the most steps that eliminating a state could add.
    fn fill_bound(&self, state: usize) -> usize {
        self.live_sources[state] * self.steps[state].len()
    }

    /// Returns the number of updates.
    fn eliminate(&mut self, pivot: usize, factors: &mut Factors, queue: &mut Queue) -> usize {
        let mut steps = take(&mut self.steps[pivot]);
        let moving = self.exits[pivot] + steps.iter().map(|&(_, chance)| chance).sum::<f64>();
        self.exits[pivot] /= moving;
        self.is_eliminated[pivot] = true;

        for (to, chance) in &mut steps {
            *chance /= moving;
            self.pivot_chances[*to as usize] = *chance;
            self.live_sources[*to as usize] -= 1;
            factors.upper.push((*to, *chance));
        }

        let mut updates = steps.len() + 1;
        for source in take(&mut self.sources[pivot]) {
            if !self.is_eliminated[source as usize] {
                updates += self.steps[source as usize].len() + steps.len();
                factors.lower.push((source, self.substitute(source as usize, pivot, &steps)));
            }
        }
        factors.upper.end_row();
        factors.lower.end_row();
        factors.pivots.push((pivot, moving));

        for &(to, _) in &steps {
            let to = to as usize;
            self.pivot_chances[to] = 0.0;
            if self.fill_bound(to) < queue.bounds[to] {
                queue.set(to, self.fill_bound(to));
            }
        }
        updates
    }

    /// Replaces a state's step to the pivot by the pivot's own steps. Returns the chance of that step.
    fn substitute(&mut self, state: usize, pivot: usize, pivot_steps: &[Entry]) -> f64 {
        let steps = &mut self.steps[state];
        let place = steps.iter().position(|&(to, _)| to as usize == pivot);
        let (_, share) = steps.swap_remove(place.expect("a source has a step to the pivot"));
        self.exits[state] += share * self.exits[pivot];

        let mut found = usize::from(self.pivot_chances[state] != 0.0);
        for (to, chance) in steps.iter_mut() {
            let onward = self.pivot_chances[*to as usize];
            *chance += share * onward;
            found += usize::from(onward != 0.0);
        }
        // Late in the elimination, most states already have all of the pivot's steps.
        if found < pivot_steps.len() {
            self.fill_in(state, share, pivot_steps);
        }
        share
    }

    /// Gives a state its `share` of those of the pivot's steps that it lacks.
    fn fill_in(&mut self, state: usize, share: f64, pivot_steps: &[Entry]) {
        let steps = &mut self.steps[state];
        self.fillings += 1;
        self.last_seen[state] = self.fillings;
        for &(to, _) in steps.iter() {
            self.last_seen[to as usize] = self.fillings;
        }
        for &(to, chance) in pivot_steps {
            if self.last_seen[to as usize] != self.fillings {
                steps.push((to, share * chance));
                self.sources[to as usize].push(state as u32);
                self.live_sources[to as usize] += 1;
                self.steps_made += 1;
            }
        }
    }
}
