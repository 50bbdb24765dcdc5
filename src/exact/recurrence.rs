//! The shortest linear recurrence of an integer sequence, by Berlekamp–Massey modulo primes.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::lanes::{Lanes, Limbs, ZERO};
use super::primes::Primes;
use super::remainder::{Image, Job, Kernel, Residues};
use crate::error::Result;
use crate::number::log2;
use crate::work::Meter;

pub(super) fn job(order: usize, base: &UBig) -> Job {
    let (order, bits) = (order as f64, log2(base));
    let image_work = 5.0 * order * order + Limbs::work(2.0 * order, order * bits);
    Job { bits: order * (2.0 * bits + 1.0) + 2.0, image_work, values: order }
}

/// The monic minimal polynomial of a sequence, lowest coefficient first.
///
/// The sequence has `|terms[t]| <= base^t`, and obeys a monic integer recurrence of an order
/// that is at most half the number of terms given, with roots no larger than `base`.
pub(super) fn minimal_polynomial(
    terms: &[IBig],
    base: &UBig,
    primes: &mut Primes,
    meter: &Meter,
) -> Result<Vec<IBig>> {
    let order = terms.len() / 2;
    let kernel = Massey(Limbs::of(terms.iter().rev()));
    loop {
        let residues = Residues::of(&kernel, job(order, base), primes, meter)?;
        let candidate = residues.signed();
        // This fails only if every prime was unlucky and gave too low a degree.
        if residual_bound(&candidate, base, terms.len()) < residues.modulus {
            return Ok(candidate);
        }
    }
}

/// What a candidate leaves of the sequence is zero modulo the modulus. If the first `terms / 2` of
/// those numbers, which this bounds, are smaller than the modulus, they are zero, and so are all the rest.
pub(super) fn residual_bound(candidate: &[IBig], base: &UBig, terms: usize) -> UBig {
    candidate.iter().rfold(UBig::ZERO, |high, c| high * base + c.unsigned_abs())
        * base.pow(terms / 2)
}

/// The terms, last first.
struct Massey(Limbs);

impl Kernel for Massey {
    #[inline(always)]
    fn image(&self, lanes: &Lanes) -> Image {
        let terms = lanes.residues(&self.0);
        let (mut current, mut previous) = (vec![lanes.one], vec![lanes.one]);
        let (mut gap, mut pivot, mut usable) = (1, lanes.one, lanes.one);
        for t in 0..terms.len() {
            let miss = lanes.dot(&current, &terms[terms.len() - 1 - t..]);
            if !lanes.is_zero(miss) {
                let longer = (2 * (current.len() - 1) <= t).then(|| current.clone());
                current.resize(current.len().max(gap + previous.len()), ZERO);
                lanes.combine_shifted(pivot, &mut current, lanes.neg(miss), &previous, gap);
                if let Some(before) = longer {
                    (previous, pivot, gap, usable) = (before, miss, 0, lanes.mul(usable, miss));
                }
            }
            gap += 1;
        }
        let scale = lanes.invert(current[0]);
        for coefficient in &mut current {
            *coefficient = lanes.mul(*coefficient, scale);
        }
        current.reverse();
        Image { values: current, usable }
    }
}
