//! GitHub's Markdown.

use crate::number::printable;
use crate::report::document::{Document, LEGEND, LongFraction};
use crate::report::table::Grid;

pub fn markdown(document: &Document) -> String {
    let mut blocks = vec![format!("# {}", escape(&document.title))];
    if !document.headline.is_empty() {
        blocks.push(escape(&document.headline.join(" ")));
    }
    for table in &document.tables {
        blocks.push(format!("## {}", escape(&table.heading())));
        blocks.push(pipe_table(&table.grid()));
    }

    let fractions = document.long_fractions();
    if !fractions.is_empty() {
        blocks.push(format!("## {}", LongFraction::HEADING));
    }
    for fraction in fractions {
        blocks.push(escape(&fraction.place));
        blocks.push(code_block(&fraction.digits));
    }

    blocks.push(format!("{LEGEND} {}", document.credit()));
    blocks.extend(document.command.as_deref().map(code_block));
    blocks.join("\n\n") + "\n"
}

fn pipe_table(grid: &Grid) -> String {
    let line = |cells: &Vec<String>| {
        let cells: Vec<String> = cells.iter().map(|cell| escape(cell)).collect();
        format!("| {} |", cells.join(" | "))
    };
    let alignment = |is_numeric: bool| if is_numeric { "--:" } else { "---" };
    let alignments: Vec<&str> = grid.numeric_columns().into_iter().map(alignment).collect();

    let mut lines = vec![line(&grid.header), format!("|{}|", alignments.join("|"))];
    lines.extend(grid.body.iter().map(line));
    lines.join("\n")
}

/// An indented code block. The text is kept to one line, so it cannot end the block early.
fn code_block(text: &str) -> String {
    format!("    {}", printable(text))
}

fn escape(text: &str) -> String {
    const SPECIAL: &str = r"\`*_[]<>|&#~$!@";
    let mut escaped = String::new();
    let text = printable(text);
    for (at, letter) in text.char_indices() {
        // An unescaped web address would become a link, which would show the escaping backslashes.
        let begins_address =
            text[at..].starts_with("://") || (letter == '.' && text[..at].ends_with("www"));
        if SPECIAL.contains(letter) || begins_address {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
