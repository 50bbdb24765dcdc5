//! A whole LaTeX document, for pdfLaTeX and its standard packages.

use super::{FRACTIONS, numeric_columns, one_line};
use crate::report::document::{Document, GENERATOR, LEGEND};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,longtable,array}
\usepackage[margin=15mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\LTleft}{0pt}
\setcounter{LTchunksize}{200}
\setlength{\tabcolsep}{4pt}
\begin{document}
\raggedright";

/// A column with a longer cell than this wraps.
const WIDE: usize = 44;

pub fn latex(document: &Document) -> String {
    let mut lines = vec![PREAMBLE.to_owned(), format!(r"\section*{{{}}}", escape(&document.title))];
    for table in document.all_tables() {
        let grid = table.grid();
        let wide: Vec<bool> = (0..grid[0].len())
            .map(|column| grid.iter().any(|row| row[column].len() > WIDE))
            .collect();
        let share = if wide.len() == 2 { 0.75 } else { 0.5 }
            / wide.iter().filter(|&&wide| wide).count().max(1) as f64;
        let column = |(&wide, right): (&bool, bool)| {
            if wide {
                format!(r">{{\raggedright\arraybackslash}}p{{{share:.2}\linewidth}}")
            } else {
                if right { "r" } else { "l" }.into()
            }
        };
        let columns: String = wide.iter().zip(numeric_columns(&grid)).map(column).collect();
        let size = if wide.len() > 5 { "scriptsize" } else { "small" };
        lines.push(format!(
            "\\subsection*{{{}}}\n{{\\{size}\\begin{{longtable}}{{{columns}}}",
            escape(&table.title)
        ));
        for (index, row) in grid.iter().enumerate() {
            // The braces keep a leading [ or * from being read as part of the line break before it.
            let cells: Vec<String> =
                row.iter().map(|cell| format!("{{{}}}", escape(cell))).collect();
            lines.push(cells.join(" & ") + if index == 0 { r" \\ \hline" } else { r" \\" });
        }
        lines.push(r"\end{longtable}}".into());
    }
    for (index, (place, fraction)) in document.long_fractions().into_iter().enumerate() {
        lines.extend((index == 0).then(|| format!(r"\subsection*{{{FRACTIONS}}}")));
        lines.push(format!(r"\medskip {}\par{{\ttfamily\small", escape(&place)));
        lines.extend(
            fraction
                .as_bytes()
                .chunks(100)
                .map(|digits| format!(r"{}\par", String::from_utf8_lossy(digits))),
        );
        lines.push("}".into());
    }
    lines.push(format!("\\bigskip {LEGEND} Made by {GENERATOR}. To reproduce:\\par\n{{\\ttfamily\\small {}}}\n\\end{{document}}\n", escape(&document.command)));
    lines.join("\n")
}

/// A character that the standard fonts lack is written as its code point.
fn escape(text: &str) -> String {
    let (mut escaped, mut unbroken) = (String::new(), 0);
    for (at, c) in one_line(text).chars().enumerate() {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '\'' => escaped.push_str(r"\textquotesingle{}"),
            '`' => escaped.push_str(r"\textasciigrave{}"),
            // These would join a neighbour in a ligature.
            '-' | '<' | '>' | ',' => escaped.extend([c, '{', '}']),
            ' '..='~'
            | '¡'..='ÿ'
            | 'Œ'
            | 'œ'
            | 'Š'
            | 'š'
            | 'Ž'
            | 'ž'
            | 'Ł'
            | 'ł'
            | '–'
            | '—'
            | '‘'
            | '’'
            | '“'
            | '”' => escaped.push(c),
            _ => escaped.push_str(&format!("[U+{:04X}]", u32::from(c))),
        }
        unbroken = if c == ' ' { 0 } else { unbroken + 1 };
        if unbroken >= WIDE && unbroken % 4 == 0 {
            escaped.push_str(r"\allowbreak{}");
        }
        // TeX reads lines of limited length.
        if at % 500 == 499 {
            escaped.push_str("%\n{}");
        }
    }
    escaped
}
