//! Floats propose and integers prove: iterative refinement with exact residuals.

mod prover;
mod residual;
mod short_fractions;
mod system;
#[cfg(test)]
mod tests;

pub(crate) use prover::Prover;
