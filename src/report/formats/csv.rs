//! CSV output, with one record for each figure.

use unicode_width::UnicodeWidthChar;

use crate::number::printable;
use crate::report::GENERATOR;
use crate::report::document::Document;
use crate::report::table::Cell;
use crate::report::value::Basis;

const IN_MEMORY: &str = "records of one length can be written to memory";

pub fn csv(document: &Document) -> String {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    let mut write = |record: [&str; 7]| writer.write_record(record.map(inert)).expect(IN_MEMORY);
    write(["table", "row", "column", "value", "basis", "digits", "fraction"]);
    write(["About", "title", "", &document.title, "", "", ""]);
    write(["About", "made by", "", GENERATOR, "", "", ""]);
    if let Some(command) = &document.command {
        write(["About", "command", "", command, "", "", ""]);
    }
    for table in &document.tables {
        for row in &table.rows {
            for (cell, heading) in row.cells.iter().zip(&table.headings) {
                let text = cell.text();
                if text.is_empty() {
                    continue;
                }
                let basis = cell.basis().map_or("", Basis::name);
                let [digits, fraction] = digits_and_fraction(cell, document.has_whole_fractions);
                write([
                    table.title.key(),
                    row.label.key(),
                    heading.key(),
                    &text,
                    basis,
                    &digits,
                    &fraction,
                ]);
            }
        }
    }
    String::from_utf8(writer.into_inner().expect(IN_MEMORY)).expect("only text was written")
}

fn digits_and_fraction(cell: &Cell, is_wanted_whole: bool) -> [String; 2] {
    let Some(fraction) = cell.fraction() else { return [String::new(), String::new()] };
    let is_shown = is_wanted_whole || cell.long_fraction().is_none();
    let shown = if is_shown { fraction.to_string() } else { String::new() };
    [fraction.digits().to_string(), shown]
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula, also after a
/// semicolon, which in many countries begins a new cell.
fn inert(text: &str) -> String {
    let cells: Vec<String> = printable(text).split(';').map(inert_cell).collect();
    cells.join(";")
}

fn inert_cell(text: &str) -> String {
    const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_decimal =
        |text: &str| text.chars().all(|letter| letter.is_ascii_digit() || letter == '.');
    let is_signed_number = text.strip_prefix(['-', '+']).is_some_and(is_decimal);
    let first_mark = text
        .chars()
        .find(|&letter| letter != '"' && !letter.is_whitespace() && letter.width() != Some(0));
    let is_formula = first_mark.is_some_and(|mark| SIGNS.contains(&mark)) && !is_signed_number;
    if is_formula { format!("'{text}") } else { text.into() }
}
