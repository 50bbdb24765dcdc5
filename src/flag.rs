//! Settings that are given by name with their values as text, as on a command line or in a form.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::number::{Fraction, excerpt};

/// The description of one setting, from which a program can build a command-line flag or a form's control.
///
/// [`GameFile::flags`](crate::GameFile::flags) and [`ChainReader::flags`](crate::ChainReader::flags) list
/// their settings, and each type's `with_flag` applies one. The `ladderchain` command is built from them.
///
/// ```
/// use ladderchain::{Board, EndRule, GameFile};
///
/// assert!(GameFile::flags().iter().any(|flag| flag.name == "end"));
/// let game = GameFile::from(&Board::family()).with_flag("end", &["bounce"])?.game()?;
/// assert_eq!(game.rules().end(), EndRule::Bounce);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flag {
    /// The name, without dashes in front, such as `enter-on`.
    pub name: &'static str,
    /// Another spelling of the name.
    pub alias: Option<&'static str>,
    /// The form of a value, such as `FACE,...`. It is `None` for a switch, which takes no value.
    pub value_name: Option<&'static str>,
    /// Whether the flag may be given several times.
    pub is_repeatable: bool,
    /// The heading of the group that the flag belongs to.
    pub heading: &'static str,
    /// What the flag does, in one line.
    pub help: &'static str,
    /// The names of the flags that cannot be given with this one.
    pub conflicts_with: &'static [&'static str],
}

impl Flag {
    pub(crate) const fn switch(
        heading: &'static str,
        name: &'static str,
        help: &'static str,
    ) -> Self {
        Self {
            name,
            alias: None,
            value_name: None,
            is_repeatable: false,
            heading,
            help,
            conflicts_with: &[],
        }
    }

    pub(crate) const fn single(
        heading: &'static str,
        name: &'static str,
        value_name: &'static str,
        help: &'static str,
    ) -> Self {
        Self { value_name: Some(value_name), ..Self::switch(heading, name, help) }
    }

    pub(crate) const fn repeatable(
        heading: &'static str,
        name: &'static str,
        value_name: &'static str,
        help: &'static str,
    ) -> Self {
        Self { is_repeatable: true, ..Self::single(heading, name, value_name, help) }
    }

    pub(crate) const fn conflicting(self, conflicts_with: &'static [&'static str]) -> Self {
        Self { conflicts_with, ..self }
    }

    /// Wraps the `values`, or returns an error if the flag cannot take that number of them.
    pub(crate) fn checked<'a>(&self, values: &'a [&'a str]) -> Result<Values<'a>> {
        match (self.value_name, values.len()) {
            (None, 0) | (Some(_), 1) => Ok(Values(values)),
            (Some(_), 2..) if self.is_repeatable => Ok(Values(values)),
            (None, _) => Err(Error::Misuse("this setting is a switch, and takes no value")),
            (Some(_), 0) => Err(Error::Misuse("this setting needs a value")),
            (Some(_), _) => Err(Error::Misuse("this setting takes only one value")),
        }
    }
}

/// A flag, with the functions that apply it to a `T` and read it back from one.
pub(crate) struct Described<T> {
    pub flag: Flag,
    pub set: fn(&mut T, Values) -> Result<()>,
    /// Returns the values that reproduce the setting, one for each use of the flag. A switch that is on has one empty
    /// value.
    #[cfg_attr(
        not(feature = "report"),
        allow(dead_code, reason = "only a report writes a command")
    )]
    pub get: fn(&T) -> Vec<String>,
}

/// The values that were typed for one flag.
#[derive(Clone, Copy)]
pub(crate) struct Values<'a>(pub &'a [&'a str]);

impl<'a> Values<'a> {
    pub fn text(self) -> &'a str {
        self.0[0]
    }

    pub fn parsed<T: FromStr<Err: Into<Error>>>(self) -> Result<T> {
        self.text().parse().map_err(Into::into)
    }

    pub fn owned<T: From<&'a str>>(self) -> Vec<T> {
        self.0.iter().copied().map(T::from).collect()
    }

    /// Splits each value at its commas, and returns all the items.
    pub fn items(self) -> impl Iterator<Item = &'a str> {
        self.0.iter().flat_map(|list| list.split(','))
    }
}

/// The error for a flag that does not exist.
pub(crate) fn unknown(name: &str) -> Error {
    Error::Unknown {
        what: "setting",
        found: excerpt(name),
        expected: "the name of one of the flags",
    }
}

/// Assigns `value` to `place` and returns `Ok`, so that an assignment can be the body of a [`Described::set`].
pub(crate) fn assign<T>(place: &mut T, value: T) -> Result<()> {
    *place = value;
    Ok(())
}

pub(crate) fn if_on(is_on: bool) -> Vec<String> {
    if is_on { vec![String::new()] } else { Vec::new() }
}

pub(crate) fn each(values: impl IntoIterator<Item: ToString>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}

/// Joins the items with commas into a single flag value. Returns no value if there are no items.
pub(crate) fn as_list(items: impl IntoIterator<Item: ToString>) -> Vec<String> {
    let items = each(items);
    if items.is_empty() { items } else { vec![items.join(",")] }
}

/// Reads a whole number, which may be written like `1e6`.
#[cfg_attr(not(feature = "report"), allow(dead_code, reason = "only a report has such flags"))]
pub(crate) fn whole<T: FromStr>(text: &str) -> Result<T> {
    let number = text.parse::<Fraction>().ok().and_then(|number| number.to_string().parse().ok());
    number.ok_or_else(|| Error::Unknown {
        what: "number",
        found: excerpt(text),
        expected: "a whole number that is not negative and not too large",
    })
}
