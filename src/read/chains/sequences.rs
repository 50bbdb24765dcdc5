//! Estimates a chain by counting the transitions in observed paths. The `paths` module reads one path on each line, and
//! the `log` module reads an event log.

use std::collections::BTreeMap;

use super::log::Header;
use super::paths::{self, Path};
use super::spellings::States;
use super::steps::Given;
use super::steps::Steps;
use crate::chain::Shares;
use crate::error::Result;
use crate::read::sheet::{self, Row, SEPARATORS_WITH_SPACE};
use crate::read::text::{OnLine, unreadable};

pub fn of_text(text: &str, steps: &mut Steps) -> Result<Vec<String>> {
    const HEAD_LINES: usize = 50;
    let lines = || text.lines().flat_map(|line| line.split('\r'));
    let head = lines().take(HEAD_LINES).collect::<Vec<&str>>().join("\n");
    let has_header = |&separator: &u8| {
        sheet::rows_of_text(&head, &[separator])
            .is_ok_and(|rows| rows.iter().any(|row| Header::of(row).is_some()))
    };
    if let Some(separator) = SEPARATORS_WITH_SPACE.into_iter().rev().find(has_header) {
        return of_rows(&sheet::rows_of_text(text, &[separator])?, steps);
    }
    count(paths::of_lines(lines().map(sole_cell).zip(1..), &mut steps.remarks)?, steps)
}

/// A line without the quotes that a spreadsheet may have put around it, and the empty cells after it.
fn sole_cell(line: &str) -> &str {
    let line = line.trim().trim_end_matches([',', ';']);
    let inner = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    // Within a quoted cell every quote is doubled. A single one belongs to a quoted name.
    inner.filter(|inner| !inner.replace("\"\"", "").contains('"')).unwrap_or(line)
}

pub fn of_rows(rows: &[Row], steps: &mut Steps) -> Result<Vec<String>> {
    let header = rows.iter().enumerate().find_map(|(place, row)| Some((place, Header::of(row)?)));
    let Some((place, header)) = header else {
        let texts: Vec<String> = rows.iter().map(Row::text).collect();
        let lines = texts.iter().zip(rows).map(|(text, row)| (&text[..], row.line));
        return count(paths::of_lines(lines, &mut steps.remarks)?, steps);
    };
    for title in &rows[..place] {
        steps.remarks.skip(title.line, &title.text())?;
    }
    count(header.paths(&rows[place + 1..], &mut steps.remarks)?, steps)
}

/// Whether a row is exactly the header `id,time,state` of a log, or is a path of three or more states.
pub fn is_observed(row: &Row) -> bool {
    let is_header = row.filled().len() == 3 && row.text().eq_ignore_ascii_case("id, time, state");
    let arrows =
        row.filled().map(|(_, cell)| if cell == ">" { 1 } else { cell.matches(" > ").count() });
    is_header || (arrows.sum::<usize>() >= 2 && !row.has_numbers() && !row.cell(0).starts_with('#'))
}

fn count(paths: Vec<Path>, steps: &mut Steps) -> Result<Vec<String>> {
    let mut states = States::default();
    let mut first_states: BTreeMap<usize, u64> = BTreeMap::new();
    for path in paths {
        let mut previous = None;
        for (name, line) in path {
            let state = states.number(name, line).on_line(line)?;
            match previous.replace(state) {
                Some(from) => steps.push(from, state, "1", line)?,
                None => *first_states.entry(state).or_default() += 1,
            }
        }
    }
    if steps.steps.is_empty() {
        return Err(unreadable!(
            "found no step; write a path such as `a > b > c` on each line, or a table under `id,time,state`"
        ));
    }
    let names = states.finish(steps)?;
    let counts = first_states.iter().map(|(&state, &count)| (names[state].clone(), count.into()));
    steps.start = Some(match first_states.len() {
        1 => Given::State(names[0].clone()),
        _ => Given::Distribution(counts.collect(), Shares::Weights),
    });
    Ok(names)
}
