//! Formatting of figures, which print like fractions. Formatting cannot return an error, so a failure is shown in the
//! text.

use std::fmt;

use super::{Figure, USUAL_PLACES};
use crate::budget::{Budget, Meter, Work};
use crate::error::Result;
use crate::number::{excerpt, pad_number};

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

/// Prints quickly, and on one short line.
///
/// The text is the fraction if that is short and cheap to compute. Otherwise it is `~` and twelve decimal places if
/// those are cheap, and otherwise `<not yet computed>`. With a precision, as in `{:.4?}`, the decimal is computed in
/// full, as for `Display`.
impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// About a millisecond in an optimised build.
        const WORK: Work = Work(1_000_000);
        const MOST_BITS: usize = 128;
        if f.precision().is_some() {
            return fmt::Display::fmt(self, f);
        }
        // This meter is not the figure's own, so printing uses up none of the caller's budget.
        let meter = Meter::new(&Budget::new(), "the digits");
        if let Ok(Some(fraction)) = meter.attempt(WORK, |meter| self.exact_within(meter))
            && fraction.bits() <= MOST_BITS
        {
            return pad_number(f, &fraction.to_string());
        }
        match meter.attempt(WORK, |meter| self.decimal_within(USUAL_PLACES, meter)) {
            Ok(Some(digits)) => pad_number(f, &format!("~{}", excerpt(&digits))),
            Ok(None) => f.pad("<not yet computed>"),
            Err(reason) => write!(f, "[{reason}]"),
        }
    }
}

/// Prints in scientific notation. As for a float, the precision is the number of digits after the point. The default
/// is 12.
impl fmt::LowerExp for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.scientific(f.precision().unwrap_or(USUAL_PLACES) + 1);
        write(f, digits)
    }
}
