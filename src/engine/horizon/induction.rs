//! The loop of backward induction in fixed point. For a chain, the gains of successive steps come to shrink at a nearly
//! steady rate. The loop then *leaps* over many steps at a lower precision, and in the end sums the rest as a geometric
//! series.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use crate::budget::{Meter, Work, size_of_count};
use crate::engine::choices::Estimate;
use crate::error::Result;
use crate::proof::trend::{Trend, Units};

/// The least number of steps between two tests for a steady rate.
const STEPS_BETWEEN_TESTS: u64 = 2;
/// About this many states are tested first. The others are tested only if those pass.
const SAMPLE: usize = 32;
/// After this many steps, and each time that their number has doubled, the remaining work is estimated.
const FIRST_REVIEW: u64 = 128;
/// The least and the most steps in a leap. Its error grows with the cube of its steps.
const SHORTEST_LEAP: u64 = 4;
const LONGEST_LEAP: u64 = 40;

pub(super) struct Induction<'a, V> {
    pub steps: u64,
    pub step_work: Work,
    /// Values are in units of `2^-unit_bits`.
    pub unit_bits: usize,
    /// The greatest error of taking all the steps, in those units.
    pub error: UBig,
    /// This is `None` unless each step is one affine map that enlarges no error.
    pub shortcut: Option<Shortcut<'a, V>>,
}

/// What extrapolation needs to know.
pub(super) struct Shortcut<'a, V> {
    /// The greatest error of one step.
    pub step_error: u128,
    /// The most bits that the error of extrapolating may have.
    pub spare_bits: usize,
    pub leaps: Option<Leaps<'a, V>>,
}

pub(super) struct Leaps<'a, V> {
    /// The most entries in a row of the matrix.
    pub longest_row: usize,
    /// The work of each step that is leapt over.
    pub step_work: Work,
    pub leap: &'a Leap<'a, V>,
}

/// Returns the values at a number of steps after the second vector of a trend.
type Leap<'a, V> = dyn Fn(&Trend<V>, u64) -> Vec<V> + 'a;

/// What a trend allows.
enum Verdict<'a, V> {
    /// The rest of the steps can be summed, with this further error.
    Finish(UBig),
    Leap {
        leaps: &'a Leaps<'a, V>,
        steps: u64,
        error: UBig,
    },
    Step,
}

impl<V: Units> Induction<'_, V> {
    /// Takes the steps, beginning with the values `at_the_end`. The function `step` sets its second argument to the values
    /// one step before its first.
    pub fn run(
        &self,
        at_the_end: Vec<V>,
        step: impl Fn(&[V], &mut [V]),
        meter: &Meter,
    ) -> Result<Estimate> {
        if self.shortcut.is_none() {
            meter.expect(self.step_work * size_of_count(self.steps), 0)?;
        }
        let mut previous = at_the_end.clone();
        let mut next = at_the_end.clone();
        let mut latest = at_the_end;
        let mut schedule = Schedule::new(self.step_work);
        let mut error = self.error.clone();
        let mut taken = 0;
        while taken < self.steps {
            meter.spend(self.step_work)?;
            step(&latest, &mut next);
            let values = [&previous[..], &latest, &next];
            if let Some(shortcut) = &self.shortcut
                && let Some(trend) = self.test(shortcut, values, taken, &mut schedule, meter)?
            {
                match self.verdict(shortcut, &trend, taken, &mut schedule) {
                    Verdict::Finish(own_error) => {
                        let values = trend.continued(self.steps - taken);
                        return Ok(self.estimate(values, error + own_error));
                    }
                    Verdict::Leap { leaps, steps, error: own_error } => {
                        meter.spend(leaps.step_work * size_of_count(steps))?;
                        latest = (leaps.leap)(&trend, steps);
                        error += own_error;
                        taken += steps;
                        schedule.restart(taken);
                        continue;
                    }
                    Verdict::Step => schedule.back_off(),
                }
            }
            std::mem::swap(&mut previous, &mut latest);
            std::mem::swap(&mut latest, &mut next);
            taken += 1;
        }
        Ok(self.estimate(latest, error))
    }

    /// The trend of the `values`, if a test is due and a sample of the states passes it. Returns an error if a review
    /// finds that the remaining steps would exceed the budget.
    fn test<'v>(
        &self,
        shortcut: &Shortcut<V>,
        values: [&'v [V]; 3],
        taken: u64,
        schedule: &mut Schedule,
        meter: &Meter,
    ) -> Result<Option<Trend<'v, V>>> {
        if !schedule.begin_test(taken) {
            return Ok(None);
        }
        let states = values[0].len();
        let fit_work =
            |states: usize| Work::CALL * 20 + self.step_work * states / values[0].len() as u64;
        let is_review = schedule.is_review(taken);
        if !is_review {
            let stride = states.div_ceil(SAMPLE);
            let sample = values.map(|all| Vec::from_iter(all.iter().step_by(stride).cloned()));
            meter.spend(fit_work(sample[0].len()))?;
            let trend = Trend::of(sample.each_ref().map(Vec::as_slice), shortcut.step_error);
            if matches!(self.verdict(shortcut, &trend, taken, schedule), Verdict::Step) {
                return Ok(None);
            }
        }
        meter.spend(fit_work(states))?;
        let trend = Trend::of(values, shortcut.step_error);
        let left = self.steps - taken;
        let missing_bits = trend.error(left).bit_len().saturating_sub(shortcut.spare_bits);
        if is_review && missing_bits > 0 {
            let ahead = schedule.review(Progress { taken, missing_bits }).min(left);
            let step_work = shortcut.leaps.as_ref().map_or(self.step_work, |leaps| leaps.step_work);
            meter.expect(step_work * size_of_count(ahead), 0)?;
        }
        Ok(Some(trend))
    }

    fn verdict<'s>(
        &self,
        shortcut: &'s Shortcut<'s, V>,
        trend: &Trend<V>,
        taken: u64,
        schedule: &mut Schedule,
    ) -> Verdict<'s, V> {
        let left = self.steps - taken;
        let error = trend.error(left);
        let now =
            Progress { taken, missing_bits: error.bit_len().saturating_sub(shortcut.spare_bits) };
        if now.missing_bits == 0 {
            return Verdict::Finish(error);
        }
        let Some(leaps) = &shortcut.leaps else { return Verdict::Step };
        let ahead = now.steps_ahead(*schedule.first_test.get_or_insert(now));
        let steps = ahead.clamp(SHORTEST_LEAP, LONGEST_LEAP).min(left);
        let error = trend.leap_error(steps, leaps.longest_row);
        // The leaps share half of the spare error, in proportion to their steps.
        let is_within_share = (&error * self.steps / steps).bit_len() < shortcut.spare_bits;
        if is_within_share { Verdict::Leap { leaps, steps, error } } else { Verdict::Step }
    }

    fn estimate(&self, values: Vec<V>, error: UBig) -> Estimate {
        let least: Vec<IBig> = values.into_iter().map(|value| value.into() - &error).collect();
        Estimate { values: least.into(), unit: UBig::ONE << self.unit_bits, error: error << 1 }
    }
}

