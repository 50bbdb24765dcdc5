//! The one loader for game files of every format.

use std::io::Read;
use std::path::Path;

use super::game_file::GameFile;
use super::{json, jump_table, keys, toml};
use crate::error::Result;
use crate::read::{source, typed};

impl GameFile {
    /// Reads a file of at most 16 MiB, in time proportional to its size. Its extension, in any letter
    /// case, gives the format: `.json`, `.toml`, `.csv` or `.tsv`, or else pairs as people type them.
    /// [`remarks`](Self::remarks) says what was skipped or assumed.
    ///
    /// # Errors
    /// [`Error::InFile`](crate::Error::InFile) around the cause, and [`Error::OnLine`](crate::Error::OnLine) inside that where there is a line to blame.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_reader(path, source::open(path).map_err(|error| error.in_file(path))?)
    }

    /// As [`read`](Self::read), from any reader. Under the name `-`, which is that of standard input,
    /// the text itself shows its format.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn from_reader(name: impl AsRef<Path>, reader: impl Read) -> Result<Self> {
        let name = name.as_ref();
        let read = || parse(name, &source::decode(&source::whole(reader)?)?);
        Ok(Self { path: Some(name.into()), ..read().map_err(|error| error.in_file(name))? })
    }
}

fn parse(name: &Path, text: &str) -> Result<GameFile> {
    match source::extension(name).as_str() {
        "json" => keys::game(&json::parse(text)?, text),
        "toml" => keys::game(&toml::parse(text)?, text),
        "csv" | "tsv" => jump_table::read(text).map(GameFile::of),
        _ if name == Path::new(source::STANDARD_INPUT) => parse_by_content(text),
        _ => typed::read(text).map(GameFile::of),
    }
}

fn parse_by_content(text: &str) -> Result<GameFile> {
    if let Ok(tree) = json::parse(text).or_else(|_| toml::parse(text))
        && keys::is_game(&tree)
    {
        return keys::game(&tree, text);
    }
    let listing =
        if jump_table::has_header(text) { jump_table::read(text) } else { typed::read(text) };
    listing.map(GameFile::of)
}
