//! Proved intervals for the figures of each state, in the order of `exact/states.rs`.
//!
//! Each function gives `None` if refinement stalls. What follows from the visits rises with each of
//! them, so the exact engine's formulas turn bounds on the visits into bounds on it.

use dashu_int::ops::BitTest;
use num_traits::One;

use crate::algebra::Question;
use crate::engine::exact::long_run::{class_shares, entering_chances, is_entrance, return_time};
use crate::engine::exact::moments::one_for_each_step;
use crate::engine::exact::states::{
    ByState, absorption_from_visits, borders_absorption, entering, reward_side, sure_rows,
};
use crate::error::Result;
use crate::model::{Process, Recurrence, TransientPart};
use crate::number::{Fraction, Interval, longest_bits};
use crate::work::{Monitor, Operation};

pub fn means(
    process: &Process,
    bits: usize,
    monitor: &dyn Monitor,
) -> Result<Option<Vec<Interval>>> {
    let part = process.until_absorbed();
    part.equations().enclose(
        Question::once(&one_for_each_step(part), &sure_rows(process)),
        bits,
        monitor,
    )
}

/// The visits to each reachable transient state that is `wanted`.
pub fn visits(
    process: &Process,
    wanted: &dyn Fn(usize) -> bool,
    bits: usize,
    monitor: &dyn Monitor,
) -> Result<Option<Vec<Interval>>> {
    let part = process.until_recurrent();
    let rows: Vec<usize> = (0..part.rows()).filter(|&row| wanted(part.states[row])).collect();
    if rows.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let equations = part.balanced_transposed_equations();
    let finer_bits = bits + longest_bits(&equations.totals);
    let over_totals =
        equations.enclose(Question::once(&entering(part), &rows), finer_bits, monitor)?;
    let times_total = |(&row, interval): (&usize, Interval)| {
        let total = &equations.totals[row];
        Interval { low: interval.low * total, high: interval.high * total, bits: interval.bits }
            .non_negative()
    };
    Ok(over_totals.map(|intervals| rows.iter().zip(intervals).map(times_total).collect()))
}

/// The same as lower and upper bounds, so fine that a sum over all states keeps `bits`.
pub fn visit_bounds(
    process: &Process,
    wanted: &dyn Fn(usize) -> bool,
    bits: usize,
    monitor: &dyn Monitor,
) -> Result<Option<[ByState; 2]>> {
    let bits = bits + process.transitions.states().bit_len() + 1;
    let Some(intervals) = visits(process, wanted, bits, monitor)? else { return Ok(None) };
    monitor.record(Operation::FractionTerm { bits }.times(2 * intervals.len()))?;
    let states = process.until_recurrent().states.iter().copied().filter(|&state| wanted(state));
    let ends =
        |end: fn(&Interval) -> Fraction| states.clone().zip(intervals.iter().map(end)).collect();
    Ok(Some([ends(Interval::lower), ends(Interval::upper)]))
}

pub fn absorption(
    process: &Process,
    bits: usize,
    monitor: &dyn Monitor,
) -> Result<Option<Vec<Interval>>> {
    let visits = visit_bounds(process, &|state| borders_absorption(process, state), bits, monitor)?;
    Ok(visits
        .map(|visits| between(visits.map(|visits| absorption_from_visits(process, &visits)), bits)))
}

pub fn long_run(
    process: &Process,
    bits: usize,
    monitor: &dyn Monitor,
) -> Result<Option<Vec<Interval>>> {
    let recurrence = Recurrence::of(process);
    let Some(visits) =
        visit_bounds(process, &|state| is_entrance(&recurrence, state), bits, monitor)?
    else {
        return Ok(None);
    };
    let [least_chances, most_chances] = visits.map(|visits| entering_chances(&recurrence, &visits));

    let mut lower = Vec::new();
    let mut upper = Vec::new();
    for ((class, least), most) in recurrence.classes.iter().zip(least_chances).zip(most_chances) {
        if let &[state] = &class[..] {
            lower.push((state, least));
            upper.push((state, most));
            continue;
        }
        let Some([few, many]) =
            visit_bounds(&recurrence.excursion(class)?, &|_| true, bits, monitor)?
        else {
            return Ok(None);
        };
        // A short scale keeps the products quick. The visits that it multiplies sum to the return time.
        let scale_bits = bits + 2 + return_time(&many).numer().bits() as usize;
        let scale = Interval::between(
            &(least / return_time(&many)),
            &(most / return_time(&few).max(Fraction::one())),
            scale_bits,
        );
        lower.extend(class_shares(class, &few, &scale.lower()));
        upper.extend(class_shares(class, &many, &scale.upper()));
    }
    let mut shares = [lower, upper];
    for shares in &mut shares {
        shares.sort_unstable_by_key(|&(state, _)| state);
    }
    Ok(Some(between(shares, bits)))
}

pub fn total_reward(
    part: &TransientPart,
    rewards: &[Fraction],
    bits: usize,
    monitor: &dyn Monitor,
) -> Result<Option<Interval>> {
    let Some(start) = part.start else { return Ok(Some(Interval::integer(0, bits))) };
    let (b, common) = reward_side(part, rewards);
    let Some(scaled) = part.equations().enclose(Question::once(&b, &[start]), bits, monitor)?
    else {
        return Ok(None);
    };
    let common = Fraction::integer(common);
    Ok(Some(Interval::between(
        &(scaled[0].lower() / &common),
        &(scaled[0].upper() / &common),
        bits + 2,
    )))
}

fn between([lower, upper]: [ByState; 2], bits: usize) -> Vec<Interval> {
    lower
        .iter()
        .zip(&upper)
        .map(|((_, low), (_, high))| Interval::between(low, high, bits + 2))
        .collect()
}
