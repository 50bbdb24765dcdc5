//! Adapters that turn the `Values` and `Horizon` engines into figures, one for each state in a range.

use std::ops::Range;
use std::sync::Mutex;

use crate::budget::{Budget, Meter};
use crate::engine::certified::in_words::Solution;
use crate::engine::horizon::Horizon;
use crate::engine::values::Values;
use crate::error::Result;
use crate::figure::{Figure, Routes, spare_bits};
use crate::model::Start;
use crate::number::Fraction;
use crate::proof::Interval;
use crate::threads::lock;

impl Values {
    pub fn figures(self, states: Range<usize>, budget: &Budget) -> Vec<Figure> {
        Figure::list(
            OfValues { values: self, states: states.clone(), in_words: Mutex::default() },
            states.len(),
            budget,
        )
    }

    /// The figure for the expected value over the start of the transient part.
    pub fn total(self, budget: &Budget) -> Figure {
        Figure::new(self, budget)
    }
}

impl Horizon {
    pub fn figures(self, states: Range<usize>, budget: &Budget) -> Vec<Figure> {
        Figure::list(OfHorizon { horizon: self, states: states.clone() }, states.len(), budget)
    }

    /// The figure for the expected value over the `start`.
    pub fn total(self, start: &Start, budget: &Budget) -> Figure {
        Figure::new(FromStart { horizon: self, start: start.clone() }, budget)
    }
}

struct OfValues {
    values: Values,
    states: Range<usize>,
    /// The precision in bits that was requested of the latest solve in machine words, and its solution if it found
    /// one.
    in_words: Mutex<Option<(usize, Option<Solution>)>>,
}

impl Routes for OfValues {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        self.values.exact(&Vec::from_iter(self.states.clone()), meter)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        self.values.certified(&Vec::from_iter(self.states.clone()), bits, meter)
    }

    fn exact_entry(&self, index: usize, meter: &Meter) -> Option<Result<Fraction>> {
        let state = self.states.start + index;
        (self.states.len() > 1).then(|| Ok(self.values.exact(&[state], meter)?.swap_remove(0)))
    }

    fn certified_entry(
        &self,
        index: usize,
        bits: usize,
        meter: &Meter,
    ) -> Result<Option<Interval>> {
        if self.states.len() == 1 {
            return Ok(None);
        }
        let entry = |solution: &Option<Solution>| {
            solution.as_ref().map(|solution| solution.at(self.states.start + index))
        };
        if let Some((known_bits, solution)) = &*lock(&self.in_words)
            && *known_bits >= bits
        {
            return Ok(entry(solution));
        }
        let solution = self.values.in_words(bits + spare_bits(self.states.len()), meter)?;
        let interval = entry(&solution);
        let mut known = lock(&self.in_words);
        if solution.is_some() || known.is_none() {
            *known = Some((bits, solution));
        }
        Ok(interval)
    }
}

struct OfHorizon {
    horizon: Horizon,
    states: Range<usize>,
}

impl Routes for OfHorizon {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        self.horizon.exact(&Vec::from_iter(self.states.clone()), meter)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        self.horizon.certified(&Vec::from_iter(self.states.clone()), bits, meter)
    }
}

impl Routes for Values {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        Ok(vec![self.exact_total(meter)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        Ok(vec![self.certified_total(bits, meter)?])
    }
}

struct FromStart {
    horizon: Horizon,
    start: Start,
}

impl Routes for FromStart {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        let values = self.horizon.exact(&Vec::from_iter(self.start.states()), meter)?;
        Ok(vec![self.start.average(values)])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let values = self.horizon.certified(&Vec::from_iter(self.start.states()), bits, meter)?;
        Ok(vec![self.start.enclose(values, bits)])
    }
}
