//! Infinite sums of products of series.
//!
//! Let `v` be the last factor and `chi` its recurrence, so that the shift `x` acts on `v` modulo
//! `chi`. If the product of the other factors has the generating function `U/E`, the sum is
//! `U(x)/E(x)` applied to `v`. `hadamard_product.rs` finds `U` and `E` modulo `chi` over the
//! integers, and `polynomial_quotient.rs` divides them modulo each of many primes.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use num_traits::Zero;

use super::hadamard_product::{Group, Products};
use super::polynomial_quotient::PolynomialQuotient;
use super::sequence::Series;
use crate::algebra::modular::multimodular::{Job, Residues, residues_work};
use crate::algebra::modular::primes::Primes;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::number::{Fraction, longest_bits};
use crate::proof::size_bounds::{FractionBounds, RootGroup, product_sum_bounds};

/// For each list of series, returns the sum over `t` of the product of their values at `t`.
///
/// There must be at least one list. All lists must end with the same series, which tends to zero, and
/// series at the same index must have the same recurrence. The sum from any term onward must be at most
/// `2^sum_bits` in absolute value.
pub(crate) fn sums_of_products(
    lists: &[Vec<&Series>],
    sum_bits: usize,
    primes: &mut Primes,
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let sums = ProductSums::new(lists, meter)?;
    let ends_with_preperiod = lists[0].iter().any(|series| series.order() == 0);
    let tails = if ends_with_preperiod {
        vec![Fraction::zero(); lists.len()]
    } else {
        sums.tails(sums.hadamard_job(), sums.tail_bounds(sum_bits), primes, meter)?
    };
    Ok(tails.into_iter().enumerate().map(|(list, tail)| sums.total(list, tail)).collect())
}

/// Infinite sums of products, each split in two. The *head* has the first `preperiod` terms, which are
/// added one by one. The *tail* is a sum of products of integer terms, divided by the powers of `base`.
pub struct ProductSums<'a> {
    lists: &'a [Vec<&'a Series>],
    preperiod: usize,
    /// The product of the bases of a list.
    base: UBig,
    /// For each list, the number that its head and its tail must be divided by.
    scales: Vec<UBig>,
}

impl<'a> ProductSums<'a> {
    pub fn new(lists: &'a [Vec<&'a Series>], meter: &Meter) -> Result<Self> {
        let preperiod = lists.iter().flatten().map(|series| series.preperiod).fold(0, usize::max);
        let base: UBig = lists[0].iter().map(|series| &series.base).product();
        let bits = preperiod.saturating_mul(base.bit_len());
        meter.charge(
            Work::product(bits, base.bit_len()) * (lists.len() * lists[0].len()) * (preperiod + 1),
            0,
        )?;
        let scale = |list: &Vec<&Series>| {
            list.iter().map(|series| &series.divisor).product::<UBig>() * base.pow(preperiod)
        };
        let scales = lists.iter().map(scale).collect();
        Ok(Self { lists, preperiod, base, scales })
    }

    fn scale_bits(&self) -> usize {
        longest_bits(&self.scales)
    }

    pub fn tail_bounds(&self, sum_bits: usize) -> FractionBounds {
        let groups: Vec<RootGroup> =
            Group::all_of(&self.lists[0]).iter().map(Group::roots).collect();
        product_sum_bounds(&groups, self.scale_bits() + sum_bits)
    }

    pub fn hadamard_job(&self) -> Job {
        self.products().job(self.scale_bits())
    }

    fn products(&self) -> Products<'_> {
        let others = self.lists[0].len() - 1;
        Products {
            lists: self.lists.iter().map(|list| &list[..others]).collect(),
            last: self.lists[0][others],
            preperiod: self.preperiod,
            base: &self.base,
        }
    }

    pub fn tails(
        &self,
        hadamard_job: Job,
        bounds: FractionBounds,
        primes: &mut Primes,
        meter: &Meter,
    ) -> Result<Vec<Fraction>> {
        let products = self.products();
        let numerators = self.lists.len();
        let order = products.last.order();
        let bits = bounds.modulus_bits();
        let image = Work::words(order) * order * 5
            + residues_work((numerators + 1) * order, hadamard_job.bits);
        let quotient_job = Job { bits, image, values: numerators };
        let work = hadamard_job.work() + quotient_job.work() + Work::gcd(bits) * numerators;
        meter.expect(work, hadamard_job.bytes().saturating_add(quotient_job.bytes()))?;
        quotient_job.check_supply()?;

        // The two stages may use the same primes, so each gets the whole supply.
        let product = Residues::of(&products.kernel(), hadamard_job, &mut primes.clone(), meter)?;
        let polynomials = product.signed_integers()?;
        let quotient = PolynomialQuotient::new(products.last, self.preperiod, &polynomials);
        Residues::of(&quotient, quotient_job, primes, meter)?.fractions(bounds, meter)
    }

    fn total(&self, list: usize, tail: Fraction) -> Fraction {
        let factors: Vec<Vec<IBig>> =
            self.lists[list].iter().map(|series| series.terms(self.preperiod)).collect();
        let mut head = IBig::ZERO;
        for t in 0..self.preperiod {
            head += factors.iter().map(|terms| &terms[t]).product::<IBig>();
            head *= &self.base;
        }
        (tail + Fraction::integer(head)) * Fraction::coprime(1, self.scales[list].clone())
    }
}
