//! Reads boards, games and chains from text and files, and implements serde for the types that can be saved and loaded.
//!
//! A file is accepted only if all of it fits the grammar in `docs/board-files.md` or `docs/chain-files.md`. Structured
//! data is first parsed into a `tree`, and a spreadsheet into the rows of a `sheet`. Those two forms are then
//! interpreted, whatever format they came from.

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
mod table;
#[cfg(feature = "files")]
mod tally;
mod text;
mod tree;
#[cfg(feature = "files")]
mod watched;
#[cfg(feature = "files")]
mod workbook;

#[cfg(feature = "files")]
pub use chains::{ChainFile, ChainReader, DecisionFile};
#[cfg(feature = "files")]
pub use games::GameFile;
#[cfg(feature = "files")]
pub use remark::{Remark, RemarkKind};

#[cfg(feature = "report")]
pub(crate) use chains::{READER_FLAGS, ReaderSettings, Wanted};
#[cfg(feature = "report")]
pub(crate) use games::Stated;
