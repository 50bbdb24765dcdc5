//! The independent players of a race, and the sums that all its figures are made of.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::hitting_time::HittingTime;
use crate::number::Fraction;
use crate::proof::Interval;

/// A sum over rounds `t`, where seat `j` finishes on round `t` with the chance `p[j](t)`, and later
/// or never with the chance `S[j](t)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RaceSum {
    /// `p[k](t)`, times `S[j](t)` for the seats before `k` and `S[j](t - 1)` for those after.
    Wins(usize),
    /// `p[k](t)`, times `S[j](t)` for all other seats.
    Outright(usize),
    /// The product of all `S[j](t - 1)`: the mean number of rounds.
    Rounds,
    /// The limit of that product: the chance that nobody ever finishes.
    Nobody,
}

#[derive(Debug)]
pub(crate) struct Lineup {
    /// No two are alike.
    pub players: Vec<HittingTime>,
    /// The player in each seat.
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

    /// The first seat whose player finishes with probability 1.
    pub fn sure_seat(&self) -> Option<usize> {
        (0..self.seats.len()).find(|&seat| self.player_in(seat).is_finite())
    }

    /// One name for sums that are equal by symmetry, so that each is found once.
    pub fn canonical(&self, sum: RaceSum) -> RaceSum {
        let RaceSum::Outright(seat) = sum else { return sum };
        let last = self.seats.len() - 1;
        if self.seats[seat] == self.seats[last] {
            // The last seat can win only outright.
            return RaceSum::Wins(last);
        }
        let first_alike = self.seats.iter().position(|&player| player == self.seats[seat]);
        RaceSum::Outright(first_alike.expect("the seat itself is alike"))
    }
}
