//! An approximate solution of `A x = b`, with its exact residual.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::system::{CORRECTION_BITS, System};
use crate::error::Result;
use crate::number::{Scaled, magnitude_bits};
use crate::work::Monitor;

/// A round that gains fewer bits has stalled.
const LEAST_GAIN: isize = 3;

/// Given a `side` and the bits that are still wanted, returns anything. The nearer that is to
/// solving `(I - Q) x = side`, the better.
pub type Propose<'a> = dyn Fn(&[f64], usize) -> Result<Vec<f64>> + 'a;

/// The invariant is `A numers + residual = 2^bits b`, whatever was proposed.
pub struct Approximation<'a> {
    system: &'a System,
    /// The numerators are put together from these only when they are wanted.
    corrections: Vec<Correction>,
    pub bits: usize,
    residual: Vec<IBig>,
    /// Each entry of the residual is below its total times 2 to this power. `None` if all are 0.
    pub residual_exponent: Option<isize>,
}

/// Turns a numerator into `numer * 2^finer + entry * 2^coarser`.
struct Correction {
    entries: Vec<i64>,
    finer: usize,
    coarser: usize,
}

impl<'a> Approximation<'a> {
    /// Begins with `x = 0`.
    pub fn new(system: &'a System, b: Vec<IBig>) -> Self {
        let residual_exponent = exponent(&b, &system.totals);
        Self { system, corrections: Vec::new(), bits: 0, residual: b, residual_exponent }
    }

    pub fn numer(&self, row: usize) -> IBig {
        let mut numer = IBig::ZERO;
        for Correction { entries, finer, coarser } in &self.corrections {
            numer <<= *finer;
            numer += IBig::from(entries[row]) << *coarser;
        }
        numer
    }

    pub fn numers(&self) -> impl Iterator<Item = IBig> {
        (0..self.residual.len()).map(|row| self.numer(row))
    }

    /// No numerator is larger than this.
    pub fn numer_bound(&self) -> UBig {
        let mut bound = UBig::ZERO;
        for Correction { entries, finer, coarser } in &self.corrections {
            let largest = entries.iter().map(|entry| entry.unsigned_abs()).fold(0, u64::max);
            bound = (bound << *finer) + (UBig::from(largest) << *coarser);
        }
        bound
    }

    /// The residual, over the totals and over `2^bits`, is below 2 to minus this power. `None` if it is 0.
    fn accuracy(&self) -> Option<isize> {
        Some(self.bits as isize - self.residual_exponent?)
    }

    /// Refines until the accuracy is as `wanted`. Returns `false` if it stalls first.
    pub fn refine(
        &mut self,
        wanted: isize,
        propose: &Propose,
        monitor: &dyn Monitor,
    ) -> Result<bool> {
        /// No proposal in floats is better than this.
        const FULL_GAIN: isize = 52;
        let mut least_asked = LEAST_GAIN;
        while let Some(before) = self.accuracy().filter(|&accuracy| accuracy < wanted) {
            monitor.record(self.system.product_work().once())?;
            let asked = (wanted - before).max(least_asked);
            self.round(propose, asked as usize)?;
            if self.accuracy().is_some_and(|accuracy| accuracy < wanted.min(before + LEAST_GAIN)) {
                if asked >= FULL_GAIN {
                    return Ok(false);
                }
                // A rough proposal may have left all its error in a few rows.
                least_asked = FULL_GAIN;
            }
        }
        Ok(true)
    }

    fn round(&mut self, propose: &Propose, wanted_gain: usize) -> Result<()> {
        let Some(residual_exponent) = self.residual_exponent else { return Ok(()) };
        let scaled = |(entry, total): (&IBig, &UBig)| {
            Scaled::of_signed(entry).shifted(-residual_exponent).over(Scaled::of(total))
        };
        let side: Vec<f64> =
            self.residual.iter().zip(self.system.totals.iter()).map(scaled).collect();
        let proposal = propose(&side, wanted_gain)?;
        let Some((entries, scale_bits)) = as_words(proposal, side.len()) else { return Ok(()) };

        // The entries are in units of `2^-shift` of the present last place.
        let shift = scale_bits - residual_exponent;
        let correction =
            Correction { entries, finer: shift.max(0) as usize, coarser: (-shift).max(0) as usize };
        for (row, residual) in self.residual.iter_mut().enumerate() {
            correction.subtract(self.system, row, residual);
        }
        self.bits += correction.finer;
        self.corrections.push(correction);
        self.residual_exponent = exponent(&self.residual, &self.system.totals);
        Ok(())
    }
}

impl Correction {
    /// Takes a row of its product with the matrix from that row's residual.
    #[inline]
    fn subtract(&self, system: &System, row: usize, residual: &mut IBig) {
        let short_product = system.short_product(row, &self.entries);
        let short_difference = || {
            let before = shifted(i128::try_from(&*residual).ok()?, self.finer)?;
            before.checked_sub(shifted(short_product?, self.coarser)?)
        };
        if let Some(difference) = short_difference() {
            *residual = difference.into();
            return;
        }
        let product =
            short_product.map_or_else(|| system.correction_product(row, &self.entries), IBig::from);
        *residual <<= self.finer;
        *residual -= product << self.coarser;
    }
}

/// `n * 2^bits`, if that fits.
#[inline]
fn shifted(n: i128, bits: usize) -> Option<i128> {
    (bits < n.unsigned_abs().leading_zeros() as usize).then(|| n << bits)
}

fn exponent(residual: &[IBig], totals: &[UBig]) -> Option<isize> {
    let filled = residual.iter().zip(totals).filter(|(entry, _)| !entry.is_zero());
    filled.map(|(entry, total)| magnitude_bits(entry) as isize - total.bit_len() as isize + 1).max()
}

/// A proposal times a power of 2, in words, and that power's exponent. `None` if it is of no use.
fn as_words(proposal: Vec<f64>, rows: usize) -> Option<(Vec<i64>, isize)> {
    /// Beyond this the scale would not be a float.
    const RANGE_BITS: f64 = 900.0;
    const MOST: i64 = 1 << CORRECTION_BITS;
    let largest_bits = proposal.iter().map(|value| value.abs()).fold(0.0, f64::max).log2().ceil();
    if proposal.len() != rows || largest_bits.abs() > RANGE_BITS {
        return None;
    }
    let scale_bits = CORRECTION_BITS as isize - largest_bits as isize;
    let scale = 2_f64.powi(scale_bits as i32);
    Some((
        proposal.into_iter().map(|value| ((value * scale) as i64).clamp(-MOST, MOST)).collect(),
        scale_bits,
    ))
}
