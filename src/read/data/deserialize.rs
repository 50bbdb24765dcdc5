//! Reads any self-describing serde format into a tree.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::json;
use crate::error::{NO_LINE, Result};
use crate::number::Fraction;
use crate::read::tree::{Entry, Node, Value, check_depth};

/// When asked for a type of this name, serde_json returns the raw text of a value, in a map under this key. Every other
/// format treats it as the name of an ordinary newtype.
const JSON_TEXT: &str = "$serde_json::private::RawValue";
/// The key under which serde_json hands over a number, if any crate has turned on its `arbitrary_precision`.
const JSON_NUMBER: &str = "$serde_json::private::Number";

pub fn tree<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Node<'static>, D::Error> {
    deserializer.deserialize_newtype_struct(JSON_TEXT, Tree::ROOT)
}

/// Makes a copy of a tree that borrows nothing. The line numbers are dropped, because they count from the start of a
/// fragment and not of the file.
fn detached(tree: Node) -> Node<'static> {
    let entry =
        |entry: Entry| Entry { key: entry.key.into_owned().into(), node: detached(entry.node) };
    node(match tree.value {
        Value::Null => Value::Null,
        Value::Scalar(text) => Value::Scalar(text.into_owned().into()),
        Value::List(items) => Value::List(items.into_iter().map(detached).collect()),
        Value::Map(entries) => Value::Map(entries.into_iter().map(entry).collect()),
    })
}

#[derive(Clone, Copy)]
struct Tree {
    depth: usize,
}

impl Tree {
    const ROOT: Self = Self { depth: 0 };

    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        check_depth(self.depth + 1).map_err(E::custom)?;
        Ok(Self { depth: self.depth + 1 })
    }
}

fn node(value: Value<'static>) -> Node<'static> {
    Node { line: NO_LINE, value }
}

fn scalar<E>(value: impl ToString) -> Result<Node<'static>, E> {
    Ok(node(Value::Scalar(value.to_string().into())))
}

impl<'de> DeserializeSeed<'de> for Tree {
    type Value = Node<'static>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Tree {
    type Value = Node<'static>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, a number, a list or a map")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        scalar(text)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Self::Value, E> {
        scalar(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
        scalar(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self::Value, E> {
        scalar(value)
    }

    /// Accepts only whole numbers, because a float has lost the digits that were typed.
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Self::Value, E> {
        const EXACT_INTEGERS: f64 = 1e15;
        if value.fract() != 0.0 || value.abs() > EXACT_INTEGERS {
            return Err(E::custom(format!(
                "{value} may have been rounded by this format; put it in quotes"
            )));
        }
        scalar(value)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<Self::Value, D::Error> {
        self.deeper()?.deserialize(deserializer)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(node(Value::Null))
    }

    fn visit_none<E: de::Error>(self) -> Result<Self::Value, E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        self.deeper()?.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.deeper()?)? {
            items.push(item);
        }
        Ok(node(Value::List(items)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let inner = self.deeper()?;
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry_seed(inner, inner)? {
            let key = key.scalar().map_err(de::Error::custom)?.to_owned();
            if key == JSON_TEXT {
                return value
                    .scalar()
                    .and_then(json::parse)
                    .map(detached)
                    .map_err(de::Error::custom);
            }
            if key == JSON_NUMBER {
                return Ok(value);
            }
            entries.push(Entry { key: key.into(), node: value });
        }
        Ok(node(Value::Map(entries)))
    }
}

/// Reads the text that `Serialize` writes, from any format. A human-readable format may also hold an unquoted number.
impl<'de> Deserialize<'de> for Fraction {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let tree = if deserializer.is_human_readable() {
            tree(deserializer)?
        } else {
            deserializer.deserialize_string(Tree::ROOT)?
        };
        tree.scalar().map_err(de::Error::custom)?.parse().map_err(de::Error::custom)
    }
}
