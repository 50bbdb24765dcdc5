//! The distribution of a [`Length`]: its probabilities, quantiles and modes.

use std::sync::Arc;

use super::{Length, Subject, finish_chance};
use crate::budget::{Meter, size_of_count};
use crate::engine::exact::distribution::{self, Chance};
use crate::engine::{Players, certified, exact};
use crate::error::Result;
use crate::figure::{Figure, Routes};
use crate::model::HittingTime;
use crate::number::Fraction;
use crate::proof::Interval;

/// # Distribution
///
/// ```
/// use ladderchain::Chain;
///
/// let until_heads = [("tails", "tails", 1), ("tails", "heads", 1)];
/// let tosses = Chain::from_weighted_edges("tails", until_heads)?.length();
/// assert_eq!(tosses.cdf(3)?.to_string(), "7/8");
/// assert_eq!(tosses.pmf(100)?.scientific(3)?, "7.89e-31");
/// assert_eq!(format!("{:?}", tosses.pmf_through(3)?), "[0, 1/2, 1/4, 1/8]");
/// assert_eq!(tosses.quantiles(&["0.9".parse()?, "1".parse()?])?, [Some(4), None]);
/// assert_eq!(format!("{:?}", tosses.generating_function()?), "([0, 1/2], [1, -1/2])");
/// # Ok::<(), ladderchain::Error>(())
/// ```
impl Length {
    /// The probability mass function, `P(T = turn)`.
    ///
    /// A decimal takes time in proportion to `turn`. With a six-sided die, the exact fraction has about 0.78 digits
    /// per turn.
    ///
    /// # Errors
    /// This call does not fail. Evaluating the figure returns [`Error::TooCostly`](crate::Error::TooCostly) if the
    /// budget runs out.
    #[doc(alias = "probability mass function")]
    pub fn pmf(&self, turn: u64) -> Result<Figure> {
        Ok(self.chance(Chance::Pmf, turn))
    }

    /// The cumulative distribution function, `P(T <= turn)`. It costs about as much as [`pmf`](Self::pmf).
    ///
    /// # Errors
    /// This call does not fail. Evaluating the figure returns [`Error::TooCostly`](crate::Error::TooCostly) if the
    /// budget runs out.
    #[doc(alias = "cumulative distribution function")]
    pub fn cdf(&self, turn: u64) -> Result<Figure> {
        Ok(self.chance(Chance::Cdf, turn))
    }

    /// The survival function, `P(T > turn)`. It includes the probability of never finishing.
    ///
    /// # Errors
    /// This call does not fail. Evaluating the figure returns [`Error::TooCostly`](crate::Error::TooCostly) if the
    /// budget runs out.
    #[doc(alias = "sf")]
    #[doc(alias = "tail probability")]
    pub fn survival(&self, turn: u64) -> Result<Figure> {
        Ok(1 - self.cdf(turn)?)
    }

    /// The probability mass function up to `last`: index `t` holds `P(T = t)`, for each `t` from 0 to `last`. All
    /// entries are computed in one pass.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the list would exceed the memory limit.
    pub fn pmf_through(&self, last: u64) -> Result<Vec<Figure>> {
        self.through(Chance::Pmf, last)
    }

    /// The cumulative distribution function up to `last`: index `t` holds `P(T <= t)`, for each `t` from 0 to `last`.
    /// All entries are computed in one pass.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the list would exceed the memory limit.
    pub fn cdf_through(&self, last: u64) -> Result<Vec<Figure>> {
        self.through(Chance::Cdf, last)
    }

    /// The quantile at `level`: the smallest `t` with `P(T <= t) >= level`, or `None` if there is no such `t`. The
    /// comparison is exact. For the 90th percentile, pass 9/10.
    ///
    /// For a single chain or player with up to 150 states, the cost grows with the logarithm of the result. Otherwise
    /// it grows with the result itself.
    ///
    /// # Errors
    /// Returns [`Error::Level`](crate::Error::Level) unless `0 <= level <= 1`, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    #[doc(alias = "percentile")]
    #[doc(alias = "inverse_cdf")]
    pub fn quantile(&self, level: &Fraction) -> Result<Option<u64>> {
        Ok(self.quantiles(std::slice::from_ref(level))?[0])
    }

