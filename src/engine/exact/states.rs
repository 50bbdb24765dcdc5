//! Results that come from the start's row of the fundamental matrix `N = (I - Q)^-1`, or of a power of `P`.
//!
//! Every list is in order of state.

use std::ops::RangeInclusive;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use crate::algebra::{Question, StepMatrix, Stepper, unit_side};
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::marked;
use crate::model::{ClosedSets, Process, TransientPart};
use crate::number::Fraction;

/// A list of states, each with its value.
pub type ByState = Vec<(usize, Fraction)>;

/// The weight of the start on each row. Divided by the total of the start, the weights are its probabilities.
pub fn entering(part: &TransientPart) -> Vec<IBig> {
    let mut weights = vec![IBig::ZERO; part.rows()];
    for (state, weight) in part.region.start.weights() {
        if !part.region.is_target[*state] {
            weights[part.row_of(*state)] = weight.clone().into();
        }
    }
    weights
}

/// The start's row of `N`: the expected visits to each reachable transient state that is `wanted`.
pub fn visits(process: &Process, wanted: &dyn Fn(usize) -> bool, meter: &Meter) -> Result<ByState> {
    let part = process.until_recurrent();
    let rows: Vec<usize> = (0..part.rows()).filter(|&row| wanted(part.states()[row])).collect();
    if rows.is_empty() {
        return Ok(Vec::new());
    }

    let scaled =
        part.transposed_equations(meter)?.solve(Question::once(&entering(part), &rows), meter)?;
    let unscaled = |(row, visits): (usize, Fraction)| {
        (
            part.states()[row],
            visits * Fraction::reduced(part.totals()[row].clone(), process.start.total().clone()),
        )
    };
    Ok(rows.into_iter().zip(scaled).map(unscaled).collect())
}

/// The probability of entering each of some disjoint closed sets. It is computed from the expected visits to
/// the states that have a transition into a set.
pub fn entrances(process: &Process, sets: &ClosedSets, meter: &Meter) -> Result<Vec<Fraction>> {
    let chain = &process.transitions;
    let mut inflows = vec![Vec::new(); sets.count];
    for (state, probability) in process.start.probabilities() {
        if let Some(set) = sets.set_of(state) {
            inflows[set].push(probability);
        }
    }
    for (state, visits) in visits(process, &|state| sets.is_bordered_by(chain, state), meter)? {
        for (to, chance) in chain.chances(state) {
            if let Some(set) = sets.set_of(to) {
                inflows[set].push(chance * &visits);
            }
        }
    }
    Ok(inflows.iter().map(|inflow| inflow.iter().sum()).collect())
}

/// The start's row of `N R`: the probability of each absorbing state.
pub fn absorption(process: &Process, meter: &Meter) -> Result<ByState> {
    let chain = &process.transitions;
    let chances = entrances(process, &ClosedSets::absorbing(chain), meter)?;
    Ok(marked(&chain.absorbing).zip(chances).collect())
}

/// One column of `N`.
pub fn fundamental_column(
    part: &TransientPart,
    column: usize,
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let b = unit_side(part.totals(), column);
    let every_row: Vec<usize> = (0..part.rows()).collect();
    part.equations().solve(Question::once(&b, &every_row), meter)
}

/// The probability of being in each of `states` after each number of steps in `steps`, ordered first by the
/// number of steps. These are entries of the start's row in the powers of `P`.
pub fn positions(
    process: &Process,
    steps: RangeInclusive<u64>,
    states: &[usize],
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let chain = &process.transitions;
    let matrix = StepMatrix::transposed(&chain.weights, &chain.totals, meter)?.into();
    let mut stepper = Stepper::of_weights(&matrix, process.start.weights(), None);
    matrix.expect_exact(*steps.end(), meter)?;
    let mut chances = Vec::new();
    for step in 0..=*steps.end() {
        if step > 0 {
            meter.spend(stepper.next_step())?;
            stepper.step();
        }
        if steps.contains(&step) {
            let bits = stepper.denominator().bit_len();
            meter.spend(Work::product(bits, matrix.base.bit_len()) * 8 * states.len())?;
            meter.reserve(integer_bytes(2 * states.len(), bits))?;
            let power = stepper.denominator() / process.start.total();
            let chance = |&state: &usize| {
                Fraction::over_power(stepper.numerator(state), &matrix.base, &power)
                    * process.start.unit()
            };
            chances.extend(states.iter().map(chance));
        }
    }
    Ok(chances)
}
