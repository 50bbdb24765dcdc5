//! Aligned columns for a terminal.

use unicode_width::UnicodeWidthStr;

use crate::number::printable;
use crate::report::document::{Document, LEGEND, LongFraction};
use crate::report::table::Grid;

pub fn text(document: &Document) -> String {
    let mut lines = vec![printable(&document.title)];
    if !document.headline.is_empty() {
        lines.push(String::new());
    }
    lines.extend(document.headline.iter().map(|sentence| printable(sentence)));
    for table in &document.tables {
        lines.push(format!("\n{}", printable(&table.heading())));
        lines.extend(aligned(&table.grid()));
    }

    let fractions = document.long_fractions();
    if !fractions.is_empty() {
        lines.push(format!("\n{}", LongFraction::HEADING));
    }
    for fraction in fractions {
        lines.push(format!("  {}\n  {}", printable(&fraction.place), fraction.digits));
    }

    lines.push(String::new());
    lines.extend(document.omission.clone());
    lines.push(LEGEND.replace(". In", ".\nIn"));
    lines.push(document.credit());
    lines.extend(document.command.iter().map(|command| format!("  {}", printable(command))));
    lines.join("\n") + "\n"
}

fn aligned(grid: &Grid) -> Vec<String> {
    let width = |column: usize| {
        let widths = grid.lines().map(|line| printable(&line[column]).width());
        widths.filter(|&width| width <= Grid::LONGEST_ALIGNED).fold(0, usize::max)
    };
    let widths: Vec<usize> = (0..grid.columns()).map(width).collect();
    let is_numeric = grid.numeric_columns();

    let padded = |(column, cell): (usize, &String)| {
        let cell = printable(cell);
        let padding = " ".repeat(widths[column].saturating_sub(cell.width()));
        if is_numeric[column] { format!("  {padding}{cell}") } else { format!("  {cell}{padding}") }
    };
    let line = |cells: &Vec<String>| {
        let line: String = cells.iter().enumerate().map(padded).collect();
        line.trim_end().to_owned()
    };
    grid.lines().map(line).collect()
}
