//! An event log: a table with a row for each observation, which says who was in what state, and when.

use std::borrow::Cow;
use std::collections::HashSet;

use indexmap::IndexSet;

use super::paths::Path;
use super::spellings::{canonical, refuse_error_value};
use crate::error::{Error, Result};
use crate::number::excerpt;
use crate::read::prose::{is_among, words};
use crate::read::remark::Remarks;
use crate::read::sheet::Row;
use crate::read::text::{OnLine, unreadable};
use crate::read::times::{self, Reading};

/// The words that may end the header of the column of cases. In this list and in `STATES`, the first word is preferred.
const CASES: &str = "id user customer subject person patient session";
const TIMES: &str = "time t step date datetime timestamp period year month week day wave";
/// The headers of columns that may hold a part of a time as text.
const PARTS_OF_TIMES: &str = "ampm meridiem quarter fy weekday tz timezone offset";
const STATES: &str = "state status stage channel rating";

/// The columns of a log.
pub struct Header<'a> {
    names: &'a Row,
    case: usize,
    state: usize,
    /// Every column that is named as a time.
    times: Vec<usize>,
}

impl<'a> Header<'a> {
    /// Reads a header. Returns `None` unless the row names the columns of a case, a state and a time.
    pub fn of(names: &'a Row) -> Option<Self> {
        let times = named(names, TIMES);
        if times.is_empty() || names.text().contains('>') {
            return None;
        }
        Some(Self { names, case: sole(names, CASES)?, state: sole(names, STATES)?, times })
    }

    /// The path of each case among the `rows` below the header.
    pub fn paths(&self, rows: &'a [Row], remarks: &mut Remarks) -> Result<Vec<Path<'a>>> {
        let rows: Vec<&Row> =
            rows.iter().filter(|row| !row.filled().eq(self.names.filled())).collect();
        let times = self.time_columns(&rows).on_line(self.names.line)?;
        for row in &rows {
            self.check_row(row, &times).on_line(row.line)?;
        }
        self.skip_other_columns(&rows, &times, remarks).on_line(self.names.line)?;

        let mut cases = IndexSet::new();
        let case_of = |row: &&'a Row| cases.insert_full(canonical(row.cell(self.case))).0;
        let log = Log { cases: rows.iter().map(case_of).collect(), rows, times };
        let order = log.order(self.case)?;
        let observation = |&index: &usize| (log.rows[index].cell(self.state), log.rows[index].line);
        let paths = order.chunk_by(|&a, &b| log.cases[a] == log.cases[b]);
        Ok(paths.map(|path| path.iter().map(observation).collect()).collect())
    }

    fn quoted(&self, column: usize) -> String {
        format!("`{}`", excerpt(self.names.cell(column)))
    }

    /// The one column of times, or a column of dates and then one with the time of day.
    fn time_columns(&self, rows: &[&Row]) -> Result<Vec<usize>> {
        let mut varying = self.times.clone();
        varying.retain(|&column| !is_constant(rows, column));
        let is_clock =
            |column: usize| rows.iter().any(|row| times::is_time_of_day(row.cell(column)));
        let (clocks, dates): (Vec<usize>, Vec<usize>) =
            self.times.iter().partition(|&&column| is_clock(column));
        match (&dates[..], &clocks[..], &varying[..]) {
            (&[date], &[clock], _) => Ok(vec![date, clock]),
            (&[], &[clock, ..], _) => Err(unreadable!(
                "the column {} has times of day with no date, so their order is not known; add a column `date`",
                self.quoted(clock)
            )),
            (.., &[]) => Ok(vec![self.times[0]]),
            (.., &[column]) => Ok(vec![column]),
            (.., &[first, second, ..]) => Err(unreadable!(
                "both {} and {} hold times; keep one column that gives the whole order, or a date beside a time of day",
                self.quoted(first),
                self.quoted(second)
            )),
        }
    }

    fn check_row(&self, row: &Row, times: &[usize]) -> Result<()> {
        let mut needed = [self.case, self.state].into_iter().chain(times.iter().copied());
        let is_too_wide = row.filled().any(|(column, _)| column >= self.names.width());
        if is_too_wide || needed.any(|column| row.cell(column).is_empty()) {
            return Err(unreadable!(
                "`{}` does not fit `{}`; mend the row, or remove it",
                excerpt(&row.text()),
                excerpt(&self.names.text())
            ));
        }
        refuse_error_value(row.cell(self.case))
    }

    /// Records the unused columns as skipped. Returns an error for one that holds numbers or times, since it could hold
    /// counts or change the order.
    fn skip_other_columns(
        &self,
        rows: &[&Row],
        times: &[usize],
        remarks: &mut Remarks,
    ) -> Result<()> {
        let is_used =
            |column| column == self.case || column == self.state || times.contains(&column);
        for (column, name) in self.names.filled().filter(|&(column, _)| !is_used(column)) {
            if (is_numeric(rows, column) || named(self.names, PARTS_OF_TIMES).contains(&column))
                && !is_constant(rows, column)
                && !numbers_rows(name, rows, column)
            {
                return Err(unreadable!(
                    "the column {} holds numbers or times, which could change the result; if it counts cases, give each case its own rows, and otherwise remove the column",
                    self.quoted(column)
                ));
            }
            remarks.skip_named(self.names.line, "column", name)?;
        }
        Ok(())
    }
}

/// The columns whose header ends in one of these words.
fn named(names: &Row, list: &str) -> Vec<usize> {
    let is_named = |name: &str| words(name).last().is_some_and(|word| is_among(word, list));
    names.filled().filter(|(_, name)| is_named(name)).map(|(column, _)| column).collect()
}

/// The column whose header is the first word of the list, or else the only one that is [`named`] by it.
fn sole(names: &Row, list: &str) -> Option<usize> {
    let columns = named(names, list);
    let is_preferred =
        |&column: &usize| list.split(' ').next() == Some(&names.cell(column).to_lowercase());
    let preferred: Vec<usize> = columns.iter().copied().filter(is_preferred).collect();
    match (&preferred[..], &columns[..]) {
        (&[column], _) | (_, &[column]) => Some(column),
        _ => None,
    }
}

fn is_constant(rows: &[&Row], column: usize) -> bool {
    rows.windows(2).all(|pair| pair[0].cell(column) == pair[1].cell(column))
}

/// Whether most of the filled cells of a column begin as numbers and dates do.
fn is_numeric(rows: &[&Row], column: usize) -> bool {
    let filled = || rows.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
    let begins_with_digit = |cell: &&str| {
        cell.chars().find(|letter| letter.is_alphanumeric()).is_some_and(char::is_numeric)
    };
    2 * filled().filter(begins_with_digit).count() > filled().count()
}

/// Whether a column only identifies the rows, as `index` or `event_id` does.
fn numbers_rows(name: &str, rows: &[&Row], column: usize) -> bool {
    let is_named = words(name).iter().any(|word| is_among(word, "id index row unnamed"));
    let mut seen = HashSet::new();
    is_named && rows.iter().all(|row| seen.insert(row.cell(column)))
}

/// The observations, in the order of the file.
struct Log<'a> {
    rows: Vec<&'a Row>,
    /// For each row, the number of its case.
    cases: Vec<usize>,
    /// The columns that make up a time.
    times: Vec<usize>,
}

