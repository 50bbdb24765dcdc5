//! Rational reconstruction: the one small fraction that has a given residue.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::half_gcd::half_gcd;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::number::Fraction;
use crate::proof::Witness;
use crate::proof::size_bounds::FractionBounds;
use crate::threads::try_map;

/// The fractions are found in at most so many runs, each of which pays for one whole Euclid.
const RUNS: usize = 8;

/// For each residue of the `witness`, the fraction within `bounds` that is congruent to the
/// `residue` of that index. All are checked against the witness.
pub fn reconstruct_fractions(
    residue: &(dyn Fn(usize) -> UBig + Sync),
    modulus: &UBig,
    bounds: FractionBounds,
    witness: &Witness,
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let work = Work::gcd(bounds.modulus_bits());
    let reconstruct_run = |run: &&[usize]| {
        // Times the denominators seen so far, a residue is nearly an integer, and Euclid ends at once.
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
