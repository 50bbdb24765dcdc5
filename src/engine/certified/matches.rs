//! Bounds on the probability of each outcome of a match.
//!
//! That probability is a sum of products of the single games' probabilities, so it increases with each of
//! them. Lower and upper bounds on the inputs therefore give lower and upper bounds on the result.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;

use crate::budget::{Meter, Work};
use crate::engine::majority::{MatchOutcome, MatchQuestion, Rounding};
use crate::error::Result;
use crate::proof::Interval;

/// Bounds on the probability of `outcome`, as an interval with `bits` fractional bits.
pub fn chance(
    question: &MatchQuestion<Interval>,
    outcome: MatchOutcome,
    bits: usize,
    meter: &Meter,
) -> Result<Interval> {
    // Neighbouring coefficients can differ by a factor of about `2^(2 bits)`, so extra bits are kept.
    let kept_bits = 4 * bits;
    let step = Work::product(kept_bits, kept_bits) * 6;
    meter.expect(step * 2 * question.games, 0)?;

    let bound = |weights: MatchQuestion<UBig>, rounding: Rounding| -> Result<Interval> {
        let weight = weights.weight_of(outcome, rounding, step, meter)?;
        // The weight has the denominator `2^(bits * games)`, and the result needs the denominator `2^bits`.
        let excess = bits * (question.games - 1);
        let raised = weight.mantissa << weight.exponent.saturating_sub(excess);
        Ok(Interval::point(rounding.shift(&raised, excess.saturating_sub(weight.exponent)), bits))
    };
    let question = question.map(|chance| chance.with_bits(bits).non_negative());
    let low = bound(question.map(|chance| chance.low().unsigned_abs()), Rounding::Down(kept_bits))?;
    let high = bound(question.map(|chance| chance.high().unsigned_abs()), Rounding::Up(kept_bits))?;
    Ok(low.hull(&high))
}
