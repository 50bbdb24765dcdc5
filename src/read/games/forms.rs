//! The forms of a setting's value. A flag's text is converted into the tree that a file would give, and a value can be
//! written back to a file or as a flag.

use serde::{Serialize, Serializer};

use crate::error::{NO_LINE, Result};
use crate::flag::{Values, as_list, each, if_on};
use crate::game::{Die, Face, Penalty};
use crate::number::excerpt;
use crate::read::numbers::is_number;
use crate::read::text::unreadable;
use crate::read::tree::{Entry, Node, Value};

/// How a value is typed after a flag.
#[derive(Clone, Copy)]
pub enum Typed {
    Switch,
    Single,
    /// A comma-separated list, such as `1,6`.
    List,
    /// One die for each use of the flag.
    Dice,
    /// Squares with counts, such as `7,14:2`. A missing count is 1.
    Counts,
    /// A key with a list, such as `red:1,7`. The flag is repeated for each key.
    Groups,
    /// A number of rolls with a penalty, such as `3:undo`.
    Streak,
}

impl Typed {
    /// The tree that a file would have for these values.
    pub fn tree(self, values: Values) -> Result<Node<'static>> {
        let count = |item: &str| {
            let (square, turns) = item.split_once(':').unwrap_or((item, "1"));
            entry(square, scalar(turns))
        };
        let group =
            |text: &&str| halves(text).map(|(key, items)| entry(key, list(items.split(','))));
        // In a file a bare number could be a face. A flag's value is always a whole die, so `6` means `d6`.
        let die =
            |text: &&str| if is_number(text) { scalar(&format!("d{text}")) } else { scalar(text) };
        Ok(match self {
            Self::Switch => scalar("true"),
            Self::Single => scalar(values.text()),
            Self::List => list(values.items()),
            Self::Dice => node(Value::List(values.0.iter().map(die).collect())),
            Self::Counts => node(Value::Map(values.items().map(count).collect())),
            Self::Groups => node(Value::Map(values.0.iter().map(group).collect::<Result<_>>()?)),
            Self::Streak => {
                let (rolls, then) = halves(values.text())?;
                node(Value::Map(vec![entry("rolls", scalar(rolls)), entry("then", scalar(then))]))
            }
        })
    }
}

fn halves(text: &str) -> Result<(&str, &str)> {
    text.split_once(':').ok_or_else(|| {
        unreadable!("`{}` needs a colon, as in 3:undo, red:1,7 or 10:1,6", excerpt(text))
    })
}

fn node(value: Value<'static>) -> Node<'static> {
    Node { line: NO_LINE, value }
}

fn scalar(text: &str) -> Node<'static> {
    node(Value::Scalar(text.to_owned().into()))
}

fn list<'a>(items: impl Iterator<Item = &'a str>) -> Node<'static> {
    node(Value::List(items.map(scalar).collect()))
}

fn entry(key: &str, node: Node<'static>) -> Entry<'static> {
    Entry { key: key.to_owned().into(), node }
}

/// A value as it is saved.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Written {
    Switch(bool),
    Number(u32),
    Text(String),
    Die(Die),
    Dice(Vec<Die>),
    Faces(Vec<Face>),
    Squares(Vec<u32>),
    #[serde(serialize_with = "by_text")]
    Counts(Vec<(u32, u32)>),
    #[serde(serialize_with = "by_text")]
    Groups(Vec<(String, Written)>),
    Streak {
        rolls: u32,
        then: Penalty,
    },
}

impl Written {
    /// The flag values that reproduce this value, one for each use of the flag.
    #[cfg_attr(
        not(feature = "report"),
        allow(dead_code, reason = "only a report writes a command")
    )]
    pub fn typed(&self) -> Vec<String> {
        match self {
            Self::Switch(is_on) => if_on(*is_on),
            Self::Number(number) => each([number]),
            Self::Text(text) => each([text]),
            Self::Die(die) => each([die]),
            Self::Dice(dice) => each(dice),
            Self::Faces(faces) => as_list(faces),
            Self::Squares(squares) => as_list(squares),
            Self::Counts(counts) => {
                as_list(counts.iter().map(|(key, count)| format!("{key}:{count}")))
            }
            Self::Groups(groups) => {
                each(groups.iter().map(|(key, items)| format!("{key}:{}", items.typed().concat())))
            }
            Self::Streak { rolls, then } => vec![format!("{rolls}:{then}")],
        }
    }

    /// Returns `None` for an empty list of squares or an empty map, so that it is not saved.
    pub fn unless_empty(self) -> Option<Self> {
        let is_empty = match &self {
            Self::Squares(squares) => squares.is_empty(),
            Self::Counts(counts) => counts.is_empty(),
            Self::Groups(groups) => groups.is_empty(),
            _ => false,
        };
        (!is_empty).then_some(self)
    }
}

/// Writes a map with its keys as text, since some formats allow only string keys.
pub fn by_text<S: Serializer>(
    entries: &[(impl ToString, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(key, value)| (key.to_string(), value)))
}
