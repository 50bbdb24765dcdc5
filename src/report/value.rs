//! The individual values of a report: a figure with its certified decimal, or the reason that it is missing.

use std::sync::{Arc, OnceLock};

use crate::error::Error;
use crate::figure::{Figure, USUAL_PLACES};
use crate::number::Fraction;

/// Why a result has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    Infinite,
    Undefined,
    /// The result exceeded a limit, and a note says which.
    Refused,
}

pub type Field<T> = Result<T, Missing>;
pub type Value = Field<Arc<Number>>;

/// A certified decimal, with its fraction if that is to be shown.
pub struct Number {
    pub figure: Figure,
    pub decimal: String,
    /// The exact fraction, which is filled in once all the decimals of the report are known.
    pub fraction: OnceLock<Fraction>,
    /// The number in scientific notation, if it is not 0 but rounds to 0. Only the formats for people use it.
    pub tiny: OnceLock<String>,
}

impl Number {
    pub fn new(figure: &Figure, decimal: String) -> Arc<Self> {
        Arc::new(Self {
            figure: figure.clone(),
            decimal,
            fraction: OnceLock::new(),
            tiny: OnceLock::new(),
        })
    }

    pub fn basis(&self) -> Basis {
        if self.fraction.get().is_some() { Basis::Exact } else { Basis::Certified }
    }

    pub fn rounds_to_zero(&self) -> bool {
        !self.decimal.contains(|digit: char| matches!(digit, '1'..='9'))
    }
}

/// Why a figure can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Exact,
    Certified,
    Simulated,
}

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Certified => "certified",
            Self::Simulated => "simulated",
        }
    }
}

/// Why a sentence is left out of the report.
pub enum Unsaid {
    /// A value that the sentence quotes is missing from the report.
    Missing,
    Failed(Error),
}

impl From<Missing> for Unsaid {
    fn from(_: Missing) -> Self {
        Self::Missing
    }
}

impl From<Error> for Unsaid {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub type Said<T = String> = Result<T, Unsaid>;

/// Formats a recorded value for a sentence. Sentences quote the recorded values, so they cannot disagree with the
/// tables.
pub trait Quote {
    fn figure(&self) -> Said<&Figure>;

    fn rounded(&self, places: usize) -> Said {
        Ok(self.figure()?.decimal(places)?)
    }

    /// A probability as a percentage, which is never rounded to 0 or to 100.
    fn percent(&self) -> Said {
        Ok(self.figure()?.percent_in_words(2)?)
    }

    /// The value rounded to the default number of places. Sentences compare values by this.
    fn rank(&self) -> Said<Fraction> {
        Ok(self.rounded(USUAL_PLACES)?.parse().expect("a decimal reads as a fraction"))
    }
}

impl Quote for Value {
    fn figure(&self) -> Said<&Figure> {
        self.as_ref().map(|number| &number.figure).map_err(|_| Unsaid::Missing)
    }
}

/// The index of the value that is above all the others, if there is one.
pub fn sole_greatest(values: &[Value]) -> Said<Option<usize>> {
    let ranks = values.iter().map(Quote::rank).collect::<Said<Vec<Fraction>>>()?;
    let greatest = ranks.iter().max();
    let mut indices = (0..ranks.len()).filter(|&index| Some(&ranks[index]) == greatest);
    Ok(indices.next().filter(|_| indices.next().is_none()))
}

/// Describes the range of the values, as in `is 2.0` or `ranges from 1.0 to 3.0`. `words` formats each bound.
pub fn range(values: &[Value], words: impl Fn(&Value) -> Said) -> Said {
    let ranks = values.iter().map(Quote::rank).collect::<Said<Vec<Fraction>>>()?;
    let ranked = || ranks.iter().zip(values);
    let least = words(ranked().min_by_key(|(rank, _)| *rank).ok_or(Missing::Undefined)?.1)?;
    let greatest = words(ranked().max_by_key(|(rank, _)| *rank).ok_or(Missing::Undefined)?.1)?;
    Ok(if least == greatest {
        format!("is {least}")
    } else {
        format!("ranges from {least} to {greatest}")
    })
}

/// Orders values by the decimals that are shown, with missing values last.
pub fn sort_key(value: &Value) -> (bool, Option<Fraction>) {
    (value.is_err(), value.as_ref().ok().and_then(|number| number.decimal.parse().ok()))
}
