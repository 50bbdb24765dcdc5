//! An exact linear solve, step by step: order the rows, factor modulo a prime, lift, reconstruct
//! the fractions, and check them modulo a second prime.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_int::{IBig, UBig};

use super::dixon::{Problem, Radix, residual_bits};
use super::elimination::Factors;
use super::pattern::Pattern;
use crate::algebra::modular::montgomery::PrimeField;
use crate::algebra::modular::primes::{Primes, WORD_PRIMES};
use crate::algebra::modular::reconstruction::reconstruct_fractions;
use crate::algebra::question::Question;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::Sparse;
use crate::number::Fraction;
use crate::proof::Witness;
use crate::proof::size_bounds::CramerBound;
use crate::threads::Memo;

/// The matrix `A = diag(totals) - weights`, with its factors once they are known.
///
/// The matrix must be nonsingular. Either every total is at least the sum of its row of weights, or
/// every total is at least the sum of its column.
#[derive(Debug)]
pub(crate) struct LinearSystem {
    weights: Arc<Sparse>,
    totals: Arc<[UBig]>,
    pattern: Pattern,
    /// How the rows were reordered, if they were.
    permutation: Option<Permutation>,
    factorisation: Memo<Factorisation>,
}

#[derive(Debug)]
struct Permutation {
    /// For each reordered row, its index in the caller's order.
    old_numbers: Vec<usize>,
    /// For each row in the caller's order, its index after reordering.
    new_numbers: Vec<usize>,
}

/// The factors modulo two primes.
#[derive(Debug)]
struct Factorisation {
    for_lifting: Factors,
    for_checking: Factors,
}

impl LinearSystem {
    /// Keeps the given order of the rows unless it causes much fill-in. In that case it also tries the
    /// reverse order and a depth-first order, and keeps whichever has the least fill-in.
    pub fn new(weights: Arc<Sparse>, totals: Arc<[UBig]>, meter: &Meter) -> Result<Self> {
        let given = Self::in_order(weights, totals, None);
        if given.pattern.fill <= 2 * given.weights.entries() {
            return Ok(given);
        }
        let copy = Self::bytes_of_copy(&given.weights);
        meter.charge(Work::CALL * given.weights.entries(), 2 * copy)?;
        meter.reserve(copy)?;
        let rows = given.totals.len();
        let backward = given.reordered((0..rows).rev().collect());
        let search_order = backward.weights.graph().reverse_postorder();
        let searched = given.reordered(search_order.iter().map(|row| rows - 1 - row).collect());
        let candidates = [given, backward, searched].into_iter();
        Ok(candidates.min_by_key(|system| system.pattern.fill).expect("there are three"))
    }

    fn bytes_of_copy(weights: &Sparse) -> u64 {
        integer_bytes(4 * weights.rows(), 0) + 8 * weights.entries() as u64
    }

    fn in_order(
        weights: Arc<Sparse>,
        totals: Arc<[UBig]>,
        permutation: Option<Permutation>,
    ) -> Self {
        let pattern = Pattern::of(weights.graph());
        Self { weights, totals, pattern, permutation, factorisation: Memo::default() }
    }

    fn reordered(&self, old_numbers: Vec<usize>) -> Self {
        let weights = self.weights.submatrix(&old_numbers);
        let totals = old_numbers.iter().map(|&row| self.totals[row].clone()).collect();
        let mut new_numbers = vec![0; old_numbers.len()];
        for (new, &old) in old_numbers.iter().enumerate() {
            new_numbers[old] = new;
        }
        Self::in_order(weights.into(), totals, Some(Permutation { old_numbers, new_numbers }))
    }

    /// The position of the caller's `row` in the elimination order.
    fn place_of(&self, row: usize) -> usize {
        self.permutation.as_ref().map_or(row, |permutation| permutation.new_numbers[row])
    }

