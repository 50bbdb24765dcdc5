//! The figures of a [`Length`], whose digits are cheap even where their fractions are not.

use std::sync::Arc;

use num_traits::{One, Zero};

use super::length::{Length, NO_SKEWNESS, check_order};
use crate::engine::certified;
use crate::engine::exact::distribution::{self, Chance};
use crate::engine::exact::moments::Statistic;
use crate::error::{Error, Result};
use crate::figure::{Figure, ListRoutes};
use crate::model::HittingTime;
use crate::number::{Fraction, Interval};
use crate::planner::routes::{self, TwoRoutes};
use crate::planner::{Meter, forecast};
use crate::work::{Monitor, Operation, size_of_count};

/// The questions of a [`Length`], each answered by a [`Figure`].
///
/// A figure's digits are proposed in floats and proved in integers, so they take about as long as an
/// ordinary numerical solve. Where floats fail, the fraction gives them.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::new(50_000, [(49_990, 17)])?, Rules::new(EndRule::Overshoot))?;
/// let figures = game.length()?.figures();
/// assert_eq!(figures.mean()?.decimal(3)?, "19997.394");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LengthFigures {
    length: Length,
}

impl Length {
    /// The same questions with [`Figure`]s as their answers, for a chain whose fractions are too long.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().figures().mean()?.decimal(3)?, "2.000");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn figures(&self) -> LengthFigures {
        LengthFigures { length: self.clone() }
    }
}

impl LengthFigures {
    /// The chance of ever finishing.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let steps = [("play", "play", 2), ("play", "won", 1), ("play", "stuck", 1), ("stuck", "lost", 1), ("lost", "stuck", 1)];
    /// let chain = Chain::from_weighted_edges("play", steps)?;
    /// assert_eq!(chain.length().figures().finish_chance().percent(0)?, "50");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn finish_chance(&self) -> Figure {
        self.figure(Statistic::FinishChance)
    }

    /// `E[T]`.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`], naming the traps, if it is infinite.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().figures().mean()?.exact()?.to_string(), "2");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn mean(&self) -> Result<Figure> {
        self.moment(1)
    }

    /// `E[T^order]`.
    ///
    /// # Errors
    /// As [`mean`](Self::mean), or [`Error::OutOfRange`] past order 1,000.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().figures().moment(3)?.decimal(1)?, "26.0");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn moment(&self, order: usize) -> Result<Figure> {
        check_order(order)?;
        self.length.check_finite()?;
        Ok(self.figure(Statistic::Moment(order)))
    }

    /// `E[T^2] - E[T]^2`.
    ///
    /// # Errors
    /// As [`mean`](Self::mean).
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().figures().variance()?.decimal(1)?, "2.0");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn variance(&self) -> Result<Figure> {
        self.length.check_finite()?;
        Ok(self.figure(Statistic::Variance))
    }

    /// The square root of the variance to `places` places, correctly rounded.
    ///
    /// # Errors
    /// As [`mean`](Self::mean) and [`Figure::decimal`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().figures().standard_deviation(4)?, "1.4142");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn standard_deviation(&self, places: usize) -> Result<String> {
        self.variance()?.root(places)
    }

    /// `E[(T - mean)^3] / variance^(3/2)` to `places` places, correctly rounded.
    ///
    /// # Errors
    /// As [`standard_deviation`](Self::standard_deviation), and [`Error::Undefined`] if the variance is 0.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().figures().skewness(4)?, "2.1213");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn skewness(&self, places: usize) -> Result<String> {
        skewness([self.moment(3)?, self.variance()?, self.mean()?], places)
    }

    /// `P(T = turn)`. Its digits take time in proportion to `turn`.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().figures().pmf(100).scientific(3)?, "7.89e-31");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pmf(&self, turn: u64) -> Figure {
        self.chance(Chance::Pmf, turn)
    }

    /// `P(T <= turn)`, at the cost of [`pmf`](Self::pmf).
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().figures().cdf(3).percent(1)?, "87.5");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cdf(&self, turn: u64) -> Figure {
        self.chance(Chance::Cdf, turn)
    }

    /// `P(T > turn)`, which includes the chance of never finishing.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().figures().survival(4).one_in(0)?, "16");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn survival(&self, turn: u64) -> Figure {
        Figure::from(Fraction::one()) - self.cdf(turn)
    }

    /// `P(T = t)` at index `t`, for each `t` from 0 to `last`. One pass finds the digits of all.
    ///
    /// # Errors
    /// [`Error::TooCostly`] if the list itself is past the work limit.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().figures().pmf_through(3)?[3].decimal(3)?, "0.125");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pmf_through(&self, last: u64) -> Result<Vec<Figure>> {
        let count = size_of_count(last).saturating_add(1);
        let budget = &self.length.budget;
        Meter::new(budget, "the distribution").announce(&[Operation::StoredFigure.times(count)])?;
        let chances = Figure::list(PmfThrough { length: self.length.clone(), last }, count, budget);

        Ok(chances.into_iter().map(|chance| self.conditioned(chance)).collect())
    }

    fn chance(&self, chance: Chance, turn: u64) -> Figure {
        self.conditioned(Figure::new(
            OnTurn { length: self.length.clone(), chance, turn },
            &self.length.budget,
        ))
    }

    fn conditioned(&self, chance: Figure) -> Figure {
        if !self.length.time.is_conditional {
            return chance;
        }
        let time = HittingTime::of(Arc::clone(&self.length.time.part));
        chance
            / Figure::new(OfTime { time, statistic: Statistic::FinishChance }, &self.length.budget)
    }

    fn figure(&self, statistic: Statistic) -> Figure {
        Figure::new(OfTime { time: self.length.time.clone(), statistic }, &self.length.budget)
    }
}

