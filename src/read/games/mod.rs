//! Reads games from files and flags, and implements serde for them.

// Rustdoc lists methods in the order of their modules, so the module with the constructors comes first.
mod loading;

mod forms;
mod game_file;
mod keys;
mod settings;
mod values;
mod writing;

pub use game_file::GameFile;
#[cfg(feature = "report")]
pub(crate) use writing::Stated;
