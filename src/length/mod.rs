//! The [`Length`] type: the moments, the distribution and the quantiles of the time that a chain, a player or a race
//! takes to finish.

mod deferred;
mod distribution;
mod moments;
mod trap_names;

pub(crate) use moments::finish_chance;
pub(crate) use trap_names::TrapNames;

use std::sync::Arc;

use crate::budget::{Budget, Meter};
use crate::engine::Players;
use crate::engine::exact::product;
use crate::error::{Error, Result, in_range};
use crate::model::{HittingTime, Lineup};
use deferred::Deferred;

pub(crate) fn check_delay(turns: u64) -> Result<()> {
    const MAX_DELAY: u64 = 100_000;
    in_range("a delay", turns, 0, MAX_DELAY)
}

/// A hitting time `T`: the random number of steps or turns until a chain, a player or a race finishes.
///
/// | Method | What `T` counts |
/// |---|---|
/// | [`Chain::length`](crate::Chain::length) | the steps until absorption (the absorption time) |
/// | [`Chain::first_passage`](crate::Chain::first_passage) | the steps to a target (the first passage time) |
/// | [`Game::length`](crate::Game::length) | the turns that one player needs |
/// | [`Race::rounds`](crate::Race::rounds), [`Race::turns`](crate::Race::turns) | the rounds or turns of a race |
///
/// `T` is infinite if play never finishes. Its probabilities and moments are [`Figure`](crate::Figure)s. Costly
/// intermediate results are computed on first use, and are shared by clones. Any computation can fail if the
/// [`Budget`] runs out.
///
/// For players who [meet](crate::Meet), exact fractions, the modes and the higher moments need a stored state for
/// every combination of the players' positions. On 100 squares that is quick for two players.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay))?;
/// let length = game.length()?;
/// assert_eq!(format!("{:.6}", length.mean()?), "39.225122");
/// assert_eq!(length.minimum()?, Some(7));
/// assert_eq!(length.median()?, Some(32));
/// assert_eq!(length.modes()?, [22]);
/// assert_eq!(game.race(2)?.turns().minimum()?, Some(13));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "hitting time")]
#[doc(alias = "first passage time")]
#[doc(alias = "absorption time")]
#[doc(alias = "phase-type distribution")]
#[derive(Clone, Debug)]
pub struct Length {
    subject: Subject,
    /// Builds, on demand, a single chain for this length in which each step takes one unit of time. It is `None` if
    /// `subject` is already such a chain.
    stepwise: Option<Deferred>,
    pub(crate) trap_names: Arc<TrapNames>,
    /// The names of the chain's first few absorbing states, if it has several and the caller has not chosen which of
    /// them win. Otherwise it is empty.
    pub(crate) unchosen_ends: Vec<String>,
    pub(crate) budget: Budget,
}

#[derive(Clone, Debug)]
enum Subject {
    /// The hitting time of a single chain. If some of its steps take no time, it is used for the moments, and
    /// `stepwise` is used for the distribution.
    Alone(HittingTime),
    Race {
        players: Players,
        turns_per_unit: u64,
    },
}

impl Length {
    pub(crate) fn new(
        time: HittingTime,
        trap_names: impl Into<Arc<TrapNames>>,
        budget: &Budget,
    ) -> Self {
        Self {
            subject: Subject::Alone(time),
            stepwise: None,
            trap_names: trap_names.into(),
            unchosen_ends: Vec::new(),
            budget: budget.clone(),
        }
    }

    pub(crate) fn of_race(
        players: &Players,
        turns_per_unit: u64,
        trap_names: &Arc<TrapNames>,
        budget: &Budget,
    ) -> Self {
        let subject = Subject::Race { players: players.clone(), turns_per_unit };
        let players = players.clone();
        let write_out =
            move |meter: &Meter| product::length(&*players.lineup(meter)?, turns_per_unit, meter);
        Self {
            subject,
            stepwise: Some(Deferred::new(write_out)),
            trap_names: Arc::clone(trap_names),
            unchosen_ends: Vec::new(),
            budget: budget.clone(),
        }
    }

    /// Registers a way to build this length without steps that take no time, for the computations that need that
    /// form.
    pub(crate) fn with_deferred(
        self,
        build: impl Fn(&Meter) -> Result<Self> + Send + Sync + 'static,
    ) -> Self {
        Self { stepwise: Some(Deferred::new(move |meter| build(meter)?.stepwise(meter))), ..self }
    }

