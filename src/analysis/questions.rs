//! The questions that a [`Game`] is asked first: its chain, its length and its races.

use std::sync::Arc;

use super::game_chains::{BUILDING, GameChains};
use crate::chain::{Chain, Length, check_delay};
use crate::error::Result;
use crate::game::{Game, Turn, check_players};
use crate::planner::Meter;
use crate::race::Race;

impl Game {
    /// The game as a chain whose states are the squares on which a turn can begin, in order, and
    /// the goal, which alone is absorbing. One step is one turn of a piece alone on the board.
    ///
    /// A square that costs turns is listed once for a piece that is ready to roll, and then once more
    /// for each turn to miss.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) if the chain would pass 128 MiB, and those of
    /// the game's [budget](Self::with_budget), since a turn with no cap on its rolls is a solve of
    /// its own. By default both take far larger boards than 1,000 squares.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.chain()?.states(), [0, 1, 2, 3, 4, 5, 6]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn chain(&self) -> Result<Chain<u32>> {
        self.chain_from(self.board().start())
    }

    /// The [`chain`](Self::chain) of a player who now stands on `square`. A jump that begins there is not taken.
    ///
    /// # Errors
    /// As [`chain`](Self::chain), [`Error::SquareNotBeforeGoal`](crate::Error::SquareNotBeforeGoal),
    /// or [`Error::EndlessTurn`](crate::Error::EndlessTurn).
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.chain_from(4)?.states(), [4, 5, 6]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn chain_from(&self, square: u32) -> Result<Chain<u32>> {
        let meter = Meter::new(self.budget(), BUILDING);
        GameChains::new(self, &[square])?.turns(&meter).cloned()
    }

    /// The number of turns that one player needs from the start.
    ///
    /// # Errors
    /// As [`chain`](Self::chain). Where only the lack of a cap on rolls makes that too large, the
    /// moments still come, and it is the distribution that is refused.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.length()?.mean()?.to_string(), "6");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn length(&self) -> Result<Length> {
        let meter = Meter::new(self.budget(), BUILDING);
        Arc::new(GameChains::new(self, &[self.board().start()])?).length(&meter)
    }

    /// A race of so many players, all on the start.
    ///
    /// # Errors
    /// As [`chain`](Self::chain); [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are 1 to 1,000;
    /// [`Error::TooManyStates`](crate::Error::TooManyStates) for too many who [meet](crate::Meet), such as five on 100 squares.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.wins()[0].exact()?.to_string(), "6/11");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn race(&self, players: usize) -> Result<Race> {
        check_players(players)?;
        if self.mechanics().players_interact(players) {
            return self.race_from(&vec![self.board().start(); players]);
        }
        Race::new(vec![self.length()?; players])
    }

    /// A race in progress, at the beginning of a round, with a player on each of `squares`.
    ///
    /// # Errors
    /// As [`race`](Self::race) and [`chain_from`](Self::chain_from).
    ///
    /// ```
    /// # use ladderchain::*;
    /// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Bounce))?;
    /// assert_eq!(game.race_from(&[69, 79])?.wins()[0].percent(2)?, "51.07");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn race_from(&self, squares: &[u32]) -> Result<Race> {
        check_players(squares.len())?;
        let meter = Meter::new(self.budget(), BUILDING);
        GameChains::new(self, squares)?.race(squares, &meter)
    }

    /// As [`race_from`](Self::race_from), where each of `pieces` is a square and the turns that its
    /// player has still to miss. In the middle of a round, add one for each seat that has had its turn.
    ///
    /// # Errors
    /// As [`race_from`](Self::race_from), or [`Error::OutOfRange`](crate::Error::OutOfRange) past 100,000 turns.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let game = Game::new(Board::new(10, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race_waiting(&[(9, 1), (9, 0)])?.wins()[0].exact()?.to_string(), "5/11");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn race_waiting(&self, pieces: &[(u32, u32)]) -> Result<Race> {
        check_players(pieces.len())?;
        let mut squares = Vec::new();
        let mut turns = Vec::new();
        for &(square, to_miss) in pieces {
            check_delay(to_miss.into())?;
            squares.push(square);
            turns.push(Turn::missing(square, to_miss));
        }
        GameChains::new(self, &squares)?.race_of(&turns, &Meter::new(self.budget(), BUILDING))
    }
}
