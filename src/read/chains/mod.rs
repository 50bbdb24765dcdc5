//! Chains from files. Each format's reader fills in `steps`, and `row_sums` makes a chain of them.

mod drn;
mod explicit;
mod format;
mod labels;
mod layout;
mod matrix;
mod matrix_market;
mod nested;
mod reader;
mod row_sums;
mod snippet;
mod spellings;
mod step_table;
mod steps;
mod totals;
mod travel;

pub use reader::{ChainFile, ChainReader};

#[cfg(feature = "report")]
pub(crate) use reader::Origin;