/// When to test for a steady rate.
struct Schedule {
    /// The number of steps that will have been taken at the next test, and at the next review.
    next_test: u64,
    next_review: u64,
    least_interval: u64,
    /// Every second failed test of all the states doubles the interval between the tests.
    failures: u32,
    first_test: Option<Progress>,
    latest_review: Option<Progress>,
}

impl Schedule {
    fn new(step_work: Work) -> Self {
        /// The steps between two tests take at least this much work, so that the tests add little to it.
        const LEAST_WORK: Work = Work(5_000);
        let least_interval = (LEAST_WORK.0 / step_work.0.max(1)).max(STEPS_BETWEEN_TESTS);
        Self {
            next_test: 1,
            next_review: FIRST_REVIEW,
            least_interval,
            failures: 0,
            first_test: None,
            latest_review: None,
        }
    }

    /// Whether a test is due. If it is, the next one is scheduled.
    fn begin_test(&mut self, taken: u64) -> bool {
        if taken < self.next_test {
            return false;
        }
        let after_interval = taken.saturating_add(self.least_interval << (self.failures / 2));
        self.next_test = after_interval.min(self.next_review);
        true
    }

    /// Schedules a test for as soon as two steps follow a leap.
    fn restart(&mut self, taken: u64) {
        self.next_test = taken.saturating_add(1);
        self.failures = 0;
    }

    fn back_off(&mut self) {
        const MOST_FAILURES: u32 = 32;
        self.failures = (self.failures + 1).min(MOST_FAILURES);
    }

    fn is_review(&self, taken: u64) -> bool {
        taken >= self.next_review
    }

    /// Records a review. Returns an estimate of the steps until a test will pass, or 0 if there is no estimate yet.
    fn review(&mut self, now: Progress) -> u64 {
        self.next_review = now.taken.saturating_mul(2);
        self.latest_review.replace(now).map_or(0, |earlier| now.steps_ahead(earlier))
    }
}

/// The bits of precision that extrapolation lacked when some number of steps had been taken.
#[derive(Clone, Copy)]
struct Progress {
    taken: u64,
    missing_bits: usize,
}

impl Progress {
    /// The steps until no bit is missing, if they are gained as quickly as they have been since an `earlier` test.
    fn steps_ahead(self, earlier: Self) -> u64 {
        let gained = earlier.missing_bits.saturating_sub(self.missing_bits) as u64;
        let steps = (self.taken - earlier.taken).saturating_mul(self.missing_bits as u64);
        steps.checked_div(gained).unwrap_or(u64::MAX)
    }
}
