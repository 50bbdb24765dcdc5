//! Finds exact fractions at a cost that depends on their true size. They are guessed from certified
//! approximations of increasing precision, and are accepted only if they solve the system exactly.

use dashu_int::ops::{BitTest, DivRemEuclid};
use dashu_int::{IBig, UBig};

use super::approximation::{Approximation, Propose, product_work};

use crate::algebra::modular::reconstruction::reconstruct;
use crate::algebra::question::Question;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::{Error, Result};
use crate::number::Fraction;
use crate::proof::residual::{Integers, NormBits, System};

/// The precision of the first guess. Each later guess has 1.5 times as many bits as the one before.
const FIRST_BITS: usize = 64;
/// A guessed denominator is tried only if it leaves this many bits of the precision unused.
const SPARE_BITS: usize = 16;

/// A vector of fractions over one denominator.
struct Solution {
    numers: Integers,
    denom: UBig,
}

/// Guesses the exact solutions of a system, given any source of proposals and a proved bound on the system's inverse.
pub struct Guesser<'a> {
    pub system: &'a System,
    pub propose: &'a Propose<'a>,
    pub norm: NormBits,
    pub meter: &'a Meter,
}

impl Guesser<'_> {
    pub fn short_fractions(&self, question: Question) -> Result<Option<Vec<Fraction>>> {
        let mut fractions = Vec::new();
        let mut b = question.b.to_vec();
        let mut denom = UBig::ONE;
        for _ in 0..question.solves {
            let Some(solution) = self.solve(&b)? else { return Ok(None) };
            denom *= solution.denom;
            self.meter.reserve(integer_bytes(2 * question.wanted.len(), denom.bit_len()))?;
            for &row in question.wanted {
                self.meter.spend(Work::gcd(denom.bit_len()))?;
                fractions.push(Fraction::reduced(
                    solution.numers.entry(row).into_owned(),
                    denom.clone(),
                ));
            }
            b = question.next_side((0..b.len()).map(|row| solution.numers.entry(row).into_owned()));
        }
        Ok(Some(fractions))
    }

    fn solve(&self, b: &[IBig]) -> Result<Option<Solution>> {
        let mut x = Approximation::new(self.system, b);
        let mut bits = FIRST_BITS;
        while x.refine((bits + self.norm.get()) as isize, self.propose, self.meter)? {
            if let Some(guess) = self.guess(&x)?
                && self.is_solution(&guess, b)?
            {
                return Ok(Some(guess));
            }
            if x.residual_exponent.is_none() {
                return Err(Error::CheckFailed { check: "the check of its residual" });
            }
            bits += bits / 2;
        }
        Ok(None)
    }

    /// Guesses the fractions near `x` that have the least common denominator. Returns `None` if that
    /// denominator is too long for the precision of `x`.
    fn guess(&self, x: &Approximation) -> Result<Option<Solution>> {
        let Some(exponent) = x.residual_exponent else {
            let numers = (0..self.system.totals.len()).map(|row| x.numer(row)).collect();
            return Ok(Some(Solution {
                numers: Integers::Long(numers),
                denom: UBig::ONE << x.bits,
            }));
        };
        let radius_bits = (exponent + self.norm.get() as isize).max(0) as usize + 1;
        let Some(most_bits) = (x.bits.saturating_sub(radius_bits) / 2).checked_sub(SPARE_BITS)
        else {
            return Ok(None);
        };
        let unit = UBig::ONE << x.bits;
        let half = &unit >> 1;

        // Returns the integer nearest to an entry times `denom`, and the signed distance from that integer.
        let rounded = |numer: IBig, denom: &UBig| {
            let scaled = numer * denom;
            let nearest: IBig = (&scaled + &half) >> x.bits;
            let distance = scaled - (&nearest << x.bits);
            (nearest, distance)
        };

        let rows = self.system.totals.len();
        let rounding = Work::product(x.bits, x.bits) * 2;
        let mut denom = UBig::ONE;
        for row in 0..rows {
            self.meter.spend(rounding)?;
            let (_, distance) = rounded(x.numer(row), &denom);
            if distance.bit_len() > radius_bits + denom.bit_len() {
                self.meter.spend(Work::gcd(x.bits))?;
                let (_, residue) = distance.div_rem_euclid(IBig::from(unit.clone()));
                let (_, factor) = reconstruct(residue, &unit, radius_bits + most_bits + SPARE_BITS);
                denom *= factor;
            }
            if denom.bit_len() > most_bits {
                return Ok(None);
            }
        }
        self.meter.charge(rounding * rows, integer_bytes(3 * rows, x.bits))?;
        let numers = (0..rows).map(|row| rounded(x.numer(row), &denom).0).collect();
        Ok(Some(Solution { numers: Integers::Long(numers), denom }))
    }

    fn is_solution(&self, guess: &Solution, b: &[IBig]) -> Result<bool> {
        self.meter.spend(product_work(self.system, guess.denom.bit_len()))?;
        let mut residual: Vec<IBig> = b.iter().map(|side| side * &guess.denom).collect();
        Ok(self.system.subtract_product(&mut residual, 0, &guess.numers).is_none())
    }
}
