//! Games from files, and serde for them.

mod game_file;
mod keys;
mod loading;
mod writing;

pub use game_file::GameFile;
