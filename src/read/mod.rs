//! Boards, games and chains from text and files, and serde for the types that travel.
//!
//! `docs/formats.md` gives the formats. No reader drops anything in silence: what it cannot use
//! becomes a [`Remark`], or an error if it may matter.

#[cfg(feature = "files")]
mod chains;
#[cfg(feature = "files")]
mod games;
mod listing;
mod remark;
#[cfg(feature = "files")]
mod sheet;
#[cfg(feature = "files")]
mod source;
mod text;
mod typed;
mod vocabulary;

#[cfg(feature = "files")]
pub use chains::{ChainFile, ChainReader};
#[cfg(feature = "files")]
pub use games::GameFile;
#[cfg(feature = "files")]
pub use remark::{Remark, RemarkKind};
#[cfg(feature = "files")]
mod watched;
