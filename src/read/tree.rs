//! The syntax tree that JSON, TOML, YAML and code are parsed into. Numbers keep the text in which they were typed.

use std::borrow::Cow;

use super::numbers::whole_number;
use super::text::{OnLine, unreadable};
use crate::error::{Error, Result, check_count};
use crate::number::excerpt;

#[derive(Clone, Debug)]
pub struct Node<'a> {
    /// The line on which the value begins.
    pub line: usize,
    pub value: Value<'a>,
}

#[derive(Clone, Debug)]
pub enum Value<'a> {
    Null,
    /// A string, a number or a boolean.
    Scalar(Cow<'a, str>),
    List(Vec<Node<'a>>),
    /// The entries of a map in the order of the text, including any repeated keys.
    Map(Vec<Entry<'a>>),
}

#[derive(Clone, Debug)]
pub struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub node: Node<'a>,
}

impl Node<'_> {
    pub fn scalar(&self) -> Result<&str> {
        match &self.value {
            Value::Scalar(text) => Ok(text),
            _ => Err(self.unexpected("a single value")),
        }
    }

    pub fn whole_number(&self) -> Result<u32> {
        whole_number(self.scalar()?).on_line(self.line)
    }

    pub fn list(&self) -> Result<&[Self]> {
        match &self.value {
            Value::List(items) => Ok(items),
            _ => Err(self.unexpected("a list")),
        }
    }

    #[cfg(feature = "files")]
    pub fn entries(&self) -> Result<&[Entry<'_>]> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            _ => Err(self.unexpected("a map")),
        }
    }

    /// Calls `read` with each key of a map and its value. Returns an error if a key is repeated or is not in `known`.
    #[cfg(feature = "files")]
    pub fn for_each_key<'n>(
        &'n self,
        known: &'static str,
        mut read: impl FnMut(&str, &'n Self) -> Result<()>,
    ) -> Result<()> {
        let Value::Map(entries) = &self.value else {
            return Err(self.unexpected(&format!("a map with keys such as {known}")));
        };
        let mut keys = Keys::new(known);
        entries.iter().try_for_each(|Entry { key, node }| {
            keys.find(key).and_then(|key| read(key, node)).on_line(node.line)
        })
    }

    /// Whether any scalar or key in this node, at any depth, passes the `test`.
    pub fn has(&self, test: fn(&str) -> bool) -> bool {
        match &self.value {
            Value::Null => false,
            Value::Scalar(text) => test(text),
            Value::List(items) => items.iter().any(|item| item.has(test)),
            Value::Map(entries) => {
                entries.iter().any(|entry| test(&entry.key) || entry.node.has(test))
            }
        }
    }

    pub fn unexpected(&self, expected: &str) -> Error {
        let found = match &self.value {
            Value::Null => "null".into(),
            Value::Scalar(text) => format!("`{}`", excerpt(text)),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Map(_) => "a map".into(),
        };
        unreadable!("expected {expected}, not {found}").on_line(self.line)
    }
}

pub fn check_depth(depth: usize) -> Result<()> {
    const MAX_DEPTH: u64 = 16;
    check_count("the depth of lists and maps", depth, 0, MAX_DEPTH)
}

/// The keys that a map may have, and the keys that have been seen so far.
#[cfg(feature = "files")]
pub struct Keys {
    /// The allowed keys, written as an error message lists them, such as "rolls or then".
    known: &'static str,
    seen: Vec<&'static str>,
}

#[cfg(feature = "files")]
impl Keys {
    pub fn new(known: &'static str) -> Self {
        Self { known, seen: Vec::new() }
    }

    /// Returns the known key that `text` spells, in any letter case. An unknown or repeated key is an error.
    pub fn find(&mut self, text: &str) -> Result<&'static str> {
        let typed = super::prose::words(text).join("_");
        let Some(key) = self
            .known
            .split([',', ' '])
            .find(|&key| key == typed && !key.is_empty() && key != "or")
        else {
            return Err(Error::Unknown { what: "key", found: excerpt(text), expected: self.known });
        };
        if self.seen.contains(&key) {
            return Err(unreadable!("the key `{key}` is given twice; keep one"));
        }
        self.seen.push(key);
        Ok(key)
    }
}
