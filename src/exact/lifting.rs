//! Dixon's p-adic lifting: the digits of a solution in base p, one solve modulo p for each.

use dashu_int::{IBig, UBig};

use super::field::Field;
use super::frontal::Factors;
use super::sparse::Sparse;
use crate::error::Result;
use crate::work::Meter;

/// The matrix `diag(totals) - weights`, its factors, and how far to lift.
pub(super) struct Lifting<'a> {
    pub weights: &'a Sparse,
    pub totals: &'a [UBig],
    pub factors: Factors,
    pub stages: usize,
    /// The number of digits, and the work of each.
    pub length: usize,
    pub digit_work: f64,
}

impl Lifting<'_> {
    /// The digits in base p of each wanted entry of each stage. A stage takes in the digits of
    /// the one before as they come, so no whole vector is ever kept.
    pub fn digits<R: Residual>(
        &self,
        b: &[IBig],
        wanted: &[usize],
        meter: &Meter,
    ) -> Result<Vec<Vec<Vec<u64>>>> {
        let (n, field, graph) = (b.len(), self.factors.field, self.weights.graph());
        let convert =
            |values: &[UBig]| values.iter().map(|value| R::of(value.as_ibig())).collect::<Vec<R>>();
        let (weights, totals) = (convert(self.weights.weights()), convert(self.totals));
        let feed: Vec<u64> = self
            .totals
            .iter()
            .take_while(|_| self.stages > 1)
            .map(|total| field.multiplier(field.residue(total)))
            .collect();
        let mut residuals = vec![b.iter().map(R::of).collect::<Vec<R>>()];
        residuals.resize(self.stages, vec![R::of(&IBig::ZERO); n]);
        let mut digits = vec![vec![Vec::new(); wanted.len()]; self.stages];
        // `x` has one more entry, always zero, for the ignored columns.
        let (mut side, mut scratch, mut x) = (vec![0; n], vec![0; n], vec![0; n + 1]);
        for _ in 0..self.length {
            meter.spend(self.digit_work)?;
            for (stage, (residual, digits)) in residuals.iter_mut().zip(&mut digits).enumerate() {
                R::congruent_words(residual, field, &mut side);
                if stage > 0 {
                    for i in 0..n {
                        side[i] += field.mul(x[i], feed[i]);
                        residual[i].add_product(&totals[i], x[i] as i64);
                    }
                }
                self.factors.solve(&side, &mut scratch, &mut x[..n]);
                for (i, rest) in residual.iter_mut().enumerate() {
                    rest.add_product(&totals[i], -(x[i] as i64));
                    for (j, weight) in graph.targets(i).zip(&weights[graph.span(i)]) {
                        rest.add_product(weight, x[j.min(n)] as i64);
                    }
                    rest.divide(field);
                }
                digits.iter_mut().zip(wanted).for_each(|(digits, &i)| digits.push(x[i]));
            }
        }
        Ok(digits)
    }
}

/// An entry of `(b - A x) / p^k`, for the `k` digits of `x` found so far.
pub(super) trait Residual: Clone {
    fn of(n: &IBig) -> Self;
    /// Writes a number below 2^62 that is congruent to each entry.
    fn congruent_words(entries: &[Self], field: Field, words: &mut [u64]);
    fn add_product(&mut self, weight: &Self, digit: i64);
    /// Divides by the prime, which leaves no remainder.
    fn divide(&mut self, field: Field);
}

/// When the sums of `b` and of the totals are below 2^60, a residual stays within ±2^61 after each
/// division, so it is enough to work modulo 2^64, where the division is a product.
impl Residual for i64 {
    fn of(n: &IBig) -> Self {
        n.try_into().unwrap_or_default()
    }

    fn congruent_words(entries: &[Self], field: Field, words: &mut [u64]) {
        let offset = (1_u64 << 61).next_multiple_of(field.prime);
        words
            .iter_mut()
            .zip(entries)
            .for_each(|(word, &entry)| *word = offset.wrapping_add_signed(entry));
    }

    fn add_product(&mut self, weight: &Self, digit: i64) {
        *self = self.wrapping_add(weight.wrapping_mul(digit));
    }

    fn divide(&mut self, field: Field) {
        *self = self.wrapping_mul(field.inverse as i64);
    }
}

impl Residual for IBig {
    fn of(n: &IBig) -> Self {
        n.clone()
    }

    fn congruent_words(entries: &[Self], field: Field, words: &mut [u64]) {
        words.iter_mut().zip(entries).for_each(|(word, entry)| {
            *word = field.prime.wrapping_add_signed(entry % field.prime as i64)
        });
    }

    fn add_product(&mut self, weight: &Self, digit: i64) {
        *self += weight * digit;
    }

    fn divide(&mut self, field: Field) {
        *self /= field.prime;
    }
}

/// `base`, its square, its fourth power and so on, as far as `length` digits need.
pub(super) fn squares(base: u64, length: usize) -> Vec<UBig> {
    let mut powers = vec![UBig::from(base)];
    while 1 << powers.len() < length {
        powers.push(powers[powers.len() - 1].sqr());
    }
    powers
}

/// The number with these digits, lowest first; `powers` are the [`squares`] of their base.
pub(super) fn from_digits(digits: &[u64], powers: &[UBig]) -> UBig {
    if digits.len() <= 2 {
        return digits.iter().rfold(UBig::ZERO, |high, &digit| high * &powers[0] + digit);
    }
    let level = (digits.len() - 1).ilog2() as usize;
    let (low, high) = digits.split_at(1 << level);
    from_digits(high, powers) * &powers[level] + from_digits(low, powers)
}
