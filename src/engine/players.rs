//! One interface to the players of a race, whether they are independent or their pieces interact when they meet.

use std::sync::Arc;

use super::joint::race::JointRace;
use super::{certified, exact};
use crate::budget::Meter;
use crate::error::Result;
use crate::model::{JointChain, Lineup, RaceSum};
use crate::number::Fraction;
use crate::proof::Interval;

#[derive(Clone, Debug)]
pub(crate) enum Players {
    Independent(Arc<Lineup>),
    Meeting(Arc<JointRace>),
}

impl Players {
    pub fn seats(&self) -> usize {
        match self {
            Self::Independent(lineup) => lineup.seats.len(),
            Self::Meeting(race) => race.chain.seats(),
        }
    }

    /// Maps sums that are equal to one representative, so that their value is computed only once.
    pub fn canonical(&self, sum: RaceSum) -> RaceSum {
        match (self, sum) {
            (Self::Independent(lineup), _) => lineup.canonical(sum),
            (_, RaceSum::Outright(seat)) if seat + 1 == self.seats() => RaceSum::Wins(seat),
            _ => sum,
        }
    }

    /// The race of two interacting players with their order of play exchanged. Returns `None` for independent
    /// players.
    pub fn exchanged(&self) -> Option<Self> {
        let Self::Meeting(race) = self else { return None };
        let starts: Vec<usize> = race.chain.starts.iter().rev().copied().collect();
        if starts == race.chain.starts {
            return Some(self.clone());
        }
        Some(Self::Meeting(Arc::new(JointRace::new(JointChain { starts, ..race.chain.clone() }))))
    }

    /// A lineup of independent players whose race lasts as many turns as this race. Independent players are
    /// returned as they are. Interacting players are replaced by a single player, who takes the turns of them
    /// all.
    pub fn lineup(&self, meter: &Meter) -> Result<Arc<Lineup>> {
        match self {
            Self::Independent(lineup) => Ok(Arc::clone(lineup)),
            Self::Meeting(race) => Ok(Arc::new(Lineup::new([race.turns(meter)?.clone()]))),
        }
    }

    pub fn surely_end(&self, meter: &Meter) -> Result<bool> {
        match self {
            Self::Independent(lineup) => Ok(lineup.sure_seat().is_some()),
            Self::Meeting(race) => race.surely_ends(meter),
        }
    }

    pub fn exact(&self, sum: RaceSum, meter: &Meter) -> Result<Fraction> {
        match self {
            Self::Independent(lineup) => exact::race::sum(lineup, sum, meter),
            Self::Meeting(race) => race.exact(sum, meter),
        }
    }

    /// Bounds on a sum, about `2^-bits` wide.
    pub fn certified(&self, sum: RaceSum, bits: usize, meter: &Meter) -> Result<Interval> {
        match self {
            Self::Independent(lineup) => certified::race::sum(lineup, sum, bits, meter),
            Self::Meeting(race) => race.certified(sum, bits, meter),
        }
    }

    /// The quantile of the length of the race at each level, in turns, or `None` for a level that is never reached.
    pub fn quantiles(&self, levels: &[Fraction], meter: &Meter) -> Result<Vec<Option<u64>>> {
        match self {
            Self::Independent(lineup) => certified::quantiles::quantiles(lineup, levels, meter),
            Self::Meeting(race) => race.quantiles(levels, meter),
        }
    }

    /// The probability that nobody has finished after each round, as floats for statistics.
    pub fn survival_curve(&self, last: u64, negligible: f64, meter: &Meter) -> Result<Vec<f64>> {
        match self {
            Self::Independent(lineup) => {
                certified::length::survival_curve(lineup, last, negligible, meter)
            }
            Self::Meeting(race) => race.survival_curve(last, negligible, meter),
        }
    }
}
