//! The expected length of a game as a rational function of the parameter `p` of its die.

use std::collections::HashMap;

use super::joint;
use crate::budget::{Meter, integer_bytes};
use crate::chain::{Family, Formula};
use crate::engine::valid_range::ValidRange;
use crate::error::Result;
use crate::game::{BiasedGame, Game, Turn};
use crate::model::Start;
use crate::model::{EXPLORED_STEP, Parametric};
use crate::number::Fraction;
use crate::polynomial::Polynomial;
use crate::sorting::Arrange;

impl BiasedGame {
    /// Returns the ordinary game for one value of `p`.
    ///
    /// # Errors
    /// Returns [`Error::Parameter`](crate::Error::Parameter) unless `p` is from 0 to 1. Any other error of
    /// [`BiasedDie::at`](crate::BiasedDie::at) or [`Game::new`] is passed on.
    pub fn at(&self, p: &Fraction) -> Result<Game> {
        let rules = self.mechanics().rules().clone().with_die(self.die().at(p)?);
        let game = Game::within(self.budget(), self.mechanics().board().clone(), rules)?;
        Ok(match self.name() {
            Some(name) => game.with_name(name),
            None => game,
        })
    }

    /// Computes the expected number of turns that one player needs from the start, as a rational function of `p`.
    ///
    /// # Errors
    /// Returns [`Error::MayNeverEnd`](crate::Error::MayNeverEnd) if the game may never end, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out. The errors are the same as for
    /// [`Family::mean`].
    #[doc(alias = "expected value", alias = "rational function")]
    pub fn mean(&self) -> Result<Formula> {
        self.mean_from(self.mechanics().board().start())
    }

    /// The expected number of turns from `square`. A transition is one roll, and counts only if it ends the turn.
    pub(crate) fn mean_from(&self, square: u32) -> Result<Formula> {
        let meter = Meter::new(self.budget(), "the formula");
        let game = self.mechanics();
        let start = Turn::beginning_on(square);
        let home = Turn::beginning_on(game.board().goal());
        let mut turns = joint::points(game, &[start], &meter)?;
        turns.arrange_by(Ord::cmp);
        let numbers: HashMap<Turn, usize> = turns.iter().copied().chain([home]).zip(0..).collect();
        let mut rows = Vec::new();
        let mut times = Vec::new();
        for &turn in &turns {
            meter.spend(EXPLORED_STEP * 4 * game.faces().len())?;
            meter.reserve(integer_bytes(20 * game.faces().len(), 0))?;
            let rolls = || {
                self.die()
                    .chances()
                    .filter(|(_, chance)| !chance.is_zero())
                    .map(|(face, chance)| (game.roll(turn, face), chance))
            };
            rows.push(
                rolls().map(|(roll, chance)| (numbers[&roll.next], chance.clone())).collect(),
            );
            times.push(
                rolls()
                    .filter(|(roll, _)| !roll.again)
                    .map(|(_, chance)| chance)
                    .sum::<Polynomial>(),
            );
        }
        rows.push(Vec::new());
        let is_end = (0..rows.len()).map(|state| state == turns.len()).collect();
        let chain =
            Parametric { times, is_end, ..Parametric::new(rows, Start::at(numbers[&start])) };
        Family::from_parts(
            numbers.into_keys().map(Turn::place).collect(),
            chain,
            ValidRange::whole(),
        )
        .with_budget(self.budget())
        .mean()
    }
}
