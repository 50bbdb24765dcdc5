//! Floats propose and integers prove: iterative refinement with exact residuals.

mod approximation;
mod prover;

mod short_fractions;

#[cfg(test)]
mod tests;

pub(crate) use prover::{Proof, Prover};
