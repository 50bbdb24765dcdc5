//! Every figure of a race, as an integer combination of a few infinite sums.

use std::collections::BTreeMap;

use super::players::Players;
use crate::engine::certified;
use crate::error::Result;
use crate::model::RaceSum;
use crate::number::{Fraction, Interval};
use crate::planner::Meter;
use crate::planner::routes::TwoRoutes;

/// `constant + sum of coefficient * RaceSum`. Under `None` is the chance that nobody finishes.
#[derive(Clone, Debug)]
pub(super) struct Combination {
    players: Players,
    constant: i64,
    coefficients: BTreeMap<Option<RaceSum>, i64>,
}

impl Combination {
    pub fn zero(players: &Players) -> Self {
        Self { players: players.clone(), constant: 0, coefficients: BTreeMap::new() }
    }

    pub fn plus(mut self, coefficient: i64, sum: RaceSum) -> Self {
        *self.coefficients.entry(Some(self.players.canonical(sum))).or_default() += coefficient;
        self
    }

    pub fn plus_constant(self, constant: i64) -> Self {
        Self { constant: self.constant + constant, ..self }
    }

    pub fn plus_nobody(mut self, coefficient: i64) -> Self {
        *self.coefficients.entry(None).or_default() += coefficient;
        self
    }

    /// The wins sum to `1 - nobody`. Where that leaves fewer sums, or for two players the same
    /// one in every figure, the first seat's wins are written by the others'.
    pub fn simplified(mut self) -> Self {
        let seats = self.players.seats();
        let wins = |seat: usize| self.coefficients.get(&Some(RaceSum::Wins(seat))).copied();
        if let Some(first) = wins(0)
            && (seats <= 2 || (0..seats).all(|seat| wins(seat).is_some()))
        {
            self = self.plus_constant(first).plus_nobody(-first);
            for seat in 0..seats {
                self = self.plus(-first, RaceSum::Wins(seat));
            }
        }
        self.coefficients.retain(|_, coefficient| *coefficient != 0);
        self
    }
}

impl TwoRoutes for Combination {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        let mut total = Fraction::from(self.constant);
        for (&sum, &coefficient) in &self.coefficients {
            total += self.players.exact(sum, meter)? * Fraction::from(coefficient);
        }
        Ok(total)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        let mut total = Interval::of(&self.constant.into(), certified::race::working_bits(bits));
        // The rounds are last in order. They are asked for first, since their pass finds all the others.
        for (&sum, &coefficient) in self.coefficients.iter().rev() {
            total +=
                &self.players.certified(sum, bits, meter)?.scaled(&Fraction::from(coefficient));
        }
        Ok(total)
    }

    fn certified_forecast(&self, bits: usize) -> f64 {
        let sums: Vec<Option<RaceSum>> = self.coefficients.keys().copied().collect();
        self.players.certified_forecast(&sums, bits)
    }
}
