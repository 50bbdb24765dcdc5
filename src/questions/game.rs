//! The constructors of [`Game`], and its basic analyses: its Markov chain, its length and its races.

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
    /// Creates a game from a board and rules, and checks that they fit together.
    ///
    /// This takes time proportional to the size of the board. A game that may never end is allowed. If the rules let
    /// players choose, this also finds the optimal policy (see [`strategy`](Self::strategy)), which takes a few sparse
    /// linear solves under the default [`Budget`]. Use [`within`](Self::within) to set another budget.
    ///
    /// # Errors
    /// - [`Error::MissingFace`](crate::Error::MissingFace), [`Error::HeldForEver`](crate::Error::HeldForEver) or
    ///   [`Error::NoDoubles`](crate::Error::NoDoubles) if a rule or a hold names a face that the die does not have.
    /// - [`Error::NowhereToGo`](crate::Error::NowhereToGo) if a face names a square or a colour that the board does not
    ///   have.
    /// - [`Error::StreakWithoutAgain`](crate::Error::StreakWithoutAgain) if there is a streak rule, but no face earns
    ///   another roll.
    /// - [`Error::BouncePastZero`](crate::Error::BouncePastZero) if a bounce could take a piece behind square 0.
    /// - [`Error::OvershootBeyondGoal`](crate::Error::OvershootBeyondGoal) if the end rule is `Overshoot` and the board
    ///   has squares beyond the goal.
    /// - [`Error::JumpCycle`](crate::Error::JumpCycle) if chained jumps form a cycle.
    /// - [`Error::EndlessTurn`](crate::Error::EndlessTurn) if a player could be left rolling again for ever.
    /// - [`Error::OutOfRange`](crate::Error::OutOfRange) if a size is outside [the limits](crate::manual::limits). In
    ///   particular, a streak must have 1 to 100 rolls, and squares times faces times streak length must be at most 20
    ///   million.
    /// - [`Error::Incompatible`](crate::Error::Incompatible) if a choice of dice is combined with a pick among throws
    ///   or with the streak penalty `Undo`.
    /// - [`Error::NoStrategy`](crate::Error::NoStrategy) if players choose, but no policy reaches the goal with
    ///   probability 1.
    /// - [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out while the optimal policy is being found.
    pub fn new(board: Board, rules: Rules) -> Result<Self> {
        Self::within(&Budget::new(), board, rules)
    }

    /// Creates a game as [`new`](Self::new) does, but finds any optimal policy within `budget`. The game keeps that
    /// budget for later computations.
    ///
    /// # Errors
    /// Returns the same errors as [`new`](Self::new).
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

    /// Builds the Markov chain of a single piece, in which one step is one turn.
    ///
    /// The states are the goal and the reachable [`Place`]s where a turn can begin, in order. The goal is the only
    /// absorbing state.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the game's [budget](Self::with_budget) runs out. If the
    /// number of rolls in a turn is unbounded, each state needs a linear solve of its own, and the default budget is
    /// enough for boards of a few thousand squares.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let chain = Game::new(Board::new(6, [(1, 4)])?, Rules::new(EndRule::Stay))?.chain()?;
    /// assert_eq!(chain.states(), [0, 2, 3, 4, 5, 6]);
    /// assert_eq!(chain.reach_chance(&2)?.to_string(), "1/6");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "Markov chain", alias = "transition matrix")]
    pub fn chain(&self) -> Result<Chain<Place>> {
        self.chain_from(self.board().start())
    }

    /// Builds the Markov [`chain`](Self::chain) of a piece that starts on `square`. If a jump begins on that square,
    /// the piece does not take it.
    ///
    /// # Errors
    /// - [`Error::SquareNotBeforeGoal`](crate::Error::SquareNotBeforeGoal) if `square` is the goal or is off the board.
    ///   On a board with squares beyond the goal, a square off the board gives
    ///   [`Error::PastLastSquare`](crate::Error::PastLastSquare) instead.
    /// - [`Error::EndlessTurn`](crate::Error::EndlessTurn) if play from `square` could lead to a turn that never ends.
    /// - [`Error::NoStrategy`](crate::Error::NoStrategy) if players choose, but no policy reaches the goal from
    ///   `square` with probability 1.
    /// - [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn chain_from(&self, square: u32) -> Result<Chain<Place>> {
        let meter = Meter::new(self.budget(), BUILDING);
        GameChains::new(self, &[square])?.turns(&meter).cloned()
    }

    /// Returns the distribution of the number of turns that one player needs to get from the start to the goal.
    ///
    /// The [`Length`] gives the mean, the variance, quantiles and the probability of each number of turns.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out while the [`chain`](Self::chain) is
    /// being built. If that chain is too large only because the number of rolls in a turn is unbounded, this method
    /// still succeeds. The moments are then available, and questions about the distribution return the error.
    #[doc(alias = "expected number of turns")]
    #[doc(alias = "duration")]
    #[doc(alias = "hitting time")]
    pub fn length(&self) -> Result<Length> {
        let meter = Meter::new(self.budget(), BUILDING);
        Arc::new(GameChains::new(self, &[self.board().start()])?).length(&meter)
    }

    /// Returns the race between `players` players who all begin on the start and move in turn.
    ///
    /// The [`Race`] gives each player's probability of winning, and the distribution of the length of the game.
    ///
    /// # Errors
    /// - [`Error::OutOfRange`](crate::Error::OutOfRange) unless `players` is from 1 to 1,000.
    /// - [`Error::TooManyStates`](crate::Error::TooManyStates) if too many players [interact](crate::Meet), such as
    ///   five on a board of 100 squares.
    /// - [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    #[doc(alias = "first-player advantage")]
    #[doc(alias = "win probability")]
    #[doc(alias = "multiplayer")]
    pub fn race(&self, players: usize) -> Result<Race> {
        check_players(players)?;
        if self.mechanics().players_interact(players) {
            return self.race_from(&vec![self.board().start(); players]);
        }
        Race::new(vec![self.length()?; players])
    }

    /// Returns a race from a given position, at the beginning of a round.
    ///
    /// `pieces` has one entry for each player, in playing order. An entry is a square, or a pair of a square and the
    /// number of turns that the player must still miss. To describe a position in the middle of a round, add one turn
    /// to miss for each player who has already moved in that round.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`](crate::Error::OutOfRange) if a player has more than 100,000 turns to miss. Returns
    /// the same errors as [`race`](Self::race) for the number of players and the budget, and as
    /// [`chain_from`](Self::chain_from) for an invalid square.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Bounce))?;
    /// assert_eq!(game.race_from(&[69, 79])?.wins()[0].percent(2)?, "51.07");
    /// // The same squares, with the second player to move.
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
