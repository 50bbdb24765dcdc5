//! Several independent players, racing to finish first.

mod certified;
mod exact;
mod length;
mod majority;
mod matches;
mod pairs;
mod question;

use std::sync::Arc;

use crate::chain::Length;
use crate::contest::{MAX_PLAYERS, check_players};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::work::Budget;
pub use length::RaceLength;
pub use matches::Match;
pub(crate) use pairs::first_wins;
use question::{Field, Question, Sum};

/// Players who take turns in order, do not interact, and try to finish first.
///
/// Each answer is a [`Figure`], computed when its digits or its fraction are asked for. All
/// figures of one race, and of its clones, share their work.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
/// let seats = game.race(3)?.wins();
/// assert_eq!(seats[0].decimal(12)?, "0.340023161537");
/// assert_eq!(seats[2].decimal(12)?, "0.326690308929");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Race {
    field: Arc<Field>,
    budget: Budget,
}

impl Race {
    /// A race with one seat for each [`Length`], in order of play. They may come from different
    /// squares, dice, boards or chains. It takes the budget of the first.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless there are 1 to 1,000 players; [`Error::Undefined`] if one has
    /// finished before the race begins.
    pub fn new(players: impl IntoIterator<Item = Length>) -> Result<Self> {
        let players: Vec<Length> = players.into_iter().take(MAX_PLAYERS as usize + 1).collect();
        check_players(players.len())?;
        if players.iter().any(|player| player.walk.rows() == 0) {
            return Err(Error::Undefined("a player who starts in an absorbing state cannot race"));
        }
        Ok(Self { budget: players[0].budget.clone(), field: Arc::new(Field::new(players)) })
    }

    /// Sets the work limit and progress callback of the figures taken from here on.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// For each seat, the chance that it reaches the goal first. With [`nobody`](Self::nobody) they sum to 1.
    pub fn wins(&self) -> Vec<Figure> {
        self.seats().map(|seat| self.figure(0, 0, [(1, Sum::Wins(seat))])).collect()
    }

    /// For each seat, the chance that it alone finishes in the deciding round, when that round is played out.
    pub fn outright(&self) -> Vec<Figure> {
        self.seats().map(|seat| self.figure(0, 0, [(1, Sum::Outright(seat))])).collect()
    }

    /// The chance that several finish in the deciding round: a draw under equal turns.
    pub fn tie(&self) -> Figure {
        self.figure(1, -1, self.seats().map(|seat| (-1, Sum::Outright(seat))))
    }

    /// The chance that nobody ever finishes.
    pub fn nobody(&self) -> Figure {
        self.figure(0, 1, [])
    }

    /// The first seat's chance of winning less the second's (or less nothing, if it plays alone).
    /// For two like players it equals [`tie`](Self::tie).
    pub fn first_mover_advantage(&self) -> Figure {
        self.figure(0, 0, [1, -1].into_iter().zip(self.seats().map(Sum::Wins)))
    }

    /// The number of rounds begun, up to and including the deciding one.
    pub fn rounds(&self) -> RaceLength {
        RaceLength::new(self, false)
    }

    /// The number of turns of all players, up to and including the first win.
    pub fn turns(&self) -> RaceLength {
        RaceLength::new(self, true)
    }

    fn seats(&self) -> std::ops::Range<usize> {
        0..self.field.seats.len()
    }

    fn question(
        &self,
        constant: i64,
        nobody: i64,
        terms: impl IntoIterator<Item = (i64, Sum)>,
    ) -> Question {
        Question::new(&self.field, constant, nobody, terms)
    }

    fn figure(
        &self,
        constant: i64,
        nobody: i64,
        terms: impl IntoIterator<Item = (i64, Sum)>,
    ) -> Figure {
        Figure::new(self.question(constant, nobody, terms), &self.budget)
    }
}
