//! Solves `(I - Q) x = side` or its transpose in floats, one strongly connected component at a time.

use std::ops::Range;
use std::sync::Arc;

use dashu_int::UBig;

use super::block::{Block, BlockBuilder, FloatRows, NARROW, Orientation};
use super::component::Component;
use super::vectors::largest;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::{Components, Sparse, merge_columns};
use crate::proof::Scaled;

/// Refinement with factors gains several bits in each round if no expected number of steps exceeds 2 to this power.
pub const MOST_NORM_BITS: usize = 88;

/// An approximate solver for a whole system.
///
/// The states are renumbered by *place*: their position in an order in which each state comes after the other
/// components that it leads to. Each equation is divided by the probability of moving to a different state.
#[derive(Debug)]
pub struct Proposer {
    order: Arc<Components>,
    /// For each place, the expected number of steps for which the chain stays in that state.
    stays: Vec<f64>,
    /// The transitions between different components.
    outer: FloatRows,
    /// The components that have more than one state, in solving order, each with its range of places.
    components: Vec<(Range<usize>, Component)>,
    /// One state of each nearly closed set that is costly to factor, or is left too rarely even for factors.
    pub slow_states: Vec<usize>,
}

impl Proposer {
    pub fn new(weights: &Sparse, totals: &[UBig], meter: &Meter) -> Result<Self> {
        /// The memory for the matrix in floats and for the vectors of a solve, by row and by entry.
        const ROW_BYTES: usize = 96;
        const ENTRY_BYTES: usize = 24;
        let bytes = ROW_BYTES * weights.rows()
            + ENTRY_BYTES * (weights.entries() + weights.dictionary().len());
        meter.charge(Work::CALL * (weights.entries() + weights.rows()), bytes as u64)?;
        meter.reserve(bytes as u64)?;
        let order = Arc::clone(weights.components());
        let builder = BlockBuilder::new(weights, totals, &order);
        let mut stays = Vec::with_capacity(totals.len());
        let mut outer = FloatRows::with_capacity(totals.len(), 0);
        let mut components = Vec::new();
        let mut slow_states = Vec::new();
        for places in order.ranges() {
            let states = &order.nodes[places.clone()];
            for state in states.iter().map(|&state| state as usize) {
                let moving = builder.moving(state);
                stays.push(Scaled::of(&totals[state]).over(moving));
                for (to, code) in weights.coded_row(state) {
                    if (builder.places[to] as usize) < places.start {
                        outer.push((builder.places[to], builder.dictionary[code].over(moving)));
                    }
                }
                outer.end_row();
            }
            if states.len() == 1 {
                continue;
            }
            let block = builder.block(states);
            let sets = block.nearly_closed_sets();
            let mut component = Component::new(block, meter)?;
            for set in sets {
                component.rule_out_iteration();
                let is_past_factors = -set.leaving.log2() > MOST_NORM_BITS as f64;
                if is_past_factors || !component.has_modest_factors(meter)? {
                    slow_states.push(states[set.row] as usize);
                }
            }
            components.push((places, component));
        }
        Ok(Self { order, stays, outer, components, slow_states })
    }

    /// The solver for a chain that is given in floats. Each row of `steps` sums to 1 with its entry of `exits`, and may
    /// repeat a column.
    pub fn of_floats(steps: &FloatRows, exits: &[f64], meter: &Meter) -> Result<Self> {
        meter.spend(Work::CALL * 10 + steps.sweep_work() * 4)?;
        let order = Components::of(&steps.graph());
        let places = order.places();
        let mut stays = Vec::with_capacity(exits.len());
        let mut outer = FloatRows::with_capacity(exits.len(), steps.entries());
        let mut components = Vec::new();
        let mut inner = Vec::new();
        for range in order.ranges() {
            let mut block = (range.len() > 1).then(Block::default);
            let mut rows_passed = 0;
            for state in order.nodes[range.clone()].iter().map(|&state| state as usize) {
                let onward = || steps.row(state).filter(|&(to, _)| to as usize != state);
                let stay = 1.0 / (exits[state] + onward().map(|(_, chance)| chance).sum::<f64>());
                let mut leaving = exits[state] * stay;
                for (to, chance) in onward() {
                    let place = places[to as usize];
                    if (place as usize) < range.start {
                        outer.push((place, chance * stay));
                        leaving += chance * stay;
                    } else {
                        inner.push((place as usize - range.start, chance * stay));
                        rows_passed += state.abs_diff(to as usize);
                    }
                }
                outer.end_row();
                stays.push(stay);
                if let Some(block) = &mut block {
                    merge_columns(&mut inner);
                    inner
                        .drain(..)
                        .for_each(|(place, chance)| block.steps.push((place as u32, chance)));
                    block.steps.end_row();
                    block.exits.push(leaving);
                }
            }
            if let Some(block) = block {
                // Where most states have one successor, elimination causes little fill-in too.
                let entries = block.steps.entries();
                let is_narrow = rows_passed <= NARROW * entries || entries <= 2 * range.len();
                components.push((range, Component::new(Block { is_narrow, ..block }, meter)?));
            }
        }
        Ok(Self { order: order.into(), stays, outer, components, slow_states: Vec::new() })
    }

