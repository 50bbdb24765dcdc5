//! Infinite sums of products of series: the exact chances in any race.
//!
//! Let `v` be the last factor and `chi` its recurrence, so that the shift `x` acts on `v` modulo
//! `chi`. If the product of the other factors has the generating function `U/E`, the sum is
//! `U(x)/E(x)` applied to `v`. `fold` finds `U` and `E` modulo `chi` over the integers; `divide`
//! does the division modulo each of many primes.

mod divide;
mod fold;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::primes::Primes;
use super::reconstruct::{Bounds, fractions};
use super::remainder::Residues;
use super::series::Series;
use crate::error::Result;
use crate::number::{Fraction, product_bits};
use crate::work::Meter;
use divide::Divide;
use fold::Fold;

/// For each list of series, the sum over `t` of the product of their values.
///
/// There is at least one list. All have the same last series, which tends to zero, and the same
/// recurrences, place by place. Each sum is below `2^sum_bits`.
pub(crate) fn sums_of_products(
    lists: &[Vec<&Series>],
    sum_bits: usize,
    primes: &mut Primes,
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let factors = &lists[0];
    let (others, last) = (&factors[..factors.len() - 1], factors[factors.len() - 1]);
    let head = lists.iter().flatten().map(|series| series.head).max().unwrap_or(0);
    let ratio: UBig = factors.iter().map(|series| &series.base).product();
    let head_words = (head * ratio.bit_len()) as f64 / 64.0;
    meter.spend(
        (lists.len() * factors.len() * (head + 1)) as f64 * (100.0 + head_words.powf(1.5)),
    )?;

    // The terms before `head` are summed one by one; the rest as integers over `ratio^t`.
    let scales: Vec<UBig> = lists
        .iter()
        .map(|list| list.iter().map(|series| &series.divisor).product::<UBig>() * ratio.pow(head))
        .collect();
    let scale_bits = scales.iter().map(BitTest::bit_len).max().unwrap_or(0);
    let tails = if factors.iter().any(|series| series.order() == 0) {
        vec![Fraction::default(); lists.len()]
    } else {
        let denom_bits = denominator_bits(factors, head) + scale_bits as f64;
        let bounds = Bounds {
            numer_bits: (denom_bits + (scale_bits + sum_bits) as f64) as usize,
            denom_bits: denom_bits as usize,
        };
        let fold_job = Fold::job(others, last, lists.len(), &ratio, scale_bits);
        let divide_job = Divide::job(last.order(), lists.len(), fold_job.bits, bounds);
        meter.plan(fold_job.work() + divide_job.work() + lists.len() as f64 * bounds.work())?;

        let folded =
            Residues::of(&Fold::new(lists, head, &ratio), fold_job, primes, meter)?.signed();
        let sums = Residues::of(&Divide::new(last, head, &folded), divide_job, primes, meter)?;
        fractions(&sums.values, UBig::clone, &sums.modulus, bounds, meter)?
    };
    let total = |((list, tail), scale): ((&Vec<&Series>, Fraction), UBig)| {
        let terms: Vec<Vec<IBig>> = list.iter().map(|series| series.terms(head)).collect();
        let early = (0..head).fold(IBig::ZERO, |sum, t| {
            (sum + terms.iter().map(|terms| &terms[t]).product::<IBig>()) * &ratio
        });
        (tail + Fraction::coprime(early, UBig::ONE)) * Fraction::coprime(1, scale)
    };
    Ok(lists.iter().zip(tails).zip(scales).map(total).collect())
}

/// Series that share their decaying roots.
struct Family<'a> {
    /// The member with the most roots.
    widest: &'a Series,
    members: usize,
}

impl<'a> Family<'a> {
    fn group(factors: &[&'a Series]) -> Vec<Self> {
        let mut families: Vec<Self> = Vec::new();
        for &series in factors {
            match families.iter_mut().find(|family| {
                family.widest.base == series.base && family.widest.decay == series.decay
            }) {
                Some(family) => {
                    *family = Self {
                        widest: if series.steady { series } else { family.widest },
                        members: family.members + 1,
                    }
                }
                None => families.push(Self { widest: series, members: 1 }),
            }
        }
        families
    }

    /// The number of roots of the product of all members: one for each multiset of their own roots.
    /// It is exact whenever it is small enough to compute with.
    fn roots(families: &[Self]) -> f64 {
        let multisets = |family: &Self| {
            (1..=family.members)
                .fold(1.0, |count, k| count * (family.widest.order() + k - 1) as f64 / k as f64)
        };
        families.iter().map(multisets).product()
    }
}

/// The bound on the denominator of the sum that `docs/mathematics.md` proves.
pub(super) fn denominator_bits(factors: &[&Series], head: usize) -> f64 {
    let families = Family::group(factors);
    let roots = Family::roots(&families);
    let family_bits = |family: &Family| {
        let (series, members) = (family.widest, family.members as f64);
        let lead = (&series.denominator()[0]).unsigned_abs();
        let lead_bits = product_bits(std::iter::repeat_n(&lead, 64)) as f64 / 64.0;
        let start_bits = ((head + series.order()) * series.base.bit_len()) as f64;
        (roots * members / series.order() as f64 + members) * lead_bits + members * start_bits
    };
    (roots + families.iter().map(family_bits).sum::<f64>()).ceil() + 1.0
}
