//! Certified intervals for the solutions of a linear system.

use std::sync::Arc;

use dashu_int::{IBig, UBig};

use super::short_fractions::Guesser;
use super::source::{Solve, Source};
use crate::algebra::floats::Orientation;
use crate::algebra::question::Question;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::Sparse;
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::residual::NormBits;

/// The system `A = diag(totals) - weights`, with a proved bound on the norm of its inverse.
#[derive(Debug)]
pub(crate) struct Prover {
    source: Source,
    norm: NormBits,
}

impl Prover {
    /// Returns `None` if floats cannot bound the inverse, which happens only on a very stiff chain.
    pub fn new(
        weights: &Arc<Sparse>,
        totals: &Arc<[UBig]>,
        orientation: Orientation,
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let Some(source) = Source::new(0, weights, totals, orientation, meter)? else {
            return Ok(None);
        };
        Ok(source.norm(meter)?.map(|norm| Self { source, norm }))
    }

    /// Returns intervals about `2^-bits` wide for the wanted entries, or `None` if refinement stalls.
    pub fn enclose(
        &self,
        question: Question,
        bits: usize,
        meter: &Meter,
    ) -> Result<Option<Vec<Interval>>> {
        enclose(&|b, wanted| self.source.solve(b, wanted, meter), self.norm, question, bits, meter)
    }

    /// Finds the exact fractions from approximations of increasing precision. Returns `None` if
    /// refinement stalls, or if floats alone cannot solve the system.
    pub fn short_fractions(
        &self,
        question: Question,
        meter: &Meter,
    ) -> Result<Option<Vec<Fraction>>> {
        let Some(floats) = self.source.floats() else { return Ok(None) };
        let propose = |side: &[f64], bits: usize| floats.propose(side, bits, meter);
        Guesser { system: &self.source.system, propose: &propose, norm: self.norm, meter }
            .short_fractions(question)
    }
}

pub(super) fn enclose(
    solve: &Solve,
    norm: NormBits,
    question: Question,
    bits: usize,
    meter: &Meter,
) -> Result<Option<Vec<Interval>>> {
    let norm_bits = norm.get();
    let mut intervals = Vec::new();
    let mut later_side: Option<Vec<IBig>> = None;
    // A later right-hand side comes from the previous solution, which is in units of `2^-shift` and is
    // within `error` of the truth.
    let mut shift = 0;
    let mut error = Interval::integer(0, bits + 1);
    for later_solves in (0..question.solves).rev() {
        let wanted = bits + (later_solves + 1) * (norm_bits + 1);
        let side = later_side.as_deref().unwrap_or(question.b);
        let Some(x) = solve(side, wanted as isize - shift as isize)? else {
            return Ok(None);
        };
        error = x.error(norm, shift, &error);

        let count = question.wanted.len();
        meter.reserve(integer_bytes(3 * count, error.bits() + norm_bits))?;
        meter.spend(Work::product(error.bits(), 0) * count)?;
        intervals.extend(question.wanted.iter().map(|&row| x.enclose(row, shift, &error)));
        shift += x.bits();
        if later_solves > 0 {
            later_side = Some(question.next_side((0..question.b.len()).map(|row| x.numer(row))));
        }
    }
    Ok(Some(intervals))
}
