//! Solves a linear system in 128-bit fixed point, in one pass over the chain as it is stored.
//!
//! A state that lies on no cycle needs only one division. A component of several states is refined with floats until
//! its residuals are one or two units in the last place. `proof/words.rs` then checks every row.

use std::sync::Arc;

use dashu_int::UBig;

use super::floats::{Block, BlockBuilder, Component};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::{Components, Sparse};
use crate::number::nearest_integer;
use crate::proof::Scaled;
use crate::proof::words::{CheckedWords, Moves, MovesProof, TOLERANCE, WordSystem, Words};

/// The data that all solves on one system share.
#[derive(Debug)]
pub(crate) struct WordSolver {
    pub words: Words,
    /// The solvers of the components that have more than one state, in solving order.
    components: Vec<Arc<Component>>,
    moves: Moves,
}

impl WordSolver {
    /// Returns `None` if the weights are too long for machine words, or if floats cannot bound the
    /// expected number of moves within some component.
    pub fn new(
        weights: &Sparse,
        totals: &[UBig],
        order: &Components,
        is_unknown: &[bool],
        meter: &Meter,
    ) -> Result<Option<Self>> {
        /// The accuracy in bits, on each try, of the estimate of a component's expected number of moves.
        const TRIES: [usize; 2] = [2, 30];
        /// The memory for a block and for the vectors of its solves, by state and by entry.
        const STATE_BYTES: usize = 80;
        const ENTRY_BYTES: usize = 12;
        let Some(words) = Words::of(weights, totals) else { return Ok(None) };
        let system = WordSystem { weights, totals, order, is_unknown, words: &words };
        let mut components = Vec::new();
        if !order.are_single() {
            meter.charge(pass_work(weights) * 4, 2 * vector_bytes(totals.len()))?;
        }
        let mut proof = MovesProof::new(system);
        if !order.are_single() {
            let builder = BlockBuilder::new(weights, totals, order);
            let mut recent = Recent::default();
            while let Some(states) = proof.next_component() {
                let entries: usize =
                    states.iter().map(|&state| weights.graph().edges(state as usize).len()).sum();
                meter.reserve((STATE_BYTES * states.len() + ENTRY_BYTES * entries) as u64)?;
                let block = builder.block(states);
                if block.is_nearly_closed {
                    return Ok(None);
                }
                let component = recent.component(block, meter)?;
                let mut is_bounded = false;
                for bits in TRIES {
                    if !is_bounded {
                        let mut means = vec![1.0; states.len()];
                        component.solve(&mut means, bits, meter)?;
                        is_bounded = proof.offer(&means);
                    }
                }
                if !is_bounded {
                    return Ok(None);
                }
                components.push(component);
            }
        }
        let moves = proof.finish().expect("every component has a bound");
        Ok(Some(Self { words, components, moves }))
    }

    /// The error of a solution is less than 2 to this power, in units of the last place.
    pub fn error_bits(&self) -> usize {
        let error = self.moves.bound() * (TOLERANCE as u128 + 1);
        (u128::BITS - error.leading_zeros()) as usize
    }

    /// Solves the system and checks the solution. `given` returns the entry of each state that is not an unknown, and 0
    /// for the unknowns. Returns `None` if the solution does not fit in 128-bit words, or if refinement stalls.
    pub fn solve(
        &self,
        system: WordSystem,
        given: impl Fn(usize) -> i128,
        side: impl Fn(usize) -> i128,
        meter: &Meter,
    ) -> Result<Option<CheckedWords>> {
        let states = system.totals.len();
        meter.charge(pass_work(system.weights) * 2, 2 * vector_bytes(states))?;
        let mut x: Vec<i128> = (0..states).map(given).collect();
        let mut components = self.components.iter();
        let mut buffer = Vec::new();
        for states in system.order.members() {
            if let &[state] = states {
                let (onward, moving) = system.onward(state as usize, &x);
                let sum = onward.wrapping_add(side(state as usize));
                x[state as usize] = if moving == 1 { sum } else { sum / i128::from(moving) };
                continue;
            }
            let component = components.next().expect("each has its floats");
            let mut refinement =
                Refinement { system, states, side: &side, x: &mut x, buffer: &mut buffer };
            if !refinement.settle(component, meter)? {
                return Ok(None);
            }
        }
        Ok(system.check(x, side, &self.moves))
    }
}

/// A cache of the most recent small components. A model that is built from modules repeats a few of them many times.
#[derive(Default)]
struct Recent(Vec<(Block, Arc<Component>)>);

impl Recent {
    fn component(&mut self, block: Block, meter: &Meter) -> Result<Arc<Component>> {
        const MOST_KEPT: usize = 16;
        const MOST_ENTRIES: usize = 1_000;
        if block.steps.entries() > MOST_ENTRIES {
            return Component::new(block, meter).map(Arc::new);
        }
        if let Some((_, component)) = self.0.iter().rfind(|(known, _)| *known == block) {
            return Ok(Arc::clone(component));
        }
        let component = Arc::new(Component::new(block.clone(), meter)?);
        if self.0.len() == MOST_KEPT {
            self.0.remove(0);
        }
        self.0.push((block, Arc::clone(&component)));
        Ok(component)
    }
}

/// The iterative refinement of the solution on one component.
struct Refinement<'a, S> {
    system: WordSystem<'a>,
    states: &'a [u32],
    side: &'a S,
    x: &'a mut [i128],
    buffer: &'a mut Vec<f64>,
}

impl<S: Fn(usize) -> i128> Refinement<'_, S> {
    /// Refines the solution until its residuals are within the tolerance. Returns `false` if a round stalls.
    fn settle(&mut self, component: &Component, meter: &Meter) -> Result<bool> {
        /// The residuals are measured in floats, so the aim is a little below the tolerance.
        const ENOUGH: f64 = 0.99 * TOLERANCE as f64;
        const LEAST_GAIN: f64 = 4.0;
        const SPARE_BITS: usize = 2;
        let mut before = f64::INFINITY;
        loop {
            let largest = self.measure();
            if largest <= ENOUGH || largest * LEAST_GAIN > before {
                return Ok(largest <= ENOUGH);
            }
            before = largest;
            component.solve(self.buffer, (largest as u128).ilog2() as usize + SPARE_BITS, meter)?;
            for (&state, correction) in self.states.iter().zip(self.buffer.iter()) {
                let entry = &mut self.x[state as usize];
                *entry = entry.wrapping_add(nearest_integer(*correction));
            }
        }
    }

    /// Fills the buffer with each residual divided by its row's moving weight, and returns the largest absolute value.
    fn measure(&mut self) -> f64 {
        self.buffer.clear();
        let mut largest: f64 = 0.0;
        for state in self.states.iter().map(|&state| state as usize) {
            let (residual, moving) = self.system.residual(state, (self.side)(state), self.x);
            let relative = Scaled::of_short(residual).over(Scaled::of_short(moving.into()));
            largest = largest.max(relative.abs());
            self.buffer.push(relative);
        }
        largest
    }
}

fn pass_work(weights: &Sparse) -> Work {
    Work::words(8 * weights.rows() + 2 * weights.entries())
}

fn vector_bytes(states: usize) -> u64 {
    states as u64 * size_of::<i128>() as u64
}
