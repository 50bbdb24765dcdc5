//! A linear system, with several routes to its solutions.

use std::sync::{Arc, OnceLock};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::linear::system::LinearSystem;
use super::question::Question;
use super::refinement::Prover;
use super::sparse::{Sparse, SparseBuilder};
use crate::error::Result;
use crate::number::{Fraction, Interval, longest_bits};
use crate::threads::Memo;
use crate::work::{Monitor, Operation, Work};

/// The matrix `A = diag(totals) - weights`, with what each route has found out about it.
///
/// It must be nonsingular, and each total at least the sum of its row (or each that of its column).
#[derive(Debug)]
pub(crate) struct Equations {
    pub weights: Arc<Sparse>,
    pub totals: Arc<[UBig]>,
    modular: OnceLock<LinearSystem>,
    /// `None` if floats are of no use.
    prover: Memo<Option<Prover>>,
}

/// A monitor that also chooses the route of each exact solve.
pub(crate) trait Solver: Monitor {
    /// The wanted entries of each solve in turn.
    fn solve(&self, equations: &Equations, question: Question) -> Result<Vec<Fraction>>;
}

impl Equations {
    pub fn new(weights: Arc<Sparse>, totals: Arc<[UBig]>) -> Self {
        Self { weights, totals, modular: OnceLock::new(), prover: Memo::default() }
    }

    pub fn transposed(&self) -> Self {
        Self::new(Arc::new(self.weights.transposed()), Arc::clone(&self.totals))
    }

    /// The same equations, times powers of 2 that give their totals about one length. `None` if they have it.
    pub fn balanced(&self) -> Option<Self> {
        const TOLERATED_BITS: usize = 12;
        let longest = longest_bits(&self.totals);
        let shift = |total: &UBig| longest - total.bit_len();
        if self.totals.iter().all(|total| shift(total) <= TOLERATED_BITS) {
            return None;
        }
        let mut weights = SparseBuilder::with_capacity(self.totals.len(), self.weights.entries());
        let mut entries = Vec::new();
        for (row, total) in self.totals.iter().enumerate() {
            entries.extend(self.weights.row(row).map(|(to, weight)| (to, weight << shift(total))));
            weights.push_row(&mut entries);
        }
        let totals = self.totals.iter().map(|total| total << shift(total)).collect();
        Some(Self::new(Arc::new(weights.finish()), totals))
    }

    /// The route of p-adic lifting.
    pub fn modular(&self) -> &LinearSystem {
        self.modular
            .get_or_init(|| LinearSystem::new(Arc::clone(&self.weights), Arc::clone(&self.totals)))
    }

    /// What lifting would take if nothing filled in. That is known without ordering the rows.
    pub fn least_lifting_work(&self, question: Question) -> [Work; 1] {
        const BITS_PER_STEP: usize = 62;
        let rows = self.totals.len();
        let determinant_bits: usize = self.totals.iter().map(|total| total.bit_len() - 1).sum();
        let steps = (2 * determinant_bits / BITS_PER_STEP)
            .saturating_mul(question.solves.saturating_pow(2));
        [Operation::LiftingStep {
            rows,
            entries: self.weights.entries(),
            fill: 0,
            residual_bits: None,
        }
        .times(steps)]
    }

    /// Proved intervals about `2^-bits` wide, or `None` if refinement stalls.
    pub fn enclose(
        &self,
        question: Question,
        bits: usize,
        monitor: &dyn Monitor,
    ) -> Result<Option<Vec<Interval>>> {
        let Some(prover) = self.prover(monitor)? else { return Ok(None) };
        prover.with_proposals(monitor, |proof| proof.enclose(question, bits))
    }

    /// The fractions, guessed from proved digits and checked, or `None` if refinement stalls. Nothing
    /// bounds the work but their size, which is not known beforehand, and the `monitor`.
    pub fn short_fractions(
        &self,
        question: Question,
        monitor: &dyn Monitor,
    ) -> Result<Option<Vec<Fraction>>> {
        let Some(prover) = self.prover(monitor)? else { return Ok(None) };
        prover.with_proposals(monitor, |proof| proof.short_fractions(question))
    }

    fn prover(&self, monitor: &dyn Monitor) -> Result<Option<&Prover>> {
        Ok(self.prover.get_or_try(|| Prover::new(&self.weights, &self.totals, monitor))?.as_ref())
    }
}
