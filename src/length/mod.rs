//! The [`Length`] type: the moments, the distribution and the quantiles of the time that one
//! piece, or a race, takes.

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

/// A random length, `T`: the turns that one player needs, the steps until a chain is absorbed, or
/// the [rounds](crate::Race::rounds) or [turns](crate::Race::turns) of a race.
///
/// Its chances and moments are [`Figure`](crate::Figure)s. The costly parts are computed on first
/// use, and are shared by clones. Each question can fail as the [`Budget`] says.
///
/// For players who [meet](crate::Meet), fractions, the modes and the higher moments need a stored
/// state for each position of all the pieces. On 100 squares that is quick for two players.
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
#[derive(Clone, Debug)]
pub struct Length {
    subject: Subject,
    /// The same length as one chain with a step for each unit, where that has yet to be built.
    stepwise: Option<Deferred>,
    pub(crate) trap_names: Arc<TrapNames>,
    /// The first few ends of its chain, if there are several and nobody has said which of them win.
    pub(crate) unchosen_ends: Vec<String>,
    pub(crate) budget: Budget,
}

#[derive(Clone, Debug)]
enum Subject {
    /// If some of its steps take no time, it serves only for the moments.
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

    /// Says how to build the same length with no free steps, should a question need that.
    pub(crate) fn with_deferred(
        self,
        build: impl Fn(&Meter) -> Result<Self> + Send + Sync + 'static,
    ) -> Self {
        Self { stepwise: Some(Deferred::new(move |meter| build(meter)?.stepwise(meter))), ..self }
    }

    /// Sets the budget of the questions that are asked from here on.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.in_place_of(&self.budget), ..self }
    }

    /// The length of those games that do end.
    ///
    /// # Errors
    /// [`Error::Undefined`] if none does. A race that may never end is first written out as one chain.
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
    pub fn given_finish(&self) -> Result<Self> {
        if self.surely_ends()? {
            return Ok(self.clone());
        }
        if self.minimum()?.is_none() {
            return Err(Error::Undefined(
                "play never ends that way, so nothing can be given that it does",
            ));
        }
        self.changed(HittingTime::given_finite)
    }

    /// The length for a player who first sits out `turns` turns: `T + turns`.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] past 100,000 turns. A race is first written out as one chain.
    pub fn delayed(&self, turns: u64) -> Result<Self> {
        check_delay(turns)?;
        self.changed(move |time| time.delayed(turns as usize))
    }

    /// The least length that is possible, or `None` if play never ends.
    ///
    /// # Errors
    /// Only those of the budget, for players who meet.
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

    /// The same length, over one chain in which every step takes one unit.
    pub(crate) fn stepwise(&self, meter: &Meter) -> Result<HittingTime> {
        match (&self.stepwise, &self.subject) {
            (Some(deferred), _) => deferred.get(meter),
            (None, Subject::Alone(time)) => Ok(time.clone()),
            (None, Subject::Race { .. }) => unreachable!("every race can be written out"),
        }
    }

    /// Independent players whose race lasts as long, and their turns in one unit of this length.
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

    /// Refuses a question that has no answer unless play surely ends.
    pub(crate) fn check_finite(&self) -> Result<()> {
        if self.surely_ends()? { Ok(()) } else { Err(self.trap_names.may_never_end()) }
    }

    fn meter(&self, task: &'static str) -> Meter {
        Meter::new(&self.budget, task)
    }
}
