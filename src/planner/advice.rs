//! What a refusal tells its reader to do. Only advice that can be followed is given.

use crate::error::Error;

/// A cheaper question that a caller might ask instead.
#[derive(Clone, Copy)]
pub(crate) enum Cheaper {
    Decimal,
    FewerPlaces,
    EarlierTurn,
    FewerGames,
    Simulation,
}

impl Cheaper {
    /// Names this question in a refusal, if it would fit the limit at its cheapest. `forecast` gives
    /// the work of that.
    pub fn suggest(self, error: Error, forecast: impl FnOnce() -> f64) -> Error {
        match error {
            Error::TooCostly { task, needed, limit, .. } if forecast() <= limit as f64 => {
                Error::TooCostly { task, needed, limit, instead: self.advice(needed) }
            }
            other => other,
        }
    }

    fn advice(self, needed: u128) -> &'static str {
        match (self, can_be_allowed(needed)) {
            (Self::Decimal, true) => "ask for its decimal, or raise the work limit",
            (Self::Decimal, false) => "ask for its decimal",
            (Self::FewerPlaces, true) => "ask for fewer places, or raise the work limit",
            (Self::FewerPlaces, false) => "ask for fewer places",
            (Self::EarlierTurn, true) => "ask for an earlier turn, or raise the work limit",
            (Self::EarlierTurn, false) => "ask for an earlier turn",
            (Self::FewerGames, true) => "ask for fewer games, or raise the work limit",
            (Self::FewerGames, false) => "ask for fewer games",
            (Self::Simulation, true) => "simulate the game, or raise the work limit",
            (Self::Simulation, false) => "simulate the game",
        }
    }
}

/// The advice where no cheaper question is known.
pub(super) fn plain_advice(needed: u128) -> &'static str {
    if can_be_allowed(needed) { "raise the work limit" } else { "no work limit allows so much" }
}

fn can_be_allowed(needed: u128) -> bool {
    needed <= u128::from(u64::MAX)
}
