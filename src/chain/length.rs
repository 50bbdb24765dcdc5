//! The [`Length`] type, and whether it is finite.

use std::sync::Arc;

use num_traits::{One, Zero};

use super::Walk;
use crate::error::{Error, Result, in_range};
use crate::exact::Series;
use crate::number::Fraction;
use crate::work::{Budget, Meter, RAISE};

/// The random number of turns, `T`, that one player needs, or of steps until a chain is absorbed.
///
/// Every answer is exact. It is computed on first use; the costly parts are remembered and are
/// shared by clones. Each question can fail with [`Error::TooCostly`] or [`Error::Cancelled`], as
/// the [`Budget`] says.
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
    pub(crate) walk: Arc<Walk>,
    pub(super) traps: Arc<[String]>,
    /// Whether every chance is divided by that of finishing.
    pub(super) given: bool,
    pub(crate) budget: Budget,
}

impl Length {
    pub(super) fn new(walk: Walk, traps: Vec<String>, budget: &Budget) -> Self {
        Self { walk: Arc::new(walk), traps: traps.into(), given: false, budget: budget.clone() }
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
    pub fn finish_chance(&self) -> Result<Fraction> {
        self.never(&self.budget.meter("the chance of finishing", RAISE))
            .map(|never| never.complement())
    }

    /// The length of those games that do end.
    ///
    /// # Errors
    /// [`Error::Undefined`] if none does.
    pub fn given_finish(&self) -> Result<Self> {
        self.shortest().ok_or(Error::Undefined(
            "play never ends that way, so nothing can be given that it does",
        ))?;
        Ok(Self { given: !self.walk.lost.is_empty(), ..self.clone() })
    }

    /// The length for a player who first sits out `turns` turns: `T + turns`.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] past 100,000 turns.
    pub fn delayed(&self, turns: u64) -> Result<Self> {
        in_range("a delay", turns, 0, 100_000)?;
        Ok(Self { walk: Arc::new(self.walk.delayed(turns as usize)), ..self.clone() })
    }

    /// The fewest turns that can finish, or `None` if none can.
    pub fn shortest(&self) -> Option<u64> {
        self.walk.shortest()
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.given || self.walk.lost.is_empty()
    }

    /// Refuses a question that has no answer unless play surely ends.
    pub(crate) fn must_end(&self) -> Result<()> {
        if self.is_sure() { Ok(()) } else { Err(Error::MayNeverEnd { traps: self.traps.to_vec() }) }
    }

    pub(crate) fn same_as(&self, other: &Self) -> bool {
        self.given == other.given && self.walk.same_as(&other.walk)
    }

    pub(crate) fn never(&self, meter: &Meter) -> Result<Fraction> {
        Ok(if self.is_sure() {
            Fraction::zero()
        } else {
            self.walk.binomial_moments(0, meter)?[0].complement()
        })
    }

    /// What each of the walk's chances is multiplied by.
    pub(super) fn scale(&self, meter: &Meter) -> Result<Fraction> {
        Ok(if self.given {
            Fraction::one() / &self.walk.binomial_moments(0, meter)?[0]
        } else {
            Fraction::one()
        })
    }

    /// The mean of the games that end; 0 if none does.
    pub(crate) fn typical(&self, meter: &Meter) -> Result<Fraction> {
        let moments = self.walk.binomial_moments(1, meter)?;
        Ok(moments[1].checked_div(&moments[0]).unwrap_or_default())
    }

    /// `P(T = t)` for every `t`.
    pub(crate) fn pmf_series(&self, meter: &Meter) -> Result<Series> {
        Ok(self.walk.series(meter)?.scaled(&self.scale(meter)?))
    }

    /// `P(T > t)` for every `t`.
    pub(crate) fn survival_series(&self, meter: &Meter) -> Result<Series> {
        Ok(self.pmf_series(meter)?.remainders(!self.is_sure()))
    }
}
