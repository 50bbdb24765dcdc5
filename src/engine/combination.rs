//! Every figure of a race, as an integer combination of a few infinite sums.

use std::collections::BTreeMap;

use super::certified::race::working_bits;
use super::players::Players;
use crate::budget::Meter;
use crate::error::Result;
use crate::model::RaceSum;
use crate::number::Fraction;
use crate::proof::Interval;

/// `constant + sum of coefficient * RaceSum`.
#[derive(Clone, Debug)]
pub(crate) struct Combination {
    players: Players,
    constant: i64,
    coefficients: BTreeMap<RaceSum, i64>,
}

impl Combination {
    pub fn zero(players: &Players) -> Self {
        Self { players: players.clone(), constant: 0, coefficients: BTreeMap::new() }
    }

    pub fn plus(mut self, coefficient: i64, sum: RaceSum) -> Self {
        *self.coefficients.entry(self.players.canonical(sum)).or_default() += coefficient;
        self
    }

    pub fn plus_constant(self, constant: i64) -> Self {
        Self { constant: self.constant + constant, ..self }
    }

    /// The wins sum to `1 - nobody`. Where that leaves fewer sums, or for two players the same
    /// one in every figure, the first seat's wins are written by the others'.
    pub fn simplified(mut self) -> Self {
        let seats = self.players.seats();
        let wins = |seat: usize| self.coefficients.get(&RaceSum::Wins(seat)).copied();
        if let Some(first) = wins(0)
            && (seats <= 2 || (0..seats).all(|seat| wins(seat).is_some()))
        {
            self = self.plus_constant(first).plus(-first, RaceSum::Nobody);
            for seat in 0..seats {
                self = self.plus(-first, RaceSum::Wins(seat));
            }
        }
        self.coefficients.retain(|_, coefficient| *coefficient != 0);
        self
    }

    pub fn fraction(&self, meter: &Meter) -> Result<Fraction> {
        let mut total = Fraction::from(self.constant);
        for (&sum, &coefficient) in &self.coefficients {
            total += self.players.exact(sum, meter)? * coefficient;
        }
        Ok(total)
    }

    pub fn interval(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        let mut total = Interval::of(&self.constant.into(), working_bits(bits));
        // The rounds come after the seats' sums in order. They are asked for before them, since
        // their pass finds all the others.
        for (&sum, &coefficient) in self.coefficients.iter().rev() {
            total += &self.players.certified(sum, bits, meter)?.scaled(&coefficient.into());
        }
        Ok(total)
    }
}
