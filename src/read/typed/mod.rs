//! Boards as people type them, or paste them from code.
//!
//! `lexer.rs` cuts a line into `tokens`. `forms.rs` is the table of what a line, and each part of
//! it, can be, and `reader.rs` acts on each form. The other files each look after one form.

mod confidence;
mod counts;
mod effects;
mod forms;
mod lexer;
mod lists;
mod reader;
mod records;
mod runs;
mod scopes;
mod titles;
mod tokens;

use std::str::FromStr;

use super::listing::Listing;
use super::text::{check_size, numbered_lines};
use crate::error::{Error, Result};
use crate::game::Board;
pub use reader::Reader;

pub fn read(text: &str) -> Result<Listing> {
    check_size(text)?;
    let mut reader = Reader::default();
    for (number, line) in numbered_lines(text) {
        reader.read_line(number, line)?;
    }
    reader.finish()
}

/// Reads pairs of squares, with any labels and comments, in time proportional to the text.
/// The goal is 100 and the start 0 unless a line such as `goal 30` says otherwise.
///
/// A line that may hold a jump or a rule is read or refused. Titles are skipped; `GameFile` reads
/// the same text and says which.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text)?.board()
    }
}
