//! JSON, TOML, YAML and serde as trees. Each is parsed by its own crate, and no number passes through a float.

pub mod deserialize;
pub mod json;
pub mod toml;
pub mod yaml;

use super::text::unreadable;
use crate::error::Error;
use crate::number::excerpt;

/// Where the lines of a text end.
struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&end| end < offset)
    }
}

/// A parser's complaint, with the line that it is about.
fn syntax_error(cause: &str, text: &str, line: usize) -> Error {
    match text.lines().nth(line.saturating_sub(1)).map(excerpt) {
        Some(quoted) if !quoted.is_empty() => unreadable!("{cause}, in `{quoted}`").on_line(line),
        _ => unreadable!("{cause}").on_line(line),
    }
}
