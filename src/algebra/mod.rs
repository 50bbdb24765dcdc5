//! Exact arithmetic on sparse integer systems and rational series. Knows no probability.
//!
//! Exact results are found modulo primes. `size_bounds.rs` says why so many are enough.
//! `refinement` proves what `floats` proposes.

mod by_components;
mod equations;
mod floats;
mod linear;
mod modular;
mod question;
mod refinement;
mod series;
mod size_bounds;
mod sparse;
mod squaring;
mod stepping;
#[cfg(test)]
mod tests;

pub(crate) use by_components::solve_by_components;
pub(crate) use equations::{Equations, Solver};
pub(crate) use modular::primes::Primes;
pub(crate) use question::Question;

pub(crate) use series::product_sum::sums_of_products;
pub(crate) use series::schur_cohn::sum_of_squares;
pub(crate) use series::sequence::Series;
pub(crate) use sparse::{Sparse, SparseBuilder};
pub(crate) use squaring::RoundedDown;
pub(crate) use stepping::{StepMatrix, Stepper};
