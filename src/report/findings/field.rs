//! The smallest parts of a report's findings.

use std::sync::{Arc, OnceLock};

use crate::error::Error;
use crate::number::Fraction;

/// An answer, or the reason that there is none.
#[derive(Clone, Debug)]
pub enum Field<T> {
    Value(T),
    Infinite,
    Undefined,
    /// It is past a limit. A [`Note`] says which.
    Refused,
}

impl<T> Field<T> {
    pub fn or_undefined(value: Option<T>) -> Self {
        value.map_or(Self::Undefined, Self::Value)
    }

    pub fn value(&self) -> Option<&T> {
        match self {
            Self::Value(value) => Some(value),
            _ => None,
        }
    }

    pub fn and_then<U>(self, next: impl FnOnce(T) -> Field<U>) -> Field<U> {
        match self {
            Self::Value(value) => next(value),
            Self::Infinite => Field::Infinite,
            Self::Undefined => Field::Undefined,
            Self::Refused => Field::Refused,
        }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Field<U> {
        self.and_then(|value| Field::Value(convert(value)))
    }
}

/// Proved digits, with their fraction if that is to be shown.
#[derive(Clone, Debug)]
pub struct Number {
    pub decimal: String,
    /// It is filled in once all digits of the report are known.
    pub(super) fraction: Arc<OnceLock<Fraction>>,
    /// For people, its first digits with an exponent, if it is not 0 but rounds to 0.
    pub(super) tiny: Arc<OnceLock<String>>,
}

impl Number {
    pub fn certified(decimal: String) -> Self {
        Self { decimal, fraction: Arc::default(), tiny: Arc::default() }
    }

    pub fn fraction(&self) -> Option<&Fraction> {
        self.fraction.get()
    }

    pub fn tiny(&self) -> Option<&String> {
        self.tiny.get()
    }

    pub fn basis(&self) -> Basis {
        if self.fraction().is_some() { Basis::Exact } else { Basis::Certified }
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

/// Why the field at `path` in the JSON was refused.
#[derive(Clone, Debug)]
pub struct Note {
    pub path: String,
    pub reason: Error,
}

impl Field<Number> {
    /// Sorts by the decimal, with a field that has none last.
    pub fn sort_key(&self) -> (bool, Option<Fraction>) {
        let decimal = self.value().and_then(|number| number.decimal.parse().ok());
        (decimal.is_none(), decimal)
    }
}
