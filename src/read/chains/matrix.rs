//! Reads a chain from a matrix whose rows and columns have names. Rows are matched to columns by those names.

use std::collections::{HashMap, HashSet};

use super::spellings::are_close;
use super::spellings::{canonical, refuse_error_value};
use super::steps::Steps;
use super::totals;
use crate::error::{Error, Result, listed};
use crate::number::{Fraction, excerpt};
use crate::read::numbers::is_number;
use crate::read::prose::{is_among, words};
use crate::read::sheet::{Row, names_total};
use crate::read::text::{OnLine, unreadable};

pub struct Table {
    /// The line of the header, or of the first row if there is no header.
    pub line: usize,
    /// The header's cell above the names of the rows.
    pub corner: String,
    /// Each column with its name.
    pub columns: Vec<(usize, String)>,
    /// The first column after the names of the rows.
    pub first: usize,
    /// The name of each row of the body.
    pub rows: Vec<String>,
    pub body: Vec<Row>,
}

/// The name of a state as it is displayed. R's indices `[1,]` and `[,1]` both become `1`.
fn shown(name: &str) -> String {
    let index = name.strip_prefix("[,").and_then(|rest| rest.strip_suffix(']'));
    canonical(
        index.or(name.strip_prefix('[').and_then(|rest| rest.strip_suffix(",]"))).unwrap_or(name),
    )
    .into()
}

/// The form in which names are compared: the displayed name in lower case.
pub fn key(name: &str) -> String {
    shown(name).to_lowercase()
}

/// Fills in the `steps`, and returns the states' names.
pub fn read(mut table: Table, steps: &mut Steps) -> Result<Vec<String>> {
    let (left_out, has_totals) = table.leave_out_margins(steps)?;
    table.check_direction(steps).on_line(table.line)?;
    let mut sides =
        [table.rows.clone(), table.columns.iter().map(|(_, name)| name.clone()).collect()];
    for side in &mut sides {
        side.iter_mut().for_each(|name| *name = shown(name));
        let mut seen = HashSet::new();
        if let Some(name) = side.iter().find(|&name| !seen.insert(name)) {
            let fault = Error::RepeatedState { state: format!("{name:?}") };
            return Err(unreadable!(
                "{fault}; if this is a table of transitions, head it with `from,to,probability`"
            )
            .on_line(table.line));
        }
    }
    for (name, row) in sides[0].iter().zip(&table.body) {
        refuse_error_value(name).on_line(row.line)?;
    }
    sides[1].iter().try_for_each(|name| refuse_error_value(name)).on_line(table.line)?;
    drop_prefixes(&mut sides, table.line, steps)?;

    // The source states are numbered first. They are the rows, or the columns if the matrix is read by columns.
    let (states, row_states, column_states) = if steps.settings.is_by_columns() {
        let (states, places) = matched(&sides[1], &sides[0], table.line, steps)?;
        (states, places, (0..sides[1].len()).collect())
    } else {
        let (states, places) = matched(&sides[0], &sides[1], table.line, steps)?;
        (states, (0..sides[0].len()).collect(), places)
    };
    let sources = sides[usize::from(steps.settings.is_by_columns())].len();
    for state in 0..sources {
        steps.begin_row(
            state,
            if steps.settings.is_by_columns() { table.line } else { table.body[state].line },
        )?;
    }

    let mut state_of = vec![None; table.columns.last().map_or(0, |(column, _)| column + 1)];
    for (&(column, _), state) in table.columns.iter().zip(column_states) {
        state_of[column] = Some(state);
    }
    for (row, from) in table.body.into_iter().zip(row_states) {
        for (column, cell) in row.filled().filter(|&(column, _)| column >= table.first) {
            match state_of.get(column).copied().flatten() {
                Some(_) if cell == "0" => Ok(()),
                Some(to) => steps.push_cell(from, to, cell, row.line),
                None if left_out.contains(&column) => Ok(()),
                None if !is_number(cell) => steps.remarks.skip(row.line, cell),
                None => Err(unreadable!(
                    "`{}` is under no state's name; name its column or remove it",
                    excerpt(cell)
                )),
            }
            .on_line(row.line)?;
        }
    }
    totals::refuse_unnamed(&states, sources, has_totals, steps).on_line(table.line)?;
    Ok(states)
}

