//! The distribution of a race's length: mass is pushed turn by turn, with no extrapolation.
//!
//! Mass that a turn leaves behind is played later than it should be. So the chance that the race
//! is decided is at least what has won, and at most that and all that was ever late.

use dashu_int::IBig;

use super::escape::take_trapped;
use super::mass::{Course, MASS_BITS, sum};
use super::push::{Slab, sweep};
use super::tiles::sweep_work;
use crate::budget::Meter;
use crate::engine::certified::quantiles::check_levels;
use crate::error::Result;
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::mass::check_conserved;

/// A turn is swept again while more than this is left in it.
const NEGLIGIBLE: i64 = 1 << (MASS_BITS - 28);

/// The mass of a race, between two turns.
struct Turns<'a> {
    course: Course<'a>,
    /// The stage of the turn that is next, and that of the one after. The seat does not matter.
    due: Vec<i64>,
    later: Vec<i64>,
    played: u64,
    won: i64,
    trapped: i64,
    late: i64,
}

impl<'a> Turns<'a> {
    fn new(course: Course<'a>) -> Self {
        let size = course.track.points() * course.chain.layouts();
        let mut due = vec![0; size];
        due[course.chain.start()] = 1 << MASS_BITS;
        Self { course, due, later: vec![0; size], played: 0, won: 0, trapped: 0, late: 0 }
    }

    /// More than the remainders of one stage can come to.
    fn floor(&self) -> i64 {
        NEGLIGIBLE + 2 * self.course.track.divisor.total() * self.due.len() as i64
    }

    /// Returns `false` once next to nothing is left in play.
    fn advance(&mut self, meter: &Meter) -> Result<bool> {
        let Course { chain, track, escape } = self.course;
        let others = chain.seats() as u32 - 1;
        let left = loop {
            meter.spend(sweep_work(chain, self.due.len()))?;
            self.won += sum(&sweep(track, others, Slab::WHOLE, &mut self.due, &mut self.later)?);
            let left = sum(&self.due);
            if left <= self.floor() {
                break left;
            }
        };
        self.late = self.late.saturating_add(left);
        self.played += 1;
        std::mem::swap(&mut self.due, &mut self.later);
        self.trapped += take_trapped(&mut self.due, &escape.traps);
        Ok(sum(&self.due) > self.floor())
    }

    fn greatest_finish_chance(&self) -> Fraction {
        let most = self.won + sum(&self.due) + sum(&self.later);
        Interval::point(most, MASS_BITS).upper()
    }

    fn cdf(&self) -> Interval {
        Interval::point(self.won, MASS_BITS).widened(&Interval::point(self.late, MASS_BITS))
    }

    fn check(&self) -> Result<()> {
        let later: i128 = self.later.iter().copied().map(i128::from).sum();
        check_conserved(
            &(IBig::ONE << MASS_BITS),
            &(IBig::from(later) + self.won + self.trapped),
            &self.due,
        )
    }
}

/// For each level, the least turns by which the race is decided with that chance, if there are any. `None` if the bounds cannot tell.
pub fn quantiles(
    course: Course,
    levels: &[Fraction],
    meter: &Meter,
) -> Result<Option<Vec<Option<u64>>>> {
    check_levels(levels)?;
    let mut order: Vec<usize> = (0..levels.len()).collect();
    order.sort_by_key(|&index| &levels[index]);
    let mut found = vec![None; levels.len()];
    let mut turns = Turns::new(course);
    let mut is_running = true;
    for index in order {
        while is_running && turns.cdf().upper() < levels[index] {
            is_running = turns.advance(meter)?;
        }
        if turns.cdf().lower() >= levels[index] {
            found[index] = Some(turns.played);
        } else if turns.greatest_finish_chance() >= levels[index] {
            return Ok(None);
        }
    }
    turns.check()?;
    Ok(Some(found))
}

/// As the `survival_curve` of independent players.
pub fn survival_curve(
    course: Course,
    last: u64,
    negligible: f64,
    meter: &Meter,
) -> Result<Vec<f64>> {
    let unit = (MASS_BITS as f64).exp2();
    let mut turns = Turns::new(course);
    let mut curve = vec![1.0];
    let mut is_running = true;
    while is_running && curve.len() as u64 <= last {
        for _ in 0..course.chain.seats() {
            is_running = turns.advance(meter)?;
        }
        is_running &= sum(&turns.due) as f64 > negligible * unit;
        curve.push(1.0 - turns.won as f64 / unit);
    }
    turns.check()?;
    Ok(curve)
}
