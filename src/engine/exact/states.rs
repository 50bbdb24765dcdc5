//! Figures for each state, from the fundamental matrix `N = (I - Q)^-1`.
//!
//! Every list is in order of state.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use num_traits::{One, Zero};
use std::ops::RangeInclusive;

use super::moments::one_for_each_step;
use crate::algebra::{Question, StepMatrix, Stepper};
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::marked;
use crate::model::{Process, TransientPart};
use crate::number::{Fraction, lcm};

/// A state, and a figure for it.
pub type ByState = Vec<(usize, Fraction)>;

/// The states of the rows from which the target is surely reached, in order.
pub fn sure_states(part: &TransientPart) -> Vec<usize> {
    marked(&part.region.sure_states()).filter(|&state| part.region.contains(state)).collect()
}

/// Those rows.
pub fn sure_rows(part: &TransientPart) -> Vec<usize> {
    sure_states(part).into_iter().map(|state| part.row_of(state)).collect()
}

/// The right side of the transposed system, whose solution is the start's row of `N` over the totals.
pub fn entering(part: &TransientPart) -> Vec<IBig> {
    let start = part.start();
    (0..part.rows()).map(|row| IBig::from(start == Some(row))).collect()
}

/// `N 1`: the mean steps to absorption from each state that surely gets there.
pub fn means(process: &Process, meter: &Meter) -> Result<ByState> {
    let part = process.until_absorbed_from_each();
    let rows = sure_rows(part);
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let means = part.equations().solve(Question::once(&one_for_each_step(part), &rows), meter)?;
    Ok(rows.iter().map(|&row| part.states()[row]).zip(means).collect())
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
        (part.states()[row], visits * Fraction::integer(part.totals()[row].clone()))
    };
    Ok(rows.into_iter().zip(scaled).map(unscaled).collect())
}

/// The start's row of `N R`: the chance of ending in each absorbing state.
pub fn absorption(process: &Process, meter: &Meter) -> Result<ByState> {
    let visits = visits(process, &|state| borders_absorption(process, state), meter)?;
    let chain = &process.transitions;
    let mut inflows = vec![Vec::new(); chain.states()];
    inflows[process.start].push(Fraction::one());
    for (state, visits) in visits {
        for (to, chance) in chain.chances(state).filter(|&(to, _)| chain.absorbing[to]) {
            inflows[to].push(chance * &visits);
        }
    }
    Ok(marked(&chain.absorbing).map(|state| (state, inflows[state].iter().sum())).collect())
}

pub fn borders_absorption(process: &Process, state: usize) -> bool {
    let chain = &process.transitions;
    chain.graph().targets(state).any(|to| chain.absorbing[to])
}

/// The start's entry of `N rewards`, given a reward for each row.
pub fn total_reward(part: &TransientPart, rewards: &[Fraction], meter: &Meter) -> Result<Fraction> {
    let Some(start) = part.start() else { return Ok(Fraction::zero()) };
    let (b, common) = reward_side(part, rewards, meter)?;
    let scaled = part.equations().solve(Question::once(&b, &[start]), meter)?.swap_remove(0);
    Ok(scaled * Fraction::coprime(1, common))
}

/// The right side for some rewards, times their common denominator, and that denominator.
pub fn reward_side(
    part: &TransientPart,
    rewards: &[Fraction],
    meter: &Meter,
) -> Result<(Vec<IBig>, UBig)> {
    let mut common = UBig::ONE;
    for reward in rewards {
        meter.spend(Work::product(common.bit_len(), reward.bits()) * 4)?;
        common = lcm(&common, &reward.denominator());
    }
    meter.room_for(integer_bytes(rewards.len(), common.bit_len()))?;
    let weighted = |(reward, total): (&Fraction, &UBig)| {
        let (numer, denom) = reward.parts();
        numer * (&common / denom) * total
    };
    Ok((rewards.iter().zip(part.totals().iter()).map(weighted).collect(), common))
}

/// One column of `N`.
pub fn fundamental_column(
    part: &TransientPart,
    column: usize,
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let mut b = vec![IBig::ZERO; part.rows()];
    b[column] = part.totals()[column].clone().into();
    let every_row: Vec<usize> = (0..part.rows()).collect();
    part.equations().solve(Question::once(&b, &every_row), meter)
}

/// The chance of each of these `states` after each of these numbers of `steps`: parts of the start's rows of the powers of `P`.
pub fn positions(
    process: &Process,
    steps: RangeInclusive<u64>,
    states: &[usize],
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let chain = &process.transitions;
    let matrix = StepMatrix::transposed(&chain.weights, &chain.totals, meter)?.into();
    let mut stepper = Stepper::exact(&matrix, process.start);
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
            let chance = |&state: &usize| {
                Fraction::over_power(stepper.numerator(state), &matrix.base, stepper.denominator())
            };
            chances.extend(states.iter().map(chance));
        }
    }
    Ok(chances)
}
