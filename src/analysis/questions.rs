//! The questions that a [`Game`] is asked first: its chain, its length and its races.

use std::sync::Arc;

use super::game_chains::{BUILDING, GameChains};
use crate::chain::{Chain, Length};
use crate::error::Result;
use crate::game::{Game, check_players};
use crate::planner::Meter;
use crate::race::Race;

impl Game {
    /// The game as a chain whose states are the squares on which a turn can begin, in order, and
    /// the goal, which alone is absorbing. One step is one turn.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) if the chain would pass 128 MiB, and those of
    /// the game's [budget](Self::with_budget), since a turn with no cap on its rolls is a solve of
    /// its own. By default both take far larger boards than 1,000 squares.
    pub fn chain(&self) -> Result<Chain<u32>> {
        self.chain_from(self.board().start())
    }

    /// The [`chain`](Self::chain) of a player who now stands on `square`. A jump that begins there is not taken.
    ///
    /// # Errors
    /// As [`chain`](Self::chain), [`Error::SquareNotBeforeGoal`](crate::Error::SquareNotBeforeGoal),
    /// or [`Error::EndlessTurn`](crate::Error::EndlessTurn).
    pub fn chain_from(&self, square: u32) -> Result<Chain<u32>> {
        let meter = Meter::new(self.budget(), BUILDING);
        GameChains::new(self, &[square])?.turns(&meter).cloned()
    }

    /// The number of turns that one player needs from the start.
    ///
    /// # Errors
    /// As [`chain`](Self::chain). Where only the lack of a cap on rolls makes that too large, the
    /// moments still come, and it is the distribution that is refused.
    pub fn length(&self) -> Result<Length> {
        let meter = Meter::new(self.budget(), BUILDING);
        Arc::new(GameChains::new(self, &[self.board().start()])?).length(&meter)
    }

    /// A race of so many players, all on the start.
    ///
    /// # Errors
    /// As [`chain`](Self::chain), or [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are 1 to 1,000.
    pub fn race(&self, players: usize) -> Result<Race> {
        check_players(players)?;
        Race::new(vec![self.length()?; players])
    }

    /// A race in progress, at the beginning of a round, with a player on each of `squares`.
    ///
    /// # Errors
    /// As [`race`](Self::race) and [`chain_from`](Self::chain_from).
    pub fn race_from(&self, squares: &[u32]) -> Result<Race> {
        check_players(squares.len())?;
        let meter = Meter::new(self.budget(), BUILDING);
        GameChains::new(self, squares)?.race(squares, &meter)
    }
}
