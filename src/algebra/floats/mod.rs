//! Approximate solutions in floats. They are only proposals: no result rests on them until
//! `refinement` has proved it.

mod block;
mod component;
mod dissection;
mod front;
mod frontal;
mod krylov;
mod proposer;
mod state_reduction;
mod vectors;

pub use block::{Block, BlockBuilder};
pub use component::Component;
pub use proposer::Proposer;
