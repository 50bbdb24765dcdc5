//! Values of the states that are known to within an error, and the comparisons of options that they prove.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::goal::Goal;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::model::Decisions;
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::bellman::{Advantages, Side};
use crate::proof::residual::Integers;

/// The advantages of the options under `values`, which are over the denominator `unit`. Rewards are rounded to that
/// unit, toward the given side.
pub(super) fn advantages<'a>(
    decisions: &'a Decisions,
    goal: &'a Goal,
    values: &'a Integers,
    unit: &UBig,
    side: Side,
) -> Advantages<'a> {
    let rounded = |reward: &Fraction| match side {
        Side::Lower => reward.floor_times(unit),
        Side::Upper => -(-reward).floor_times(unit),
    };
    let (codes, rewards) = match &goal.rewards {
        Some(rewards) => (rewards.codes(), rewards.values.iter().map(rounded).collect()),
        None => (&[][..], vec![IBig::ZERO]),
    };
    let rows = &decisions.rows;
    Advantages::new(
        &rows.weights,
        &rows.totals,
        decisions.total_bits,
        codes,
        rewards.into(),
        values,
    )
}

/// The work of computing the advantage of every option.
pub(super) fn advantage_work(decisions: &Decisions, advantages: &Advantages, bits: usize) -> Work {
    match advantages.is_short() {
        true => decisions.pass() * 2,
        false => {
            Work::product(bits, decisions.total_bits)
                * (decisions.rows.weights.entries() + decisions.option_count())
        }
    }
}

/// A value for each state. Multiplied by `unit`, the true value is at least the entry, and at most `error` above it.
pub(crate) struct Estimate {
    pub values: Integers,
    pub unit: UBig,
    /// The error is 0 only if the values are exact and `unit` is a multiple of the denominator of every reward.
    pub error: UBig,
}

impl Estimate {
    /// Bounds on a state's value. The unit must be a power of 2.
    pub fn interval(&self, state: usize) -> Interval {
        let bits = self.unit.bit_len() - 1;
        let least = Interval::point(self.values.entry(state).into_owned(), bits);
        least.widened(&Interval::point(self.error.clone(), bits))
    }

    /// The values multiplied by a positive factor.
    pub fn scaled(self, factor: &Fraction) -> Self {
        let (numer, denom) = factor.magnitudes();
        let values: Vec<IBig> =
            (0..self.values.len()).map(|state| &*self.values.entry(state) * &numer).collect();
        Self { values: values.into(), unit: self.unit * denom, error: self.error * numer }
    }
}

/// The first of the best options in each state that is not stopped, given the values of the next states. Returns `None`
/// if the estimate is too rough to tell.
pub(crate) fn best_options(
    decisions: &Decisions,
    goal: &Goal,
    next: &Estimate,
    meter: &Meter,
) -> Result<Option<Vec<usize>>> {
    let judge = Judge::new(decisions, goal, next);
    meter.spend(judge.work())?;
    let best = |state: usize| {
        let mut options = decisions.options(state);
        let mut best = options.next().expect("every state has an option");
        for option in options {
            if judge.compare([option, best])?.is_gt() {
                best = option;
            }
        }
        Some(best)
    };
    Ok((0..decisions.states()).filter(|&state| !goal.is_stopped[state]).map(best).collect())
}

/// Compares options by their worths under an [`Estimate`].
pub(super) struct Judge<'a> {
    decisions: &'a Decisions,
    goal: &'a Goal,
    advantages: Advantages<'a>,
    /// The greatest error of a worth, whose reward is rounded too.
    error: UBig,
    bits: usize,
}

impl<'a> Judge<'a> {
    pub fn new(decisions: &'a Decisions, goal: &'a Goal, estimate: &'a Estimate) -> Self {
        let Estimate { values, unit, error } = estimate;
        Self {
            decisions,
            goal,
            advantages: advantages(decisions, goal, values, unit, Side::Lower),
            error: error + u8::from(!error.is_zero()),
            bits: unit.bit_len(),
        }
    }

    /// The work of comparing every option with another.
    pub fn work(&self) -> Work {
        advantage_work(self.decisions, &self.advantages, self.bits) * 2
    }

    /// Compares two options of one state, so that the better one for its chooser is the greater. Returns `None` if
    /// their order is not proved.
    pub fn compare(&self, [first, second]: [usize; 2]) -> Option<Ordering> {
        let Decisions { rows, .. } = self.decisions;
        let state = self.decisions.owner(first);
        // Both advantages are multiplied by the product of the two totals, which avoids division.
        let difference = self.advantages.of(first, state) * &rows.totals[second]
            - self.advantages.of(second, state) * &rows.totals[first];
        let error = &self.error * &rows.totals[first] * &rows.totals[second];
        if error.is_zero() || (&difference).unsigned_abs() > error {
            let order = difference.cmp(&IBig::ZERO);
            return Some(if self.goal.maximizes[state] { order } else { order.reverse() });
        }
        let are_alike = rows.weights.row(first).eq(rows.weights.row(second))
            && self.goal.reward_code(first) == self.goal.reward_code(second);
        are_alike.then_some(Ordering::Equal)
    }
}
