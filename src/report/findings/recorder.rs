//! Turns answers and refusals into fields. All digits come first, and fractions get the work that is left.

use num_traits::Zero;

use super::field::{Field, Note, Number};
use crate::budget::{Meter, Work};
use crate::error::{Error, Result};
use crate::figure::{Figure, bits_for};
use crate::number::{Fraction, Significant};
use crate::report::request::Request;

/// The significant digits of a figure that rounds to 0.
const TINY_DIGITS: usize = 4;
/// The work that nobody notices.
const INSTANT: Work = Work(10_000_000);
pub const ONE_SECOND: Work = Work(1_000_000_000);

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

/// A figure for each row of a table; `None` is infinite.
pub type Column = Vec<Option<Figure>>;

/// Figures that share their work, so that what is refused for one is not tried for the next.
struct Group {
    numbers: Vec<(Figure, Number)>,
    /// The most that their fractions are worth.
    worth: Work,
    refusal: Option<Error>,
}

pub struct Recorder<'a> {
    pub request: &'a Request,
    pub audience: Audience,
    pub notes: Vec<Note>,
    groups: Vec<Group>,
}

impl<'a> Recorder<'a> {
    pub fn new(request: &'a Request, audience: Audience) -> Self {
        Self { request, audience, notes: Vec::new(), groups: Vec::new() }
    }

