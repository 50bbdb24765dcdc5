//! Observed paths such as `a > b > c`, one on each line, or in a table beside their counts.

use std::collections::HashSet;

use super::log::skip_other_columns;
use super::spellings::unquoted;
use super::steps::Steps;
use super::tally::Tally;
use crate::error::Result;
use crate::number::excerpt;
use crate::read::numbers::integer;
use crate::read::numbers::is_number;
use crate::read::prose::{is_among, words};
use crate::read::remark::Remarks;
use crate::read::sheet::Row;
use crate::read::sheet::is_comment;
use crate::read::table::amounts::Notation;
use crate::read::table::cells::Table;
use crate::read::table::roles::{self, Columns, Role};
use crate::read::text::{OnLine, unreadable};

/// The states of one path, each with its line.
type Path<'a> = Vec<(&'a str, usize)>;

const ARROWS: [char; 2] = ['>', '→'];
const CELL_SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Reads paths from numbered lines. A line with no arrow is a title or a path of one state, and is skipped.
pub fn of_lines<'a>(
    lines: impl Iterator<Item = (&'a str, usize)>,
    remarks: &mut Remarks,
) -> Result<Tally> {
    let mut paths = Vec::new();
    for (line, number) in lines.filter(|(line, _)| !line.is_empty()) {
        let first_name = line.split([' ', '>']).next().unwrap_or(line);
        let is_later_row = line.contains(CELL_SEPARATORS) && !paths.is_empty();
        if is_comment(first_name) || !(line.contains(ARROWS) || is_later_row) {
            remarks.skip(number, line)?;
        } else {
            paths.push(path(line, number).on_line(number)?);
        }
    }
    refuse_annotations(&paths)?;
    let mut tally = Tally::default();
    paths.into_iter().try_for_each(|path| tally.add(path, 1))?;
    Ok(tally)
}

/// The column of paths in a header, if it has one.
pub fn path_column(header: &Row, columns: &Columns) -> Option<usize> {
    let is_usual = |name: &str| {
        words(name).last().is_some_and(|word| is_among(word, "path journey sequence"))
            && !name.contains(ARROWS)
    };
    let [column] = columns.find(header, Role::Path, is_usual)[..] else { return None };
    Some(column)
}

/// Counts the paths of a table. A path counts as often as its row says, and once if no column does.
///
/// In the table of the R package ChannelAttribution, each path goes on to the state `conversion` or `null`, as often
/// as two of its columns say.
pub fn of_table(table: &Table, path_column: usize, steps: &mut Steps) -> Result<Tally> {
    const COUNTS: [(Role, &str, Option<&str>); 3] = [
        (Role::Weight, "count n freq frequency weight", None),
        (Role::Conversions, "conversion conv", Some("conversion")),
        (Role::Nulls, "null", Some("null")),
    ];
    let header = &table.header;
    let mut counts = Vec::new();
    for (role, usual, end) in COUNTS {
        let is_usual = |name: &str| matches!(&words(name.trim_start_matches("total_"))[..], [word] if is_among(word, usual));
        match steps.settings.columns.find(header, role, is_usual)[..] {
            [] => {}
            [column] => counts.push((column, end)),
            _ => return Err(roles::missing(&[role], header)),
        }
    }
    if let [(count, None), (outcome, _), ..] = counts[..] {
        let fault = unreadable!(
            "both {} and {} count the paths; give the counts that convert and those that do not, as in `total_conversions,total_null`",
            table.quoted(count),
            table.quoted(outcome)
        );
        return Err(fault.on_line(header.line));
    }
    let mut used: Vec<usize> =
        counts.iter().map(|&(column, _)| column).chain([path_column]).collect();
    table.check_filled(&used)?;
    for (column, name) in header.filled() {
        if words(name).ends_with(&["conversion".into(), "value".into()]) && !used.contains(&column)
        {
            steps.remarks.skip_named(header.line, "column", name)?;
            used.push(column);
        }
    }
    refuse_other_columns(table, &used, &steps.settings.columns).on_line(header.line)?;
    skip_other_columns(table, &used, steps).on_line(header.line)?;

    let cells = table.columns[path_column].cells().zip(&table.lines);
    let paths =
        cells.map(|(cell, &line)| path(cell, line).on_line(line)).collect::<Result<Vec<Path>>>()?;
    refuse_other_separator(&paths)?;
    refuse_annotations(&paths)?;
    let notation =
        Notation::of(counts.iter().flat_map(|&(column, _)| table.columns[column].cells()))?;
    let mut tally = Tally::default();
    for (row, (path, &line)) in paths.into_iter().zip(&table.lines).enumerate() {
        if counts.is_empty() {
            tally.add(path.iter().copied(), 1)?;
        }
        for &(column, end) in &counts {
            let cell = table.columns[column].cell(row);
            let count = integer(&notation.plain(cell).on_line(line)?)
                .and_then(|count| u64::try_from(count).ok());
            let count = count.ok_or_else(|| {
                unreadable!(
                    "`{}` is not a count; write a whole number with no separator of thousands",
                    excerpt(cell)
                )
            });
            tally.add(
                path.iter().copied().chain(end.map(|end| (end, line))),
                count.on_line(line)?,
            )?;
        }
    }
    Ok(tally)
}

