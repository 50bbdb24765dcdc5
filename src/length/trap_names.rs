//! The names of a chain's traps, kept for the error that lists them.

use std::fmt::{Debug, Write};

use crate::error::Error;

/// A chain may have millions, and they are seldom wanted, so they share one text.
#[derive(Debug, Default)]
pub(crate) struct TrapNames {
    text: String,
    /// Where each name ends.
    ends: Vec<usize>,
}

impl TrapNames {
    pub fn of(traps: impl Iterator<Item = impl Debug>) -> Self {
        let mut names = Self::default();
        for trap in traps {
            write!(names.text, "{trap:?}").expect("a `Debug` text can be written to memory");
            names.ends.push(names.text.len());
        }
        names
    }

    pub fn may_never_end(&self) -> Error {
        let starts = std::iter::once(&0).chain(&self.ends);
        let traps = starts.zip(&self.ends).map(|(&start, &end)| self.text[start..end].to_owned());
        Error::MayNeverEnd { traps: traps.collect() }
    }
}
