//! The [`Length`] type: the moments, the distribution and the quantiles of a time to absorption.

use std::sync::Arc;

use super::deferred::Deferred;
use super::trap_names::TrapNames;
use crate::budget::Budget;

use crate::engine::exact::distribution::{self, Chance};
use crate::engine::exact::moments::{self, Statistic};
use crate::error::{Error, Result, in_range};
use crate::model::HittingTime;
use crate::number::Fraction;
use crate::planner::{Cheaper, Meter, forecast, routes};

const DISTRIBUTION: &str = "the exact distribution";
pub(super) const NO_SKEWNESS: Error =
    Error::Undefined("a length that never varies has no skewness");
const MAX_DELAY: u64 = 100_000;
const MAX_ORDER: u64 = 1_000;

pub(crate) fn check_delay(turns: u64) -> Result<()> {
    in_range("a delay", turns, 0, MAX_DELAY)
}

pub(crate) fn check_order(order: usize) -> Result<()> {
    in_range("the order of a moment", order, 0, MAX_ORDER)
}

/// The random number of turns, `T`, that one player needs, or of steps until a chain is absorbed.
///
/// Every answer is exact. It is computed on first use; the costly parts are remembered and are
/// shared by clones. Each question can fail with [`Error::TooCostly`] or [`Error::Cancelled`], as
/// the [`Budget`] says. Where the fractions are too long, [`figures`](Self::figures) gives proved digits.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let length = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay))?.length()?;
/// assert_eq!(format!("{:.6}", length.mean()?), "39.225122");
/// assert_eq!(length.median()?, Some(32));
/// assert_eq!(length.modes()?, [22]);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Length {
    /// It serves the moments. The distribution needs [`Length::stepwise`].
    pub(super) time: HittingTime,
    /// It is there if some steps of `time` are free.
    deferred: Option<Deferred>,
    pub(crate) trap_names: Arc<TrapNames>,
    pub(crate) budget: Budget,
}

impl Length {
    pub(crate) fn new(
        time: HittingTime,
        trap_names: impl Into<Arc<TrapNames>>,
        budget: &Budget,
    ) -> Self {
        Self { time, deferred: None, trap_names: trap_names.into(), budget: budget.clone() }
    }

    /// Says how to build the same length with no free steps, should a question need that.
    pub(crate) fn with_deferred(
        self,
        build: impl Fn(&Meter) -> Result<Self> + Send + Sync + 'static,
    ) -> Self {
        Self { deferred: Some(Deferred::new(move |meter| build(meter)?.stepwise(meter))), ..self }
    }

    /// The same time, over a chain in which every step takes one turn.
    pub(crate) fn stepwise(&self, meter: &Meter) -> Result<HittingTime> {
        self.deferred.as_ref().map_or_else(|| Ok(self.time.clone()), |deferred| deferred.get(meter))
    }

    fn changed(
        &self,
        change: impl Fn(&HittingTime) -> HittingTime + Send + Sync + 'static,
    ) -> Self {
        Self {
            time: change(&self.time),
            deferred: self.deferred.clone().map(|deferred| deferred.map(change)),
            ..self.clone()
        }
    }

