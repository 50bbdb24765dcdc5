//! Observed paths with one path on each line, such as `a > b > c`.

use std::collections::HashSet;

use crate::error::Result;
use crate::number::excerpt;
use crate::read::numbers::is_number;
use crate::read::remark::Remarks;
use crate::read::sheet::is_comment;
use crate::read::text::{OnLine, unreadable};

/// The states of one path, each with its line.
pub type Path<'a> = Vec<(&'a str, usize)>;

const ARROWS: [char; 2] = ['>', '→'];
const CELL_SEPARATORS: [char; 3] = [',', ';', '\t'];
const QUOTES: [[char; 2]; 4] = [['"', '"'], ['\'', '\''], ['“', '”'], ['‘', '’']];

/// Reads paths from numbered lines. A line with no arrow is a title or a path of one state, and is skipped.
pub fn of_lines<'a>(
    lines: impl Iterator<Item = (&'a str, usize)>,
    remarks: &mut Remarks,
) -> Result<Vec<Path<'a>>> {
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
    for (name, _) in paths.iter_mut().flatten() {
        *name = unquoted(name).unwrap_or(name);
    }
    Ok(paths)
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
            "`{}` is not just one path, such as `a > b > c`; write each outcome as a state, and repeat a path as often as it was seen",
            excerpt(line)
        ));
    }
    Ok(names.into_iter().map(|name| (name, number)).collect())
}

/// The text within a pair of quotes, which a spreadsheet may have doubled.
fn unquoted(name: &str) -> Option<&str> {
    let inner =
        QUOTES.iter().find_map(|&[open, close]| name.strip_prefix(open)?.strip_suffix(close))?;
    Some(inner.trim_matches('"').trim())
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
                "`{}` may hold a count or a label beside the name of a state; remove that, and repeat a path as often as it was seen, or put the whole name in quotes",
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
