//! The certified engine, which computes intervals that are guaranteed to contain the true value. It works by
//! iterative refinement of a linear solve, or by stepping a chain in fixed point.

pub mod counts;
pub mod far;
pub mod in_words;
pub mod length;
pub mod matches;
pub mod modes;
pub mod moments;
pub mod pairs;
mod player;
pub mod quantiles;
pub mod race;
pub mod states;
mod survival;
