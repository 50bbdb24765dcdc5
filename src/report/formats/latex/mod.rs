//! A whole LaTeX document, for pdfLaTeX and its standard packages.

mod escape;
mod lesson;

use crate::report::document::{Document, LEGEND, LongFraction};
use crate::report::table::Grid;
use escape::{escape, escape_within, width};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,longtable,array}
\usepackage[margin=15mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\LTleft}{0pt}
\setcounter{LTchunksize}{200}
\setlength{\tabcolsep}{4pt}";

/// The most lines in one table row. A page cannot break within a row, so a longer cell continues in the next row.
const MOST_LINES: usize = 12;

/// A font size, and the number of digits that fit on a line in that size.
struct Type {
    name: &'static str,
    line: usize,
}

const SMALL: Type = Type { name: "small", line: 108 };
const SCRIPT: Type = Type { name: "scriptsize", line: 128 };
/// The space between two columns, in digits.
const GAP: usize = 2;

pub fn latex(document: &Document) -> String {
    let mut lines = vec![PREAMBLE.to_owned()];
    if document.tables.iter().any(|table| table.equation.is_some()) {
        lines.push(lesson::PREAMBLE.into());
    }
    lines.extend([
        r"\begin{document}".into(),
        r"\raggedright".into(),
        format!(r"\section*{{{}}}", escape(&document.title)),
    ]);
    let mut diagram = document.diagram.as_ref().map(lesson::diagram);
    lines.extend(document.headline.iter().map(|sentence| escape(sentence)));
    for table in &document.tables {
        lines.extend(diagram.take_if(|_| table.equation.is_some()));
        lines.push(format!(r"\subsection*{{{}}}", escape(&table.heading())));
        lines.extend(table.latex.iter().map(|formula| format!(r"\[{formula}\]")));
        lines.push(match table.equation {
            Some(left) => lesson::matrix(left, table),
            None => long_table(&table.grid()),
        });
    }

    let fractions = document.long_fractions();
    if !fractions.is_empty() {
        lines.push(format!(r"\subsection*{{{}}}", LongFraction::HEADING));
    }
    lines.extend(fractions.iter().map(long_fraction));

    lines.push(format!(r"\bigskip {LEGEND} {}\par", document.credit()));
    lines.extend(
        document.command.iter().map(|command| format!(r"{{\ttfamily\small {}}}", escape(command))),
    );
    lines.push("\\end{document}\n".into());
    lines.join("\n")
}

fn long_table(grid: &Grid) -> String {
    const MOST_COLUMNS_IN_SMALL_TYPE: usize = 5;
    let size = if grid.columns() <= MOST_COLUMNS_IN_SMALL_TYPE { SMALL } else { SCRIPT };
    let natural: Vec<usize> = (0..grid.columns())
        .map(|column| grid.lines().map(|line| width(&line[column])).fold(0, usize::max))
        .collect();
    let widest = widest_column(&natural, size.line - GAP * grid.columns());
    let column_type = |(&width, is_numeric): (&usize, bool)| match (width > widest, is_numeric) {
        (true, _) => format!(
            r">{{\raggedright\arraybackslash}}p{{{:.3}\linewidth}}",
            widest as f64 / size.line as f64
        ),
        (_, true) => "r".into(),
        _ => "l".into(),
    };
    let types: String = natural.iter().zip(grid.numeric_columns()).map(column_type).collect();

    let mut lines = vec![format!(r"{{\{}\begin{{longtable}}{{{types}}}", size.name)];
    lines.push(rows(&grid.header, widest) + r" \hline");
    lines.extend(grid.body.iter().map(|cells| rows(cells, widest)));
    lines.push(r"\end{longtable}}".into());
    lines.join("\n")
}

/// The greatest column width at which a table fits the `room`, if all wider columns are wrapped to that width.
fn widest_column(natural: &[usize], room: usize) -> usize {
    let fits =
        |&widest: &usize| natural.iter().map(|&width| width.min(widest)).sum::<usize>() <= room;
    (1..=room).rfind(fits).expect("a table has fewer columns than a line has digits")
}

/// One line of the grid as a table row, or as several rows if a cell is too long for one.
fn rows(cells: &[String], widest: usize) -> String {
    let parts: Vec<Vec<&str>> =
        cells.iter().map(|cell| parts_of(cell, MOST_LINES * widest)).collect();
    let row = |index: usize| {
        // The braces keep a leading [ or * from being read as part of the line break before it.
        let cell = |parts: &Vec<&str>| {
            format!("{{{}}}", escape_within(parts.get(index).unwrap_or(&""), widest))
        };
        parts.iter().map(cell).collect::<Vec<String>>().join(" & ") + r" \\"
    };
    let count = parts.iter().map(Vec::len).fold(1, usize::max);
    (0..count).map(row).collect::<Vec<String>>().join("\n")
}

/// Splits `text` into parts of about `most` bytes or fewer, cutting after a comma where there is one.
fn parts_of(mut text: &str, most: usize) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(end) = (most..text.len()).find(|&end| text.is_char_boundary(end)) {
        let cut = text[..end].rfind(", ").map_or(end, |comma| comma + ", ".len());
        parts.push(&text[..cut]);
        text = &text[cut..];
    }
    parts.push(text);
    parts
}

fn long_fraction(fraction: &LongFraction) -> String {
    const DIGITS_PER_LINE: usize = 100;
    let mut lines = vec![format!(r"\medskip {}\par{{\ttfamily\small", escape(&fraction.place))];
    for digits in fraction.digits.as_bytes().chunks(DIGITS_PER_LINE) {
        lines.push(format!(r"{}\par", String::from_utf8_lossy(digits)));
    }
    lines.push("}".into());
    lines.join("\n")
}
