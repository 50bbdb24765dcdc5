//! Finds the matrix in a spreadsheet, and separates it from its header and from the titles and notes around it.

use std::collections::HashSet;

use super::matrix::{Table, key};
use crate::error::{Error, Result};
use crate::number::excerpt;
use crate::read::numbers::{has_digit, integer, is_number};
use crate::read::prose::years_of_title;
use crate::read::remark::Remarks;
use crate::read::sheet::{Row, is_error_value, names_total};
use crate::read::text::unreadable;

/// Finds the matrix among the `rows`. `is_spaced` says that spaces separate the cells, so that a title has many cells.
pub fn table(mut rows: Vec<Row>, is_spaced: bool, remarks: &mut Remarks) -> Result<Table> {
    // MATLAB prints `P =` above a matrix, with nothing after it.
    let is_code = |row: &&Row| {
        row.contains_either(*b"=<")
            && !is_comment(row)
            && row.filled().rev().skip(1).any(|(_, cell)| ["=", "<-"].contains(&cell))
    };
    if let Some(row) = rows.iter().find(is_code) {
        let fault = unreadable!(
            "`{}` could change the matrix, and code is never run; remove it",
            excerpt(&text(row, is_spaced))
        );
        return Err(fault.on_line(row.line));
    }
    if is_size(&rows) {
        rows.remove(0);
    }
    let Some(first) = rows.iter().position(is_of_numbers) else {
        return Err(unreadable!(
            "found no matrix of chances such as 0.5, 1/2 or 50%, and no header such as `from,to,probability`"
        ));
    };
    let header = header(&rows, first, is_spaced)?;
    let below = rows.split_off(header.map_or(first, |header| header + 1));
    let mut header = header.and_then(|_| rows.pop()).map(without_hash);
    for title in &rows {
        remarks.skip(title.line, &text(title, is_spaced))?;
    }

    let names: HashSet<String> =
        header.iter().flat_map(Row::filled).map(|(_, name)| key(name)).collect();
    let mut body = Vec::new();
    for row in below {
        let is_named = names.contains(&key(label(&row)));
        if is_note(&row, is_spaced) && !is_named {
            remarks.skip(row.line, &text(&row, is_spaced))?;
        } else if is_named || row.has_numbers() {
            body.push(row);
        } else {
            return Err(no_row(&row, is_spaced));
        }
    }
    if body.is_empty() {
        return Err(unreadable!("found no row of probabilities under the header"));
    }
    if let Some(header) = &mut header {
        move_names_first(header, &mut body, &names);
    }
    let labels = label_column(header.as_ref(), &body);
    let is_stray = |row: &&Row| row.filled().len() == 1 && !names.contains(&key(label(row)));
    if let Some(row) = body.iter().find(is_stray).filter(|_| header.is_some() && labels.is_some()) {
        return Err(no_row(row, is_spaced));
    }
    match (header, labels) {
        (Some(header), Some(labels)) => Ok(named_both_ways(&header, labels, body)),
        (header, labels) => by_position(header.as_ref(), labels, body),
    }
}

fn no_row(row: &Row, is_spaced: bool) -> Error {
    let text = excerpt(&text(row, is_spaced));
    unreadable!("`{text}` is not a row of probabilities; remove it, or begin it with `#`")
        .on_line(row.line)
}

/// Moves the column of row names to the front, if it stands among the probabilities or after them.
fn move_names_first(header: &mut Row, body: &mut [Row], names: &HashSet<String>) {
    let is_name = |cell: &str| is_word(cell) && names.contains(&key(cell));
    let mut filled = body[0].filled().map(|(column, _)| column);
    let first = filled.next().filter(|&column| is_number(body[0].cell(column)));
    let named = filled.find(|&column| body.iter().all(|row| is_name(row.cell(column))));
    let (Some(first), Some(named)) = (first, named) else { return };
    drop(filled);
    let is_index = header.cell(first).is_empty()
        || !body.iter().any(|row| key(row.cell(named)) == key(header.cell(first)));
    if is_index && named == first + 1 {
        return;
    }
    for row in body.iter_mut().chain([header]) {
        let others = (0..row.width()).filter(|&column| column != named);
        *row = Row::new(row.line, [named].into_iter().chain(others).map(|column| row.cell(column)));
    }
}

