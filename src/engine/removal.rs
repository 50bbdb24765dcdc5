//! The probability of reaching a target without entering a state, for all states at once.
//!
//! Let `N` be the fundamental matrix, `v` the expected visits from the start, and `h` the probability of arriving.
//! The chain enters the state `j` with probability `v[j] / N[j][j]`, and then arrives with probability `h[j]`.
//! Each of `v` and `h` takes one solve. `N[j][j]` depends only on the strongly connected component of `j`, so the
//! diagonal of `N` takes one dense inverse for each component.

use std::sync::Arc;

use dashu_int::UBig;

use super::certified::states::visits_to_rows;
use super::values::{Values, Worth};
use crate::algebra::{fundamental_matrix, product_work};
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::Sparse;
use crate::model::TransientPart;
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::fixed_matrix::FixedMatrix;
use crate::proof::inverse::{CheckedInverse, DENSE, transposed, whole};

/// The precision of the solves. A dense inverse in floats gives no more than this.
const BITS: usize = 64;

/// Bounds on the probability of arriving, and on that of arriving by way of each state of a transient part.
pub struct Arrivals {
    pub total: Interval,
    /// An entry for each row of the part.
    pub through: Vec<Interval>,
}

impl Arrivals {
    /// Returns `None` if the inverses would cost more than a solve for each state, or exceed the budget, or if floats
    /// are too imprecise for them.
    pub fn of(part: &Arc<TransientPart>, meter: &Meter) -> Result<Option<Self>> {
        let Some(diagonal) = fundamental_diagonal(part, meter)? else { return Ok(None) };
        meter.charge(Work::CALL * 100 * part.rows(), integer_bytes(8 * part.rows(), BITS))?;
        let start = &part.region.start;
        let states: Vec<usize> = part.states().iter().copied().chain(start.states()).collect();
        let worth = Worth::Arriving(part.region.is_target.to_vec());
        let mut arriving =
            Values { part: Arc::clone(part), worth }.certified(&states, BITS, meter)?;
        let total = start.enclose(arriving.split_off(part.rows()), BITS);
        let visits = visits_to_rows(part, &Vec::from_iter(0..part.rows()), BITS, meter)?;
        let through = |row: usize| (&visits[row] * &arriving[row]).checked_div(&diagonal[row]);
        let through: Option<Vec<Interval>> = (0..part.rows()).map(through).collect();
        Ok(through.map(|through| Self { total, through }))
    }
}

/// Bounds on `N[j][j]` for each row of the part, or `None` as for [`Arrivals::of`].
fn fundamental_diagonal(part: &TransientPart, meter: &Meter) -> Result<Option<Vec<Interval>>> {
    /// The number of dense matrices that are held at once.
    const MATRICES: u64 = 7;
    /// One certified solve takes about this much work for each state and transition.
    const SOLVE_WORK: Work = Work(200);
    let weights = part.weights();
    let components = weights.components();
    let mut work = Work::NONE;
    let mut largest = 0;
    for rows in components.members() {
        let entries = rows.iter().map(|&row| weights.graph().edges(row as usize).len()).sum();
        work = work + product_work(rows.len()) + checking_work(rows.len(), entries);
        largest = largest.max(rows.len() as u64);
    }
    let dense_bytes = largest.saturating_pow(2).saturating_mul(MATRICES * size_of::<f64>() as u64);
    let bytes = dense_bytes.saturating_add(32 * weights.entries() as u64);
    let solves_work = SOLVE_WORK * (weights.entries() + part.rows()) * part.rows();
    if work > solves_work || meter.expect(work, bytes).is_err() {
        return Ok(None);
    }

    let mut rows: Vec<usize> = components.nodes.iter().map(|&row| row as usize).collect();
    // In increasing order, the entries of a component's rows stay sorted.
    components.ranges().for_each(|places| rows[places].sort_unstable());
    let ordered = weights.submatrix(&rows);
    let totals: Vec<UBig> = rows.iter().map(|&row| part.totals()[row].clone()).collect();
    let mut diagonal = vec![Interval::integer(1, 0); rows.len()];
    for places in components.ranges() {
        let block = ordered.diagonal_block(places.clone());
        let Some(own) = component_diagonal(&block, &totals[places.clone()], meter)? else {
            return Ok(None);
        };
        for (&row, entry) in rows[places].iter().zip(own) {
            diagonal[row] = entry;
        }
    }
    Ok(Some(diagonal))
}

/// Bounds on the diagonal of one component's fundamental matrix, or `None` if floats are too imprecise for it.
fn component_diagonal(
    weights: &Sparse,
    totals: &[UBig],
    meter: &Meter,
) -> Result<Option<Vec<Interval>>> {
    let size = totals.len();
    meter.spend(checking_work(size, weights.entries()))?;
    if let [total] = totals {
        let moving = total - weights.diagonal(0).unwrap_or(&UBig::ZERO);
        return Ok(Some(vec![Interval::of(&Fraction::reduced(total.clone(), moving), BITS)]));
    }
    let chances = FixedMatrix::new(weights, totals, &1.into());
    let inverse = fundamental_matrix(transposed(&chances, size, whole), meter)?;
    let checked = CheckedInverse::new(&chances, weights.entries(), inverse);
    Ok(checked.map(|checked| (0..size).map(|row| checked.diagonal(row)).collect()))
}

/// The work of converting a component to floats, and of checking its inverse.
fn checking_work(size: usize, entries: usize) -> Work {
    let dense_products = product_work(size) * 3;
    let sparse_products = dense_products * (DENSE * entries / size + 1) / size as u64;
    let passes = Work::words(size) * size * 20 + Work::words(entries) * 60;
    dense_products.min(sparse_products) + passes + Work::CALL * 10
}
