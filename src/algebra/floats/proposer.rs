//! Solves `(I - Q) x = side` in floats, by strongly connected components from the last to the first.

use std::ops::Range;
use std::sync::Arc;

use dashu_int::{IBig, UBig};

use super::block::{Block, FloatRows};
use super::component::Component;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::Components;
use crate::graph::Sparse;
use crate::number::Scaled;

/// A component is narrow if its steps pass no more than so many rows on average.
const NARROW: usize = 40;

/// States are renumbered as *places*, in which each comes after the components that it leads to.
/// Every equation is divided by its state's chance of moving.
#[derive(Debug)]
pub struct Proposer {
    order: Arc<Components>,
    /// The mean steps for which the piece stays in each place.
    stays: Vec<f64>,
    /// The steps between components.
    outer: FloatRows,
    /// Those of several states, in order, with their places.
    components: Vec<(Range<usize>, Component)>,
}

impl Proposer {
    pub fn new(weights: &Sparse, totals: &[UBig], meter: &Meter) -> Result<Self> {
        /// The matrix in floats, and the vectors of a solve.
        const ROW_BYTES: usize = 96;
        const ENTRY_BYTES: usize = 24;
        let bytes = ROW_BYTES * weights.rows()
            + ENTRY_BYTES * (weights.entries() + weights.dictionary().len());
        meter.charge(Work::CALL * (weights.entries() + weights.rows()), bytes as u64)?;
        meter.reserve(bytes as u64)?;
        let order = Arc::clone(weights.components());
        let mut builder = Builder {
            weights,
            totals,
            dictionary: weights.dictionary().iter().map(Scaled::of).collect(),
            words: weights.short_dictionary(),
            places: order.places(),
            stays: Vec::with_capacity(totals.len()),
            outer: FloatRows::with_capacity(totals.len(), weights.entries()),
        };
        let mut components = Vec::new();
        for places in order.ranges() {
            match &order.nodes[places.clone()] {
                &[row] => builder.add_single(row as usize),
                rows => components.push((places, builder.add_component(rows, meter)?)),
            }
        }
        Ok(Self { order, stays: builder.stays, outer: builder.outer, components })
    }

    /// More than so many `bits` are of no use to the caller.
    pub fn solve(&self, side: &[f64], bits: usize, meter: &Meter) -> Result<Vec<f64>> {
        meter.spend(self.outer.sweep_work())?;
        let mut x = vec![0.0; side.len()];
        let mut components = self.components.iter().peekable();
        for (place, (&row, stay)) in self.order.nodes.iter().zip(&self.stays).enumerate() {
            x[place] = side[row as usize] * stay + self.outer.dot(place, &x);
            if let Some((places, component)) =
                components.next_if(|(places, _)| places.end == place + 1)
            {
                component.solve(&mut x[places.clone()], bits, meter)?;
            }
        }

        let mut by_row = vec![0.0; side.len()];
        for (&row, value) in self.order.nodes.iter().zip(x) {
            by_row[row as usize] = value;
        }
        Ok(by_row)
    }
}

struct Builder<'a> {
    weights: &'a Sparse,
    totals: &'a [UBig],
    dictionary: Vec<Scaled>,
    words: Option<Vec<i64>>,
    places: Vec<u32>,
    stays: Vec<f64>,
    outer: FloatRows,
}

impl Builder<'_> {
    fn add_single(&mut self, row: usize) {
        let moving = self.begin_row(row);
        for (to, code) in self.weights.coded_row(row).filter(|&(to, _)| to != row) {
            self.outer.push((self.places[to], self.dictionary[code].over(moving)));
        }
        self.outer.end_row();
    }

    fn add_component(&mut self, rows: &[u32], meter: &Meter) -> Result<Component> {
        let first = self.stays.len() as u32;
        let most_entries =
            rows.iter().map(|&row| self.weights.graph().edges(row as usize).len()).sum();
        let mut block = Block {
            steps: FloatRows::with_capacity(rows.len(), most_entries),
            exits: Vec::with_capacity(rows.len()),
        };
        let mut rows_passed = 0;
        for row in rows.iter().map(|&row| row as usize) {
            let moving = self.begin_row(row);
            let mut exit = self.deficit(row).over(moving);
            for (to, code) in self.weights.coded_row(row).filter(|&(to, _)| to != row) {
                let chance = self.dictionary[code].over(moving);
                if let Some(place_within) = self.places[to].checked_sub(first) {
                    block.steps.push((place_within, chance));
                    rows_passed += row.abs_diff(to).min(rows.len());
                } else {
                    self.outer.push((self.places[to], chance));
                    exit += chance;
                }
            }
            block.exits.push(exit);
            block.steps.end_row();
            self.outer.end_row();
        }
        let is_narrow = rows_passed <= NARROW * block.steps.entries();
        Component::new(block, is_narrow, meter)
    }

    /// What a row's weights lack of its total. It is found in integers, since it may be a small difference.
    fn deficit(&self, row: usize) -> Scaled {
        let codes = self.weights.coded_row(row).map(|(_, code)| code);
        let sum: IBig = match &self.words {
            Some(words) => codes.map(|code| i128::from(words[code])).sum::<i128>().into(),
            None => codes.fold(IBig::ZERO, |sum, code| sum + &self.weights.dictionary()[code]),
        };
        Scaled::of_signed(&(&self.totals[row] - sum))
    }

    /// Returns the weight with which the row moves at all.
    #[inline]
    fn begin_row(&mut self, row: usize) -> Scaled {
        let total = &self.totals[row];
        let moving = match self.weights.diagonal(row) {
            Some(staying) => Scaled::of(&(total - staying)),
            None => Scaled::of(total),
        };
        self.stays.push(Scaled::of(total).over(moving));
        moving
    }
}
