//! Reads a board from a spreadsheet with a row for each jump. A row with no header above it is read as typed text.

use super::jumps::{Order, add_jumps, is_grid, other_field};
use super::listing::Listing;
use super::names::{End, Name, Setting};
use super::typed::Reader;
use crate::error::Result;
use crate::number::excerpt;
use crate::read::numbers::{integer, is_number, whole_number};
use crate::read::sheet::{Row, names_total};
use crate::read::text::{OnLine, unreadable};
use crate::read::tree::{Node, Value};

/// A column that holds one end of a jump.
struct Column {
    place: usize,
    end: End,
    name: Name,
}

/// A row that names one pair of columns, or two.
struct Header<'a> {
    row: &'a Row,
    pairs: Vec<[Column; 2]>,
}

impl<'a> Header<'a> {
    fn of(row: &'a Row) -> Option<Self> {
        if row.has_numbers() {
            return None;
        }
        let names: Vec<(usize, Name)> =
            row.filled().map(|(place, cell)| (place, Name::of(cell))).collect();
        let names_one_end = names.iter().filter_map(|(_, name)| name.end()).eq([End::To]);
        let mut columns = names.into_iter().filter_map(|(place, name)| {
            let end = name.end().or((names_one_end && name.is_square()).then_some(End::From))?;
            Some(Column { place, end: end.of(name.kind()), name })
        });
        let mut pairs = Vec::new();
        while let Some(first) = columns.next() {
            let second = columns.next().filter(|second| second.end == first.end.other())?;
            pairs.push([first, second]);
        }
        (1..=2).contains(&pairs.len()).then_some(Self { row, pairs })
    }

    /// The names of the columns that hold the ends of jumps, joined with commas.
    fn names(&self) -> String {
        let names: Vec<&str> =
            self.pairs.iter().flatten().map(|column| self.row.cell(column.place)).collect();
        names.join(", ")
    }

    fn read(&self, row: &Row, mut order: Order, listing: &mut Listing) -> Result<()> {
        let holds_an_end =
            |place: usize| self.pairs.iter().flatten().any(|column| column.place == place);
        for (place, cell) in row.filled().filter(|&(place, _)| !holds_an_end(place)) {
            let name = self.row.cell(place);
            // pandas and R number the rows in a first column that has no name.
            let is_unnamed = name.is_empty() && place > 0 && !Name::of(cell).is_of_jumps();
            if is_unnamed || names_total(cell) {
                return Err(unreadable!(
                    "`{}` is no part of a jump, and would be lost; remove it, or head its column `note`",
                    excerpt(cell)
                ));
            }
            order = other_field(listing, "column", name, &scalar(cell, row), order)?;
        }
        let is_filled =
            |pair: &&[Column; 2]| pair.iter().any(|column| !row.cell(column.place).is_empty());
        let mut pairs = self.pairs.iter().filter(is_filled).peekable();
        if pairs.peek().is_none() {
            return Err(unreadable!(
                "this row has nothing under `{}`; fill it in or remove it",
                self.names()
            ));
        }
        let square = |column: &Column| match row.cell(column.place) {
            "" => Err(unreadable!(
                "this jump has nothing under `{}`; give it both its ends",
                excerpt(self.row.cell(column.place))
            )),
            cell => whole_number(cell),
        };
        for [first, second] in pairs {
            let order = Order { ends: [first.end, second.end], ..order }
                .named(&first.name)?
                .named(&second.name)?;
            order.push(listing, [square(first)?, square(second)?], row.line)?;
        }
        Ok(())
    }
}

fn scalar<'a>(cell: &'a str, row: &Row) -> Node<'a> {
    Node { line: row.line, value: Value::Scalar(cell.into()) }
}

/// Whether some row is a header, or the rows are a grid.
pub fn is_table(rows: &[Row]) -> bool {
    rows.iter().any(|row| Header::of(row).is_some()) || grid(rows).is_some()
}

fn grid(rows: &[Row]) -> Option<Node<'_>> {
    let line = rows.first().filter(|row| row.width() == rows.len())?.line;
    let list = |row| {
        let cells = Row::filled(row).map(|(_, cell)| scalar(cell, row));
        Node { line: row.line, value: Value::List(cells.collect()) }
    };
    let rows: Vec<Node> = rows.iter().map(list).collect();
    is_grid(&rows).then_some(Node { line, value: Value::List(rows) })
}

pub fn read(rows: &[Row]) -> Result<Listing> {
    let mut reader = Reader::default();
    if let Some(grid) = grid(rows) {
        add_jumps(&mut reader.listing, &grid, Order::default())?;
        return Ok(reader.listing);
    }
    let mut header = None;
    for (place, row) in rows.iter().enumerate() {
        if let Some(found) = Header::of(row) {
            reader.begin_table(&found.names(), row.line)?;
            header = Some(found);
        } else if let Some(header) = header.as_ref().filter(|_| !is_text(row)) {
            let order = reader.under_heading(row.line)?;
            header.read(row, order, &mut reader.listing).on_line(row.line)?;
        } else {
            rows.get(place + 1).map_or(Ok(()), |below| refuse_unknown_header(row, below))?;
            reader.read(&as_text(row), row.line)?;
        }
    }
    reader.finish()
}

/// Whether a row under a header is a heading, a note or a setting.
fn is_text(row: &Row) -> bool {
    let mut cells = row.filled().map(|(_, cell)| cell);
    match (cells.next(), cells.next(), cells.next()) {
        (Some(first), ..) if first.starts_with('#') && !row.has_numbers() => true,
        (Some(only), None, _) => !is_number(only),
        (Some(key), Some(_), None) => Setting::of(key).is_some(),
        _ => false,
    }
}

fn refuse_unknown_header(row: &Row, below: &Row) -> Result<()> {
    let is_header = below.numbers().count() >= 2
        && below.numbers().all(|(place, _)| !row.cell(place).is_empty());
    if !is_header || row.has_numbers() {
        return Ok(());
    }
    let fault = unreadable!(
        "cannot tell from the header `{}` where a jump begins; name the columns `from` and `to`",
        excerpt(&row.text())
    );
    Err(fault.on_line(row.line))
}

fn as_text(row: &Row) -> String {
    let has_several_pairs = row.filled().count() > 2;
    let mut text = String::new();
    let mut previous = None;
    for (place, cell) in row.filled() {
        match previous.replace(place) {
            // Columns that stand apart hold separate pairs.
            Some(previous) if place > previous + 1 && has_several_pairs => text += " | ",
            Some(_) => text += ", ",
            None => {}
        }
        text += &integer(cell).map_or_else(|| cell.replace('\n', " "), |square| square.to_string());
    }
    text
}
