//! Boards, games and chains from text and files, and serde for the types that travel.
//!
//! A file reads if all of it fits the grammar of `docs/formats.md`. Whatever its format, it first
//! becomes a `tree` or the rows of a `sheet`, and only those are given a meaning.

mod boards;
#[cfg(feature = "files")]
mod chains;
mod code;
#[cfg(feature = "files")]
mod data;
#[cfg(feature = "files")]
mod games;
mod numbers;
mod prose;
mod remark;
#[cfg(feature = "files")]
mod sheet;
#[cfg(feature = "files")]
mod source;
#[cfg(feature = "files")]
mod tally;
mod text;
#[cfg(feature = "files")]
mod times;
mod tree;
#[cfg(feature = "files")]
mod watched;
#[cfg(feature = "files")]
mod workbook;

#[cfg(feature = "files")]
pub use chains::{ChainFile, ChainReader};
#[cfg(feature = "files")]
pub use games::GameFile;
#[cfg(feature = "files")]
pub use remark::{Remark, RemarkKind};

#[cfg(feature = "report")]
pub(crate) use chains::{READER_FLAGS, ReaderSettings};
#[cfg(feature = "report")]
pub(crate) use games::Stated;
