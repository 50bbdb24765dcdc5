//! The one loader for game files of every format.

use std::io::Read;
use std::path::Path;

use super::game_file::GameFile;
use super::keys;
use crate::error::Result;
use crate::read::boards::{self, table};
use crate::read::data::{json, toml, yaml};
use crate::read::sheet::{self, SEPARATORS, SEPARATORS_WITH_SPACE};
use crate::read::text::MAX_TEXT;
use crate::read::{source, workbook};

impl GameFile {
    /// Reads a file of at most 16 MiB, in time proportional to its size. Its extension, in any letter case, gives the
    /// format: `.json`, `.toml`, `.yaml`, `.csv`, `.tsv` or `.xlsx`. Any other file is read as typed text or code.
    /// [`remarks`](Self::remarks) says what was skipped or assumed.
    ///
    /// # Errors
    /// Returns [`Error::InFile`](crate::Error::InFile) if the file cannot be opened, is too large or cannot be parsed.
    /// It wraps the cause, which is an [`Error::OnLine`](crate::Error::OnLine) if one line is at fault.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_reader(path, source::open(path).map_err(|error| error.in_file(path))?)
    }

    /// Reads a game file from any reader. The extension of `name` gives the format, as in [`read`](Self::read). If the
    /// name is `-`, which stands for standard input, the format is detected from the text.
    ///
    /// # Errors
    /// Returns [`Error::InFile`](crate::Error::InFile) if the reader fails, or if the input is too large or cannot be
    /// parsed.
    pub fn from_reader(name: impl AsRef<Path>, reader: impl Read) -> Result<Self> {
        Self::load(name.as_ref(), reader, None)
    }

    /// Reads a game file from the named sheet of a workbook. Use it in place of [`read`](Self::read) if the workbook
    /// has several sheets.
    ///
    /// # Errors
    /// Returns [`Error::InFile`](crate::Error::InFile) if the workbook cannot be read, has no such sheet, or the sheet
    /// cannot be parsed.
    pub fn read_sheet(path: impl AsRef<Path>, sheet: &str) -> Result<Self> {
        let path = path.as_ref();
        Self::load(path, source::open(path).map_err(|error| error.in_file(path))?, Some(sheet))
    }

    fn load(name: &Path, reader: impl Read, sheet: Option<&str>) -> Result<Self> {
        let read = || {
            let bytes = source::whole(reader, MAX_TEXT)?;
            if workbook::is_wanted(&bytes, sheet)? {
                return table::read(&workbook::rows(&bytes, sheet)?).map(Self::of);
            }
            parse(name, &source::decode(&bytes)?)
        };
        Ok(Self { path: Some(name.into()), ..read().map_err(|error| error.in_file(name))? })
    }
}

fn parse(name: &Path, text: &str) -> Result<GameFile> {
    match source::extension(name).as_str() {
        "json" => keys::game(&json::parse(text)?),
        "toml" => keys::game(&toml::parse(text)?),
        "yaml" | "yml" => keys::game(&yaml::parse(text)?),
        "csv" | "tsv" => {
            table::read(&sheet::rows_of_text(text, sheet::best_separator(text, &SEPARATORS))?)
                .map(GameFile::of)
        }
        _ => parse_by_content(text, name == Path::new(source::STANDARD_INPUT)),
    }
}

/// The text is read in the first format that all of it fits.
fn parse_by_content(text: &str, may_be_toml: bool) -> Result<GameFile> {
    let tree = json::parse(text).ok().or_else(|| may_be_toml.then(|| toml::parse(text).ok())?);
    if let Some(tree) = tree.filter(keys::is_game) {
        return keys::game(&tree);
    }
    boards::read(text).map(GameFile::of).or_else(|fault| {
        let rows = sheet::rows_of_text(text, sheet::best_separator(text, &SEPARATORS_WITH_SPACE))
            .ok()
            .filter(|rows| table::is_table(rows));
        let as_table = rows.and_then(|rows| table::read(&rows).ok()).map(GameFile::of);
        as_table.or_else(|| keys::game(&yaml::parse(text).ok()?).ok()).ok_or(fault)
    })
}
