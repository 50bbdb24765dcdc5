//! The chance of finishing and the moments of a hitting time, from repeated linear solves.

use dashu_int::IBig;
use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::algebra::{Question, Solver};
use crate::error::Result;
use crate::model::{HittingTime, TransientPart};
use crate::number::Fraction;
use crate::threads::lock;
use crate::work::Work;

/// A number that follows from the first few binomial moments.
#[derive(Clone, Copy, Debug)]
pub enum Statistic {
    FinishChance,
    /// Of a time that is finite, as is the variance.
    Moment(usize),
    Variance,
}

impl Statistic {
    /// The highest binomial moment that it needs.
    pub fn order(self) -> usize {
        match self {
            Self::FinishChance => 0,
            Self::Moment(order) => order,
            Self::Variance => 2,
        }
    }

    pub fn exact(self, time: &HittingTime, monitor: &dyn Solver) -> Result<Fraction> {
        match self {
            Self::FinishChance => Ok(chance_of_never(time, monitor)?.complement()),
            Self::Moment(1) => mean(time, monitor),
            Self::Moment(order) => raw_moment(time, order, monitor),
            Self::Variance => variance(time, monitor),
        }
    }
}

/// The right side whose solution is the chance of reaching the target from each row.
pub fn exit_weights(part: &TransientPart) -> Vec<IBig> {
    let mut weights = vec![IBig::ZERO; part.rows()];
    for (row, weight) in &part.exits {
        weights[*row] = weight.clone().into();
    }
    weights
}

/// The right side whose solution is the mean number of steps among the rows.
pub fn one_for_each_step(part: &TransientPart) -> Vec<IBig> {
    part.clock().iter().cloned().map(IBig::from).collect()
}

/// The first right side, and the number of solves, that give the binomial moments up to `order`.
pub fn moment_problem(part: &TransientPart, order: usize) -> (Vec<IBig>, usize) {
    if part.traps.is_empty() {
        // Here `N r` is all ones, which saves a solve.
        (one_for_each_step(part), order)
    } else {
        (exit_weights(part), order + 1)
    }
}

/// The binomial moments, from the `solutions` of [`moment_problem`]. Where that saved the first
/// solve, the moment of order 0 is `one`.
pub fn from_order_zero<T>(part: &TransientPart, mut solutions: Vec<T>, one: T) -> Vec<T> {
    if part.traps.is_empty() {
        solutions.insert(0, one);
    }
    solutions
}

/// The binomial moments up to `order`, if they take no solve.
pub fn known_moments(part: &TransientPart, order: usize) -> Option<Vec<Fraction>> {
    if part.start.is_none() || (order == 0 && part.traps.is_empty()) {
        let mut moments = vec![Fraction::zero(); order + 1];
        moments[0] = Fraction::one();
        return Some(moments);
    }
    lock(&part.cache.binomial_moments).get(..=order).map(<[Fraction]>::to_vec)
}

/// For `m` from 0 to `order`, the mean of `C(T + m - 1, m)`, counted as 0 if `T` is infinite.
///
/// With `N` the fundamental matrix and `r` the chances of a step into the target, that is the
/// start's entry of `N^(m + 1) r`.
fn binomial_moments(
    part: &TransientPart,
    order: usize,
    monitor: &dyn Solver,
) -> Result<Vec<Fraction>> {
    if let Some(moments) = known_moments(part, order) {
        return Ok(moments);
    }
    let start = part.start.expect("a start in the target has known moments");
    let (b, solves) = moment_problem(part, order);
    let solutions = monitor.solve(
        part.equations(),
        Question { b: &b, solves, clock: &part.clock(), wanted: &[start] },
    )?;
    let moments = from_order_zero(part, solutions, Fraction::one());
    lock(&part.cache.binomial_moments).clone_from(&moments);
    Ok(moments)
}

