//! The names of a chain's traps (states that cannot reach an absorbing state), kept for the error that lists them.

use std::fmt::{Debug, Write};
use std::sync::Arc;

use crate::error::Error;
use crate::model::TransientPart;

/// A compact list of trap names. A chain may have millions of traps, and their names are seldom needed.
#[derive(Debug)]
pub(crate) enum TrapNames {
    /// The names are concatenated in `text`, and `ends` holds the byte offset at which each name ends.
    Written { text: String, ends: Vec<usize> },
    /// Each state's name is a string that holds its index plus `first`.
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
