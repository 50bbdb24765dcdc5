//! Turns answers and refusals into fields.

use num_traits::Zero;

use super::field::{Field, Note, Number};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::number::{Fraction, Significant};
use crate::planner::Meter;
use crate::planner::costs::Cost;
use crate::planner::routes::Effort;
use crate::report::request::Request;

/// The significant digits of a figure that rounds to 0.
const TINY_DIGITS: usize = 4;

/// Who reads a report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// They get percentages and odds, and the fractions that come cheap.
    People,
    /// They get percentages and odds, and the size of every fraction.
    Spreadsheets,
    /// They get every fraction whole.
    Programs,
}

/// A value for each row of a table; `None` is infinite.
pub type Column<T> = Vec<Option<T>>;

pub struct Recorder<'a> {
    pub request: &'a Request,
    pub audience: Audience,
    pub notes: Vec<Note>,
    /// Counts the printing of all lists together.
    printing: Meter,
}

impl<'a> Recorder<'a> {
    pub fn new(request: &'a Request, audience: Audience) -> Self {
        let printing = Meter::new(&request.budget, "printing the figures");
        Self { request, audience, notes: Vec::new(), printing }
    }

    /// Any error that is no reason for an empty field ends the report.
    pub fn field<T>(&mut self, path: &str, result: Result<T>) -> Result<Field<T>> {
        match result {
            Ok(value) => Ok(Field::Value(value)),
            Err(Error::MayNeverEnd { .. }) => Ok(Field::Infinite),
            Err(Error::Undefined(_)) => Ok(Field::Undefined),
            Err(error) => self.refuse(path, error).map(|()| Field::Refused),
        }
    }

    /// Notes why something is missing, or gives back an error that ends the report.
    pub fn refuse(&mut self, path: &str, error: Error) -> Result<()> {
        if !self.request.tolerates(&error) {
            return Err(error);
        }
        self.notes.push(Note { path: path.into(), reason: error.to_string() });
        Ok(())
    }

    pub fn exact(&self, fraction: Fraction) -> Number {
        let mut number = Number::certified(fraction.rounded(self.request.places));
        if self.hides(&number) && !fraction.is_zero() {
            number.tiny = Some(Significant::of(&fraction, TINY_DIGITS).scientific());
        }
        Number { fraction: Some(fraction), ..number }
    }

    /// Whether people would see nothing but zeros.
    fn hides(&self, number: &Number) -> bool {
        self.audience == Audience::People && number.rounds_to_zero()
    }

    /// As [`number`](Self::number), for a chance that is worth a second's work to tell from 0.
    pub fn small_chance(&self, figure: &Figure) -> Result<Number> {
        let mut number = self.number(figure, Effort::UpToTheLimit)?;
        if self.hides(&number) && number.fraction.is_none() {
            number.tiny = figure.scientific_for(TINY_DIGITS, Effort::AboutASecond)?;
        }
        Ok(number)
    }

    /// A few digits for the headline, of a figure whose field has a value.
    pub fn brief<T>(
        &self,
        field: &Field<T>,
        digits: impl FnOnce() -> Result<String>,
    ) -> Result<Option<String>> {
        if self.audience != Audience::People || field.value().is_none() {
            return Ok(None);
        }
        match digits() {
            Err(refusal) if refusal.is_refusal() => Ok(None),
            digits => digits.map(Some),
        }
    }

    /// The figure's decimal, with its fraction if that is demanded or takes no more than `effort`.
    pub fn number(&self, figure: &Figure, effort: Effort) -> Result<Number> {
        if self.request.exact {
            return Ok(self.exact(figure.exact()?));
        }
        match figure.fraction_for(effort.min(self.most_effort()))? {
            Some(fraction) => Ok(self.exact(fraction)),
            None => Ok(Number::certified(figure.decimal(self.request.places)?)),
        }
    }

    /// Refuses more decimals than can be printed.
    pub fn charge_for_decimals(&self, count: usize) -> Result<()> {
        self.printing.charge(Cost::of_decimals(count, self.request.places))
    }

    fn most_effort(&self) -> Effort {
        match self.audience {
            _ if !self.request.fractions => Effort::Nothing,
            Audience::People => Effort::Trifle,
            Audience::Spreadsheets | Audience::Programs => Effort::UpToTheLimit,
        }
    }

