//! The rows of a sheet in an `.xlsx` workbook.

use super::sheet::Row;
use super::text::unreadable;
use crate::error::Result;

/// Whether a file that begins with these bytes is a workbook. Returns an error if it is not one but a `sheet` is named.
pub fn is_wanted(head: &[u8], sheet: Option<&str>) -> Result<bool> {
    let is_workbook = head.starts_with(b"PK\x03\x04");
    if sheet.is_some() && !is_workbook {
        return Err(unreadable!("a sheet is named, but this file is not a workbook"));
    }
    Ok(is_workbook)
}

#[cfg(not(feature = "xlsx"))]
pub fn rows(_: &[u8], _: Option<&str>) -> Result<Vec<Row>> {
    Err(unreadable!(
        "this is a workbook or a zip file; save the sheet as CSV, or build with the feature `xlsx`"
    ))
}

#[cfg(feature = "xlsx")]
pub use xlsx::rows;

#[cfg(feature = "xlsx")]
mod xlsx {
    use std::io::{self, Cursor, Read};

    use calamine::{DataRef, ExcelDateTime, Reader, Xlsx, XlsxError};

    use super::{Result, Row, unreadable};
    use crate::error::{Error, listed};
    use crate::number::excerpt;
    use crate::read::numbers::may_be_thousands;

    const MAX_UNPACKED: u64 = 256 << 20;

    fn broken(cause: impl ToString) -> Error {
        unreadable!(
            "this zip file is not an .xlsx workbook that can be read ({}); unpack it, or save the sheet as .xlsx or CSV",
            excerpt(&cause.to_string())
        )
    }

    /// Returns the rows of the named sheet or, if none is named, of the only sheet that is not empty.
    pub fn rows(bytes: &[u8], sheet: Option<&str>) -> Result<Vec<Row>> {
        check_unpacked_size(bytes)?;
        let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(broken)?;
        let has_stale_formulas = asks_for_recalculation(bytes)?;
        let names = workbook.sheet_names();
        let quoted = |names: &[String]| {
            listed(&names.iter().map(|name| format!("`{}`", excerpt(name))).collect::<Vec<_>>())
        };
        if let Some(sheet) = sheet {
            let name = names.iter().find(|name| name.eq_ignore_ascii_case(sheet));
            let name = name.ok_or_else(|| {
                unreadable!("there is no sheet `{}`, only {}", excerpt(sheet), quoted(&names))
            })?;
            return rows_of(&mut workbook, name, has_stale_formulas);
        }
        let mut filled = Vec::new();
        for name in &names {
            let rows = rows_of(&mut workbook, name, has_stale_formulas);
            if !rows.as_ref().is_ok_and(Vec::is_empty) {
                filled.push(rows);
            }
            if filled.len() > 1 {
                return Err(unreadable!("the workbook has the sheets {}", quoted(&names))
                    .settled_by("to choose one", "sheet"));
            }
        }
        filled.pop().unwrap_or(Ok(Vec::new()))
    }