impl Table {
    /// Removes the columns that are named as notes or totals. If a column of totals is removed, so is a row of totals.
    /// Returns the indices of the removed columns, and whether any of them holds totals.
    fn leave_out_margins(&mut self, steps: &mut Steps) -> Result<(HashSet<usize>, bool)> {
        let rows: HashSet<String> = self.rows.iter().map(|name| key(name)).collect();
        let mut left_out = HashSet::new();
        let mut has_totals = false;
        for (column, name) in &self.columns {
            let is_notes = is_among(&key(name), "note comment remark description");
            let is_totals = names_total(name);
            let is_state = rows.contains(&key(name)) && !(is_totals && self.holds_totals(*column));
            if (is_notes || is_totals) && !is_state {
                let what = if is_totals { "totals" } else { "notes" };
                steps.remarks.assume(
                    [self.line],
                    format!("left out the column `{}`, as {what}", excerpt(name)),
                )?;
                left_out.insert(*column);
                has_totals |= is_totals;
            }
        }
        self.columns.retain(|(column, _)| !left_out.contains(column));

        let is_state = |name: &str| self.columns.iter().any(|(_, column)| key(column) == key(name));
        if let Some(place) = self.rows.iter().position(|name| names_total(name) && !is_state(name))
        {
            let name = excerpt(&self.rows.remove(place));
            let line = self.body.remove(place).line;
            if !has_totals || self.body.is_empty() {
                return Err(unreadable!(
                    "the row `{name}` holds totals, which are not a state; remove it"
                )
                .on_line(line));
            }
            steps.remarks.assume([line], format!("left out the row `{name}`, as totals"))?;
        }
        Ok((left_out, has_totals))
    }

    /// Whether a column seems to hold totals: its cell in the first row is half of that row's sum, and the sum is not
    /// 1.
    fn holds_totals(&self, column: usize) -> bool {
        let value = |cell: &str| {
            Fraction::from_cell(&cell.replace(',', ".")).map_or(0.0, |number| number.to_f64())
        };
        let sum: f64 = self.body[0]
            .filled()
            .filter(|&(column, _)| column >= self.first)
            .map(|(_, cell)| value(cell))
            .sum();
        totals::is_about(2.0 * value(self.body[0].cell(column)), sum) && !totals::is_about(sum, 1.0)
    }

    /// Returns an error if the header contradicts the direction in which the matrix is read. A corner such as
    /// `to\from`, or columns such as `from_a`, say that each column holds the transitions out of a state.
    fn check_direction(&self, steps: &Steps) -> Result<()> {
        let begins_with =
            |name: &str, word: &str| words(name).first().is_some_and(|first| first == word);
        let all_begin_with = |word: &str| {
            self.columns.len() > 1 && self.columns.iter().all(|(_, name)| begins_with(name, word))
        };
        // A corner of just `to` is ambiguous. Row sums of 1 would settle it, but normalizing accepts any sums.
        let corner_says_so = words(&self.corner) == ["to", "from"]
            || (key(&self.corner) == "to" && steps.settings.normalize);
        if steps.settings.is_by_columns()
            && (begins_with(&self.corner, "from") || all_begin_with("to"))
        {
            return Err(unreadable!(
                "the header says that each row holds the transitions out of a state; read it by rows"
            ));
        }
        if !steps.settings.is_by_columns() && (corner_says_so || all_begin_with("from")) {
            let fault = unreadable!(
                "the header says that the columns hold the steps out of the states; if the rows do, put `from` in the corner"
            );
            return Err(fault.settled_by("if the columns do", "by_columns"));
        }
        Ok(())
    }
}

