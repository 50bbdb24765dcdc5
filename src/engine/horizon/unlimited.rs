//! A horizon so long that almost nothing is left to earn after it. Its values are those of an unlimited horizon, which
//! one linear solve gives.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use num_traits::One;

use super::Horizon;
use crate::budget::Meter;
use crate::engine::values::{Values, Worth};
use crate::error::Result;
use crate::graph::marked;
use crate::model::TransientPart;
use crate::proof::Interval;
use crate::proof::tails::horizon_tail;

impl Horizon {
    /// Bounds on the values of some states of a chain, whose discount factor must be at most 1. Returns `None` if the
    /// steps after the horizon could still matter.
    pub(super) fn as_if_unlimited(
        &self,
        states: &[usize],
        bits: usize,
        meter: &Meter,
    ) -> Result<Option<Vec<Interval>>> {
        let size = self.is_goal.len();
        let mut chain = Arc::clone(&self.rows);
        let mut earnings = Arc::clone(&self.earnings);
        let mut is_goal = self.is_goal.clone();
        if !self.discount.is_one() {
            chain = chain.leaking(size, &self.discount, meter)?.into();
            earnings = earnings.taken_from((0..size).map(Some).chain([None])).into();
            is_goal.push(false);
        }
        meter.charge(self.word_step_work() * 10, chain.bytes)?;
        let paying = (0..size).filter(|&state| is_goal[state] || earnings.earns(state));
        let may_pay = chain.graph().leading_to(paying);
        let is_done: Vec<bool> =
            may_pay.iter().zip(&is_goal).map(|(&may_pay, &is_goal)| is_goal || !may_pay).collect();
        let part = Arc::new(TransientPart::new(&chain, states, &is_done));
        if !part.traps.is_empty() {
            return Ok(None);
        }

        let inside: Vec<usize> = marked(&part.region.is_inside).collect();
        let steps = Values { part: Arc::clone(&part), worth: Worth::Steps };
        let means = steps.certified(&inside, 0, meter)?;
        let whole = |mean: &Interval| mean.with_bits(0).high().unsigned_abs();
        let longest_mean: UBig = means.iter().map(whole).fold(UBig::ONE, Ord::max);
        let Some(tail) = horizon_tail(self.steps, &longest_mean, earnings.whole_bits(), bits + 2)
        else {
            return Ok(None);
        };

        let worth = if is_goal.contains(&true) {
            Worth::Arriving(is_goal)
        } else {
            Worth::Earning(earnings)
        };
        let values = Values { part, worth }.certified(states, bits + 1, meter)?;
        let value = |(&state, value): (&usize, Interval)| {
            if is_done[state] { value } else { &value + &tail }
        };
        Ok(Some(states.iter().zip(values).map(value).collect()))
    }
}
