//! Backward induction in machine words. For a chain, it stops early once the gains of successive steps shrink at a
//! steady rate, and sums the rest as a geometric series.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use num_traits::One;

use super::Horizon;
use crate::budget::{Meter, Work, size_of_count};
use crate::engine::choices::Estimate;
use crate::error::Result;
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::fixed_matrix::{BITS, FixedMatrix, Limbs, Trend};

/// The number of steps between two tests for a steady rate.
const STEPS_BETWEEN_TESTS: u64 = 6;
/// The most steps that are taken in the hope of a steady rate, if all the steps would exceed the budget.
const MOST_HOPEFUL_STEPS: u64 = 256;

impl Horizon {
    /// The work of one step in words.
    pub(super) fn word_step_work(&self) -> Work {
        Work::words(2 * self.rows.weights.entries() + 6 * self.rows.states())
    }

    /// The values with this many `steps` to go, to within about `2^-bits`. Returns `None` if words are too short.
    pub(super) fn in_words(
        &self,
        steps: u64,
        bits: usize,
        meter: &Meter,
    ) -> Result<Option<Estimate>> {
        /// The memory for the matrix and for four vectors, by transition and by state.
        const TRANSITION_BYTES: usize = 16;
        const STATE_BYTES: usize = 88;
        // No value exceeds the number of steps times the greatest reward, and a difference of two has one more bit.
        let whole_bits = steps.bit_len() + self.earnings.whole_bits() + 2;
        let Some(unit_bits) = BITS.checked_sub(whole_bits) else { return Ok(None) };
        let Some(spare_bits) = unit_bits.checked_sub(bits) else { return Ok(None) };
        if self.discount > Fraction::one() {
            return Ok(None);
        }
        let step = self.word_step_work();
        let bytes =
            TRANSITION_BYTES * self.rows.weights.entries() + STATE_BYTES * self.is_goal.len();
        meter.charge(step * 4 + Work::CALL * self.rows.states(), bytes as u64)?;
        let matrix = FixedMatrix::new(&self.rows.weights, &self.rows.totals, &self.discount);
        let step_error = matrix.row_error + 1;
        let mut error = UBig::from(step_error) * steps;
        if error.bit_len() > spare_bits {
            return Ok(None);
        }

        let unit = UBig::ONE << unit_bits;
        let short =
            |units: &IBig| i128::try_from(units).expect("the unit leaves room for every value");
        let rewards: Vec<i128> = self.rewards_in(&unit).iter().map(short).collect();
        let mut latest: Vec<Limbs> =
            self.at_the_end(&unit).iter().map(|units| Limbs::of(short(units))).collect();
        let mut previous = latest.clone();
        let mut next = latest.clone();
        let is_chain = self.players.is_none();
        let mut values = None;
        for taken in 0..steps {
            if taken == if is_chain { MOST_HOPEFUL_STEPS } else { 0 } {
                meter.expect(step * size_of_count(steps - taken), 0)?;
            }
            meter.spend(step)?;
            self.step_in_words(&matrix, &rewards, &latest, &mut next);
            if is_chain && taken % STEPS_BETWEEN_TESTS == 1 {
                let trend = Trend::of([&previous, &latest, &next]);
                let further_error = trend.error(steps - taken, step_error);
                if further_error.bit_len() <= spare_bits {
                    let (extrapolated, rounding) =
                        extrapolate(&previous, &latest, &trend, steps - taken);
                    error += further_error + rounding;
                    values = Some(extrapolated);
                    break;
                }
            }
            std::mem::swap(&mut previous, &mut latest);
            std::mem::swap(&mut latest, &mut next);
        }
        let values =
            values.unwrap_or_else(|| latest.iter().map(|value| value.get().into()).collect());
        let least: Vec<IBig> = values.into_iter().map(|value| value - &error).collect();
        Ok(Some(Estimate { values: least.into(), unit, error: error << 1 }))
    }

    /// Sets `values` to those one step before the `later` ones. It leaves goals and stopped states as they are.
    fn step_in_words(
        &self,
        matrix: &FixedMatrix,
        rewards: &[i128],
        later: &[Limbs],
        values: &mut [Limbs],
    ) {
        for (state, value) in values.iter_mut().enumerate() {
            let (rows, maximizes) = self.choice(state);
            if rows.is_empty() || self.is_goal[state] {
                continue;
            }
            let mut best = if maximizes { i128::MIN } else { i128::MAX };
            for row in rows {
                let worth = rewards[self.earnings.code(row)] + matrix.dot(row, later);
                best = if maximizes { best.max(worth) } else { best.min(worth) };
            }
            *value = Limbs::of(best);
        }
    }
}

/// The values after `steps` more steps, if each gains the trend's rate times the gain before it. Also returns the
/// greatest error of rounding.
fn extrapolate(
    previous: &[Limbs],
    latest: &[Limbs],
    trend: &Trend,
    steps: u64,
) -> (Vec<IBig>, UBig) {
    // The sum of the powers 1 to n of the rate, and its power n, where n is the leading bits of `steps`.
    let rate = Interval::point(trend.rate, BITS).with_bits(2 * BITS + 2 * steps.bit_len());
    let mut sum = Interval::integer(0, rate.bits());
    let mut power = Interval::integer(1, rate.bits());
    for bit in (0..steps.bit_len()).rev() {
        sum = &sum + &(&sum * &power);
        power = &power * &power;
        if steps.bit(bit) {
            power = &power * &rate;
            sum += &power;
        }
    }
    let sum = sum.with_bits(BITS);
    let value = |(previous, latest): (&Limbs, &Limbs)| {
        ((sum.low() * (latest.get() - previous.get())) >> BITS) + latest.get()
    };
    (
        previous.iter().zip(latest).map(value).collect(),
        (sum.high() - sum.low()).unsigned_abs() + 1_u8,
    )
}