/// If no row has the name of a column, removes a prefix that all names on one side share, such as `to_` or R's `X`.
fn drop_prefixes(sides: &mut [Vec<String>; 2], line: usize, steps: &mut Steps) -> Result<()> {
    let rows: HashSet<String> = sides[0].iter().map(|name| key(name)).collect();
    if sides[1].iter().any(|name| rows.contains(&key(name))) {
        return Ok(());
    }
    for side in sides {
        let Some(first) = side.first() else { continue };
        let word = first.split_inclusive(['_', ' ', '.', '-']).next().unwrap_or("");
        let is_known = |prefix: &&str| is_among(&words(prefix).concat(), "to from next p x");
        let prefixes = [word, "X"].into_iter().filter(is_known);
        let is_shared = |prefix: &&str| {
            side.iter().all(|name| name.len() > prefix.len() && name.starts_with(prefix))
        };
        let prefix = prefixes.into_iter().find(is_shared).map(String::from);
        if let Some(prefix) = prefix {
            side.iter_mut().for_each(|name| name.replace_range(..prefix.len(), ""));
            steps.remarks.assume(
                [line],
                format!(
                    "matched the columns to the rows without the prefix `{}`",
                    excerpt(&prefix)
                ),
            )?;
        }
    }
    Ok(())
}

/// Matches `targets` to `sources` by name. Returns all states, with the sources first, and the index of each target
/// among them.
fn matched(
    sources: &[String],
    targets: &[String],
    line: usize,
    steps: &mut Steps,
) -> Result<(Vec<String>, Vec<usize>)> {
    // Letter case is ignored, unless two names on the same side differ only in case.
    let ignores_case = [sources, targets]
        .iter()
        .all(|side| side.iter().map(|name| key(name)).collect::<HashSet<_>>().len() == side.len());
    let key = |name: &String| if ignores_case { key(name) } else { name.clone() };
    let mut unmatched: HashMap<String, usize> = sources.iter().map(key).zip(0..).collect();
    let mut states = sources.to_vec();
    let mut places = Vec::new();
    for name in targets {
        places.push(unmatched.remove(&key(name)).unwrap_or_else(|| {
            states.push(name.clone());
            states.len() - 1
        }));
    }

    let quoted = |state: usize| format!("`{}`", excerpt(&states[state]));
    let mut never_entered: Vec<usize> = unmatched.into_values().collect();
    never_entered.sort_unstable();
    // One row with no column is a start, unless a column with no row has its place or nearly its name.
    let is_start = |source: usize| {
        let is_rival = |(place, &state): (usize, &usize)| {
            state >= sources.len()
                && (place == source || are_close(&states[state], &sources[source]))
        };
        sources.len() > 1 && !places.iter().enumerate().any(is_rival)
    };
    let has_start = matches!(never_entered[..], [source] if is_start(source));
    let never_entered: Vec<String> = never_entered.into_iter().map(quoted).collect();
    let never_left: Vec<String> = (sources.len()..states.len()).map(quoted).collect();
    let [row, column] =
        if steps.settings.is_by_columns() { ["column", "row"] } else { ["row", "column"] };
    if let ([target, ..], [source, ..], false) = (&never_left[..], &never_entered[..], has_start) {
        let fault = unreadable!(
            "the {column} {target} has no {row}, and the {row} {source} has no {column}; spell them alike if they are one state, or else add the missing {column}"
        );
        return Err(fault.on_line(line));
    }
    for (states, kind, has, lacks) in
        [(never_left, "absorbing", column, row), (never_entered, "never entered", row, column)]
    {
        if !states.is_empty() {
            let remark = format!(
                "treated these states as {kind}, since they have a {has} but no {lacks}: {}",
                listed(&states)
            );
            steps.remarks.assume([line], remark)?;
        }
    }
    Ok((states, places))
}
