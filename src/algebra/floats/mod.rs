//! Approximate solutions in floats. They are only proposals: no result rests on them until
//! `refinement` has proved it.

mod block;
mod component;
mod dense;
mod krylov;
mod proposer;
mod state_reduction;
mod vectors;

pub use proposer::Proposer;
