//! The exact distribution of a hitting time: by stepping the chain, or from its recurrence.

use std::sync::Arc;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use num_traits::{One, Zero};

use super::moments::normaliser;
use crate::algebra::{Primes, Series, StepMatrix, Stepper};
use crate::budget::{Meter, Work, integer_bytes, size_of_count};
use crate::error::Result;
use crate::model::Start;
use crate::model::{HittingTime, TransientPart};
use crate::number::Fraction;

/// Which probability of a hitting time `T` is wanted at the step `t`.
#[derive(Clone, Copy)]
pub enum Chance {
    /// `P(T = t)`.
    Pmf,
    /// `P(T <= t)`.
    Cdf,
}

/// The matrix `[Q R; 0 1]`. The last column of its `t`-th power is the cdf at `t` from every row.
pub fn step_matrix<'a>(part: &'a TransientPart, meter: &Meter) -> Result<&'a Arc<StepMatrix>> {
    part.cache.step_matrix.get_or_try(|| {
        let (weights, totals) = part.with_absorbing_row();
        StepMatrix::new(&weights, &totals, meter).map(Arc::new)
    })
}

/// The pmf and the cdf from the start, step by step, as numerators over a power of the base.
struct ExactSteps<'a> {
    base: &'a UBig,
    stepper: Stepper,
    start: Start,
    pmf: UBig,
    cdf: UBig,
}

impl<'a> ExactSteps<'a> {
    fn new(part: &TransientPart, matrix: &'a Arc<StepMatrix>) -> Self {
        let stepper = Stepper::exact(matrix, part.rows());
        let start = part.start_rows();
        let cdf = stepper.weighted_numerator(start.weights());
        Self { base: &matrix.base, stepper, start, pmf: cdf.clone(), cdf }
    }

    fn advance(&mut self, meter: &Meter) -> Result<()> {
        meter.spend(self.stepper.next_step())?;
        self.stepper.step();
        let cdf = self.stepper.weighted_numerator(self.start.weights());
        self.pmf = &cdf - &self.cdf * self.base;
        self.cdf = cdf;
        Ok(())
    }

    fn fraction(&self, chance: Chance) -> Fraction {
        let numer = match chance {
            Chance::Pmf => self.pmf.clone(),
            Chance::Cdf => self.cdf.clone(),
        };
        let fraction = Fraction::over_power(numer, self.base, self.stepper.denominator());
        if self.start.total().is_one() { fraction } else { fraction * self.start.unit() }
    }
}

/// The pmf or the cdf at each `t` from 0 to `last`.
pub fn chances_through(
    time: &HittingTime,
    chance: Chance,
    last: u64,
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let matrix = step_matrix(&time.part, meter)?;
    let normaliser = normaliser(time, meter)?;
    // The fraction halfway through the list has the average size. Its numerator and denominator together are
    // as long as the last denominator.
    let bits = matrix.bits_after(last);
    let reductions = Work::product(bits, matrix.base.bit_len()) * 8 * size_of_count(last);
    let bytes = integer_bytes(size_of_count(last).saturating_mul(2), bits / 2);
    meter.expect(
        matrix.exact_work(last) + reductions,
        bytes.saturating_add(matrix.vector_bytes(bits)),
    )?;
    meter.spend(reductions)?;
    meter.reserve(bytes)?;

    let mut steps = ExactSteps::new(&time.part, matrix);
    let mut chances = vec![steps.fraction(chance)];
    for _ in 0..last {
        steps.advance(meter)?;
        chances.push(steps.fraction(chance));
    }
    if !normaliser.is_one() {
        for chance in &mut chances {
            meter.spend(Work::gcd((chance.bits() + normaliser.bits()) / 2))?;
            *chance *= &normaliser;
        }
    }
    Ok(chances)
}

/// The pmf or the cdf at `t`. It is computed by `t` matrix-vector products, or from the linear recurrence if
/// that takes less work, as it does for large `t`.
pub fn chance_at(time: &HittingTime, chance: Chance, t: u64, meter: &Meter) -> Result<Fraction> {
    let part = &time.part;
    let matrix = step_matrix(part, meter)?;
    let recurrence_work =
        series_work(part, matrix) + Series::value_work(part.rows(), &matrix.base, t);
    if recurrence_work < matrix.exact_work(t) {
        return match chance {
            Chance::Pmf => pmf_series(time, meter)?.value(t, meter),
            Chance::Cdf => Ok(survival_series(time, meter)?.value(t, meter)?.complement()),
        };
    }
    matrix.expect_exact(t, meter)?;
    let mut steps = ExactSteps::new(part, matrix);
    for _ in 0..t {
        steps.advance(meter)?;
    }
    Ok(steps.fraction(chance) * normaliser(time, meter)?)
}

/// An upper bound on the order of the pmf's recurrence: the dimension of the step matrix.
fn highest_order(part: &TransientPart) -> usize {
    part.rows() + 1
}

/// The work of finding the recurrence, which is zero if the recurrence is already cached.
pub fn series_work(part: &TransientPart, matrix: &StepMatrix) -> Work {
    if part.cache.series.get().is_some() {
        return Work::NONE;
    }
    let order = highest_order(part);
    matrix.exact_work(2 * order as u64) + Series::fit_work(order, &matrix.base)
}

/// `P(T = t)` for every `t`.
pub fn pmf_series(time: &HittingTime, meter: &Meter) -> Result<Series> {
    let part = &time.part;
    let series = part.cache.series.get_or_try(|| {
        let matrix = step_matrix(part, meter)?;
        let longest_bits = matrix.bits_after(2 * highest_order(part) as u64);
        meter.expect(series_work(part, matrix), matrix.vector_bytes(longest_bits))?;
        let mut steps = ExactSteps::new(part, matrix);
        let mut terms = vec![IBig::from(steps.pmf.clone())];
        while terms.len() < 2 * highest_order(part) {
            steps.advance(meter)?;
            terms.push(std::mem::take(&mut steps.pmf).into());
        }
        Series::fit(
            terms,
            matrix.base.clone(),
            steps.start.total().clone(),
            &mut Primes::large(),
            meter,
        )
    })?;
    Ok(series.scaled(&normaliser(time, meter)?))
}

/// `P(T > t)` for every `t`.
pub fn survival_series(time: &HittingTime, meter: &Meter) -> Result<Series> {
    Ok(pmf_series(time, meter)?.complementary_sums(!time.is_finite()))
}

/// The coefficients of the numerator and the denominator of the probability generating function. The constant
/// term of the denominator is 1.
pub fn generating_function(
    time: &HittingTime,
    meter: &Meter,
) -> Result<(Vec<Fraction>, Vec<Fraction>)> {
    let function = pmf_series(time, meter)?.generating_function();
    let constant_term = Fraction::integer(function.denominator[0].clone());
    let normalised = |coefficient: IBig| Fraction::integer(coefficient) / &constant_term;

    let mut numerator: Vec<Fraction> =
        function.numerator.into_iter().map(|c| normalised(c) * &function.scale).collect();
    while numerator.len() > 1 && numerator.last().is_some_and(Fraction::is_zero) {
        numerator.pop();
    }
    Ok((numerator, function.denominator.into_iter().map(normalised).collect()))
}
