//! Detects, from their values, rows and columns that hold totals or other data and are not states. Floats are used only
//! to decide whether to return an error.

use super::steps::Steps;
use crate::error::{Result, listed};
use crate::number::excerpt;
use crate::read::text::unreadable;

/// Whether two sums agree to within the rounding of a printed table.
pub fn is_about(found: f64, expected: f64) -> bool {
    const TOLERANCE: f64 = 0.015;
    (found - expected).abs() <= TOLERANCE * expected
}

/// Returns 1 or 100 if all non-zero sums are close to that number.
pub fn common_whole(sums: &[f64]) -> Option<f64> {
    const NOTHING: f64 = 1e-9;
    let mut filled = sums.iter().filter(|sum| sum.abs() > NOTHING).peekable();
    filled.peek()?;
    [1.0, 100.0].into_iter().find(|&whole| filled.clone().all(|&sum| is_about(sum, whole)))
}

/// Returns an error if some state seems to be a row or column of totals, sizes or costs. The first `sources` of the
/// `states` have a row. `has_totals` says that a column was named as totals, so no other totals are looked for.
pub fn refuse_unnamed(
    states: &[String],
    sources: usize,
    has_totals: bool,
    steps: &Steps,
) -> Result<()> {
    // The rows of a chain in `p` are checked exactly, as polynomials.
    if !steps.polynomials.is_empty() {
        return Ok(());
    }
    let [row_sums, column_sums] = steps.sums(states.len());
    if common_whole(&row_sums).is_some() {
        return Ok(());
    }
    let suspects = beside_chances(sources, &row_sums, steps).or_else(|| {
        total(sources, [&row_sums, &column_sums], steps)
            .filter(|_| !has_totals)
            .map(|state| vec![state])
    });
    let Some(suspects) = suspects else { return Ok(()) };
    let names: Vec<String> =
        suspects.into_iter().map(|state| format!("`{}`", excerpt(&states[state]))).collect();
    Err(unreadable!(
        "{} may hold totals, sizes or costs, which are no state; remove what does, and give each absorbing state a row of zeros",
        listed(&names)
    ))
}

/// Finds columns with no row of their own, without which every row would sum to 1 or to 100. It tries the last few such
/// columns, then the first few, and then each one alone.
fn beside_chances(sources: usize, row_sums: &[f64], steps: &Steps) -> Option<Vec<usize>> {
    let mut columns = vec![Vec::new(); row_sums.len() - sources];
    let mut has_fractions = false;
    for step in &steps.steps {
        let value = steps.value(step);
        has_fractions |= value.fract() != 0.0;
        if let Some(column) = (step.to as usize).checked_sub(sources) {
            columns[column].push((step.from as usize, value));
        }
    }
    let search = |order: Vec<usize>| {
        let mut sums = row_sums[..sources].to_vec();
        let last = order.iter().position(|&column| {
            columns[column].iter().for_each(|&(row, value)| sums[row] -= value);
            // Whole-number counts may sum to 1 by coincidence.
            common_whole(&sums).is_some_and(|whole| has_fractions || whole > 1.0)
        })?;
        Some(order[..=last].iter().map(|column| sources + column).collect())
    };
    let all = 0..columns.len();
    search(all.clone().rev().collect())
        .or_else(|| search(all.clone().collect()))
        .or_else(|| all.clone().find_map(|column| search(vec![column])))
}

/// Finds a state that looks like a total: its column holds half of each row's sum, or its row holds half of each
/// column's sum.
fn total(sources: usize, [row_sums, column_sums]: [&[f64]; 2], steps: &Steps) -> Option<usize> {
    let filled = |sums: &[f64]| sums.iter().filter(|&&sum| sum > 0.0).count();
    let [rows, columns] = [filled(row_sums), filled(column_sums)];
    let mut halves_of_rows = vec![0; row_sums.len()];
    let mut halves_of_columns = vec![0; row_sums.len()];
    for step in &steps.steps {
        let [from, to] = [step.from as usize, step.to as usize];
        halves_of_rows[to] += usize::from(is_about(2.0 * steps.value(step), row_sums[from]));
        halves_of_columns[from] += usize::from(is_about(2.0 * steps.value(step), column_sums[to]));
    }
    let is_total = |&state: &usize| {
        let is_in_column = halves_of_rows[state] == rows;
        let is_in_row = halves_of_columns[state] == columns && rows > 2;
        if state >= sources {
            is_in_column
        } else {
            is_in_row && (is_in_column || column_sums[state] == 0.0)
        }
    };
    (0..row_sums.len()).find(is_total).filter(|_| rows >= 2 && columns >= 3)
}
