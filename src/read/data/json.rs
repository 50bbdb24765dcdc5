//! Parses JSON into a tree. serde_json supplies the raw text of each value, so no number is rounded to a float.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Lines, syntax_error};
use crate::error::Result;
use crate::read::tree::{Entry, Node, Value, check_depth};

pub fn parse(text: &str) -> Result<Node<'_>> {
    node(text, &Lines::of(text), part(text, text)?, 0)
}

/// Converts a raw value into a node. Text is parsed again at each level of nesting, so the limit on depth bounds the
/// cost.
fn node<'a>(text: &'a str, lines: &Lines, raw: &'a RawValue, depth: usize) -> Result<Node<'a>> {
    check_depth(depth)?;
    let source = raw.get();
    let value = match source.as_bytes()[0] {
        b'[' => {
            let items: Vec<&RawValue> = part(text, source)?;
            let mut nodes = Vec::with_capacity(items.len());
            for item in items {
                nodes.push(node(text, lines, item, depth + 1)?);
            }
            Value::List(nodes)
        }
        b'{' => {
            let Entries(fields) = part(text, source)?;
            let mut entries = Vec::with_capacity(fields.len());
            for (key, value) in fields {
                entries.push(Entry { key: key.into(), node: node(text, lines, value, depth + 1)? });
            }
            Value::Map(entries)
        }
        b'"' => Value::Scalar(part::<String>(text, source)?.into()),
        b'n' => Value::Null,
        _ => Value::Scalar(source.into()),
    };
    Ok(Node { line: lines.at(offset(text, source)), value })
}

/// Parses `source`, which is a part of `text`.
fn part<'a, T: Deserialize<'a>>(text: &str, source: &'a str) -> Result<T> {
    serde_json::from_str(source).map_err(|error| {
        let lines_before = text[..offset(text, source)].matches('\n').count();
        let place = format!(" at line {} column {}", error.line(), error.column());
        syntax_error(
            error.to_string().trim_end_matches(&place),
            text,
            lines_before + error.line().max(1),
        )
    })
}

fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The entries of an object, with any repeated keys.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
