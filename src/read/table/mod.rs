//! The layer that every table with a header goes through.
//!
//! [`cells`] splits a text by the separator that gives it a regular shape, and holds it column by column. [`roles`]
//! finds what each column is for. [`times`] and [`amounts`] read a whole column by one convention.

pub mod amounts;
pub mod cells;
pub mod roles;
pub mod times;
