//! Where figures get their values: an exact route and a certified route to a list of numbers, with a cache for each.

use std::sync::Mutex;

use dashu_int::ops::BitTest;

use crate::budget::{Meter, Work};
use crate::error::{Error, Result};
use crate::number::Fraction;
use crate::proof::Interval;
use crate::threads::{Memo, lock};

/// The two ways to compute a list of numbers that are found together: as exact fractions, or as certified intervals.
/// Most lists hold just one number.
pub(crate) trait Routes: Send + Sync {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>>;

    /// Computes, for each number, an interval about `2^-bits` wide that is guaranteed to contain it.
    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>>;

    /// Computes the fraction of one entry, or returns `None` if that is no cheaper than computing them all.
    fn exact_entry(&self, _index: usize, _meter: &Meter) -> Option<Result<Fraction>> {
        None
    }

    /// Computes the interval of one entry, if the implementation keeps its own, more compact cache of the whole list.
    /// Otherwise it returns `None`.
    fn certified_entry(
        &self,
        _index: usize,
        _bits: usize,
        _meter: &Meter,
    ) -> Result<Option<Interval>> {
        Ok(None)
    }
}

/// A failed attempt to compute the fractions, with the work and memory that it was allowed. It is cached so that each
/// entry of a list does not repeat the attempt.
struct Refusal {
    work: Work,
    bytes: u64,
    error: Error,
}

pub(super) struct Source {
    routes: Box<dyn Routes>,
    count: usize,
    fractions: Memo<Vec<Fraction>>,
    refusal: Mutex<Option<Refusal>>,
    /// The precision in bits for which the cached intervals may be reused, and the intervals themselves.
    intervals: Mutex<(usize, Vec<Interval>)>,
}

impl Source {
    pub fn new(routes: impl Routes + 'static, count: usize) -> Self {
        Self {
            routes: Box::new(routes),
            count,
            fractions: Memo::default(),
            refusal: Mutex::default(),
            intervals: Mutex::default(),
        }
    }

    pub fn of_fraction(value: Fraction) -> Self {
        Self { fractions: vec![value.clone()].into(), ..Self::new(value, 1) }
    }

    pub fn remember(&self, bits: usize, intervals: Vec<Interval>) {
        *lock(&self.intervals) = (bits, intervals);
    }

    pub fn known_fraction(&self, index: usize) -> Option<&Fraction> {
        Some(&self.fractions.get()?[index])
    }

    pub fn fraction(&self, index: usize, meter: &Meter) -> Result<Fraction> {
        match self.fractions.get_or_try(|| self.all_fractions(meter)) {
            Ok(fractions) => Ok(fractions[index].clone()),
            Err(refusal) if refusal.is_refusal() && !meter.is_attempt() => {
                self.routes.exact_entry(index, meter).unwrap_or(Err(refusal))
            }
            Err(error) => Err(error),
        }
    }

    /// The fraction of an entry that lies on a rounding boundary. It is computed alone if possible, because such a
    /// fraction is likely to be short even when the other entries' fractions are long.
    pub fn lone_fraction(&self, index: usize, meter: &Meter) -> Result<Fraction> {
        self.routes.exact_entry(index, meter).unwrap_or_else(|| self.fraction(index, meter))
    }

    fn all_fractions(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        let work = meter.left();
        let bytes = meter.bytes_left();
        if let Some(refusal) = &*lock(&self.refusal)
            && work <= refusal.work
            && bytes <= refusal.bytes
        {
            return Err(refusal.error.clone());
        }
        self.routes.exact(meter).inspect_err(|error| {
            if error.is_refusal() && self.count > 1 {
                *lock(&self.refusal) = Some(Refusal { work, bytes, error: error.clone() });
            }
        })
    }

    /// An interval about `2^-bits` wide. It comes from the certified route or, if that is too costly, from the exact
    /// fraction.
    pub fn interval(&self, index: usize, bits: usize, meter: &Meter) -> Result<Interval> {
        /// Above this precision the fraction is tried first. The cost of an interval grows faster than its bits, and
        /// may well exceed the cost of the fraction.
        const MANY_BITS: usize = 500;
        let from_fraction = |meter: &Meter| Ok(Interval::of(&self.fraction(index, meter)?, bits));
        if let Some(value) = self.known_fraction(index) {
            return Ok(Interval::of(value, bits));
        }
        if let Some(interval) = self.known_interval(index, bits) {
            return Ok(interval);
        }
        if bits > MANY_BITS
            && let Some(interval) = meter.attempt(meter.left() / 10, from_fraction)?
        {
            return Ok(interval);
        }
        match self.certified(index, bits, meter) {
            Err(refusal) if refusal.is_refusal() => {
                // With less than all the work, a hopeless fraction is abandoned early.
                meter.attempt(meter.left() / 10 * 9, from_fraction)?.ok_or(refusal)
            }
            found => found,
        }
    }

    fn known_interval(&self, index: usize, bits: usize) -> Option<Interval> {
        let (known_bits, intervals) = &*lock(&self.intervals);
        intervals.get(index).filter(|_| *known_bits >= bits).cloned()
    }

    fn certified(&self, index: usize, bits: usize, meter: &Meter) -> Result<Interval> {
        let spare_bits = spare_bits(self.count);
        if let Some(interval) = self.routes.certified_entry(index, bits, meter)? {
            return Ok(interval);
        }
        let intervals = self.routes.certified(bits + spare_bits, meter)?;
        let own = intervals[index].clone();
        self.remember(bits + spare_bits / 2, intervals);
        Ok(own)
    }
}

/// The extra precision with which hardly any entry in a list of `count` numbers needs a second solve.
pub(crate) fn spare_bits(count: usize) -> usize {
    const LEAST: usize = 12;
    if count > 1 { count.bit_len().max(LEAST) } else { 0 }
}

impl Routes for Fraction {
    fn exact(&self, _: &Meter) -> Result<Vec<Fraction>> {
        Ok(vec![self.clone()])
    }

    fn certified(&self, bits: usize, _: &Meter) -> Result<Vec<Interval>> {
        Ok(vec![Interval::of(self, bits)])
    }
}
