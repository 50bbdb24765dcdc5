//! Dixon's p-adic lifting. It finds the digits of a solution in base p, with one solve modulo p for each digit.

use dashu_int::{IBig, UBig};

use super::elimination::Factors;
use crate::algebra::modular::montgomery::PrimeField;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::Sparse;
use crate::proof::size_bounds::CramerBound;

/// The digits in base p of one entry of a solution, lowest first.
pub type Digits = Vec<u64>;

/// A sequence of systems with the matrix `A = diag(totals) - weights`. The first is `A x = b`. The
/// right-hand side of each later system is `diag(clock)` times the previous solution.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub weights: &'a Sparse,
    pub totals: &'a [UBig],
    pub b: &'a [IBig],
    pub solves: usize,
    pub clock: &'a [UBig],
    /// The entries of each solution that are asked for.
    pub wanted: &'a [usize],
}

/// A bound on the bit length of a residual, or `None` if every residual fits in a machine word.
pub fn residual_bits(bound: CramerBound) -> Option<usize> {
    /// If the sums of `b` and of the totals both have fewer bits than this, a residual stays within ±2^61.
    const WORD_LIMIT: usize = 60;
    let bits = bound.side_bits.max(bound.totals_bits);
    (bits >= WORD_LIMIT).then_some(bits)
}

impl Problem<'_> {
    /// Returns `digit_count` digits of each wanted entry of each solution. Each solve consumes the
    /// digits of the previous solve as they are produced, so no solution is ever stored in full.
    pub fn lift<R: Residual>(
        &self,
        factors: &Factors,
        digit_count: usize,
        step: Work,
        meter: &Meter,
    ) -> Result<Vec<Vec<Digits>>> {
        let rows = self.totals.len();
        let field = factors.field;
        let convert = |n: &UBig| R::from_integer(n.as_ibig());
        let dictionary: Vec<R> = self.weights.dictionary().iter().map(convert).collect();
        let totals: Vec<R> = self.totals.iter().map(convert).collect();
        let clock: Vec<R> = self.clock.iter().map(convert).collect();
        let clock_residues = self.clock_residues(field);

        let mut residuals: Vec<Vec<R>> = vec![self.b.iter().map(R::from_integer).collect()];
        residuals.resize_with(self.solves, || vec![R::default(); rows]);
        let mut solutions = vec![vec![Digits::new(); self.wanted.len()]; self.solves];
        let mut side = vec![0; rows];
        let mut scratch = vec![0; rows];
        let mut x = vec![0; rows];

        for _ in 0..digit_count {
            meter.spend(step * self.solves)?;
            for (solve, residual) in residuals.iter_mut().enumerate() {
                R::congruent_words(residual, field, &mut side);
                if solve > 0 {
                    // `x` still holds the latest digit of the previous solution.
                    for i in 0..rows {
                        side[i] += field.mul(x[i], clock_residues[i]);
                        residual[i].add_product(&clock[i], x[i] as i64);
                    }
                }
                factors.solve(&side, &mut scratch, &mut x);
                self.carry(residual, &totals, &dictionary, &x, field);
                for (digits, &i) in solutions[solve].iter_mut().zip(self.wanted) {
                    digits.push(x[i]);
                }
            }
        }
        Ok(solutions)
    }

    /// Replaces the residual by `(residual - A x) / p`. If this were inlined, its loop would run out of registers.
    #[inline(never)]
    fn carry<R: Residual>(
        &self,
        residual: &mut [R],
        totals: &[R],
        dictionary: &[R],
        x: &[u64],
        field: PrimeField,
    ) {
        for (i, entry) in residual.iter_mut().enumerate() {
            let mut sum = std::mem::take(entry);
            sum.add_product(&totals[i], -(x[i] as i64));
            for (j, code) in self.weights.coded_row(i) {
                sum.add_product(&dictionary[code], x[j] as i64);
            }
            sum.divide_exactly(field);
            *entry = sum;
        }
    }

    /// The wanted entries of each solution, modulo the prime of `factors`.
    pub fn solve_modulo(&self, factors: &Factors) -> Vec<Vec<u64>> {
        let field = factors.field;
        let clock_residues = self.clock_residues(field);
        let mut side: Vec<u64> = self.b.iter().map(|entry| field.signed_residue(entry)).collect();
        let mut scratch = vec![0; side.len()];
        let mut x = vec![0; side.len()];
        let mut solutions = Vec::with_capacity(self.solves);
        for _ in 0..self.solves {
            factors.solve(&side, &mut scratch, &mut x);
            solutions.push(self.wanted.iter().map(|&i| x[i]).collect());
            for (i, &total) in clock_residues.iter().enumerate() {
                side[i] = field.mul(x[i], total);
            }
        }
        solutions
    }

    /// The entries of `clock` modulo the prime, in Montgomery form.
    fn clock_residues(&self, field: PrimeField) -> Vec<u64> {
        self.clock.iter().map(|weight| field.montgomery_form(field.residue(weight))).collect()
    }
}