    /// The [`quantile`](Self::quantile) at each of `levels`, all computed in one pass.
    ///
    /// # Errors
    /// Returns [`Error::Level`](crate::Error::Level) unless every level is from 0 to 1, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn quantiles(&self, levels: &[Fraction]) -> Result<Vec<Option<u64>>> {
        let meter = self.meter("a quantile");
        let Subject::Race { players, turns_per_unit } = &self.subject else {
            return certified::quantiles::quantiles(&self.lineup(&meter)?.0, levels, &meter);
        };
        let in_turns = players.quantiles(levels, &meter)?;
        Ok(in_turns.into_iter().map(|turns| Some(turns?.div_ceil(*turns_per_unit))).collect())
    }

    /// The median, which is the [`quantile`](Self::quantile) at level 1/2. It is `None` if `P(T <= t)` never reaches
    /// 1/2.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn median(&self) -> Result<Option<u64>> {
        self.quantile(&Fraction::new(1, 2)?)
    }

    /// The modes: all the most probable values of `T`, in increasing order. The list is empty if play never finishes.
    ///
    /// The search advances step by step until no later value can be as probable as the best one so far.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn modes(&self) -> Result<Vec<u64>> {
        if self.minimum()?.is_none() {
            return Ok(Vec::new());
        }
        let meter = self.meter("the modes");
        let (lineup, turns_per_unit) = self.unconditional().0.lineup(&meter)?;
        certified::modes::modes(&lineup, turns_per_unit, &meter)
    }

    /// The probability generating function, the sum over `t` of `P(T = t) z^t`, as a numerator and a denominator.
    ///
    /// Each polynomial is a list of coefficients that starts with the constant term. The quotient is in lowest terms,
    /// and the denominator's constant term is 1.
    ///
    /// The cost grows with the cube of the number of states. A race has one state for every combination of its
    /// players' positions.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    #[doc(alias = "probability generating function")]
    #[doc(alias = "pgf")]
    pub fn generating_function(&self) -> Result<(Vec<Fraction>, Vec<Fraction>)> {
        let meter = self.meter("the generating function");
        distribution::generating_function(&self.stepwise(&meter)?, &meter)
    }

    fn through(&self, chance: Chance, last: u64) -> Result<Vec<Figure>> {
        const FIGURE_BYTES: u64 = 600;
        self.meter("the distribution").room_for(last.saturating_mul(FIGURE_BYTES))?;
        let (length, condition) = self.unconditional();
        let chances =
            Figure::list(Through { length, chance, last }, size_of_count(last) + 1, &self.budget);
        Ok(chances.into_iter().map(|chance| given(chance, condition.as_ref())).collect())
    }

    fn chance(&self, chance: Chance, turn: u64) -> Figure {
        let (length, condition) = self.unconditional();
        given(Figure::new(OnTurn { length, chance, turn }, &self.budget), condition.as_ref())
    }

    /// Returns this length without its conditioning on finishing, and the probability of finishing if it was
    /// conditioned. The unconditional length can be advanced step by step without the exact fraction of that
    /// probability.
    fn unconditional(&self) -> (Self, Option<Figure>) {
        let Subject::Alone(HittingTime { part, is_conditional: true }) = &self.subject else {
            return (self.clone(), None);
        };
        let length = self.changed(|time| HittingTime::of(Arc::clone(&time.part)));
        let condition = finish_chance(&HittingTime::of(Arc::clone(part)), &self.budget);
        (length.expect("only a race has to be written out"), Some(condition))
    }
}

fn given(chance: Figure, condition: Option<&Figure>) -> Figure {
    match condition {
        Some(condition) => chance / condition,
        None => chance,
    }
}

struct OnTurn {
    length: Length,
    chance: Chance,
    turn: u64,
}

impl Routes for OnTurn {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        let (lineup, turns_per_unit) = self.length.lineup(meter)?;
        Ok(vec![match self.chance {
            Chance::Pmf => exact::length::pmf(&lineup, turns_per_unit, self.turn, meter)?,
            Chance::Cdf => {
                exact::length::survival(&lineup, turns_per_unit, self.turn, meter)?.complement()
            }
        }])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        if let Subject::Race { players: Players::Meeting(race), turns_per_unit } =
            &self.length.subject
        {
            let mut chances =
                race.chances_through(*turns_per_unit, self.chance, self.turn, bits, meter)?;
            return Ok(chances.split_off(chances.len() - 1));
        }
        let (lineup, turns_per_unit) = self.length.lineup(meter)?;
        let [pmf, survival] =
            certified::length::chances_at(&lineup, turns_per_unit, self.turn, bits, meter)?;
        Ok(vec![match self.chance {
            Chance::Pmf => pmf,
            Chance::Cdf => (&Interval::integer(1, 0) - &survival).non_negative(),
        }])
    }
}

struct Through {
    length: Length,
    chance: Chance,
    last: u64,
}

impl Routes for Through {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        let (lineup, turns_per_unit) = self.length.lineup(meter)?;
        exact::length::chances_through(&lineup, turns_per_unit, self.chance, self.last, meter)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        if let Subject::Race { players: Players::Meeting(race), turns_per_unit } =
            &self.length.subject
        {
            return race.chances_through(*turns_per_unit, self.chance, self.last, bits, meter);
        }
        let (lineup, turns_per_unit) = self.length.lineup(meter)?;
        certified::length::chances_through(
            &lineup,
            turns_per_unit,
            self.chance,
            self.last,
            bits,
            meter,
        )
    }

    fn exact_entry(&self, turn: usize, meter: &Meter) -> Option<Result<Fraction>> {
        Some(self.length.chance(self.chance, turn as u64).exact_within(meter))
    }
}
