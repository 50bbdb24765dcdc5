//! Rational reconstruction, which finds the unique small fraction that has a given residue.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::half_gcd::half_gcd;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::number::Fraction;
use crate::proof::Witness;
use crate::proof::size_bounds::FractionBounds;
use crate::threads::try_map;

/// The fractions are split into at most this many runs. Each run pays for one full Euclidean algorithm.
const RUNS: usize = 8;

/// Reconstructs one fraction for each residue of the `witness`. Fraction `i` lies within `bounds` and
/// is congruent to `residue(i)` modulo `modulus`. All fractions are checked against the witness.
pub fn reconstruct_fractions(
    residue: &(dyn Fn(usize) -> UBig + Sync),
    modulus: &UBig,
    bounds: FractionBounds,
    witness: &Witness,
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let work = Work::gcd(bounds.modulus_bits());
    let reconstruct_run = |run: &&[usize]| {
        // Multiplied by the denominators found so far, the next fraction usually has a tiny
        // denominator, so Euclid's algorithm ends almost at once.
        let mut common = UBig::ONE;
        let mut fractions = Vec::with_capacity(run.len());
        for &index in *run {
            meter.spend(work)?;
            let scaled = residue(index) * &common % modulus;
            let (numer, denom) = reconstruct(scaled, modulus, bounds.numer_bits + 2);
            let is_in_lowest_terms = common.is_one();
            common *= denom;
            fractions.push(if is_in_lowest_terms {
                Fraction::coprime(numer, common.clone())
            } else {
                Fraction::reduced(numer, common.clone())
            });
        }
        Ok(fractions)
    };

    let indices: Vec<usize> = (0..witness.residues.len()).collect();
    let runs: Vec<&[usize]> = indices.chunks(indices.len().div_ceil(RUNS).max(1)).collect();
    let in_parallel = runs.len() > 1 && (work * indices.len()).is_worth_sharing();
    let runs = try_map(&runs, in_parallel, reconstruct_run)?;
    let fractions: Vec<Fraction> = runs.into_iter().flatten().collect();
    witness.check_fractions(&fractions)?;
    Ok(fractions)
}

/// The first remainder below `2^stop` in Euclid's algorithm on `modulus` and `residue`, and its cofactor.
pub fn reconstruct(residue: UBig, modulus: &UBig, stop: usize) -> (IBig, UBig) {
    if residue.bit_len() <= stop {
        return (residue.into(), UBig::ONE);
    }
    let mut pair = [modulus.clone(), residue];
    let [[left, right], _] = half_gcd(&mut pair, stop);
    (pair[1].as_ibig() - pair[0].as_ibig(), left + right)
}
