//! A parametric chain, whose transition probabilities are polynomials in `p`.

use std::collections::BTreeMap;

use dashu_int::UBig;
use num_traits::Zero;

use super::rows::over_common_denominator;
use super::start::Start;
use super::transitions::{Transitions, TransitionsBuilder};
use crate::budget::Meter;
use crate::error::Result;
use crate::number::Fraction;
use crate::polynomial::Polynomial;

#[derive(Clone, Debug)]
pub(crate) struct Parametric {
    /// The transitions from each state. No probability is the zero polynomial. A state with an empty row
    /// leads only to itself.
    pub rows: Vec<BTreeMap<usize, Polynomial>>,
    /// Marks the absorbing states. Their rows are empty.
    pub is_end: Vec<bool>,
    /// The expected time of a step from each state. The list is empty if every step takes time 1.
    pub times: Vec<Polynomial>,
    pub start: Start,
}

impl Parametric {
    /// Builds the chain from the transitions of each state. Probabilities of transitions to the same
    /// successor are added together. A state that leads only to itself becomes absorbing.
    pub fn new(steps: Vec<Vec<(usize, Polynomial)>>, start: Start) -> Self {
        let merged = |(state, steps): (usize, Vec<(usize, Polynomial)>)| {
            let mut row: BTreeMap<usize, Polynomial> = BTreeMap::new();
            for (next, chance) in steps.into_iter().filter(|(_, chance)| !chance.is_zero()) {
                row.entry(next).and_modify(|sum| *sum = &*sum + &chance).or_insert(chance);
            }
            if row.keys().eq([&state]) { BTreeMap::new() } else { row }
        };
        let rows: Vec<_> = steps.into_iter().enumerate().map(merged).collect();
        Self {
            is_end: rows.iter().map(BTreeMap::is_empty).collect(),
            rows,
            times: Vec::new(),
            start,
        }
    }

    pub fn time(&self, state: usize) -> Polynomial {
        self.times.get(state).cloned().unwrap_or_else(|| 1.into())
    }

    /// The chain at one value of `p`.
    pub fn at(&self, p: &Fraction, meter: &Meter) -> Result<Transitions> {
        let mut builder = TransitionsBuilder::new(self.rows.len(), self.rows.len(), meter)?;
        let mut weights = Vec::new();
        for (state, row) in self.rows.iter().enumerate() {
            row.values().try_for_each(|chance| meter.spend(chance.numer.work_at(p)))?;
            let chances = row
                .iter()
                .map(|(&next, chance)| (next, chance.at(p)))
                .filter(|(_, chance)| !chance.is_zero());
            if self.is_end[state] {
                builder.push_absorbing()?;
            } else if row.is_empty() {
                builder.push(&mut vec![(state, UBig::ONE)], UBig::ONE)?;
            } else {
                let total = over_common_denominator(&mut chances.collect(), &mut weights, meter)?;
                builder.push(&mut weights, total)?;
            }
        }
        builder.finish()
    }

    /// An equivalent chain that starts in a new last state, which leads to the start distribution in no time.
    pub fn with_entrance(&self) -> Self {
        let mut chain = self.clone();
        chain.times =
            (0..self.rows.len()).map(|state| self.time(state)).chain([0.into()]).collect();
        chain.rows.push(
            self.start
                .probabilities()
                .map(|(state, probability)| (state, probability.into()))
                .collect(),
        );
        chain.is_end.push(false);
        chain.start = Start::at(self.rows.len());
        chain
    }
}
