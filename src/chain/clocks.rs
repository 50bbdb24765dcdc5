//! Steps several players round by round, with proved bounds on the chance that each still plays.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::Length;
use crate::error::Result;
use crate::exact::{StepPlan, Stepper};
use crate::number::{Fraction, Interval, log2};
use crate::work::Meter;

/// One player's `P(T > t)` at one time.
#[derive(Clone)]
pub(crate) struct Survival {
    pub bounds: Interval,
    /// The numerator and denominator of the complement, while nothing has been cut.
    finished: Option<(UBig, UBig)>,
}

impl Survival {
    pub fn exact(&self) -> Option<Fraction> {
        self.finished.clone().map(|(numer, denom)| Fraction::reduce(numer, denom).complement())
    }
}

struct Clock<'a> {
    plan: &'a StepPlan,
    stepper: Stepper<'a>,
    start: usize,
    scale: (UBig, UBig),
}

impl Clock<'_> {
    fn read(&self, one: &Interval) -> Survival {
        let (numer, denom) =
            (self.stepper.count(self.start) * &self.scale.0, self.stepper.unit() * &self.scale.1);
        let finished = (self.stepper.cuts() == 0).then(|| (numer.clone(), denom.clone()));
        Survival {
            bounds: (one - &Interval::around(numer, &denom, self.stepper.cuts(), one.bits))
                .non_negative(),
            finished,
        }
    }
}

/// A clock for each of some players, and a watch on how long they will have to run.
pub(crate) struct Clocks<'a> {
    players: &'a [Length],
    clocks: Vec<Clock<'a>>,
    pub round: u64,
    /// Each player's survival before and after the latest round.
    pub before: Vec<Survival>,
    pub after: Vec<Survival>,
    pub one: Interval,
    /// The caller's own work in each round.
    overhead: f64,
    /// The share of the shortest mean that the caller is sure to step through.
    share: f64,
    /// What the caller still had to gain, half as many rounds ago.
    earlier_gap: f64,
    meter: &'a Meter,
}

impl<'a> Clocks<'a> {
    /// Work that is done before a forecast is worth its cost.
    const TRIAL: f64 = 2e7;

    pub fn new(
        players: &'a [Length],
        bits: usize,
        overhead: f64,
        share: f64,
        meter: &'a Meter,
    ) -> Result<Self> {
        let clock = |player: &'a Length| {
            let (plan, scale) = (player.walk.plan(meter)?, player.scale(meter)?.magnitudes());
            meter.afford(plan.memory(bits as f64))?;
            // The scale magnifies the stepper's error, so the stepper keeps that many bits more.
            let precision = bits + (&scale.0 / &scale.1).bit_len();
            Ok(Clock {
                plan,
                stepper: Stepper::new(plan, None, Some(precision)),
                start: player.walk.start,
                scale,
            })
        };
        let (clocks, one) = (
            players.iter().map(clock).collect::<Result<Vec<Clock>>>()?,
            Interval::integer(1, bits),
        );
        let after: Vec<Survival> = clocks.iter().map(|clock| clock.read(&one)).collect();
        Ok(Self {
            players,
            clocks,
            round: 0,
            before: after.clone(),
            after,
            one,
            overhead,
            share,
            earlier_gap: f64::INFINITY,
            meter,
        })
    }

    /// The work of one round for one player.
    pub fn work(plan: &StepPlan, bits: f64) -> f64 {
        plan.work(bits) + 2.0 * Interval::product_work(bits as usize)
    }

    /// Plays one more round. `gap` says by how many bits the chance that the caller watches has
    /// still to fall; it is asked now and then, to refuse early what would take too long.
    pub fn tick(&mut self, gap: impl FnOnce() -> f64) -> Result<()> {
        let bits =
            |clock: &Clock| (self.round as f64 * log2(&clock.plan.base)).min(self.one.bits as f64);
        let work = self.overhead
            + self.clocks.iter().map(|clock| Self::work(clock.plan, bits(clock))).sum::<f64>();
        if self.round.is_power_of_two() {
            let gap = gap();
            if self.round as f64 * work > Self::TRIAL {
                self.meter.plan(self.rounds_left(gap)? * work)?;
            }
            self.earlier_gap = gap;
        }
        self.meter.spend(work)?;
        self.round += 1;
        std::mem::swap(&mut self.before, &mut self.after);
        for (clock, survival) in self.clocks.iter_mut().zip(&mut self.after) {
            clock.stepper.step();
            *survival = clock.read(&self.one);
        }
        Ok(())
    }

    /// The rate of fall is the guide. Before the bulk of the games have ended it may not yet have
    /// set in, so until then the mean can only lower the forecast.
    fn rounds_left(&self, gap: f64) -> Result<f64> {
        let means = self
            .players
            .iter()
            .map(|player| Ok(player.typical(self.meter)?.to_f64()))
            .collect::<Result<Vec<f64>>>()?;
        let (mean, round) = (
            means.into_iter().filter(|&mean| mean > 0.0).fold(f64::MAX, f64::min),
            self.round as f64,
        );
        let by_rate = gap * round / 2.0 / (self.earlier_gap - gap).max(1e-12);
        Ok(if round < 2.0 * mean {
            by_rate.min(self.share * mean - round).max(0.0)
        } else {
            by_rate
        })
    }

    /// Bounds on the chance that one player has finished from any row of its walk.
    pub fn finished_from(&self, player: usize, row: usize) -> Interval {
        let stepper = &self.clocks[player].stepper;
        Interval::around(stepper.count(row), stepper.unit(), stepper.cuts(), self.one.bits)
    }
}
