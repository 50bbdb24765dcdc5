//! Solves a linear system in 128-bit fixed point, in one pass over the chain as it is stored.
//!
//! `proof/words.rs` makes that pass and bounds its error. This file proposes the corrections, in floats, for each
//! component of several states.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::floats::{BlockBuilder, Component, Orientation, Shape};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::{Components, Sparse};
use crate::proof::words::{CheckedWords, Moves, MovesProof, Residuals, WordSystem, Words};

/// A residual below this many units in the last place is always small enough, and rounding cannot prevent it.
const LEAST_TOLERANCE: f64 = 1.99;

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
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let Some(words) = Words::of(weights, totals) else { return Ok(None) };
        let mut components = Vec::new();
        if !order.are_single() {
            meter.charge(pass_work(weights) * 4, 2 * vector_bytes(totals.len()))?;
        }
        let mut proof = MovesProof::new(WordSystem { weights, totals, order, words: &words });
        if !order.are_single() {
            let builder = BlockBuilder::new(weights, totals, order);
            let mut recent = Recent::default();
            while let Some(states) = proof.next_component() {
                let Some(component) = recent.prove(states, &builder, &mut proof, meter)? else {
                    return Ok(None);
                };
                components.push(component);
            }
        }
        let moves = proof.finish().expect("every component has a bound");
        Ok(Some(Self { words, components, moves }))
    }

    /// The error of a solution is less than 2 to this power, in units of the last place.
    pub fn error_bits(&self) -> usize {
        /// This leaves room for the least tolerance in every component, and for the roundings.
        const UNITS_FOR_A_MOVE: u128 = 5;
        (UNITS_FOR_A_MOVE * self.moves.sum()).bit_len()
    }

    /// Solves the system. `given` returns the entry of each state that is not an unknown, and 0 for the unknowns.
    /// Returns `None` if the solution does not fit in 128-bit words, or if refinement stalls.
    pub fn solve(
        &self,
        system: WordSystem,
        given: impl Fn(usize) -> i128,
        side: impl Fn(usize) -> i128,
        meter: &Meter,
    ) -> Result<Option<CheckedWords>> {
        /// A round that reduces the residuals by less than this factor has stalled.
        const LEAST_GAIN: f64 = 4.0;
        let states = system.totals.len();
        meter.charge(pass_work(system.weights) * 2, 2 * vector_bytes(states))?;
        // The error that the least tolerances leave unused is shared out by the number of states, so that the costliest
        // components can stop soonest.
        let unused = (self.error_bits() as f64).exp2() - 4.0 * self.moves.sum() as f64;
        let unused_by_state = unused / system.order.nodes.len() as f64;
        let mut before = f64::INFINITY;
        let correct = |residuals: &mut Residuals| {
            let component = residuals.component();
            let share = unused_by_state * residuals.entries.len() as f64;
            let tolerance = LEAST_TOLERANCE + share / self.moves.of_component(component) as f64;
            let largest = residuals.largest;
            if largest <= tolerance || largest * LEAST_GAIN > before {
                before = f64::INFINITY;
                return Ok(false);
            }
            before = largest;
            // Rounding the corrections may add one unit to a residual.
            let gain = (largest / (tolerance - 1.0)).max(2.0 * LEAST_GAIN);
            self.components[component].solve(
                &mut residuals.entries,
                Orientation::Plain,
                gain,
                meter,
            )?;
            Ok(true)
        };
        let x = (0..states).map(given).collect();
        let solution = system.solve(x, side, &self.moves, correct)?;
        Ok(solution.filter(|solution| solution.error_bits() <= self.error_bits()))
    }
}

/// A cache of the most recent small components. A model that is built from modules repeats a few of them many times.
#[derive(Default)]
struct Recent {
    known: Vec<Known>,
    /// The shape of the component that is being looked up.
    shape: Shape,
}

struct Known {
    shape: Shape,
    component: Arc<Component>,
    /// The expected numbers of moves with which its bound was proved.
    means: Vec<f64>,
    is_repeated: bool,
}

impl Recent {
    /// Proves the bound on the moves among the `states` of the proof's next component, and returns their solver. Returns
    /// `None` if floats cannot bound the moves.
    fn prove(
        &mut self,
        states: &[u32],
        builder: &BlockBuilder,
        proof: &mut MovesProof,
        meter: &Meter,
    ) -> Result<Option<Arc<Component>>> {
        const MOST_KEPT: usize = 16;
        const MOST_ENTRIES: usize = 1_000;
        /// The factor by which each try reduces the residuals of the expected numbers of moves.
        const GAINS: [f64; 2] = [2.5, 1e10];
        /// The memory for a block and for the vectors of its solves, by state and by entry.
        const STATE_BYTES: usize = 80;
        const ENTRY_BYTES: usize = 12;
        let entries = builder.most_entries(states);
        let is_small = entries <= MOST_ENTRIES;
        if is_small {
            builder.describe(states, &mut self.shape);
            if let Some(known) = self.known.iter_mut().rfind(|known| known.shape == self.shape)
                && proof.offer(&known.means)
            {
                if !std::mem::replace(&mut known.is_repeated, true) {
                    known.component =
                        Component::for_many_solves(builder.block(states), meter)?.into();
                }
                return Ok(Some(Arc::clone(&known.component)));
            }
        }

        meter.reserve((STATE_BYTES * states.len() + ENTRY_BYTES * entries) as u64)?;
        let block = builder.block(states);
        if !block.nearly_closed_sets().is_empty() {
            return Ok(None);
        }
        let component = Arc::new(Component::new(block, meter)?);
        for gain in GAINS {
            let mut means = vec![1.0; states.len()];
            component.solve(&mut means, Orientation::Plain, gain, meter)?;
            if !proof.offer(&means) {
                continue;
            }
            if is_small {
                if self.known.len() == MOST_KEPT {
                    self.known.remove(0);
                }
                let shape = self.shape.clone();
                let component = Arc::clone(&component);
                self.known.push(Known { shape, component, means, is_repeated: false });
            }
            return Ok(Some(component));
        }
        Ok(None)
    }
}

fn pass_work(weights: &Sparse) -> Work {
    Work::words(8 * weights.rows() + 2 * weights.entries())
}

fn vector_bytes(states: usize) -> u64 {
    states as u64 * size_of::<i128>() as u64
}
