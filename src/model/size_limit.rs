//! The one check of a chain's size, made while the chain grows.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::error::{Error, Result, check_count};
use crate::number::Fraction;

pub(crate) const MAX_STATES: u64 = 1_000_000;
const MAX_BYTES: u64 = 128 << 20;
/// For a chain that cannot be endless, since a file or a work limit bounds it.
const MAX_LARGE_STATES: u64 = 10_000_000;
const MAX_LARGE_BYTES: u64 = 4 << 30;
const MAX_ROW_BITS: u64 = 1 << 16;

/// A transition and its copies in the solvers, beside the digits of its weight.
const TRANSITION_BYTES: usize = 32;
/// A transition whose chance is still a [`Fraction`], beside the digits of that.
const CHANCE_BYTES: usize = 128;

/// A running count of the bytes of a chain.
pub(crate) struct SizeLimit {
    bytes: u64,
    most_bytes: u64,
    most_states: u64,
}

impl Default for SizeLimit {
    fn default() -> Self {
        Self { bytes: 0, most_bytes: MAX_BYTES, most_states: MAX_STATES }
    }
}

#[cfg_attr(not(feature = "files"), allow(dead_code, reason = "it counts files too"))]
impl SizeLimit {
    pub fn large() -> Self {
        Self { bytes: 0, most_bytes: MAX_LARGE_BYTES, most_states: MAX_LARGE_STATES }
    }

    /// The same limits, with nothing counted.
    pub fn emptied(&self) -> Self {
        Self { bytes: 0, ..*self }
    }

    pub fn check_states(&self, so_far: usize) -> Result<()> {
        check_count("the number of states", so_far, 1, self.most_states)
    }

    /// Counts a transition whose weight is not yet known.
    pub fn add_step(&mut self) -> Result<()> {
        self.add(TRANSITION_BYTES)
    }

    pub fn check_denominator(so_far: &UBig) -> Result<()> {
        check_count(
            "the bits in the common denominator of a row",
            so_far.bit_len(),
            1,
            MAX_ROW_BITS,
        )
    }

    /// Counts a row of weights over `total`.
    pub fn add_row(&mut self, transitions: usize, total: &UBig) -> Result<()> {
        self.add(transitions.saturating_mul(TRANSITION_BYTES + total.bit_len() / 8))
    }

    pub fn add_chance(&mut self, chance: &Fraction) -> Result<()> {
        let bits = chance.numer().bits() + chance.denom().bits();
        self.add(CHANCE_BYTES + bits as usize / 8)
    }

    fn add(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes as u64);
        if self.bytes > self.most_bytes {
            return Err(Error::past_limit("the size of a chain in bytes", 0, self.most_bytes));
        }
        Ok(())
    }
}
