//! Proved intervals for the chance of finishing and the moments of a hitting time.

use num_traits::{One, Zero};

use crate::algebra::{Question, Solver};
use crate::engine::exact::moments::{
    Statistic, from_order_zero, known_moments, moment_problem, power_in_binomials,
};
use crate::error::Result;
use crate::model::{HittingTime, TransientPart};
use crate::number::{Fraction, Interval};
use crate::threads::lock;

/// The first try has so many bits more than are asked for, since the moments are yet to be combined.
const GUARD_BITS: usize = 8;

/// An interval at most about `2^-bits` wide. Where refinement stalls, it comes from the fraction.
pub fn enclose(
    time: &HittingTime,
    statistic: Statistic,
    bits: usize,
    monitor: &dyn Solver,
) -> Result<Interval> {
    let mut working_bits = if statistic.order() == 0 { bits } else { bits + GUARD_BITS };
    loop {
        let Some(moments) = binomial_moments(&time.part, statistic.order(), working_bits, monitor)?
        else {
            return Ok(Interval::of(&statistic.exact(time, monitor)?, bits + 2));
        };
        // The interval is too wide if it divides by a chance that may be 0, or multiplies by a long mean.
        let Some([low, high]) = combined(&moments, statistic, time.is_conditional) else {
            working_bits *= 2;
            continue;
        };
        let interval = Interval::between(&low, &high, bits + 2);
        match interval.width_bits().checked_sub(3) {
            None | Some(0) => return Ok(interval),
            Some(excess) => working_bits += excess + GUARD_BITS,
        }
    }
}

/// A lower and an upper bound.
type Bounds = [Fraction; 2];

fn binomial_moments(
    part: &TransientPart,
    order: usize,
    bits: usize,
    monitor: &dyn Solver,
) -> Result<Option<Vec<Bounds>>> {
    if let Some(moments) = known_moments(part, order) {
        return Ok(Some(moments.into_iter().map(|moment| [moment.clone(), moment]).collect()));
    }
    let (known_bits, known) = lock(&part.cache.moment_bounds).clone();
    if known_bits >= bits && known.len() > order {
        return Ok(Some(known));
    }

    let start = part.start.expect("a start in the target has known moments");

    let (b, solves) = moment_problem(part, order);
    let clock = part.clock();
    let question = Question { b: &b, solves, clock: &clock, wanted: &[start] };
    let Some(intervals) = part.equations().enclose(question, bits, monitor)? else {
        return Ok(None);
    };
    let solutions = intervals.iter().map(|interval| [interval.lower(), interval.upper()]).collect();
    let moments = from_order_zero(part, solutions, [Fraction::one(), Fraction::one()]);
    *lock(&part.cache.moment_bounds) = (bits, moments.clone());
    Ok(Some(moments))
}

/// `None` if it would divide by a chance that is not yet known to be positive.
fn combined(moments: &[Bounds], statistic: Statistic, is_conditional: bool) -> Option<Bounds> {
    let raw_moment = |order: usize| {
        let [low, high] = unconditional_moment(moments, order);
        let [least_chance, most_chance] = &moments[0];
        if !is_conditional {
            return Some([low, high]);
        }
        (least_chance > &Fraction::zero()).then(|| [low / most_chance, high / least_chance])
    };
    match statistic {
        Statistic::FinishChance if is_conditional => Some([Fraction::one(), Fraction::one()]),
        Statistic::FinishChance => raw_moment(0),
        Statistic::Moment(order) => raw_moment(order),
        Statistic::Variance => {
            let [least_mean, most_mean] = raw_moment(1)?;
            let [low, high] = raw_moment(2)?;
            Some([(low - most_mean.pow(2)).max(Fraction::zero()), high - least_mean.pow(2)])
        }
    }
}

/// `E[T^order]`, with `T` counted as 0 where it is infinite. The lower bound is not negative.
fn unconditional_moment(moments: &[Bounds], order: usize) -> Bounds {
    let mut low = Fraction::zero();
    let mut high = Fraction::zero();
    for (coefficient, [least, most]) in power_in_binomials(order).into_iter().zip(moments) {
        let coefficient = Fraction::from(coefficient);
        let [for_low, for_high] =
            if coefficient.is_negative() { [most, least] } else { [least, most] };
        low += for_low * &coefficient;
        high += for_high * &coefficient;
    }
    [low.max(Fraction::zero()), high]
}
