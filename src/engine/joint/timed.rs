//! The distribution of the length of a race. Mass is pushed forward turn by turn, with no extrapolation.
//!
//! Mass that a turn leaves behind is *late*: it is played later than it should be. So the probability that
//! the race is decided is at least the mass that has won, and at most that mass plus all mass that was ever
//! late. For a higher precision, the mass that is left behind is handed down to a second mass with a finer
//! unit, and so on.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::escape::take_trapped;
use super::mass::{Course, MASS_BITS, sum};
use super::push::{Slab, sweep};
use super::tiles::{RUN, map_each, sweep_work};
use crate::budget::{Meter, integer_bytes, size_of_count};
use crate::engine::certified::quantiles::check_levels;
use crate::error::Result;
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::mass::check_conserved;
use crate::sorting::Arrange;

/// A turn is swept again while the mass left in it exceeds this amount plus an allowance for remainders.
const NEGLIGIBLE: i64 = 1 << (MASS_BITS - 28);

/// The mass of a race, between two turns.
struct Turns<'a> {
    course: Course<'a>,
    /// The probability 1 is represented by `2^unit_bits`.
    unit_bits: usize,
    /// All the mass that this level has received, minus the mass that it has handed down to a finer level.
    held: i64,
    /// `due` is the stage of the next turn, and `later` is the stage of the turn after it. It does not matter
    /// which player is to move.
    due: Vec<i64>,
    later: Vec<i64>,
    played: u64,
    won: i64,
    trapped: i64,
    late: i64,
}

impl<'a> Turns<'a> {
    fn empty(course: Course<'a>, unit_bits: usize) -> Self {
        let due = vec![0; course.chain.stage_size()];
        let later = vec![0; due.len()];
        Self { course, unit_bits, held: 0, due, later, played: 0, won: 0, trapped: 0, late: 0 }
    }

    fn new(course: Course<'a>) -> Self {
        let mut turns = Self::empty(course, MASS_BITS);
        turns.held = 1 << MASS_BITS;
        turns.due[course.chain.start()] = turns.held;
        turns
    }

    /// Plays one turn. The mass that the turn leaves behind goes to `finer` if there is one, and otherwise
    /// counts as late. Returns `false` once almost no mass is left in play.
    fn advance(&mut self, finer: Option<&mut Self>, meter: &Meter) -> Result<bool> {
        let Course { chain, track, escape } = self.course;
        let others = chain.seats() as u32 - 1;
        let left = loop {
            meter.spend(sweep_work(chain, self.due.len()))?;
            self.won += sum(&sweep(track, others, Slab::WHOLE, &mut self.due, &mut self.later)?);
            let left = sum(&map_each(self.due.chunks(RUN), |run| sum(run))?);
            if left <= floor(self.course) {
                break left;
            }
        };
        let late = match finer {
            Some(finer) => {
                self.hand_down(left, finer);
                0
            }
            None => left,
        };
        self.late = self.late.saturating_add(late);
        self.played += 1;
        std::mem::swap(&mut self.due, &mut self.later);
        self.trapped += take_trapped(&mut self.due, &escape.traps);
        Ok(self.held - self.won - self.trapped - late > floor(self.course))
    }

    /// Moves all the mass in `due`, whose sum is `left`, to the `finer` level.
    fn hand_down(&mut self, left: i64, finer: &mut Self) {
        let shift = finer.unit_bits - self.unit_bits;
        for (own, fine) in self.due.iter_mut().zip(&mut finer.due) {
            *fine += std::mem::take(own) << shift;
        }
        self.held -= left;
        finer.held += left << shift;
    }

    fn greatest_finish_chance(&self) -> Fraction {
        let most = self.won + sum(&self.due) + sum(&self.later);
        Interval::point(most, MASS_BITS).upper()
    }

    fn cdf(&self) -> Interval {
        crate::proof::mass::enclose_cdf(self.won, self.late, self.unit_bits)
    }

    fn check(&self) -> Result<()> {
        let later: i128 = self.later.iter().copied().map(i128::from).sum();
        check_conserved(
            &self.held.into(),
            &(IBig::from(later) + self.won + self.trapped),
            &self.due,
        )
    }
}

/// The mass that a turn may leave behind. It exceeds any possible sum of the remainders of one stage.
fn floor(course: Course) -> i64 {
    NEGLIGIBLE + 2 * course.track.divisor.total() * course.chain.stage_size() as i64
}

/// Bounds on the cdf at each length from 0 to `last`, in units of `turns_per_unit` turns, about `2^-bits`
/// wide. Returns `None` if the remainders of that many turns would take up too much of a word.
pub fn cdf_through(
    course: Course,
    turns_per_unit: u64,
    last: u64,
    bits: usize,
    meter: &Meter,
) -> Result<Option<Vec<Interval>>> {
    let turns = last.saturating_mul(turns_per_unit);
    let most_left = (floor(course) as u64).saturating_mul(turns.max(1));
    let shift = MASS_BITS.saturating_sub(most_left.bit_len());
    if shift == 0 {
        return Ok(None);
    }
    let depth = (bits + 2).div_ceil(shift);
    let stages = (2 * size_of::<i64>() as u64 * course.chain.stage_size() as u64)
        .saturating_mul(depth as u64);
    meter.expect(
        sweep_work(course.chain, course.chain.stage_size()) * depth * size_of_count(turns),
        stages.saturating_add(integer_bytes(4 * size_of_count(last), MASS_BITS + depth * shift)),
    )?;

    let mut masses = vec![Turns::new(course)];
    masses.extend((1..depth).map(|level| Turns::empty(course, MASS_BITS + level * shift)));
    let mut cdfs = vec![Interval::integer(0, 0)];
    for turn in 1..=turns {
        for level in 0..depth {
            let (mass, finer) = masses[level..].split_first_mut().expect("it is one of them");
            mass.advance(finer.first_mut(), meter)?;
        }
        if turn.is_multiple_of(turns_per_unit) {
            cdfs.push(masses.iter().fold(Interval::integer(0, 0), |cdf, mass| &cdf + &mass.cdf()));
        }
    }
    masses.iter().try_for_each(Turns::check)?;
    Ok(Some(cdfs))
}

/// For each level, the least number of turns by which the race is decided with at least that probability, or
/// `None` if the level is never reached. The whole result is `None` if the bounds are too wide to determine a
/// quantile.
pub fn quantiles(
    course: Course,
    levels: &[Fraction],
    meter: &Meter,
) -> Result<Option<Vec<Option<u64>>>> {
    check_levels(levels)?;
    let mut order: Vec<usize> = (0..levels.len()).collect();
    order.arrange_by_key(|&index| &levels[index]);
    let mut found = vec![None; levels.len()];
    let mut turns = Turns::new(course);
    let mut is_running = true;
    for index in order {
        while is_running && turns.cdf().upper() < levels[index] {
            is_running = turns.advance(None, meter)?;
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

/// The probability that nobody has finished after each round from 0 to `last`, as floats. The curve stops
/// early once the probability still in play is at most `negligible`.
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
            is_running = turns.advance(None, meter)?;
        }
        is_running &= sum(&turns.due) as f64 > negligible * unit;
        curve.push(1.0 - turns.won as f64 / unit);
    }
    turns.check()?;
    Ok(curve)
}