    /// Sets the work limit and progress callback.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// The chance of ever finishing. It is below 1 if, and only if, a trap can be reached.
    ///
    /// # Errors
    /// Only those of the budget. The cost is at most one sparse solve.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let steps = [("play", "play", 2), ("play", "won", 1), ("play", "stuck", 1), ("stuck", "lost", 1), ("lost", "stuck", 1)];
    /// let chain = Chain::from_weighted_edges("play", steps)?;
    /// assert_eq!(chain.length().finish_chance()?.to_string(), "1/2");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn finish_chance(&self) -> Result<Fraction> {
        self.exact(Statistic::FinishChance, "the chance of finishing")
    }

    /// The length of those games that do end.
    ///
    /// # Errors
    /// [`Error::Undefined`] if none does.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let steps = [("play", "play", 2), ("play", "won", 1), ("play", "stuck", 1), ("stuck", "lost", 1), ("lost", "stuck", 1)];
    /// let chain = Chain::from_weighted_edges("play", steps)?;
    /// assert_eq!(chain.length().given_finish()?.mean()?.to_string(), "2");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn given_finish(&self) -> Result<Self> {
        if self.shortest().is_none() {
            return Err(Error::Undefined(
                "play never ends that way, so nothing can be given that it does",
            ));
        }
        Ok(self.changed(HittingTime::given_finite))
    }

    /// The length for a player who first sits out `turns` turns: `T + turns`.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] past 100,000 turns.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().delayed(3)?.mean()?.to_string(), "5");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn delayed(&self, turns: u64) -> Result<Self> {
        check_delay(turns)?;
        Ok(self.changed(move |time| time.delayed(turns as usize)))
    }

    /// The fewest turns that can finish, or `None` if none can.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().shortest(), Some(1));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn shortest(&self) -> Option<u64> {
        self.time.part.shortest()
    }

    pub(crate) fn has_traps(&self) -> bool {
        !self.time.part.traps.is_empty()
    }

    /// The transitions that a solve passes over.
    pub(crate) fn transitions(&self) -> usize {
        self.time.part.weights.entries()
    }

    /// Refuses a question that has no answer unless play surely ends.
    pub(super) fn check_finite(&self) -> Result<()> {
        if self.time.is_finite() {
            return Ok(());
        }
        Err(self.trap_names.may_never_end())
    }

    fn exact(&self, statistic: Statistic, task: &'static str) -> Result<Fraction> {
        statistic.exact(&self.time, &self.meter(task))
    }

    fn meter(&self, task: &'static str) -> Meter {
        Meter::new(&self.budget, task)
    }
}

/// # Moments
impl Length {
    /// The expected number of turns, `E[T]`. It costs one sparse solve.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`], naming the traps, if it is infinite; see
    /// [`given_finish`](Self::given_finish).
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().mean()?.to_string(), "2");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn mean(&self) -> Result<Fraction> {
        self.check_finite()?;
        self.exact(Statistic::Moment(1), "the exact mean")
    }

    /// `E[T^order]`. It costs `order^2` times as much as the mean.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`], or [`Error::OutOfRange`] past order 1,000.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().moment(3)?.to_string(), "26");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn moment(&self, order: usize) -> Result<Fraction> {
        check_order(order)?;
        self.check_finite()?;
        self.exact(Statistic::Moment(order), "the exact moments")
    }

    /// `E[T^2] - E[T]^2`.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().variance()?.to_string(), "2");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn variance(&self) -> Result<Fraction> {
        self.check_finite()?;
        self.exact(Statistic::Variance, "the exact moments")
    }

    /// The square root of the variance to `places` places, correctly rounded.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`], or [`Error::Number`] past [`Fraction::MAX_PLACES`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().standard_deviation(4)?, "1.4142");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn standard_deviation(&self, places: usize) -> Result<String> {
        Ok(self.variance()?.root_decimal(places)?)
    }

    /// `E[(T - mean)^3] / variance^(3/2)` to `places` places, correctly rounded.
    ///
    /// # Errors
    /// As [`standard_deviation`](Self::standard_deviation), and [`Error::Undefined`] if the variance is 0.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().skewness(4)?, "2.1213");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn skewness(&self, places: usize) -> Result<String> {
        self.check_finite()?;
        match moments::signed_square_of_skewness(&self.time, &self.meter("the exact moments"))? {
            Some(square) => Ok(square.root_decimal(places)?),
            None => Err(NO_SKEWNESS),
        }
    }
}

