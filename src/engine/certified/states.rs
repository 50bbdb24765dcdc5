//! Proved intervals for the figures of each state, in the order of `exact/states.rs`.

use super::in_words::InWords;
use dashu_int::ops::BitTest;
use std::ops::RangeInclusive;

use crate::algebra::{Question, StepMatrix, Stepper};
use crate::budget::{Meter, Work, size_of_count};
use crate::engine::exact::long_run::{is_entrance, member};
use crate::engine::exact::moments::one_for_each_step;
use crate::engine::exact::states::{
    borders_absorption, entering, reward_side, sure_rows, sure_states,
};
use crate::error::Result;
use crate::graph::marked;
use crate::model::{Process, Recurrence, TransientPart};
use crate::number::{Fraction, longest_bits};
use crate::proof::Interval;

/// A state, and bounds on a figure for it.
type ByState = Vec<(usize, Interval)>;

pub fn means(process: &Process, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
    let part = process.until_absorbed_from_each();
    if let Some(words) = InWords::of(part, bits, meter)?
        && let Some(means) = words.means(bits)?
    {
        return Ok(sure_states(part).into_iter().map(|state| means.at(state)).collect());
    }
    part.equations().enclose(
        Question::once(&one_for_each_step(part), &sure_rows(part)),
        bits,
        meter,
    )
}

/// The visits to each reachable transient state that is `wanted`, so fine that their sum keeps `bits`.
pub fn visits(
    process: &Process,
    wanted: &dyn Fn(usize) -> bool,
    bits: usize,
    meter: &Meter,
) -> Result<ByState> {
    let part = process.until_recurrent();
    let rows: Vec<usize> = (0..part.rows()).filter(|&row| wanted(part.states()[row])).collect();
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let equations = part.balanced_transposed_equations(meter)?;
    let finer_bits = bits + rows.len().bit_len() + longest_bits(&equations.totals);
    let over_totals =
        equations.enclose(Question::once(&entering(part), &rows), finer_bits, meter)?;
    let times_total = |(row, visits): (usize, Interval)| {
        let total = Interval::point(equations.totals[row].clone(), 0);
        (part.states()[row], &visits.non_negative() * &total)
    };
    Ok(rows.into_iter().zip(over_totals).map(times_total).collect())
}

/// The chance of entering each of so many sets of states, given the visits to the states that border them.
fn inflows(
    process: &Process,
    visits: &ByState,
    sets: usize,
    set_of: &dyn Fn(usize) -> Option<usize>,
    meter: &Meter,
) -> Result<Vec<Interval>> {
    let chain = &process.transitions;
    let mut inflows = vec![Interval::integer(0, 0); sets];
    if let Some(set) = set_of(process.start) {
        inflows[set] = Interval::integer(1, 0);
    }
    for (state, visits) in visits {
        let total = &chain.totals[*state];
        // The quotient's rounding is magnified by the weights, which sum to the total.
        let finer = visits.with_bits(visits.bits() + total.bit_len());
        let per_weight = finer.scaled(&Fraction::coprime(1, total.clone()));
        for (to, weight) in chain.weights.row(*state) {
            let Some(set) = set_of(to) else { continue };
            meter.spend(Work::product(finer.bits(), total.bit_len()) * 6)?;
            inflows[set] += &(&per_weight * &Interval::point(weight.clone(), 0));
        }
    }
    Ok(inflows)
}

pub fn absorption(process: &Process, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
    let ends: Vec<usize> = marked(&process.transitions.absorbing).collect();
    if let Some(chances) = few_ends(process, &ends, bits, meter)? {
        return Ok(chances);
    }
    let visits = visits(process, &|state| borders_absorption(process, state), bits, meter)?;
    inflows(process, &visits, ends.len(), &|state| ends.binary_search(&state).ok(), meter)
}

