//! How a [`Game`] is made, and the questions that it is asked first: its chain, its length and its races.

use std::sync::Arc;

use super::best_play::follow_fastest;
use super::game_chains::{BUILDING, GameChains};
use crate::budget::{Budget, Meter};
use crate::chain::Chain;
use crate::error::Result;
use crate::game::{Board, Game, Mechanics, Place, Rules, Turn, check_players};
use crate::length::{Length, check_delay};
use crate::race::Race;

impl Game {
    /// Joins a board and rules, in time proportional to the board. A game that may never end is legal.
    /// If the rules leave a choice, it also finds the fastest [`strategy`](Self::strategy), in a few sparse solves.
    ///
    /// # Errors
    /// For rules that do not fit: [`MissingFace`], [`NowhereToGo`](crate::Error::NowhereToGo), [`StreakWithoutAgain`], [`BouncePastZero`],
    /// [`JumpCycle`] or [`EndlessTurn`]. [`OutOfRange`] for a streak outside 1 to 100, or if
    /// squares times faces times streak is over 20 million. For rules with a choice,
    /// [`Incompatible`](crate::Error::Incompatible), [`NoStrategy`](crate::Error::NoStrategy), and those of the default budget.
    ///
    /// [`MissingFace`]: crate::Error::MissingFace
    /// [`StreakWithoutAgain`]: crate::Error::StreakWithoutAgain
    /// [`BouncePastZero`]: crate::Error::BouncePastZero
    /// [`JumpCycle`]: crate::Error::JumpCycle
    /// [`EndlessTurn`]: crate::Error::EndlessTurn
    /// [`OutOfRange`]: crate::Error::OutOfRange
    pub fn new(board: Board, rules: Rules) -> Result<Self> {
        Self::within(&Budget::new(), board, rules)
    }

    /// As [`new`](Self::new), within a `budget`, which the game then keeps.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn within(budget: &Budget, board: Board, rules: Rules) -> Result<Self> {
        Ok(Self::solved(board, rules, &Meter::new(budget, "the fastest strategy"))?
            .with_budget(budget))
    }

    pub(crate) fn solved(board: Board, rules: Rules, meter: &Meter) -> Result<Self> {
        let mut mechanics = Mechanics::new(board, rules)?;
        if mechanics.rules().has_choices() {
            meter.scoped(|| follow_fastest(&mut mechanics, meter))?;
        }
        Self::of(mechanics)
    }

    /// The game as a chain whose states are the [`Place`]s where a turn can begin and the goal, in order.
    /// Only the goal is absorbing. One step is one turn of a piece alone on the board.
    ///
    /// # Errors
    /// Only those of the game's [budget](Self::with_budget). A turn with no cap on its rolls is a solve
    /// of its own, and by default that fits boards of a few thousand squares.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let chain = Game::new(Board::new(6, [(1, 4)])?, Rules::new(EndRule::Stay))?.chain()?;
    /// assert_eq!(chain.states(), [0, 2, 3, 4, 5, 6]);
    /// assert_eq!(chain.reach_chance(&2)?.to_string(), "1/6");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn chain(&self) -> Result<Chain<Place>> {
        self.chain_from(self.board().start())
    }

    /// The [`chain`](Self::chain) of a player who now stands on `square`. A jump that begins there is not taken.
    ///
    /// # Errors
    /// As [`chain`](Self::chain), [`Error::SquareNotBeforeGoal`](crate::Error::SquareNotBeforeGoal),
    /// or [`Error::EndlessTurn`](crate::Error::EndlessTurn).
    pub fn chain_from(&self, square: u32) -> Result<Chain<Place>> {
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
    /// As [`chain`](Self::chain); [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are 1 to 1,000;
    /// [`Error::TooManyStates`](crate::Error::TooManyStates) for too many who [meet](crate::Meet), such as five on 100 squares.
    pub fn race(&self, players: usize) -> Result<Race> {
        check_players(players)?;
        if self.mechanics().players_interact(players) {
            return self.race_from(&vec![self.board().start(); players]);
        }
        Race::new(vec![self.length()?; players])
    }

    /// A race in progress, at the beginning of a round. Each of `pieces` is a square, or a square with
    /// the turns that its player has still to miss. In the middle of a round, add one such turn for each
    /// seat that has moved.
    ///
    /// # Errors
    /// As [`race`](Self::race) and [`chain_from`](Self::chain_from), or
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) past 100,000 turns to miss.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Bounce))?;
    /// assert_eq!(game.race_from(&[69, 79])?.wins()[0].percent(2)?, "51.07");
    /// // The same squares, with the second seat to move.
    /// assert!(game.race_from(&[(69, 1), (79, 0)])?.wins()[0].percent(2)?.starts_with('4'));
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn race_from<P: Copy + Into<Place>>(&self, pieces: &[P]) -> Result<Race> {
        check_players(pieces.len())?;
        let mut squares = Vec::new();
        let mut turns = Vec::new();
        for &piece in pieces {
            let Place { square, to_miss } = piece.into();
            check_delay(to_miss.into())?;
            squares.push(square);
            turns.push(Turn::missing(square, to_miss));
        }
        GameChains::new(self, &squares)?.race_of(&turns, &Meter::new(self.budget(), BUILDING))
    }
}
