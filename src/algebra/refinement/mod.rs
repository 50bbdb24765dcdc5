//! Floats propose and integers prove: iterative refinement with exact residuals.

mod approximation;
mod prover;

mod short_fractions;
mod source;

#[cfg(test)]
mod tests;

pub(crate) use prover::Prover;
