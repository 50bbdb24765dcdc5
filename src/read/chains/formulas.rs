//! Files whose probabilities depend on a parameter `p`.

use super::steps::Steps;
use crate::chain::ValidRange;
use crate::chain::{Names, check_rows};
use crate::error::{Error, Result};
use crate::model::Parametric;
use crate::model::Start;
use crate::number::Fraction;
use crate::polynomial::check_parameter;
use crate::read::numbers::{FORMULA_MARK, is_in_p};
use crate::read::sheet::Row;
use crate::read::text::unreadable;

/// Marks the polynomials in a matrix as probabilities. A cell such as `p` or `2p` could also be the name of a state. So
/// nothing is marked unless some cell subtracts `p`, as `1-p` does. Every matrix in `p` needs such a cell.
pub fn mark(rows: &mut [Row]) {
    let subtracts_p = |cell: &str| {
        cell.split_once(['-', '−']).is_some_and(|(_, rest)| rest.contains(['p', 'P']))
            && is_in_p(cell)
    };
    let with_p = rows.iter().filter(|row| row.contains_either(*b"pP"));
    if !with_p.flat_map(Row::filled).any(|(_, cell)| subtracts_p(cell)) {
        return;
    }
    for row in rows {
        let marked = |cell: &str| {
            if is_in_p(cell) {
                format!("{FORMULA_MARK}{}", cell.replace(',', "."))
            } else {
                cell.into()
            }
        };
        let cells: Vec<String> = (0..row.width()).map(|column| marked(row.cell(column))).collect();
        *row = Row::new(row.line, cells.iter().map(String::as_str));
    }
}

/// A chain in `p`, before its start and its targets are known.
pub struct InP {
    pub chain: Parametric,
    /// The values of `p` at which the chain is valid. They are found only if `p` has no value.
    pub range: Option<ValidRange>,
}

/// If some probability depends on `p`, gives `p` a value in the `steps`, and returns the chain in `p`. Unless the
/// caller has chosen a value, it is one inside the valid range.
pub fn settle(states: &Names<String>, steps: &mut Steps) -> Result<Option<InP>> {
    /// The memory for one transition's polynomial, in all the forms that are held at once.
    const STEP_BYTES: u64 = 550;
    let settings = steps.settings.clone();
    if steps.polynomials.is_empty() {
        return Ok(None);
    }
    if settings.normalize || settings.expects_actions() {
        return Err(Error::Incompatible(
            "probabilities that depend on p",
            "normalizing, or an aim",
        ));
    }
    if states.all().iter().any(|state| state.starts_with(FORMULA_MARK)) {
        return Err(unreadable!(
            "a state of a matrix in p has a name that could be a probability; rename it"
        ));
    }
    steps.meter.room_for(STEP_BYTES * steps.steps.len() as u64)?;
    let mut rows = vec![Vec::new(); states.len()];
    for step in &steps.steps {
        rows[step.from as usize].push((step.to as usize, steps.polynomial(step)));
    }
    let (p, range) = match settings.p {
        Some(p) => (p, None),
        None if settings.formulas => {
            let range =
                check_rows(states.all(), &rows, &steps.meter).map_err(|error| match error {
                    Error::NoValidRange { .. } => {
                        error.settled_by("for the chain at one value of p", "p")
                    }
                    error => error,
                })?;
            (range.sample(&Fraction::new(1, 2)?), Some(range))
        }
        None => {
            let fault = unreadable!("the probabilities depend on p");
            return Err(fault.settled_by("to give it a value", "p"));
        }
    };
    check_parameter(&p)?;
    steps.substitute(&p)?;
    Ok(Some(InP { chain: Parametric::new(rows, Start::at(0)), range }))
}
