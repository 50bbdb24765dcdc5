//! Files whose probabilities depend on a parameter `p`.

use super::steps::Steps;
use crate::chain::{Names, check_rows};
use crate::error::{Error, Result};
use crate::model::Parametric;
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
    if !rows.iter().flat_map(Row::filled).any(|(_, cell)| subtracts_p(cell)) {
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

/// Checks the probabilities for every `p`, and evaluates the transitions at the given `p`, or else at 1/2. Returns the
/// parametric chain, or `None` if no probability depends on `p`.
pub fn settle(states: &Names<String>, steps: &mut Steps) -> Result<Option<Parametric>> {
    let settings = steps.settings.clone();
    if steps.polynomials.is_empty() {
        return if settings.p.is_some() {
            Err(unreadable!("p has a value, but no probability depends on it"))
        } else {
            Ok(None)
        };
    }
    if settings.normalize || settings.aim.is_some() {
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
    let mut rows = vec![Vec::new(); states.len()];
    for step in &steps.steps {
        rows[step.from as usize].push((step.to as usize, steps.polynomial(step)));
    }
    check_rows(states.all(), &rows, &steps.meter)?;
    let p = match settings.p {
        Some(p) => p,
        None if settings.formulas => Fraction::new(1, 2)?,
        None => {
            let fault = unreadable!("the probabilities depend on p");
            return Err(fault.settled_by("to give it a value", "p"));
        }
    };
    check_parameter(&p)?;
    steps.substitute(&p)?;
    Ok(Some(Parametric::new(rows, 0)))
}
