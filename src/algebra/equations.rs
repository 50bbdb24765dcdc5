//! A linear system, and the choice among the methods that solve it.

use std::sync::Arc;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::by_components::{numerators, solve_by_components};
use super::floats::Orientation;
use super::linear::system::{LinearSystem, lifting_step};
use super::question::Question;
use super::refinement::Prover;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::{Sparse, SparseBuilder};
use crate::number::{Fraction, lcm, longest_bits};
use crate::proof::Interval;
use crate::threads::Memo;

/// The matrix `A = diag(totals) - weights`, with the cached results of each solving method.
///
/// The matrix must be nonsingular. Every total is at least the sum of its row of weights, or the sum of its column if
/// the system is transposed.
#[derive(Debug)]
pub(crate) struct Equations {
    pub weights: Arc<Sparse>,
    pub totals: Arc<[UBig]>,
    orientation: Orientation,
    modular: Memo<LinearSystem>,
    /// The solver for certified intervals. It holds `None` if floats cannot bound the inverse of the matrix.
    prover: Memo<Option<Prover>>,
}

impl Equations {
    pub fn new(weights: Arc<Sparse>, totals: Arc<[UBig]>) -> Self {
        Self {
            weights,
            totals,
            orientation: Orientation::Plain,
            modular: Memo::default(),
            prover: Memo::default(),
        }
    }

    /// The transpose of a system that is not itself transposed.
    pub fn transposed(&self) -> Self {
        let weights = Arc::new(self.weights.transposed());
        Self {
            orientation: Orientation::Transposed,
            ..Self::new(weights, Arc::clone(&self.totals))
        }
    }

    /// Multiplies each equation by a power of 2 so that all totals have the same bit length. Returns
    /// `None` if their lengths are already about equal.
    pub fn balanced(&self, meter: &Meter) -> Result<Option<Self>> {
        const TOLERATED_BITS: usize = 12;
        let longest = longest_bits(&self.totals);
        let shift = |total: &UBig| longest - total.bit_len();
        if self.totals.iter().all(|total| shift(total) <= TOLERATED_BITS) {
            return Ok(None);
        }
        meter.reserve(integer_bytes(2 * (self.totals.len() + self.weights.entries()), longest))?;
        let mut weights = SparseBuilder::with_capacity(self.totals.len(), self.weights.entries());
        let mut entries = Vec::new();
        for (row, total) in self.totals.iter().enumerate() {
            entries.extend(self.weights.row(row).map(|(to, weight)| (to, weight << shift(total))));
            weights.push_row(&mut entries);
        }
        let totals = self.totals.iter().map(|total| total << shift(total)).collect();
        Ok(Some(Self::new(Arc::new(weights.finish()), totals)))
    }

    /// The solver that uses p-adic lifting, which is built on first use.
    pub fn modular(&self, meter: &Meter) -> Result<&LinearSystem> {
        self.modular.get_or_try(|| {
            LinearSystem::new(Arc::clone(&self.weights), Arc::clone(&self.totals), meter)
        })
    }

    /// Returns the wanted entries of each solution as exact fractions, one solution after another.
    ///
    /// P-adic lifting always works, at a cost that Cramer's bound determines. The two other methods are integer
    /// elimination and guessing the fractions from approximations. Their cost depends on the true size of the solution,
    /// which is not known in advance, so each may spend only a share of the work that lifting would take.
    pub fn solve(&self, question: Question, meter: &Meter) -> Result<Vec<Fraction>> {
        const WORTH_ELIMINATING: Work = Work(1_000_000);
        let mut allowance = self.least_lifting_work(question) / 2;
        if self.weights.components().are_single() {
            // A triangular system with short fractions can be solved in less time than lifting needs to factor it.
            allowance = allowance + Work::CALL * 2 * (self.weights.rows() + self.weights.entries());
        }
        let by_components =
            |meter: &Meter| solve_by_components(&self.weights, &self.totals, question, meter);
        if allowance >= WORTH_ELIMINATING
            && let Some(fractions) = meter.attempt(allowance, by_components)?
        {
            return Ok(fractions);
        }
        self.solve_without_elimination(question, meter)
    }

