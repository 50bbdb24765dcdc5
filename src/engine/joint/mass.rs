//! The probability distribution of a race as integer units of *mass*, which are pushed forward until almost
//! none is left in play.
//!
//! The first player's piece is the *leader*. Its place is the most significant digit in every stage, which
//! cuts the other players' stages into *slabs*, one for each place of the leader. A *pass* plays the slabs in
//! order of square, as Gauss–Seidel iteration does. One pass therefore carries mass through many rounds,
//! until the leader falls back.

use std::collections::BTreeMap;
use std::iter::repeat_n;
use std::ops::Range;

use dashu_int::IBig;

use super::escape::{Escape, take_trapped};
use super::push::{Slab, sweep, sweep_column, sweep_row};
use super::tiles::{Occupants, WordTrack, add_multiple, sweep_work};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::model::{JointChain, RaceSum, Track};
use crate::proof::Interval;
use crate::proof::mass::{check_conserved, enclose, size};

/// The mass in play is kept near `2^MASS_BITS`, which leaves room in a machine word for sums of masses.
pub(super) const MASS_BITS: usize = 60;

/// The number of times that a pass repeats the points near the goal at its end. A leader that waits for an
/// exact roll does not advance, so those points need more turns.
const EXTRA_TURNS: usize = 2;

/// The read-only data that every sweep needs.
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

    /// The range of the mass array that holds the stage of the given player's turn. These stages come first
    /// in the array.
    fn turn_stage(&self, seat: usize) -> Range<usize> {
        let size = self.stage_size(self.chain.seats());
        seat * size..(seat + 1) * size
    }

    /// The range of the mass array for a round that `winner` has already decided, and in which `pieces`
    /// pieces have yet to move. These stages follow the stages of the players' turns.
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

/// The leader's points, in the order in which a pass plays them.
fn schedule(track: &Track) -> impl Iterator<Item = usize> {
    let near_goal = track.places().saturating_sub(track.most_moves());
    let first_near =
        track.order.iter().position(|&point| (near_goal..track.places()).contains(&point));
    let last_stretch = &track.order[first_near.expect("there is a place")..];
    track.order.iter().chain(repeat_n(last_stretch, EXTRA_TURNS).flatten()).copied()
}

/// The work of one pass.
pub fn pass_work(chain: &JointChain) -> Work {
    slab_work(chain) * schedule(&chain.track).filter(|&point| point < chain.track.places()).count()
}

/// The work of one turn of every player, with the leader on one given place.
fn slab_work(chain: &JointChain) -> Work {
    sweep_work(chain, chain.layouts() / chain.track.places() * chain.track.points()) * chain.seats()
}

/// A partly played race. Each result of the race equals its count so far, plus the same result for the mass
/// that is still in play.
#[derive(Clone, Debug)]
pub struct Mass {
    /// The mass in each state of every stage. After an extrapolation, some entries are negative.
    pub(super) in_play: Vec<i64>,
    counts: BTreeMap<RaceSum, IBig>,
    /// The mass for which a player has won and a later player has also finished in the same round.
    tied: IBig,
    /// The probability 1 is represented by `2^unit_bits`.
    pub(super) unit_bits: usize,
}

impl Mass {
    pub fn at_start(course: Course) -> Self {
        let mut in_play = vec![0; course.size()];
        in_play[course.chain.start()] = 1 << MASS_BITS;
        Self { in_play, counts: BTreeMap::new(), tied: IBig::ZERO, unit_bits: MASS_BITS }
    }

    /// Plays one pass. `occupants` must cover all layouts.
    pub(super) fn play_pass(
        &mut self,
        course: Course,
        occupants: &Occupants,
        meter: &Meter,
    ) -> Result<()> {
        let seats = course.chain.seats();
        let places = course.track.places();
        let slab_sweep = slab_work(course.chain);
        // The mass that each player wins, indexed by the layout of the pieces other than that player's and
        // the leader.
        let mut won = vec![vec![0; course.chain.layouts() / places]; seats];
        won[0] = vec![0; course.chain.layouts()];
        for point in schedule(&course.chain.track) {
            if point < places {
                meter.spend(slab_sweep)?;
                for (seat, won) in won.iter_mut().enumerate().skip(1) {
                    add_multiple(won, 1, &self.play_slab(course, seat, point)?);
                }
            }
            let [stage, next] = self.stages_from(course, 0);
            let rounds = sweep_row(course.track, point, occupants, stage, next, &mut won[0]);
            self.count(RaceSum::Rounds, rounds);
        }
        for (seat, won) in won.into_iter().enumerate() {
            self.count(RaceSum::Wins(seat), sum(&won));
            self.close_round(course, seat, won, meter)?;
        }
        self.remove_trapped(course);
        Ok(())
    }

    /// Plays the turn of a player other than the first, with the leader on `place`, and returns the mass that
    /// wins. Mass that rolls again waits for the next pass if its move led to an earlier point or met a
    /// piece.
    fn play_slab(&mut self, course: Course, seat: usize, place: usize) -> Result<Vec<i64>> {
        let seats = course.chain.seats();
        let places = course.track.places();
        let [stage, mut next] = self.stages_from(course, seat);
        if seats == 2 {
            return Ok(vec![sweep_column(course.track, place, stage, next)]);
        }
        if seat == seats - 1 {
            // The slabs of the leader's stage are its rows, and a turn can begin only in the row of a place.
            next = &mut next[..places * course.chain.layouts()];
        }
        sweep(course.track, seats as u32 - 1, Slab { index: place, count: places }, stage, next)
    }

