//! An approximate solution of `A x = b`, improved round by round.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::proof::Scaled;
use crate::proof::residual::{Checked, Integers, System, relative_exponent};

/// The entries of a correction are at most 2 to this power, which uses the full precision of a float.
const CORRECTION_BITS: isize = 52;
/// Refinement has stalled if a round is not this many bits more accurate than the worst of the rounds just before it.
const LEAST_GAIN: isize = 3;
/// The number of earlier rounds in that comparison. On a stiff chain, rounding a huge correction leaves a large
/// residual, which the next rounds remove, so the accuracy rises only over several rounds.
const RECENT_ROUNDS: usize = 3;
/// A round that needs to gain at most this many bits is likely to be the last.
const USUAL_GAIN: isize = 40;
/// To keep the numerators short, they have at most this many bits beyond the wanted accuracy.
const SPARE_BITS: isize = 8;

/// A source of approximate solutions. It takes a right-hand side `side` and the number of bits still wanted, and should
/// return a vector that nearly solves `(I - Q) x = side`. Correctness does not depend on what it returns.
pub type Propose<'a> = dyn Fn(&[f64], usize) -> Result<Vec<f64>> + 'a;

/// An approximate solution `numers / 2^bits` of `A x = b`.
///
/// The invariant `A numers + residual = 2^bits b` holds whatever was proposed. It only guides the
/// rounds of refinement: [`prove`](Self::prove) does not rely on it.
pub struct Approximation<'a> {
    system: &'a System,
    b: &'a [IBig],
    /// The corrections so far. The numerators are assembled from them only when they are needed.
    pub(super) corrections: Vec<Correction>,
    pub bits: usize,
    residual: Vec<IBig>,
    /// Each entry of the residual is below its total times 2 to this power. `None` if all are 0.
    pub residual_exponent: Option<isize>,
}

/// One round's correction, which turns each numerator into `numer * 2^finer + entry * 2^coarser`.
pub(super) struct Correction {
    pub entries: Vec<i64>,
    finer: usize,
    coarser: usize,
}

impl<'a> Approximation<'a> {
    /// Begins with `x = 0`.
    pub fn new(system: &'a System, b: &'a [IBig]) -> Self {
        let exponents = b
            .iter()
            .zip(&*system.totals)
            .filter_map(|(entry, total)| relative_exponent(entry, total));
        Self {
            system,
            b,
            corrections: Vec::new(),
            bits: 0,
            residual: b.to_vec(),
            residual_exponent: exponents.max(),
        }
    }

    pub fn numer(&self, row: usize) -> IBig {
        entry_of_sum(&self.corrections, row)
    }

    /// The accuracy in bits: each entry of the residual, divided by its total and by `2^bits`, is below `2^-accuracy`.
    fn accuracy(&self) -> isize {
        self.residual_exponent.map_or(isize::MAX, |exponent| self.bits as isize - exponent)
    }

    /// Refines the solution until its accuracy is at least `wanted` bits. Returns `false` if refinement stalls first.
    pub fn refine(&mut self, wanted: isize, propose: &Propose, meter: &Meter) -> Result<bool> {
        self.rounds(wanted, propose, meter, &mut |x, _| x.update_residual(meter))
    }

    /// Refines the solution until its accuracy is at least `wanted` bits, and checks that accuracy from
    /// scratch. Returns `None` if refinement stalls. In a round that is likely to be the last, the
    /// check replaces the update of the residual.
    pub fn prove(
        &mut self,
        wanted: isize,
        propose: &Propose,
        meter: &Meter,
    ) -> Result<Option<Checked>> {
        let mut latest = None;
        let mut after_round = |x: &mut Self, asked: isize| {
            latest = None;
            if asked > USUAL_GAIN {
                return x.update_residual(meter);
            }
            latest = Some(x.check(meter)?);
            Ok(())
        };
        if !self.rounds(wanted, propose, meter, &mut after_round)? {
            return Ok(None);
        }
        let checked = match latest {
            Some(checked) => checked,
            None => self.check(meter)?,
        };
        checked.require(wanted)?;
        Ok(Some(checked))
    }

