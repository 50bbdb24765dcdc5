//! Reads JSON, TOML, YAML and serde data into trees. Each format is parsed by its own crate, and no number is rounded
//! to a float.

pub mod deserialize;
pub mod json;
pub mod toml;
pub mod yaml;

use super::text::unreadable;
use crate::error::Error;
use crate::number::excerpt;

/// The byte offsets of the line ends in a text.
struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&end| end < offset)
    }
}

/// The error for a parser's message, which quotes the offending line.
fn syntax_error(cause: &str, text: &str, line: usize) -> Error {
    match text.lines().nth(line.saturating_sub(1)).map(excerpt) {
        Some(quoted) if !quoted.is_empty() => unreadable!("{cause}, in `{quoted}`").on_line(line),
        _ => unreadable!("{cause}").on_line(line),
    }
}