impl<'a> Log<'a> {
    fn time(&self, index: usize) -> Cow<'a, str> {
        let row = self.rows[index];
        match self.times[..] {
            [date, clock] => format!("{} {}", row.cell(date), row.cell(clock)).into(),
            _ => row.cell(self.times[0]).into(),
        }
    }

    /// Sorts the indices of the rows by case, and then by time. Returns an error if a case has two rows at one time, or
    /// if the notations that fit the times disagree on the order.
    fn order(&self, case_column: usize) -> Result<Vec<usize>> {
        let mut texts = IndexSet::new();
        let codes: Vec<usize> =
            (0..self.rows.len()).map(|index| texts.insert_full(self.time(index)).0).collect();
        let cells: Vec<&str> = texts.iter().map(|text| &text[..]).collect();
        let readings = times::readings(&cells).map_err(|failure| {
            let index = codes.iter().position(|&code| code == failure).expect("it is some row's time");
            let fault = unreadable!(
                "`{}` is no time in a notation that fits the whole column; write numbers throughout, or dates such as 2026-03-14",
                excerpt(cells[failure])
            );
            fault.on_line(self.rows[index].line)
        })?;

        let rank = |reading: &Reading, index: usize| reading.ranks[codes[index]];
        let (first, others) = readings.split_first().expect("some reading fits");
        let mut order: Vec<usize> = (0..self.rows.len()).collect();
        order.sort_by_key(|&index| (self.cases[index], rank(first, index)));
        for pair in order.windows(2).filter(|pair| self.cases[pair[0]] == self.cases[pair[1]]) {
            let [earlier, later] = [pair[0], pair[1]];
            let is_ordered = |reading: &Reading| rank(reading, earlier) < rank(reading, later);
            if !is_ordered(first) {
                return Err(self.tie(earlier, later, case_column));
            }
            if let Some(other) = others.iter().find(|other| !is_ordered(other)) {
                let fault = unreadable!(
                    "`{}` comes after `{}` if the times are {}, but not if they are {}; write dates such as 2026-03-14, or number the observations from 1",
                    excerpt(&self.time(later)),
                    excerpt(&self.time(earlier)),
                    first.notation,
                    other.notation
                );
                return Err(fault.on_line(self.rows[later].line));
            }
        }
        Ok(order)
    }

    fn tie(&self, earlier: usize, later: usize, case_column: usize) -> Error {
        let fault = unreadable!(
            "`{}` is also seen at this time on line {}, so the order is not known; keep one",
            excerpt(self.rows[later].cell(case_column)),
            self.rows[earlier].line
        );
        fault.on_line(self.rows[later].line)
    }
}
