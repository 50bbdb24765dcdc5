//! Every figure of a race, as an integer combination of a few infinite sums.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::engine::{certified, exact};
use crate::error::Result;
use crate::model::{Lineup, RaceSum};
use crate::number::{Fraction, Interval};
use crate::planner::routes::TwoRoutes;
use crate::planner::{Meter, forecast};

/// `constant + nobody * P(nobody finishes) + sum of coefficient * RaceSum`.
#[derive(Clone, Debug)]
pub(super) struct Combination {
    lineup: Arc<Lineup>,
    constant: i64,
    nobody: i64,
    coefficients: BTreeMap<RaceSum, i64>,
}

impl Combination {
    pub fn zero(lineup: &Arc<Lineup>) -> Self {
        Self { lineup: Arc::clone(lineup), constant: 0, nobody: 0, coefficients: BTreeMap::new() }
    }

    pub fn plus(mut self, coefficient: i64, sum: RaceSum) -> Self {
        *self.coefficients.entry(self.lineup.canonical(sum)).or_default() += coefficient;
        self
    }

    pub fn plus_constant(self, constant: i64) -> Self {
        Self { constant: self.constant + constant, ..self }
    }

    pub fn plus_nobody(self, coefficient: i64) -> Self {
        Self { nobody: self.nobody + coefficient, ..self }
    }

    /// The wins sum to `1 - nobody`. Where that leaves fewer sums, or for two players the same
    /// one in every figure, the first seat's wins are written by the others'.
    pub fn simplified(mut self) -> Self {
        let seats = self.lineup.seats.len();
        let has_every_seat =
            (0..seats).all(|seat| self.coefficients.contains_key(&RaceSum::Wins(seat)));
        if let Some(&first) = self.coefficients.get(&RaceSum::Wins(0))
            && (seats <= 2 || has_every_seat)
        {
            self = self.plus_constant(first).plus_nobody(-first);
            for seat in 0..seats {
                self = self.plus(-first, RaceSum::Wins(seat));
            }
        }
        self.coefficients.retain(|_, coefficient| *coefficient != 0);
        self
    }

    /// The part that takes no infinite sum.
    fn exact_part(&self, meter: &Meter) -> Result<Fraction> {
        let constant = Fraction::from(self.constant);
        if self.nobody == 0 {
            return Ok(constant);
        }
        Ok(constant + exact::race::nobody(&self.lineup, meter)? * Fraction::from(self.nobody))
    }
}

impl TwoRoutes for Combination {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        let mut total = self.exact_part(meter)?;
        for (&sum, &coefficient) in &self.coefficients {
            total += exact::race::sum(&self.lineup, sum, meter)? * Fraction::from(coefficient);
        }
        Ok(total)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        let working_bits = certified::race::working_bits(bits);
        let mut total = Interval::of(&self.constant.into(), working_bits);
        if self.nobody != 0 {
            total += &certified::race::nobody(&self.lineup, working_bits, meter)?
                .scaled(&self.nobody.into());
        }
        // The rounds are last in order. They are asked for first, since their pass finds all the others.
        for (&sum, &coefficient) in self.coefficients.iter().rev() {
            let bounds = certified::race::sum(&self.lineup, sum, bits, meter)?;
            total += &bounds.scaled(&Fraction::from(coefficient));
        }
        Ok(total)
    }

    fn certified_forecast(&self, bits: usize) -> f64 {
        let is_known =
            |&sum: &RaceSum| certified::race::known_sum(&self.lineup, sum, bits).is_some();
        if !self.coefficients.keys().all(is_known) {
            let with_rounds = self.coefficients.contains_key(&RaceSum::Rounds);
            return forecast::certified_race(&self.lineup, bits, with_rounds);
        }
        if self.nobody == 0 { 0.0 } else { forecast::nobody(&self.lineup, bits) }
    }
}
