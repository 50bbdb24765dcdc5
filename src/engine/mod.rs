//! The algorithms that turn a model into numbers. `exact` finds fractions, `certified` finds intervals that
//! are guaranteed to contain the true value, and `joint` does both for players whose pieces interact when
//! they meet. Each algorithm counts its work on a meter.

pub mod certified;
pub(crate) mod choices;
mod combination;
mod diagonal;
pub mod exact;
pub(crate) mod formulas;
pub mod horizon;
pub mod joint;
pub mod majority;
pub mod mixing;
pub mod passage;
mod players;
pub mod power;
pub mod removal;
pub(crate) mod root;
pub(crate) mod valid_range;
pub mod values;

pub(crate) use combination::Combination;
pub(crate) use players::Players;
