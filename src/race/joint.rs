//! The race of players who meet: what is remembered of it, and the route to each figure.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::engine::joint::escape::Escape;
use crate::engine::joint::mass::{Course, Mass};
use crate::engine::joint::stored::{self, ByRolls};
use crate::engine::joint::tiles::WordTrack;
use crate::engine::joint::{extrapolation, timed};
use crate::engine::{certified, exact};
use crate::error::Result;
use crate::model::{HittingTime, JointChain, Lineup, RaceSum, TransientPart};
use crate::number::{Fraction, Interval};
use crate::planner::costs::Cost;
use crate::planner::{Meter, routes};
use crate::threads::{Memo, lock};
use crate::work::Monitor;

/// Any question takes about as many sweeps as these bits do.
const LEAST_BITS: usize = 32;
/// An interval may be so many bits wider than was asked, since it has a radius on each side.
const SLACK_BITS: usize = 2;

#[derive(Debug)]
pub(crate) struct JointRace {
    pub chain: JointChain,
    /// `None` if the die's weights are too long for sweeps.
    track: Option<WordTrack>,
    escape: Memo<Escape>,
    /// It is kept so that more digits cost only the passes that they add.
    mass: Mutex<Option<Mass>>,
    /// Under `None` is the chance that nobody finishes.
    enclosed_sums: Mutex<BTreeMap<Option<RaceSum>, Interval>>,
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

    /// Sweeps are refused at once if those for so many `bits` would be.
    fn course(&self, bits: usize, meter: &Meter) -> Result<Option<Course<'_>>> {
        let Some(track) = &self.track else { return Ok(None) };
        meter.announce(&extrapolation::work(&self.chain, bits))?;
        let escape = self.escape.get_or_try(|| Escape::of(&self.chain, track, meter))?;
        Ok(Some(Course { chain: &self.chain, track, escape }))
    }

    fn by_rolls(&self, meter: &Meter) -> Result<&ByRolls> {
        self.by_rolls.get_or_try(|| ByRolls::of(&self.chain, meter))
    }

    /// The turns of all players.
    pub fn turns(&self, meter: &Meter) -> Result<&HittingTime> {
        self.by_turns.get_or_try(|| {
            let chain = stored::by_turns(&self.chain, meter)?.transitions;
            Ok(HittingTime::of(Arc::new(TransientPart::new(&chain, &[0], &chain.absorbing))))
        })
    }

    pub fn surely_ends(&self, meter: &Meter) -> Result<bool> {
        if let Some(escape) = self.escape.get() {
            return Ok(!escape.has_traps());
        }
        routes::sweeping_or(
            &self.chain,
            meter,
            |meter| Ok(self.course(LEAST_BITS, meter)?.map(|course| !course.escape.has_traps())),
            |meter| Ok(self.by_rolls(meter)?.part.traps.is_empty()),
        )
    }

    /// A sum, or under `None` the chance that nobody finishes.
    pub fn exact(&self, sum: Option<RaceSum>, meter: &Meter) -> Result<Fraction> {
        let Some(sum) = sum else {
            if self.surely_ends(meter)? {
                return Ok(Fraction::from(0));
            }
            let wins =
                (0..self.chain.seats()).map(|seat| self.exact(Some(RaceSum::Wins(seat)), meter));
            return Ok(wins.sum::<Result<Fraction>>()?.complement());
        };
        if let Some(known) = lock(&self.exact_sums).get(&sum) {
            return Ok(known.clone());
        }
        let chain = self.by_rolls(meter)?;
        let value = exact::states::total_reward(&chain.part, &chain.rewards(sum), meter)?;
        lock(&self.exact_sums).insert(sum, value.clone());
        Ok(value)
    }

    fn known(&self, sum: Option<RaceSum>, bits: usize) -> Option<Interval> {
        let known = lock(&self.enclosed_sums).get(&sum)?.clone();
        (known.width_bits() + bits <= known.bits + SLACK_BITS).then_some(known)
    }

    /// The same to within about `2^-bits`.
    pub fn certified(&self, sum: Option<RaceSum>, bits: usize, meter: &Meter) -> Result<Interval> {
        if let Some(known) = self.known(sum, bits) {
            return Ok(known);
        }
        let by_sweeps = |meter: &Meter| {
            let earlier = lock(&self.mass).take();
            let bits_to_gain = bits.saturating_sub(earlier.as_ref().map_or(0, Mass::settled_bits));
            let Some(course) = self.course(bits_to_gain, meter)? else { return Ok(None) };
            let mut mass = earlier.unwrap_or_else(|| Mass::at_start(course));
            let bounds = extrapolation::settle(
                &mut mass,
                course,
                bits,
                sum == Some(RaceSum::Rounds),
                meter,
            )?;
            *lock(&self.mass) = Some(mass);
            let wanted = bounds[&sum].clone();
            *lock(&self.enclosed_sums) = bounds;
            Ok(Some(wanted))
        };
        let bounds = routes::sweeping_or(&self.chain, meter, by_sweeps, |meter| {
            self.stored_bounds(sum, bits, meter)
        })?;
        lock(&self.enclosed_sums).insert(sum, bounds.clone());
        Ok(bounds)
    }

    fn stored_bounds(&self, sum: Option<RaceSum>, bits: usize, meter: &Meter) -> Result<Interval> {
        let chain = self.by_rolls(meter)?;
        let bounds = match sum {
            Some(sum) => {
                certified::states::total_reward(&chain.part, &chain.rewards(sum), bits, meter)?
            }
            None => None,
        };
        bounds.map_or_else(|| Ok(Interval::of(&self.exact(sum, meter)?, bits)), Ok)
    }

    pub fn certified_forecast(&self, sum: Option<RaceSum>, bits: usize) -> f64 {
        match self.known(sum, bits) {
            Some(_) => 0.0,
            None => Cost::of(&extrapolation::work(&self.chain, bits)).units(),
        }
    }

    /// In turns.
    pub fn quantiles(&self, levels: &[Fraction], meter: &Meter) -> Result<Vec<Option<u64>>> {
        let by_sweeps = |meter: &Meter| {
            let Some(course) = self.course(LEAST_BITS, meter)? else { return Ok(None) };
            timed::quantiles(course, levels, meter)
        };
        routes::sweeping_or(&self.chain, meter, by_sweeps, |meter| {
            routes::quantiles(self.turns(meter)?, levels, meter)
        })
    }

    /// In rounds.
    pub fn survival_curve(&self, last: u64, negligible: f64, meter: &Meter) -> Result<Vec<f64>> {
        let by_sweeps = |meter: &Meter| {
            let course = self.course(LEAST_BITS, meter)?;
            course.map(|course| timed::survival_curve(course, last, negligible, meter)).transpose()
        };
        routes::sweeping_or(&self.chain, meter, by_sweeps, |meter| {
            let seats = self.chain.seats();
            let lineup = Lineup::new([self.turns(meter)?.clone()]);
            let by_turn =
                certified::race::survival_curve(&lineup, last * seats as u64, negligible, meter)?;
            Ok(by_turn.into_iter().step_by(seats).collect())
        })
    }
}
