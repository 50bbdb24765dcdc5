//! The diagonal of the fundamental matrix `N`: the expected visits to each state, for a path that starts there.
//!
//! A path that returns to a state stays within that state's strongly connected component. So the diagonal takes one
//! dense inverse in floats for each component. Where that is too imprecise, an entry takes a solve on its component.

use std::sync::Arc;

use dashu_int::UBig;

use crate::algebra::{Equations, Question, fundamental_matrix, product_work, unit_side};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::Sparse;
use crate::model::TransientPart;
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::fixed_matrix::FixedMatrix;
use crate::proof::inverse::{CheckedInverse, DENSE, transposed, whole};
use crate::threads::Memo;

/// The precision of a solve. A dense inverse in floats gives no more than this.
pub const BITS: usize = 64;

/// An entry for each row of a transient part.
pub struct Diagonal(Vec<Entry>);

enum Entry {
    /// The state is a component by itself.
    Alone(Interval),
    Shared {
        component: Arc<Equations>,
        /// The state's row within its component.
        own_row: usize,
        by_inverse: Option<Interval>,
        by_solve: Memo<Interval>,
    },
}

impl Diagonal {
    /// Returns `None` if the inverses would cost more than a solve for each state, or exceed the budget.
    pub fn of(part: &TransientPart, meter: &Meter) -> Result<Option<Self>> {
        /// One certified solve takes about this much work for each state and transition.
        const SOLVE_WORK: Work = Work(200);
        let weights = part.weights();
        let (work, dense_bytes) = cost_of_inverses(weights);
        let kept_bytes = 2 * part.bytes() + (size_of::<Entry>() * part.rows()) as u64;
        let solves_work = SOLVE_WORK * (weights.entries() + part.rows()) * part.rows();
        if work > solves_work || meter.expect(work, dense_bytes.saturating_add(kept_bytes)).is_err()
        {
            return Ok(None);
        }
        meter.reserve(kept_bytes)?;

        let components = weights.components();
        let mut rows: Vec<usize> = components.nodes.iter().map(|&row| row as usize).collect();
        // In increasing order, the entries of a component's rows stay sorted.
        components.ranges().for_each(|places| rows[places].sort_unstable());
        let ordered = weights.submatrix(&rows);
        let mut entries = Vec::new();
        entries.resize_with(rows.len(), || Entry::Alone(Interval::integer(1, 0)));
        for places in components.ranges() {
            let own_rows = &rows[places.clone()];
            let totals = own_rows.iter().map(|&row| part.totals()[row].clone()).collect();
            let component = Equations::new(ordered.diagonal_block(places).into(), totals);
            for (&row, entry) in own_rows.iter().zip(entries_of(component, meter)?) {
                entries[row] = entry;
            }
        }
        Ok(Some(Self(entries)))
    }

    /// Bounds that are already known, or `None` if the component is too stiff for an inverse in floats.
    pub fn by_inverse(&self, row: usize) -> Option<&Interval> {
        match &self.0[row] {
            Entry::Alone(bounds) => Some(bounds),
            Entry::Shared { by_inverse, .. } => by_inverse.as_ref(),
        }
    }

    /// Bounds about `2^-BITS` wide.
    pub fn by_solve(&self, row: usize, meter: &Meter) -> Result<&Interval> {
        match &self.0[row] {
            Entry::Alone(bounds) => Ok(bounds),
            Entry::Shared { component, own_row, by_solve, .. } => by_solve.get_or_try(|| {
                let side = unit_side(&component.totals, *own_row);
                Ok(component.enclose(Question::once(&side, &[*own_row]), BITS, meter)?.remove(0))
            }),
        }
    }
}

fn entries_of(component: Equations, meter: &Meter) -> Result<Vec<Entry>> {
    let Equations { weights, totals, .. } = &component;
    let size = totals.len();
    meter.spend(checking_work(size, weights.entries()))?;
    if let [total] = &totals[..] {
        let moving = total - weights.diagonal(0).unwrap_or(&UBig::ZERO);
        let visits = Fraction::reduced(total.clone(), moving);
        return Ok(vec![Entry::Alone(Interval::of(&visits, BITS))]);
    }
    let chances = FixedMatrix::new(weights, totals, &1.into());
    let inverse = fundamental_matrix(transposed(&chances, size, whole), meter)?;
    let checked = CheckedInverse::new(&chances, weights.entries(), inverse);
    let component = Arc::new(component);
    let entry = |own_row: usize| Entry::Shared {
        component: Arc::clone(&component),
        own_row,
        by_inverse: checked.as_ref().map(|checked| checked.diagonal(own_row)),
        by_solve: Memo::default(),
    };
    Ok((0..size).map(entry).collect())
}

/// The work of inverting every component, and the memory for the largest.
fn cost_of_inverses(weights: &Sparse) -> (Work, u64) {
    /// The number of dense matrices that are held at once.
    const MATRICES: usize = 7;
    /// The memory for a probability in fixed point, with room for a copy of the entry.
    const ENTRY_BYTES: u64 = 32;
    let mut work = Work::NONE;
    let mut most_bytes = 0;
    for rows in weights.components().members() {
        let size = rows.len();
        let entries = rows.iter().map(|&row| weights.graph().edges(row as usize).len()).sum();
        work = work + product_work(size) + checking_work(size, entries);
        let dense_bytes = (size as u64).pow(2).saturating_mul((MATRICES * size_of::<f64>()) as u64);
        most_bytes = dense_bytes.saturating_add(ENTRY_BYTES * entries as u64).max(most_bytes);
    }
    (work, most_bytes)
}

/// The work of converting a component to floats, and of checking its inverse.
fn checking_work(size: usize, entries: usize) -> Work {
    let dense_products = product_work(size) * 3;
    let sparse_products = dense_products * (DENSE * entries / size + 1) / size as u64;
    let passes = Work::words(size) * size * 20 + Work::words(entries) * 60;
    dense_products.min(sparse_products) + passes + Work::CALL * 10
}