    /// Returns an approximate solution of `(I - Q) x = side`. The caller needs at most `bits` bits of accuracy.
    pub fn solve(&self, side: &[f64], bits: usize, meter: &Meter) -> Result<Vec<f64>> {
        meter.spend(self.outer.sweep_work())?;
        let mut x = vec![0.0; side.len()];
        let mut components = self.components.iter().peekable();
        for (place, (&row, stay)) in self.order.nodes.iter().zip(&self.stays).enumerate() {
            x[place] = side[row as usize] * stay + self.outer.dot(place, &x);
            if let Some((places, component)) =
                components.next_if(|(places, _)| places.end == place + 1)
            {
                component.solve(&mut x[places.clone()], Orientation::Plain, gain(bits), meter)?;
            }
        }
        Ok(self.by_row(x))
    }

    /// Returns an approximate solution of `x (I - Q) = side`. The caller needs at most `bits` bits of accuracy.
    pub fn solve_transposed(&self, side: &[f64], bits: usize, meter: &Meter) -> Result<Vec<f64>> {
        let entrances = self.entrances(side, bits, meter)?;
        Ok(self.by_row(entrances.iter().zip(&self.stays).map(|(count, stay)| count * stay)))
    }

    /// The state that is entered most often if a path starts in every state, with the expected number of times.
    /// Returns `None` if a number overflows.
    pub fn busiest_state(&self, meter: &Meter) -> Result<Option<(usize, f64)>> {
        let entrances = self.by_row(self.entrances(&vec![1.0; self.stays.len()], 0, meter)?);
        if !largest(&entrances).is_finite() {
            return Ok(None);
        }
        Ok(entrances.into_iter().enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b)))
    }

    /// For each place, the expected number of times that paths start in that state or move to it from another.
    /// `starts` has the number of paths that start in each row.
    fn entrances(&self, starts: &[f64], bits: usize, meter: &Meter) -> Result<Vec<f64>> {
        meter.spend(self.outer.sweep_work())?;
        let mut x: Vec<f64> = self.order.nodes.iter().map(|&row| starts[row as usize]).collect();
        let mut components = self.components.iter().rev().peekable();
        for place in (0..x.len()).rev() {
            if let Some((places, component)) =
                components.next_if(|(places, _)| places.end == place + 1)
            {
                component.solve(
                    &mut x[places.clone()],
                    Orientation::Transposed,
                    gain(bits),
                    meter,
                )?;
            }
            self.outer.add_row(place, x[place], &mut x);
        }
        Ok(x)
    }

    /// Rearranges values that are listed by place.
    fn by_row(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut by_row = vec![0.0; self.stays.len()];
        for (&row, value) in self.order.nodes.iter().zip(values) {
            by_row[row as usize] = value;
        }
        by_row
    }
}

/// The factor by which each component must reduce its residuals, for a solution with `bits` bits of accuracy.
fn gain(bits: usize) -> f64 {
    /// Extra bits of accuracy, which are needed because a component's right-hand side includes the solutions of other
    /// components.
    const SPARE_BITS: usize = 5;
    ((bits + SPARE_BITS) as f64).exp2()
}
