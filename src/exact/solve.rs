//! Exact linear solves: an order for the rows, a prime, and as many digits as Cramer's rule asks for.

use std::borrow::Cow;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::field::Field;
use super::frontal::{Factors, Shape};
use super::lifting::{Lifting, from_digits, squares};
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
        let sizes = Sizes::of(&self.totals, &b);
        let (largest, small) = (sizes.bounds(stages - 1), sizes.fit_words());
        let bits = largest.modulus_bits();

        let entries = (self.weights.weights().len() + 4 * b.len()) as f64;
        let residual_work = if small { 1.0 } else { 50.0 + sizes.widest() as f64 / 20.0 };
        let digit_work = stages as f64 * (entries * (1.3 + residual_work) + 1.2 * self.shape.fill);
        let answers = (stages * wanted.len()) as f64;
        let answer_work = largest.work() + BYTE * bits as f64 / 8.0;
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
                weights: &self.weights,
                totals: &self.totals,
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
                    sizes.bounds(stage),
                    meter,
                )
            };
            return digits.iter().enumerate().map(stage).collect();
        }
        Err(Primes::exhausted())
    }
}

/// The bits that hold the product of a system's totals, their sum, and the sum of its right side.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    determinant: usize,
    totals: usize,
    side: usize,
}

impl Sizes {
    pub fn of(totals: &[UBig], b: &[IBig]) -> Self {
        Self {
            determinant: product_bits(totals),
            totals: totals.iter().sum::<UBig>().bit_len(),
            side: b.iter().map(UnsignedAbs::unsigned_abs).sum::<UBig>().bit_len(),
        }
    }

    /// Cramer's rule: the product of the totals bounds the determinant and every cofactor.
    pub fn bounds(self, stage: usize) -> Bounds {
        let each_stage = self.determinant + self.totals;
        Bounds {
            numer_bits: (self.side + self.determinant)
                .saturating_add(stage.saturating_mul(each_stage)),
            denom_bits: (stage + 1).saturating_mul(self.determinant),
        }
    }

    fn widest(self) -> usize {
        self.side.max(self.totals)
    }

    /// Whether every residual of the lifting fits a word.
    pub fn fit_words(self) -> bool {
        self.widest() < 60
    }
}
