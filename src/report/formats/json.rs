//! JSON output: the values of a report under their keys. A missing value is `null`.

use std::borrow::Borrow;
use std::fmt::Write;

use crate::number::is_unprintable;
use crate::report::document::Document;
use crate::report::table::Cell;
use crate::report::tree::Node;

const INDENT: &str = "  ";

pub fn json(document: &Document) -> String {
    let mut writer = Writer { text: String::new(), line_start: "\n".into() };
    writer.entries(['{', '}'], document.values.iter().map(|(key, node)| (Some(&key[..]), node)));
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
                self.entries(['{', '}'], map.iter().map(|(key, node)| (Some(&key[..]), node)))
            }
            Node::Names(names, count) => {
                let name = |state: usize| (None, Node::Cell(Cell::Text(names.get(state), None)));
                self.entries(['[', ']'], (0..*count).map(name))
            }
            Node::Listing(listing) => {
                self.entries(['{', '}'], listing.rows().map(|(label, row)| (Some(label), row)))
            }
        }
    }

    fn cell(&mut self, cell: &Cell) {
        let Self { text, line_start } = self;
        let written = match cell {
            Cell::Number(number) => {
                let exact = number.fraction.get().map(|fraction| format!(r#""{fraction}""#));
                let fields = [
                    ["{", r#""decimal": ""#, &number.decimal],
                    [r#"","#, r#""exact": "#, exact.as_deref().unwrap_or("null")],
                    [",", r#""kind": ""#, number.basis().name()],
                ];
                for [before, key, value] in fields {
                    text.extend([before, line_start, INDENT, key, value]);
                }
                text.extend([r#"""#, line_start, "}"]);
                Ok(())
            }
            Cell::Missing(_) => write!(text, "null"),
            Cell::Integer(integer, _) => write!(text, "{integer}"),
            Cell::Text(words, _) => {
                push_quoted(text, words);
                Ok(())
            }
            Cell::Entry(_, fraction) => write!(text, r#""{fraction}""#),
        };
        written.expect("a string takes any text");
    }

    /// Writes the items of a list, which have no keys, or the entries of a map.
    fn entries<'a>(
        &mut self,
        [open, close]: [char; 2],
        entries: impl Iterator<Item = (Option<&'a str>, impl Borrow<Node>)>,
    ) {
        self.text.push(open);
        self.line_start += INDENT;
        let mut separator = "";
        for (key, node) in entries {
            self.text += separator;
            self.text += &self.line_start;
            if let Some(key) = key {
                push_quoted(&mut self.text, key);
                self.text += ": ";
            }
            self.node(node.borrow());
            separator = ",";
        }
        self.line_start.truncate(self.line_start.len() - INDENT.len());
        if !separator.is_empty() {
            self.text += &self.line_start;
        }
        self.text.push(close);
    }
}

fn push_quoted(json: &mut String, text: &str) {
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        json.extend([r#"""#, text, r#"""#]);
    } else {
        *json += &serde_json::to_string(text).expect("any text is a string of JSON");
    }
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
