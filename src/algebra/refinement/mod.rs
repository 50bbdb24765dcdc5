//! Iterative refinement with exact residuals. Floats propose a solution, and integer arithmetic proves
//! a bound on its error.

mod approximation;
mod prover;

mod short_fractions;
mod source;

#[cfg(test)]
mod tests;

pub(crate) use prover::Prover;