    pub fn meter(&self, task: &'static str) -> Meter {
        Meter::new(&self.request.budget, task)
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
    pub fn refuse(&mut self, path: &str, reason: Error) -> Result<()> {
        if !self.request.tolerates(&reason) {
            return Err(reason);
        }
        self.notes.push(Note { path: path.into(), reason });
        Ok(())
    }

    /// The figures from here on share their work, and their fractions are worth so much.
    pub fn begin_group(&mut self, worth: Work) {
        self.groups.push(Group { numbers: Vec::new(), worth, refusal: None });
    }

    /// A figure that is a group by itself.
    pub fn single(
        &mut self,
        path: &str,
        worth: Work,
        figure: Result<Figure>,
    ) -> Result<Field<Number>> {
        self.begin_group(worth);
        let number = figure.and_then(|figure| self.number(&figure));
        self.field(path, number)
    }

    /// A figure of the latest group: its decimal, and its fraction too if that is demanded.
    pub fn number(&mut self, figure: &Figure) -> Result<Number> {
        let group = self.groups.last().expect("a group has begun");
        let number = group.refusal.clone().map_or_else(|| self.digits(figure), Err);
        let group = self.groups.last_mut().expect("a group has begun");
        match &number {
            Ok(number) => group.numbers.push((figure.clone(), number.clone())),
            Err(refusal @ Error::TooCostly { .. }) => group.refusal = Some(refusal.clone()),
            Err(_) => {}
        }
        number
    }

    fn digits(&self, figure: &Figure) -> Result<Number> {
        let meter = self.meter("printing the figures");
        let (work, bytes) = printing(bits_for(self.request.places));
        meter.charge(work, 0)?;
        meter.reserve(bytes)?;
        if !self.request.exact {
            return figure.decimal(self.request.places).map(Number::certified);
        }
        let fraction = figure.exact()?;
        let number = Number::certified(fraction.rounded(self.request.places));
        self.attach(fraction, &number, &meter)?;
        Ok(number)
    }

    /// Refuses so many figures if even printing them is out of reach.
    pub fn expect_figures(&self, count: usize) -> Result<()> {
        let (work, bytes) = printing(bits_for(self.request.places));
        self.meter("printing the figures").expect(work * count, bytes.saturating_mul(count as u64))
    }

    /// A field for each figure. One on a rounding boundary is left out, and the others stay.
    pub fn list(
        &mut self,
        path: &str,
        worth: Work,
        figures: Result<Column>,
    ) -> Result<Field<Vec<Field<Number>>>> {
        self.begin_group(worth);
        let fields = figures.and_then(|figures| {
            self.expect_figures(figures.len())?;
            let entry =
                |figure: &Option<Figure>| match figure.as_ref().map(|figure| self.number(figure)) {
                    None => Ok(Field::Infinite),
                    Some(undecided @ Err(Error::Undecided { .. })) => self.field(path, undecided),
                    Some(number) => number.map(Field::Value),
                };
            figures.iter().map(entry).collect()
        });
        self.field(path, fields)
    }

    /// A few digits for the headline, of a figure whose field has a value.
    pub fn brief<T, U>(
        &self,
        field: &Field<T>,
        digits: impl FnOnce() -> Result<U>,
    ) -> Result<Option<U>> {
        if self.audience != Audience::People || field.value().is_none() {
            return Ok(None);
        }
        match digits() {
            Err(refusal) if refusal.is_refusal() => Ok(None),
            digits => digits.map(Some),
        }
    }

    /// Whether people would see nothing but zeros.
    fn hides(&self, number: &Number) -> bool {
        self.audience == Audience::People && number.rounds_to_zero()
    }

    /// Finds the first digits of a chance that is not 0, should its decimal hide them.
    pub fn reveal(&self, number: &Number, chance: &Figure) -> Result<()> {
        let digits = |meter: &Meter| chance.scientific_within(TINY_DIGITS, meter);
        if self.hides(number)
            && let Some(digits) = self.meter("the digits").attempt(ONE_SECOND, digits)?
        {
            number.tiny.get_or_init(|| digits);
        }
        Ok(())
    }

    /// The groups get an instant each, so that a costly one starves no cheap one, and then all that they are worth.
    pub fn seek_fractions(&self) -> Result<()> {
        let allowances: &[Work] = match self.audience {
            _ if !self.request.fractions => &[Work::NONE],
            Audience::People => &[INSTANT],
            Audience::Spreadsheets | Audience::Programs => &[INSTANT, Work::ALL],
        };
        let meter = self.meter("the exact fractions");
        for &allowance in allowances {
            for group in &self.groups {
                let nearly_all = meter.left() / 10 * 9;
                meter.attempt(allowance.min(group.worth).min(nearly_all), |meter| {
                    self.fractions_of(group, meter)
                })?;
            }
        }
        Ok(())
    }

    fn fractions_of(&self, group: &Group, meter: &Meter) -> Result<()> {
        for (figure, number) in
            group.numbers.iter().filter(|(_, number)| number.fraction().is_none())
        {
            self.attach(figure.exact_within(meter)?, number, meter)?;
        }
        Ok(())
    }

    fn attach(&self, fraction: Fraction, number: &Number, meter: &Meter) -> Result<()> {
        let (work, bytes) = printing(fraction.bits());
        if self.audience == Audience::Programs || self.request.exact {
            // A short fraction is paid for with its decimal.
            meter.charge(Work(work.0 - printing(0).0.0), 0)?;
        }
        meter.reserve(bytes)?;
        if self.hides(number) && !fraction.is_zero() {
            number.tiny.get_or_init(|| Significant::of(&fraction, TINY_DIGITS).scientific());
        }
        number.fraction.get_or_init(|| fraction);
        Ok(())
    }
}

/// The work and the memory of printing a number of so many bits, which stands in several copies.
fn printing(bits: usize) -> (Work, u64) {
    const ENTRY_BYTES: u64 = 600;
    const UNCOUNTED_BITS: usize = 128;
    let counted_bits = bits.saturating_sub(UNCOUNTED_BITS);
    (
        Work::CALL * 20 + Work::words(counted_bits) * 2 + Work::product(counted_bits, counted_bits),
        ENTRY_BYTES + 2 * bits as u64,
    )
}

/// The figures of a list of states, without the states.
pub fn values_of<S, V: Clone + Into<Option<Figure>>>(list: &[(S, V)]) -> Column {
    list.iter().map(|(_, value)| value.clone().into()).collect()
}

impl Field<Vec<Field<Number>>> {
    /// The fields of a list, or `count` refused ones in place of a refused list.
    pub fn or_refused(self, count: usize) -> Vec<Field<Number>> {
        match self {
            Self::Value(fields) => fields,
            _ => vec![Field::Refused; count],
        }
    }
}