    /// Runs rounds of refinement, and returns `false` if they stall. `renew_residual` is called after
    /// each correction, with the number of bits that the correction was asked to gain.
    fn rounds(
        &mut self,
        wanted: isize,
        propose: &Propose,
        meter: &Meter,
        renew_residual: &mut dyn FnMut(&mut Self, isize) -> Result<()>,
    ) -> Result<bool> {
        let mut least_asked = LEAST_GAIN;
        // The accuracy before each round that asked for full precision.
        let mut history = Vec::new();
        while self.accuracy() < wanted {
            let before = self.accuracy();
            let asked = (wanted - before).max(least_asked);
            meter.room_for(self.bytes_with_numers_of(0))?;
            match self.correction(propose, asked)? {
                Some(correction) => {
                    self.bits += correction.finer;
                    self.corrections.push(correction);
                    renew_residual(self, asked)?;
                }
                None if asked >= CORRECTION_BITS => return Ok(false),
                None => {}
            }
            if self.accuracy() < before + LEAST_GAIN {
                // A rough proposal may have left all its error in a few rows, so ask for full precision from now on.
                least_asked = CORRECTION_BITS;
            }
            if asked >= CORRECTION_BITS {
                history.push(before);
            }
            if let Some(recent) = history.last_chunk::<RECENT_ROUNDS>()
                && recent.iter().all(|earlier| self.accuracy() < wanted.min(earlier + LEAST_GAIN))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Asks for a proposal and rounds it to an integer correction. Returns `None` if the proposal is unusable.
    fn correction(&self, propose: &Propose, gain: isize) -> Result<Option<Correction>> {
        /// If the largest entry were below 2 to this power, the scale factor could overflow a float.
        const LEAST_BITS: f64 = -900.0;
        /// If it were above 2 to this power, later rounds could not make up for its rounding.
        const MOST_BITS: f64 = 2.0 * CORRECTION_BITS as f64;
        const MOST: i64 = 1 << CORRECTION_BITS;

        let exponent = self.residual_exponent.expect("a residual of 0 needs no round");
        let scaled = |(entry, total): (&IBig, &UBig)| {
            Scaled::of_signed(entry).shifted(-exponent).over(Scaled::of(total))
        };
        let side: Vec<f64> = self.residual.iter().zip(&*self.system.totals).map(scaled).collect();
        let proposal = propose(&side, gain as usize)?;
        let largest_bits =
            proposal.iter().map(|value| value.abs()).fold(0.0, f64::max).log2().ceil();
        let is_in_range = (LEAST_BITS..=MOST_BITS).contains(&largest_bits);
        if proposal.len() != side.len() || !is_in_range {
            return Ok(None);
        }
        let scale_bits = (CORRECTION_BITS - largest_bits as isize).min(gain + SPARE_BITS);
        let scale = 2_f64.powi(scale_bits as i32);
        let entries =
            proposal.into_iter().map(|value| ((value * scale) as i64).clamp(-MOST, MOST)).collect();
        // The entries are in units of `2^-shift` times the current unit in the last place.
        let shift = scale_bits - exponent;
        Ok(Some(Correction {
            entries,
            finer: shift.max(0) as usize,
            coarser: (-shift).max(0) as usize,
        }))
    }

    /// Subtracts the matrix times the latest correction from the residual.
    fn update_residual(&mut self, meter: &Meter) -> Result<()> {
        let latest = &self.corrections[self.corrections.len() - 1..];
        let change = self.sum_of(latest, meter)?;
        meter.spend(product_work(self.system, longest_sum(latest)))?;
        self.residual_exponent =
            self.system.subtract_product(&mut self.residual, latest[0].finer, &change);
        Ok(())
    }

    fn check(&mut self, meter: &Meter) -> Result<Checked> {
        let numers = self.sum_of(&self.corrections, meter)?;
        meter.spend(product_work(self.system, longest_sum(&self.corrections)))?;
        let checked = self.system.check(self.b, numers, self.bits, &mut self.residual);
        self.residual_exponent = checked.residual_exponent();
        Ok(checked)
    }

    fn sum_of(&self, corrections: &[Correction], meter: &Meter) -> Result<Integers> {
        let rows = self.b.len();
        let bits = longest_sum(corrections);
        meter.room_for(self.bytes_with_numers_of(bits))?;
        if bits < i128::BITS as usize {
            let mut sums = vec![0_i128; rows];
            for (index, Correction { entries, finer, coarser }) in corrections.iter().enumerate() {
                let finer = if index == 0 { 0 } else { *finer };
                for (sum, &entry) in sums.iter_mut().zip(entries) {
                    *sum = (*sum << finer) + (i128::from(entry) << coarser);
                }
            }
            return Ok(Integers::Short(sums));
        }
        meter.charge(Work::product(bits, 0) * rows * corrections.len(), 0)?;
        Ok(Integers::Long((0..rows).map(|row| entry_of_sum(corrections, row)).collect()))
    }

    /// The memory for the corrections, the numerators, the residual and the right-hand side, if the
    /// numerators have about `bits` bits.
    fn bytes_with_numers_of(&self, bits: usize) -> u64 {
        let rows = self.b.len();
        let corrections =
            (self.corrections.len() + 1) as u64 * rows as u64 * size_of::<i64>() as u64;
        corrections
            + integer_bytes(rows, bits)
            + 2 * integer_bytes(rows, bits + self.system.growth_bits)
    }
}

fn entry_of_sum(corrections: &[Correction], row: usize) -> IBig {
    let mut sum = IBig::ZERO;
    for Correction { entries, finer, coarser } in corrections {
        sum <<= *finer;
        sum += IBig::from(entries[row]) << *coarser;
    }
    sum
}

/// An upper bound on the bit length of the sum of these corrections.
fn longest_sum(corrections: &[Correction]) -> usize {
    let mut bits = 0;
    for (index, Correction { finer, coarser, .. }) in corrections.iter().enumerate() {
        let earlier = if index == 0 { 0 } else { bits + finer };
        bits = earlier.max(CORRECTION_BITS as usize + 1 + coarser);
    }
    bits + corrections.len().bit_len()
}

/// The work of multiplying the matrix by a vector of integers that have `bits` bits.
pub(super) fn product_work(system: &System, bits: usize) -> Work {
    let rows = system.totals.len();
    let term =
        if system.is_short(bits) { Work(3) } else { Work::product(bits, system.growth_bits) };
    Work::CALL * rows + term * (rows + system.weights.entries())
}
