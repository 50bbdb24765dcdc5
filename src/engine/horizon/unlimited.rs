//! A horizon so long that the chain has almost surely stopped earning, or has been absorbed, before it. A few linear
//! solves then give its values, as Theorem 20 explains.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use num_traits::{One, Zero};

use super::Horizon;
use crate::budget::{Meter, Work};
use crate::engine::values::{Values, Worth};
use crate::error::Result;
use crate::graph::marked;
use crate::model::TransientPart;
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::tails::horizon_tail;

/// The extra precision of each term of a value.
const GUARD_BITS: usize = 3;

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
            earnings = earnings.with_sink().into();
            is_goal.push(false);
        }
        meter.charge(self.word_step_work() * 10, chain.bytes)?;
        let graph = chain.graph();
        let may_pay =
            graph.leading_to((0..size).filter(|&state| is_goal[state] || earnings.earns(state)));
        let is_done = |state: usize| is_goal[state] || !may_pay[state] || graph.is_sink(state);
        let is_done: Vec<bool> = (0..chain.states()).map(is_done).collect();
        let part = Arc::new(TransientPart::new(&chain, states, &is_done));
        if !part.traps.is_empty() {
            return Ok(None);
        }

        let longest_mean = longest_mean(&part, meter)?;
        let bits = bits + GUARD_BITS;
        // A difference of two rewards has one more bit.
        let Some(tail) = horizon_tail(self.steps, &longest_mean, earnings.whole_bits() + 1, bits)
        else {
            return Ok(None);
        };
        let values = if is_goal.contains(&true) {
            Values { part, worth: Worth::Arriving(is_goal) }.certified(states, bits, meter)?
        } else if marked(&is_done).any(|state| earnings.earns(state)) {
            self.with_earning_ends(&part, &longest_mean, states, bits, meter)?
        } else {
            Values { part, worth: Worth::Earning(earnings) }.certified(states, bits, meter)?
        };
        let value = |(&state, value): (&usize, Interval)| {
            if is_done[state] { value } else { &value + &tail }
        };
        Ok(Some(states.iter().zip(values).map(value).collect()))
    }

    /// The values if some absorbing states keep earning, and there is no discount. A state's *gain* is the expected reward
    /// of the state that the chain ends in. Its value is the steps times its gain, plus the expected total by which the
    /// rewards on the way exceed the gains.
    fn with_earning_ends(
        &self,
        part: &Arc<TransientPart>,
        longest_mean: &UBig,
        states: &[usize],
        bits: usize,
        meter: &Meter,
    ) -> Result<Vec<Interval>> {
        let Self { rows: chain, earnings, steps, .. } = self;
        let inside = part.states();
        meter.spend(Work::CALL * 20 * (inside.len() + chain.weights.entries()))?;
        let on_ending = |&state: &usize| -> Fraction {
            let ends = chain.chances(state).filter(|&(to, _)| part.region.is_target[to]);
            ends.map(|(end, chance)| chance * earnings.of(end)).sum()
        };
        // The horizon is longer than any mean, so these bits also cover the errors of the gains along the way.
        let gains = Values::of_rows(part, inside.iter().map(on_ending).collect()).certified(
            inside,
            bits + steps.bit_len() + 1,
            meter,
        )?;
        let excess = |(&state, gain): (&usize, &Interval)| earnings.of(state) - gain.upper();
        let excesses = Values::of_rows(part, inside.iter().zip(&gains).map(excess).collect());
        // Each excess is too low by at most the width of its gain's bounds, and that adds up over the steps.
        let widths = gains.iter().map(|gain| gain.upper() - gain.lower());
        let widest = widths.fold(Fraction::zero(), Ord::max);
        let understated =
            Interval::of(&(widest * Fraction::integer(longest_mean.clone())), bits + 1);

        let steps = Fraction::from(*steps);
        let value = |(&state, excess): (&usize, Interval)| {
            if !part.region.contains(state) {
                return Interval::of(&(earnings.of(state) * &steps), bits);
            }
            &gains[part.row_of(state)].scaled(&steps) + &excess.widened(&understated)
        };
        Ok(states.iter().zip(excesses.certified(states, bits, meter)?).map(value).collect())
    }
}

/// An upper bound on the mean number of steps from any state of the part.
fn longest_mean(part: &Arc<TransientPart>, meter: &Meter) -> Result<UBig> {
    let inside: Vec<usize> = marked(&part.region.is_inside).collect();
    let means =
        Values { part: Arc::clone(part), worth: Worth::Steps }.certified(&inside, 0, meter)?;
    let whole = |mean: &Interval| mean.with_bits(0).high().unsigned_abs();
    Ok(means.iter().map(whole).fold(UBig::ONE, Ord::max))
}