    /// A field for each figure. The work of all is one `task`.
    pub fn list(
        &mut self,
        path: &str,
        task: &'static str,
        figures: Result<Column<Figure>>,
    ) -> Result<Field<Vec<Field<Number>>>> {
        let figures = match figures {
            Ok(figures) => figures,
            Err(error) => return self.field(path, Err(error)),
        };
        let places = self.request.places;
        self.list_by(
            path,
            task,
            figures.len(),
            |meter| try_each(&figures, |figure| figure.exact_within(meter)),
            |meter| try_each(&figures, |figure| decided(figure, places, meter)),
        )
    }

    /// A field for each of `count` values: from their fractions, or else from proved digits if
    /// those are not wanted or are refused.
    pub fn list_by(
        &mut self,
        path: &str,
        task: &'static str,
        count: usize,
        fractions: impl FnOnce(&Meter) -> Result<Column<Fraction>>,
        digits: impl FnOnce(&Meter) -> Result<Column<Result<String>>>,
    ) -> Result<Field<Vec<Field<Number>>>> {
        let meter = || Meter::new(&self.request.budget, task);
        let found = self.charge_for_decimals(count).and_then(|()| {
            if self.request.exact {
                return fractions(&meter()).map(Some);
            }
            self.most_effort().attempt(&meter(), fractions)
        });
        let fields = match found {
            Ok(Some(fractions)) => self.printable(fractions),
            Ok(None) => digits(&meter()).and_then(|digits| self.certified(path, digits)),
            Err(error) => Err(error),
        };
        self.field(path, fields)
    }

    fn certified(
        &mut self,
        path: &str,
        digits: Column<Result<String>>,
    ) -> Result<Vec<Field<Number>>> {
        let mut fields = Vec::with_capacity(digits.len());
        for digits in digits {
            fields.push(match digits {
                Some(digits) => self.field(path, digits.map(Number::certified))?,
                None => Field::Infinite,
            });
        }
        Ok(fields)
    }

    fn printable(&self, values: Column<Fraction>) -> Result<Vec<Field<Number>>> {
        let keeps_fractions = self.can_show_fractions(&values)?;
        let field = |value: Option<Fraction>| match value {
            None => Field::Infinite,
            Some(value) if keeps_fractions => Field::Value(self.exact(value)),
            Some(value) => Field::Value(Number::certified(value.rounded(self.request.places))),
        };
        Ok(values.into_iter().map(field).collect())
    }

    /// Fractions that are too long to print are left out, unless they are demanded.
    fn can_show_fractions(&self, values: &[Option<Fraction>]) -> Result<bool> {
        let are_printed_whole = self.audience == Audience::Programs || self.request.exact;
        if !are_printed_whole {
            return Ok(true);
        }
        let bits = values.iter().flatten().map(|value| value.denom().bits());
        match self.printing.charge(Cost::of_fractions(bits)) {
            Ok(()) => Ok(true),
            Err(refusal) if self.request.tolerates(&refusal) => Ok(false),
            Err(error) => Err(error),
        }
    }
}

fn try_each<T>(
    figures: &[Option<Figure>],
    ask: impl Fn(&Figure) -> Result<T>,
) -> Result<Column<T>> {
    figures.iter().map(|figure| figure.as_ref().map(&ask).transpose()).collect()
}

/// The digits of one entry of a list. The inner error is that of an entry on a rounding boundary,
/// which leaves the others as they are.
pub fn decided(figure: &Figure, places: usize, meter: &Meter) -> Result<Result<String>> {
    match figure.decimal_within(places, meter) {
        undecided @ Err(Error::Undecided { .. }) => Ok(undecided),
        digits => digits.map(Ok),
    }
}

/// The figures of a list of states, without the states.
pub fn values_of<S, V: Clone + Into<Option<Figure>>>(list: &[(S, V)]) -> Column<Figure> {
    list.iter().map(|(_, value)| value.clone().into()).collect()
}

impl Field<Vec<Field<Number>>> {
    /// The fields of a list, or `count` refused ones in place of a refused list.
    pub(super) fn or_refused(self, count: usize) -> Vec<Field<Number>> {
        match self {
            Self::Value(fields) => fields,
            _ => vec![Field::Refused; count],
        }
    }
}
