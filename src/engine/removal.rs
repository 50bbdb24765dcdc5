//! The probability of reaching a target without entering a state, for all states at once, from one inverse matrix.
//!
//! Let `N` be the fundamental matrix, `v` the expected visits from the start, and `h` the probability of arriving.
//! The chain enters the state `j` with probability `v[j] / N[j][j]`, and then arrives with probability `h[j]`.

use crate::algebra::{fundamental_matrix, product_work};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::model::TransientPart;
use crate::proof::Interval;
use crate::proof::fixed_matrix::FixedMatrix;
use crate::proof::inverse::{CheckedInverse, DENSE, transposed, whole};

/// Bounds on the probability of arriving, and on that of arriving by way of each state of a transient part.
pub struct Arrivals {
    pub total: Interval,
    /// An entry for each row of the part.
    pub through: Vec<Interval>,
}

impl Arrivals {
    /// Returns `None` if the inverse would cost more than a solve for each state, or exceed the budget, or if floats are
    /// too imprecise for it.
    pub fn of(part: &TransientPart, meter: &Meter) -> Result<Option<Self>> {
        /// The number of dense matrices that are held at once.
        const MATRICES: usize = 7;
        /// One certified solve takes about this much work for each state and transition.
        const SOLVE_WORK: Work = Work(200);
        let size = part.rows() + 2;
        let entries = part.region.chain.weights.entries();
        let checking = (product_work(size) * 3)
            .min(product_work(size) * 3 * (DENSE * entries / size + 1) / size as u64);
        let passes = Work::words(size) * size * 20 + Work::words(entries) * 60;
        let work = product_work(size) + checking + passes;
        let bytes =
            (size as u64).saturating_pow(2).saturating_mul((MATRICES * size_of::<f64>()) as u64)
                + 32 * entries as u64;
        if work > SOLVE_WORK * (entries + size) * size || meter.expect(work, bytes).is_err() {
            return Ok(None);
        }
        meter.spend(checking + passes)?;

        // The matrix has two more states. The target has an empty row, and the entrance leads to the start.
        let [target, entrance] = [size - 2, size - 1];
        let (weights, totals) =
            part.with_last_rows([Vec::new(), part.start_rows().weights().to_vec()]);
        let chances = FixedMatrix::new(&weights, &totals, &1.into());
        let inverse = fundamental_matrix(transposed(&chances, size, whole), meter)?;
        let Some(inverse) = CheckedInverse::new(&chances, weights.entries(), inverse) else {
            return Ok(None);
        };
        let through = |row: usize| {
            (&inverse.entry(entrance, row) * &inverse.entry(row, target))
                .checked_div(&inverse.entry(row, row))
        };
        let through: Option<Vec<Interval>> = (0..part.rows()).map(through).collect();
        Ok(through.map(|through| Self { total: inverse.entry(entrance, target), through }))
    }
}
