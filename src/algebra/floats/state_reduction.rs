//! Approximate solutions by a direct method: sparse LU factorisation by state reduction, in the form of
//! Grassmann, Taksar and Heyman (GTH).
//!
//! The method never subtracts, so it stays accurate on a chain that mixes slowly. Pivots are chosen by
//! Markowitz's rule while they are cheap. The remaining states are then eliminated in dense fronts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use super::block::{Block, Entry, FloatRows, Orientation};
use super::frontal::{FrontalFactors, Plan};
use crate::budget::{Meter, Work};
use crate::error::Result;

/// The LU factors of a block. `pivots`, `upper` and `lower` have one row for each pivot, in elimination order.
#[derive(Debug, Default)]
pub struct Factors {
    /// Each pivot's state, and its probability of moving at the time when it was eliminated.
    pivots: Vec<(usize, f64)>,
    /// The transitions from each pivot to the states that remained when it was eliminated.
    upper: FloatRows,
    /// The transitions to each pivot from the states that remained when it was eliminated.
    lower: FloatRows,
    /// The states that remained to be eliminated in dense fronts.
    core: Vec<u32>,
    fronts: FrontalFactors,
}

impl Factors {
    /// Factors a block. Returns `None` if the dense fronts would take more than `most_work`.
    pub fn of(block: &Block, most_work: Work, meter: &Meter) -> Result<Option<Self>> {
        /// The memory for the reduced chain and the factors together, allowing for the spare capacity of vectors.
        const STATE_BYTES: usize = 300;
        const STEP_BYTES: usize = 48;
        /// A pivot is cheap if eliminating it can add at most this many transitions.
        const CHEAP: usize = 200;
        let states = block.steps.rows();
        let bytes = |steps: usize| (STATE_BYTES * states + STEP_BYTES * steps) as u64;
        meter.room_for(bytes(block.steps.entries()))?;
        let mut chain = ReducedChain::of(block);
        let mut queue = Queue::new((0..states).map(|state| chain.fill_bound(state)).collect());
        let mut factors = Self::default();

        while let Some((queued_bound, state)) = queue.pop() {
            // If the bound has grown, queue the state again. A bound that has fallen was already queued when it fell.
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
        let Some(plan) = Plan::of(&block, most_work, meter)? else { return Ok(None) };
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
    pub fn solve(&self, side: &mut [f64], orientation: Orientation) {
        for (place, &(state, moving)) in self.pivots.iter().enumerate() {
            match orientation {
                Orientation::Plain => {
                    side[state] /= moving;
                    self.lower.add_row(place, side[state], side);
                }
                Orientation::Transposed => self.upper.add_row(place, side[state], side),
            }
        }
        let mut core_side: Vec<f64> = self.core.iter().map(|&state| side[state as usize]).collect();
        self.fronts.solve(&mut core_side, orientation);
        self.core.iter().zip(core_side).for_each(|(&state, value)| side[state as usize] = value);
        for (place, &(state, moving)) in self.pivots.iter().enumerate().rev() {
            side[state] = match orientation {
                Orientation::Plain => side[state] + self.upper.dot(place, side),
                Orientation::Transposed => (side[state] + self.lower.dot(place, side)) / moving,
            };
        }
    }
}

/// A priority queue of the remaining states, ordered by the fill-in bound with which each was last queued.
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

    /// Removes the state with the least bound, and returns the bound and the state.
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

/// The chain on the states that have not been eliminated. Self-loops are dropped.
struct ReducedChain {
    steps: Vec<Vec<Entry>>,
    exits: Vec<f64>,
    /// For each state, the states that have, or once had, a transition to it.
    sources: Vec<Vec<u32>>,
    live_sources: Vec<usize>,
    is_eliminated: Vec<bool>,
    /// The current pivot's transition probability to each state. All entries are 0 between pivots.
    pivot_chances: Vec<f64>,
    /// For each state, the number of the latest call of `fill_in` that found a transition to it already present.
    last_seen: Vec<usize>,
    fillings: usize,
    /// The number of transitions that the chain has ever had, including those since removed.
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

    /// Returns the remaining states and their block, whose rows are sorted by column.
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
        (core, Block { steps, exits, is_narrow: false })
    }

    /// Markowitz's count: the greatest number of transitions that eliminating `state` could add.
    fn fill_bound(&self, state: usize) -> usize {
        self.live_sources[state] * self.steps[state].len()
    }

    /// Eliminates `pivot` and appends its rows to `factors`. Returns the number of updates made.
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

    /// Replaces the transition from `state` to the pivot by the pivot's own transitions. Returns the
    /// probability of the transition that was replaced.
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
        // Late in the elimination, most states already have all of the pivot's transitions.
        if found < pivot_steps.len() {
            self.fill_in(state, share, pivot_steps);
        }
        share
    }

    /// Adds to `state` each of the pivot's transitions that it lacks, with the probability multiplied by `share`.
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
