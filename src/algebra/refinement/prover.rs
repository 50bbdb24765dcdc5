//! Proved intervals for the solutions of a system, by Theorem 7 of `docs/mathematics.md`.

use std::sync::Arc;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::residual::{Approximation, Propose};
use super::system::System;
use crate::algebra::floats::Proposer;
use crate::algebra::question::Question;
use crate::algebra::sparse::Sparse;
use crate::error::Result;
use crate::number::Interval;
use crate::work::{Monitor, Operation};

/// The system `A = diag(totals) - weights`, with a proved bound on its inverse.
#[derive(Debug)]
pub(crate) struct Prover {
    system: System,
    proposer: Proposer,
    /// Every row of `A^-1 diag(totals)` sums to less than 2 to this power.
    norm_bits: usize,
}

impl Prover {
    /// `None` if floats cannot bound the inverse, as on a chain whose mean is past about 2^48.
    pub fn new(
        weights: &Arc<Sparse>,
        totals: &Arc<[UBig]>,
        monitor: &dyn Monitor,
    ) -> Result<Option<Self>> {
        let proposer = Proposer::new(weights, totals, monitor)?;
        let system = System::new(weights, totals);
        let norm_bits =
            norm_bits(&system, &|side, bits| proposer.solve(side, bits, monitor), monitor)?;
        Ok(norm_bits.map(|norm_bits| Self { system, proposer, norm_bits }))
    }

    pub fn with_proposals<T>(&self, monitor: &dyn Monitor, job: impl FnOnce(&Proof) -> T) -> T {
        let propose = |side: &[f64], bits: usize| self.proposer.solve(side, bits, monitor);
        job(&Proof { system: &self.system, propose: &propose, norm_bits: self.norm_bits, monitor })
    }
}

/// The exponent of a bound on the mean number of steps from every row.
pub(super) fn norm_bits(
    system: &System,
    propose: &Propose,
    monitor: &dyn Monitor,
) -> Result<Option<usize>> {
    let mut means =
        Approximation::new(system, system.totals.iter().cloned().map(IBig::from).collect());
    // With a residual below 1/2, the true means are below twice the largest that was found.
    if !means.refine(1, propose, monitor)? {
        return Ok(None);
    }
    Ok(Some((means.numer_bound().bit_len() + 1).saturating_sub(means.bits)))
}

/// A system, any source of proposals, and the proved bound of [`norm_bits`].
pub struct Proof<'a> {
    pub(super) system: &'a System,
    pub(super) propose: &'a Propose<'a>,
    pub(super) norm_bits: usize,
    pub(super) monitor: &'a dyn Monitor,
}

impl Proof<'_> {
    /// Refines until every entry is within `2^-bits`. Returns `false` if it stalls first.
    pub(super) fn refine(&self, x: &mut Approximation, bits: isize) -> Result<bool> {
        /// A correction takes a word for about half as many bits.
        const STORED_PER_BIT: usize = 2;
        let accuracy = bits + self.norm_bits as isize;
        let stored = Operation::StoredInteger {
            bits: STORED_PER_BIT.saturating_mul(accuracy.max(0) as usize),
        };
        self.monitor.announce(&[stored.times(self.system.totals.len())])?;
        x.refine(accuracy, self.propose, self.monitor)
    }

    /// A bound on the error of every entry, in units so many bits finer than its last place.
    pub(super) fn radius(&self, x: &Approximation, finer_bits: usize) -> UBig {
        match x.residual_exponent {
            Some(exponent) => {
                UBig::ONE << (exponent + (self.norm_bits + finer_bits) as isize).max(0) as usize
            }
            None => UBig::ZERO,
        }
    }

    /// Counts the putting together of so many numerators.
    pub(super) fn record_numers(&self, x: &Approximation, count: usize) -> Result<()> {
        self.monitor
            .record(Operation::IntegerTerm { bits: x.bits, factor_bits: x.bits }.times(count))
    }

    pub fn enclose(&self, question: Question, bits: usize) -> Result<Option<Vec<Interval>>> {
        let mut intervals = Vec::new();
        let mut b = question.b.to_vec();
        // The solution before this one is within `radius` of `b / totals`, in units of `2^-shift`.
        let mut shift = 0;
        let mut radius = UBig::ZERO;
        for later_solves in (0..question.solves).rev() {
            let wanted = bits + later_solves * (self.norm_bits + 1) + 1;
            let mut x = Approximation::new(self.system, std::mem::take(&mut b));
            if !self.refine(&mut x, wanted as isize - shift as isize)? {
                return Ok(None);
            }
            // A short solution can be far nearer than its last place, which must then be a finer one.
            let padding = wanted.saturating_sub(shift + x.bits);
            radius = self.radius(&x, padding) + (radius << (self.norm_bits + x.bits + padding));
            shift += x.bits + padding;

            self.monitor.announce(&[
                Operation::StoredInterval { bits: shift }.times(question.wanted.len())
            ])?;
            self.record_numers(&x, question.wanted.len())?;
            for &row in question.wanted {
                let middle = x.numer(row) << padding;
                intervals.push(Interval {
                    low: &middle - &radius,
                    high: middle + &radius,
                    bits: shift,
                });
            }
            if later_solves > 0 {
                self.record_numers(&x, question.b.len())?;
                b = question.next_side(x.numers().map(|numer| numer << padding));
            }
        }
        Ok(Some(intervals))
    }
}
