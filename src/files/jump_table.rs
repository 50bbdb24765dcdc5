//! A board from a spreadsheet with a row for each jump.

use super::sheet::{Row, looks_numeric, rows};
use crate::error::Result;
use crate::game::typed::Listing;
use crate::game::typed::words::{End, Kind, Label};
use crate::number::{Fraction, excerpt};

/// The columns of the two ends of a jump, and the kind that their headers name.
struct Columns {
    from: usize,
    to: usize,
    kind: Option<Kind>,
}

/// A column, and the kind that its header names.
type Named = (usize, Option<Kind>);

pub(super) fn read(text: &str) -> Result<Listing> {
    let rows = rows(text)?;
    let (above, table) =
        rows.split_at(rows.iter().position(|row| header(row).is_some()).unwrap_or(rows.len()));
    if let Some(pair) =
        above.windows(2).find(|pair| table.is_empty() && is_unknown_header(&pair[0], &pair[1]))
    {
        return Err(unknown_header(&pair[0]));
    }
    let mut listing = as_text(above)?;
    let mut heading = above.last().and_then(heading_kind);
    let mut columns = Vec::new();
    for row in table {
        if let Some(found) = header(row) {
            columns = found;
        } else if !read_jumps(row, &columns, heading, &mut listing)? {
            heading = heading_kind(row);
        }
    }
    listing.not_empty()
}

/// Rows with no header over them are read as lines of typed pairs.
fn as_text(rows: &[Row]) -> Result<Listing> {
    let line = |row: &Row| {
        let plain = |(_, cell): (usize, &str)| {
            square(cell).map_or_else(|| cell.to_owned(), |square| square.to_string())
        };
        let cells: Vec<String> = row.filled().map(plain).collect();
        // Columns that stand apart hold separate pairs.
        let apart = row.filled().zip(row.filled().skip(1)).map(|((left, _), (right, _))| {
            if right > left + 1 && cells.len() > 2 { " | " } else { ", " }
        });
        cells
            .iter()
            .zip(apart.chain([""]))
            .flat_map(|(cell, separator)| [&cell[..], separator])
            .collect::<String>()
            .replace('\n', " ")
    };
    let lines: Vec<String> = rows.iter().map(line).collect();
    Listing::from_lines(rows.iter().zip(&lines).map(|(row, text)| (row.line, &text[..])))
}

/// The square in a cell, as a spreadsheet may format it: `16`, `16.0`, `16,00` or `1.6E+01`.
/// Three places could be thousands, and are not read.
fn square(cell: &str) -> Option<u32> {
    let thousands = cell.rsplit_once(['.', ',']).is_some_and(|(_, places)| places.len() == 3);
    if thousands
        || cell.len() > 16
        || !cell.starts_with(|c: char| c.is_ascii_digit())
        || cell.contains(['/', '%'])
    {
        return None;
    }
    let formatted = || Fraction::from_cell(&cell.replace(',', ".")).ok()?.to_string().parse().ok();
    cell.parse().ok().or_else(formatted)
}

/// The columns that a header names: one for each end, or two for each kind.
fn header(row: &Row) -> Option<Vec<Columns>> {
    let named = |end: End| {
        let labels = row
            .filled()
            .filter(|(_, cell)| !cell.contains(char::is_numeric))
            .map(|(column, cell)| (column, Label::of(cell)));
        labels
            .filter(|(_, label)| label.ends == [end] && label.others <= 1)
            .map(|(column, label)| (column, label.kind()))
            .take(3)
            .collect::<Vec<Named>>()
    };
    if row.filled().any(|(_, cell)| looks_numeric(cell)) {
        return None;
    }
    let (mut froms, tos) = (named(End::From), named(End::To));
    if froms.is_empty() {
        froms.extend(
            row.filled()
                .find(|(_, cell)| cell.eq_ignore_ascii_case("square"))
                .map(|(column, _)| (column, None)),
        );
    }
    let columns = |(&(from, kind), &(to, other)): (&Named, &Named)| {
        (kind == other || kind.is_none() || other.is_none()).then_some(Columns {
            from,
            to,
            kind: kind.or(other),
        })
    };
    ((1..=2).contains(&froms.len()) && froms.len() == tos.len())
        .then(|| froms.iter().zip(&tos).map(columns).collect())?
}

fn is_unknown_header(row: &Row, below: &Row) -> bool {
    let mut numbers = below.filled().filter(|(_, cell)| looks_numeric(cell));
    numbers.clone().count() >= 2
        && numbers.all(|(column, _)| row.cell(column).contains(char::is_alphabetic))
        && !row.filled().any(|(_, cell)| looks_numeric(cell))
}

fn unknown_header(row: &Row) -> crate::error::Error {
    let names: Vec<&str> = row.filled().map(|(_, cell)| cell).collect();
    row.fault(format!(
        "cannot tell from the header `{}` where a jump begins; name the columns `from` and `to`",
        excerpt(&names.join(", "))
    ))
}

fn heading_kind(row: &Row) -> Option<Kind> {
    let label = Label::of(&row.filled().map(|(_, cell)| cell).collect::<Vec<&str>>().join(" "));
    label.kind().filter(|_| label.plural && label.others == 0)
}

/// Reads a row under a header. Returns whether it filled the columns, as a heading or a setting does not.
fn read_jumps(
    row: &Row,
    columns: &[Columns],
    heading: Option<Kind>,
    listing: &mut Listing,
) -> Result<bool> {
    let is_setting = row.filled().next().is_some_and(|(_, cell)| {
        ["goal", "start"].iter().any(|key| cell.eq_ignore_ascii_case(key))
    });
    let is_text = row.filled().count() == 1 && !row.filled().any(|(_, cell)| looks_numeric(cell));
    if is_text || (is_setting && row.filled().count() == 2) {
        let typed = as_text(std::slice::from_ref(row))?;
        listing.jumps.extend(typed.jumps);
        return listing
            .set(typed.goal, typed.start)
            .map(|()| false)
            .map_err(|error| error.on_line(row.line));
    }
    let kind = row
        .filled()
        .map(|(_, cell)| Label::of(cell))
        .filter(|label| label.others == 0)
        .find_map(|label| label.kind());
    if let Some((_, word)) = row.filled().find(|(_, cell)| {
        ["total", "totals", "sum", "average", "mean"]
            .iter()
            .any(|word| cell.eq_ignore_ascii_case(word))
    }) {
        return Err(row.fault(format!("a row marked `{word}` is no jump; remove it")));
    }
    let square = |column: usize, other: usize| match row.cell(column) {
        "" => Err(row.fault(format!("`{}` has no partner", excerpt(row.cell(other))))),
        cell => square(cell)
            .ok_or_else(|| row.fault(format!("`{}` is not the number of a square", excerpt(cell)))),
    };
    let filled: Vec<&Columns> = columns
        .iter()
        .filter(|columns| !(row.cell(columns.from).is_empty() && row.cell(columns.to).is_empty()))
        .collect();
    if filled.is_empty() {
        return Err(row.fault("this row has nothing under `from` and `to`".into()));
    }
    for &Columns { from, to, kind: named } in filled {
        listing
            .push(square(from, to)?, square(to, from)?, named.or(kind).or(heading), Some(row.line))
            .map_err(|error| error.on_line(row.line))?;
    }
    Ok(true)
}
