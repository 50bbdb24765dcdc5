//! The exact distribution of a hitting time: by stepping the chain, or from its recurrence.

use dashu_int::{IBig, UBig};
use num_traits::{One, Zero};

use super::moments::normaliser;
use crate::algebra::{Primes, Series, Solver, StepMatrix, Stepper};
use crate::error::Result;
use crate::model::{HittingTime, TransientPart};
use crate::number::{Fraction, power_bits};
use crate::work::{Operation, Work, size_of_count};

/// A chance that is asked of one step `t`.
#[derive(Clone, Copy)]
pub enum Chance {
    /// `P(T = t)`.
    Pmf,
    /// `P(T <= t)`.
    Cdf,
}

/// The matrix `[Q R; 0 1]`. The last column of its `t`-th power is the cdf at `t` from every row.
pub fn step_matrix<'a>(part: &'a TransientPart, monitor: &dyn Solver) -> Result<&'a StepMatrix> {
    part.cache.step_matrix.get_or_try(|| {
        let (weights, totals) = part.with_absorbing_row();
        StepMatrix::new(&weights, &totals, monitor)
    })
}

/// The pmf and the cdf from the start, step by step, as numerators over a power of the base.
struct ExactSteps<'a> {
    base: &'a UBig,
    stepper: Stepper<'a>,
    start: usize,
    pmf: UBig,
    cdf: UBig,
}

impl<'a> ExactSteps<'a> {
    fn new(part: &TransientPart, matrix: &'a StepMatrix) -> Self {
        let stepper = Stepper::exact(matrix, part.rows());
        let start = part.start_or_absorbing_row();
        let cdf = stepper.numerator(start);
        Self { base: &matrix.base, stepper, start, pmf: cdf.clone(), cdf }
    }

    fn advance(&mut self, monitor: &dyn Solver) -> Result<()> {
        monitor.record(self.stepper.next_step().once())?;
        self.stepper.step();
        let cdf = self.stepper.numerator(self.start);
        self.pmf = &cdf - &self.cdf * self.base;
        self.cdf = cdf;
        Ok(())
    }

    fn fraction(&self, chance: Chance) -> Fraction {
        let numer = match chance {
            Chance::Pmf => self.pmf.clone(),
            Chance::Cdf => self.cdf.clone(),
        };
        Fraction::over_power(numer, self.base, self.stepper.denominator())
    }
}

/// The work of [`pmf_through`].
pub fn pmf_through_work(matrix: &StepMatrix, last: u64) -> Vec<Work> {
    let count = size_of_count(last);
    // The two parts of the middle fraction together are as long as the last denominator.
    let fractions = Operation::StoredFraction { bits: power_bits(&matrix.base, count) };
    let mut work = matrix.exact_work(last).to_vec();
    work.push(fractions.times(count));
    work
}

/// `P(T = t)` for each `t` from 0 to `last`.
pub fn pmf_through(time: &HittingTime, last: u64, monitor: &dyn Solver) -> Result<Vec<Fraction>> {
    let matrix = step_matrix(&time.part, monitor)?;
    let normaliser = normaliser(time, monitor)?;
    monitor.announce(&pmf_through_work(matrix, last))?;

    let mut steps = ExactSteps::new(&time.part, matrix);
    let mut chances = vec![steps.fraction(Chance::Pmf)];
    for _ in 0..last {
        steps.advance(monitor)?;
        chances.push(steps.fraction(Chance::Pmf));
    }
    if !normaliser.is_one() {
        for chance in &mut chances {
            *chance *= &normaliser;
        }
    }
    Ok(chances)
}

/// One chance, by `t` products of the matrix and a vector. Its work is [`StepMatrix::exact_work`].
pub fn by_stepping(
    time: &HittingTime,
    chance: Chance,
    t: u64,
    monitor: &dyn Solver,
) -> Result<Fraction> {
    let matrix = step_matrix(&time.part, monitor)?;
    monitor.announce(&matrix.exact_work(t))?;
    let mut steps = ExactSteps::new(&time.part, matrix);
    for _ in 0..t {
        steps.advance(monitor)?;
    }
    Ok(steps.fraction(chance) * normaliser(time, monitor)?)
}

/// One chance, from the recurrence by repeated squaring.
pub fn by_recurrence(
    time: &HittingTime,
    chance: Chance,
    t: u64,
    monitor: &dyn Solver,
) -> Result<Fraction> {
    match chance {
        Chance::Pmf => pmf_series(time, monitor)?.value(t, monitor),
        Chance::Cdf => Ok(survival_series(time, monitor)?.value(t, monitor)?.complement()),
    }
}

/// At most the work of [`by_recurrence`].
pub fn by_recurrence_work(part: &TransientPart, matrix: &StepMatrix, t: u64) -> Vec<Work> {
    [series_work(part, matrix), Series::value_work(part.rows(), &matrix.base, t)].concat()
}

/// The order of the pmf's recurrence is at most that of the step matrix.
fn highest_order(part: &TransientPart) -> usize {
    part.rows() + 1
}

/// The work of finding the recurrence; nothing if it is known.
pub fn series_work(part: &TransientPart, matrix: &StepMatrix) -> Vec<Work> {
    if part.cache.series.get().is_some() {
        return Vec::new();
    }
    let order = highest_order(part);
    [matrix.exact_work(2 * order as u64), Series::fit_work(order, &matrix.base)].concat()
}

/// `P(T = t)` for every `t`.
pub fn pmf_series(time: &HittingTime, monitor: &dyn Solver) -> Result<Series> {
    let part = &time.part;
    let series = part.cache.series.get_or_try(|| {
        let matrix = step_matrix(part, monitor)?;
        monitor.announce(&series_work(part, matrix))?;
        let mut steps = ExactSteps::new(part, matrix);
        let mut terms = vec![IBig::from(steps.pmf.clone())];
        while terms.len() < 2 * highest_order(part) {
            steps.advance(monitor)?;
            terms.push(std::mem::take(&mut steps.pmf).into());
        }
        Series::fit(terms, matrix.base.clone(), &mut Primes::large(), monitor)
    })?;
    Ok(series.scaled(&normaliser(time, monitor)?))
}

/// `P(T > t)` for every `t`.
pub fn survival_series(time: &HittingTime, monitor: &dyn Solver) -> Result<Series> {
    Ok(pmf_series(time, monitor)?.complementary_sums(!time.is_finite()))
}

/// The numerator and denominator of the probability generating function, the latter beginning with 1.
pub fn generating_function(
    time: &HittingTime,
    monitor: &dyn Solver,
) -> Result<(Vec<Fraction>, Vec<Fraction>)> {
    let function = pmf_series(time, monitor)?.generating_function();
    let constant_term = Fraction::integer(function.denominator[0].clone());
    let normalised = |coefficient: IBig| Fraction::integer(coefficient) / &constant_term;

    let mut numerator: Vec<Fraction> =
        function.numerator.into_iter().map(|c| normalised(c) * &function.scale).collect();
    while numerator.len() > 1 && numerator.last().is_some_and(Fraction::is_zero) {
        numerator.pop();
    }
    Ok((numerator, function.denominator.into_iter().map(normalised).collect()))
}
