//! Reads games from files and flags, and implements serde for them.

mod forms;
mod game_file;
mod keys;
mod loading;
mod settings;
mod values;
mod writing;

pub use game_file::GameFile;
#[cfg(feature = "report")]
pub(crate) use writing::Stated;
