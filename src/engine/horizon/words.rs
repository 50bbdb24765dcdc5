//! Backward induction in machine words.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use num_traits::One;

use super::Horizon;
use super::induction::{Induction, Leaps, Shortcut};
use crate::budget::{Meter, Work};
use crate::engine::choices::Estimate;
use crate::error::Result;
use crate::number::Fraction;
use crate::proof::fixed_matrix::{BITS, FixedMatrix};
use crate::proof::trend::Trend;

impl Horizon {
    /// The work of one step in words.
    pub(super) fn word_step_work(&self) -> Work {
        Work::words(2 * self.rows.weights.entries() + 6 * self.rows.states())
    }

    /// Whether words are likely to have enough bits to extrapolate over this many `steps`. The values grow with the
    /// steps, and the error with their square.
    pub(super) fn words_may_extrapolate(&self, steps: u64, bits: usize) -> bool {
        const FOR_ROUNDING: usize = 20;
        3 * steps.bit_len() + self.earnings.whole_bits() + bits + FOR_ROUNDING <= BITS
    }

    /// The values with this many `steps` to go, to within about `2^-bits`. Returns `None` if words are too short.
    pub(super) fn in_words(
        &self,
        steps: u64,
        bits: usize,
        meter: &Meter,
    ) -> Result<Option<Estimate>> {
        /// The memory for the matrix and for the vectors, by transition and by state.
        const TRANSITION_BYTES: usize = 16;
        const STATE_BYTES: usize = 200;
        /// If a step takes less work than this, a leap would save less than it takes to prepare.
        const LEAST_FOR_LEAPS: Work = Work(1_000);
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
        let step_error = matrix.row_error() + 1;
        let error = UBig::from(step_error) * steps;
        if error.bit_len() > spare_bits {
            return Ok(None);
        }

        let unit = UBig::ONE << unit_bits;
        let short =
            |units: &IBig| i128::try_from(units).expect("the unit leaves room for every value");
        let rewards: Vec<i128> = self.rewards_in(&unit).iter().map(short).collect();
        let at_the_end = self.at_the_end(&unit).iter().map(short).collect();
        let leap = |trend: &Trend<i128>, steps: u64| trend.leap(steps, &matrix, &self.is_goal);
        let leaps = Leaps { longest_row: matrix.longest_row, step_work: step / 2, leap: &leap };
        let leaps = (step >= LEAST_FOR_LEAPS).then_some(leaps);
        let shortcut = self.players.is_none().then_some(Shortcut { step_error, spare_bits, leaps });
        let induction = Induction { steps, step_work: step, unit_bits, error, shortcut };
        let step = |later: &[i128], values: &mut [i128]| {
            self.step_in_words(&matrix, &rewards, later, values)
        };
        induction.run(at_the_end, step, meter).map(Some)
    }

    /// Sets `values` to those one step before the `later` ones. It leaves goals and stopped states as they are.
    fn step_in_words(
        &self,
        matrix: &FixedMatrix,
        rewards: &[i128],
        later: &[i128],
        values: &mut [i128],
    ) {
        if self.players.is_none() {
            let states = values.iter_mut().zip(self.earnings.codes()).zip(&self.is_goal);
            for (state, ((value, &code), &is_goal)) in states.enumerate() {
                if !is_goal {
                    *value = rewards[code as usize] + matrix.dot(state, later);
                }
            }
            return;
        }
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
            *value = best;
        }
    }
}
