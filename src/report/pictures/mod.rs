//! Charts as SVG. Nothing is solved here. Positions are computed in floating point, and every printed figure is
//! certified.

pub mod bars;
pub mod board;
mod canvas;
mod colours;
mod course;
pub mod curves;
pub mod diagram;
pub mod drawing;
pub mod heat_map;
pub mod lines;
mod plot;
pub mod race;
pub mod strategy;

pub use canvas::{Caption, cut_to};
