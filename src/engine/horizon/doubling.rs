//! A long horizon of a small chain, by repeatedly doubling the number of steps.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::Horizon;
use crate::budget::{Meter, Work, integer_bytes};
use crate::engine::power::rounded_product_work;
use crate::error::Result;
use crate::graph::RowSource;
use crate::proof::Interval;
use crate::proof::squaring::RoundedDown;

impl Horizon {
    /// The precision that leaves about `bits` bits. By Theorem 15 a power's error grows with the steps and the states,
    /// and it multiplies a total that grows with the steps too.
    fn doubling_bits(&self, bits: usize) -> usize {
        bits + 2 * (self.steps.bit_len() + self.is_goal.len().bit_len())
            + self.earnings.whole_bits()
            + 8
    }

    pub(super) fn doubling_work(&self, bits: usize) -> Work {
        let size = self.is_goal.len();
        let precision = self.doubling_bits(bits);
        let vectors = Work::product(precision, precision) * size * size * 16;
        (rounded_product_work(size, size, precision) + vectors) * self.steps.bit_len()
    }

    /// Bounds on the value of every state of a chain, whose discount factor must be at most 1.
    pub(super) fn by_doubling(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let size = self.is_goal.len();
        let precision = self.doubling_bits(bits);
        let work = self.doubling_work(bits);
        meter.expect(work, integer_bytes(3 * size * size, 2 * precision))?;
        let (numer, denom) = self.discount.magnitudes();
        let row = |state: usize| {
            if self.is_goal[state] { RowSource::Unit(state) } else { RowSource::Copy(state) }
        };
        let chain = self.rows.rearranged((0..size).map(row), self.is_goal.clone());
        let weights = chain.weights.with_dictionary(
            chain.weights.dictionary().iter().map(|weight| weight * &numer).collect(),
        );
        let totals: Vec<UBig> = chain.totals.iter().map(|total| total * &denom).collect();

        // With the matrix `power` and the total `gains` of 2^bit steps, those steps turn values v into gains + power v.
        let mut power = RoundedDown::matrix(&weights, &totals, precision);
        let mut gains: Vec<Interval> =
            (0..size).map(|state| Interval::of(self.earnings.of(state), precision)).collect();
        let mut values: Vec<Interval> = self
            .is_goal
            .iter()
            .map(|&is_goal| Interval::integer(is_goal.into(), precision))
            .collect();
        for bit in 0..self.steps.bit_len() {
            meter.spend(work / self.steps.bit_len() as u64)?;
            let before = |later: &[Interval]| -> Vec<Interval> {
                let value = |(state, gain): (usize, &Interval)| {
                    let terms = later
                        .iter()
                        .enumerate()
                        .map(|(next, value)| &power.entry(state, next) * value);
                    terms.fold(gain.clone(), |sum, term| &sum + &term)
                };
                gains.iter().enumerate().map(value).collect()
            };
            if self.steps.bit(bit) {
                values = before(&values);
            }
            gains = before(&gains);
            power = power.times(&power);
        }
        Ok(values)
    }
}
