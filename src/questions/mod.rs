//! The analyses of a game. Each one turns the rules into a Markov chain or a Markov decision process, and solves that.

// Rustdoc lists methods in the order of their modules, and this one has `Game::new`.
mod game;

mod best_play;
mod bias;
mod duel;
mod fair_start;
mod game_chains;
mod head_start;
mod joint;
#[cfg(feature = "report")]
mod joint_turns;
mod pairs;
mod rolls;
mod scenes;
mod story;
mod turns;
mod what_if;

pub use best_play::Choice;
#[cfg(feature = "report")]
pub(crate) use best_play::fastest_arena;
pub use duel::Duel;
pub use fair_start::FairStart;
#[cfg(feature = "report")]
pub(crate) use game_chains::BUILDING;
pub(crate) use game_chains::GameChains;
#[cfg(feature = "report")]
pub(crate) use joint_turns::JointTurns;
pub use scenes::{Played, Scene};
pub use story::Story;
pub use what_if::{Change, WhatIf};
