//! Checks a reconstructed number modulo a prime that was not used to find it. Only recurrences skip
//! this check, because Theorem 3 checks them exactly.
//!
//! The bounds in `size_bounds.rs` prove each result, so this check should never fail. It exists so that
//! a fault in a bound, or in the code, gives an error and not a wrong fraction.

use dashu_int::{IBig, UBig};

use crate::error::{Error, Result};
use crate::number::Fraction;

/// The residues of some numbers modulo a prime that was not used to reconstruct them.
pub(crate) struct Witness {
    pub prime: u64,
    pub residues: Vec<u64>,
}

impl Witness {
    pub fn check_integers(&self, integers: &[IBig]) -> Result<()> {
        self.check(integers.iter().map(|integer| (integer.clone(), UBig::ONE)))
    }

    pub fn check_fractions(&self, fractions: &[Fraction]) -> Result<()> {
        self.check(fractions.iter().map(Fraction::parts))
    }

    fn check(&self, fractions: impl ExactSizeIterator<Item = (IBig, UBig)>) -> Result<()> {
        let agrees = |((numer, denom), &residue): ((IBig, UBig), &u64)| {
            ((numer - denom * residue) % IBig::from(self.prime)).is_zero()
        };
        if fractions.len() == self.residues.len() && fractions.zip(&self.residues).all(agrees) {
            return Ok(());
        }
        Err(Error::CheckFailed { check: "its check modulo an unused prime" })
    }
}
