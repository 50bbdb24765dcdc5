//! Infinite sums of products of series: the exact chances in any race.
//!
//! Let `v` be the last factor and `chi` its recurrence, so that the shift `x` acts on `v` modulo
//! `chi`. If the product of the other factors has the generating function `U/E`, the sum is
//! `U(x)/E(x)` applied to `v`. `fold` finds `U` and `E` modulo `chi` over the integers; `divide`
//! does the division modulo each of many primes.

pub(super) mod bounds;
mod divide;
mod fold;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::primes::Primes;
use super::reconstruct::fractions;
use super::remainder::Residues;
use super::series::Series;
use crate::error::Result;
use crate::number::Fraction;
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
        let bounds = bounds::tail_bounds(factors, head, scale_bits, sum_bits);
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
