//! Each player's survival probability, `P(T > t)`, round by round with proved bounds.
//!
//! Every certified figure is a search that steps these until some chance has fallen far enough.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::algebra::Solver;
use crate::algebra::Stepper;
use crate::engine::exact::distribution::step_matrix;
use crate::engine::exact::moments::normaliser;
use crate::error::Result;
use crate::model::HittingTime;
use crate::number::{Fraction, Interval};
use crate::work::{Operation, Work};

/// A monitor for searches, whose length is not known when they begin.
pub trait SearchMonitor: Solver {
    /// Tells how a search is going, whenever its rounds have doubled.
    fn review(&self, outlook: &Outlook) -> Result<()>;
}

/// What a search is for.
#[derive(Clone, Copy)]
pub enum Search<'a> {
    /// Up to the quantile at `level` of a race of so many seats.
    Quantile {
        level: &'a Fraction,
        seats: usize,
    },
    Modes,
    RaceSums {
        bits: usize,
        seats: usize,
    },
    Pairs,
    /// As many rounds as the caller chooses.
    Curve,
}

/// How far a search has come.
pub struct Outlook<'a> {
    pub search: Search<'a>,
    pub players: &'a [HittingTime],
    pub rounds: u64,
    pub work_per_round: &'a [Work],
    /// The chance that is being watched, after half of the rounds and now.
    pub halfway: &'a Interval,
    pub now: &'a Interval,
    /// What it must fall to.
    pub goal: &'a Interval,
}

/// The settings of a search.
pub struct Settings<'a> {
    pub search: Search<'a>,
    /// The precision of every interval.
    pub bits: usize,
    /// The interval products that the caller makes in each round.
    pub products_per_round: usize,
}

impl Settings<'_> {
    /// The arithmetic of a round, beside the steps. Reading a player's survival is as much as two products.
    pub fn interval_work(&self, players: usize) -> Work {
        Operation::IntervalProduct { bits: self.bits }.times(self.products_per_round + 2 * players)
    }
}

/// One player's `P(T > t)` at one time.
#[derive(Clone)]
pub struct Survival {
    pub bounds: Interval,
    /// The numerator and the denominator of the cdf, while nothing has been truncated.
    exact_cdf: Option<(UBig, UBig)>,
}

impl Survival {
    pub fn exact(&self) -> Option<Fraction> {
        let (numer, denom) = self.exact_cdf.clone()?;
        Some(Fraction::reduced(numer, denom).complement())
    }
}

/// Steps one player's cdf from every row at once.
struct PlayerStepper<'a> {
    stepper: Stepper<'a>,
    start: usize,
    normaliser_numer: UBig,
    normaliser_denom: UBig,
}

impl<'a> PlayerStepper<'a> {
    fn new(player: &'a HittingTime, bits: usize, monitor: &dyn Solver) -> Result<Self> {
        let part = &player.part;
        let matrix = step_matrix(part, monitor)?;
        let (normaliser_numer, normaliser_denom) = normaliser(player, monitor)?.magnitudes();
        monitor.announce(&[matrix.vectors(bits)])?;
        // The normaliser magnifies the stepper's error, so the stepper keeps that many bits more.
        let precision = bits + (&normaliser_numer / &normaliser_denom).bit_len();
        let stepper = Stepper::truncating(matrix, part.rows(), precision);
        Ok(Self {
            stepper,
            start: part.start_or_absorbing_row(),
            normaliser_numer,
            normaliser_denom,
        })
    }

    fn survival(&self, one: &Interval) -> Survival {
        let numer = self.stepper.numerator(self.start) * &self.normaliser_numer;
        let denom = self.stepper.denominator() * &self.normaliser_denom;
        let truncations = self.stepper.truncations();
        let exact_cdf = (truncations == 0).then(|| (numer.clone(), denom.clone()));
        let cdf = Interval::around(numer, &denom, truncations, one.bits);
        Survival { bounds: (one - &cdf).non_negative(), exact_cdf }
    }
}

/// The survival probabilities of some players, in step.
pub struct Survivals<'a> {
    /// The rounds played.
    pub round: u64,
    /// Each player's survival before and after the latest round.
    pub before: Vec<Survival>,
    pub after: Vec<Survival>,
    pub one: Interval,
    players: &'a [HittingTime],
    steppers: Vec<PlayerStepper<'a>>,
    settings: Settings<'a>,
    /// The watched chance at the latest review.
    reviewed: Interval,
    monitor: &'a dyn SearchMonitor,
}

impl<'a> Survivals<'a> {
    pub fn new(
        players: &'a [HittingTime],
        settings: Settings<'a>,
        monitor: &'a dyn SearchMonitor,
    ) -> Result<Self> {
        let steppers =
            players.iter().map(|player| PlayerStepper::new(player, settings.bits, monitor));
        let steppers = steppers.collect::<Result<Vec<PlayerStepper>>>()?;
        let one = Interval::integer(1, settings.bits);
        let after: Vec<Survival> = steppers.iter().map(|player| player.survival(&one)).collect();
        Ok(Self {
            round: 0,
            before: after.clone(),
            after,
            reviewed: one.clone(),
            one,
            players,
            steppers,
            settings,
            monitor,
        })
    }

    /// Plays one more round, since the chance `watched` has still to fall to `goal`. The goal may
    /// change in the course of a search, but not what is watched.
    pub fn advance(&mut self, watched: &Interval, goal: &Interval) -> Result<()> {
        if self.round.is_power_of_two() {
            self.monitor.review(&Outlook {
                search: self.settings.search,
                players: self.players,
                rounds: self.round,
                work_per_round: &self.work_per_round().collect::<Vec<Work>>(),
                halfway: &self.reviewed,
                now: watched,
                goal,
            })?;
            self.reviewed = watched.clone();
        }
        for work in self.work_per_round() {
            self.monitor.record(work)?;
        }

        self.round += 1;
        std::mem::swap(&mut self.before, &mut self.after);
        for (player, survival) in self.steppers.iter_mut().zip(&mut self.after) {
            player.stepper.step();
            *survival = player.survival(&self.one);
        }
        Ok(())
    }

    fn work_per_round(&self) -> impl Iterator<Item = Work> {
        let steps = self.steppers.iter().map(|player| player.stepper.next_step().once());
        steps.chain([self.settings.interval_work(self.players.len())])
    }

    /// The chance that no seat has finished, when `moved` of them have had their turn of the latest round.
    pub fn all_survive(&self, seats: &[usize], moved: usize) -> Interval {
        let mut product = self.one.clone();
        for survival in self.of_seats(seats, moved) {
            product = &product * &survival.bounds;
        }
        product
    }

    /// The factors of that chance.
    pub fn of_seats(&self, seats: &[usize], moved: usize) -> impl Iterator<Item = &Survival> {
        let of_seat = move |(seat, &player): (usize, &usize)| {
            if seat < moved { &self.after[player] } else { &self.before[player] }
        };
        seats.iter().enumerate().map(of_seat)
    }

    /// Bounds on the cdf of a player whose time is not conditional, from any of its rows.
    pub fn cdf_from(&self, player: usize, row: usize) -> Interval {
        let stepper = &self.steppers[player].stepper;
        Interval::around(
            stepper.numerator(row),
            stepper.denominator(),
            stepper.truncations(),
            self.one.bits,
        )
    }
}
