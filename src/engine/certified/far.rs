//! The cdf of a small chain after more turns than could be stepped through, by repeated squaring of its matrix.

use crate::budget::{Meter, integer_bytes};
use crate::engine::power::rounded_product_work;
use crate::error::Result;
use crate::model::Start;
use crate::model::TransientPart;
use crate::number::Fraction;
use crate::proof::squaring::RoundedDown;

/// The most rows that a chain may have for its matrix to be squared.
pub const MOST_ROWS: usize = 150;
/// The working precision. Up to 64 bits are lost to rounding, and up to 64 more are needed to tell one turn
/// from the next.
const BITS: usize = 192;

pub struct Squares<'a> {
    /// The matrix `[Q R; 0 1]` to the powers 1, 2, 4 and so on.
    powers: Vec<RoundedDown>,
    start: Start,
    end: usize,
    meter: &'a Meter,
}

impl<'a> Squares<'a> {
    pub fn of(part: &TransientPart, meter: &'a Meter) -> Self {
        let (weights, totals) = part.with_absorbing_row();
        let powers = vec![RoundedDown::matrix(&weights, &totals, BITS)];
        Self { powers, start: part.start_rows(), end: part.rows(), meter }
    }

    fn highest(&self) -> &RoundedDown {
        self.powers.last().expect("the first power is there")
    }

    fn product(&self, left: &RoundedDown, right: &RoundedDown) -> Result<RoundedDown> {
        let entries = left.rows() * right.rows();
        let work = rounded_product_work(left.rows(), right.rows(), BITS);
        self.meter.charge(work, integer_bytes(entries, BITS))?;
        Ok(left.times(right))
    }

    fn square(&mut self) -> Result<()> {
        let entries = (self.end + 1).pow(2);
        self.meter.room_for(integer_bytes(entries * (self.powers.len() + 1), BITS))?;
        self.powers.push(self.product(self.highest(), self.highest())?);
        Ok(())
    }

    fn at_start(&self) -> RoundedDown {
        RoundedDown::row(self.end + 1, self.start.weights(), BITS)
    }

    /// Whether the cdf of a `position`, which is one row, has reached `level`. Returns `None` if its bounds are too wide to decide.
    fn has_reached(&self, position: &RoundedDown, level: &Fraction) -> Option<bool> {
        let cdf = position.entry(0, self.end);
        if cdf.lower() >= *level {
            return Some(true);
        }
        (cdf.upper() < *level).then_some(false)
    }

    /// The quantile at `level`, by bisection. Returns `None` if it is past 2^62, or if the cdf comes too
    /// close to the level for the precision to decide.
    pub fn first_turn_at(&mut self, level: &Fraction) -> Result<Option<u64>> {
        let mut position = self.at_start();
        if self.has_reached(&position, level) == Some(true) {
            return Ok(Some(0));
        }
        while self.has_reached(&self.product(&position, self.highest())?, level) != Some(true) {
            if self.powers.len() == u64::BITS as usize - 1 {
                return Ok(None);
            }
            self.square()?;
        }
        // Find the last turn on which the level is not yet reached, one bit at a time from the highest.
        let mut turn = 0;
        for (bit, power) in self.powers.iter().enumerate().rev() {
            let later = self.product(&position, power)?;
            let Some(has_reached) = self.has_reached(&later, level) else { return Ok(None) };
            if !has_reached {
                position = later;
                turn += 1 << bit;
            }
        }
        Ok(Some(turn + 1))
    }

    /// The cdf at `0, stride, ..., count * stride` turns, as floats for a plot. `stride` must be a power of 2.
    #[cfg(feature = "report")]
    pub fn strided_cdf(mut self, stride: u64, count: u64) -> Result<Vec<f64>> {
        for _ in 0..stride.ilog2() {
            self.square()?;
        }
        let mut position = self.at_start();
        let mut cdf = Vec::new();
        for _ in 0..=count {
            cdf.push(position.entry(0, self.end).lower().to_f64());
            position = self.product(&position, self.highest())?;
        }
        Ok(cdf)
    }
}
