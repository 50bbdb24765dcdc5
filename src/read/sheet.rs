//! The rows of a spreadsheet saved as text, whatever its separator.

use std::io::Read;

use csv::{ErrorKind, StringRecord};

use super::numbers::{is_in_p, is_number};
use super::prose::{is_among, words};
use super::source::{Stream, io_error, not_text};
use super::text::unreadable;
use crate::error::{Error, Result, check_count};

/// A sentinel line that is appended to the text, and that valid text cannot contain. If it turns up inside a cell, a
/// quotation mark was never closed.
const END_MARK: &str = "\0";

/// The candidate separators. The last one wins a tie, so the comma, which most often means something else, is first.
pub const SEPARATORS: [u8; 4] = *b",|;\t";
pub const SEPARATORS_WITH_SPACE: [u8; 5] = *b" ,|;\t";

/// A non-empty row. Its empty cells take no memory.
#[derive(Clone, Default)]
pub struct Row {
    pub line: usize,
    /// Whether the row is from a workbook, and has no text that looks like a number with a point.
    pub has_typed_numbers: bool,
    width: usize,
    /// The texts of the non-empty cells, concatenated.
    text: String,
    /// For each non-empty cell, its column and the offset in `text` at which it ends.
    cells: Vec<(u32, u32)>,
}

