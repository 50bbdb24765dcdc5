//! Files whose chances depend on `p`.

use super::steps::Steps;
use crate::chain::{Names, check_rows};
use crate::error::{Error, Result};
use crate::model::Parametric;
use crate::number::Fraction;
use crate::polynomial::check_parameter;
use crate::read::numbers::{FORMULA_MARK, is_in_p};
use crate::read::sheet::Row;
use crate::read::text::unreadable;

/// Marks the polynomials of a matrix as chances. A cell such as `p` or `2p` could as well name a state,
/// so it takes a cell such as `1-p`, which any matrix in `p` must have, to show that they do not.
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

/// Checks the probabilities for every `p`, and gives the steps their values at one `p`. Returns the
/// parametric chain, or `None` if no probability depends on `p`.
pub fn settle(states: &Names<String>, steps: &mut Steps) -> Result<Option<Parametric>> {
    let settings = steps.settings.clone();
    if steps.polynomials.is_empty() {
        return if settings.p.is_some() {
            Err(unreadable!("p has a value, but no chance depends on it"))
        } else {
            Ok(None)
        };
    }
    if settings.normalize || settings.aim.is_some() {
        return Err(Error::Incompatible("chances in p", "normalizing, or an aim"));
    }
    if states.all().iter().any(|state| state.starts_with(FORMULA_MARK)) {
        return Err(unreadable!(
            "a state of a matrix in p has a name that could be a chance; rename it"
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
            let fault = unreadable!("the chances depend on p");
            return Err(fault.settled_by("to give it a value", "p"));
        }
    };
    check_parameter(&p)?;
    steps.substitute(&p)?;
    Ok(Some(Parametric::new(rows, 0)))
}
