//! A game as a chain, and the questions that cross the layers below.

mod best_play;
mod bias;
mod check;
mod design;
mod duel;
mod estimate;
mod fair_start;
mod game_chains;
mod head_start;
mod joint;
#[cfg(feature = "report")]
mod joint_turns;
mod pairs;
mod questions;
mod rolls;

mod scenes;
mod story;
mod turns;
mod walks;
mod what_if;

pub use best_play::Choice;
pub use check::{Check, ChiSquare};
pub use design::{Design, Designer};
pub use duel::Duel;
pub use estimate::Estimate;
#[cfg(feature = "report")]
pub(crate) use estimate::{normal_interval, sample_mean, wilson_interval};
pub use fair_start::FairStart;
#[cfg(feature = "report")]
pub(crate) use game_chains::{BUILDING, GameChains};
#[cfg(feature = "report")]
pub(crate) use joint_turns::JointTurns;
pub use scenes::{Played, Scene};
pub use story::Story;
pub use walks::Walks;
pub use what_if::{Change, WhatIf};