    /// Checks the limit on the unpacked size. A zip file may misstate its sizes, so each part is also unpacked and
    /// counted.
    fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
        let too_large = || {
            unreadable!(
                "the workbook unpacks past the limit of {} MiB; save the sheet as CSV",
                MAX_UNPACKED >> 20
            )
        };
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
        let mut room = MAX_UNPACKED;
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(broken)?;
            if part.size() > room {
                return Err(too_large());
            }
            let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(broken)?;
            room = room.checked_sub(size).ok_or_else(too_large)?;
        }
        Ok(())
    }

    /// Whether the workbook asks a spreadsheet to compute its formulas on opening. A program that
    /// cannot compute them, such as XlsxWriter, sets this and saves a placeholder as each value.
    fn asks_for_recalculation(bytes: &[u8]) -> Result<bool> {
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
        let Ok(part) = archive.by_name("xl/workbook.xml") else { return Ok(false) };
        let text = io::read_to_string(part).map_err(broken)?;
        let Some((_, rest)) = text.split_once("fullCalcOnLoad") else { return Ok(false) };
        Ok(matches!(rest.split(['"', '\'']).nth(1), Some("1" | "true")))
    }

    fn rows_of(
        workbook: &mut Xlsx<Cursor<&[u8]>>,
        name: &str,
        has_stale_formulas: bool,
    ) -> Result<Vec<Row>> {
        let mut cells = match workbook.worksheet_cells_reader(name) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
            cells => cells.map_err(broken)?,
        };
        let mut rows: Vec<Row> = Vec::new();
        // The total length of the text is limited too, because many cells may share one long string.
        let mut room = MAX_UNPACKED;
        while let Some(cell) = cells.next_cell_with_formula().map_err(broken)? {
            let line = cell.pos.0 as usize + 1;
            let column = cell.pos.1 as usize;
            if cell.formula.is_some() && (has_stale_formulas || cell.value == DataRef::Empty) {
                let fault = unreadable!(
                    "a formula has no saved value that a spreadsheet computed; open the workbook in a spreadsheet, and save it"
                );
                return Err(fault.on_line(line));
            }
            let is_number = matches!(cell.value, DataRef::Float(_));
            let text = text_of(cell.value);
            room = room
                .checked_sub(text.len() as u64)
                .ok_or_else(|| broken("its text is too long"))?;
            if text.trim().is_empty() {
                continue;
            }
            if rows.last().is_none_or(|row| row.line < line) {
                let mut row = Row::new(line, []);
                row.has_typed_numbers = true;
                rows.push(row);
            }
            let row = rows.last_mut().filter(|row| row.line == line && row.width() <= column);
            let row = row.ok_or_else(|| broken("its cells are out of order"))?;
            row.has_typed_numbers &= is_number || !may_be_thousands(text.trim(), '.');
            row.push(column, &text);
        }
        drop(cells);
        refuse_merged_values(&rows, &workbook.merge_cells_by_sheet_name(name).map_err(broken)?)?;
        Ok(rows)
    }

    /// Returns an error for merged cells among a table's values, since only the first of them holds the value. Titles,
    /// headers and the labels of rows may be merged.
    fn refuse_merged_values(rows: &[Row], merged: &[calamine::Dimensions]) -> Result<()> {
        let Some(header) = rows.iter().find(|row| row.filled().len() > 1) else { return Ok(()) };
        for area in merged {
            let (line, column) = (area.start.0 as usize + 1, area.start.1 as usize);
            let Ok(place) = rows.binary_search_by_key(&line, |row| row.line) else { continue };
            let mut values = rows[place].filled().skip(1);
            if line > header.line
                && let Some((_, value)) = values.find(|&(other, _)| other == column)
            {
                let fault = unreadable!(
                    "`{}` is in merged cells; unmerge them, and fill in each one",
                    crate::number::excerpt(value)
                );
                return Err(fault.on_line(line));
            }
        }
        Ok(())
    }

    /// The text of a cell. A float is written as the shortest decimal that identifies it.
    fn text_of(value: DataRef) -> String {
        match value {
            DataRef::Empty => String::new(),
            DataRef::Int(integer) => integer.to_string(),
            DataRef::Float(float) => float.to_string(),
            DataRef::String(text) => text,
            DataRef::SharedString(text) => text.into(),
            DataRef::Bool(truth) => truth.to_string(),
            DataRef::Error(error) => error.to_string(),
            // A spreadsheet turns `1/2` into a date. As text, a date causes an error wherever a number is needed.
            DataRef::DateTime(date) => text_of_date(date),
            DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        }
    }

    /// A date, a time of day, or both, in ISO 8601.
    fn text_of_date(date: ExcelDateTime) -> String {
        let (year, month, day, hour, minute, second, millisecond) = date.to_ymd_hms_milli();
        let day = format!("{year}-{month:02}-{day:02}");
        let time = format!("{hour:02}:{minute:02}:{second:02}.{millisecond:03}");
        let time = time.trim_end_matches(".000");
        if date.is_datetime() && date.as_f64() < 1.0 {
            time.into()
        } else if time == "00:00:00" {
            day
        } else {
            format!("{day}T{time}")
        }
    }
}
