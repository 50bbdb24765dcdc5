//! A race of players whose pieces interact: its cached results, and the choice of algorithm for each result.

use std::collections::BTreeMap;
use std::iter::once;
use std::sync::{Arc, Mutex};

use super::escape::Escape;
use super::mass::{Course, Mass};
use super::stored::{self, ByRolls};
use super::tiles::WordTrack;
use super::{extrapolation, timed};
use crate::budget::Meter;
use crate::engine::certified;
use crate::engine::exact::distribution::Chance;
use crate::error::Result;
use crate::model::Start;
use crate::model::{HittingTime, JointChain, Lineup, RaceSum, TransientPart};
use crate::number::Fraction;
use crate::proof::Interval;
use crate::threads::{Memo, lock};

/// The precision that is assumed when estimating work. Any question takes about as many sweeps as this many bits do.
const LEAST_BITS: usize = 32;
/// The number of bits by which an interval may be wider than requested, because it extends a radius to each side.
const SLACK_BITS: usize = 1;

#[derive(Debug)]
pub(crate) struct JointRace {
    pub chain: JointChain,
    /// The track in machine words, or `None` if the die's weights are too large for sweeps.
    track: Option<WordTrack>,
    escape: Memo<Escape>,
    /// The mass after the latest pass. It is kept so that a higher precision costs only the additional passes.
    mass: Mutex<Option<Mass>>,

    enclosed_sums: Mutex<BTreeMap<RaceSum, Interval>>,
    by_rolls: Memo<ByRolls>,
    exact_sums: Mutex<BTreeMap<RaceSum, Fraction>>,
    by_turns: Memo<HittingTime>,
}

impl JointRace {
    pub fn new(chain: JointChain) -> Self {
        Self {
            track: WordTrack::of(&chain),
            chain,
            escape: Memo::default(),
            mass: Mutex::default(),
            enclosed_sums: Mutex::default(),
            by_rolls: Memo::default(),
            exact_sums: Mutex::default(),
            by_turns: Memo::default(),
        }
    }

