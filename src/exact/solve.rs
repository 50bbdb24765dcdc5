//! Exact linear solves: one elimination modulo a prime, then Dixon's p-adic lifting.

use std::borrow::Cow;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::field::Field;
use super::frontal::{Factors, Shape};
use super::primes::Primes;
use super::reconstruct::{Bounds, fractions};
use super::sparse::Sparse;
use crate::error::Result;
use crate::number::{Fraction, product_bits};
use crate::work::{BYTE, Meter};

/// The matrix `A = diag(totals) - weights`, ready to eliminate.
///
/// It must be nonsingular, and each total at least the sum of its row (or each that of its column).
/// Columns of `weights` past the last row are ignored.
pub(crate) struct System<'a> {
    weights: Cow<'a, Sparse>,
    totals: Cow<'a, [UBig]>,
    shape: Shape,
    /// The caller's number for each row, if they were reordered.
    order: Option<Vec<usize>>,
}

impl<'a> System<'a> {
    pub fn new(weights: &'a Sparse, totals: &'a [UBig]) -> Self {
        let given = Self {
            shape: Shape::of(weights),
            weights: Cow::Borrowed(weights),
            totals: Cow::Borrowed(totals),
            order: None,
        };
        if given.shape.fill <= 2.0 * weights.weights().len() as f64 {
            return given;
        }
        let reordered = |order: Vec<usize>| {
            let weights = weights.select(&order);
            let totals = order.iter().map(|&row| totals[row].clone()).collect();
            Self {
                shape: Shape::of(&weights),
                weights: Cow::Owned(weights),
                totals,
                order: Some(order),
            }
        };
        let backward = reordered((0..totals.len()).rev().collect());
        let searched = backward
            .weights
            .graph()
            .forward_order()
            .iter()
            .map(|row| totals.len() - 1 - row)
            .collect();
        let better = |a: Self, b: Self| if b.shape.fill < a.shape.fill { b } else { a };
        better(better(given, backward), reordered(searched))
    }

    /// The entries `wanted` of `x`, where `A x = b`.
    pub fn solve(&self, b: &[IBig], wanted: &[usize], meter: &Meter) -> Result<Vec<Fraction>> {
        Ok(self.solve_repeatedly(b, 1, wanted, meter)?.remove(0))
    }

    /// The entries `wanted` of each of `x[0], .., x[stages - 1]`, where `A x[0] = b` and
    /// `A x[k + 1] = diag(totals) x[k]`.
    pub fn solve_repeatedly(
        &self,
        b: &[IBig],
        stages: usize,
        wanted: &[usize],
        meter: &Meter,
    ) -> Result<Vec<Vec<Fraction>>> {
        let rest = std::iter::once_with(Primes::large).flatten().map(u64::from);
        self.solve_with(std::iter::once(Field::LARGEST_PRIME).chain(rest), b, stages, wanted, meter)
    }

    pub(super) fn solve_with(
        &self,
        primes: impl Iterator<Item = u64>,
        b: &[IBig],
        stages: usize,
        wanted: &[usize],
        meter: &Meter,
    ) -> Result<Vec<Vec<Fraction>>> {
        let (b, wanted): (Cow<[IBig]>, Cow<[usize]>) = match &self.order {
            None => (b.into(), wanted.into()),
            Some(order) => {
                let mut place = vec![0; order.len()];
                order.iter().enumerate().for_each(|(new, &old)| place[old] = new);
                (
                    order.iter().map(|&row| b[row].clone()).collect(),
                    wanted.iter().map(|&row| place[row]).collect(),
                )
            }
        };
        // Cramer's rule: the product of the diagonal bounds the determinant and every cofactor.
        let determinant = product_bits(self.totals.iter());
        let b_bits = b.iter().map(UnsignedAbs::unsigned_abs).sum::<UBig>().bit_len();
        let total_bits = self.totals.iter().sum::<UBig>().bit_len();
        let bounds = |stage: usize| Bounds {
            numer_bits: b_bits + determinant + stage.saturating_mul(determinant + total_bits),
            denom_bits: (stage + 1).saturating_mul(determinant),
        };
        let bits = bounds(stages - 1).modulus_bits();
        let small = b_bits.max(total_bits) < 60;

        let entries = (self.weights.weights().len() + 4 * b.len()) as f64;
        let residual_work = if small { 1.0 } else { 50.0 + b_bits.max(total_bits) as f64 / 20.0 };
        let digit_work = stages as f64 * (entries * (1.3 + residual_work) + 1.2 * self.shape.fill);
        let answers = (stages * wanted.len()) as f64;
        let answer_work = bounds(stages - 1).work() + BYTE * bits as f64 / 8.0;
        meter.plan(
            self.shape.factor_work + digit_work * (bits / 59 + 1) as f64 + answers * answer_work,
        )?;

        for prime in primes {
            let Some(factors) =
                Factors::new(&self.weights, &self.totals, &self.shape, Field::new(prime), meter)?
            else {
                continue;
            };
            let lifting = Lifting {
                system: self,
                factors,
                stages,
                length: bits.div_ceil(prime.ilog2() as usize),
                digit_work,
            };
            let digits = if small {
                lifting.digits::<i64>(&b, &wanted, meter)
            } else {
                lifting.digits::<IBig>(&b, &wanted, meter)
            }?;
            let (modulus, powers) =
                (UBig::from(prime).pow(lifting.length), squares(prime, lifting.length));
            let stage = |(stage, digits): (usize, &Vec<Vec<u64>>)| {
                fractions(
                    digits,
                    |digits| from_digits(digits, &powers),
                    &modulus,
                    bounds(stage),
                    meter,
                )
            };
            return digits.iter().enumerate().map(stage).collect();
        }
        Err(Primes::exhausted())
    }
}

struct Lifting<'a> {
    system: &'a System<'a>,
    factors: Factors,
    stages: usize,
    length: usize,
    digit_work: f64,
}

impl Lifting<'_> {
    /// The digits in base p of each wanted entry of each stage. A stage takes in the digits of
    /// the one before as they come, so no whole vector is ever kept.
    fn digits<R: Residual>(
        &self,
        b: &[IBig],
        wanted: &[usize],
        meter: &Meter,
    ) -> Result<Vec<Vec<Vec<u64>>>> {
        let (n, field, graph) = (b.len(), self.factors.field, self.system.weights.graph());
        let convert =
            |values: &[UBig]| values.iter().map(|value| R::of(value.as_ibig())).collect::<Vec<R>>();
        let (weights, totals) =
            (convert(self.system.weights.weights()), convert(&self.system.totals));
        let feed: Vec<u64> = self
            .system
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
trait Residual: Clone {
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
fn squares(base: u64, length: usize) -> Vec<UBig> {
    let mut powers = vec![UBig::from(base)];
    while 1 << powers.len() < length {
        powers.push(powers[powers.len() - 1].sqr());
    }
    powers
}

fn from_digits(digits: &[u64], powers: &[UBig]) -> UBig {
    if digits.len() <= 2 {
        return digits.iter().rfold(UBig::ZERO, |high, &digit| high * &powers[0] + digit);
    }
    let level = (digits.len() - 1).ilog2() as usize;
    let (low, high) = digits.split_at(1 << level);
    from_digits(high, powers) * &powers[level] + from_digits(low, powers)
}
