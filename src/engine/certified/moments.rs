//! Certified intervals for the probability of finishing and for the moments of a hitting time.

use super::in_words::InWords;
use crate::algebra::Question;
use crate::budget::Meter;
use crate::engine::exact::moments::{
    Statistic, from_order_zero, known_moments, moment_problem, power_in_binomials, value_of_target,
};
use crate::error::Result;
use crate::model::{HittingTime, TransientPart};

use crate::proof::Interval;
use crate::threads::lock;

/// The extra bits of precision in the first attempt, which allow for the loss when the moments are combined.
const GUARD_BITS: usize = 8;

/// Bounds on the statistic, at most about `2^-bits` wide. If iterative refinement stalls, the bounds come
/// from the exact fraction.
pub fn enclose(
    time: &HittingTime,
    statistic: Statistic,
    bits: usize,
    meter: &Meter,
) -> Result<Interval> {
    let mut working_bits = if statistic.order() == 0 { bits } else { bits + GUARD_BITS };
    loop {
        let Some(moments) = binomial_moments(&time.part, statistic.order(), working_bits, meter)?
        else {
            return Ok(Interval::of(&statistic.exact(time, meter)?, bits + 2));
        };
        // More precision is needed if the statistic divides by a probability whose bounds include 0, or
        // multiplies by a large mean.
        let Some(interval) = combined(&moments, statistic, time.is_conditional) else {
            working_bits = 2 * working_bits + GUARD_BITS;
            continue;
        };
        match interval.excess_over(bits) {
            0 => return Ok(interval),
            excess => working_bits += excess + GUARD_BITS,
        }
    }
}

/// Bounds on the binomial moments of orders 0 to `order`, or `None` if iterative refinement stalls.
fn binomial_moments(
    part: &TransientPart,
    order: usize,
    bits: usize,
    meter: &Meter,
) -> Result<Option<Vec<Interval>>> {
    let part = part.sparser.get().map_or(part, |sparser| sparser);
    let kept_bits = bits + GUARD_BITS;
    if let Some(moments) = known_moments(part, order) {
        return Ok(Some(moments.iter().map(|moment| Interval::of(moment, kept_bits)).collect()));
    }
    let (known_bits, known) = lock(&part.cache.moment_bounds).clone();
    if known_bits >= bits && known.len() > order {
        return Ok(Some(known));
    }
    let Some(solutions) = solutions(part, order, bits, meter)? else { return Ok(None) };
    let solutions = solutions.iter().map(|solution| solution.with_bits(kept_bits)).collect();
    let moments = from_order_zero(part, solutions, Interval::integer(1, kept_bits));
    *lock(&part.cache.moment_bounds) = (bits, moments.clone());
    Ok(Some(moments))
}

/// Bounds on the solutions of [`moment_problem`], computed in machine words if those suffice. Returns `None`
/// if iterative refinement stalls.
fn solutions(
    part: &TransientPart,
    order: usize,
    bits: usize,
    meter: &Meter,
) -> Result<Option<Vec<Interval>>> {
    let surely_ends = part.traps.is_empty();
    if let Some(words) = InWords::of(part, bits, meter)?
        && let Some(found) = words.repeated(order + usize::from(!surely_ends), surely_ends, bits)?
    {
        return Ok(Some(found));
    }
    let rows = part.open_start_rows();
    let (b, solves) = moment_problem(part, order);
    let question = Question { b: &b, solves, clock: &part.clock(), wanted: &rows };
    let Some(solutions) = part.equations().refine(question, bits, meter)? else { return Ok(None) };
    let start = part.start_rows();
    let average = |(solve, values): (usize, &[Interval])| {
        let target = Interval::integer(value_of_target(part, solve), 0);
        start.enclose(values.iter().cloned().chain([target]), bits)
    };
    Ok(Some(solutions.chunks(rows.len()).enumerate().map(average).collect()))
}

/// Combines the binomial moments into the statistic. Returns `None` if that would divide by a probability
/// that is not yet known to be positive.
fn combined(moments: &[Interval], statistic: Statistic, is_conditional: bool) -> Option<Interval> {
    let raw_moment = |order: usize| {
        let mut sum = Interval::integer(0, moments[0].bits());
        for (coefficient, moment) in power_in_binomials(order).into_iter().zip(moments) {
            sum += &moment.scaled(&coefficient.into());
        }
        if is_conditional { sum.checked_div(&moments[0]) } else { Some(sum) }
    };
    let bounds = match statistic {
        Statistic::FinishChance if is_conditional => Interval::integer(1, 0),
        Statistic::FinishChance => raw_moment(0)?,
        Statistic::Moment(order) => raw_moment(order)?,
        Statistic::Variance => {
            let mean = raw_moment(1)?;
            &raw_moment(2)? - &(&mean * &mean)
        }
    };
    Some(bounds.non_negative())
}
