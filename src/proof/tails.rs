//! The infinite sums of a race, cut short with a bound on what is left.

use super::interval::Interval;
use crate::number::Fraction;

/// A seat that surely finishes. The race lasts no longer than it does, which bounds the rounds.
pub struct Pacemaker {
    pub seat: usize,
    /// Its mean, less its survival probabilities so far: the sum of those still to come.
    pub rest_of_mean: Interval,
}

/// Every sum over the rounds played, and bounds on what later rounds can add.
pub struct PartialSums<'a> {
    /// The player in each seat.
    seats: &'a [usize],
    nobody: Interval,
    pacemaker: Option<Pacemaker>,
    wins: Vec<Interval>,
    outright: Vec<Interval>,
    rounds: Interval,
    /// The chance that no seat has finished.
    open: Interval,
    /// For each seat, the chance that no later seat has finished, before and after the latest round.
    later_open_before: Vec<Interval>,
    later_open_after: Vec<Interval>,
    /// For each seat, the chance that no other has finished before its turn of the latest round.
    others_open: Vec<Interval>,
    wins_tail: Interval,
    rounds_tail: Interval,
}

impl<'a> PartialSums<'a> {
    pub fn new(seats: &'a [usize], nobody: Interval, pacemaker: Option<Pacemaker>) -> Self {
        let zero = Interval::integer(0, nobody.bits());
        let one = Interval::integer(1, nobody.bits());
        Self {
            seats,
            nobody,
            pacemaker,
            wins: vec![zero.clone(); seats.len()],
            outright: vec![zero.clone(); seats.len()],
            rounds: zero.clone(),
            open: one.clone(),
            later_open_before: vec![one.clone(); seats.len()],
            later_open_after: vec![one.clone(); seats.len()],
            others_open: vec![one.clone(); seats.len()],
            wins_tail: one,
            rounds_tail: zero,
        }
    }

    pub fn largest_tail(&self) -> &Interval {
        std::cmp::max_by_key(&self.rounds_tail, &self.wins_tail, |tail| tail.high())
    }

    /// Takes each player's survival probability before and after the round. Returns, for each seat, the
    /// chance that no other has finished before its turn.
    pub fn add_round(&mut self, before: &[Interval], after: &[Interval]) -> &[Interval] {
        self.rounds += &self.open;
        std::mem::swap(&mut self.later_open_before, &mut self.later_open_after);
        for seat in (1..self.seats.len()).rev() {
            let survival = &after[self.seats[seat]];
            self.later_open_after[seat - 1] = &self.later_open_after[seat] * survival;
        }

        let mut earlier_open = Interval::integer(1, self.nobody.bits());
        for (seat, &player) in self.seats.iter().enumerate() {
            let before = &before[player];
            let after = &after[player];
            let finishes_now = (before - after).non_negative();
            let first_this_round = &earlier_open * &finishes_now;
            self.others_open[seat] = &earlier_open * &self.later_open_before[seat];
            self.wins[seat] += &(&finishes_now * &self.others_open[seat]);
            self.outright[seat] += &(&first_this_round * &self.later_open_after[seat]);

            if let Some(pacemaker) = &mut self.pacemaker
                && pacemaker.seat == seat
            {
                // No survival probability rises, so the others' present ones bound all their later ones.
                pacemaker.rest_of_mean = (&pacemaker.rest_of_mean - before).non_negative();
                let others_open = &earlier_open * &self.later_open_after[seat];
                self.rounds_tail = &others_open * &pacemaker.rest_of_mean;
            }
            earlier_open = &earlier_open * after;
        }
        self.open = earlier_open;
        self.wins_tail = &self.open - &self.nobody;
        &self.others_open
    }

    /// The chance that a seat is first home.
    pub fn wins(&self, seat: usize) -> Interval {
        self.wins[seat].widened(&self.wins_tail)
    }

    /// The chance that a seat finishes alone in the deciding round.
    pub fn outright(&self, seat: usize) -> Interval {
        self.outright[seat].widened(&self.wins_tail)
    }

    /// The mean of a seat's count, such as its snakes, given the sum `so_far` in units of the `greatest`
    /// mean count of one turn. A seat has no more turns to come than the race has rounds.
    pub fn count(&self, so_far: &Interval, greatest: &Fraction) -> Interval {
        so_far.widened(self.largest_tail()).scaled(greatest)
    }

    /// The mean rounds, if there is a pacemaker.
    pub fn rounds(&self) -> Option<Interval> {
        self.pacemaker.is_some().then(|| self.rounds.widened(&self.rounds_tail))
    }
}

/// The chance that a race of two is yet won by the first is at most the first's chance still to
/// finish, times the second's survival probability. This bounds that for all pairs of some players.
pub fn pairs_tail(still_to_finish: &[Interval], survivals: &[Interval]) -> Interval {
    let greatest = |chances: &[Interval]| {
        let greatest = chances.iter().max_by_key(|chance| chance.high());
        greatest.expect("each side has a player").clone().non_negative()
    };
    &greatest(still_to_finish) * &greatest(survivals)
}

/// The terms of `E[T^m]` past `t` sum to at most the root of `P(T > t) E[T^(2m)]`, by the
/// Cauchy–Schwarz inequality.
pub fn moment_tail(survival: &Interval, higher_moment: &Interval) -> Interval {
    (survival * higher_moment).sqrt()
}
