//! Exact solutions of sparse linear systems, by Dixon's method.

pub mod dixon;
pub mod elimination;
pub mod pattern;
pub mod system;
