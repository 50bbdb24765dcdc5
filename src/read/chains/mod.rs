//! Reads chains from files. The reader of each format collects the transitions in a `Steps`, and `row_sums` checks them
//! and builds the transition matrix.

mod actions;
mod amounts;
mod chance;
mod contents;
mod decision_file;
mod drn;
mod explicit;
mod file;
mod format;
mod formulas;
mod labels;
mod layout;
mod log;
mod matrix;
mod matrix_market;
mod nested;
mod options;
mod paths;
mod reader;
mod reward_columns;
mod reward_sheet;
mod rewards;
mod row_sums;
mod sequences;
mod settings;
mod snippet;
mod spellings;
mod start;
mod step_table;
mod steps;
mod tally;
mod targets;
mod totals;
mod travel;
mod wide;

pub use decision_file::DecisionFile;
pub use file::ChainFile;
pub use reader::ChainReader;

#[cfg(feature = "report")]
pub(crate) use settings::{FLAGS as READER_FLAGS, Settings as ReaderSettings, Wanted};
