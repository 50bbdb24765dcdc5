//! The players of a race, who are independent or meet, behind one set of questions.

use std::sync::Arc;

use super::joint::JointRace;
use crate::engine::{certified, exact};
use crate::error::Result;
use crate::model::{JointChain, Lineup, RaceSum};
use crate::number::{Fraction, Interval};
use crate::planner::{Meter, forecast};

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

    /// One name for sums that are equal, so that each is found once.
    pub(super) fn canonical(&self, sum: RaceSum) -> RaceSum {
        match (self, sum) {
            (Self::Independent(lineup), _) => lineup.canonical(sum),
            (_, RaceSum::Outright(seat)) if seat + 1 == self.seats() => RaceSum::Wins(seat),
            _ => sum,
        }
    }

    /// Two who meet, in each other's seats; `None` for those who are independent.
    pub(super) fn exchanged(&self) -> Option<Self> {
        let Self::Meeting(race) = self else { return None };
        let starts: Vec<usize> = race.chain.starts.iter().rev().copied().collect();
        if starts == race.chain.starts {
            return Some(self.clone());
        }
        Some(Self::Meeting(Arc::new(JointRace::new(JointChain { starts, ..race.chain.clone() }))))
    }

    /// Independent players whose race lasts as many turns: these, or one who stands for all who meet.
    pub(super) fn lineup(&self, meter: &Meter) -> Result<Arc<Lineup>> {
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

    /// A sum, or under `None` the chance that nobody finishes.
    pub(super) fn exact(&self, sum: Option<RaceSum>, meter: &Meter) -> Result<Fraction> {
        match (self, sum) {
            (Self::Independent(lineup), Some(sum)) => exact::race::sum(lineup, sum, meter),
            (Self::Independent(lineup), None) => exact::race::nobody(lineup, meter),
            (Self::Meeting(race), _) => race.exact(sum, meter),
        }
    }

    /// The same to within about `2^-bits`, in an interval of the working bits.
    pub(super) fn certified(
        &self,
        sum: Option<RaceSum>,
        bits: usize,
        meter: &Meter,
    ) -> Result<Interval> {
        let working_bits = certified::race::working_bits(bits);
        match (self, sum) {
            (Self::Independent(lineup), Some(sum)) => {
                certified::race::sum(lineup, sum, bits, meter)
            }
            (Self::Independent(lineup), None) => {
                certified::race::nobody(lineup, working_bits, meter)
            }
            (Self::Meeting(race), _) => {
                let bounds = race.certified(sum, bits, meter)?;
                Ok(Interval::between(&bounds.lower(), &bounds.upper(), working_bits))
            }
        }
    }

    /// The work of all of these.
    pub(super) fn certified_forecast(&self, sums: &[Option<RaceSum>], bits: usize) -> f64 {
        let lineup = match self {
            Self::Independent(lineup) => lineup,
            Self::Meeting(race) => {
                return sums
                    .iter()
                    .map(|&sum| race.certified_forecast(sum, bits))
                    .fold(0.0, f64::max);
            }
        };
        let is_known = |&sum: &RaceSum| certified::race::known_sum(lineup, sum, bits).is_some();
        if !sums.iter().flatten().all(is_known) {
            return forecast::certified_race(lineup, bits, sums.contains(&Some(RaceSum::Rounds)));
        }
        if sums.contains(&None) { forecast::nobody(lineup, bits) } else { 0.0 }
    }

    /// In turns.
    pub(super) fn quantiles(&self, levels: &[Fraction], meter: &Meter) -> Result<Vec<Option<u64>>> {
        match self {
            Self::Independent(lineup) => certified::quantiles::quantiles(lineup, levels, meter),
            Self::Meeting(race) => race.quantiles(levels, meter),
        }
    }

    /// The chance that nobody has finished after each round, as floats for statistics.
    pub fn survival_curve(&self, last: u64, negligible: f64, meter: &Meter) -> Result<Vec<f64>> {
        match self {
            Self::Independent(lineup) => {
                certified::race::survival_curve(lineup, last, negligible, meter)
            }
            Self::Meeting(race) => race.survival_curve(last, negligible, meter),
        }
    }
}
