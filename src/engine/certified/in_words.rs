//! Certified linear solves in machine words, directly on the stored chain. This method is tried first.
//!
//! Each function returns `None` if machine words are too short for the transition probabilities, the results
//! or the requested precision.

use dashu_int::ops::{BitTest, DivEuclid};
use dashu_int::{IBig, UBig};

use crate::algebra::WordSolver;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::model::{Earnings, Region, TransientPart};

use crate::proof::Interval;
use crate::proof::words::{CheckedWords, WordSystem};

/// A solver in machine words for the region of one transient part.
pub struct InWords<'a> {
    region: &'a Region,
    solver: &'a WordSolver,
    meter: &'a Meter,
}

/// A value for every state of the chain, in fixed point with `bits` fractional bits.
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
    /// Prepares the solver for `part`. `bits` is the precision that will be requested from it.
    pub fn of(part: &'a TransientPart, bits: usize, meter: &'a Meter) -> Result<Option<Self>> {
        const MOST_BITS: usize = 100;
        if bits > MOST_BITS {
            return Ok(None);
        }
        let region = &part.region;
        let chain = &region.chain;
        let build = || WordSolver::new(&chain.weights, &chain.totals, &region.order, meter);
        let solver = part.cache.word_solver.get_or_try(build)?;
        Ok(solver.as_ref().map(|solver| Self { region, solver, meter }))
    }

    fn system(&self) -> WordSystem<'a> {
        let Region { chain, order, .. } = self.region;
        WordSystem {
            weights: &chain.weights,
            totals: &chain.totals,
            order,
            words: &self.solver.words,
        }
    }

    /// The number of fractional bits that gives intervals about `2^-bits` wide. Returns `None` if the number
    /// 1 would then not fit in a word.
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

    /// The probability of ending in one of the targets that are `wanted`.
    pub fn chances(&self, wanted: impl Fn(usize) -> bool, bits: usize) -> Result<Option<Solution>> {
        let Some(bits) = self.working_bits(bits) else { return Ok(None) };
        let given = |state: usize| {
            if self.region.is_target[state] && wanted(state) { 1 << bits } else { 0 }
        };
        self.solve(bits, given, |_| 0)
    }

    /// The expected number of steps that begin in the region.
    pub fn means(&self, bits: usize) -> Result<Option<Solution>> {
        let Some(bits) = self.working_bits(bits) else { return Ok(None) };
        self.sums(bits, |_| 1 << bits)
    }

    /// The expected sum of `figure` over the steps that take time. `figure` is in units of `2^-bits`.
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

    /// The expected total reward of the steps that begin in the region.
    pub fn totals(&self, earnings: &Earnings, bits: usize) -> Result<Option<Solution>> {
        let Some(bits) = self.working_bits(bits) else { return Ok(None) };
        let system = self.system();
        let mut sides = vec![0; system.totals.len()];
        // For each distinct reward, cache the latest row total that it occurred with and the resulting
        // right-hand side.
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

    /// The start's entries of `N r`, `N N r` and so on, where `N` is the fundamental matrix and `r` has
    /// the probabilities of a transition into the target. If `surely_ends` is true, every state reaches the
    /// target with probability 1, so the entry of `N r` is known to be 1 and is left out.
    pub fn repeated(
        &self,
        solves: usize,
        surely_ends: bool,
        bits: usize,
    ) -> Result<Option<Vec<Interval>>> {
        /// A low precision is enough for an upper bound on the greatest mean.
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
        let start = &self.region.start;
        let at_start = |solution: &Solution| {
            start.enclose(start.states().map(|state| solution.at(state)), bits)
        };
        let mut entries = vec![at_start(&latest)];
        for _ in 1..solves {
            let Some(next) = self.sums(latest.bits, |state| latest.x.entries()[state])? else {
                return Ok(None);
            };
            latest = Solution { x: next.x.after(&latest.x, &longest_mean), bits: latest.bits };
            entries.push(at_start(&latest));
        }
        Ok(Some(entries))
    }
}
