//! Every figure of a race as an integer combination of a few infinite sums.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use num_traits::Zero;

use super::{certified, exact};
use crate::chain::Length;
use crate::error::Result;
use crate::figure::Source;
use crate::number::{Fraction, Interval};
use crate::threads::lock;
use crate::work::Meter;

/// A sum over rounds `t`, where seat `j` finishes on round `t` with chance `p[j](t)` and later with `S[j](t)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sum {
    /// `p[k](t)`, times `S[j](t)` for the seats before `k` and `S[j](t - 1)` for those after.
    Wins(usize),
    /// `p[k](t)`, times `S[j](t)` for all other seats.
    Outright(usize),
    /// The product of all `S[j](t - 1)`: the mean number of rounds.
    Rounds,
}

/// The players of a race, and the sums found so far.
#[derive(Debug)]
pub(super) struct Field {
    /// No two are alike.
    pub players: Vec<Length>,
    /// The player in each seat.
    pub seats: Vec<usize>,
    exact: Mutex<BTreeMap<Sum, Fraction>>,
    enclosed: Mutex<BTreeMap<Sum, Interval>>,
}

impl Field {
    pub fn new(seated: Vec<Length>) -> Self {
        let mut players: Vec<Length> = Vec::new();
        let seat = |player: Length| {
            players.iter().position(|known| known.same_as(&player)).unwrap_or_else(|| {
                players.push(player);
                players.len() - 1
            })
        };
        let seats = seated.into_iter().map(seat).collect();
        Self { players, seats, exact: Mutex::default(), enclosed: Mutex::default() }
    }

    pub fn nobody(&self, meter: &Meter) -> Result<Fraction> {
        if self.sure_seat().is_some() {
            return Ok(Fraction::zero());
        }
        let seats = |player: usize| self.seats.iter().filter(|&&seated| seated == player).count();
        self.players
            .iter()
            .enumerate()
            .map(|(player, length)| Ok(length.never(meter)?.pow(seats(player))))
            .product()
    }

    /// A seat whose player surely finishes.
    pub fn sure_seat(&self) -> Option<usize> {
        self.seats.iter().position(|&player| self.players[player].is_sure())
    }

    /// One name for sums that are equal, so that each is found once.
    fn canonical(&self, sum: Sum) -> Sum {
        let last = self.seats.len() - 1;
        match sum {
            Sum::Outright(seat) if self.seats[seat] == self.seats[last] => Sum::Wins(last),
            Sum::Outright(seat) => Sum::Outright(
                self.seats.iter().position(|&player| player == self.seats[seat]).unwrap_or(seat),
            ),
            other => other,
        }
    }
}

/// `constant + nobody * P(nobody finishes) + sum of coefficient * Sum`.
#[derive(Clone, Debug)]
pub(super) struct Question {
    field: Arc<Field>,
    constant: i64,
    nobody: i64,
    terms: BTreeMap<Sum, i64>,
}

impl Question {
    pub fn new(
        field: &Arc<Field>,
        constant: i64,
        nobody: i64,
        terms: impl IntoIterator<Item = (i64, Sum)>,
    ) -> Self {
        let mut question =
            Self { field: Arc::clone(field), constant, nobody, terms: BTreeMap::new() };
        for (coefficient, sum) in terms {
            *question.terms.entry(field.canonical(sum)).or_default() += coefficient;
        }
        // The wins sum to 1 - nobody. Where that leaves fewer sums, or for two players the same
        // one in every question, the first seat's is written by the others.
        let seats = field.seats.len();
        let every_seat = (0..seats).all(|seat| question.terms.contains_key(&Sum::Wins(seat)));
        if let Some(&first) = question.terms.get(&Sum::Wins(0)).filter(|_| seats <= 2 || every_seat)
        {
            (question.constant, question.nobody) = (constant + first, nobody - first);
            (0..seats)
                .for_each(|seat| *question.terms.entry(Sum::Wins(seat)).or_default() -= first);
        }
        question.terms.retain(|_, coefficient| *coefficient != 0);
        question
    }

    fn known_part(&self, meter: &Meter) -> Result<Fraction> {
        let nobody = if self.nobody == 0 { Fraction::zero() } else { self.field.nobody(meter)? };
        Ok(nobody * Fraction::from(self.nobody) + Fraction::from(self.constant))
    }
}

impl Source for Question {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        let mut total = self.known_part(meter)?;
        for (&sum, &coefficient) in &self.terms {
            if !lock(&self.field.exact).contains_key(&sum) {
                let found = exact::sums(&self.field, sum, meter)?;
                lock(&self.field.exact).extend(found);
            }
            let value = lock(&self.field.exact)[&sum].clone();
            total += value * Fraction::from(coefficient);
        }
        Ok(total)
    }

    fn enclose(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        let working = certified::working_bits(bits);
        let mut total = Interval::of(&self.known_part(meter)?, working);
        // The last sum in order is the rounds, which not every pass finds.
        for (sum, &coefficient) in self.terms.iter().rev() {
            let known =
                lock(&self.field.enclosed).get(sum).filter(|known| known.bits >= working).cloned();
            let value = match known {
                Some(value) => value,
                None => {
                    let found = certified::sums(&self.field, bits, *sum == Sum::Rounds, meter)?;
                    lock(&self.field.enclosed).extend(found.clone());
                    found[sum].clone()
                }
            };
            total += &value.coarsened(working).scaled(&Fraction::from(coefficient));
        }
        Ok(total)
    }

    fn work(&self, bits: usize, meter: &Meter) -> Result<f64> {
        if self.terms.keys().all(|sum| lock(&self.field.exact).contains_key(sum)) {
            return Ok(f64::INFINITY);
        }
        let enclosed = |sum: &Sum| {
            lock(&self.field.enclosed)
                .get(sum)
                .is_some_and(|known| known.bits >= certified::working_bits(bits))
        };
        if self.terms.keys().all(enclosed) {
            Ok(0.0)
        } else {
            certified::work(&self.field, bits, meter)
        }
    }
}
