//! The probability of each outcome of a match, as a fraction.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::budget::{Meter, Work, integer_bytes};
use crate::engine::majority::{MatchOutcome, MatchQuestion, Rounding};
use crate::error::Result;
use crate::number::{Fraction, lcm};

pub fn chance(
    question: &MatchQuestion<Fraction>,
    outcome: MatchOutcome,
    meter: &Meter,
) -> Result<Fraction> {
    let mut base = UBig::ONE;
    for chance in question.chances() {
        base = lcm(&base, &chance.denominator());
    }
    let games = question.games;
    let bits = base.bit_len().saturating_mul(games);
    let step = Work::product(bits, base.bit_len()) * 8;
    meter.expect(step * games, integer_bytes(8, bits))?;
    let weights = question.map(|chance| chance.weight_over(&base));
    let weight = weights.weight_of(outcome, Rounding::Exact, step, meter)?;
    Ok(Fraction::over_power(weight.mantissa, &base, &base.pow(games)))
}
