//! A whole LaTeX document, for pdfLaTeX and its standard packages.

use unicode_normalization::UnicodeNormalization;

use crate::number::printable;
use crate::report::tables::{Document, Grid, LEGEND, LongFraction};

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

/// Outside a table, a longer word may be broken.
const LONGEST_WORD: usize = 44;
/// The lines of one row of a table. A page cannot break within a row, so a longer cell goes on in the next.
const MOST_LINES: usize = 12;

/// A size of type, and the digits that a line of it holds.
struct Type {
    name: &'static str,
    line: usize,
}

const SMALL: Type = Type { name: "small", line: 108 };
const SCRIPT: Type = Type { name: "scriptsize", line: 128 };
/// The space between two columns, in digits.
const GAP: usize = 2;

pub fn latex(document: &Document) -> String {
    let mut lines = vec![PREAMBLE.to_owned(), format!(r"\section*{{{}}}", escape(&document.title))];
    lines.extend(document.headline.iter().map(|sentence| escape(sentence)));
    for table in &document.tables {
        lines.push(format!(r"\subsection*{{{}}}", escape(&table.title)));
        lines.push(long_table(&table.grid()));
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

/// About the width of a text, in digits.
fn width(text: &str) -> usize {
    const CODE_POINT: usize = "[U+0000]".len();
    let letter = |letter: char| match letter {
        'A'..='Z' | 'm' | 'w' | '%' | '&' | '@' | '=' | '+' | '<' | '>' | '#' => 2,
        ..='ɏ' => 1,
        _ => CODE_POINT,
    };
    text.chars().map(letter).sum()
}

/// The greatest width at which columns, if all that are wider wrap, fit the `room`.
fn widest_column(natural: &[usize], room: usize) -> usize {
    let fits =
        |&widest: &usize| natural.iter().map(|&width| width.min(widest)).sum::<usize>() <= room;
    (1..=room).rfind(fits).expect("a table has fewer columns than a line has digits")
}

/// One line of the grid, as one row or as several.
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

/// Parts of at most so many bytes, cut after a comma where there is one.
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

fn escape(text: &str) -> String {
    escape_within(text, LONGEST_WORD)
}

/// A word that is wider than so many digits may be broken.
fn escape_within(text: &str, widest: usize) -> String {
    const LETTERS_BETWEEN_BREAKS: usize = 3;
    /// TeX reads lines of limited length.
    const LETTERS_PER_SOURCE_LINE: usize = 500;
    let mut escaped = String::new();
    let mut count: usize = 0;
    for word in printable(text).split_inclusive(' ') {
        let is_long = width(word) > widest;
        for letter in word.nfc() {
            push_escaped(&mut escaped, letter);
            count += 1;
            if is_long && count.is_multiple_of(LETTERS_BETWEEN_BREAKS) {
                escaped.push_str(r"\allowbreak{}");
            }
            if count.is_multiple_of(LETTERS_PER_SOURCE_LINE) {
                escaped.push_str("%\n{}");
            }
        }
    }
    escaped
}

/// A Latin letter with an accent that TeX can put on it.
fn accented(letter: char) -> Option<String> {
    const MARKS: &str = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{323}\u{326}\u{327}\u{328}";
    const COMMANDS: &str = r#"`'^~=u."rHvdcck"#;
    let parts: Vec<char> = letter.nfd().collect();
    let [base @ ('a'..='z' | 'A'..='Z'), mark] = parts[..] else { return None };
    let (_, command) = MARKS.chars().zip(COMMANDS.chars()).find(|&(known, _)| known == mark)?;
    Some(format!(r"\{command}{{{base}}}"))
}

/// A character that the standard fonts lack is written as its code point.
fn push_escaped(escaped: &mut String, letter: char) {
    const BEYOND_LATIN_1: &str = "ŒœŠšŽžŁłĐđı–—‘’“”";
    match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', letter]),
        '\\' => escaped.push_str(r"\textbackslash{}"),
        '~' => escaped.push_str(r"\textasciitilde{}"),
        '^' => escaped.push_str(r"\textasciicircum{}"),
        '\'' => escaped.push_str(r"\textquotesingle{}"),
        '`' => escaped.push_str(r"\textasciigrave{}"),
        // These would join a neighbour in a ligature.
        '-' | '<' | '>' | ',' => escaped.extend([letter, '{', '}']),
        ' '..='~' | '¡'..='ÿ' => escaped.push(letter),
        _ if BEYOND_LATIN_1.contains(letter) => escaped.push(letter),
        _ => escaped.push_str(
            &accented(letter).unwrap_or_else(|| format!("[U+{:04X}]", u32::from(letter))),
        ),
    }
}
