//! The probability of reaching a target without entering a state, for all states at once.
//!
//! Let `N` be the fundamental matrix, `v` the expected visits from the start, and `h` the probability of arriving.
//! The chain enters the state `j` with probability `v[j] / N[j][j]`, and then arrives with probability `h[j]`.
//! Each of `v` and `h` takes one solve, and `diagonal.rs` finds the diagonal of `N`.

use std::sync::Arc;

use super::certified::states::visits_to_rows;
use super::diagonal::{BITS, Diagonal};
use super::values::{Values, Worth};
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::model::TransientPart;
use crate::proof::Interval;

/// Bounds on the probability of arriving, and on that of arriving by way of each state of a transient part.
pub struct Arrivals {
    total: Interval,
    /// `v[j] h[j]` for each row of the part.
    products: Vec<Interval>,
    diagonal: Diagonal,
}

impl Arrivals {
    /// Returns `None` if the diagonal would cost more than a solve for each state, or exceed the budget.
    pub fn of(part: &Arc<TransientPart>, meter: &Meter) -> Result<Option<Self>> {
        let Some(diagonal) = Diagonal::of(part, meter)? else { return Ok(None) };
        meter.charge(Work::CALL * 100 * part.rows(), integer_bytes(8 * part.rows(), BITS))?;
        let start = &part.region.start;
        let states: Vec<usize> = part.states().iter().copied().chain(start.states()).collect();
        let worth = Worth::Arriving(part.region.is_target.to_vec());
        let mut arriving =
            Values { part: Arc::clone(part), worth }.certified(&states, BITS, meter)?;
        let total = start.enclose(arriving.split_off(part.rows()), BITS);
        let visits = visits_to_rows(part, &Vec::from_iter(0..part.rows()), BITS, meter)?;
        let products =
            visits.iter().zip(&arriving).map(|(visits, arriving)| visits * arriving).collect();
        Ok(Some(Self { total, products, diagonal }))
    }

    /// Bounds about `2^-bits` wide on a `formula` of the probability of arriving and that of arriving through a row.
    /// Returns `None` if the solves were not precise enough for that.
    pub fn enclose(
        &self,
        row: usize,
        formula: fn(&Interval, &Interval) -> Option<Interval>,
        bits: usize,
        meter: &Meter,
    ) -> Result<Option<Interval>> {
        let with_diagonal = |entry: &Interval| {
            let through = self.products[row].checked_div(entry)?;
            formula(&self.total, &through).filter(|bounds| bounds.excess_over(bits) == 0)
        };
        let quick = self.diagonal.by_inverse(row).and_then(with_diagonal);
        if quick.is_some() || bits > BITS {
            return Ok(quick);
        }
        Ok(with_diagonal(self.diagonal.by_solve(row, meter)?))
    }
}
