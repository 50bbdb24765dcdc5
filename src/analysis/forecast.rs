//! What a simulation will cost, from the exact mean.

use std::collections::BTreeSet;

use super::rolls;
use crate::error::{Error, Result};
use crate::simulate::{Setup, Simulation};
use crate::work::{Meter, RAISE};

impl Simulation {
    /// About how many [units of work](crate::Budget) one game takes, to help you choose their
    /// number. The forecast itself takes at most about a second.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
    /// let games_in_a_second = 1e9 / game.simulation().players(2).work_per_game()?;
    /// assert!(games_in_a_second > 1e7);
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn work_per_game(&self) -> Result<f64> {
        let setup = self.setup()?;
        let rolls = match typical_rolls(&setup, &self.budget.capped(1e9).meter("a forecast", RAISE))
        {
            Err(Error::TooCostly { .. } | Error::OutOfRange { .. }) => {
                setup.game.board().goal().into()
            }
            other => other?,
        };
        // Setting a game up costs about as much as twenty rolls.
        Ok(setup.squares.len() as f64 * setup.roll_work() * (rolls.min(setup.cap as f64) + 20.0))
    }
}

/// Each seat rolls about as often as the quickest who surely finishes, or else as the slowest.
fn typical_rolls(setup: &Setup, meter: &Meter) -> Result<f64> {
    let (mut quickest, mut slowest) = (None, 0.0);
    for &square in setup.squares.iter().collect::<BTreeSet<&u32>>() {
        let length = rolls::chain(&setup.game, square, meter)?.length();
        let rolls = length.typical(meter)?.to_f64();
        quickest = quickest.into_iter().chain(length.is_sure().then_some(rolls)).reduce(f64::min);
        slowest = rolls.max(slowest);
    }
    Ok(quickest.unwrap_or(slowest))
}