/// A few ends take a solve each, which spares the transposed system. If one of them is sure, the last takes none.
fn few_ends(
    process: &Process,
    ends: &[usize],
    bits: usize,
    meter: &Meter,
) -> Result<Option<Vec<Interval>>> {
    const FEW: usize = 6;
    let part = process.until_absorbed();
    if ends.len() > FEW {
        return Ok(None);
    }
    let Some(words) = InWords::of(part, bits, meter)? else { return Ok(None) };
    let mut chances = Vec::new();
    let mut rest = Interval::integer(1, 0);
    for (index, &end) in ends.iter().enumerate() {
        let mut chance = rest.clone();
        if index + 1 < ends.len() || !part.traps.is_empty() {
            let Some(found) = words.chances(|state| state == end, bits + FEW.bit_len())? else {
                return Ok(None);
            };
            chance = found.at(process.start);
        }
        rest = &rest - &chance;
        chances.push(chance.non_negative());
    }
    Ok(Some(chances))
}

pub fn long_run(process: &Process, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
    let recurrence = Recurrence::of(process);
    let mut entering = vec![Interval::integer(1, 0)];
    if recurrence.classes.len() > 1 {
        let visits = visits(process, &|state| is_entrance(&recurrence, state), bits, meter)?;
        entering = inflows(
            process,
            &visits,
            recurrence.classes.len(),
            &|state| recurrence.class_of[state],
            meter,
        )?;
    }
    let mut shares = Vec::new();
    for (class, chance) in recurrence.classes.iter().zip(entering) {
        if let &[state] = &class[..] {
            shares.push((state, chance));
            continue;
        }
        let visits = meter
            .scoped(|| visits(&recurrence.excursion(class, meter)?, &|_| true, bits + 2, meter))?;
        let mut return_time = Interval::integer(0, 0);
        for (_, visits) in &visits {
            return_time += visits;
        }
        // The scale's rounding is magnified by the visits, which sum to the return time.
        let scale_bits = return_time.high().bit_len() + 2;
        let scale =
            chance.with_bits(scale_bits).checked_div(&return_time).expect("a return takes a step");
        shares
            .extend(visits.iter().map(|(place, visits)| (member(class, *place), visits * &scale)));
    }
    shares.sort_unstable_by_key(|&(state, _)| state);
    Ok(shares.into_iter().map(|(_, share)| share).collect())
}

pub fn total_reward(
    part: &TransientPart,
    rewards: &[Fraction],
    bits: usize,
    meter: &Meter,
) -> Result<Interval> {
    let Some(start) = part.start() else { return Ok(Interval::integer(0, bits)) };
    let (b, common) = reward_side(part, rewards, meter)?;
    let scaled = part.equations().enclose(Question::once(&b, &[start]), bits, meter)?;
    Ok(scaled[0].with_bits(bits + 2).scaled(&Fraction::coprime(1, common)))
}

/// The chance of each of these `states` after each of these numbers of `steps`, step by step.
pub fn positions(
    process: &Process,
    steps: RangeInclusive<u64>,
    states: &[usize],
    bits: usize,
    meter: &Meter,
) -> Result<Vec<Interval>> {
    let chain = &process.transitions;
    // A step enlarges no sum of errors, but it may gather those of all states in one.
    let precision = bits + steps.end().bit_len() + chain.states().bit_len() + 2;
    let matrix =
        StepMatrix::transposed_within(precision, &chain.weights, &chain.totals, meter)?.into();
    let mut stepper = Stepper::truncating(&matrix, process.start, precision);
    meter.expect(
        stepper.next_step() * size_of_count(*steps.end()),
        matrix.vector_bytes(precision),
    )?;
    let mut chances = Vec::new();
    for step in 0..=*steps.end() {
        if step > 0 {
            meter.spend(stepper.next_step())?;
            stepper.step();
        }
        if steps.contains(&step) {
            meter.spend(Work::product(precision, precision) * 4 * states.len())?;
            let slack = stepper
                .truncations()
                .checked_mul(chain.states() as u64)
                .expect("the work counted more");
            let chance = |&state: &usize| {
                Interval::near_quotient(
                    stepper.numerator(state),
                    stepper.denominator(),
                    slack,
                    precision,
                )
            };
            chances.extend(states.iter().map(chance));
        }
    }
    Ok(chances)
}
