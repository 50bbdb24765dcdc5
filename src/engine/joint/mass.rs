//! The chance of a race as whole units of mass, pushed forward until next to none is left in play.

use std::collections::BTreeMap;
use std::ops::Range;

use dashu_int::IBig;

use super::escape::Escape;
use super::push::sweep;
use super::tiles::WordTrack;
use crate::error::Result;
use crate::model::{JointChain, RaceSum};
use crate::number::Interval;
use crate::work::{Monitor, Operation, Work};

/// The mass in play is kept near 2 to this power, which leaves a word room for its sums.
pub(super) const MASS_BITS: usize = 60;

/// What every sweep reads.
#[derive(Clone, Copy)]
pub struct Course<'a> {
    pub chain: &'a JointChain,
    pub track: &'a WordTrack,
    pub escape: &'a Escape,
}

impl Course<'_> {
    fn stage_size(&self, pieces: usize) -> usize {
        self.track.points() * self.track.places().pow(pieces as u32 - 1)
    }

    /// The stage of each seat's turn comes first.
    pub(super) fn turn_stage(&self, seat: usize) -> Range<usize> {
        let size = self.stage_size(self.chain.seats());
        seat * size..(seat + 1) * size
    }

    /// Then come those of a round that `winner` has decided, in which so many `pieces` have yet to move.
    fn closing_stage(&self, winner: usize, pieces: usize) -> Range<usize> {
        let sizes = |most: usize| (1..=most).map(|pieces| self.stage_size(pieces)).sum::<usize>();
        let seats = self.chain.seats();
        let of_earlier_winners: usize = (0..winner).map(|earlier| sizes(seats - 1 - earlier)).sum();
        let first = self.chain.states() + of_earlier_winners + sizes(pieces - 1);
        first..first + self.stage_size(pieces)
    }

    fn size(&self) -> usize {
        self.closing_stage(self.chain.seats() - 2, 1).end
    }
}

/// The work of one round.
pub fn round_work(chain: &JointChain) -> Work {
    turn_sweep(chain).times(chain.seats())
}

fn turn_sweep(chain: &JointChain) -> Operation {
    Operation::JointSweep {
        states: chain.states() / chain.seats(),
        moves: chain.track.most_moves(),
    }
}

/// Each figure of the race is its count, plus the same figure for the mass that is still in play.
#[derive(Clone, Debug)]
pub struct Mass {
    /// All stages. After an extrapolation some entries are negative.
    pub(super) in_play: Vec<i64>,
    /// Under `None` is the mass that was trapped.
    pub(super) counts: BTreeMap<Option<RaceSum>, IBig>,
    /// The chance 1 is 2 to this power.
    pub(super) unit_bits: usize,
}

impl Mass {
    pub fn at_start(course: Course) -> Self {
        let mut in_play = vec![0; course.size()];
        in_play[course.chain.start()] = 1 << MASS_BITS;
        Self { in_play, counts: BTreeMap::new(), unit_bits: MASS_BITS }
    }

    pub(super) fn play_round(&mut self, course: Course, monitor: &dyn Monitor) -> Result<()> {
        let first_stage = |mass: &Self| sum(&mass.in_play[course.turn_stage(0)]);
        let before = first_stage(self);
        self.play_turn(course, 0, monitor)?;
        self.count(Some(RaceSum::Rounds), before - first_stage(self));
        for seat in 1..course.chain.seats() {
            self.play_turn(course, seat, monitor)?;
        }
        self.remove_trapped(course);
        Ok(())
    }

    /// A roll that earns another and leads to an earlier point, or meets a piece, waits for the next sweep.
    pub(super) fn play_turn(
        &mut self,
        course: Course,
        seat: usize,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        monitor.record(turn_sweep(course.chain).once())?;
        let seats = course.chain.seats();
        let stages = [seat, (seat + 1) % seats].map(|seat| course.turn_stage(seat));
        let [stage, next] = self.in_play.get_disjoint_mut(stages).expect("there are several seats");
        let won = sweep(course.track, seats as u32 - 1, stage, next)?;
        self.count(Some(RaceSum::Wins(seat)), sum(&won));
        self.close_round(course, seat, won, monitor)
    }

    /// Lets the later seats move, to see whether the winner stays alone. Pieces that have moved
    /// no longer matter, and they are the last digits of a layout.
    fn close_round(
        &mut self,
        course: Course,
        winner: usize,
        mut alone: Vec<i64>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let places = course.track.places();
        for pieces in (1..course.chain.seats() - winner).rev() {
            let stage = &mut self.in_play[course.closing_stage(winner, pieces)];
            let moves = course.chain.track.most_moves();
            monitor.record(Operation::JointSweep { states: stage.len(), moves }.once())?;
            let layouts = places.pow(pieces as u32);
            for (mass, alike) in stage.iter_mut().zip(alone.chunks(alone.len() / layouts)) {
                *mass += sum(alike);
            }
            alone = vec![0; layouts];
            sweep(course.track, pieces as u32 - 1, stage, &mut alone)?;
        }
        self.count(Some(RaceSum::Outright(winner)), sum(&alone));
        Ok(())
    }

    pub(super) fn remove_trapped(&mut self, course: Course) {
        let mut trapped = 0;
        for seat in 0..course.chain.seats() {
            let stage = &mut self.in_play[course.turn_stage(seat)];
            for (mass, _) in
                stage.iter_mut().zip(&course.escape.traps).filter(|&(_, &is_trap)| is_trap)
            {
                trapped += std::mem::take(mass);
            }
        }
        self.count(None, trapped);
    }

    fn count(&mut self, sum: Option<RaceSum>, amount: i64) {
        *self.counts.entry(sum).or_default() += amount;
    }

    /// Proved bounds on every sum, after at least one round. Those on the rounds hold if no trap can be reached.
    pub fn bounds(&self, escape: &Escape) -> BTreeMap<Option<RaceSum>, Interval> {
        let in_play = IBig::from(size(&self.in_play));
        let bounds = |(&sum, count): (&Option<RaceSum>, &IBig)| {
            let radius =
                &in_play << if sum == Some(RaceSum::Rounds) { escape.mean_bits } else { 0 };
            (
                sum,
                Interval { low: count - &radius, high: count + radius, bits: self.unit_bits }
                    .non_negative(),
            )
        };
        self.counts.iter().map(bounds).collect()
    }

    /// The mass in play is less than the chance 2 to the minus this power.
    pub fn settled_bits(&self) -> usize {
        match size(&self.in_play) {
            0 => usize::MAX,
            size => self.unit_bits.saturating_sub(size.ilog2() as usize + 1),
        }
    }
}

pub(super) fn sum(masses: &[i64]) -> i64 {
    masses.iter().sum()
}

pub(super) fn size(masses: &[i64]) -> i64 {
    masses.iter().map(|mass| mass.abs()).sum()
}