/// The skewness from the third moment, the variance and the mean.
pub(crate) fn skewness([third, variance, mean]: [Figure; 3], places: usize) -> Result<String> {
    let third_central = third - (&variance * Fraction::from(3) + &mean * &mean) * mean;
    let square = &third_central * &third_central / (&variance * &variance * &variance);
    let size = square
        .root(places)
        .map_err(|error| if matches!(error, Error::Undefined(_)) { NO_SKEWNESS } else { error })?;
    let rounds_to_zero = size.chars().all(|digit| matches!(digit, '0' | '.'));
    let is_negative = !rounds_to_zero && third_central.compare(Fraction::zero())?.is_lt();
    Ok(if is_negative { format!("-{size}") } else { size })
}

/// A length's chain of steps, with its condition left aside.
fn unconditional(length: &Length, meter: &Meter) -> Result<HittingTime> {
    Ok(HittingTime::of(length.stepwise(meter)?.part))
}

struct OnTurn {
    length: Length,
    chance: Chance,
    turn: u64,
}

impl TwoRoutes for OnTurn {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        routes::chance_at(&unconditional(&self.length, meter)?, self.chance, self.turn, meter)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        certified::pmf::chance_at(
            &self.length.stepwise(meter)?.part,
            self.chance,
            self.turn,
            bits,
            meter,
        )
    }

    fn certified_forecast(&self, bits: usize) -> f64 {
        forecast::pmf(&self.length.time.part, self.turn, bits)
    }
}

struct PmfThrough {
    length: Length,
    last: u64,
}

impl ListRoutes for PmfThrough {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        distribution::pmf_through(&unconditional(&self.length, meter)?, self.last, meter)
    }

    fn exact_entry(&self, turn: usize, meter: &Meter) -> Option<Result<Fraction>> {
        Some(
            OnTurn { length: self.length.clone(), chance: Chance::Pmf, turn: turn as u64 }
                .exact(meter),
        )
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Option<Vec<Interval>>> {
        certified::pmf::pmf_through(&self.length.stepwise(meter)?.part, self.last, bits, meter)
            .map(Some)
    }

    fn certified_forecast(&self, bits: usize) -> f64 {
        forecast::pmf(&self.length.time.part, self.last, bits)
    }
}

struct OfTime {
    time: HittingTime,
    statistic: Statistic,
}

impl TwoRoutes for OfTime {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        self.statistic.exact(&self.time, meter)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        certified::moments::enclose(&self.time, self.statistic, bits, meter)
    }

    fn certified_forecast(&self, bits: usize) -> f64 {
        forecast::refinement(&self.time.part, self.statistic.order(), bits)
    }
}
