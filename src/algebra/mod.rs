//! Exact arithmetic on sparse integer systems and rational series. Nothing here depends on the types
//! for chains or games.
//!
//! Exact results are computed modulo primes, and `proof/size_bounds.rs` says how many primes are
//! enough. For certified intervals, `floats` proposes an approximate solution, and `refinement`
//! improves it until `proof/residual.rs` accepts it.

mod by_components;
mod equations;
mod floats;
mod interpolation;
mod linear;
mod modular;
mod question;
mod refinement;
mod series;
mod stepping;
mod substitution;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use equations::Equations;
pub(crate) use floats::{FloatRows, Proposer, fundamental_matrix, product_work};
pub(crate) use interpolation::PolynomialRow;
pub(crate) use modular::primes::Primes;
pub(crate) use modular::reconstruction::reconstruct;
pub(crate) use question::{Question, unit_side};
pub(crate) use substitution::solve_polynomials;

pub(crate) use series::product_sum::sums_of_products;
pub(crate) use series::schur_cohn::sum_of_squares;
pub(crate) use series::sequence::Series;

pub(crate) use stepping::{StepMatrix, Stepper};

pub(crate) use words::WordSolver;
