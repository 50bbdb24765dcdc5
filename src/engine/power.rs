//! A power of the transition matrix, by stepping from each state or by repeated squaring.

use std::sync::Arc;

use dashu_int::ops::BitTest;

use super::{certified, exact};
use crate::budget::{Meter, Work, integer_bytes, size_of_count};
use crate::error::Result;
use crate::model::{Process, Start, Transitions};
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::squaring::{RoundedDown, limb_count};

/// The matrix to the power `steps`. Its entries are listed row by row.
pub struct Power {
    pub chain: Arc<Transitions>,
    pub steps: u64,
}

impl Power {
    pub fn fractions(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        self.by_rows(meter, |process, states, meter| {
            exact::states::positions(process, self.steps..=self.steps, states, meter)
        })
    }

    pub fn intervals(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        /// A term of a dense product costs about this many terms of a step, which is done in machine words.
        const DENSE_COST: usize = 10;
        let size = self.chain.states();
        let stepping = self.chain.weights.entries().saturating_mul(size_of_count(self.steps));
        if stepping > DENSE_COST * size * size * self.products().max(1) {
            return self.by_squaring(bits, meter);
        }
        self.by_rows(meter, |process, states, meter| {
            certified::states::positions(process, self.steps..=self.steps, states, bits, meter)
        })
    }

    fn by_rows<T: Send>(
        &self,
        meter: &Meter,
        row: impl Fn(&Process, &[usize], &Meter) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let states: Vec<usize> = (0..self.chain.states()).collect();
        let from = |&state: &usize, meter: &Meter| {
            row(&Process::new(Arc::clone(&self.chain), Start::at(state)), &states, meter)
        };
        Ok(meter.map_alike(&states, from)?.into_iter().flatten().collect())
    }

    /// The number of matrix products that repeated squaring takes.
    fn products(&self) -> usize {
        (self.steps.bit_len() + self.steps.count_ones() as usize).saturating_sub(2)
    }

    fn by_squaring(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let size = self.chain.states();
        // By Theorem 15, each step adds at most twice the number of states to the deficit of a row.
        let precision = bits + self.steps.bit_len() + size.bit_len() + 2;
        let product = rounded_product_work(size, size, precision);
        meter.expect(product * self.products(), integer_bytes(4 * size * size, 2 * precision))?;
        let matrix = RoundedDown::matrix(&self.chain.weights, &self.chain.totals, precision);
        let mut power = RoundedDown::matrix(&self.chain.weights, &self.chain.totals, precision);
        for bit in (0..self.steps.bit_len() - 1).rev() {
            meter.spend(product)?;
            power = power.times(&power);
            if self.steps.bit(bit) {
                meter.spend(product)?;
                power = power.times(&matrix);
            }
        }
        Ok((0..size * size).map(|place| power.entry(place / size, place % size)).collect())
    }
}

/// The work of multiplying some `rows` by a square matrix of this `size`, when both are rounded to `bits` bits.
pub(super) fn rounded_product_work(rows: usize, size: usize, bits: usize) -> Work {
    let limbs = limb_count(bits);
    let entry = Work::words(limbs) * limbs * (size + 8) + Work::CALL * 2 * limbs;
    entry * rows * size + Work::CALL * limbs * size * size / 2
}
