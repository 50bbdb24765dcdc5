//! serde's `Serialize` for results. Those that are computed on demand are computed here, within their budgets.

use std::fmt::Debug;

use serde::ser::{Error, Serialize, SerializeStruct, Serializer};

use crate::analysis::{Change, Check, ChiSquare, Estimate, Walks};
use crate::chain::{Length, Matrix};
use crate::error::{ErrorKind, Result};
use crate::figure::{Enclosure, Figure};
use crate::race::{Match, Race, RaceLength};
use crate::read::Remark;
use crate::simulate::MatchTally;

const PLACES: usize = 12;

/// Writes the decimal to 12 places, as text.
impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.decimal(PLACES).map_err(S::Error::custom)?)
    }
}

/// `None` for a figure that does not exist.
fn existing<T, E: Error>(answer: Result<T>) -> Result<Option<T>, E> {
    match answer {
        Err(error) if error.kind() == ErrorKind::NoAnswer => Ok(None),
        answer => answer.map(Some).map_err(E::custom),
    }
}

macro_rules! fields {
    ($($Type:ident$(<$State:ident>)? |$own:ident| { $($field:ident: $value:expr),* $(,)? })*) => {$(
        #[doc = concat!("Writes the fields", $(" `", stringify!($field), "`",)* ".")]
        impl$(<$State: Clone + PartialEq + Debug + Serialize>)? Serialize for $Type$(<$State>)? {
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
    Length |length| {
        finish: length.figures().finish_chance(),
        mean: existing(length.figures().mean())?,
        variance: existing(length.figures().variance())?,
        shortest: length.shortest(),
    }
    Race |race| { wins: race.wins(), outright: race.outright(), tie: race.tie(), nobody: race.nobody() }
    RaceLength |length| { mean: existing(length.mean())?, median: existing(length.median())?.flatten(), finish: length.finish_chance() }
    Match |contest| { wins: contest.wins(), drawn: contest.drawn() }
    Change |change| { from: change.from, to: change.to, mean: change.mean }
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
