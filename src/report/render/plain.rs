//! Text, JSON and CSV.

use super::{FRACTIONS, numeric_columns, one_line};
use crate::report::document::{Document, GENERATOR, LEGEND};

pub fn json(document: Document) -> String {
    format!("{:#}\n", document.into_json())
}

pub fn text(document: &Document) -> String {
    let mut lines = vec![one_line(&document.title)];
    for table in document.all_tables() {
        let grid: Vec<Vec<String>> = table
            .grid()
            .iter()
            .map(|row| row.iter().map(|cell| one_line(cell)).collect())
            .collect();
        // A very long cell runs on, rather than push its whole column out.
        let width = |column: usize| {
            grid.iter()
                .map(|row| row[column].chars().count())
                .filter(|&width| width <= 60)
                .max()
                .unwrap_or(0)
        };
        let layout: Vec<(usize, bool)> =
            (0..grid[0].len()).map(width).zip(numeric_columns(&grid)).collect();
        lines.push(format!("\n{}", one_line(&table.title)));
        for row in &grid {
            let cells = row.iter().zip(&layout).map(|(cell, &(width, right))| {
                if right { format!("  {cell:>width$}") } else { format!("  {cell:width$}") }
            });
            lines.push(cells.collect::<String>().trim_end().into());
        }
    }
    for (index, (place, fraction)) in document.long_fractions().into_iter().enumerate() {
        lines.extend((index == 0).then(|| format!("\n{FRACTIONS}")));
        lines.push(format!("  {}\n  {fraction}", one_line(&place)));
    }
    lines.push(format!(
        "\n{}\nMade by {GENERATOR}. To reproduce:\n  {}\n",
        LEGEND.replace(". A", ".\nA"),
        one_line(&document.command)
    ));
    lines.join("\n")
}

pub fn csv(document: &Document) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Records of one length cannot fail to be written to memory.
    let mut write = |record: [&str; 7]| drop(writer.write_record(record.map(inert)));
    write(["table", "row", "column", "value", "basis", "digits", "fraction"]);
    for (row, value) in
        [("title", &document.title[..]), ("made by", GENERATOR), ("command", &document.command)]
    {
        write(["About", row, "", value, "", "", ""]);
    }
    for table in document.all_tables() {
        for (label, cells) in &table.rows {
            for (cell, heading) in
                cells.iter().zip(&table.headings[1..]).filter(|(cell, _)| !cell.text.is_empty())
            {
                let digits = cell
                    .fraction
                    .as_ref()
                    .map(|fraction| fraction.digits().to_string())
                    .unwrap_or_default();
                let fraction = cell
                    .fraction
                    .as_ref()
                    .filter(|_| document.whole || !cell.is_long())
                    .map(ToString::to_string)
                    .unwrap_or_default();
                write([
                    &table.title,
                    label,
                    heading,
                    &cell.text,
                    cell.kind.map_or("", |kind| kind.name()),
                    &digits,
                    &fraction,
                ]);
            }
        }
    }
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
fn inert(text: &str) -> String {
    let signed_number = text
        .strip_prefix(['-', '+'])
        .is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit() || c == '.'));
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !signed_number {
        format!("'{text}")
    } else {
        text.into()
    }
}
