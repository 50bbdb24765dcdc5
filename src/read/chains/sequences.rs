//! Observed paths, whose steps are counted: one on each line, or a table with a row for each observation.

use indexmap::IndexMap;

use super::spellings::{States, canonical};
use super::steps::Steps;
use crate::error::Result;
use crate::number::{Fraction, excerpt};
use crate::read::numbers::{is_digits, may_be_thousands};
use crate::read::prose::{is_among, words};
use crate::read::sheet::{self, Row, SEPARATORS_WITH_SPACE};
use crate::read::text::{OnLine, unreadable};

/// The states of one path, each with its line.
type Path<'a> = Vec<(&'a str, usize)>;

/// The words for the columns of who is observed, when, and in what state.
const COLUMNS: [&str; 3] = [
    "id user customer subject person patient session",
    "time t step date timestamp period year month week day wave",
    "state status stage channel rating",
];

pub fn of_text(text: &str, steps: &mut Steps) -> Result<Vec<String>> {
    const HEAD_LINES: usize = 50;
    let lines = || text.lines().flat_map(|line| line.split('\r'));
    let head = lines().take(HEAD_LINES).collect::<Vec<&str>>().join("\n");
    let has_header = |&separator: &u8| {
        sheet::rows_of_text(&head, &[separator])
            .is_ok_and(|rows| rows.iter().any(|row| columns(row).is_some()))
    };
    if let Some(separator) = SEPARATORS_WITH_SPACE.into_iter().rev().find(has_header) {
        return of_rows(&sheet::rows_of_text(text, &[separator])?, steps);
    }
    // A spreadsheet may have put a line in quotes, and empty cells after it.
    let lines = lines().map(|line| line.trim().trim_end_matches([',', ';']).trim_matches('"'));
    of_lines(lines.zip(1..), steps)
}

pub fn of_rows(rows: &[Row], steps: &mut Steps) -> Result<Vec<String>> {
    let Some((header, [id, time, state])) =
        rows.iter().enumerate().find_map(|(place, row)| Some((place, columns(row)?)))
    else {
        let lines: Vec<String> = rows.iter().map(Row::text).collect();
        return of_lines(lines.iter().zip(rows).map(|(text, row)| (&text[..], row.line)), steps);
    };
    for title in &rows[..header] {
        steps.remarks.skip(title.line, &title.text())?;
    }
    let names = &rows[header];
    for (_, name) in names.filled().filter(|(column, _)| ![id, time, state].contains(column)) {
        steps.remarks.skip_named(names.line, "column", name)?;
    }
    let mut by_id: IndexMap<_, Vec<(Time, &Row)>> = IndexMap::new();
    let mut are_dates = None;
    for row in rows[header + 1..].iter().filter(|row| !row.filled().eq(names.filled())) {
        if [id, time, state].iter().any(|&column| row.cell(column).is_empty())
            || row.filled().any(|(column, _)| column >= names.width())
        {
            return Err(unreadable!(
                "`{}` does not fit `{}`; mend the row, or remove it",
                excerpt(&row.text()),
                excerpt(&names.text())
            )
            .on_line(row.line));
        }
        let when = Time::of(row.cell(time)).on_line(row.line)?;
        if *are_dates.get_or_insert(when.is_date()) != when.is_date() {
            return Err(unreadable!("some times are dates and some are numbers; use one kind")
                .on_line(row.line));
        }
        by_id.entry(canonical(row.cell(id))).or_default().push((when, row));
    }
    let mut paths = Vec::new();
    for mut seen in by_id.into_values() {
        seen.sort_by(|(a, _), (b, _)| a.cmp(b));
        if let Some([(_, earlier), (_, row)]) = seen.windows(2).find(|pair| pair[0].0 == pair[1].0)
        {
            let fault = unreadable!(
                "`{}` is also seen at this time on line {}, so the order is not known; keep one",
                excerpt(row.cell(id)),
                earlier.line
            );
            return Err(fault.on_line(row.line));
        }
        paths.push(seen.into_iter().map(|(_, row)| (row.cell(state), row.line)).collect());
    }
    count(paths.into_iter().map(Ok), steps)
}

