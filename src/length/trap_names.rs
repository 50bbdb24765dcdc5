//! The names of a chain's traps, kept for the error that lists them.

use std::fmt::{Debug, Write};
use std::sync::Arc;

use crate::error::Error;
use crate::model::TransientPart;

/// A chain may have millions, and they are seldom wanted.
#[derive(Debug)]
pub(crate) enum TrapNames {
    /// They share one text, and each name ends at its place in `ends`.
    Written { text: String, ends: Vec<usize> },
    /// The states are texts of numbers that count from `first`.
    Numbered { first: usize, part: Arc<TransientPart> },
}

impl Default for TrapNames {
    fn default() -> Self {
        Self::Written { text: String::new(), ends: Vec::new() }
    }
}

impl TrapNames {
    pub fn of(traps: impl Iterator<Item = impl Debug>) -> Self {
        let mut text = String::new();
        let mut ends = Vec::new();
        for trap in traps {
            write!(text, "{trap:?}").expect("a `Debug` text can be written to memory");
            ends.push(text.len());
        }
        Self::Written { text, ends }
    }

    pub fn may_never_end(&self) -> Error {
        let traps = match self {
            Self::Written { text, ends } => {
                let starts = std::iter::once(&0).chain(ends);
                starts.zip(ends).map(|(&start, &end)| text[start..end].to_owned()).collect()
            }
            Self::Numbered { first, part } => {
                part.traps.iter().map(|trap| format!("\"{}\"", first + trap)).collect()
            }
        };
        Error::MayNeverEnd { traps }
    }
}