    fn solve_without_elimination(
        &self,
        question: Question,
        meter: &Meter,
    ) -> Result<Vec<Fraction>> {
        const WORTH_GUESSING: Work = Work(2_000_000_000);
        const MOST_GUESSING: Work = Work(4_000_000_000);

        // The estimate of an attempt with a small allowance is never reported, so a cheap lower bound is enough.
        if meter.is_attempt() && meter.left() < WORTH_GUESSING {
            meter.expect(self.least_lifting_work(question), 0)?;
        }
        let lifting = self.modular(meter)?.work(question);
        if lifting > WORTH_GUESSING {
            // Limit the guessing so that it never uses up the budget that lifting needs.
            let spare = meter.left().0.checked_sub(lifting.0).map_or(meter.left(), Work);
            let guess = |meter: &Meter| {
                self.with_prover(meter, |prover| prover.short_fractions(question, meter))
            };
            let allowance = (lifting / 8).min(MOST_GUESSING).min(spare / 2);
            if let Some(fractions) = meter.attempt(allowance, guess)?.flatten() {
                return Ok(fractions);
            }
        }
        Ok(self.modular(meter)?.solve(question, meter)?.into_iter().flatten().collect())
    }

    /// Returns the `wanted` entries of the solution of `A x = b`, as numerators over one denominator. This saves
    /// reducing each fraction, where integer elimination is the quickest method.
    pub fn solve_over_one_denominator(
        &self,
        b: &[IBig],
        wanted: &[usize],
        meter: &Meter,
    ) -> Result<(Vec<IBig>, UBig)> {
        let question = Question::once(b, wanted);
        let allowance = self.least_lifting_work(question) / 2
            + Work::CALL * 2 * (self.weights.rows() + self.weights.entries());
        let by_components =
            |meter: &Meter| numerators(&self.weights, &self.totals, b, wanted, meter);
        if let Some(solution) = meter.attempt(allowance, by_components)? {
            return Ok(solution);
        }
        let fractions = self.solve_without_elimination(question, meter)?;
        let mut denom = UBig::ONE;
        for own in fractions.iter().map(Fraction::denominator) {
            meter.spend(Work::product(denom.bit_len(), own.bit_len()) * 3)?;
            if !(&denom % &own).is_zero() {
                denom = lcm(&denom, &own);
            }
        }
        Ok((fractions.iter().map(|fraction| fraction.floor_times(&denom)).collect(), denom))
    }

    /// The work that lifting would take if there were no fill-in. It can be computed without ordering the rows.
    fn least_lifting_work(&self, question: Question) -> Work {
        const BITS_PER_STEP: usize = 62;
        let determinant_bits: usize = self.totals.iter().map(|total| total.bit_len() - 1).sum();
        let steps = 2 * determinant_bits / BITS_PER_STEP;
        lifting_step(&self.weights, 0, None) * steps * question.solves.saturating_pow(2)
    }

    /// Returns certified intervals about `2^-bits` wide for the wanted entries, or `None` if iterative
    /// refinement stalls.
    pub fn refine(
        &self,
        question: Question,
        bits: usize,
        meter: &Meter,
    ) -> Result<Option<Vec<Interval>>> {
        self.with_prover(meter, |prover| prover.enclose(question, bits, meter))
    }

    /// Returns certified intervals about `2^-bits` wide for the wanted entries. If iterative refinement
    /// stalls, they are computed from the exact fractions.
    pub fn enclose(&self, question: Question, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        if let Some(intervals) = self.refine(question, bits, meter)? {
            return Ok(intervals);
        }
        Ok(self.solve(question, meter)?.iter().map(|value| Interval::of(value, bits)).collect())
    }

    fn with_prover<T>(
        &self,
        meter: &Meter,
        job: impl FnOnce(&Prover) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let build = || Prover::new(&self.weights, &self.totals, self.orientation, meter);
        match self.prover.get_or_try(build)? {
            Some(prover) => job(prover),
            None => Ok(None),
        }
    }
}
