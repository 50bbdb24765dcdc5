//! Certified intervals for the results of each state, in the same order as the fractions of `exact/states.rs`.

use std::ops::RangeInclusive;

use dashu_int::ops::BitTest;

use crate::algebra::{Question, StepMatrix, Stepper};
use crate::budget::{Meter, Work, size_of_count};
use crate::engine::exact::states::entering;
use crate::error::Result;
use crate::model::{ClosedSets, Process, Recurrence, TransientPart};
use crate::model::{Transitions, excursion};
use crate::number::{Fraction, longest_bits};
use crate::proof::Interval;

/// A list of states, each with bounds on its value.
type ByState = Vec<(usize, Interval)>;

/// Bounds on the expected visits to each reachable transient state that is `wanted`. They are narrow enough
/// that their sum still has a precision of `bits` bits.
pub fn visits(
    process: &Process,
    wanted: &dyn Fn(usize) -> bool,
    bits: usize,
    meter: &Meter,
) -> Result<ByState> {
    let part = process.until_recurrent();
    let rows: Vec<usize> = (0..part.rows()).filter(|&row| wanted(part.states()[row])).collect();
    let states = rows.iter().map(|&row| part.states()[row]);
    Ok(states.zip(visits_to_rows(part, &rows, bits + rows.len().bit_len(), meter)?).collect())
}

/// Bounds on the expected visits from the start to some `rows` of a part, each about `2^-bits` wide.
pub fn visits_to_rows(
    part: &TransientPart,
    rows: &[usize],
    bits: usize,
    meter: &Meter,
) -> Result<Vec<Interval>> {
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let start = &part.region.start;
    let equations = part.balanced_transposed_equations(meter)?;
    let finer_bits = bits + longest_bits(&equations.totals);
    let over_totals =
        equations.enclose(Question::once(&entering(part), rows), finer_bits, meter)?;
    let times_total = |(&row, visits): (&usize, Interval)| {
        let total = Interval::point(equations.totals[row].clone(), 0);
        let visits = &visits.non_negative() * &total;
        if start.total().is_one() { visits } else { visits.scaled(&start.unit()) }
    };
    Ok(rows.iter().zip(over_totals).map(times_total).collect())
}

/// Bounds on the probability of entering each of some disjoint closed sets.
pub fn entrances(
    process: &Process,
    sets: &ClosedSets,
    bits: usize,
    meter: &Meter,
) -> Result<Vec<Interval>> {
    let chain = &process.transitions;
    let mut inflows = vec![Interval::integer(0, 0); sets.count];
    let start_bits = bits + process.start.weights().len().bit_len() + 2;
    for (state, probability) in process.start.probabilities() {
        if let Some(set) = sets.set_of(state) {
            inflows[set] += &Interval::of(&probability, start_bits);
        }
    }
    for (state, visits) in
        &visits(process, &|state| sets.is_bordered_by(chain, state), bits, meter)?
    {
        let total = &chain.totals[*state];
        // The quotient's rounding is magnified by the weights, which sum to the total.
        let finer = visits.with_bits(visits.bits() + total.bit_len());
        let per_weight = finer.scaled(&Fraction::coprime(1, total.clone()));
        for (to, weight) in chain.weights.row(*state) {
            let Some(set) = sets.set_of(to) else { continue };
            meter.spend(Work::product(finer.bits(), total.bit_len()) * 6)?;
            inflows[set] += &(&per_weight * &Interval::point(weight.clone(), 0));
        }
    }
    Ok(inflows)
}

/// Bounds on the probability of entering each closed class.
pub fn class_chances(recurrence: &Recurrence, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
    if recurrence.classes.len() == 1 {
        return Ok(vec![Interval::integer(1, 0)]);
    }
    entrances(recurrence.process, &recurrence.sets, bits, meter)
}

pub fn long_run(process: &Process, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
    let recurrence = Recurrence::of(process);
    let entering = class_chances(&recurrence, bits, meter)?;
    let mut shares = Vec::new();
    for (class, chance) in recurrence.classes.iter().zip(entering) {
        shares.extend(class_shares(&process.transitions, class, chance, bits, meter)?);
    }
    shares.sort_unstable_by_key(|&(state, _)| state);
    Ok(shares.into_iter().map(|(_, share)| share).collect())
}

/// The stationary distribution of a closed `class`, times the probability `chance` of entering the class.
pub fn class_shares(
    chain: &Transitions,
    class: &[usize],
    chance: Interval,
    bits: usize,
    meter: &Meter,
) -> Result<ByState> {
    if let &[state] = class {
        return Ok(vec![(state, chance)]);
    }
    let mut visits =
        meter.scoped(|| visits(&excursion(chain, class, meter)?, &|_| true, bits + 2, meter))?;
    // The excursion numbers the first member last.
    visits.rotate_right(1);
    let mut return_time = Interval::integer(0, 0);
    for (_, visits) in &visits {
        return_time += visits;
    }
    // The scale's rounding is magnified by the visits, which sum to the return time.
    let scale_bits = return_time.high().bit_len() + 2;
    let scale =
        chance.with_bits(scale_bits).checked_div(&return_time).expect("a return takes a step");
    Ok(class.iter().zip(visits).map(|(&state, (_, visits))| (state, &visits * &scale)).collect())
}

/// Bounds on the probability of being in each of `states` after each number of steps in `steps`, ordered
/// first by the number of steps.
pub fn positions(
    process: &Process,
    steps: RangeInclusive<u64>,
    states: &[usize],
    bits: usize,
    meter: &Meter,
) -> Result<Vec<Interval>> {
    let chain = &process.transitions;
    let precision = bits + steps.end().bit_len() + chain.states().bit_len() + 2;
    let matrix =
        StepMatrix::transposed_within(precision, &chain.weights, &chain.totals, meter)?.into();
    let mut stepper = Stepper::of_weights(&matrix, process.start.weights(), Some(precision));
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
            let roundings = stepper.roundings().gathered(chain.states());
            let chance = |&state: &usize| {
                roundings.enclose(stepper.numerator(state), stepper.denominator(), precision)
            };
            chances.extend(states.iter().map(chance));
        }
    }
    Ok(chances)
}
