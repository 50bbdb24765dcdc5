//! The independent players of a race, and the sums from which all results of the race are computed.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::hitting_time::HittingTime;
use crate::number::Fraction;
use crate::proof::Interval;

/// A sum over the rounds `t` of a race. The player with index `j` finishes in round `t` with probability
/// `p[j](t)`, and finishes later or never with probability `S[j](t)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RaceSum {
    /// The probability that player `k` wins. Its term is `p[k](t)`, times `S[j](t)` for the players before
    /// `k` and `S[j](t - 1)` for the players after `k`.
    Wins(usize),
    /// The probability that player `k` wins and nobody else finishes in the same round. Its term is
    /// `p[k](t)`, times `S[j](t)` for all other players.
    Outright(usize),
    /// The expected number of rounds. Its term is the product of all `S[j](t - 1)`.
    Rounds,
    /// The probability that nobody ever finishes. This is not a sum, but the limit of the product of all `S[j](t)`.
    Nobody,
}

#[derive(Debug)]
pub(crate) struct Lineup {
    /// The distinct hitting times of the players. Identical players share one entry.
    pub players: Vec<HittingTime>,
    /// For each player in order of play, the index of that player's hitting time in `players`.
    pub seats: Vec<usize>,
    /// The sums that the exact engine has found.
    pub exact_sums: Mutex<BTreeMap<RaceSum, Fraction>>,
    /// The sums that the certified engine has found, at the latest precision.
    pub enclosed_sums: Mutex<BTreeMap<RaceSum, Interval>>,
}

impl Lineup {
    pub fn new(seated: impl IntoIterator<Item = HittingTime>) -> Self {
        let mut players: Vec<HittingTime> = Vec::new();
        let mut seats = Vec::new();
        for player in seated {
            if let Some(alike) = players.iter().position(|known| known.same_as(&player)) {
                seats.push(alike);
            } else {
                seats.push(players.len());
                players.push(player);
            }
        }
        Self { players, seats, exact_sums: Mutex::default(), enclosed_sums: Mutex::default() }
    }

    pub fn player_in(&self, seat: usize) -> &HittingTime {
        &self.players[self.seats[seat]]
    }

    /// The index of the first player who finishes with probability 1.
    pub fn sure_seat(&self) -> Option<usize> {
        (0..self.seats.len()).find(|&seat| self.player_in(seat).is_finite())
    }

    /// Maps sums that are equal by symmetry to one representative, so that their value is computed only once.
    pub fn canonical(&self, sum: RaceSum) -> RaceSum {
        let RaceSum::Outright(seat) = sum else { return sum };
        let last = self.seats.len() - 1;
        if self.seats[seat] == self.seats[last] {
            // Nobody moves after the last player, so every win of that player is outright.
            return RaceSum::Wins(last);
        }
        let first_alike = self.seats.iter().position(|&player| player == self.seats[seat]);
        RaceSum::Outright(first_alike.expect("the seat itself is alike"))
    }
}
