//! A figure prints as a fraction does. Printing cannot fail, so what is missing is said in the text.

use std::fmt;

use super::{Figure, USUAL_PLACES};
use crate::error::Result;
use crate::number::pad_number;

fn write(f: &mut fmt::Formatter<'_>, digits: Result<String>) -> fmt::Result {
    match digits {
        Ok(digits) => pad_number(f, &digits),
        Err(reason) => write!(f, "[{reason}]"),
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match f.precision() {
            Some(places) => self.decimal(places),
            None => match self.exact() {
                Err(refusal) if refusal.is_refusal() => {
                    self.decimal(USUAL_PLACES).map(|digits| format!("~{digits}"))
                }
                fraction => fraction.map(|fraction| fraction.to_string()),
            },
        };
        write(f, text)
    }
}

/// The same as `Display`.
impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The precision is the places after the point, as for a float: 12, unless it is given.
impl fmt::LowerExp for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.scientific(f.precision().unwrap_or(USUAL_PLACES) + 1);
        write(f, digits)
    }
}
