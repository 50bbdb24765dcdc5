//! An event log: a table with a row for each observation, which says who was in what state, and when.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::spellings::{canonical, refuse_error_value};
use super::steps::Steps;
use super::tally::Tally;
use crate::error::{Error, Result};
use crate::number::excerpt;
use crate::read::numbers::is_number;
use crate::read::prose::{is_among, words};
use crate::read::sheet::Row;
use crate::read::table::cells::{Column, Table};
use crate::read::table::roles::{self, Columns, Role};
use crate::read::table::times::{self, Reading};
use crate::read::text::{OnLine, unreadable};

/// The usual last words of each header. The first of each list is preferred.
const CASES: &str = "id case caseid user customer subject person patient session";
const TIMES: &str = "time t step date datetime timestamp period year month week day wave";
const STATES: &str = "state activity status stage channel rating";
/// The headers of columns that may hold a part of a time as text.
const PARTS_OF_TIMES: &str = "ampm meridiem quarter fy weekday tz timezone offset";

/// The columns of a log.
pub struct Header {
    case: usize,
    state: usize,
    /// Every column that is named as a time.
    times: Vec<usize>,
}

impl Header {
    /// Returns the roles that no one column has, unless the row names a case, a state and a time.
    pub fn of(names: &Row, columns: &Columns) -> std::result::Result<Self, Vec<Role>> {
        let case = sole(names, columns, Role::Id, CASES);
        let times = columns.find(names, Role::Time, |name| ends_in(name, TIMES));
        let state = sole(names, columns, Role::State, STATES);
        if let (Some(case), Some(state), false) = (case, state, times.is_empty()) {
            return Ok(Self { case, state, times });
        }
        let roles = [
            (Role::Id, case.is_none()),
            (Role::Time, times.is_empty()),
            (Role::State, state.is_none()),
        ];
        Err(roles.into_iter().filter(|&(_, is_missing)| is_missing).map(|(role, _)| role).collect())
    }

    /// Counts the path of each case.
    pub fn count(&self, table: &Table, steps: &mut Steps) -> Result<Tally> {
        let header_line = table.header.line;
        let format = steps.settings.time_format.clone();
        let time_columns = self.time_columns(table, format.is_some()).on_line(header_line)?;
        let used = [&[self.case, self.state][..], &time_columns].concat();
        table.check_filled(&used)?;
        skip_other_columns(table, &used, steps).on_line(header_line)?;

        let mut names = IndexSet::new();
        let mut cases = Vec::with_capacity(table.rows());
        for (name, &line) in table.columns[self.case].cells().zip(&table.lines) {
            refuse_error_value(name).on_line(line)?;
            refuse_rounded_id(name).on_line(line)?;
            cases.push(names.insert_full(canonical(name)).0);
        }
        let joined;
        let times = match time_columns[..] {
            [date, clock] => {
                joined = Column::joined(&table.columns[date], &table.columns[clock]);
                &joined
            }
            _ => &table.columns[time_columns[0]],
        };
        let log = Log { table, case_column: self.case, cases, times };

        // The states are numbered in the order of the file, which reads memory far faster than the order of the paths.
        let mut spellings = IndexSet::new();
        let mut first_lines = Vec::new();
        let mut states: Vec<u32> = Vec::with_capacity(table.rows());
        for (name, &line) in table.columns[self.state].cells().zip(&table.lines) {
            let (number, is_new) = spellings.insert_full(name);
            first_lines.extend(is_new.then_some(line));
            states.push(number as u32);
        }
        let order = log.order(format.as_deref())?;
        let ordered_states: Vec<u32> = order.iter().map(|seen| states[seen.row]).collect();
        let mut observed = ordered_states
            .iter()
            .map(|&state| (spellings[state as usize], first_lines[state as usize]));
        let mut tally = Tally::default();
        for path in order.chunk_by(|a, b| a.case == b.case) {
            tally.add(observed.by_ref().take(path.len()), 1)?;
        }
        Ok(tally)
    }

