//! Records what the sections compute. All decimals are computed first, and exact fractions get the remaining budget.

use std::sync::Arc;

use num_traits::Zero;
use serde::Serialize;

use super::request::Request;
use super::table::{Label, Table};
use super::tree::{self, Findings, Listing, Node, Path};
use super::value::{Field, Missing, Number, Said, Unsaid, Value};
use crate::budget::{Budget, Meter, Work};
use crate::error::{Error, Result};
use crate::figure::{Figure, bits_for};
use crate::number::{Fraction, Significant};

/// The number of significant digits shown for a figure that rounds to 0.
const TINY_DIGITS: usize = 4;
/// An amount of work too small to notice: about 10 milliseconds.
const INSTANT: Work = Work(10_000_000);
pub const ONE_SECOND: Work = Work(1_000_000_000);
/// A brief report shortens any table that has more rows than this.
pub const MOST_BRIEF_ROWS: usize = 16;

/// Who reads a report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// People get sentences and tables, with only the fractions that are cheap to compute.
    People,
    /// Spreadsheets get tables, with the number of digits of every known fraction.
    Spreadsheets,
    /// Programs get values under keys, with every known fraction in full.
    Programs,
}

/// How much of a report is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The usual sections, without their long tables.
    Brief,
    Full,
    /// The sections that the caller named.
    Named,
}

/// The reason that the value at `path` is missing from the report.
pub struct Note {
    pub path: String,
    pub reason: Error,
    /// The path of an earlier value, if that had used up the work limit.
    pub spent_by: Option<String>,
}

impl Note {
    pub fn message(&self) -> String {
        match &self.spent_by {
            Some(path) => format!("the work limit was used up by {path}"),
            None => self.reason.to_string(),
        }
    }
}

/// A figure for each row of a table, where `None` is infinite.
pub type Figures = Vec<Option<Figure>>;

/// Figures that share one computation. Once one of them exceeds the budget, the rest are not attempted.
struct Group {
    numbers: Vec<Arc<Number>>,
    /// The most work to spend on the group's exact fractions.
    worth: Work,
    refusal: Option<Error>,
}

pub struct Recorder<'a> {
    pub request: &'a Request,
    pub audience: Audience,
    pub extent: Extent,
    /// What the current section has recorded so far.
    pub findings: Findings,
    /// The top-level keys of the values that earlier sections have recorded.
    pub earlier_keys: Vec<String>,
    pub notes: Vec<Note>,
    /// The path of the value that used up the work limit.
    spent_by: Option<String>,
    groups: Vec<Group>,
}

/// # Values
impl<'a> Recorder<'a> {
    pub fn new(request: &'a Request, audience: Audience, extent: Extent) -> Self {
        Self {
            request,
            audience,
            extent,
            findings: Findings::default(),
            earlier_keys: Vec::new(),
            notes: Vec::new(),
            spent_by: None,
            groups: Vec::new(),
        }
    }