    /// The stages of the given player and of the next player.
    fn stages_from(&mut self, course: Course, seat: usize) -> [&mut [i64]; 2] {
        let next = (seat + 1) % course.chain.seats();
        let stages = [seat, next].map(|seat| course.turn_stage(seat));
        self.in_play.get_disjoint_mut(stages).expect("there are several seats")
    }

    /// Lets the players after `winner` complete the round, to find whether the win is outright or tied.
    /// Pieces that have already moved no longer matter, and they are the last digits of a layout.
    fn close_round(
        &mut self,
        course: Course,
        winner: usize,
        mut alone: Vec<i64>,
        meter: &Meter,
    ) -> Result<()> {
        let places = course.track.places();
        for pieces in (1..course.chain.seats() - winner).rev() {
            let stage = &mut self.in_play[course.closing_stage(winner, pieces)];
            meter.spend(sweep_work(course.chain, stage.len()))?;
            let layouts = places.pow(pieces as u32);
            for (mass, alike) in stage.iter_mut().zip(alone.chunks(alone.len() / layouts)) {
                *mass += sum(alike);
            }
            alone = vec![0; layouts];
            self.tied +=
                sum(&sweep(course.track, pieces as u32 - 1, Slab::WHOLE, stage, &mut alone)?);
        }
        self.count(RaceSum::Outright(winner), sum(&alone));
        Ok(())
    }

    fn remove_trapped(&mut self, course: Course) {
        let traps = &course.escape.traps;
        let places = course.track.places();
        let mut trapped = take_trapped(&mut self.in_play[course.turn_stage(0)], traps);
        for seat in 1..course.chain.seats() {
            // `traps` is indexed by the pieces in order of play. In that index the leader's digit has the
            // place value `run`.
            let run = places.pow(seat as u32 - 1);
            let stage = &mut self.in_play[course.turn_stage(seat)];
            let slab_size = stage.len() / places;
            for (index, traps) in traps.chunks(run).enumerate() {
                let first = index % places * slab_size + index / places * run;
                trapped += take_trapped(&mut stage[first..][..run], traps);
            }
        }
        self.count(RaceSum::Nobody, trapped);
    }

    fn count(&mut self, sum: RaceSum, amount: i64) {
        *self.counts.entry(sum).or_default() += amount;
    }

    /// Certified bounds on every sum. At least one pass must have been played. The bounds on the expected
    /// number of rounds are valid only if no trap can be reached.
    pub fn bounds(&self, course: Course) -> Result<BTreeMap<RaceSum, Interval>> {
        let total = |sum: fn(usize) -> RaceSum| -> IBig {
            (0..course.chain.seats()).map(|seat| &self.counts[&sum(seat)]).sum()
        };
        let won = total(RaceSum::Wins);
        let (turns, closing) = self.in_play.split_at(course.chain.states());
        check_conserved(
            &(IBig::ONE << self.unit_bits),
            &(&won + &self.counts[&RaceSum::Nobody]),
            turns,
        )?;
        check_conserved(&won, &(total(RaceSum::Outright) + &self.tied), closing)?;

        let in_play = size(&self.in_play);
        let bounds = |(&sum, count): (&RaceSum, &IBig)| {
            let value_bits = if sum == RaceSum::Rounds { course.escape.mean_bits } else { 0 };
            (sum, enclose(count, in_play, value_bits, self.unit_bits))
        };
        Ok(self.counts.iter().map(bounds).collect())
    }

    /// Every count, including the tied mass. The order is fixed once at least one pass has been played.
    pub(super) fn all_counts(&mut self) -> impl Iterator<Item = &mut IBig> {
        self.counts.values_mut().chain([&mut self.tied])
    }

    /// A number of bits `b` such that the mass still in play is less than a probability of `2^-b`.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;
    use crate::model::{Meeting, Move, Next};

    /// Two players on a track of two places. A coin toss decides whether a piece stays or advances, and a
    /// piece that is met on the second place goes back to the first.
    fn two_who_bump() -> JointChain {
        let step =
            |next: Next, meeting: Option<Meeting>| Move { next, meeting, weight: 1_u8.into() };
        let bump = Some(Meeting { place: 1, sends_to: 0 });
        let moves = vec![
            vec![step(Next::Rests(0), None), step(Next::Rests(1), bump)],
            vec![step(Next::Rests(1), None), step(Next::Wins, None)],
        ];
        let track =
            Track { first_places: vec![0, 1], moves, order: vec![0, 1], total: 2_u8.into() };
        JointChain::new(track.into(), vec![0, 0]).unwrap()
    }

    #[test]
    fn a_sweep_that_loses_or_gains_one_unit_anywhere_gives_an_error() {
        let meter = Meter::unlimited();
        let chain = two_who_bump();
        let track = WordTrack::of(&chain).unwrap();
        let escape = Escape::of(&chain, &track, &meter).unwrap();
        let course = Course { chain: &chain, track: &track, escape: &escape };
        let occupants = Occupants::of(&track, 0..chain.layouts(), 1);
        let mut sound = Mass::at_start(course);
        sound.play_pass(course, &occupants, &meter).unwrap();
        assert!(sound.bounds(course).is_ok());
        for (state, change) in (0..course.size()).zip([1, -1].into_iter().cycle()) {
            let mut mass = sound.clone();
            mass.in_play[state] += change;
            mass.play_pass(course, &occupants, &meter).unwrap();
            assert!(matches!(mass.bounds(course), Err(Error::CheckFailed { .. })), "state {state}");
        }
    }
}
