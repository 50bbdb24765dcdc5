//! The rows of a sheet in an `.xlsx` workbook.

use super::sheet::Row;
use super::text::unreadable;
use crate::error::Result;

/// Whether a file that begins with these bytes is a workbook, which it must be if a `sheet` is named.
pub fn is_wanted(head: &[u8], sheet: Option<&str>) -> Result<bool> {
    let is_workbook = head.starts_with(b"PK\x03\x04");
    if sheet.is_some() && !is_workbook {
        return Err(unreadable!("a sheet is named, but this is no workbook"));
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

    use calamine::{DataRef, Reader, Xlsx, XlsxError};

    use super::{Result, Row, unreadable};
    use crate::error::{Error, listed};
    use crate::number::excerpt;

    const MAX_UNPACKED: u64 = 256 << 20;

    fn broken(cause: impl ToString) -> Error {
        unreadable!(
            "this zip file is no .xlsx workbook that can be read ({}); unpack it, or save the sheet as .xlsx or CSV",
            excerpt(&cause.to_string())
        )
    }

    /// The rows of the sheet that is named, or else of the only one that has any.
    pub fn rows(bytes: &[u8], sheet: Option<&str>) -> Result<Vec<Row>> {
        check_unpacked_size(bytes)?;
        let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(broken)?;
        let names = workbook.sheet_names();
        let quoted = |names: &[String]| {
            listed(&names.iter().map(|name| format!("`{}`", excerpt(name))).collect::<Vec<_>>())
        };
        if let Some(sheet) = sheet {
            let name = names.iter().find(|name| name.eq_ignore_ascii_case(sheet));
            let name = name.ok_or_else(|| {
                unreadable!("there is no sheet `{}`, only {}", excerpt(sheet), quoted(&names))
            })?;
            return rows_of(&mut workbook, name);
        }
        let mut filled = Vec::new();
        for name in &names {
            let rows = rows_of(&mut workbook, name);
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

    /// A zip file may lie about its sizes, so each part is unpacked and counted as well.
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

    fn rows_of(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Vec<Row>> {
        let mut cells = match workbook.worksheet_cells_reader(name) {
            Err(XlsxError::NotAWorksheet(_)) => return Ok(Vec::new()),
            cells => cells.map_err(broken)?,
        };
        let mut rows: Vec<Row> = Vec::new();
        // Many cells may share one long string.
        let mut room = MAX_UNPACKED;
        while let Some(cell) = cells.next_cell_with_formula().map_err(broken)? {
            let line = cell.pos.0 as usize + 1;
            let column = cell.pos.1 as usize;
            let text =
                text_of(cell.value, cell.formula.is_some()).map_err(|fault| fault.on_line(line))?;
            room = room
                .checked_sub(text.len() as u64)
                .ok_or_else(|| broken("its text is too long"))?;
            if text.trim().is_empty() {
                continue;
            }
            if rows.last().is_none_or(|row| row.line < line) {
                rows.push(Row::new(line, []));
            }
            let row = rows.last_mut().filter(|row| row.line == line && row.width() <= column);
            row.ok_or_else(|| broken("its cells are out of order"))?.push(column, &text);
        }
        Ok(rows)
    }

    /// A float is its shortest decimal.
    fn text_of(value: DataRef, is_formula: bool) -> Result<String> {
        Ok(match value {
            DataRef::Empty if is_formula => {
                return Err(unreadable!(
                    "a formula has no saved value; open the workbook in a spreadsheet, and save it"
                ));
            }
            DataRef::Empty => String::new(),
            DataRef::Int(integer) => integer.to_string(),
            DataRef::Float(float) => float.to_string(),
            DataRef::String(text) => text,
            DataRef::SharedString(text) => text.into(),
            DataRef::Bool(truth) => truth.to_string(),
            DataRef::Error(error) => error.to_string(),
            // It is no number, so it is refused wherever one is needed: a spreadsheet turns `1/2` into a date.
            DataRef::DateTime(date) => {
                let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
            }
            DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        })
    }
}