    /// Records a value at `path`. The closure is called only for JSON, since no other format shows the values by key.
    pub fn put<'p>(&mut self, path: impl Into<Path<'p>>, node: impl FnOnce() -> Node) {
        let keys = path.into().0;
        let values = &mut self.findings.values;
        if self.audience == Audience::Programs {
            tree::insert(values, &keys, node());
        } else if values.iter().all(|(key, _)| **key != *keys[0]) {
            // The other formats need to know only which top-level keys there are.
            tree::insert(values, &keys[..1], Node::NULL);
        }
    }

    /// Records data that is not a figure, such as a list of states.
    pub fn data(&mut self, path: &str, value: &(impl Serialize + ?Sized)) {
        self.put(path, || Node::data(value));
    }

    /// Turns an error that only means a missing value (infinite, undefined or over a limit) into [`Missing`]. Any other
    /// error is returned, and ends the report.
    pub fn field<T>(&mut self, path: &str, result: Result<T>) -> Result<Field<T>> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Error::MayNeverEnd { .. } | Error::InfiniteOptimum { .. }) => {
                Ok(Err(Missing::Infinite))
            }
            Err(Error::Undefined(_)) => Ok(Err(Missing::Undefined)),
            Err(error) => self.refuse(path, error).map(|()| Err(Missing::Refused)),
        }
    }

    /// Adds a note that the value at `path` exceeded a limit. Returns `reason` as an error instead if it is not about a
    /// limit, or if the request demands exact results.
    pub fn refuse(&mut self, path: &str, reason: Error) -> Result<()> {
        if !reason.is_refusal() || self.request.exact {
            return Err(reason);
        }
        let is_costly = matches!(reason, Error::TooCostly { .. });
        let spent_by = if is_costly { self.spent_by.clone() } else { None };
        if self.meter().left() == Work::NONE {
            self.spent_by.get_or_insert_with(|| path.into());
        }
        // Several figures of one list may be missing, and the note on the first stands for them all.
        if self.notes.last().is_none_or(|latest| latest.path != path) {
            self.notes.push(Note { path: path.into(), reason, spent_by });
        }
        Ok(())
    }

    /// Starts a group of figures that share one computation. `worth` is the most work to spend on their fractions.
    pub fn begin_group(&mut self, worth: Work) {
        self.groups.push(Group { numbers: Vec::new(), worth, refusal: None });
    }

    /// Records a figure that is a group by itself.
    pub fn figure<'p>(
        &mut self,
        path: impl Into<Path<'p>>,
        worth: Work,
        figure: Result<Figure>,
    ) -> Result<Value> {
        self.begin_group(worth);
        self.member(path, figure)
    }

    /// Records a figure of the latest group.
    pub fn member<'p>(
        &mut self,
        path: impl Into<Path<'p>>,
        figure: Result<Figure>,
    ) -> Result<Value> {
        let path = path.into();
        let number = figure.and_then(|figure| self.number(&figure));
        let value = self.field(&path.0.join("/"), number)?;
        self.put(path, || value.clone().into());
        Ok(value)
    }

    /// Records a list of figures in the latest group. A figure that exceeds a limit is left out with a note of its own.
    pub fn members(&mut self, path: &str, figures: &[Figure]) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for (index, figure) in figures.iter().enumerate() {
            let number = self.number(figure);
            values.push(self.field(&format!("{path}/{index}"), number)?);
        }
        self.put(path, || Node::list(values.clone()));
        Ok(values)
    }

    /// Records a list of figures. If one of them exceeds the budget, the whole list is left out.
    pub fn list(
        &mut self,
        path: &str,
        worth: Work,
        figures: Result<Figures>,
    ) -> Result<Field<Vec<Value>>> {
        let values = self.values(path, worth, figures)?;
        self.put(path, || values.clone().map_or(Node::NULL, Node::list));
        Ok(values)
    }

    /// Evaluates a column of figures, for the caller to record. If the column cannot be computed, the result is `rows`
    /// missing values.
    pub fn column(
        &mut self,
        path: &str,
        worth: Work,
        rows: usize,
        figures: Result<Figures>,
    ) -> Result<Vec<Value>> {
        Ok(self.values(path, worth, figures)?.unwrap_or_else(|missing| vec![Err(missing); rows]))
    }

    /// Evaluates figures as a new group, for the caller to record. A figure that cannot be rounded because it lies on a
    /// rounding boundary is left out, and the others stay.
    pub fn values(
        &mut self,
        path: &str,
        worth: Work,
        figures: Result<Figures>,
    ) -> Result<Field<Vec<Value>>> {
        self.begin_group(worth);
        let values = figures.and_then(|figures| {
            self.expect_figures(figures.len())?;
            let value =
                |figure: &Option<Figure>| match figure.as_ref().map(|figure| self.number(figure)) {
                    None => Ok(Err(Missing::Infinite)),
                    Some(undecided @ Err(Error::Undecided { .. })) => self.field(path, undecided),
                    Some(number) => number.map(Ok),
                };
            figures.iter().map(value).collect()
        });
        self.field(path, values)
    }

    /// Computes the decimal of a figure in the latest group, and also its fraction if the request demands exact
    /// results.
    pub fn number(&mut self, figure: &Figure) -> Result<Arc<Number>> {
        let group = self.groups.last().expect("a group has begun");
        let number = group.refusal.clone().map_or_else(|| self.digits(figure), Err);
        let group = self.groups.last_mut().expect("a group has begun");
        match &number {
            Ok(number) => group.numbers.push(Arc::clone(number)),
            Err(refusal @ Error::TooCostly { .. }) => group.refusal = Some(refusal.clone()),
            Err(_) => {}
        }
        number
    }

    fn digits(&self, figure: &Figure) -> Result<Arc<Number>> {
        let places = self.request.places;
        let meter = self.meter();
        meter.charge(printing_work(bits_for(places)), 0)?;
        meter.reserve(printing_bytes(bits_for(places)))?;
        match self.request.exact.then(|| figure.exact()) {
            None | Some(Err(Error::Irrational)) => Ok(Number::new(figure, figure.decimal(places)?)),
            Some(fraction) => {
                let fraction = fraction?;
                let number = Number::new(figure, fraction.rounded(places));
                self.attach(fraction, &number, &meter)?;
                Ok(number)
            }
        }
    }

    /// Returns an error if merely printing `count` figures would exceed the budget.
    pub fn expect_figures(&self, count: usize) -> Result<()> {
        /// The memory for a figure and its interval, which are held until the figure is printed.
        const FIGURE_BYTES: u64 = 350;
        let bits = bits_for(self.request.places);
        let bytes = (printing_bytes(bits) + FIGURE_BYTES).saturating_mul(count as u64);
        self.meter().expect(printing_work(bits) * count, bytes)
    }

    pub fn meter(&self) -> Meter {
        Meter::new(&self.request.budget, "printing the figures")
    }

    /// The budget for a column that needs a separate linear solve for each row. It is a quarter of the report's limit,
    /// unless the caller named the sections or demanded exact results.
    pub fn budget_of_costly_column(&self) -> Budget {
        const PARTS: u64 = 4;
        let has_all = self.extent == Extent::Named || self.request.exact;
        self.request.budget.part(if has_all { 1 } else { PARTS })
    }

    /// Whether the report shows a table with this many `rows` in full. If not, the section is marked as abridged.
    pub fn has_room_for(&mut self, rows: usize) -> bool {
        let has_room = self.extent != Extent::Brief || rows <= MOST_BRIEF_ROWS;
        self.findings.is_abridged |= !has_room;
        has_room
    }

    /// The last turn for which a distribution is listed, or `None` if a brief report leaves the distribution out.
    pub fn last_turn(&mut self) -> Option<u64> {
        let usual = Request::DEFAULT_TURNS;
        self.request.turns.or_else(|| self.has_room_for(usual as usize).then_some(usual))
    }
}

