//! The flags that give a board and its rules.

use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use ladderchain::{Board, Fraction, GameFile};

use super::output::{Outcome, STANDARD_INPUT, tell};
use super::overlay::{OfGame, Overlay};

/// The name that messages use, in place of a file name, for a board given with `--board`.
const TYPED_BOARD: &str = "--board";

/// A board and its rules. Flags override the file.
#[derive(clap::Args)]
pub struct GameFlags {
    /// A game file, - for standard input, or a preset: family (the default), milton-bradley or milton-bradley-48
    #[arg(value_name = "FILE | PRESET")]
    pub file: Option<PathBuf>,
    /// A board typed out in place of a file, such as 'goal 30, 3:22, 27:1'
    #[arg(long, value_name = "PAIRS", conflicts_with = "file", help_heading = "The board")]
    board: Option<String>,
    /// The sheet to read, if the workbook has several
    #[arg(long, value_name = "NAME", requires = "file", help_heading = "The board")]
    sheet: Option<String>,
    #[command(flatten)]
    settings: Overlay<OfGame>,
}

/// Parses a whole number, which may be written like `1e6`.
pub fn whole<T: FromStr>(text: &str) -> Result<T, &'static str> {
    const COMPLAINT: &str = "this is no whole number, or is out of range";
    let number: Fraction = text.parse().map_err(|_| COMPLAINT)?;
    number.to_string().parse().map_err(|_| COMPLAINT)
}

impl GameFlags {
    /// Reads the game file and applies the flags, which override it. Whatever the reader skipped or assumed is reported
    /// on standard error.
    pub fn read(&self) -> Outcome<GameFile> {
        let file = self.game_file()?;
        tell(self.file.as_deref().unwrap_or(Path::new(TYPED_BOARD)), &file.remarks());
        self.settings.apply(file)
    }

    /// Reads the game like [`read`](Self::read), except that the default is a board of 100 squares with no jumps.
    pub fn read_or_bare(&self) -> Outcome<GameFile> {
        const SQUARES: u32 = 100;
        if self.file.is_some() || self.board.is_some() {
            self.read()
        } else {
            self.settings.apply(GameFile::from(&Board::new(SQUARES, [])?))
        }
    }

    fn game_file(&self) -> Outcome<GameFile> {
        if let Some(pairs) = &self.board {
            return Ok(GameFile::from_reader(TYPED_BOARD, pairs.as_bytes())?);
        }
        let path = self.file.as_deref().unwrap_or(Path::new("family"));
        read_game(path, self.sheet.as_deref())
    }
}

/// Reads a preset, standard input or a file.
pub fn read_game(path: &Path, sheet: Option<&str>) -> Outcome<GameFile> {
    for (name, board) in Board::presets() {
        if path.as_os_str().eq_ignore_ascii_case(name) {
            return Ok(GameFile::from(&board).with_name(name));
        }
    }
    if path == Path::new(STANDARD_INPUT) {
        return Ok(GameFile::from_reader(path, io::stdin())?);
    }
    if !path.exists() {
        let names: Vec<&str> = Board::presets().map(|(name, _)| name).collect();
        let names = names.join(", ");
        return Err(format!("{} is neither a file nor a preset ({names})", path.display()).into());
    }
    Ok(sheet.map_or_else(|| GameFile::read(path), |sheet| GameFile::read_sheet(path, sheet))?)
}
