//! Parses YAML into a tree. The text must be a single document, with no tags and no aliases.

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::syntax_error;
use crate::error::Result;
use crate::read::text::{OnLine, unreadable};
use crate::read::tree::{Entry, Node, Value, check_depth};

pub fn parse(text: &str) -> Result<Node<'_>> {
    let mut events = Events { parser: Parser::new_from_str(text), text };
    let root = events.node(0)?.ok_or_else(|| unreadable!("the file is empty"))?;
    match events.node(0)? {
        None => Ok(root),
        Some(second) => {
            Err(unreadable!("this is a second document; keep one in a file").on_line(second.line))
        }
    }
}

struct Events<'a> {
    parser: Parser<'a, StrInput<'a>>,
    text: &'a str,
}

impl<'a> Events<'a> {
    /// Parses the next node, or returns `None` at the end of a list, a map or the text.
    fn node(&mut self, depth: usize) -> Result<Option<Node<'a>>> {
        let (event, line) = loop {
            match self.parser.next_event() {
                None => return Ok(None),
                Some(Err(error)) => {
                    return Err(syntax_error(error.info(), self.text, error.marker().line()));
                }
                Some(Ok((
                    Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd,
                    _,
                ))) => {}
                Some(Ok((event, span))) => break (event, span.start.line()),
            }
        };
        check_depth(depth).on_line(line)?;
        let value = match event {
            Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd => return Ok(None),
            Event::Scalar(text, ScalarStyle::Plain, _, None)
                if ["", "~", "null"].contains(&&text[..]) =>
            {
                Value::Null
            }
            Event::Scalar(text, _, _, None) => Value::Scalar(text),
            Event::SequenceStart(_, None) => Value::List(
                std::iter::from_fn(|| self.node(depth + 1).transpose()).collect::<Result<_>>()?,
            ),
            Event::MappingStart(_, None) => {
                let mut entries = Vec::new();
                while let Some(key) = self.node(depth + 1)? {
                    let node = self
                        .node(depth + 1)?
                        .ok_or_else(|| key.unexpected("a key with a value"))?;
                    entries.push(Entry { key: key.scalar()?.to_owned().into(), node });
                }
                Value::Map(entries)
            }
            _ => {
                return Err(syntax_error(
                    "a tag or an alias cannot be read; write the value out",
                    self.text,
                    line,
                ));
            }
        };
        Ok(Some(Node { line, value }))
    }
}
