//! The algorithms that turn a model into numbers: `exact` finds fractions, `certified` finds proved
//! intervals, and `joint` does both for players who meet. Each counts its work on a meter.

pub mod certified;
pub(crate) mod choices;
mod combination;
pub mod exact;
pub(crate) mod formulas;
pub mod horizon;
pub mod joint;
pub mod majority;
mod players;
pub(crate) mod stationary;
pub mod values;

pub(crate) use combination::Combination;
pub(crate) use players::Players;
