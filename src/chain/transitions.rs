//! A chain's chances as integer weights, with one denominator for each row.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::error::{Result, in_range};
use crate::exact::Sparse;
use crate::number::{Fraction, lcm};

#[derive(Debug)]
pub(crate) struct Transitions {
    pub weights: Sparse,
    /// The denominator of each row.
    pub totals: Vec<UBig>,
    pub absorbing: Vec<bool>,
    bytes: usize,
}

impl Transitions {
    pub const MAX_STATES: u64 = 1_000_000;
    const MAX_BYTES: u64 = 128 << 20;
    const MAX_ROW_BITS: u64 = 1 << 16;

    pub fn with_capacity(states: usize, entries: usize) -> Self {
        let weights = Sparse::with_capacity(states, entries.min(1 << 20));
        Self {
            weights,
            totals: Vec::with_capacity(states),
            absorbing: Vec::with_capacity(states),
            bytes: 0,
        }
    }

    /// Adds the row of the next state, and leaves `entries` empty. An empty row is absorbing.
    pub fn push(&mut self, entries: &mut Vec<(usize, UBig)>, total: UBig) -> Result<()> {
        self.bytes += Self::row_bytes(entries.len(), &total);
        Self::check_size(self.bytes)?;
        self.absorbing.push(entries.is_empty());
        if entries.is_empty() {
            entries.push((self.totals.len(), total.clone()));
        }
        self.weights.push_row(entries);
        self.totals.push(total);
        Ok(())
    }

    /// Positive chances as weights, and their common denominator.
    pub fn over_one_denominator<K: Copy>(
        chances: &[(K, Fraction)],
    ) -> Result<(Vec<(K, UBig)>, UBig)> {
        let mut total = UBig::ONE;
        for (_, chance) in chances {
            total = lcm(&total, &chance.magnitudes().1);
            in_range(
                "the bits in the common denominator of a row",
                total.bit_len(),
                1,
                Self::MAX_ROW_BITS,
            )?;
        }
        Self::check_size(Self::row_bytes(chances.len(), &total))?;
        let weight = |(numer, denom): (UBig, UBig)| numer * (&total / denom);
        Ok((chances.iter().map(|(to, chance)| (*to, weight(chance.magnitudes()))).collect(), total))
    }

    pub fn row_bytes(entries: usize, total: &UBig) -> usize {
        entries.saturating_mul(32 + total.bit_len() / 8)
    }

    pub fn chance_bytes(chance: &Fraction) -> usize {
        128 + (chance.numer().bits() + chance.denom().bits()) as usize / 8
    }

    pub fn check_size(bytes: usize) -> Result<()> {
        in_range("the size of a chain in bytes", bytes, 0, Self::MAX_BYTES)
    }

    pub fn len(&self) -> usize {
        self.totals.len()
    }

    /// The chances out of a state.
    pub fn chances(&self, state: usize) -> impl Iterator<Item = (usize, Fraction)> {
        self.weights.row(state).map(move |(to, weight)| {
            (to, Fraction::reduce(weight.clone(), self.totals[state].clone()))
        })
    }

    /// The weights and denominators among `states` alone.
    pub fn among(&self, states: &[usize]) -> (Sparse, Vec<UBig>) {
        (
            self.weights.select(states),
            states.iter().map(|&state| self.totals[state].clone()).collect(),
        )
    }
}
