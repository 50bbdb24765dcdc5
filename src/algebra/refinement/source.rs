//! Produces the vectors that are checked, either with floats alone or with one state treated separately.
//!
//! Floats cannot refine a solution on a set of states that is left only once in 10^14 steps. If the
//! value of one of those states is held fixed, however, the chain soon leaves the others. Two solves on
//! the others then give the whole solution, and they are combined in integers.

use std::sync::{Arc, Mutex};

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::approximation::{Approximation, product_work};
use crate::algebra::floats::Proposer;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::{RowSource, Sparse};
use crate::proof::residual::{Checked, Integers, System};
use crate::threads::lock;

#[derive(Debug)]
pub struct Source {
    pub system: System,
    method: Method,
}

#[derive(Debug)]
enum Method {
    Floats(Proposer),
    Pivot(Box<Pivot>),
}

#[derive(Debug)]
struct Pivot {
    state: usize,
    /// The whole system, with all transitions out of `state` removed.
    rest: Source,
    /// The cached *influence* of `state`, paired with its accuracy. This is the solution of `rest` in
    /// which the entry of `state` is 1 and every other right-hand side is 0.
    influence: Mutex<Option<(isize, Arc<Checked>)>>,
}

impl Source {
    pub fn new(weights: &Arc<Sparse>, totals: &Arc<[UBig]>, meter: &Meter) -> Result<Self> {
        /// The most states that are treated separately. Each of them needs a copy of the matrix.
        const MOST_PIVOTS: usize = 16;
        Self::with_pivots(MOST_PIVOTS, weights, totals, meter)
    }

    fn with_pivots(
        most: usize,
        weights: &Arc<Sparse>,
        totals: &Arc<[UBig]>,
        meter: &Meter,
    ) -> Result<Self> {
        let system = System::new(weights, totals);
        let proposer = Proposer::new(weights, totals, meter)?;
        let Some(state) = proposer.slow_state.filter(|_| most > 0) else {
            return Ok(Self { system, method: Method::Floats(proposer) });
        };
        drop(proposer);
        let rows = (0..totals.len())
            .map(|row| if row == state { RowSource::Empty } else { RowSource::Copy(row) });
        let rest = Self::with_pivots(most - 1, &weights.rearranged(rows).into(), totals, meter)?;
        let pivot = Pivot { state, rest, influence: Mutex::default() };
        Ok(Self { system, method: Method::Pivot(pivot.into()) })
    }

    /// The solver in floats, or `None` if a state is treated separately.
    pub fn proposer(&self) -> Option<&Proposer> {
        match &self.method {
            Method::Floats(proposer) => Some(proposer),
            Method::Pivot(_) => None,
        }
    }

    /// Returns a vector whose residual, divided by the totals, is below `2^-wanted`. Returns `None` if
    /// refinement stalls.
    pub fn solve(&self, b: &[IBig], wanted: isize, meter: &Meter) -> Result<Option<Checked>> {
        match &self.method {
            Method::Floats(proposer) => {
                let propose = |side: &[f64], bits: usize| proposer.solve(side, bits, meter);
                Approximation::new(&self.system, b).prove(wanted, &propose, meter)
            }
            Method::Pivot(pivot) => pivot.solve(&self.system, b, wanted, meter),
        }
    }
}

impl Pivot {
    /// Solves the whole system. Its solution is the solution of `rest`, plus the multiple of the
    /// influence that satisfies the equation of `state`.
    fn solve(
        &self,
        system: &System,
        b: &[IBig],
        wanted: isize,
        meter: &Meter,
    ) -> Result<Option<Checked>> {
        const GUARD_BITS: isize = 32;
        /// The extra bits of accuracy for the influence on each try. They are needed because the
        /// multiple magnifies the error of the influence.
        const EXTRA_BITS: [isize; 3] = [128, 512, 4096];
        let mut other_sides = b.to_vec();
        other_sides[self.state] = IBig::ZERO;
        let Some(rest) = self.rest.solve(&other_sides, wanted + GUARD_BITS, meter)? else {
            return Ok(None);
        };
        let mut residual = other_sides;
        let lacking = self.own_residual(system, b, &rest, &mut residual);
        let shift = (wanted + GUARD_BITS - rest.bits() as isize).max(0) as usize;
        let accuracy = (lacking.bit_len() + shift) as isize;
        for extra in EXTRA_BITS {
            let Some(influence) = self.influence(system, accuracy + extra, meter)? else {
                return Ok(None);
            };
            let supplied =
                -self.own_residual(system, &vec![IBig::ZERO; b.len()], &influence, &mut residual);
            if supplied <= IBig::ZERO {
                continue;
            }
            let bits = 2 * influence.bits() + accuracy as usize;
            meter.charge(
                Work::product(bits, bits) * b.len() + product_work(system, bits) * 3,
                integer_bytes(4 * b.len(), bits),
            )?;
            let multiple = &lacking << shift;
            let numer = |row: usize| {
                (rest.numer(row) << shift) + influence.numer(row) * &multiple / &supplied
            };
            let numers = Integers::Long((0..b.len()).map(numer).collect());
            let checked = system.check(b, numers, rest.bits() + shift, &mut residual);
            if checked.require(wanted).is_ok() {
                return Ok(Some(checked));
            }
        }
        Ok(None)
    }

    /// The residual of the equation of `state` in the whole system, in units of the last place of `x`.
    fn own_residual(&self, system: &System, b: &[IBig], x: &Checked, scratch: &mut [IBig]) -> IBig {
        let numers = Integers::Long((0..b.len()).map(|row| x.numer(row)).collect());
        system.check(b, numers, x.bits(), scratch);
        scratch[self.state].clone()
    }

    fn influence(
        &self,
        system: &System,
        wanted: isize,
        meter: &Meter,
    ) -> Result<Option<Arc<Checked>>> {
        if let Some((accuracy, known)) = lock(&self.influence).clone()
            && accuracy >= wanted
        {
            return Ok(Some(known));
        }
        let mut unit = vec![IBig::ZERO; system.totals.len()];
        unit[self.state] = system.totals[self.state].clone().into();
        let found = self.rest.solve(&unit, wanted, meter)?.map(Arc::new);
        *lock(&self.influence) = found.clone().map(|found| (wanted, found));
        Ok(found)
    }
}
