//! Fractions at the cost of their own size: guessed from ever more proved digits, and accepted only
//! when they solve the system exactly.

use dashu_int::ops::{BitTest, DivRemEuclid};
use dashu_int::{IBig, UBig};

use super::prover::Proof;
use super::residual::Approximation;
use crate::algebra::modular::reconstruction::reconstruct;
use crate::algebra::question::Question;
use crate::error::Result;
use crate::number::Fraction;
use crate::work::Operation;

/// The precision of the first guess. Each further one has half as many bits again.
const FIRST_BITS: usize = 64;
/// A denominator is believed only if it leaves so many bits of the precision unused.
const SPARE_BITS: usize = 16;

/// A vector of fractions over one denominator.
struct Solution {
    numers: Vec<IBig>,
    denom: UBig,
}

impl Proof<'_> {
    pub fn short_fractions(&self, question: Question) -> Result<Option<Vec<Fraction>>> {
        let mut fractions = Vec::new();
        let mut b = question.b.to_vec();
        let mut denom = UBig::ONE;
        for _ in 0..question.solves {
            let Some(solution) = self.solve(&b)? else { return Ok(None) };
            denom *= solution.denom;
            for &row in question.wanted {
                self.monitor.record(Operation::Reduction { bits: denom.bit_len() }.once())?;
                fractions.push(Fraction::reduced(solution.numers[row].clone(), denom.clone()));
            }
            b = question.next_side(solution.numers.into_iter());
        }
        Ok(Some(fractions))
    }

    fn solve(&self, b: &[IBig]) -> Result<Option<Solution>> {
        let mut x = Approximation::new(self.system, b.to_vec());
        let mut bits = FIRST_BITS;
        while self.refine(&mut x, bits as isize)? {
            if x.residual_exponent.is_none() {
                return Ok(Some(Solution {
                    numers: x.numers().collect(),
                    denom: UBig::ONE << x.bits,
                }));
            }
            if let Some(guess) = self.guess(&x)?
                && self.is_solution(&guess, b)?
            {
                return Ok(Some(guess));
            }
            bits += bits / 2;
        }
        Ok(None)
    }

    /// The fractions with the least common denominator that are near `x`, if that is short.
    fn guess(&self, x: &Approximation) -> Result<Option<Solution>> {
        let radius_bits = self.radius(x, 0).bit_len();
        let Some(most_bits) = (x.bits.saturating_sub(radius_bits) / 2).checked_sub(SPARE_BITS)
        else {
            return Ok(None);
        };
        let unit = UBig::ONE << x.bits;
        let half = &unit >> 1;

        // The nearest integer to an entry times `denom`, and how far it is from that.
        let rounded = |numer: IBig, denom: &UBig| {
            let scaled = numer * denom;
            let nearest: IBig = (&scaled + &half) >> x.bits;
            let distance = scaled - (&nearest << x.bits);
            (nearest, distance)
        };

        let mut denom = UBig::ONE;
        for numer in x.numers() {
            self.record_numers(x, 2)?;
            let (_, distance) = rounded(numer, &denom);
            if distance.bit_len() > radius_bits + denom.bit_len() {
                self.monitor.record(Operation::RationalReconstruction { bits: x.bits }.once())?;
                let (_, residue) = distance.div_rem_euclid(IBig::from(unit.clone()));
                let (_, factor) = reconstruct(residue, &unit, radius_bits + most_bits + SPARE_BITS);
                denom *= factor;
            }
            if denom.bit_len() > most_bits {
                return Ok(None);
            }
        }
        self.record_numers(x, 2 * self.system.totals.len())?;
        let numers = x.numers().map(|numer| rounded(numer, &denom).0).collect();
        Ok(Some(Solution { numers, denom }))
    }

    fn is_solution(&self, guess: &Solution, b: &[IBig]) -> Result<bool> {
        let term = Operation::IntegerTerm { bits: guess.denom.bit_len(), factor_bits: 0 };
        self.monitor.record(term.times(b.len() + self.system.weights.entries()))?;
        Ok(b.iter()
            .enumerate()
            .all(|(row, side)| self.system.product(row, &guess.numers) == side * &guess.denom))
    }
}
