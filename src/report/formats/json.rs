//! JSON output: the values of a report under their keys. A missing value is `null`.

use std::fmt::Write;

use crate::number::is_unprintable;
use crate::report::document::Document;
use crate::report::table::Cell;
use crate::report::tree::Node;

const INDENT: &str = "  ";

pub fn json(document: &Document) -> String {
    let mut writer = Writer { text: String::new(), line_start: "\n".into() };
    writer
        .entries(['{', '}'], document.values.iter().map(|(key, node)| (Some(key.as_str()), node)));
    escaped(writer.text + "\n")
}

struct Writer {
    text: String,
    /// A newline followed by the current indentation.
    line_start: String,
}

impl Writer {
    fn node(&mut self, node: &Node) {
        match node {
            Node::Cell(cell) => self.cell(cell),
            Node::Data(json) => self.text += &json.replace('\n', &self.line_start),
            Node::List(items) => self.entries(['[', ']'], items.iter().map(|item| (None, item))),
            Node::Map(map) => {
                self.entries(['{', '}'], map.iter().map(|(key, node)| (Some(key.as_str()), node)))
            }
        }
    }

    fn cell(&mut self, cell: &Cell) {
        let Self { text, line_start } = self;
        let written = match cell {
            Cell::Number(number) => {
                let exact = number
                    .fraction
                    .get()
                    .map_or("null".into(), |fraction| format!(r#""{fraction}""#));
                let line = format!("{line_start}{INDENT}");
                let decimal = &number.decimal;
                let kind = number.basis().name();
                write!(
                    text,
                    r#"{{{line}"decimal": "{decimal}",{line}"exact": {exact},{line}"kind": "{kind}"{line_start}}}"#
                )
            }
            Cell::Missing(_) => write!(text, "null"),
            Cell::Integer(integer, _) => write!(text, "{integer}"),
            Cell::Text(words, _) => write!(text, "{}", quoted(words)),
            Cell::Entry(_, fraction) => write!(text, r#""{fraction}""#),
        };
        written.expect("a string takes any text");
    }

    /// Writes the items of a list, which have no keys, or the entries of a map.
    fn entries<'a>(
        &mut self,
        [open, close]: [char; 2],
        entries: impl Iterator<Item = (Option<&'a str>, &'a Node)>,
    ) {
        self.text.push(open);
        self.line_start += INDENT;
        let mut separator = "";
        for (key, node) in entries {
            self.text += separator;
            self.text += &self.line_start;
            if let Some(key) = key {
                self.text += &(quoted(key) + ": ");
            }
            self.node(node);
            separator = ",";
        }
        self.line_start.truncate(self.line_start.len() - INDENT.len());
        if !separator.is_empty() {
            self.text += &self.line_start;
        }
        self.text.push(close);
    }
}

fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("any text is a string of JSON")
}

/// Escapes the characters that JSON allows but that a terminal would hide or treat as control codes. They can occur
/// only inside strings, so the result is still valid JSON.
fn escaped(json: String) -> String {
    let is_unsafe = |letter: char| letter != '\n' && is_unprintable(letter);
    // Serde has escaped every other control character of ASCII.
    if (json.is_ascii() && !json.contains('\u{7f}')) || !json.contains(is_unsafe) {
        return json;
    }
    let spelt = |letter: char| {
        if is_unsafe(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.into() }
    };
    json.chars().map(spelt).collect()
}
