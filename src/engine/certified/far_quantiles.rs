//! The quantiles of a small chain, however far: a bisection over the repeated squares of its matrix.

use dashu_int::UBig;

use super::quantiles::{check_levels, is_attained};
use crate::algebra::RoundedDown;
use crate::algebra::Solver;
use crate::engine::exact::moments::normaliser;
use crate::engine::exact::race::nobody;
use crate::error::Result;
use crate::model::{HittingTime, Lineup};
use crate::number::Fraction;
use crate::work::Operation;

/// Up to 64 are lost to rounding, and as many tell one turn from the next.
pub const BITS: usize = 192;

/// `None` if some quantile is past 2^62, or too near a tie for the precision to tell.
pub fn quantiles(
    time: &HittingTime,
    levels: &[Fraction],
    monitor: &dyn Solver,
) -> Result<Option<Vec<Option<u64>>>> {
    check_levels(levels)?;
    let lineup = Lineup::new([time.clone()]);
    let never = nobody(&lineup, monitor)?;
    let normaliser = normaliser(time, monitor)?;
    let (weights, totals) = time.part.with_absorbing_row();
    let mut squares = Squares {
        powers: vec![RoundedDown::matrix(&weights, &totals, BITS)],
        size: totals.len(),
        start: time.part.start_or_absorbing_row(),
        monitor,
    };

    let mut found = Vec::new();
    for level in levels {
        if !is_attained(&lineup, &never, level) {
            found.push(None);
            continue;
        }
        let Some(turn) = squares.first_turn_at(&(level / &normaliser))? else { return Ok(None) };
        found.push(Some(turn));
    }
    Ok(Some(found))
}

struct Squares<'a> {
    /// The matrix `[Q R; 0 1]` to the powers 1, 2, 4 and so on.
    powers: Vec<RoundedDown>,
    size: usize,
    start: usize,
    monitor: &'a dyn Solver,
}

impl Squares<'_> {
    /// Whether the cdf in a row has reached the level; `None` if its bounds cannot tell.
    fn has_reached(&self, rows: &RoundedDown, row: usize, level: &Fraction) -> Option<bool> {
        let (numer, denom) = level.magnitudes();
        let scaled_level = numer << BITS;
        let low: &UBig = rows.entry(row, self.size - 1);
        if low * &denom >= scaled_level {
            return Some(true);
        }
        ((low + &rows.deficit) * denom < scaled_level).then_some(false)
    }

    fn first_turn_at(&mut self, level: &Fraction) -> Result<Option<u64>> {
        let mut position = RoundedDown::unit_row(self.size, self.start, BITS);
        if self.has_reached(&position, 0, level) == Some(true) {
            return Ok(Some(0));
        }
        while let Some(last) = self.powers.last()
            && self.has_reached(last, self.start, level) != Some(true)
        {
            if self.powers.len() == u64::BITS as usize - 1 {
                return Ok(None);
            }
            let stored = self.size * self.size * (self.powers.len() + 1);
            self.monitor.announce(&[Operation::StoredInterval { bits: BITS }.times(stored)])?;
            self.powers.push(last.times(last, self.monitor)?);
        }

        // The last turn on which the level is not yet reached, from its highest bit down.
        let mut turn = 0;
        for (bit, power) in self.powers.iter().enumerate().rev() {
            let later = position.times(power, self.monitor)?;
            let Some(has_reached) = self.has_reached(&later, 0, level) else { return Ok(None) };
            if !has_reached {
                position = later;
                turn += 1 << bit;
            }
        }
        Ok(Some(turn + 1))
    }
}
