//! A game as a chain, and the questions that cross the layers below.

mod check;
mod forecast;
mod pairs;
mod rolls;
mod turns;
mod what_if;

use std::collections::BTreeMap;

use crate::chain::{Chain, Length};
use crate::contest::check_players;
use crate::error::Result;
use crate::game::Game;
use crate::race::Race;
use crate::work::Budget;
pub use check::{Check, ChiSquare, Estimate};
pub use what_if::{Change, WhatIf};

impl Game {
    /// The game as a chain whose states are the squares on which a turn can begin, in order, and
    /// the goal, which alone is absorbing. One step is one turn.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) if the chain would pass 128 MiB, or
    /// [`Error::TooCostly`](crate::Error::TooCostly) if turns with no cap on their rolls cannot be
    /// solved within the default budget. Both take far larger boards than 1,000 squares.
    pub fn chain(&self) -> Result<Chain<u32>> {
        self.chain_from(self.board().start())
    }

    /// The [`chain`](Self::chain) of a player who now stands on `square`. A jump that begins there is not taken.
    ///
    /// # Errors
    /// As [`chain`](Self::chain), [`Error::SquareNotBeforeGoal`](crate::Error::SquareNotBeforeGoal),
    /// or [`Error::EndlessTurn`](crate::Error::EndlessTurn).
    pub fn chain_from(&self, square: u32) -> Result<Chain<u32>> {
        turns::chain(self, &[square])
    }

    /// The number of turns that one player needs from the start.
    ///
    /// # Errors
    /// As [`chain`](Self::chain).
    pub fn length(&self) -> Result<Length> {
        Ok(self.chain()?.length())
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
        let (chain, meter) = (
            turns::chain(self, squares)?,
            Budget::new().meter("a race from so many squares", "seat fewer players"),
        );
        let mut lengths: BTreeMap<u32, Length> = BTreeMap::new();
        for &square in squares {
            if let std::collections::btree_map::Entry::Vacant(place) = lengths.entry(square) {
                meter.spend(place.insert(chain.starting_at(&square)?.length()).walk.work())?;
            }
        }
        Race::new(squares.iter().map(|square| lengths[square].clone()))
    }
}