    /// Sets the budget for the computations that are requested after this call.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.in_place_of(&self.budget), ..self }
    }

    /// The length conditioned on finishing: `T` given that `T` is finite.
    ///
    /// A race that may never finish is first expanded into one chain over the positions of all its players, which can
    /// be costly.
    ///
    /// # Errors
    /// Returns [`Error::Undefined`] if play never finishes, and [`Error::TooCostly`] if the budget runs out.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// // Two dice cannot move one square, so a piece on 99 is trapped.
    /// let rules = Rules::new(EndRule::Stay).with_die("2d6".parse()?);
    /// let length = Game::new(Board::new(100, [])?, rules)?.length()?;
    /// assert!(length.mean().is_err());
    /// assert_eq!(length.finish_chance()?.percent(2)?, "66.43");
    /// assert!(length.given_finish()?.mean()?.compare(20)?.is_gt());
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "conditional")]
    pub fn given_finish(&self) -> Result<Self> {
        if self.surely_ends()? {
            return Ok(self.clone());
        }
        if self.minimum()?.is_none() {
            return Err(Error::Undefined(
                "play never ends that way, so the conditional length is undefined",
            ));
        }
        self.changed(HittingTime::given_finite)
    }

    /// The length `T + turns`, as for a player who misses the first `turns` turns.
    ///
    /// A race is first expanded into one chain over the positions of all its players, which can be costly.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`] if `turns` is greater than 100,000, and [`Error::TooCostly`] if the budget runs
    /// out.
    pub fn delayed(&self, turns: u64) -> Result<Self> {
        check_delay(turns)?;
        self.changed(move |time| time.delayed(turns as usize))
    }

    /// The smallest possible value of `T`, or `None` if play never finishes.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`] if the budget runs out. That can happen only for players who meet.
    #[doc(alias = "shortest")]
    pub fn minimum(&self) -> Result<Option<u64>> {
        if let Subject::Alone(time) = &self.subject {
            return Ok(time.part.region.shortest());
        }
        let (lineup, turns_per_unit) = self.lineup(&self.meter("the shortest race"))?;
        let seats = lineup.seats.len();
        let turns = |seat: usize| {
            Some(
                (lineup.player_in(seat).part.region.shortest()? - 1) * seats as u64
                    + seat as u64
                    + 1,
            )
        };
        Ok((0..seats).filter_map(turns).min().map(|turns| turns.div_ceil(turns_per_unit)))
    }

    /// This length as the hitting time of a single chain in which every step takes one unit of time.
    pub(crate) fn stepwise(&self, meter: &Meter) -> Result<HittingTime> {
        match (&self.stepwise, &self.subject) {
            (Some(deferred), _) => deferred.get(meter),
            (None, Subject::Alone(time)) => Ok(time.clone()),
            (None, Subject::Race { .. }) => unreachable!("every race can be written out"),
        }
    }

    /// Returns independent players whose race has this length, and the number of their turns in one unit of this
    /// length.
    fn lineup(&self, meter: &Meter) -> Result<(Arc<Lineup>, u64)> {
        match &self.subject {
            Subject::Alone(_) => Ok((Lineup::new([self.stepwise(meter)?]).into(), 1)),
            Subject::Race { players, turns_per_unit } => {
                Ok((players.lineup(meter)?, *turns_per_unit))
            }
        }
    }

    fn changed(
        &self,
        change: impl Fn(&HittingTime) -> HittingTime + Send + Sync + 'static,
    ) -> Result<Self> {
        let time = match &self.subject {
            Subject::Alone(time) => change(time),
            Subject::Race { .. } => change(&self.stepwise(&self.meter("the race as one chain"))?),
        };
        let stepwise = self.stepwise.clone().map(|deferred| deferred.map(change));
        Ok(Self { subject: Subject::Alone(time), stepwise, ..self.clone() })
    }

    #[cfg(feature = "files")]
    pub(crate) fn is_of_race(&self) -> bool {
        matches!(self.subject, Subject::Race { .. })
    }

    pub(crate) fn surely_ends(&self) -> Result<bool> {
        match &self.subject {
            Subject::Alone(time) => Ok(time.is_finite()),
            Subject::Race { players, .. } => {
                players.surely_end(&self.meter("the search for traps"))
            }
        }
    }

    /// Returns `Error::MayNeverEnd` unless play finishes with probability 1.
    pub(crate) fn check_finite(&self) -> Result<()> {
        if self.surely_ends()? { Ok(()) } else { Err(self.trap_names.may_never_end()) }
    }

    fn meter(&self, task: &'static str) -> Meter {
        Meter::new(&self.budget, task)
    }
}