/// Whether the first row gives the size of the matrix below it, as `3` or `3 3` does.
fn is_size(rows: &[Row]) -> bool {
    let [first, below @ ..] = rows else { return false };
    first.filled().len() <= 2
        && first.filled().all(|(_, cell)| cell.parse() == Ok(below.len()))
        && below.iter().all(|row| row.filled().len() == below.len())
}

fn text(row: &Row, is_spaced: bool) -> String {
    if is_spaced { row.text().replace(", ", " ") } else { row.text() }
}

fn is_word(cell: &str) -> bool {
    !cell.is_empty() && !is_number(cell)
}

fn is_comment(row: &Row) -> bool {
    label(row).starts_with(['#', '%']) && !is_error_value(label(row))
}

/// The first non-empty cell of a row.
fn label(row: &Row) -> &str {
    row.filled().next().map_or("", |(_, cell)| cell)
}

/// Whether a row is data: it is mostly numbers, and is neither a comment nor a title such as `Counts, 2024`.
fn is_of_numbers(row: &Row) -> bool {
    let numbers = row.numbers().count();
    let words = row.filled().len() - numbers - usize::from(is_word(label(row)));
    let is_title =
        (words > 0 || (numbers == 1 && row.width() <= 2)) && years_of_title(&row.text()).is_some();
    numbers > words && !is_comment(row) && !is_title
}

/// Whether a row below the header is a note or a comment, with no probabilities.
fn is_note(row: &Row, is_spaced: bool) -> bool {
    let is_short = is_spaced || row.filled().len() <= 2;
    let is_words = || {
        !has_digit(&row.text())
            || (row.numbers().count() <= usize::from(is_spaced)
                && years_of_title(&row.text()).is_some())
    };
    (is_comment(row) && (is_spaced || !row.has_numbers()))
        || (!is_of_numbers(row) && is_short && is_words())
}

/// Removes the `#` from a header, which numpy writes as a comment.
fn without_hash(header: Row) -> Row {
    if header.cell(0) == "#" {
        return Row::new(header.line, (1..header.width()).map(|column| header.cell(column)));
    }
    let cell =
        |column: usize| header.cell(column).strip_prefix("# ").unwrap_or(header.cell(column));
    Row::new(header.line, (0..header.width()).map(cell))
}

/// Finds the index of the header. It is the row that names most of the rows below it, or else a row just above them
/// that has a name for each column. `first` is the index of the first row of numbers.
fn header(rows: &[Row], first: usize, is_spaced: bool) -> Result<Option<usize>> {
    let below: Vec<&Row> = rows[first + 1..].iter().filter(|row| is_of_numbers(row)).collect();
    let is_under_words =
        rows[..first].iter().any(|row| row.filled().len() > 1 && label(row) != row.cell(0));
    if !is_under_words && numerals_are_names(&rows[first], &below)? {
        return Ok(Some(first));
    }
    let labels: HashSet<String> =
        below.iter().copied().chain([&rows[first]]).map(|row| key(label(row))).collect();
    let has_word_labels = is_word(label(&rows[first]));
    let named = |&place: &usize| {
        let names: HashSet<String> = rows[place].filled().map(|(_, name)| key(name)).collect();
        names.intersection(&labels).count()
    };
    let candidates = (0..first)
        .filter(|&place| rows[place].filled().len() > 1 || rows[place].cell(0).is_empty());
    if let Some(best) = candidates.clone().max_by_key(named)
        && has_word_labels
        && 2 * named(&best) >= labels.len()
    {
        return Ok(Some(best));
    }

    let Some(above) = candidates.into_iter().next_back() else { return Ok(None) };
    let count = without_hash(rows[above].clone()).filled().len();
    let width = below.iter().map(|row| row.width()).fold(rows[first].width(), usize::max);
    let is_square = width - usize::from(has_word_labels) == below.len() + 1;
    let is_title = is_square && count != below.len() + 1 && (is_spaced || count != width);
    Ok((!is_title).then_some(above))
}

