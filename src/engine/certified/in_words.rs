//! The first route to the digits of a solve: in machine words, on the chain as it is stored.
//!
//! Each function gives `None` if words are too short for the chances, the figures or the digits.

use dashu_int::ops::{BitTest, DivEuclid};
use dashu_int::{IBig, UBig};

use crate::algebra::WordSolver;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::model::{Earnings, Region, TransientPart};

use crate::proof::Interval;
use crate::proof::words::{CheckedWords, WordSystem};

/// Solves on the region of one part.
pub struct InWords<'a> {
    region: &'a Region,
    solver: &'a WordSolver,
    meter: &'a Meter,
}

/// A figure for every state of the chain, with so many `bits` after the point.
pub struct Solution {
    x: CheckedWords,
    bits: usize,
}

impl Solution {
    pub fn at(&self, state: usize) -> Interval {
        self.x.enclose(state, self.bits)
    }
}

impl<'a> InWords<'a> {
    /// So many `bits` will be asked of it.
    pub fn of(part: &'a TransientPart, bits: usize, meter: &'a Meter) -> Result<Option<Self>> {
        const MOST_BITS: usize = 100;
        if bits > MOST_BITS {
            return Ok(None);
        }
        let region = &part.region;
        let build = || {
            WordSolver::new(
                &region.chain.weights,
                &region.chain.totals,
                &region.order,
                &region.is_inside,
                meter,
            )
        };
        let solver = part.cache.word_solver.get_or_try(build)?;
        Ok(solver.as_ref().map(|solver| Self { region, solver, meter }))
    }

    fn system(&self) -> WordSystem<'a> {
        let Region { chain, order, is_inside, .. } = self.region;
        WordSystem {
            weights: &chain.weights,
            totals: &chain.totals,
            order,
            is_unknown: is_inside,
            words: &self.solver.words,
        }
    }

    /// The bits after the point that leave a width of about `2^-bits`, if the number 1 then fits.
    fn working_bits(&self, bits: usize) -> Option<usize> {
        Some(bits + self.solver.error_bits()).filter(|&bits| bits < self.solver.words.value_bits())
    }

    fn solve(
        &self,
        bits: usize,
        given: impl Fn(usize) -> i128,
        side: impl Fn(usize) -> i128,
    ) -> Result<Option<Solution>> {
        let x = self.solver.solve(self.system(), given, side, self.meter)?;
        Ok(x.map(|x| Solution { x, bits }))
    }

    /// The chance of ending in those targets that are `wanted`.
    pub fn chances(&self, wanted: impl Fn(usize) -> bool, bits: usize) -> Result<Option<Solution>> {
        let Some(bits) = self.working_bits(bits) else { return Ok(None) };
        let given = |state: usize| {
            if self.region.is_target[state] && wanted(state) { 1 << bits } else { 0 }
        };
        self.solve(bits, given, |_| 0)
    }

    /// The mean steps that are begun in the region.
    pub fn means(&self, bits: usize) -> Result<Option<Solution>> {
        let Some(bits) = self.working_bits(bits) else { return Ok(None) };
        self.sums(bits, |_| 1 << bits)
    }

    /// The mean sum of a figure, in last places, over the steps that take time.
    fn sums(&self, bits: usize, figure: impl Fn(usize) -> i128) -> Result<Option<Solution>> {
        let system = self.system();
        let side = |state: usize| {
            if self.region.takes_time(state) {
                figure(state) * i128::from(system.total(state))
            } else {
                0
            }
        };
        self.solve(bits, |_| 0, side)
    }

    /// The mean sum of the rewards of the steps that are begun in the region.
    pub fn totals(&self, earnings: &Earnings, bits: usize) -> Result<Option<Solution>> {
        let Some(bits) = self.working_bits(bits) else { return Ok(None) };
        let system = self.system();
        let mut sides = vec![0; system.totals.len()];
        // The side of each reward over the latest total that it was seen with.
        let mut latest = vec![(0, 0); earnings.values.len()];
        for state in
            (0..sides.len()).filter(|&state| earnings.earns(state) && self.region.contains(state))
        {
            let total = system.total(state);
            let known = &mut latest[earnings.code(state)];
            if known.0 != total {
                let (numer, denom) = earnings.of(state).parts();
                self.meter.spend(Work::product(denom.bit_len(), bits) * 4)?;
                let Ok(side) =
                    i128::try_from(((numer * total) << bits).div_euclid(IBig::from(denom)))
                else {
                    return Ok(None);
                };
                *known = (total, side);
            }
            sides[state] = known.1;
        }
        self.solve(bits, |_| 0, |state| sides[state])
    }

    /// The first root's entries of `N r`, `N N r` and so on, where `r` has the chances of a step
    /// into the target. If every state `surely_ends`, the first is known to be 1, and is left out.
    pub fn repeated(
        &self,
        solves: usize,
        surely_ends: bool,
        bits: usize,
    ) -> Result<Option<Vec<Interval>>> {
        /// A rough mean still bounds the longest.
        const ROUGH_BITS: usize = 2;
        let mut longest_mean = UBig::ONE;
        if solves > 1 {
            let Some(means) = self.means(ROUGH_BITS)? else { return Ok(None) };
            longest_mean += means.x.whole_bound(means.bits);
        }
        let bits = bits + (solves - 1) * longest_mean.bit_len();
        let whole_bits = (solves + usize::from(surely_ends) - 1) * longest_mean.bit_len();
        if self.working_bits(bits + whole_bits).is_none() {
            return Ok(None);
        }
        let first = if surely_ends { self.means(bits)? } else { self.chances(|_| true, bits)? };
        let Some(mut latest) = first else { return Ok(None) };
        let mut entries = vec![latest.at(self.region.root)];
        for _ in 1..solves {
            let Some(next) = self.sums(latest.bits, |state| latest.x.entries()[state])? else {
                return Ok(None);
            };
            latest = Solution { x: next.x.after(&latest.x, &longest_mean), bits: latest.bits };
            entries.push(latest.at(self.region.root));
        }
        Ok(Some(entries))
    }
}
