//! Approximate solutions in floats. They are only *proposals*: no result depends on one until its error
//! has been bounded in exact arithmetic, by `refinement` or `words`.

mod block;
mod component;
mod dissection;
mod front;
mod frontal;
mod inverse;
mod krylov;
mod proposer;
mod state_reduction;
mod vectors;

pub use block::{BlockBuilder, FloatRows, Orientation, Shape};
pub use component::Component;
pub use inverse::{fundamental_matrix, product_work};
pub use proposer::{MOST_NORM_BITS, Proposer};
