//! Infinite sums, such as those of a race, truncated with a bound on the remaining tail.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::interval::Interval;
use crate::number::Fraction;

/// A player who finishes with probability 1. The race lasts no longer than this player's game, which
/// bounds the number of rounds.
pub struct Pacemaker {
    pub seat: usize,
    /// The player's expected number of turns minus the survival probabilities so far. This equals the
    /// sum of the survival probabilities that are still to come.
    pub rest_of_mean: Interval,
}

/// The sums of a race over the rounds played so far, with bounds on what later rounds can add.
pub struct PartialSums<'a> {
    /// For each player in turn order, the index of that player's entry in the slices of survival probabilities.
    seats: &'a [usize],
    nobody: Interval,
    pacemaker: Option<Pacemaker>,
    wins: Vec<Interval>,
    outright: Vec<Interval>,
    rounds: Interval,
    /// The probability that no player has finished.
    open: Interval,
    /// For each player, the probability that no later player has finished, before and after the latest round.
    later_open_before: Vec<Interval>,
    later_open_after: Vec<Interval>,
    /// For each player, the probability that no other player has finished before that player's turn in
    /// the latest round.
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

    /// Adds one round, given the survival probabilities `before` and `after` it. Returns, for each
    /// player, the probability that no other player has finished before that player's turn.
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
                // Survival probabilities never rise, so the other players' current values bound all their later ones.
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

    /// The probability that the player with index `seat` is the first to reach the goal.
    pub fn wins(&self, seat: usize) -> Interval {
        self.wins[seat].widened(&self.wins_tail)
    }

    /// The probability that the player with index `seat` is the only one to finish in the deciding round.
    pub fn outright(&self, seat: usize) -> Interval {
        self.outright[seat].widened(&self.wins_tail)
    }

    /// The expected value of a player's count, such as the number of snakes taken. `so_far` is the
    /// partial sum, in units of `greatest`, the greatest expected count in one turn. The bound holds
    /// because a player has no more turns left than the race has rounds.
    pub fn count(&self, so_far: &Interval, greatest: &Fraction) -> Interval {
        so_far.widened(self.largest_tail()).scaled(greatest)
    }

    /// The expected number of rounds, or `None` if there is no pacemaker to bound it.
    pub fn rounds(&self) -> Option<Interval> {
        self.pacemaker.is_some().then(|| self.rounds.widened(&self.rounds_tail))
    }
}

/// Bounds the tail of the win probability in every two-player race between two sets of players. The
/// probability that the first player wins in a later round is at most the probability that this player
/// is still to finish, times the second player's survival probability.
pub fn pairs_tail(still_to_finish: &[Interval], survivals: &[Interval]) -> Interval {
    let greatest = |chances: &[Interval]| {
        let greatest = chances.iter().max_by_key(|chance| chance.high());
        greatest.expect("each side has a player").clone().non_negative()
    };
    &greatest(still_to_finish) * &greatest(survivals)
}

/// Bounds the tail of a moment. By the Cauchy–Schwarz inequality, the terms of `E[T^m]` beyond `t` sum
/// to at most the square root of `P(T > t) E[T^(2m)]`.
pub fn moment_tail(survival: &Interval, higher_moment: &Interval) -> Interval {
    (survival * higher_moment).sqrt()
}

/// Theorem 20: bounds on the expected total reward after a horizon of `steps`, if it is provably at most `2^-bits` in
/// size. No state may have a mean of more than `longest_mean` steps, and no reward may exceed `2^reward_bits` in size.
pub fn horizon_tail(
    steps: u64,
    longest_mean: &UBig,
    reward_bits: usize,
    bits: usize,
) -> Option<Interval> {
    let halvings = UBig::from(steps) / (longest_mean * 2_u8);
    let needed = bits + reward_bits + longest_mean.bit_len();
    (halvings >= UBig::from(needed)).then(|| Interval::around(0.into(), &UBig::ONE, bits))
}