/// An entry of `(b - A x) / p^k`, for the `k` digits of `x` found so far.
pub trait Residual: Clone + Default {
    fn from_integer(n: &IBig) -> Self;
    /// For each entry, writes to `words` a number below 2^62 that is congruent to it modulo the prime.
    fn congruent_words(entries: &[Self], field: PrimeField, words: &mut [u64]);
    fn add_product(&mut self, weight: &Self, digit: i64);
    /// Divides by the prime, which must divide this entry exactly.
    fn divide_exactly(&mut self, field: PrimeField);
}

/// A residual that fits in a word after each division can be computed modulo 2^64. The exact division
/// is then a multiplication by the inverse of the prime.
impl Residual for i64 {
    fn from_integer(n: &IBig) -> Self {
        Self::try_from(n).unwrap_or_else(|_| (n & u64::MAX) as Self)
    }

    fn congruent_words(entries: &[Self], field: PrimeField, words: &mut [u64]) {
        let offset = (1_u64 << 61).next_multiple_of(field.prime);
        for (word, &entry) in words.iter_mut().zip(entries) {
            *word = offset.wrapping_add_signed(entry);
        }
    }

    fn add_product(&mut self, weight: &Self, digit: i64) {
        *self = self.wrapping_add(weight.wrapping_mul(digit));
    }

    fn divide_exactly(&mut self, field: PrimeField) {
        *self = self.wrapping_mul(field.prime_inverse as i64);
    }
}

impl Residual for IBig {
    fn from_integer(n: &IBig) -> Self {
        n.clone()
    }

    fn congruent_words(entries: &[Self], field: PrimeField, words: &mut [u64]) {
        for (word, entry) in words.iter_mut().zip(entries) {
            *word = field.signed_residue(entry);
        }
    }

    fn add_product(&mut self, weight: &Self, digit: i64) {
        *self += weight * digit;
    }

    fn divide_exactly(&mut self, field: PrimeField) {
        *self /= field.prime;
    }
}

/// Turns digits in one base into integers, by divide and conquer.
pub struct Radix {
    /// The base, its square, its fourth power and so on.
    powers: Vec<UBig>,
}

impl Radix {
    pub fn new(base: u64, most_digits: usize) -> Self {
        let mut powers = vec![UBig::from(base)];
        while 1 << powers.len() < most_digits {
            powers.push(powers[powers.len() - 1].sqr());
        }
        Self { powers }
    }

    pub fn value(&self, digits: &[u64]) -> UBig {
        match *digits {
            [] => UBig::ZERO,
            [digit] => digit.into(),
            _ => {
                let level = (digits.len() - 1).ilog2() as usize;
                let (low, high) = digits.split_at(1 << level);
                self.value(high) * &self.powers[level] + self.value(low)
            }
        }
    }
}
