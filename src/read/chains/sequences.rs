//! Estimates a chain by counting the transitions in observed paths. The `paths` module reads paths such as `a > b > c`,
//! `log` reads an event log, and `wide` reads a row for each case.

use std::io::Read;

use super::log::{self, Header};
use super::step_table::MOST_TITLES;
use super::steps::Steps;
use super::{paths, wide};
use crate::error::Result;
use crate::read::sheet::{Row, Rows, Sheet};
use crate::read::source::{self, Stream};
use crate::read::table::cells::{Table, separator_by_shape};
use crate::read::table::roles::{self, Role};
use crate::read::text::unreadable;

/// The largest file of paths on lines, which is held in memory whole.
const MAX_LINES_BYTES: u64 = 256 << 20;

/// Reads a text that begins with `head`. Fills in the `steps`, and returns the states' names.
pub fn of_text(head: &[u8], text: impl Read, steps: &mut Steps) -> Result<Vec<String>> {
    /// The most memory that the paths take for each byte of their text.
    const PATH_BYTES: u64 = 12;
    source::refuse_packed(head)?;
    // An encoding error is reported later, when the file is read.
    let (head, ..) = encoding_rs::UTF_8.decode(head);
    let separator = separator_by_shape(&head);
    let first_rows: Vec<Row> =
        Rows::new(Stream::new(head.as_bytes()), separator).take(MOST_TITLES).flatten().collect();
    if header_place(&first_rows, steps)?.is_some() {
        return of_rows(Sheet::of_text(Stream::new(text), separator), steps);
    }
    let bytes = steps.read_whole(text, MAX_LINES_BYTES, PATH_BYTES)?;
    let text = source::decode(&bytes)?;
    let lines = text.lines().flat_map(|line| line.split('\r'));
    paths::of_lines(lines.map(sole_cell).zip(1..), &mut steps.remarks)?.finish(steps)
}

/// A line without the quotes and the empty cells that a spreadsheet adds around a single cell.
fn sole_cell(line: &str) -> &str {
    let line = line.trim().trim_end_matches([',', ';']);
    let inner = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    // Within a quoted cell every quote is doubled. A single one belongs to a quoted name.
    inner.filter(|inner| !inner.replace("\"\"", "").contains('"')).unwrap_or(line)
}

/// Reads the rows of a sheet. Fills in the `steps`, and returns the states' names.
pub fn of_rows(mut rows: Sheet, steps: &mut Steps) -> Result<Vec<String>> {
    let mut first_rows = rows.first_rows(MOST_TITLES)?;
    let Some(place) = header_place(&first_rows, steps)? else {
        let lines = rows.after(first_rows).map(|row| row.map(|row| (row.text(), row.line)));
        let lines = lines.collect::<Result<Vec<(String, usize)>>>()?;
        return paths::of_lines(
            lines.iter().map(|(text, line)| (&text[..], *line)),
            &mut steps.remarks,
        )?
        .finish(steps);
    };
    for title in first_rows.drain(..place) {
        steps.remarks.skip(title.line, &title.text())?;
    }
    let header = first_rows.remove(0);
    steps.headers.push(header.clone());
    let table = Table::read(header, rows.after(first_rows), &steps.meter)?;
    let columns = &steps.settings.columns;
    let tally =
        match (Header::of(&table.header, columns), paths::path_column(&table.header, columns)) {
            _ if steps.settings.wide => wide::count(&table, steps)?,
            (Ok(log), _) => log.count(&table, steps)?,
            (_, Some(column)) => paths::of_table(&table, column, steps)?,
            (Err(roles), None) => return Err(log::lacking(&roles, &table.header)),
        };
    tally.finish(steps)
}

/// The place of the header among the `first_rows`, or `None` if the file has only a path on each line.
fn header_place(first_rows: &[Row], steps: &Steps) -> Result<Option<usize>> {
    let columns = &steps.settings.columns;
    let has_arrow = |row: &Row| row.filled().any(|(_, cell)| cell.contains(['>', '→']));
    let candidates = || first_rows.iter().take_while(|row| !has_arrow(row));
    let widest = candidates().map(|row| row.filled().len()).max().unwrap_or(0);
    let first_of_widest =
        candidates().position(|row| row.filled().len() == widest).filter(|_| widest > 1);
    if steps.settings.wide {
        // The header may lack a name for the column of ids.
        let place =
            candidates().position(|row| row.filled().len() > 1 && row.filled().len() + 1 >= widest);
        return place
            .map(Some)
            .ok_or_else(|| unreadable!("a wide table needs a header such as `id,t1,t2`"));
    }
    let is_header = |row: &Row| {
        Header::of(row, columns).is_ok()
            || (row.filled().len() > 1 && paths::path_column(row, columns).is_some())
    };
    let place = candidates().position(is_header);
    let has_paths = first_rows.iter().any(has_arrow);
    // A header that is as wide as the first row of paths heads a table of them.
    let header = candidates().last().filter(|header| header.filled().len() > 1 && place.is_none());
    if let Some((header, below)) = header.zip(first_rows.get(candidates().count()))
        && below.filled().len() == header.filled().len()
        && below.filled().all(|(_, cell)| ![">", "->", "→"].contains(&cell))
    {
        return Err(roles::missing(&[Role::Path], header));
    }
    Ok(place.or(first_of_widest.filter(|_| !has_paths && candidates().count() > 1)))
}

/// Whether a row of a file that is not read as observations looks like one, so that an error can suggest that setting.
pub fn is_observed(row: &Row) -> bool {
    let is_header = ["id, time, state", "case_id, activity, timestamp"]
        .iter()
        .any(|header| row.filled().len() == 3 && row.text().eq_ignore_ascii_case(header));
    let arrows =
        row.filled().map(|(_, cell)| if cell == ">" { 1 } else { cell.matches(" > ").count() });
    is_header || (arrows.sum::<usize>() >= 2 && !row.has_numbers() && !row.cell(0).starts_with('#'))
}