/// What the moments up to `order` would take; nothing if they are known.
pub fn work(part: &TransientPart, order: usize) -> Vec<Work> {
    if known_moments(part, order).is_some() {
        return Vec::new();
    }
    let (b, solves) = moment_problem(part, order);
    part.equations().modular().work(&b, solves, 1)
}

/// The chance of ever reaching the target.
pub fn hitting_chance(part: &TransientPart, monitor: &dyn Solver) -> Result<Fraction> {
    Ok(binomial_moments(part, 0, monitor)?.swap_remove(0))
}

/// The same from each of `rows`.
pub fn hitting_chances(
    part: &TransientPart,
    rows: &[usize],
    monitor: &dyn Solver,
) -> Result<Vec<Fraction>> {
    if part.traps.is_empty() {
        return Ok(vec![Fraction::one(); rows.len()]);
    }
    monitor.solve(part.equations(), Question::once(&exit_weights(part), rows))
}

/// `P(T is infinite)`.
pub fn chance_of_never(time: &HittingTime, monitor: &dyn Solver) -> Result<Fraction> {
    if time.is_finite() {
        return Ok(Fraction::zero());
    }
    Ok(hitting_chance(&time.part, monitor)?.complement())
}

/// What turns a chance in the transient part into one of `time`: 1, unless that is conditional.
pub fn normaliser(time: &HittingTime, monitor: &dyn Solver) -> Result<Fraction> {
    if !time.is_conditional {
        return Ok(Fraction::one());
    }
    Ok(Fraction::one() / hitting_chance(&time.part, monitor)?)
}

/// `E[T]`, of a time that is finite.
pub fn mean(time: &HittingTime, monitor: &dyn Solver) -> Result<Fraction> {
    let moment = binomial_moments(&time.part, 1, monitor)?.swap_remove(1);
    Ok(if time.is_conditional { moment * normaliser(time, monitor)? } else { moment })
}

/// `E[T^order]`, of a time that is finite.
pub fn raw_moment(time: &HittingTime, order: usize, monitor: &dyn Solver) -> Result<Fraction> {
    let binomial = binomial_moments(&time.part, order, monitor)?;
    let terms = power_in_binomials(order).into_iter().zip(binomial);
    let sum: Fraction =
        terms.map(|(coefficient, moment)| moment * Fraction::from(coefficient)).sum();
    Ok(sum * normaliser(time, monitor)?)
}

/// The coefficients of `T^order` in the basis `B(m) = C(T + m - 1, m)`.
pub fn power_in_binomials(order: usize) -> Vec<BigInt> {
    let mut coefficients = vec![BigInt::one()];
    for _ in 0..order {
        // T B(m) = (m + 1) B(m + 1) - m B(m).
        let mut next = vec![BigInt::zero(); coefficients.len() + 1];
        for (m, coefficient) in coefficients.iter().enumerate() {
            next[m + 1] += coefficient * (m + 1);
            next[m] -= coefficient * m;
        }
        coefficients = next;
    }
    coefficients
}

/// The solve for the second moment yields the mean as well, so it comes first.
pub fn variance(time: &HittingTime, monitor: &dyn Solver) -> Result<Fraction> {
    let second = raw_moment(time, 2, monitor)?;
    Ok(second - mean(time, monitor)?.pow(2))
}

/// The square of the skewness, with the sign of the skewness; `None` if the variance is 0.
pub fn signed_square_of_skewness(
    time: &HittingTime,
    monitor: &dyn Solver,
) -> Result<Option<Fraction>> {
    let third = raw_moment(time, 3, monitor)?;
    let variance = variance(time, monitor)?;
    let mean = mean(time, monitor)?;
    let third_central = third - (&variance * Fraction::from(3) + mean.pow(2)) * mean;
    let Some(square) = third_central.pow(2).checked_div(&variance.pow(3)) else { return Ok(None) };
    Ok(Some(if third_central.is_negative() { -square } else { square }))
}
