//! Turns answers and refusals into the fields of a document.

use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::number::Fraction;
use crate::report::document::{Cell, Document, Kind, Table};
use crate::report::request::Request;
use crate::work::{BYTE, Meter};

/// One value, for people and for JSON.
#[derive(Clone, Debug, Default)]
pub(super) struct Field {
    pub cell: Cell,
    pub json: Value,
}

impl Field {
    pub fn missing(why: &str) -> Self {
        Self { cell: Cell::words(why), json: Value::Null }
    }

    pub fn refused() -> Self {
        Self::missing("see notes")
    }

    /// Whole numbers and the like, which are exact as they stand.
    pub fn plain(text: impl ToString, json: impl serde::Serialize) -> Self {
        Self { cell: Cell::of(Kind::Exact, text), json: json!(json) }
    }

    /// Adds a row of this one field to `table`, and returns its JSON.
    pub fn row(self, table: &mut Table, label: impl ToString) -> Value {
        table.push(label, [self.cell]);
        self.json
    }
}

pub(super) struct Writer<'a> {
    pub request: &'a Request,
    pub document: Document,
    pub for_json: bool,
    /// Counts the printing of all lists together.
    pub printing: Meter,
}

impl Writer<'_> {
    /// A fraction that is predicted to take longer than this, about a second, is found only on request.
    const UNASKED_WORK: f64 = 1e9;

    pub fn section(&mut self, key: &str, json: Value, tables: impl IntoIterator<Item = Table>) {
        self.document.json.insert(key.into(), json);
        self.document.tables.extend(tables);
    }

    pub fn afford<T>(&mut self, path: &str, result: Result<T>) -> Result<Option<T>> {
        self.request.afford(path, result, &mut self.document.notes)
    }

    /// The field for an answer, or for its absence if it is infinite, does not exist or is refused.
    pub fn field(&mut self, path: &str, result: Result<Field>) -> Result<Field> {
        match result {
            Err(Error::MayNeverEnd { .. }) => Ok(Field::missing("may never end")),
            Err(Error::Undefined(_)) => Ok(Field::missing("none")),
            other => Ok(self.afford(path, other)?.unwrap_or_else(Field::refused)),
        }
    }

    pub fn exact(&mut self, path: &str, value: Result<Fraction>) -> Result<Field> {
        self.field(path, value.map(|value| self.fraction(value)))
    }

    pub fn fraction(&self, value: Fraction) -> Field {
        self.shown(value.rounded(self.request.digits), Some(value))
    }

    pub fn shown(&self, decimal: String, fraction: Option<Fraction>) -> Field {
        let kind = if fraction.is_some() { Kind::Exact } else { Kind::Certified };
        let json = if self.for_json {
            json!({ "decimal": decimal, "exact": fraction, "kind": kind.name() })
        } else {
            Value::Null
        };
        Field { cell: Cell { text: decimal, kind: Some(kind), fraction }, json }
    }

    /// The figure's decimal, with its fraction if `try_exact` and that is cheap, or if it is demanded.
    pub fn figure(&self, figure: &Figure, try_exact: bool) -> Result<Field> {
        if self.request.exact {
            return Ok(self.fraction(figure.exact()?));
        }
        match figure.exact_within(if try_exact { Self::UNASKED_WORK } else { 0.0 }) {
            Err(Error::TooCostly { .. }) => {
                Ok(self.shown(figure.decimal(self.request.digits)?, None))
            }
            other => other.map(|value| self.fraction(value)),
        }
    }

    /// Refuses numbers that would be too long to print, given the digits of each.
    pub fn afford_printing(&self, lengths: impl Iterator<Item = f64>) -> Result<()> {
        self.printing
            .spend(lengths.map(|length| BYTE / 2.0 * length + 0.15 * length.powf(1.5)).sum())
    }

    pub fn afford_decimals(&self, count: usize) -> Result<()> {
        self.afford_printing(std::iter::repeat_n(self.request.digits as f64 + 1e3, count))
    }

    /// A field for each value, where `None` is infinite; or `None` if the list is refused. Fractions
    /// that are too long to print are left out, unless they are demanded.
    pub fn list(
        &mut self,
        path: &str,
        values: Result<Vec<Option<Fraction>>>,
    ) -> Result<Option<Vec<Field>>> {
        let fields = values.and_then(|values| {
            self.afford_decimals(values.len())?;
            let digits = values.iter().flatten().map(|value| 0.6 * value.denom().bits() as f64);
            let whole = match self
                .afford_printing(digits.filter(|_| self.for_json || self.request.exact))
            {
                Err(Error::TooCostly { .. }) if !self.request.exact => false,
                other => other.map(|()| true)?,
            };
            let field = |value: Fraction| {
                self.shown(value.rounded(self.request.digits), whole.then_some(value))
            };
            Ok(values
                .into_iter()
                .map(|value| value.map_or_else(|| Field::missing("infinite"), field))
                .collect())
        });
        self.afford(path, fields)
    }

    /// As [`list`](Self::list), with `count` refused fields in place of a refused list.
    pub fn column(
        &mut self,
        path: &str,
        values: Result<Vec<Option<Fraction>>>,
        count: usize,
    ) -> Result<Vec<Field>> {
        Ok(self.list(path, values)?.unwrap_or_else(|| vec![Field::refused(); count]))
    }
}

/// The values of a list of states, without the states.
pub(super) fn values<S, V: Into<Option<Fraction>>>(
    list: Result<Vec<(S, V)>>,
) -> Result<Vec<Option<Fraction>>> {
    list.map(|list| list.into_iter().map(|(_, value)| value.into()).collect())
}