/// # Distribution
impl Length {
    /// `P(T = turn)`. A far turn is reached by repeated squaring, with no memory for earlier ones.
    ///
    /// # Errors
    /// Only those of the budget. With a d6 the answer has 0.78 digits for each turn.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().pmf(3)?.to_string(), "1/8");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pmf(&self, turn: u64) -> Result<Fraction> {
        let meter = self.meter(DISTRIBUTION);
        routes::chance_at(&self.stepwise(&meter)?, Chance::Pmf, turn, &meter)
    }

    /// `P(T <= turn)`, at the cost of [`pmf`](Self::pmf).
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().cdf(3)?.to_string(), "7/8");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cdf(&self, turn: u64) -> Result<Fraction> {
        let meter = self.meter(DISTRIBUTION);
        routes::chance_at(&self.stepwise(&meter)?, Chance::Cdf, turn, &meter)
    }

    /// `P(T > turn)`, which includes the chance of never finishing.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().survival(4)?.to_string(), "1/16");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn survival(&self, turn: u64) -> Result<Fraction> {
        Ok(self.cdf(turn)?.complement())
    }

    /// `P(T = t)` at index `t`, for each `t` from 0 to `last`, in one pass.
    ///
    /// # Errors
    /// Only those of the budget. Time and memory grow with the square of `last`, as the answer does.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(format!("{:?}", tosses.length().pmf_through(3)?), "[0, 1/2, 1/4, 1/8]");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pmf_through(&self, last: u64) -> Result<Vec<Fraction>> {
        let meter = self.meter(DISTRIBUTION);
        let time = self.stepwise(&meter)?;
        let chances = distribution::pmf_through(&time, last, &meter);
        chances.map_err(|error| Cheaper::EarlierTurn.suggest(error, || forecast::first_step(&time)))
    }

    /// The numerator and denominator of `sum of P(T = t) z^t`: coefficients from `z^0` up, in
    /// lowest terms, with the denominator's first equal to 1.
    ///
    /// # Errors
    /// Only those of the budget. The cost grows with the cube of the number of states.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(format!("{:?}", tosses.length().generating_function()?), "([0, 1/2], [1, -1/2])");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn generating_function(&self) -> Result<(Vec<Fraction>, Vec<Fraction>)> {
        let meter = self.meter("the generating function");
        distribution::generating_function(&self.stepwise(&meter)?, &meter)
    }

    /// The least `t` with `P(T <= t) >= level`, compared exactly, or `None` if there is none.
    ///
    /// # Errors
    /// [`Error::Level`] unless the level is from 0 to 1. Up to 150 states the cost grows with the
    /// answer's logarithm. Past that it grows with the answer, so an astronomical one is refused, at
    /// once, with [`Error::TooCostly`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().quantile(&"0.9".parse()?)?, Some(4));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn quantile(&self, level: &Fraction) -> Result<Option<u64>> {
        Ok(self.quantiles(std::slice::from_ref(level))?[0])
    }

    /// The [`quantile`](Self::quantile) at each of `levels`, in one pass.
    ///
    /// # Errors
    /// As [`quantile`](Self::quantile).
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().quantiles(&["0.75".parse()?, "1".parse()?])?, [Some(2), None]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn quantiles(&self, levels: &[Fraction]) -> Result<Vec<Option<u64>>> {
        let meter = self.meter("a quantile");
        routes::quantiles(&self.stepwise(&meter)?, levels, &meter)
    }

    /// The [`quantile`](Self::quantile) at level 1/2.
    ///
    /// # Errors
    /// As [`quantile`](Self::quantile).
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().median()?, Some(1));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn median(&self) -> Result<Option<u64>> {
        self.quantile(&Fraction::new(1, 2)?)
    }

    /// All likeliest lengths, in order; none if the game never ends.
    ///
    /// # Errors
    /// Only those of the budget. It steps until the chance still to come is below the best seen.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let tosses = Chain::from_weighted_edges("tails", [("tails", "tails", 1), ("tails", "heads", 1)])?;
    /// assert_eq!(tosses.length().modes()?, [1]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn modes(&self) -> Result<Vec<u64>> {
        if self.shortest().is_none() {
            return Ok(Vec::new());
        }
        let meter = self.meter("the modes");
        routes::modes(&self.stepwise(&meter)?.given_finite(), &meter)
    }
}
