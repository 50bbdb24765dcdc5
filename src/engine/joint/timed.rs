//! The distribution of a race's length: mass is pushed turn by turn, with no extrapolation.
//!
//! Mass that a turn leaves behind is played later than it should be. So the chance that the race
//! is decided is at least what has won, and at most that and all that was ever late.

use dashu_int::IBig;

use super::mass::{Course, MASS_BITS, Mass, sum};
use crate::engine::certified::quantiles::check_levels;
use crate::error::Result;
use crate::number::{Fraction, Interval};
use crate::work::Monitor;

/// A turn is swept again while more than this is left in it.
const NEGLIGIBLE: i64 = 1 << (MASS_BITS - 28);

struct Clock<'a> {
    course: Course<'a>,
    mass: Mass,
    turns: u64,
    won: i64,
    late: i64,
}

impl<'a> Clock<'a> {
    fn new(course: Course<'a>) -> Self {
        Self { course, mass: Mass::at_start(course), turns: 0, won: 0, late: 0 }
    }

    fn stage(&self, turns: u64) -> i64 {
        sum(&self.mass.in_play[self.course.turn_stage(self.seat_after(turns))])
    }

    fn seat_after(&self, turns: u64) -> usize {
        (turns % self.course.chain.seats() as u64) as usize
    }

    /// More than the remainders of one stage can come to.
    fn floor(&self) -> i64 {
        NEGLIGIBLE + 2 * self.course.track.divisor.total() * self.course.turn_stage(0).len() as i64
    }

    /// Returns `false` once next to nothing is left in play.
    fn tick(&mut self, monitor: &dyn Monitor) -> Result<bool> {
        let in_both = |clock: &Self| clock.stage(clock.turns) + clock.stage(clock.turns + 1);
        let before = in_both(self);
        let left = loop {
            self.mass.play_turn(self.course, self.seat_after(self.turns), monitor)?;
            let left = self.stage(self.turns);
            if left <= self.floor() {
                break left;
            }
        };
        self.won += before - in_both(self);
        self.late = self.late.saturating_add(left);
        self.turns += 1;
        self.mass.remove_trapped(self.course);
        Ok(self.stage(self.turns) > self.floor())
    }

    fn greatest_finish_chance(&self) -> Fraction {
        let most = self.won + sum(&self.mass.in_play);
        Interval { low: most.into(), high: most.into(), bits: MASS_BITS }.upper()
    }

    fn cdf(&self) -> Interval {
        Interval { low: self.won.into(), high: IBig::from(self.won) + self.late, bits: MASS_BITS }
    }
}

/// For each level, the least turns by which the race is decided with that chance, if there are any. `None` if the bounds cannot tell.
pub fn quantiles(
    course: Course,
    levels: &[Fraction],
    monitor: &dyn Monitor,
) -> Result<Option<Vec<Option<u64>>>> {
    check_levels(levels)?;
    let mut order: Vec<usize> = (0..levels.len()).collect();
    order.sort_by_key(|&index| &levels[index]);
    let mut found = vec![None; levels.len()];
    let mut clock = Clock::new(course);
    let mut is_running = true;
    for index in order {
        while is_running && clock.cdf().upper() < levels[index] {
            is_running = clock.tick(monitor)?;
        }
        if clock.cdf().lower() >= levels[index] {
            found[index] = Some(clock.turns);
        } else if clock.greatest_finish_chance() >= levels[index] {
            return Ok(None);
        }
    }
    Ok(Some(found))
}

/// As the `survival_curve` of independent players.
pub fn survival_curve(
    course: Course,
    last: u64,
    negligible: f64,
    monitor: &dyn Monitor,
) -> Result<Vec<f64>> {
    let unit = (MASS_BITS as f64).exp2();
    let mut clock = Clock::new(course);
    let mut curve = vec![1.0];
    let mut is_running = true;
    while is_running && curve.len() as u64 <= last {
        for _ in 0..course.chain.seats() {
            is_running = clock.tick(monitor)?;
        }
        is_running &= clock.stage(clock.turns) as f64 > negligible * unit;
        curve.push(1.0 - clock.won as f64 / unit);
    }
    Ok(curve)
}
