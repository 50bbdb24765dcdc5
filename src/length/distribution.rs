//! The distribution of a [`Length`]: its chances, quantiles and modes.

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
    /// `P(T = turn)`.
    ///
    /// # Errors
    /// None until the figure is asked. Its digits take time in proportion to `turn`. With a d6, its
    /// fraction has 0.78 digits for each turn.
    pub fn pmf(&self, turn: u64) -> Result<Figure> {
        Ok(self.chance(Chance::Pmf, turn))
    }

    /// `P(T <= turn)`.
    ///
    /// # Errors
    /// As [`pmf`](Self::pmf).
    pub fn cdf(&self, turn: u64) -> Result<Figure> {
        Ok(self.chance(Chance::Cdf, turn))
    }

    /// `P(T > turn)`, which includes the chance of never finishing.
    ///
    /// # Errors
    /// As [`pmf`](Self::pmf).
    pub fn survival(&self, turn: u64) -> Result<Figure> {
        Ok(1 - self.cdf(turn)?)
    }

    /// `P(T = t)` at index `t`, for each `t` from 0 to `last`. One pass finds them all.
    ///
    /// # Errors
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the list itself is past the memory limit.
    pub fn pmf_through(&self, last: u64) -> Result<Vec<Figure>> {
        self.through(Chance::Pmf, last)
    }

    /// `P(T <= t)` at index `t`, for each `t` from 0 to `last`. One pass finds them all.
    ///
    /// # Errors
    /// As [`pmf_through`](Self::pmf_through).
    pub fn cdf_through(&self, last: u64) -> Result<Vec<Figure>> {
        self.through(Chance::Cdf, last)
    }

    /// The least `t` with `P(T <= t) >= level`, compared exactly, or `None` if there is none.
    ///
    /// # Errors
    /// [`Error::Level`](crate::Error::Level) unless the level is from 0 to 1. For one piece on up to
    /// 150 states the cost grows with the answer's logarithm, and otherwise with the answer.
    pub fn quantile(&self, level: &Fraction) -> Result<Option<u64>> {
        Ok(self.quantiles(std::slice::from_ref(level))?[0])
    }

    /// The [`quantile`](Self::quantile) at each of `levels`, in one pass.
    ///
    /// # Errors
    /// As [`quantile`](Self::quantile).
    pub fn quantiles(&self, levels: &[Fraction]) -> Result<Vec<Option<u64>>> {
        let meter = self.meter("a quantile");
        let Subject::Race { players, turns_per_unit } = &self.subject else {
            return certified::quantiles::quantiles(&self.lineup(&meter)?.0, levels, &meter);
        };
        let in_turns = players.quantiles(levels, &meter)?;
        Ok(in_turns.into_iter().map(|turns| Some(turns?.div_ceil(*turns_per_unit))).collect())
    }

    /// The [`quantile`](Self::quantile) at level 1/2.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn median(&self) -> Result<Option<u64>> {
        self.quantile(&Fraction::new(1, 2)?)
    }

    /// All likeliest lengths, in order; none if play never ends.
    ///
    /// # Errors
    /// Only those of the budget. It steps until no later length can be as likely as the best so far.
    pub fn modes(&self) -> Result<Vec<u64>> {
        if self.minimum()?.is_none() {
            return Ok(Vec::new());
        }
        let meter = self.meter("the modes");
        let (lineup, turns_per_unit) = self.unconditional().0.lineup(&meter)?;
        certified::modes::modes(&lineup, turns_per_unit, &meter)
    }

    /// The numerator and denominator of `sum of P(T = t) z^t`: coefficients from `z^0` up, in
    /// lowest terms, with the denominator's first equal to 1.
    ///
    /// # Errors
    /// Only those of the budget. The cost grows with the cube of the number of states, and a race
    /// has a state for each position of all its pieces.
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

    /// The same length with its condition left aside, and the chance of that, if it has one. Stepping
    /// it needs no fraction for that chance.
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
