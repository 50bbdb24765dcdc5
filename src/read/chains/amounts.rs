//! Reads the cells of one column of rewards, which may have a currency sign, a decimal comma or thousands separators.

use super::settings::Settings;
use super::steps::Steps;
use crate::error::Result;
use crate::number::{Fraction, excerpt};
use crate::read::table::amounts::{Notation, check_one_currency};
use crate::read::text::{OnLine, unreadable};

/// The amount in each of the `cells`, which come with their lines, of the column `name` of a table of transitions.
pub fn amounts<'a>(
    name: &str,
    cells: impl Iterator<Item = (&'a str, usize)> + Clone,
    table: &mut Steps,
) -> Result<Vec<Fraction>> {
    let texts = cells.clone().map(|(cell, _)| cell);
    check_one_currency(texts.clone())?;
    let notation = Notation::of(texts)?;
    // Each cell is stored as a transition, so that rewards are parsed like probabilities.
    let mut parsed = Steps::new(&Settings::default(), &table.meter);
    if notation.decimal_mark.is_some() || table.has_decimal_point() {
        parsed.take_point_as_decimal();
    }
    let mut amounts = Vec::new();
    for (cell, line) in cells {
        if cell.is_empty() {
            table.remarks.assume([line], format!("took each empty `{}` for 0", excerpt(name)))?;
        } else {
            notation
                .plain(cell)
                .and_then(|plain| parsed.push_cell(amounts.len(), 0, &plain, line))
                .on_line(line)?;
        }
        if !parsed.polynomials.is_empty() {
            return Err(unreadable!(
                "the reward `{}` is not a number; if the p is a unit, remove it",
                excerpt(cell)
            )
            .on_line(line));
        }
        amounts.push(Fraction::default());
    }
    parsed.refuse_thousands()?;
    for cell in &parsed.steps {
        amounts[cell.from as usize] = parsed.chance(cell).fraction();
    }
    Ok(amounts)
}
