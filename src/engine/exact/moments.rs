//! The probability of finishing and the moments of a hitting time, from repeated linear solves.

use dashu_int::IBig;
use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::algebra::Question;
use crate::budget::Meter;
use crate::error::Result;
use crate::model::{HittingTime, TransientPart};
use crate::number::Fraction;
use crate::threads::lock;

/// A number that follows from the first few binomial moments.
#[derive(Clone, Copy, Debug)]
pub enum Statistic {
    FinishChance,
    /// The raw moment of this order. Like the variance, it requires a time that is finite with probability 1.
    Moment(usize),
    Variance,
}

impl Statistic {
    /// The highest order of binomial moment that the statistic needs.
    pub fn order(self) -> usize {
        match self {
            Self::FinishChance => 0,
            Self::Moment(order) => order,
            Self::Variance => 2,
        }
    }

    pub fn exact(self, time: &HittingTime, meter: &Meter) -> Result<Fraction> {
        match self {
            Self::FinishChance => Ok(chance_of_never(time, meter)?.complement()),
            Self::Moment(1) => mean(time, meter),
            Self::Moment(order) => raw_moment(time, order, meter),
            Self::Variance => variance(time, meter),
        }
    }
}

/// The right-hand side whose solution is the probability of reaching the target from each row.
pub fn exit_weights(part: &TransientPart) -> Vec<IBig> {
    let mut weights = vec![IBig::ZERO; part.rows()];
    for (row, weight) in part.exits() {
        weights[*row] = weight.clone().into();
    }
    weights
}

/// The right-hand side whose solution is the expected number of steps until the chain leaves the part's rows.
pub fn one_for_each_step(part: &TransientPart) -> Vec<IBig> {
    part.clock().iter().cloned().map(IBig::from).collect()
}

/// The first right-hand side, and the number of repeated solves, that give the binomial moments up to `order`.
pub fn moment_problem(part: &TransientPart, order: usize) -> (Vec<IBig>, usize) {
    if part.traps.is_empty() {
        // Without traps the target is reached with probability 1, so `N r` is all ones and one solve is saved.
        (one_for_each_step(part), order)
    } else {
        (exit_weights(part), order + 1)
    }
}

/// The value of the target in one solve of a [`moment_problem`]. Its probability of finishing is 1, and its moments are 0.
pub fn value_of_target(part: &TransientPart, solve: usize) -> u8 {
    u8::from(solve == 0 && !part.traps.is_empty())
}

/// The binomial moments, from the `solutions` of [`moment_problem`]. Where that saved the first
/// solve, the moment of order 0 is `one`.
pub fn from_order_zero<T>(part: &TransientPart, mut solutions: Vec<T>, one: T) -> Vec<T> {
    if part.traps.is_empty() {
        solutions.insert(0, one);
    }
    solutions
}

/// The binomial moments up to `order`, if they are trivial or cached and so need no solve.
pub fn known_moments(part: &TransientPart, order: usize) -> Option<Vec<Fraction>> {
    if part.starts_in_target() || (order == 0 && part.traps.is_empty()) {
        let mut moments = vec![Fraction::zero(); order + 1];
        moments[0] = Fraction::one();
        return Some(moments);
    }
    lock(&part.cache.binomial_moments).get(..=order).map(<[Fraction]>::to_vec)
}

/// For `m` from 0 to `order`, the expected value of `C(T + m - 1, m)`, which counts as 0 if `T` is infinite.
///
/// This is the start's entry of `N^(m + 1) r`, where `N` is the fundamental matrix and `r` has each row's
/// probability of a transition into the target.
fn binomial_moments(part: &TransientPart, order: usize, meter: &Meter) -> Result<Vec<Fraction>> {
    if let Some(moments) = known_moments(part, order) {
        return Ok(moments);
    }
    let rows = part.open_start_rows();
    let (b, solves) = moment_problem(part, order);
    let solutions = part
        .equations()
        .solve(Question { b: &b, solves, clock: &part.clock(), wanted: &rows }, meter)?;
    let start = part.start_rows();
    let average = |(solve, values): (usize, &[Fraction])| {
        start.average(values.iter().cloned().chain([value_of_target(part, solve).into()]))
    };
    let solutions = solutions.chunks(rows.len()).enumerate().map(average).collect();
    let moments = from_order_zero(part, solutions, Fraction::one());
    lock(&part.cache.binomial_moments).clone_from(&moments);
    Ok(moments)
}

/// The probability of ever reaching the target from the start.
pub fn hitting_chance(part: &TransientPart, meter: &Meter) -> Result<Fraction> {
    if let Some(mut moments) = known_moments(part, 0) {
        return Ok(moments.swap_remove(0));
    }
    // A state that reaches the target with probability 1 can be treated as a target, which can leave far fewer rows.
    let region = &part.region;
    let is_sure = region.sure_states();
    let sure_rows = region.order.nodes.iter().filter(|&&state| is_sure[state as usize]).count();
    if 2 * sure_rows <= part.rows() {
        return Ok(binomial_moments(part, 0, meter)?.swap_remove(0));
    }
    let smaller = TransientPart::from_start(&region.chain, &region.start, &is_sure);
    let moments = meter.scoped(|| binomial_moments(&smaller, 0, meter))?;
    lock(&part.cache.binomial_moments).clone_from(&moments);
    Ok(moments[0].clone())
}

/// The probability of ever reaching the target from each of `rows`.
pub fn hitting_chances(
    part: &TransientPart,
    rows: &[usize],
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    if part.traps.is_empty() {
        return Ok(vec![Fraction::one(); rows.len()]);
    }
    part.equations().solve(Question::once(&exit_weights(part), rows), meter)
}

/// `P(T is infinite)`.
pub fn chance_of_never(time: &HittingTime, meter: &Meter) -> Result<Fraction> {
    if time.is_finite() {
        return Ok(Fraction::zero());
    }
    Ok(hitting_chance(&time.part, meter)?.complement())
}

/// The factor that turns a probability in the transient part into a probability for `time`. It is 1, unless
/// `time` is conditional, when it is the reciprocal of the probability of reaching the target.
pub fn normaliser(time: &HittingTime, meter: &Meter) -> Result<Fraction> {
    if !time.is_conditional {
        return Ok(Fraction::one());
    }
    Ok(Fraction::one() / hitting_chance(&time.part, meter)?)
}

/// `E[T]`, for a time that is finite with probability 1.
pub fn mean(time: &HittingTime, meter: &Meter) -> Result<Fraction> {
    let moment = binomial_moments(&time.part, 1, meter)?.swap_remove(1);
    Ok(if time.is_conditional { moment * normaliser(time, meter)? } else { moment })
}

/// `E[T^order]`, for a time that is finite with probability 1.
fn raw_moment(time: &HittingTime, order: usize, meter: &Meter) -> Result<Fraction> {
    let binomial = binomial_moments(&time.part, order, meter)?;
    let terms = power_in_binomials(order).into_iter().zip(binomial);
    let sum: Fraction = terms.map(|(coefficient, moment)| moment * coefficient).sum();
    Ok(sum * normaliser(time, meter)?)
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

/// The variance of `T`. The second moment is computed first, because its solve yields the mean as well.
fn variance(time: &HittingTime, meter: &Meter) -> Result<Fraction> {
    let second = raw_moment(time, 2, meter)?;
    Ok(second - mean(time, meter)?.pow(2))
}
