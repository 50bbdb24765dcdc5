//! Boards as people type them. `docs/formats.md` gives the grammar.

mod grammar;
mod lost;
mod runs;
mod settings;
mod tokens;
pub(crate) mod words;

use std::str::FromStr;

use super::Board;
use crate::error::{Error, Result, in_range};
use words::Kind;

/// The most bytes of text that any reader takes.
pub(crate) const MAX_TEXT: u64 = 16 << 20;

pub(crate) fn check_size(text: &str) -> Result<()> {
    in_range("the size of a text in bytes", text.len(), 0, MAX_TEXT)
}

/// What a text says of a board, before it is checked against the goal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    pub goal: Option<u32>,
    pub start: Option<u32>,
    /// Each jump, and its line if that is known.
    pub jumps: Vec<(u32, u32, Option<usize>)>,
}

impl Listing {
    pub fn from_text(text: &str) -> Result<Self> {
        check_size(text)?;
        Self::from_lines((1..).zip(lines(text)))?.not_empty()
    }

    /// Reads numbered lines.
    pub fn from_lines<'a>(lines: impl IntoIterator<Item = (usize, &'a str)>) -> Result<Self> {
        grammar::read(lines)
    }

    pub fn not_empty(self) -> Result<Self> {
        if self.jumps.is_empty() && self.goal.is_none() {
            return Err(Error::Unreadable(
                "found no pair of squares, such as `4 -> 16`, and no line such as `goal 30`".into(),
            ));
        }
        Ok(self)
    }

    /// Sets the goal, the start or both, unless one is already set otherwise.
    pub fn set(&mut self, goal: Option<u32>, start: Option<u32>) -> Result<()> {
        for (name, slot, value) in
            [("goal", &mut self.goal, goal), ("start", &mut self.start, start)]
        {
            if let Some((earlier, value)) =
                slot.zip(value).filter(|(earlier, value)| earlier != value)
            {
                return Err(Error::Unreadable(format!(
                    "the {name} is given twice, as {earlier} and as {value}"
                )));
            }
            *slot = slot.or(value);
        }
        Ok(())
    }

    /// Adds a jump, unless it goes the wrong way for the kind that it is listed as.
    pub fn push(
        &mut self,
        from: u32,
        to: u32,
        kind: Option<Kind>,
        line: Option<usize>,
    ) -> Result<()> {
        match kind {
            Some(Kind::Snake) if from < to => Err(Error::Unreadable(format!(
                "the snake {from} -> {to} climbs; write a snake's head first"
            ))),
            Some(Kind::Ladder) if from > to => Err(Error::Unreadable(format!(
                "the ladder {from} -> {to} descends; write a ladder's foot first"
            ))),
            _ => {
                self.jumps.push((from, to, line));
                Ok(())
            }
        }
    }

    fn goal(&self) -> u32 {
        self.goal.unwrap_or(100)
    }

    fn start(&self) -> u32 {
        self.start.unwrap_or(0)
    }

    pub fn board(&self) -> Result<Board> {
        let mut board = Board::new(self.goal(), [])?.with_start(self.start())?;
        for &(from, to, line) in &self.jumps {
            board.add(from, to).map_err(|error| line.into_iter().fold(error, Error::on_line))?;
        }
        Ok(board)
    }
}

/// Splits at any of the three line ends in use.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// Reads pairs of squares, with any labels and comments, in time proportional to the text.
/// The goal is 100 and the start 0 unless a line such as `goal 30` says otherwise.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Listing::from_text(text)?.board()
    }
}
