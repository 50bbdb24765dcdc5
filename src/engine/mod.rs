//! The algorithms that turn a model into numbers.
//!
//! Each tells a [`Monitor`](crate::work::Monitor) the sizes of what it does. None knows a budget
//! or chooses between routes.

pub mod certified;
pub mod estimate;
pub mod exact;
pub mod joint;
pub mod majority;
#[cfg(feature = "report")]
pub mod sketch;