/// Returns an error if no path has an arrow, and some path has a mark that may stand in its place.
fn refuse_other_separator(paths: &[Path]) -> Result<()> {
    const MARKS: [char; 8] = ['|', '/', '›', '»', '⇒', '➜', '➔', '⟶'];
    if paths.iter().any(|path| path.len() > 1) {
        return Ok(());
    }
    let is_marked = |(name, _): &&(&str, usize)| name.contains(MARKS) && unquoted(name).is_none();
    match paths.iter().flatten().find(is_marked) {
        Some(&(name, line)) => Err(unreadable!(
            "`{}` may be several states; put `>` between the states of a path, or put a single name in quotes",
            excerpt(name)
        )
        .on_line(line)),
        None => Ok(()),
    }
}

/// Returns an error for a column with no role, since it may count the paths or say how each one ends.
fn refuse_other_columns(table: &Table, used: &[usize], columns: &Columns) -> Result<()> {
    let is_harmless = |name: &str| {
        columns.role_of(name).is_some()
            || words(name)
                .last()
                .is_some_and(|word| is_among(word, "id user customer index note comment remark"))
    };
    let Some((column, name)) =
        table.header.filled().find(|&(column, name)| !used.contains(&column) && !is_harmless(name))
    else {
        return Ok(());
    };
    let fault = unreadable!(
        "the column {0} has no role; if it names each path's outcome, add that to the path as its last state, and otherwise assign it as `count={1}`, `conversions={1}` or `null={1}`, or as `skip={1}` if it says nothing about the paths",
        table.quoted(column),
        excerpt(name)
    );
    Err(fault.settled_by("to assign it", "columns"))
}

/// Splits a line into the names of its states. The names keep their quotes.
fn path(line: &str, number: usize) -> Result<Path<'_>> {
    let is_dashed = line.matches("->").count() == line.matches('>').count();
    let parts = line.split(if is_dashed { "->" } else { ">" }).flat_map(|part| part.split('→'));
    let names: Vec<&str> = parts.map(str::trim).collect();
    let is_faulty = |name: &&str| {
        let plain = unquoted(name).unwrap_or(name);
        plain.is_empty()
            || plain.contains(CELL_SEPARATORS)
            || plain.contains('"')
            || plain.ends_with(['-', '='])
    };
    if names.iter().any(is_faulty) {
        return Err(unreadable!(
            "`{}` is not just one path, with only `>`, `->` or `→` between its states, such as `a > b > c`; for counts, head the table with `path,count` or `path,total_conversions,total_null`",
            excerpt(line)
        ));
    }
    Ok(names.into_iter().map(|name| (name, number)).collect())
}

/// Returns an error for a label before a path, as in `u1: a > b`, or a count beside it, as in `a > b (12)`.
///
/// The label or count would otherwise become part of the first or the last name. So those names may contain a separate
/// number, or a mark such as a colon, only if they are quoted or if names elsewhere in the paths have the same shape.
fn refuse_annotations(paths: &[Path]) -> Result<()> {
    let inner = paths.iter().flat_map(|path| path.iter().skip(1).rev().skip(1));
    let mut usual = shapes(inner);
    let firsts = shapes(paths.iter().filter_map(|path| path.first()));
    let lasts = shapes(paths.iter().filter_map(|path| path.last()));
    usual.extend(firsts.intersection(&lasts).cloned());

    for &(name, line) in paths.iter().flat_map(|path| [&path[0], &path[path.len() - 1]]) {
        if unquoted(name).is_none() && shape(name).is_some_and(|shape| !usual.contains(&shape)) {
            let fault = unreadable!(
                "`{}` may hold a count or a label beside the name of a state; put counts in a table under `path,count`, remove a label, or put the whole name in quotes",
                excerpt(name)
            );
            return Err(fault.on_line(line));
        }
    }
    Ok(())
}

fn shapes<'a>(states: impl Iterator<Item = &'a (&'a str, usize)>) -> HashSet<String> {
    let names: HashSet<&str> = states.map(|&(name, _)| name).collect();
    names.into_iter().filter_map(shape).collect()
}

/// The shape of a name, which shows what could be an annotation in it. If the name contains a separate number, the
/// shape is the name without its digits. Otherwise it is the name's marks, such as a colon. A plain name gives `None`.
fn shape(name: &str) -> Option<String> {
    const MARKS: [&str; 5] = [":", "|", "=", " #", " //"];
    const BULLETS: [&str; 3] = ["- ", "* ", "• "];
    let is_date = |word: &str| word != name && word.split(['-', '/']).all(is_number);
    let is_count = |word: &str| is_number(word.trim_matches(['x', 'X'])) || is_date(word);
    let mut words = name.split(|letter: char| !letter.is_alphanumeric() && !"_-/".contains(letter));
    if !is_number(name) && words.any(is_count) {
        return Some(name.replace(char::is_numeric, ""));
    }
    let bullet = BULLETS.into_iter().filter(|bullet| name.starts_with(bullet));
    let marks: String =
        bullet.chain(MARKS.into_iter().filter(|mark| name.contains(mark))).collect();
    (!marks.is_empty()).then_some(marks)
}
