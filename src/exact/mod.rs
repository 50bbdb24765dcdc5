//! Exact arithmetic on sparse integer systems and rational series. Knows no probability.
//!
//! `docs/mathematics.md` proves the bounds that make each result exact.

mod basis;
mod field;
mod frontal;
mod lanes;
mod lifting;
mod primes;
mod products;
mod reconstruct;
mod recurrence;
mod remainder;
mod series;
mod solve;
mod sparse;
mod squares;
mod stepper;
#[cfg(test)]
mod tests;

pub(crate) use primes::Primes;
pub(crate) use products::sums_of_products;
pub(crate) use series::Series;
pub(crate) use solve::System;
pub(crate) use sparse::Sparse;
pub(crate) use squares::sum_of_squares;
pub(crate) use stepper::{StepPlan, Stepper};
