//! The smallest parts of a report's findings.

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

/// Proved digits, with the fraction that they come from if that is to be shown.
#[derive(Clone, Debug)]
pub struct Number {
    pub decimal: String,
    pub fraction: Option<Fraction>,
    /// For people, its first digits with an exponent, if it is not 0 but rounds to 0.
    pub tiny: Option<String>,
}

impl Number {
    pub fn certified(decimal: String) -> Self {
        Self { decimal, fraction: None, tiny: None }
    }

    pub fn basis(&self) -> Basis {
        if self.fraction.is_some() { Basis::Exact } else { Basis::Certified }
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
    pub reason: String,
}

/// The place of the chance whose decimal is above every other's, if all are known and one is.
pub fn sole_greatest<'a>(chances: impl Iterator<Item = &'a Field<Number>>) -> Option<usize> {
    // Chances have one whole digit and the same places, so their texts are in their order.
    let decimals: Vec<&str> =
        chances.map(|chance| Some(&chance.value()?.decimal[..])).collect::<Option<_>>()?;
    let greatest = decimals.iter().max()?;
    let places: Vec<usize> =
        (0..decimals.len()).filter(|&place| decimals[place] == *greatest).collect();
    if let [sole] = places[..] { Some(sole) } else { None }
}
