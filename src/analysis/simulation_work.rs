//! What a simulation will cost, from an estimate of the rolls in a game.

use super::game_chains::{GameChains, index_of_root};
use crate::error::Result;
use crate::game::Turn;
use crate::planner::forecast::{self, Pace};
use crate::planner::{Meter, routes};
use crate::simulate::{Setup, Simulation, has_table, pilot_rolls};

impl Simulation {
    /// About how many [units of work](crate::Budget) one game takes, to help you choose their
    /// number. The forecast itself takes at most a second or two.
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
        let meter = Meter::new(&self.budget, "a forecast");
        GameChains::new(&setup.game, &setup.squares)?.work_per_game(&setup, &meter)
    }
}

impl GameChains {
    /// The setup is of this game, with its seats on roots.
    pub(crate) fn work_per_game(&self, setup: &Setup, meter: &Meter) -> Result<f64> {
        let seats = setup.squares.len();
        if self.game.mechanics().players_interact(seats) {
            return Ok(forecast::simulated_game(seats, pilot_rolls(setup), false));
        }
        let rolls = match self.rolls_of_each_seat(&setup.squares, meter)? {
            Some(rolls) => rolls,
            // With no estimate, take a roll for each square.
            None => self.game.board().goal().into(),
        };
        let rolls = rolls.min(setup.cap as f64);
        Ok(forecast::simulated_game(seats, rolls, has_table(setup)))
    }

    fn rolls_of_each_seat(&self, squares: &[u32], meter: &Meter) -> Result<Option<f64>> {
        let Some(chain) = routes::for_forecast(meter, |meter| self.rolls(meter))? else {
            return Ok(None);
        };
        let root = |&square: &u32| index_of_root(&chain, &Turn::beginning_on(square));
        let roots: Vec<usize> = squares.iter().map(root).collect();
        let part = chain.process().until_absorbed_from(&roots);
        let Some(means) = forecast::estimated_means(&part) else { return Ok(None) };

        let at_risk = chain.process().at_risk(&part);
        let pace = |&state: &usize| Pace {
            mean: means[part.row_of(state)],
            surely_finishes: !at_risk[state],
        };
        Ok(Some(forecast::pace(roots.iter().map(pace))))
    }
}
