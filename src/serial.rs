//! Implements serde's `Serialize` for result types. A result that is computed on demand is computed during
//! serialization, within its budget.

use std::fmt::Debug;
use std::hash::Hash;

use num_bigint::BigInt;
use serde::ser::{Error, Serialize, SerializeStruct, Serializer};

use crate::chain::{Formula, Matrix};
use crate::error::{ErrorKind, Result};
use crate::figure::{Enclosure, Figure, USUAL_PLACES};
use crate::game::Place;
use crate::length::Length;
use crate::questions::Change;
use crate::race::{Match, Race};
use crate::read::Remark;
use crate::simulate::MatchTally;
use crate::statistics::{Check, ChiSquare, Estimate, Walks};

/// A figure that is serialized as text, with 12 decimal places. `Figure` does not implement `Serialize` itself, because
/// no one form suits every use: a program calls `decimal` or `exact` on it.
struct Decimal(Figure);

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.decimal(USUAL_PLACES).map_err(S::Error::custom)?)
    }
}

fn decimals(figures: impl IntoIterator<Item = Figure>) -> Vec<Decimal> {
    figures.into_iter().map(Decimal).collect()
}

/// Writes the square as a number. If there are turns to miss, writes the place's `Display` text instead.
impl Serialize for Place {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.to_miss == 0 {
            serializer.serialize_u32(self.square)
        } else {
            serializer.collect_str(self)
        }
    }
}

/// Writes the variant's name in snake case, such as `bad_input`.
impl Serialize for ErrorKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(match self {
            Self::BadInput => "bad_input",
            Self::NoAnswer => "no_answer",
            Self::TooCostly => "too_costly",
            Self::Cancelled => "cancelled",
            Self::Io => "io",
            Self::Internal => "internal",
        })
    }
}

/// The coefficients of a polynomial as text, since they may be longer than a format's integers.
fn coefficients(polynomial: Vec<BigInt>) -> Vec<String> {
    polynomial.iter().map(BigInt::to_string).collect()
}

/// Writes the fields `finish`, `mean`, `variance` and `shortest`. The length of a race has the fields `mean`, `median`
/// and `finish` instead.
impl Serialize for Length {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let finish = existing(self.finish_chance())?.map(Decimal);
        let mean = existing(self.mean())?.map(Decimal);
        let mut fields =
            serializer.serialize_struct("Length", if self.is_of_race() { 3 } else { 4 })?;
        if self.is_of_race() {
            fields.serialize_field("mean", &mean)?;
            fields.serialize_field("median", &existing(self.median())?.flatten())?;
            fields.serialize_field("finish", &finish)?;
        } else {
            fields.serialize_field("finish", &finish)?;
            fields.serialize_field("mean", &mean)?;
            fields.serialize_field("variance", &existing(self.variance())?.map(Decimal))?;
            fields.serialize_field("shortest", &existing(self.minimum())?.flatten())?;
        }
        fields.end()
    }
}

/// Turns an error of the kind `NoAnswer` into `None`, and any other error into a serializer's error.
fn existing<T, E: Error>(answer: Result<T>) -> Result<Option<T>, E> {
    match answer {
        Err(error) if error.kind() == ErrorKind::NoAnswer => Ok(None),
        answer => answer.map(Some).map_err(E::custom),
    }
}

macro_rules! fields {
    ($($Type:ident$(<$State:ident>)? |$own:ident| { $($field:ident: $value:expr),* $(,)? })*) => {$(
        #[doc = concat!("Writes the fields", $(" `", stringify!($field), "`",)* ".")]
        impl$(<$State: Clone + Eq + Hash + Debug + Serialize>)? Serialize for $Type$(<$State>)? {
            fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
                let $own = self;
                let mut fields = serializer.serialize_struct(stringify!($Type), [$(stringify!($field)),*].len())?;
                $(fields.serialize_field(stringify!($field), &$value)?;)*
                fields.end()
            }
        }
    )*};
}

fields! {
    Enclosure |bounds| { lower: bounds.lower(), upper: bounds.upper() }
    Formula |formula| { numerator: coefficients(formula.numerator()), denominator: coefficients(formula.denominator()) }
    Race |race| {
        wins: decimals(race.wins()),
        outright: decimals(race.outright()),
        tie: Decimal(race.tie()),
        nobody: Decimal(race.nobody()),
    }
    Match |contest| { wins: contest.wins().map(Decimal), drawn: Decimal(contest.drawn()) }
    Change |change| { from: change.from, to: change.to, mean: existing(change.mean.as_ref().map(Figure::exact).transpose())?.flatten() }
    Matrix<S> |matrix| {
        rows: matrix.rows(),
        columns: matrix.columns(),
        entries: matrix.exact().row_iter().map(|row| row.iter().cloned().collect()).collect::<Vec<Vec<_>>>(),
    }
    Estimate |estimate| {
        estimate: estimate.value().to_f64(),
        standard_error: estimate.standard_error(),
        z: estimate.z(),
        interval: estimate.interval(),
    }
    ChiSquare |fit| { statistic: fit.statistic, degrees_of_freedom: fit.degrees_of_freedom, p_value: fit.p_value }
    Check |check| { wins: check.wins(), ties: check.ties(), turns: check.turns(), histogram: check.histogram() }
    MatchTally |tally| { matches: tally.matches(), wins: tally.wins(), drawn: tally.drawn(), cut_off: tally.cut_off() }
    Walks<S> |walks| { games: walks.games(), ends: walks.ends(), trapped: walks.trapped(), histogram: walks.histogram() }
    Remark |remark| { kind: remark.kind().to_string(), lines: remark.lines(), message: remark.message() }
}
