//! Aligned columns for a terminal.

use unicode_width::UnicodeWidthStr;

use crate::number::printable;
use crate::report::tables::{Document, Grid, LEGEND, LongFraction};

/// In a brief report, a list is cut at the first comma past so many bytes.
const LONGEST_BRIEF_CELL: usize = 200;

pub fn text(document: &Document) -> String {
    let mut lines = vec![printable(&document.title)];
    if !document.headline.is_empty() {
        lines.push(String::new());
    }
    lines.extend(document.headline.iter().map(|sentence| printable(sentence)));
    for table in &document.tables {
        let mut grid = table.grid();
        if document.omission.is_some() {
            grid.body.iter_mut().flatten().for_each(shorten);
        }
        lines.push(format!("\n{}", printable(&table.title)));
        lines.extend(aligned(&grid));
    }

    let fractions = document.long_fractions();
    if !fractions.is_empty() {
        lines.push(format!("\n{}", LongFraction::HEADING));
    }
    for fraction in fractions {
        lines.push(format!("  {}\n  {}", printable(&fraction.place), fraction.digits));
    }

    lines.push(String::new());
    lines.extend(document.omission.map(String::from));
    lines.push(LEGEND.replace(". A", ".\nA"));
    lines.push(document.credit());
    lines.extend(document.command.iter().map(|command| format!("  {}", printable(command))));
    lines.join("\n") + "\n"
}

fn shorten(list: &mut String) {
    let cuts: Vec<usize> =
        list.match_indices(", ").map(|(at, _)| at).filter(|&at| at > LONGEST_BRIEF_CELL).collect();
    if let [first, _, _, ..] = cuts[..] {
        list.replace_range(first.., &format!(" and {} more", cuts.len()));
    }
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
