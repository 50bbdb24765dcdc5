//! Charts as SVG. Nothing is solved here. Floats place the marks, and every printed number is certified.

pub mod bars;
pub mod board;
mod canvas;
mod colours;
pub mod curves;
pub mod diagram;
pub mod heat_map;
pub mod lines;
mod plot;
pub mod race;
pub mod strategy;

pub use canvas::{Caption, cut_to};
