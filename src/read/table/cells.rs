//! The cells of a table, held column by column.

use std::collections::HashMap;

use crate::budget::Meter;
use crate::error::{Result, check_count};
use crate::number::excerpt;
use crate::read::sheet::{Row, Rows, SEPARATORS, Sheet, may_cut};
use crate::read::source::Stream;
use crate::read::text::{OnLine, unreadable};

/// The separator that gives the most rows of a text one width, of at least two cells. A space is the separator only
/// if no other is, since names and times may hold spaces.
pub fn separator_by_shape(head: &str) -> u8 {
    const ROWS_SEEN: usize = 200;
    let regular_rows = |separator: u8| {
        if !may_cut(separator, head) {
            return 0;
        }
        let mut counts: HashMap<usize, usize> = HashMap::new();
        for row in Rows::new(Stream::new(head.as_bytes()), separator).take(ROWS_SEEN).flatten() {
            *counts.entry(row.width()).or_default() += usize::from(row.width() > 1);
        }
        counts.into_values().fold(0, usize::max)
    };
    let best = SEPARATORS
        .into_iter()
        .max_by_key(|&separator| regular_rows(separator))
        .expect("there are separators");
    // A title may hold a comma, so one row alone does not outweigh a table of spaces.
    if regular_rows(best) <= 1 && regular_rows(b' ') > regular_rows(best) { b' ' } else { best }
}

/// The cells of one column, in one text.
#[derive(Default)]
pub struct Column {
    text: String,
    ends: Vec<u32>,
}

impl Column {
    pub fn cell(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |above| self.ends[above]);
        &self.text[start as usize..self.ends[row] as usize]
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.ends.len()).map(|row| self.cell(row))
    }

    pub fn is_constant(&self) -> bool {
        self.cells().all(|cell| cell == self.cell(0))
    }

    /// Whether most of the filled cells begin with a digit, as numbers and dates do.
    pub fn is_numeric(&self) -> bool {
        let filled = self.cells().filter(|cell| !cell.is_empty());
        2 * filled.clone().filter(|cell| begins_with_digit(cell)).count() > filled.count()
    }

    /// The column whose cells are those of two others, with a space between them.
    pub fn joined(first: &Self, second: &Self) -> Self {
        let mut joined = Self::default();
        first
            .cells()
            .zip(second.cells())
            .for_each(|(first, second)| joined.push(&[first, " ", second].concat()));
        joined
    }

    fn push(&mut self, cell: &str) {
        self.text += cell;
        self.ends.push(u32::try_from(self.text.len()).expect("a table is shorter than 4 GiB"));
    }
}

impl<'a> FromIterator<&'a str> for Column {
    fn from_iter<I: IntoIterator<Item = &'a str>>(cells: I) -> Self {
        let mut column = Self::default();
        cells.into_iter().for_each(|cell| column.push(cell));
        column
    }
}

/// Whether the first letter or digit of a cell is a digit.
pub fn begins_with_digit(cell: &str) -> bool {
    cell.chars().find(|letter| letter.is_alphanumeric()).is_some_and(char::is_numeric)
}

/// A header, and the rows below it.
pub struct Table {
    pub header: Row,
    pub columns: Vec<Column>,
    /// The line of each row.
    pub lines: Vec<usize>,
}

impl Table {
    /// Reads the `rows` below a `header`. A row that repeats the header is left out.
    pub fn read(header: Row, rows: Sheet, meter: &Meter) -> Result<Self> {
        /// The memory of a row apart from its cells, with that of putting a log in order.
        const ROW_BYTES: usize = 100;
        const MAX_TEXT: u64 = 2 << 30;
        let mut table = Self {
            columns: (0..header.width()).map(|_| Column::default()).collect(),
            header,
            lines: Vec::new(),
        };
        let mut text_bytes = 0;
        rows.for_each_row(|row| {
            if row.has_cells_of(&table.header) {
                return Ok(());
            }
            if row.filled().next_back().is_some_and(|(column, _)| column >= table.columns.len()) {
                return Err(table.misfit(&row.text())).on_line(row.line);
            }
            for (place, column) in table.columns.iter_mut().enumerate() {
                let cell = row.cell(place);
                text_bytes += cell.len() + size_of::<u32>();
                column.push(cell);
            }
            table.lines.push(row.line);
            check_count("the size of a table in bytes", text_bytes, 0, MAX_TEXT)?;
            meter.room_for((2 * text_bytes + ROW_BYTES * table.lines.len()) as u64)
        })?;
        Ok(table)
    }

    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    /// The header of a column, for a message.
    pub fn quoted(&self, column: usize) -> String {
        format!("`{}`", excerpt(self.header.cell(column)))
    }

    /// Returns an error for the first row that has no cell in one of the `needed` columns.
    pub fn check_filled(&self, needed: &[usize]) -> Result<()> {
        let is_faulty =
            |&row: &usize| needed.iter().any(|&column| self.columns[column].cell(row).is_empty());
        let Some(row) = (0..self.rows()).find(is_faulty) else { return Ok(()) };
        let cells = Row::new(0, self.columns.iter().map(|column| column.cell(row)));
        Err(self.misfit(&cells.text())).on_line(self.lines[row])
    }

    fn misfit(&self, row: &str) -> crate::error::Error {
        unreadable!(
            "`{}` does not fit `{}`; mend the row, or remove it",
            excerpt(row),
            excerpt(&self.header.text())
        )
    }
}
