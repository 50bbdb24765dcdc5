//! What work costs, which route a question takes, and whether it is refused.
//!
//! The engines tell of their work as sizes. `costs.rs` prices those, and `meter.rs` holds the
//! prices against the caller's limit: it is the only source of `Error::TooCostly`.

mod advice;
pub mod costs;
pub mod forecast;
mod meter;
mod progress;
pub mod routes;
mod solves;

pub(crate) use advice::Cheaper;
pub(crate) use meter::Meter;
pub(crate) use progress::Reporter;