/// Whether the first row of numbers is a header, such as `0, 1, 2` or `state, 0.5, 1`.
fn numerals_are_names(row: &Row, below: &[&Row]) -> Result<bool> {
    let names: Vec<String> = row.filled().map(|(_, cell)| key(cell)).collect();
    let labels: Vec<String> =
        below.iter().map(|row| key(label(row))).filter(|label| !names_total(label)).collect();
    let has_corner =
        is_number(row.cell(0)) && below.iter().all(|other| other.width() <= row.width());
    let name_set: HashSet<&String> = names.iter().skip(usize::from(has_corner)).collect();
    let label_set: HashSet<&String> = labels.iter().collect();
    let are_distinct =
        name_set.len() + usize::from(has_corner) == names.len() && label_set.len() == labels.len();
    let name_the_rows = are_distinct && !labels.is_empty() && label_set.is_subset(&name_set);

    let sum: f64 = row.numbers().filter_map(|(_, cell)| cell.parse::<f64>().ok()).sum();
    let is_chances =
        (sum - 1.0).abs() < 1e-9 && row.numbers().all(|(_, cell)| integer(cell).is_none());
    let mirrors = name_the_rows && names.ends_with(&labels) && labels.len() > 1;
    if mirrors
        && ((has_corner && (sum - 1.0).abs() > 0.02) || (is_chances && row.cell(0).is_empty()))
    {
        let fault = unreadable!(
            "`{}` could be the names of the states, or their first row; put `state` in the corner, or add names",
            excerpt(&row.text())
        );
        return Err(fault.on_line(row.line));
    }
    let counts_from = |first: i64| {
        row.filled().zip(first..).all(|((_, cell), number)| integer(cell) == Some(number))
    };
    let has_chances =
        || below.iter().any(|row| row.numbers().any(|(_, cell)| integer(cell).is_none()));
    let fits = names.len() == below.len() || (names.len() > 2 && has_chances());
    let numbers_the_columns = (counts_from(0) || counts_from(1)) && fits;
    Ok((name_the_rows && !has_corner) || numbers_the_columns)
}

/// Finds the column of row names. It is the first column with words or, if there is a header, a column of numbers
/// beside the matrix.
fn label_column(header: Option<&Row>, body: &[Row]) -> Option<usize> {
    let left = left(body);
    let is_filled = |column: usize| body.iter().all(|row| !row.cell(column).is_empty());
    let words = |column: usize| body.iter().filter(|row| is_word(row.cell(column))).count();

    if words(left) == 0 && words(left + 1) == body.len() && header.is_some() {
        return Some(left + 1);
    }
    let is_named = match header {
        None => 2 * words(left) > body.len(),
        Some(header) => {
            let is_wide = right(body) > header.width();
            let is_corner =
                header.filled().skip(1).any(|(_, name)| key(name) == key(body[0].cell(left)));
            let is_extra = header.filled().len() > body.len()
                && !header.filled().any(|(_, name)| names_total(name));
            words(left) > 0
                || header.cell(left).is_empty()
                || is_wide
                || (is_corner && is_extra)
                || (is_extra && is_word(header.cell(left)) && counts_up(body, left))
        }
    };
    (is_named && is_filled(left)).then_some(left)
}

fn counts_up(body: &[Row], column: usize) -> bool {
    let counts_from = |first: i64| {
        body.iter()
            .zip(first..)
            .all(|(row, number)| integer(&key(row.cell(column))) == Some(number))
    };
    counts_from(0) || counts_from(1)
}

