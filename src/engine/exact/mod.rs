//! The exact engine, which computes fractions with the modular algorithms of `algebra`.

pub mod distribution;
pub mod length;
pub mod long_run;
pub mod matches;
pub mod moments;
pub mod product;
pub mod race;

pub mod states;
