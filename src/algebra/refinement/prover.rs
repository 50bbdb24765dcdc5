//! Proved intervals for the solutions of a system.

use std::sync::Arc;

use dashu_int::{IBig, UBig};

use super::approximation::{Approximation, Propose};
use crate::algebra::floats::Proposer;
use crate::algebra::question::Question;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::Sparse;
use crate::proof::Interval;
use crate::proof::residual::{NormBits, System};

/// The system `A = diag(totals) - weights`, with a proved bound on its inverse.
#[derive(Debug)]
pub(crate) struct Prover {
    system: System,
    proposer: Proposer,
    norm: NormBits,
}

impl Prover {
    /// `None` if floats cannot bound the inverse, as on a chain whose mean is past about 2^48.
    pub fn new(weights: &Arc<Sparse>, totals: &Arc<[UBig]>, meter: &Meter) -> Result<Option<Self>> {
        let proposer = Proposer::new(weights, totals, meter)?;
        let system = System::new(weights, totals);
        let norm = norm_bits(&system, &|side, bits| proposer.solve(side, bits, meter), meter)?;
        Ok(norm.map(|norm| Self { system, proposer, norm }))
    }

    pub fn with_proposals<T>(&self, meter: &Meter, job: impl FnOnce(&Proof) -> T) -> T {
        let propose = |side: &[f64], bits: usize| self.proposer.solve(side, bits, meter);
        job(&Proof { system: &self.system, propose: &propose, norm: self.norm, meter })
    }
}

pub(super) fn norm_bits(
    system: &System,
    propose: &Propose,
    meter: &Meter,
) -> Result<Option<NormBits>> {
    let totals: Vec<IBig> = system.totals.iter().cloned().map(IBig::from).collect();
    let means = Approximation::new(system, &totals).prove(1, propose, meter)?;
    means.as_ref().map(NormBits::of).transpose()
}

/// A system, any source of proposals, and the proved bound on its inverse.
pub struct Proof<'a> {
    pub(super) system: &'a System,
    pub(super) propose: &'a Propose<'a>,
    pub(super) norm: NormBits,
    pub(super) meter: &'a Meter,
}

impl Proof<'_> {
    /// Intervals about `2^-bits` wide, or `None` if refinement stalls.
    pub fn enclose(&self, question: Question, bits: usize) -> Result<Option<Vec<Interval>>> {
        let norm_bits = self.norm.get();
        let mut intervals = Vec::new();
        let mut later_side: Option<Vec<IBig>> = None;
        // The side is the solution before this one, in units of `2^-shift`, and that has this error.
        let mut shift = 0;
        let mut error = Interval::integer(0, bits + 1);
        for later_solves in (0..question.solves).rev() {
            let wanted = bits + (later_solves + 1) * (norm_bits + 1);
            let mut x =
                Approximation::new(self.system, later_side.as_deref().unwrap_or(question.b));
            let Some(x) = x.prove(wanted as isize - shift as isize, self.propose, self.meter)?
            else {
                return Ok(None);
            };
            error = x.error(self.norm, shift, &error);

            let count = question.wanted.len();
            self.meter.reserve(integer_bytes(3 * count, error.bits() + norm_bits))?;
            self.meter.spend(Work::product(error.bits(), 0) * count)?;
            intervals.extend(question.wanted.iter().map(|&row| x.enclose(row, shift, &error)));
            shift += x.bits();
            if later_solves > 0 {
                later_side =
                    Some(question.next_side((0..question.b.len()).map(|row| x.numer(row))));
            }
        }
        Ok(Some(intervals))
    }
}
