//! The probability of finishing, and the moments of a [`Length`].

use super::{Length, Subject};
use crate::budget::{Budget, Meter};
use crate::engine::exact::moments::Statistic;
use crate::engine::{Combination, Players, certified};
use crate::error::{Error, Result, in_range};
use crate::figure::{Figure, Routes};
use crate::model::{HittingTime, RaceSum};
use crate::number::Fraction;
use crate::proof::Interval;

const MAX_ORDER: u64 = 1_000;

/// # Moments
///
/// ```
/// use ladderchain::Chain;
///
/// let until_heads = [("tails", "tails", 1), ("tails", "heads", 1)];
/// let tosses = Chain::from_weighted_edges("tails", until_heads)?.length();
/// assert_eq!(tosses.mean()?.to_string(), "2");
/// assert_eq!(tosses.moment(3)?.to_string(), "26");
/// assert_eq!(tosses.standard_deviation()?.decimal(4)?, "1.4142");
/// assert_eq!(tosses.skewness()?.decimal(4)?, "2.1213");
/// # Ok::<(), ladderchain::Error>(())
/// ```
impl Length {
    /// The probability of ever finishing. It is less than 1 if, and only if, play can reach a state from
    /// which it cannot finish.
    ///
    /// This costs at most one sparse linear solve per player.
    ///
    /// # Errors
    /// This call does not fail. Evaluating the figure returns [`Error::TooCostly`] if the budget runs out.
    pub fn finish_chance(&self) -> Result<Figure> {
        Ok(match &self.subject {
            Subject::Alone(time) => finish_chance(time, &self.budget),
            Subject::Race { players, .. } => Figure::new(
                Combination::zero(players).plus_constant(1).plus(-1, RaceSum::Nobody),
                &self.budget,
            ),
        })
    }

    /// The expected value `E[T]`. For a single chain or player this costs one sparse linear solve.
    ///
    /// # Errors
    /// Returns [`Error::MayNeverEnd`] if the expected value is infinite. The error lists the states from which play
    /// cannot finish. Use [`given_finish`](Self::given_finish) to condition on finishing.
    #[doc(alias = "expected value")]
    #[doc(alias = "expectation")]
    #[doc(alias = "mean first passage time")]
    #[doc(alias = "MFPT")]
    pub fn mean(&self) -> Result<Figure> {
        self.moment(1)
    }

    /// The raw moment `E[T^order]`. Its exact fraction costs `order^2` times as much as the fraction of the mean.
    ///
    /// # Errors
    /// Returns [`Error::MayNeverEnd`] if play may never finish, and [`Error::OutOfRange`] if `order` is greater than
    /// 1,000.
    pub fn moment(&self, order: usize) -> Result<Figure> {
        in_range("the order of a moment", order, 0, MAX_ORDER)?;
        self.check_finite()?;
        Ok(match (&self.subject, order) {
            (_, 0) => 1.into(),
            (Subject::Alone(time), _) => statistic(time, Statistic::Moment(order), &self.budget),
            (Subject::Race { players, turns_per_unit }, 1) => {
                Figure::new(race_mean(players, *turns_per_unit), &self.budget)
            }
            (Subject::Race { .. }, _) => {
                Figure::new(RaceMoment { length: self.clone(), order }, &self.budget)
            }
        })
    }

    /// The variance, `E[T^2] - E[T]^2`.
    ///
    /// # Errors
    /// Returns [`Error::MayNeverEnd`] if play may never finish.
    pub fn variance(&self) -> Result<Figure> {
        self.check_finite()?;
        match &self.subject {
            Subject::Alone(time) => Ok(statistic(time, Statistic::Variance, &self.budget)),
            Subject::Race { .. } => Ok(self.moment(2)? - self.mean()?.pow(2)),
        }
    }

    /// The standard deviation, which is the square root of the variance. It is usually irrational, so it has a
    /// certified decimal but no exact fraction.
    ///
    /// # Errors
    /// Returns [`Error::MayNeverEnd`] if play may never finish.
    #[doc(alias = "std_dev")]
    pub fn standard_deviation(&self) -> Result<Figure> {
        Ok(self.variance()?.sqrt())
    }

    /// The skewness, `E[(T - mean)^3] / variance^(3/2)`. It is usually irrational, so it has a certified decimal but
    /// no exact fraction.
    ///
    /// # Errors
    /// - [`Error::MayNeverEnd`] if play may never finish.
    /// - [`Error::Undefined`] if the variance is 0.
    /// - [`Error::TooCostly`] if the budget runs out.
    pub fn skewness(&self) -> Result<Figure> {
        let mean = self.mean()?;
        let variance = self.variance()?;
        if variance.compare(0)?.is_eq() {
            return Err(Error::Undefined("a length that never varies has no skewness"));
        }
        let third_central = self.moment(3)? - (3 * &variance + mean.pow(2)) * mean;
        Ok(third_central / variance.pow(3).sqrt())
    }
}

pub(crate) fn finish_chance(time: &HittingTime, budget: &Budget) -> Figure {
    statistic(time, Statistic::FinishChance, budget)
}

fn statistic(time: &HittingTime, statistic: Statistic, budget: &Budget) -> Figure {
    Figure::new(OfTime { time: time.clone(), statistic }, budget)
}

fn race_mean(players: &Players, turns_per_unit: u64) -> Combination {
    let mut mean = Combination::zero(players);
    let seats = players.seats();
    if turns_per_unit == seats as u64 {
        return mean.plus(1, RaceSum::Rounds);
    }
    // Every round but the last is complete, and the last round ends with the winner's turn.
    mean = mean.plus(seats as i64, RaceSum::Rounds).plus_constant(-(seats as i64));
    for (turns, seat) in (1..).zip(0..seats) {
        mean = mean.plus(turns, RaceSum::Wins(seat));
    }
    mean.simplified()
}

impl Routes for Combination {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        Ok(vec![self.fraction(meter)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        Ok(vec![self.interval(bits, meter)?])
    }
}

struct OfTime {
    time: HittingTime,
    statistic: Statistic,
}

impl Routes for OfTime {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        Ok(vec![self.statistic.exact(&self.time, meter)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        Ok(vec![certified::moments::enclose(&self.time, self.statistic, bits, meter)?])
    }
}

struct RaceMoment {
    length: Length,
    order: usize,
}

impl Routes for RaceMoment {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        Ok(vec![Statistic::Moment(self.order).exact(&self.length.stepwise(meter)?, meter)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let (lineup, turns_per_unit) = self.length.lineup(meter)?;
        Ok(vec![certified::length::moment(&lineup, turns_per_unit, self.order, bits, meter)?])
    }
}
