//! Parses TOML into a tree. The toml crate keeps the text of each number, so none is rounded to a float.

use toml::Spanned;
use toml::de::{DeInteger, DeTable, DeValue};

use super::{Lines, syntax_error};
use crate::error::{Result, in_range};
use crate::read::tree::{Entry, Node, Value, check_depth};
use crate::sorting::Arrange;

pub fn parse(text: &str) -> Result<Node<'_>> {
    check_parts(text)?;
    let lines = Lines::of(text);
    let table = DeTable::parse(text).map_err(|error| {
        syntax_error(error.message(), text, lines.at(error.span().map_or(0, |span| span.start)))
    })?;
    node(Spanned::new(table.span(), DeValue::Table(table.into_inner())), &lines, 0)
}

/// Limits the number of structural characters, because the parser uses up to 250 bytes of memory for each one.
fn check_parts(text: &str) -> Result<()> {
    const MAX_MARKS: u64 = 1_500_000;
    let marks = text.bytes().filter(|byte| b",.=[{\n".contains(byte)).count();
    in_range(
        "the number of lines, commas, dots, `=` and opening brackets in TOML",
        marks,
        0,
        MAX_MARKS,
    )
}

fn node<'a>(spanned: Spanned<DeValue<'a>>, lines: &Lines, depth: usize) -> Result<Node<'a>> {
    check_depth(depth)?;
    let line = lines.at(spanned.span().start);
    let value = match spanned.into_inner() {
        DeValue::String(text) => Value::Scalar(text),
        DeValue::Integer(integer) => Value::Scalar(in_decimal(&integer).into()),
        DeValue::Float(float) => {
            Value::Scalar(float.as_str().trim_start_matches('+').to_owned().into())
        }
        DeValue::Boolean(truth) => Value::Scalar(truth.to_string().into()),
        DeValue::Datetime(date) => Value::Scalar(date.to_string().into()),
        DeValue::Array(items) => Value::List(
            items.into_iter().map(|item| node(item, lines, depth + 1)).collect::<Result<_>>()?,
        ),
        DeValue::Table(table) => {
            let mut table: Vec<_> = table.into_iter().collect();
            table.arrange_by_key(|(key, _)| key.span().start);
            let mut entries = Vec::with_capacity(table.len());
            for (key, value) in table {
                entries.push(Entry { key: key.into_inner(), node: node(value, lines, depth + 1)? });
            }
            Value::Map(entries)
        }
    };
    Ok(Node { line, value })
}

/// Writes an integer in base 10. One that does not fit in an `i128` is left as it was typed.
fn in_decimal(integer: &DeInteger) -> String {
    match i128::from_str_radix(integer.as_str(), integer.radix()) {
        Ok(number) => number.to_string(),
        Err(_) => integer.to_string(),
    }
}