/// # Tables and sentences
impl Recorder<'_> {
    pub fn is_for_people(&self) -> bool {
        self.audience == Audience::People
    }

    pub fn table(&mut self, table: Table) {
        self.findings.tables.push(table);
    }

    /// Records a listing as a map of its rows, or as a table, whichever the format shows.
    pub fn listing(
        &mut self,
        path: &str,
        listing: Listing,
        title: impl Into<Label>,
        corner: &'static str,
    ) {
        self.listing_table(&listing, title, corner);
        self.put(path, || Node::Listing(listing.into()));
    }

    /// Records a figure for each pair of `states` under `FROM/TO`, and returns the values column by column.
    pub fn matrix(
        &mut self,
        path: &str,
        title: &str,
        states: &[String],
        columns: Result<Figures>,
    ) -> Result<Vec<Value>> {
        let values = self.values(path, ONE_SECOND, columns)?.unwrap_or_default();
        if values.is_empty() {
            self.put(path, || Node::NULL);
            return Ok(values);
        }
        let mut listing = Listing::new(states);
        for (state, column) in states.iter().zip(values.chunks(states.len())) {
            listing.push(&[state], format!("to {state}"), column);
        }
        self.listing(path, listing, title, "from");
        Ok(values)
    }

    /// Adds a listing as a table. In the formats for people, a wide table loses its `basis` columns and is split into
    /// parts that fit a page.
    pub fn listing_table(
        &mut self,
        listing: &Listing,
        title: impl Into<Label>,
        corner: &'static str,
    ) {
        /// A page has room for this many columns of figures, or for half as many with their bases.
        const MOST_COLUMNS: usize = 6;
        if self.audience == Audience::Programs {
            return;
        }
        let table = listing.table(title, corner);
        if self.is_for_people() && table.headings.len() > MOST_COLUMNS / 2 {
            let compact =
                Table { is_compact: true, ..table.with_subtitle("every digit is certified") };
            self.findings.tables.extend(compact.in_parts(MOST_COLUMNS));
        } else {
            self.table(table);
        }
    }

    /// Builds a text that quotes recorded values. Returns `None` if one of them is missing, or if rounding it exceeds a
    /// limit.
    pub fn quote<T>(&self, words: impl FnOnce() -> Said<T>) -> Result<Option<T>> {
        match words() {
            Ok(words) => Ok(Some(words)),
            Err(Unsaid::Failed(error)) if !error.is_refusal() => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// Adds a sentence to the report's opening, in the formats for people.
    pub fn say(&mut self, sentence: impl FnOnce() -> Said) -> Result<()> {
        if self.is_for_people() {
            let sentence = self.quote(sentence)?;
            self.findings.sentences.extend(sentence);
        }
        Ok(())
    }

    /// Whether the format is for people and the number's decimal is all zeros.
    fn hides(&self, number: &Number) -> bool {
        self.is_for_people() && number.rounds_to_zero()
    }

    /// Computes the leading significant digits of a nonzero probability whose decimal is all zeros.
    pub fn reveal(&self, number: &Number) -> Result<()> {
        let digits = |meter: &Meter| number.figure.scientific_within(TINY_DIGITS, meter);
        if self.hides(number)
            && let Some(digits) = self.meter().attempt(ONE_SECOND, digits)?
        {
            number.tiny.get_or_init(|| digits);
        }
        Ok(())
    }
}

/// # Fractions
impl Recorder<'_> {
    /// Computes the exact fractions that the budget allows. Every group first gets a small allowance, so that a costly
    /// group cannot starve a cheap one. For JSON and CSV, each group then gets up to its `worth`. All this takes about
    /// a second in total. The exceptions are among the groups that are worth any amount of work: all those of a game, and
    /// the first of a chain if the caller `has_named_sections`.
    pub fn seek_fractions(&self, has_named_sections: bool) -> Result<()> {
        let allowances: &[Work] = match self.audience {
            _ if !self.request.fractions => &[Work::NONE],
            Audience::People => &[INSTANT],
            Audience::Spreadsheets | Audience::Programs => {
                &[INSTANT, Work(ONE_SECOND.0 / 10), Work::ALL]
            }
        };
        let meter = Meter::new(&self.request.budget, "the exact fractions");
        let is_game = self.request.subject.game().is_some();
        let first = self.groups.iter().position(|group| group.worth == Work::ALL);
        let mut shared = ONE_SECOND;
        for &allowance in allowances {
            for (index, group) in self.groups.iter().enumerate() {
                let left_before = meter.left();
                let allowance = allowance.min(group.worth).min(left_before / 10 * 9);
                let is_asked_for = has_named_sections && first == Some(index);
                if is_asked_for || (is_game && group.worth == Work::ALL) {
                    meter.attempt(allowance, |meter| self.fractions_of(group, meter))?;
                } else {
                    meter
                        .attempt(allowance.min(shared), |meter| self.fractions_of(group, meter))?;
                    shared = shared - (left_before - meter.left());
                }
            }
        }
        Ok(())
    }

    fn fractions_of(&self, group: &Group, meter: &Meter) -> Result<()> {
        for number in group.numbers.iter().filter(|number| number.fraction.get().is_none()) {
            self.attach(number.figure.exact_within(meter)?, number, meter)?;
        }
        Ok(())
    }

    fn attach(&self, fraction: Fraction, number: &Number, meter: &Meter) -> Result<()> {
        if self.audience == Audience::Programs || self.request.exact {
            meter.charge(long_printing_work(fraction.bits()), 0)?;
        }
        meter.reserve(printing_bytes(fraction.bits()))?;
        if self.hides(number) && !fraction.is_zero() {
            number.tiny.get_or_init(|| Significant::of(&fraction, TINY_DIGITS).scientific());
        }
        number.fraction.get_or_init(|| fraction);
        Ok(())
    }
}

fn printing_work(bits: usize) -> Work {
    Work::CALL * 20 + long_printing_work(bits)
}

/// The extra work of printing a long number, compared with a short one.
fn long_printing_work(bits: usize) -> Work {
    const SHORT_BITS: usize = 128;
    match bits.saturating_sub(SHORT_BITS) {
        0 => Work::NONE,
        bits => Work::words(bits) * 2 + Work::product(bits, bits),
    }
}

/// The memory for a printed number, which is held in several copies.
fn printing_bytes(bits: usize) -> u64 {
    const ENTRY_BYTES: u64 = 600;
    ENTRY_BYTES + 2 * bits as u64
}

/// The figures of a list of states, without the states.
pub fn figures_of<S, F: Clone + Into<Option<Figure>>>(list: &[(S, F)]) -> Figures {
    list.iter().map(|(_, figure)| figure.clone().into()).collect()
}

pub fn all_finite(figures: impl IntoIterator<Item = Figure>) -> Figures {
    figures.into_iter().map(Some).collect()
}