/// Whether a row is the very header of such a table, or a path of three states or more.
pub fn is_observed(row: &Row) -> bool {
    let is_header =
        row.filled().len() == COLUMNS.len() && row.text().eq_ignore_ascii_case("id, time, state");
    let arrows =
        row.filled().map(|(_, cell)| if cell == ">" { 1 } else { cell.matches(" > ").count() });
    is_header || (arrows.sum::<usize>() >= 2 && !row.has_numbers() && !row.cell(0).starts_with('#'))
}

/// The three columns, if a row names just one of each. One that has the very word is preferred.
fn columns(row: &Row) -> Option<[usize; 3]> {
    let column = |list: &str| {
        let having = |test: &dyn Fn(&str) -> bool| {
            row.filled()
                .filter(|(_, name)| test(name))
                .map(|(column, _)| column)
                .collect::<Vec<usize>>()
        };
        let very = having(&|name| {
            list.split(' ').next().is_some_and(|word| name.eq_ignore_ascii_case(word))
        });
        let like = having(&|name| words(name).last().is_some_and(|word| is_among(word, list)));
        match (&very[..], &like[..]) {
            (&[column], _) | (_, &[column]) => Some(column),
            _ => None,
        }
    };
    let [id, time, state] = COLUMNS.map(column);
    Some([id?, time?, state?]).filter(|_| !row.text().contains('>'))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Time {
    Number(Fraction),
    /// The year, the month, and so on.
    Date(Vec<u32>),
}

impl Time {
    fn of(text: &str) -> Result<Self> {
        let parts: Vec<&str> = text.trim_end_matches('Z').split(['-', ' ', 'T', ':']).collect();
        let is_date = (2..=6).contains(&parts.len())
            && parts[0].len() == 4
            && parts[1..].iter().all(|part| part.len() <= 2);
        if is_date
            && is_digits(&parts.concat())
            && let Ok(mut numbers) =
                parts.iter().map(|part| part.parse()).collect::<Result<Vec<u32>, _>>()
        {
            numbers.resize(6, 0);
            return Ok(Self::Date(numbers));
        }
        match Fraction::from_cell(&text.replace(',', ".")) {
            Ok(number) if !text.contains('/') && !may_be_thousands(text, ',') => {
                Ok(Self::Number(number))
            }
            _ => Err(unreadable!(
                "`{}` is no time; write a number, or a date such as 2026-03-14",
                excerpt(text)
            )),
        }
    }

    fn is_date(&self) -> bool {
        matches!(self, Self::Date(_))
    }
}

/// A line with no `>` is a title, or a path of one state, and has no step.
fn of_lines<'a>(
    lines: impl Iterator<Item = (&'a str, usize)>,
    steps: &mut Steps,
) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for (line, number) in lines.filter(|(line, _)| !line.is_empty()) {
        let has_cells = line.contains([',', ';', '\t']);
        if line.starts_with('#') || !(line.contains('>') || (has_cells && !paths.is_empty())) {
            steps.remarks.skip(number, line)?;
        } else {
            paths.push((line, number));
        }
    }
    count(paths.into_iter().map(|(line, number)| path(line, number).on_line(number)), steps)
}

fn path(line: &str, number: usize) -> Result<Path<'_>> {
    let separator =
        if line.matches("->").count() == line.matches('>').count() { "->" } else { ">" };
    let states: Vec<&str> = line.split(separator).map(str::trim).collect();
    if states.iter().any(|state| {
        state.is_empty() || state.contains([',', ';', '\t']) || state.ends_with(['-', '='])
    }) {
        return Err(unreadable!(
            "`{}` is not just one path, such as `a > b > c`; remove any other column, and repeat a path that was seen twice",
            excerpt(line)
        ));
    }
    Ok(states.into_iter().map(|state| (state, number)).collect())
}

fn count<'a>(
    paths: impl Iterator<Item = Result<Path<'a>>>,
    steps: &mut Steps,
) -> Result<Vec<String>> {
    let mut states = States::default();
    for path in paths {
        let mut from = None;
        for (name, line) in path? {
            let to = states.number(name, line).on_line(line)?;
            if let Some(from) = from.replace(to) {
                steps.push(from, to, "1", line)?;
            }
        }
    }
    if steps.steps.is_empty() {
        return Err(unreadable!(
            "found no step; write a path such as `a > b > c` on each line, or a table under `id,time,state`"
        ));
    }
    let names = states.finish(steps)?;
    steps.start = Some(names[0].clone());
    Ok(names)
}
