//! The loop of backward induction in fixed point. For a chain, it stops early once the gains of successive steps shrink
//! at a steady rate, and sums the rest as a geometric series.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use crate::budget::{Meter, Work, size_of_count};
use crate::engine::choices::Estimate;
use crate::error::Result;
use crate::proof::trend::Trend;

/// The least number of steps between two tests for a steady rate.
const STEPS_BETWEEN_TESTS: u64 = 4;
/// About this many states are tested first. The others are tested only if those pass.
const SAMPLE: usize = 32;
/// After this many steps, and each time that their number has doubled, the remaining work is estimated.
const FIRST_REVIEW: u64 = 128;

pub(super) struct Induction {
    pub steps: u64,
    pub step_work: Work,
    /// Values are in units of `2^-unit_bits`.
    pub unit_bits: usize,
    /// The greatest error of taking all the steps, in those units.
    pub error: UBig,
    /// This is `None` unless each step is one affine map that enlarges no error.
    pub shortcut: Option<Shortcut>,
}

/// What extrapolation needs to know.
pub(super) struct Shortcut {
    /// The greatest error of one step.
    pub step_error: u128,
    /// The most bits that the error of extrapolating may have.
    pub spare_bits: usize,
}

impl Induction {
    /// Takes the steps, beginning with the values `at_the_end`. The function `step` sets its second argument to the values
    /// one step before its first, and `long` converts a value.
    pub fn run<V: Clone>(
        &self,
        at_the_end: Vec<V>,
        step: impl Fn(&[V], &mut [V]),
        long: impl Fn(&V) -> IBig,
        meter: &Meter,
    ) -> Result<Estimate> {
        if self.shortcut.is_none() {
            meter.expect(self.step_work * size_of_count(self.steps), 0)?;
        }
        let states = at_the_end.len();
        let mut previous = at_the_end.clone();
        let mut next = at_the_end.clone();
        let mut latest = at_the_end;
        let mut schedule = Schedule::default();
        for taken in 0..self.steps {
            meter.spend(self.step_work)?;
            step(&latest, &mut next);
            if let Some(Shortcut { step_error, spare_bits }) = self.shortcut
                && schedule.is_due(taken)
            {
                let left = self.steps - taken;
                let fit = |stride: usize| -> Result<(Trend, usize)> {
                    let values =
                        |state: usize| [&previous, &latest, &next].map(|all| long(&all[state]));
                    meter.spend(
                        Work::product(self.unit_bits, self.unit_bits) * 4 * (states / stride),
                    )?;
                    let trend = Trend::of((0..states).step_by(stride).map(values));
                    let missing_bits =
                        trend.error(left, step_error).bit_len().saturating_sub(spare_bits);
                    Ok((trend, missing_bits))
                };
                if is_review(taken) || fit(states.div_ceil(SAMPLE))?.1 == 0 {
                    let (trend, missing_bits) = fit(1)?;
                    if missing_bits == 0 {
                        return Ok(
                            self.estimate(trend.continued(left), trend.error(left, step_error))
                        );
                    }
                    let ahead = schedule.record_failure(taken, missing_bits);
                    meter.expect(self.step_work * size_of_count(ahead.min(left)), 0)?;
                }
            }
            std::mem::swap(&mut previous, &mut latest);
            std::mem::swap(&mut latest, &mut next);
        }
        Ok(self.estimate(latest.iter().map(long).collect(), UBig::ZERO))
    }

    fn estimate(&self, values: Vec<IBig>, further_error: UBig) -> Estimate {
        let error = further_error + &self.error;
        let least: Vec<IBig> = values.into_iter().map(|value| value - &error).collect();
        Estimate { values: least.into(), unit: UBig::ONE << self.unit_bits, error: error << 1 }
    }
}

fn is_review(taken: u64) -> bool {
    taken >= FIRST_REVIEW && taken.is_power_of_two()
}

/// When to test for a steady rate.
#[derive(Default)]
struct Schedule {
    /// Each failed test of all the states doubles the interval between the tests.
    failures: u32,
    /// The bits of precision that were missing at the latest review.
    reviewed: Option<usize>,
}

impl Schedule {
    fn is_due(&self, taken: u64) -> bool {
        taken > 0
            && (is_review(taken) || taken.is_multiple_of(STEPS_BETWEEN_TESTS << self.failures))
    }

    /// Records a failed test of all the states. Returns an estimate of the steps until a test will pass, or 0 if there
    /// is no estimate yet.
    fn record_failure(&mut self, taken: u64, missing_bits: usize) -> u64 {
        const MOST_FAILURES: u32 = 16;
        if !is_review(taken) {
            self.failures = (self.failures + 1).min(MOST_FAILURES);
            return 0;
        }
        match self.reviewed.replace(missing_bits) {
            None => 0,
            Some(earlier) if earlier <= missing_bits => u64::MAX,
            Some(earlier) => {
                (taken / 2).saturating_mul(missing_bits as u64) / (earlier - missing_bits) as u64
            }
        }
    }
}
