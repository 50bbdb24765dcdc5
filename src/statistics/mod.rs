//! Statistical comparison of simulated results with the exact values.

mod check;
mod estimate;
mod walks;

pub use check::{Check, ChiSquare};
pub use estimate::Estimate;
#[cfg(feature = "report")]
pub(crate) use estimate::{normal_interval, sample_mean, wilson_interval};
pub use walks::Walks;
