//! Figures for each state, from the fundamental matrix `N = (I - Q)^-1`.
//!
//! Every list is in order of state.

use dashu_int::{IBig, UBig};
use num_traits::{One, Zero};

use super::moments::{hitting_chance, one_for_each_step};
use crate::algebra::{Question, Solver, StepMatrix, Stepper};
use crate::error::Result;
use crate::graph::marked;
use crate::model::{Process, TransientPart};
use crate::number::{Fraction, lcm};
use crate::work::Operation;

/// A state, and a figure for it.
pub type ByState = Vec<(usize, Fraction)>;

/// The rows of the states that are surely absorbed.
pub fn sure_rows(process: &Process) -> Vec<usize> {
    let part = process.until_absorbed();
    let at_risk = process.at_risk(part);
    (0..part.rows()).filter(|&row| !at_risk[part.states[row]]).collect()
}

/// The right side of the transposed system, whose solution is the start's row of `N` over the totals.
pub fn entering(part: &TransientPart) -> Vec<IBig> {
    (0..part.rows()).map(|row| IBig::from(part.start == Some(row))).collect()
}

/// `N 1`: the mean steps to absorption from each reachable state that surely gets there.
pub fn means(process: &Process, monitor: &dyn Solver) -> Result<ByState> {
    let part = process.until_absorbed();
    let rows = sure_rows(process);
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let means = monitor.solve(part.equations(), Question::once(&one_for_each_step(part), &rows))?;
    Ok(rows.iter().map(|&row| part.states[row]).zip(means).collect())
}

/// The start's row of `N`: the expected visits to each reachable transient state that is `wanted`.
pub fn visits(
    process: &Process,
    wanted: &dyn Fn(usize) -> bool,
    monitor: &dyn Solver,
) -> Result<ByState> {
    let part = process.until_recurrent();
    let rows: Vec<usize> = (0..part.rows()).filter(|&row| wanted(part.states[row])).collect();
    if rows.is_empty() {
        return Ok(Vec::new());
    }

    let scaled =
        monitor.solve(part.transposed_equations(), Question::once(&entering(part), &rows))?;
    let unscaled = |(row, visits): (usize, Fraction)| {
        (part.states[row], visits * Fraction::integer(part.totals[row].clone()))
    };
    Ok(rows.into_iter().zip(scaled).map(unscaled).collect())
}

/// The start's row of `N R`: the chance of ending in each absorbing state.
pub fn absorption(process: &Process, monitor: &dyn Solver) -> Result<ByState> {
    let visits = visits(process, &|state| borders_absorption(process, state), monitor)?;
    Ok(absorption_from_visits(process, &visits))
}

pub fn borders_absorption(process: &Process, state: usize) -> bool {
    let chain = &process.transitions;
    chain.graph().targets(state).any(|to| chain.absorbing[to])
}

/// The same, given the visits to at least those states that have a step into an absorbing one.
pub fn absorption_from_visits(process: &Process, visits: &ByState) -> ByState {
    let chain = &process.transitions;
    let mut inflows = vec![Vec::new(); chain.states()];
    inflows[process.start].push(Fraction::one());
    for (state, visits) in visits {
        for (to, chance) in chain.chances(*state).filter(|&(to, _)| chain.absorbing[to]) {
            inflows[to].push(chance * visits);
        }
    }
    marked(&chain.absorbing).map(|state| (state, inflows[state].iter().sum())).collect()
}

/// The chance of ever being in `state`.
pub fn reach_chance(process: &Process, state: usize, monitor: &dyn Solver) -> Result<Fraction> {
    monitor.record(Operation::Transition.times(process.transitions.weights.entries()))?;
    hitting_chance(&process.until_visit_to(state), monitor)
}

/// The start's entry of `N rewards`, given a reward for each row.
pub fn total_reward(
    part: &TransientPart,
    rewards: &[Fraction],
    monitor: &dyn Solver,
) -> Result<Fraction> {
    let Some(start) = part.start else { return Ok(Fraction::zero()) };
    let (b, common) = reward_side(part, rewards);
    let scaled = monitor.solve(part.equations(), Question::once(&b, &[start]))?.swap_remove(0);
    Ok(scaled * Fraction::coprime(1, common))
}

/// The right side for some rewards, times their common denominator, and that denominator.
pub fn reward_side(part: &TransientPart, rewards: &[Fraction]) -> (Vec<IBig>, UBig) {
    let mut common = UBig::ONE;
    for reward in rewards {
        common = lcm(&common, &reward.denominator());
    }
    let weighted = |(reward, total): (&Fraction, &UBig)| {
        let (numer, denom) = reward.parts();
        numer * (&common / denom) * total
    };
    (rewards.iter().zip(part.totals.iter()).map(weighted).collect(), common)
}

/// One column of `N`.
pub fn fundamental_column(
    part: &TransientPart,
    column: usize,
    monitor: &dyn Solver,
) -> Result<Vec<Fraction>> {
    let mut b = vec![IBig::ZERO; part.rows()];
    b[column] = part.totals[column].clone().into();
    let every_row: Vec<usize> = (0..part.rows()).collect();
    monitor.solve(part.equations(), Question::once(&b, &every_row))
}

/// The start's row of `P^steps`, without its zeros.
pub fn distribution_after(process: &Process, steps: u64, monitor: &dyn Solver) -> Result<ByState> {
    let chain = &process.transitions;
    let matrix = StepMatrix::transposed(&chain.weights, &chain.totals, monitor)?;
    monitor.announce(&matrix.exact_work(steps))?;
    let mut stepper = Stepper::exact(&matrix, process.start);
    for _ in 0..steps {
        monitor.record(stepper.next_step().once())?;
        stepper.step();
    }

    let mut chances = Vec::new();
    for state in 0..chain.states() {
        let numer = stepper.numerator(state);
        if !numer.is_zero() {
            chances.push((state, Fraction::over_power(numer, &matrix.base, stepper.denominator())));
        }
    }
    Ok(chances)
}