/// The first column that has a non-empty cell.
fn left(body: &[Row]) -> usize {
    body.iter()
        .filter_map(|row| row.filled().next())
        .map(|(column, _)| column)
        .fold(usize::MAX, usize::min)
}

/// One past the last column with a number.
fn right(body: &[Row]) -> usize {
    body.iter()
        .filter_map(|row| row.numbers().next_back())
        .map(|(column, _)| column + 1)
        .fold(0, usize::max)
}

/// Builds the table of a matrix whose rows and columns both have names. The header may have a corner cell above the row
/// names. R omits that cell, so its header is shifted left by one column.
fn named_both_ways(header: &Row, labels: usize, body: Vec<Row>) -> Table {
    let corner = header.cell(labels);
    let names_a_row = body.iter().any(|row| key(row.cell(labels)) == key(corner));
    let is_repeated = header.filled().filter(|(_, name)| key(name) == key(corner)).count() > 1;
    let widest = body.iter().map(Row::width).fold(0, usize::max);
    let is_shifted = !corner.is_empty()
        && !is_repeated
        && ((names_a_row && header.width() < widest) || header.width() < right(&body));
    let placed =
        header.filled().map(|(column, name)| (column + usize::from(is_shifted), name.to_owned()));
    let columns: Vec<(usize, String)> = placed.filter(|&(column, _)| column > labels).collect();

    let mut rows: Vec<String> = body.iter().map(|row| row.cell(labels).to_owned()).collect();
    let keys: HashSet<String> =
        columns.iter().map(|(_, name)| key(name).trim_start_matches('x').to_owned()).collect();
    // Rows that are merely numbered take the names of the columns.
    if counts_up(&body, labels)
        && columns.len() == rows.len()
        && !rows.iter().any(|row| keys.contains(&key(row)))
    {
        rows = columns.iter().map(|(_, name)| name.clone()).collect();
    }
    let corner = if is_shifted { String::new() } else { corner.into() };
    Table { line: header.line, corner, columns, first: labels + 1, rows, body }
}

/// Builds the table of a matrix that has names on at most one side. Rows and columns are matched by position, so the
/// matrix must be square.
fn by_position(header: Option<&Row>, labels: Option<usize>, body: Vec<Row>) -> Result<Table> {
    let size = body.len();
    let line = header.unwrap_or(&body[0]).line;
    let [left, right] = [left(&body), right(&body)];
    let widest = body.iter().map(Row::width).fold(0, usize::max);
    // A first or last column of zeros may be all empty cells, so the size of the matrix decides where it begins.
    let first = labels.map_or(right.saturating_sub(size).min(left), |labels| labels + 1);
    let columns: Vec<(usize, String)> = match (header, labels) {
        (Some(header), _) => {
            header.filled().map(|(column, name)| (column, name.to_owned())).collect()
        }
        (None, Some(labels)) => {
            (first..).zip(body.iter().map(|row| row.cell(labels).to_owned())).collect()
        }
        (None, None) => (0..size).map(|state| (first + state, state.to_string())).collect(),
    };
    let found = match header {
        Some(_) => columns.iter().filter(|(_, name)| !names_total(name)).count(),
        None => right.max(widest.min(first + size)).saturating_sub(first),
    };
    let is_adrift =
        header.is_none() && labels.is_none() && right < left + size && first > 0 && right < widest;
    if found != size || is_adrift {
        let fault = unreadable!(
            "the matrix is {size} by {found}; make it square, name both its rows and its columns, or head a table of transitions with `from,to,probability`"
        );
        return Err(fault.on_line(line));
    }

    let rows = columns
        .iter()
        .map(|(_, name)| name.clone())
        .filter(|name| header.is_none() || !names_total(name))
        .collect();
    let first = labels.map_or(0, |labels| labels + 1);
    Ok(Table { line, corner: String::new(), columns, first, rows, body })
}