    /// The one column of times, or a column of dates and then one with the time of day.
    fn time_columns(&self, table: &Table, has_format: bool) -> Result<Vec<usize>> {
        let mut varying = self.times.clone();
        varying.retain(|&column| !table.columns[column].is_constant());
        let is_clock = |column: usize| {
            table.columns[column]
                .cells()
                .find(|cell| !cell.is_empty())
                .is_some_and(times::is_time_of_day)
        };
        let (clocks, dates): (Vec<usize>, Vec<usize>) =
            self.times.iter().partition(|&&column| is_clock(column));
        match (&dates[..], &clocks[..], &varying[..]) {
            (&[date], &[clock], _) => Ok(vec![date, clock]),
            (&[], &[clock, ..], _) if !has_format => {
                let fault = unreadable!(
                    "the column {} has times of day with no date, so their order is not known; add a column `date`",
                    table.quoted(clock)
                );
                Err(fault.settled_by("if no case runs past midnight", "time_format"))
            }
            (.., &[]) => Ok(vec![self.times[0]]),
            (.., &[column]) => Ok(vec![column]),
            (.., &[first, second, ..]) => {
                let fault = unreadable!(
                    "both {} and {} hold times; if one of them gives the whole order, assign it as `time=HEADER` and the other as `skip=HEADER`",
                    table.quoted(first),
                    table.quoted(second)
                );
                Err(fault.settled_by("to do that", "columns"))
            }
        }
    }
}

/// Returns an error for a long id that a spreadsheet has rounded, as in `1.23457E+15`, since different cases may share it.
fn refuse_rounded_id(id: &str) -> Result<()> {
    if id.contains("E+") && is_number(&id.replace(',', ".")) {
        return Err(unreadable!(
            "the id `{}` has been rounded by a spreadsheet, so different cases may share it; save the ids as text",
            excerpt(id)
        ));
    }
    Ok(())
}

fn ends_in(name: &str, list: &str) -> bool {
    words(name).last().is_some_and(|word| is_among(word, list))
}

/// The only column with a role, or else the one among them whose header is a first word of the `list`, alone or
/// before `id`.
fn sole(names: &Row, columns: &Columns, role: Role, list: &str) -> Option<usize> {
    const PREFERRED: usize = 2;
    let found = columns.find(names, role, |name| ends_in(name, list));
    let preferred = |word: &str| {
        let is_named = |&column: &usize| {
            let words = words(names.cell(column));
            words == [word] || words == [word, "id"]
        };
        let named: Vec<usize> = found.iter().copied().filter(is_named).collect();
        (named.len() == 1).then(|| named[0])
    };
    let best: Vec<usize> = list.split(' ').take(PREFERRED).filter_map(preferred).collect();
    match (&best[..], &found[..]) {
        (&[column], _) | (_, &[column]) => Some(column),
        _ => None,
    }
}

/// Skips each column that is not `used`. A column of numbers or times is an error, since it could hold counts or
/// change the order.
pub fn skip_other_columns(table: &Table, used: &[usize], steps: &mut Steps) -> Result<()> {
    for (place, name) in table.header.filled().filter(|(place, _)| !used.contains(place)) {
        let column = &table.columns[place];
        let is_harmless = || {
            steps.settings.columns.role_of(name) == Some(Role::Skip)
                || column.is_constant()
                || numbers_rows(name, column)
        };
        if (ends_in(name, PARTS_OF_TIMES) || column.is_numeric()) && !is_harmless() {
            let fault = unreadable!(
                "the column {} holds numbers or times, which could change the result; if it counts cases, each case needs rows of its own, and if it affects neither the counts nor the order, assign it as `skip={}`",
                table.quoted(place),
                excerpt(name)
            );
            return Err(fault.settled_by("to do that", "columns"));
        }
        steps.remarks.skip_named(table.header.line, "column", name)?;
    }
    Ok(())
}

/// Whether a column only identifies the rows, as `index` or `event_id` does.
fn numbers_rows(name: &str, column: &Column) -> bool {
    let is_named = words(name).iter().any(|word| is_among(word, "id index row unnamed"));
    let mut seen = HashSet::new();
    is_named && column.cells().all(|cell| seen.insert(cell))
}

