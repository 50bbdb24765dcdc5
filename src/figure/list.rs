//! Figures that are all found by one solve.

use std::sync::{Arc, Mutex};

use super::Figure;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::{Fraction, Interval};
use crate::planner::Meter;
use crate::planner::routes::TwoRoutes;
use crate::threads::{Memo, lock};

/// As [`TwoRoutes`], for a whole list.
pub(crate) trait ListRoutes: Send + Sync {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>>;

    /// One fraction, where that can be had for less than all.
    fn exact_entry(&self, _index: usize, _meter: &Meter) -> Option<Result<Fraction>> {
        None
    }

    /// `None` if refinement stalls.
    fn certified(&self, bits: usize, meter: &Meter) -> Result<Option<Vec<Interval>>>;

    fn certified_forecast(&self, bits: usize) -> f64;
}

impl Figure {
    pub(crate) fn list(
        routes: impl ListRoutes + 'static,
        count: usize,
        budget: &Budget,
    ) -> Vec<Self> {
        let list = Arc::new(List {
            routes: Box::new(routes),
            fractions: Memo::default(),
            refusal: Mutex::default(),
            intervals: Mutex::default(),
        });
        (0..count)
            .map(|index| Self::new(Entry { list: Arc::clone(&list), index }, budget))
            .collect()
    }
}

struct List {
    routes: Box<dyn ListRoutes>,
    fractions: Memo<Vec<Fraction>>,
    /// The latest refusal of the fractions, after the work that was allowed. Without it
    /// each entry would try them again.
    refusal: Mutex<Option<(f64, Error)>>,
    /// The latest, after the bits that were asked of them.
    intervals: Mutex<Option<(usize, Vec<Interval>)>>,
}

impl List {
    fn fractions(&self, meter: &Meter) -> Result<&Vec<Fraction>> {
        self.fractions.get_or_try(|| {
            let allowed = meter.left();
            if let Some((refused, error)) = &*lock(&self.refusal)
                && allowed <= *refused
            {
                return Err(error.clone());
            }
            self.routes.exact(meter).inspect_err(|error| {
                if error.is_refusal() {
                    *lock(&self.refusal) = Some((allowed, error.clone()));
                }
            })
        })
    }
}

struct Entry {
    list: Arc<List>,
    index: usize,
}

impl Entry {
    fn known(&self, bits: usize) -> Option<Interval> {
        let known = lock(&self.list.intervals);
        let (_, intervals) = known.as_ref().filter(|&&(known_bits, _)| known_bits >= bits)?;
        Some(intervals[self.index].clone())
    }
}

impl TwoRoutes for Entry {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        match self.list.fractions(meter) {
            Ok(fractions) => Ok(fractions[self.index].clone()),
            Err(refusal) if refusal.is_refusal() && !meter.is_trial() => {
                self.list.routes.exact_entry(self.index, meter).unwrap_or(Err(refusal))
            }
            Err(error) => Err(error),
        }
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        if let Some(interval) = self.known(bits) {
            return Ok(interval);
        }
        // With these to spare, hardly any entry of the list needs a second solve.
        const SPARE_BITS: usize = 12;
        let found = if self.list.fractions.get().is_some() {
            None
        } else {
            self.list.routes.certified(bits + SPARE_BITS, meter)?
        };
        let Some(intervals) = found else { return Ok(Interval::of(&self.exact(meter)?, bits)) };
        let own = intervals[self.index].clone();
        *lock(&self.list.intervals) = Some((bits, intervals));
        Ok(own)
    }

    fn certified_forecast(&self, bits: usize) -> f64 {
        if self.known(bits).is_some() { 0.0 } else { self.list.routes.certified_forecast(bits) }
    }
}
