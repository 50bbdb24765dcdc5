//! Every result of a race, expressed as an integer combination of a few infinite sums.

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

    /// Simplifies the combination, using the fact that the win probabilities sum to `1 - nobody`. The first
    /// player's win probability is rewritten in terms of the others if that leaves fewer sums. With two
    /// players it is always rewritten, so that every result needs the same sum.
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
        // `Rounds` sorts after the players' sums. Iterating in reverse asks for it before them, because the
        // pass that computes it also finds all the others.
        for (&sum, &coefficient) in self.coefficients.iter().rev() {
            total += &self.players.certified(sum, bits, meter)?.scaled(&coefficient.into());
        }
        Ok(total)
    }
}
