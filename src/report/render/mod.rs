//! A document in each format. Text that came from a user stays text in all of them.

mod latex;
mod markup;
mod plain;

pub(super) use latex::latex;
pub(super) use markup::{escape_xml, html, markdown};
pub(super) use plain::{csv, json, text};

const FRACTIONS: &str = "Fractions in full";

/// Text with no control character, which could end a line or steer a terminal.
pub(super) fn one_line(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') { ' ' } else { c })
        .collect()
}

/// For each column of a grid, whether it holds numbers, which are set flush right.
fn numeric_columns(grid: &[Vec<String>]) -> Vec<bool> {
    let number = |text: &str| {
        text.len() <= 60 && text.chars().all(|c| c.is_ascii_digit() || ".-+%".contains(c))
    };
    let mostly = |column: usize| {
        grid[1..].iter().filter(|row| number(&row[column])).count() * 3 > (grid.len() - 1) * 2
    };
    (0..grid[0].len()).map(mostly).collect()
}