/// The error for a table of observations that lacks some `roles`.
pub fn lacking(roles: &[Role], header: &Row) -> Error {
    let error = roles::missing(roles, header);
    if roles.contains(&Role::Time) {
        error.settled_by("if each row is a case with a column for each time", "wide")
    } else {
        error
    }
}

/// One row of a log. Sorting these puts them case by case, and in order of time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Observation {
    case: usize,
    time: i128,
    row: usize,
}

/// The first two rows of one case that follow each other in the `order` and are `faulty`.
fn faulty_pair(
    order: &[Observation],
    faulty: impl Fn(&Observation, &Observation) -> bool,
) -> Option<[usize; 2]> {
    let pair =
        order.windows(2).find(|pair| pair[0].case == pair[1].case && faulty(&pair[0], &pair[1]))?;
    Some([pair[0].row, pair[1].row])
}

/// The observations, in the order of the file.
struct Log<'a> {
    table: &'a Table,
    case_column: usize,
    /// For each row, the number of its case.
    cases: Vec<usize>,
    times: &'a Column,
}

impl Log<'_> {
    /// The rows, case by case and in order of time. Every reading of the times must agree on that order.
    fn order(&self, format: Option<&str>) -> Result<Vec<Observation>> {
        let mut farthest = 0;
        let mut readings = times::readings(self.times, format)
            .filter_map(|reading| reading.map_err(|row| farthest = farthest.max(row)).ok());
        let Some(first) = readings.next() else {
            drop(readings);
            return Err(self.unread(farthest, format));
        };
        let observation =
            |row: usize| Observation { case: self.cases[row], time: first.keys[row], row };
        let mut order: Vec<Observation> = (0..self.cases.len()).map(observation).collect();
        order.sort_unstable();

        if let Some([earlier, later]) = faulty_pair(&order, |a, b| a.time == b.time) {
            return Err(self.tie(earlier, later));
        }
        self.check_years(&first, &order)?;
        for other in readings {
            if let Some([earlier, later]) =
                faulty_pair(&order, |a, b| other.keys[a.row] >= other.keys[b.row])
            {
                let fault = unreadable!(
                    "`{}` comes after `{}` if the times are {}, but not if they are {}",
                    excerpt(self.times.cell(later)),
                    excerpt(self.times.cell(earlier)),
                    first.notation,
                    other.notation
                );
                return Err(fault
                    .settled_by("to say which of those they are", "time_format")
                    .on_line(self.table.lines[later]));
            }
            self.check_years(&other, &order)?;
        }
        Ok(order)
    }

    /// Dates with no year may run past New Year, so they may confirm the order of a case's rows but not change it.
    fn check_years(&self, reading: &Reading, order: &[Observation]) -> Result<()> {
        let moved = reading.lacks_year().then(|| faulty_pair(order, |a, b| a.row > b.row));
        let Some(pair) = moved.flatten() else { return Ok(()) };
        let fault = unreadable!(
            "`{}` is listed after `{}`, and as dates they have no year to show which is later; add the years",
            excerpt(self.times.cell(pair[0])),
            excerpt(self.times.cell(pair[1]))
        );
        Err(fault.on_line(self.table.lines[pair[0]]))
    }

    fn unread(&self, row: usize, format: Option<&str>) -> Error {
        let cell = excerpt(self.times.cell(row));
        let fault = match format {
            Some(format) => {
                unreadable!(
                    "`{cell}` does not fit the time format `{}`, or has a week or a weekday that fixes no date",
                    excerpt(format)
                )
            }
            None => unreadable!(
                "`{cell}` is no time in a notation that fits the whole column, such as 2026-03-14"
            )
            .settled_by("to give a pattern such as %d/%m/%Y", "time_format"),
        };
        fault.on_line(self.table.lines[row])
    }

    fn tie(&self, earlier: usize, later: usize) -> Error {
        let fault = unreadable!(
            "`{}` is also seen at this time on line {}, so the order is not known; give the two rows different times",
            excerpt(self.table.columns[self.case_column].cell(later)),
            self.table.lines[earlier]
        );
        fault.on_line(self.table.lines[later])
    }
}