impl Row {
    pub fn new<'a>(line: usize, cells: impl IntoIterator<Item = &'a str>) -> Self {
        let mut row = Self { line, ..Self::default() };
        cells.into_iter().for_each(|cell| row.push(row.width, cell));
        row
    }

    /// Adds a cell to the right of all others.
    #[inline]
    pub fn push(&mut self, column: usize, cell: &str) {
        let cell = cell.trim();
        self.width = column + 1;
        if !cell.is_empty() {
            self.text += cell;
            self.cells.push((column as u32, self.text.len() as u32));
        }
    }

    /// The text of a cell, trimmed; empty past the end of the row.
    #[inline(always)]
    pub fn cell(&self, column: usize) -> &str {
        if column < self.width && self.cells.len() == self.width {
            return self.filled_cell(column).1;
        }
        self.cell_among_gaps(column)
    }

    fn cell_among_gaps(&self, column: usize) -> &str {
        self.cells
            .binary_search_by_key(&column, |&(column, _)| column as usize)
            .map_or("", |place| self.filled_cell(place).1)
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(
        &self,
    ) -> impl DoubleEndedIterator<Item = (usize, &str)> + ExactSizeIterator + Clone {
        (0..self.cells.len()).map(|place| self.filled_cell(place))
    }

    #[inline]
    fn filled_cell(&self, place: usize) -> (usize, &str) {
        let start = place.checked_sub(1).map_or(0, |before| self.cells[before].1);
        let (column, end) = self.cells[place];
        (column as usize, &self.text[start as usize..end as usize])
    }

    pub fn bytes(&self) -> u64 {
        (2 * size_of::<Self>() + self.text.capacity() + 8 * self.cells.capacity()) as u64
    }

    /// The cells that look like numbers, with their columns.
    pub fn numbers(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> + Clone {
        self.filled().filter(|(_, cell)| is_number(cell))
    }

    pub fn has_cells_of(&self, other: &Self) -> bool {
        self.text == other.text && self.cells == other.cells
    }

    /// Whether some cell has either of two ASCII characters.
    pub fn contains_either(&self, [first, second]: [u8; 2]) -> bool {
        memchr::memchr2(first, second, self.text.as_bytes()).is_some()
    }

    pub fn has_numbers(&self) -> bool {
        self.numbers().next().is_some()
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The non-empty cells joined with commas, for quoting in a message.
    pub fn text(&self) -> String {
        self.filled().map(|(_, cell)| cell).collect::<Vec<&str>>().join(", ")
    }
}

/// Whether a cell names a row or a column of totals or of means.
pub fn names_total(cell: &str) -> bool {
    const TOTALS: &str = "mean average total sum rowsum colsum margin all";
    const LONGEST: usize = 20;
    if cell.len() > LONGEST || cell.contains(|letter: char| letter.is_ascii_digit()) {
        return false;
    }
    let mut words = words(cell);
    words.retain(|word| !is_among(word, "row col column grand"));
    !words.is_empty() && words.iter().all(|word| is_among(word, TOTALS))
}

/// Whether a cell holds what a spreadsheet shows for a formula that failed, such as `#N/A` or `#REF!`.
pub fn is_error_value(cell: &str) -> bool {
    /// The value "not available", in several languages. Other errors end in `!` or `?`.
    const NOT_AVAILABLE: [&str; 6] = ["N/A", "NV", "N/D", "N/B", "Н/Д", "GETTING_DATA"];
    if let Some(code) = cell.strip_prefix("Err:") {
        return code.parse::<u16>().is_ok();
    }
    let Some(name) = cell.strip_prefix('#') else { return false };
    let is_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let is_one_word = !name.contains(' ');
    NOT_AVAILABLE.contains(&name) || (is_capitals && is_one_word && name.ends_with(['!', '?']))
}

/// Whether a row that begins with this cell is a comment.
pub fn is_comment(cell: &str) -> bool {
    cell.starts_with('#') && !is_error_value(cell)
}

/// Chooses the separator that yields the most cells that look like numbers, and the fewest cells that mix digits with
/// other text.
pub fn best_separator(text: &str, candidates: &[u8]) -> u8 {
    const ROWS_SEEN: usize = 200;
    let worth = |(_, cell): (usize, &str)| {
        if is_number(cell) || is_in_p(cell) {
            1
        } else {
            -i64::from(cell.contains(|c: char| c.is_ascii_digit()))
        }
    };
    let score = |&separator: &u8| -> i64 {
        let rows = Rows::new(Stream::new(text.as_bytes()), separator).take(ROWS_SEEN).flatten();
        let row_worth = |row: Row| {
            let is_sentence =
                separator == b' ' && row.filled().skip(1).any(|(_, cell)| !is_number(cell));
            if is_sentence {
                worth((0, &row.text()))
            } else {
                row.filled().map(worth).sum::<i64>().max(-1)
            }
        };
        rows.map(row_worth).sum()
    };
    // The separators that cut nothing all have the same score, and the last of them would win a tie.
    let last_idle = candidates.iter().copied().rfind(|&separator| !may_cut(separator, text));
    let is_tried = |&separator: &u8| may_cut(separator, text) || Some(separator) == last_idle;
    candidates.iter().copied().filter(is_tried).max_by_key(score).expect("there are candidates")
}

/// Whether a separator could cut some row of a text. Where spaces separate the cells, so do tabs.
pub fn may_cut(separator: u8, text: &str) -> bool {
    let alike = if separator == b' ' { b'\t' } else { separator };
    memchr::memchr2(separator, alike, text.as_bytes()).is_some()
}

/// Splits a text in memory into rows.
pub fn rows_of_text(text: &str, separator: u8) -> Result<Vec<Row>> {
    const MAX_ROWS: u64 = 1_100_000;
    let rows = Rows::new(Stream::new(text.as_bytes()), separator);
    let rows = rows.take(MAX_ROWS as usize + 1).collect::<Result<Vec<Row>>>()?;
    check_count("the number of rows", rows.len(), 0, MAX_ROWS)?;
    Ok(rows)
}

/// An iterator over the rows of a stream. If the separator is a space, a run of spaces counts as one separator.
pub struct Rows<'a> {
    reader: csv::Reader<Box<dyn Read + 'a>>,
    separator: u8,
    buffer: StringRecord,
}

impl<'a> Rows<'a> {
    pub fn new(stream: Stream<'a>, separator: u8) -> Self {
        let marked: Box<dyn Read> = Box::new(stream.chain("\n\0\n".as_bytes()));
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator);
        Self { reader: builder.from_reader(marked), separator, buffer: StringRecord::new() }
    }

    /// Sets `row` to the next row that is not empty, or returns `false` at the end of the text.
    #[inline]
    fn read(&mut self, row: &mut Row) -> Result<bool> {
        while self.read_record(row)? {
            // Excel declares its separator in a line such as `sep=;`.
            let is_declaration = row.cells.len() == 1
                && row.cell(0).trim_end_matches([',', ';', '|']).eq_ignore_ascii_case("sep=");
            let is_data = row.text.bytes().any(|byte| !RULING.contains(&byte))
                || !row.filled().all(|(_, cell)| is_ruling(cell));
            if is_data && !is_declaration {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Sets `row` to the next record, which may be empty, or returns `false` at the end of the text.
    #[inline]
    fn read_record(&mut self, row: &mut Row) -> Result<bool> {
        let is_read = self.reader.read_record(&mut self.buffer);
        let next_line = self.reader.position().line() as usize;
        match is_read.map_err(csv::Error::into_kind) {
            Ok(true) if self.buffer.as_slice() != END_MARK => {}
            Ok(_) => return Ok(false),
            Err(ErrorKind::Io(error)) => return Err(io_error(&error)),
            Err(_) => return Err(not_text().on_line(next_line - 1)),
        }

        let text = self.buffer.as_slice();
        row.line = next_line - 1;
        row.width = 0;
        row.text.clear();
        row.text.reserve_exact(text.len());
        row.cells.clear();
        row.cells.reserve_exact(self.buffer.len().min(text.len()));
        // Nearly every row of a large file has nothing to trim, and no line end within a cell.
        let is_plain = text.bytes().fold(true, |all, byte| all & byte.is_ascii_graphic());
        if is_plain && self.separator != b' ' {
            row.text.push_str(text);
            row.width = self.buffer.len();
            let mut end = 0;
            for (column, cell) in self.buffer.as_byte_record().iter().enumerate() {
                end += cell.len();
                if !cell.is_empty() {
                    row.cells.push((column as u32, end as u32));
                }
            }
            return Ok(true);
        }

        let inner_line_ends = text.bytes().filter(|&byte| byte == b'\n').count();
        if text.contains('\0') {
            return Err(stray_quote("is never closed").on_line(next_line - inner_line_ends));
        }
        row.line -= inner_line_ends;
        if inner_line_ends > 0 && self.buffer.iter().any(|cell| self.swallows_a_row(cell)) {
            return Err(stray_quote("takes in the rows below it").on_line(row.line));
        }
        if self.separator == b' ' {
            let cells = self.buffer.iter().flat_map(|cell| cell.split('\t'));
            cells.filter(|cell| !cell.is_empty()).for_each(|cell| row.push(row.width, cell));
        } else {
            self.buffer.iter().enumerate().for_each(|(column, cell)| row.push(column, cell));
        }
        Ok(true)
    }

    /// Whether a quoted cell of several lines seems to have absorbed other rows by mistake. It does if a later line has
    /// separators and a number, or if the opening quote looks like a ditto mark.
    fn swallows_a_row(&self, cell: &str) -> bool {
        let Some((first, later)) = cell.split_once('\n') else { return false };
        let separator = char::from(self.separator);
        let is_row = |line: &str| {
            line.contains(separator) && line.split(separator).any(|part| is_number(part.trim()))
        };
        let is_ditto = first.trim_matches([' ', separator]).is_empty() && later.contains(separator);
        is_ditto || later.lines().any(is_row)
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        let mut row = Row::default();
        self.read(&mut row).map(|is_read| is_read.then_some(row)).transpose()
    }
}

/// The rows of a table from any source: first some that are already in memory, and then those of a text.
pub struct Sheet<'a> {
    listed: Box<dyn Iterator<Item = Result<Row>> + 'a>,
    text: Option<Rows<'a>>,
}

impl<'a> Sheet<'a> {
    pub fn of_text(stream: Stream<'a>, separator: u8) -> Self {
        Self { text: Some(Rows::new(stream, separator)), ..Self::of_rows(Vec::new()) }
    }

    pub fn of_rows(rows: Vec<Row>) -> Self {
        Self::listed(rows.into_iter().map(Ok))
    }

    pub fn listed(rows: impl Iterator<Item = Result<Row>> + 'a) -> Self {
        Self { listed: Box::new(rows), text: None }
    }

    /// Takes the next `count` rows, or as many as there are.
    pub fn first_rows(&mut self, count: usize) -> Result<Vec<Row>> {
        self.take(count).collect()
    }

    /// Puts some `rows` back in front of the others.
    pub fn after(self, rows: Vec<Row>) -> Self {
        Self { listed: Box::new(rows.into_iter().map(Ok).chain(self.listed)), ..self }
    }

    /// Calls `read` with each row. This is quicker than iterating, since the rows of a text share their memory.
    pub fn for_each_row(self, mut read: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        for row in self.listed {
            read(&row?)?;
        }
        let Some(mut text) = self.text else { return Ok(()) };
        let mut row = Row::default();
        while text.read(&mut row)? {
            read(&row)?;
        }
        Ok(())
    }
}

impl Iterator for Sheet<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        self.listed.next().or_else(|| self.text.as_mut()?.next())
    }
}

/// The characters of a horizontal rule.
const RULING: [u8; 3] = *b"-:+";

/// Whether a cell is a horizontal rule, like the `---` under the header of a Markdown table.
fn is_ruling(cell: &str) -> bool {
    cell.bytes().all(|byte| RULING.contains(&byte)) && cell.contains("---")
}

fn stray_quote(fault: &str) -> Error {
    unreadable!("a quotation mark on this line {fault}; close it, or remove it if it means ditto")
}
