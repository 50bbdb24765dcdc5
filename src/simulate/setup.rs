//! The [`Simulation`] type: who plays, from where, and with which seed.

use crate::budget::Budget;
use crate::error::{Result, in_range};
use crate::game::{Game, check_players};

/// A reproducible Monte Carlo simulation of a game.
///
/// Create one with [`Game::simulation`] and set its options. Then [`run`](Self::run) many games, or step through one
/// with [`play`](Self::play).
///
/// The seed determines an endless, numbered sequence of random games. Game `i` depends only on the seed and `i`: it is
/// the same on any number of threads, on any platform and in every later release.
/// [The simulation page](crate::manual::simulation) defines the random stream.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
/// let tally = game.simulation().players(2).seed(42).run(100_000)?;
/// let check = tally.check_against(&game.race(2)?)?;
/// assert!(check.wins()[0].z().abs() < 4.0);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "Monte Carlo", alias = "simulator")]
#[derive(Clone, Debug)]
pub struct Simulation {
    game: Game,
    players: usize,
    /// The players' starting squares, or empty if they all begin on the start.
    squares: Vec<u32>,
    seed: u64,
    cap: u64,
    pub(crate) budget: Budget,
}

/// The validated settings that determine the games of a simulation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Setup {
    pub game: Game,
    pub squares: Vec<u32>,
    pub seed: u64,
    pub cap: u64,
}

impl Game {
    /// Returns a Monte Carlo [`Simulation`] of this game. By default it has one player, who begins on the start, and
    /// the seed 0.
    #[doc(alias = "Monte Carlo")]
    pub fn simulation(&self) -> Simulation {
        Simulation {
            game: self.clone(),
            players: 1,
            squares: Vec::new(),
            seed: 0,
            cap: Simulation::DEFAULT_CAP,
            budget: self.budget().clone(),
        }
    }
}

impl Simulation {
    const DEFAULT_CAP: u64 = 1_000_000;

    /// Sets the number of players, who all begin on the start. This replaces any [`squares`](Self::squares) set
    /// earlier.
    #[must_use]
    pub fn players(self, players: usize) -> Self {
        Self { players, squares: Vec::new(), ..self }
    }

    /// Puts one player on each of `squares`, in playing order. This also sets the number of players.
    #[must_use]
    pub fn squares(self, squares: &[u32]) -> Self {
        Self { players: squares.len(), squares: squares.to_vec(), ..self }
    }

    /// Sets the random seed, which determines the sequence of games. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the cap on the length of a game. The default is one million.
    ///
    /// A game is cut off after `rounds` rounds, or after that many rolls in a single turn. A game in which no player
    /// can reach the goal any more is cut off at once.
    #[must_use]
    pub fn cap(self, rounds: u64) -> Self {
        Self { cap: rounds, ..self }
    }

    /// Sets the [`Budget`], for its progress callback and timeout. Its work limit does not apply, since you choose the
    /// number of games.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    pub(crate) fn setup(&self) -> Result<Setup> {
        check_players(self.players)?;
        in_range("the cap on rounds", self.cap, 1, u32::MAX.into())?;
        let squares = if self.squares.is_empty() {
            vec![self.game.board().start(); self.players]
        } else {
            self.squares.clone()
        };
        self.game.mechanics().check_squares(&squares)?;
        // A tally keeps its setup, and must not keep the caller's callback alive.
        let game = self.game.clone().with_budget(&Budget::new());
        Ok(Setup { game, squares, seed: self.seed, cap: self.cap })
    }
}