    /// Prepares the data for sweeps, or returns `None` if the die's weights are too large for them. Returns
    /// an error at once if the sweeps for a precision of `bits` bits would exceed the budget.
    fn course(&self, bits: usize, meter: &Meter) -> Result<Option<Course<'_>>> {
        let Some(track) = &self.track else { return Ok(None) };
        extrapolation::expect(&self.chain, bits, meter)?;
        let escape = self.escape.get_or_try(|| Escape::of(&self.chain, track, meter))?;
        Ok(Some(Course { chain: &self.chain, track, escape }))
    }

    /// Computes a result with `sweeps`, and falls back on `stored`, which builds the explicit chain. `sweeps`
    /// returns `None` if it cannot determine the result. The explicit chain is faster for a small race that
    /// is slow to end, so the sweeps of a small race get only a quarter of the remaining work.
    fn sweeping_or<T>(
        &self,
        meter: &Meter,
        sweeps: impl FnOnce(&Meter) -> Result<Option<T>>,
        stored: impl FnOnce(&Meter) -> Result<T>,
    ) -> Result<T> {
        const FEW_STATES: usize = 100_000;
        let found = if self.chain.states() <= FEW_STATES {
            meter.attempt(meter.left() / 4, sweeps)?.flatten()
        } else {
            sweeps(meter)?
        };
        found.map_or_else(|| stored(meter), Ok)
    }

    fn by_rolls(&self, meter: &Meter) -> Result<&ByRolls> {
        self.by_rolls.get_or_try(|| ByRolls::of(&self.chain, meter))
    }

    /// The length of the race, counted in the turns of all players together.
    pub fn turns(&self, meter: &Meter) -> Result<&HittingTime> {
        self.by_turns.get_or_try(|| {
            let chain = stored::by_turns(&self.chain, meter)?.transitions;
            Ok(HittingTime::of(Arc::new(TransientPart::until_absorbed(chain, &Start::at(0)))))
        })
    }

    pub fn surely_ends(&self, meter: &Meter) -> Result<bool> {
        if let Some(escape) = self.escape.get() {
            return Ok(!escape.has_traps());
        }
        self.sweeping_or(
            meter,
            |meter| Ok(self.course(LEAST_BITS, meter)?.map(|course| !course.escape.has_traps())),
            |meter| Ok(self.by_rolls(meter)?.part.traps.is_empty()),
        )
    }

    pub fn exact(&self, sum: RaceSum, meter: &Meter) -> Result<Fraction> {
        if sum == RaceSum::Nobody {
            if self.surely_ends(meter)? {
                return Ok(Fraction::from(0));
            }
            let wins = (0..self.chain.seats()).map(|seat| self.exact(RaceSum::Wins(seat), meter));
            return Ok(wins.sum::<Result<Fraction>>()?.complement());
        }
        if let Some(known) = lock(&self.exact_sums).get(&sum) {
            return Ok(known.clone());
        }
        stored::expect_fractions(&self.chain, meter)?;
        let chain = self.by_rolls(meter)?;
        let value = chain.values(sum).exact_total(meter)?;
        lock(&self.exact_sums).insert(sum, value.clone());
        Ok(value)
    }

    fn known(&self, sum: RaceSum, bits: usize) -> Option<Interval> {
        let known = lock(&self.enclosed_sums).get(&sum)?.clone();
        (known.excess_over(bits) <= SLACK_BITS).then_some(known)
    }

    /// Bounds on a sum, about `2^-bits` wide.
    pub fn certified(&self, sum: RaceSum, bits: usize, meter: &Meter) -> Result<Interval> {
        if let Some(known) = self.known(sum, bits) {
            return Ok(known);
        }
        let by_sweeps = |meter: &Meter| {
            let earlier = lock(&self.mass).take();
            let bits_to_gain = bits.saturating_sub(earlier.as_ref().map_or(0, Mass::settled_bits));
            let Some(course) = self.course(bits_to_gain, meter)? else { return Ok(None) };
            let mut mass = earlier.unwrap_or_else(|| Mass::at_start(course));
            let bounds =
                extrapolation::settle(&mut mass, course, bits, sum == RaceSum::Rounds, meter)?;
            *lock(&self.mass) = Some(mass);
            let wanted = bounds[&sum].clone();
            *lock(&self.enclosed_sums) = bounds;
            Ok(Some(wanted))
        };
        let bounds =
            self.sweeping_or(meter, by_sweeps, |meter| self.stored_bounds(sum, bits, meter))?;
        lock(&self.enclosed_sums).insert(sum, bounds.clone());
        Ok(bounds)
    }

    fn stored_bounds(&self, sum: RaceSum, bits: usize, meter: &Meter) -> Result<Interval> {
        if sum == RaceSum::Nobody {
            return Ok(Interval::of(&self.exact(sum, meter)?, bits));
        }
        let chain = self.by_rolls(meter)?;
        chain.values(sum).certified_total(bits, meter)
    }

    /// The quantile of the length of the race at each level, in turns, or `None` for a level that is never reached.
    pub fn quantiles(&self, levels: &[Fraction], meter: &Meter) -> Result<Vec<Option<u64>>> {
        let by_sweeps = |meter: &Meter| {
            let Some(course) = self.course(LEAST_BITS, meter)? else { return Ok(None) };
            timed::quantiles(course, levels, meter)
        };
        self.sweeping_or(meter, by_sweeps, |meter| {
            certified::quantiles::quantiles(
                &Lineup::new([self.turns(meter)?.clone()]),
                levels,
                meter,
            )
        })
    }

    /// Bounds on the pmf or the cdf at each length from 0 to `last`, in units of `turns_per_unit` turns.
    pub fn chances_through(
        &self,
        turns_per_unit: u64,
        chance: Chance,
        last: u64,
        bits: usize,
        meter: &Meter,
    ) -> Result<Vec<Interval>> {
        let by_sweeps = |meter: &Meter| {
            let Some(course) = self.course(LEAST_BITS, meter)? else { return Ok(None) };
            let cdfs = timed::cdf_through(course, turns_per_unit, last, bits, meter)?;
            Ok(cdfs.map(|cdfs| match chance {
                Chance::Cdf => cdfs.into_iter().map(Interval::non_negative).collect(),
                Chance::Pmf => {
                    let gains = cdfs.windows(2).map(|pair| (&pair[1] - &pair[0]).non_negative());
                    once(cdfs[0].clone()).chain(gains).collect()
                }
            }))
        };
        self.sweeping_or(meter, by_sweeps, |meter| {
            let lineup = Lineup::new([self.turns(meter)?.clone()]);
            certified::length::chances_through(&lineup, turns_per_unit, chance, last, bits, meter)
        })
    }

    /// The probability that nobody has finished after each round, as floats.
    pub fn survival_curve(&self, last: u64, negligible: f64, meter: &Meter) -> Result<Vec<f64>> {
        let by_sweeps = |meter: &Meter| {
            let course = self.course(LEAST_BITS, meter)?;
            course.map(|course| timed::survival_curve(course, last, negligible, meter)).transpose()
        };
        self.sweeping_or(meter, by_sweeps, |meter| {
            let seats = self.chain.seats();
            let lineup = Lineup::new([self.turns(meter)?.clone()]);
            let by_turn =
                certified::length::survival_curve(&lineup, last * seats as u64, negligible, meter)?;
            Ok(by_turn.into_iter().step_by(seats).collect())
        })
    }
}