    /// Permutes a vector from the caller's order into the elimination order.
    fn ordered<'a, T: Clone>(&self, vector: &'a [T]) -> Cow<'a, [T]> {
        match &self.permutation {
            None => vector.into(),
            Some(permutation) => {
                permutation.old_numbers.iter().map(|&row| vector[row].clone()).collect()
            }
        }
    }

    /// Factors the matrix, unless it is already factored.
    pub fn factor(&self, meter: &Meter) -> Result<()> {
        self.factor_with(&mut large_primes(), meter)
    }

    /// Returns the wanted entries of each solution as exact fractions.
    pub fn solve(&self, question: Question, meter: &Meter) -> Result<Vec<Vec<Fraction>>> {
        let bound = CramerBound::of(&self.totals, question.b);
        let bits = bound.after(question.solves - 1).modulus_bits();
        // Each answer needs memory for its p-adic digits, its numerator and its denominator.
        let answers =
            integer_bytes(3 * question.solves.saturating_mul(question.wanted.len()), bits);
        let vectors = integer_bytes(
            (question.solves + 3) * self.totals.len(),
            residual_bits(bound).unwrap_or(0),
        );
        meter.expect(
            self.work(question),
            answers.saturating_add(vectors + self.factoring_bytes()),
        )?;
        self.factor(meter)?;
        self.solve_within(bound, question, meter)
    }

    /// The estimated work of [`solve`](Self::solve).
    pub fn work(&self, question: Question) -> Work {
        let bound = CramerBound::of(&self.totals, question.b);
        let bits = bound.after(question.solves - 1).modulus_bits();
        let lifting = self.lifting_step(bound) * digit_count(bits, WORD_PRIMES[0]);
        let factoring =
            if self.factorisation.get().is_some() { Work::NONE } else { self.pattern.work * 2 };
        factoring + (lifting + Work::gcd(bits) * question.wanted.len()) * question.solves
    }

    /// The memory for both sets of factors and for one front, or 0 if the matrix is already factored.
    fn factoring_bytes(&self) -> u64 {
        const ROW_BYTES: u64 = 300;
        const ENTRY_BYTES: u64 = 32;
        if self.factorisation.get().is_some() {
            return 0;
        }
        let entries = self.weights.entries().saturating_add(self.pattern.fill) as u64;
        entries.saturating_mul(ENTRY_BYTES) + ROW_BYTES * self.totals.len() as u64
    }

    fn lifting_step(&self, bound: CramerBound) -> Work {
        lifting_step(&self.weights, self.pattern.fill, residual_bits(bound))
    }

    /// Factors the matrix modulo the first two `primes` that divide no pivot, unless it is already factored.
    pub fn factor_with(&self, primes: &mut dyn Iterator<Item = u64>, meter: &Meter) -> Result<()> {
        let factor = || {
            meter.expect(self.pattern.work * 2, 0)?;
            meter.reserve(self.factoring_bytes())?;
            let for_lifting = self.factors_modulo_next(primes, meter)?;
            let for_checking = self.factors_modulo_next(primes, meter)?;
            Ok(Factorisation { for_lifting, for_checking })
        };
        self.factorisation.get_or_try(factor).map(drop)
    }

    /// Factors the matrix modulo the next usable prime. It skips the unlucky primes, which divide a pivot.
    fn factors_modulo_next(
        &self,
        primes: &mut dyn Iterator<Item = u64>,
        meter: &Meter,
    ) -> Result<Factors> {
        for prime in primes {
            let field = PrimeField::new(prime);
            if let Some(factors) =
                Factors::new(&self.weights, &self.totals, &self.pattern, field, meter)?
            {
                return Ok(factors);
            }
        }
        Err(Primes::exhausted())
    }

    /// Solves a system that is already factored, trusting `bound` for the size of the solutions.
    pub fn solve_within(
        &self,
        bound: CramerBound,
        question: Question,
        meter: &Meter,
    ) -> Result<Vec<Vec<Fraction>>> {
        let Factorisation { for_lifting, for_checking } =
            self.factorisation.get().expect("the caller has factored it");
        let solves = question.solves;
        let b = self.ordered(question.b);
        let clock = if solves > 1 { self.ordered(question.clock) } else { Cow::default() };
        let wanted: Vec<usize> = question.wanted.iter().map(|&row| self.place_of(row)).collect();
        let problem = Problem {
            weights: &self.weights,
            totals: &self.totals,
            b: &b,
            solves,
            clock: &clock,
            wanted: &wanted,
        };

        let prime = for_lifting.field.prime;
        let digit_count = digit_count(bound.after(solves - 1).modulus_bits(), prime);
        let step = self.lifting_step(bound);
        let expansions = match residual_bits(bound) {
            None => problem.lift::<i64>(for_lifting, digit_count, step, meter)?,
            Some(_) => problem.lift::<IBig>(for_lifting, digit_count, step, meter)?,
        };

        let modulus = UBig::from(prime).pow(digit_count);
        let radix = Radix::new(prime, digit_count);
        let mut solutions = Vec::with_capacity(solves);
        for (solve, residues) in problem.solve_modulo(for_checking).into_iter().enumerate() {
            let witness = Witness { prime: for_checking.field.prime, residues };
            let residue = |entry: usize| radix.value(&expansions[solve][entry]);
            let bounds = bound.after(solve);
            solutions.push(reconstruct_fractions(&residue, &modulus, bounds, &witness, meter)?);
        }
        Ok(solutions)
    }
}

/// The work of one p-adic digit. `residual_bits` is `None` if the residuals fit a word.
pub fn lifting_step(weights: &Sparse, fill: usize, residual_bits: Option<usize>) -> Work {
    let term = residual_bits.map_or(Work(2), |bits| Work::product(bits, 0));
    term * (weights.entries() + 4 * weights.rows()) + Work::words(fill)
}

fn large_primes() -> impl Iterator<Item = u64> {
    let others = std::iter::once_with(Primes::large).flatten().map(u64::from);
    WORD_PRIMES.into_iter().chain(others)
}

/// The number of digits in base `prime` that make a modulus of at least `2^bits`.
fn digit_count(bits: usize, prime: u64) -> usize {
    // The square of the prime gives a finer measure of its bits than the prime alone.
    let bits_of_square = u128::from(prime).pow(2).ilog2() as usize;
    bits.saturating_mul(2).div_ceil(bits_of_square)
}
