//! The roots of a polynomial strictly between 0 and 1, by Descartes' rule of signs and bisection.

use dashu_int::{IBig, Sign, UBig};

use super::coefficients::Coefficients;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;

/// An interval that isolates one root. The root is exactly `low / 2^bits` if `is_exact` is set.
/// Otherwise it lies strictly between `low / 2^bits` and `(low + 1) / 2^bits`.
#[derive(Clone, Debug)]
pub(crate) struct Bracket {
    pub low: UBig,
    pub bits: usize,
    pub is_exact: bool,
    /// Whether the polynomial is negative between the low end and the root.
    pub rises: bool,
}

/// Splits a nonzero polynomial into two factors: its square-free part, which has each root once, and the repeated part.
pub(crate) fn square_free(polynomial: &Coefficients, meter: &Meter) -> Result<[Coefficients; 2]> {
    let [simple, _, repeated] = polynomial.cancel(&polynomial.derivative(), meter)?;
    Ok([simple, repeated])
}

/// Isolates the roots of a square-free polynomial that lie strictly between 0 and 1, in increasing order.
pub(crate) fn brackets(polynomial: &Coefficients, meter: &Meter) -> Result<Vec<Bracket>> {
    let mut found = Vec::new();
    // Each pending polynomial is the original on one subinterval, rescaled so that the subinterval runs from 0 to 1.
    let mut pending = vec![(polynomial.clone(), UBig::ZERO, 0)];
    while let Some((part, low, bits)) = pending.pop() {
        let length = part.all().len();
        let size = part.bits() + 2 * length;
        meter.charge(
            (Work(10) + Work::words(size / 64)) * length * length,
            integer_bytes(length * (pending.len() + 4), size),
        )?;
        let bracket = |is_exact: bool| Bracket {
            low: low.clone(),
            bits,
            is_exact,
            rises: part.begins_negative(),
        };
        if low.trailing_zeros() == Some(0) && part.all()[0].is_zero() {
            found.push(bracket(true));
        }
        match sign_changes(&part.all().iter().rev().cloned().collect::<Coefficients>().shifted()) {
            0 => {}
            1 => found.push(bracket(false)),
            _ => {
                let left: Coefficients = part
                    .all()
                    .iter()
                    .enumerate()
                    .map(|(power, coefficient)| coefficient << (part.degree() - power))
                    .collect();
                pending.push((left.clone().shifted(), (&low << 1) + 1_u8, bits + 1));
                pending.push((left, low << 1, bits + 1));
            }
        }
    }
    Ok(found)
}

fn sign_changes(polynomial: &Coefficients) -> usize {
    let signs: Vec<Sign> = polynomial
        .all()
        .iter()
        .filter(|coefficient| !coefficient.is_zero())
        .map(IBig::sign)
        .collect();
    signs.windows(2).filter(|pair| pair[0] != pair[1]).count()
}

/// The number of roots strictly between 0 and 1 at which the polynomial changes sign. The other roots,
/// of even multiplicity, are exactly those at which the repeated part changes sign.
pub(super) fn crossings(polynomial: &Coefficients, meter: &Meter) -> Result<usize> {
    if polynomial.degree() == 0 {
        return Ok(0);
    }
    let [simple, repeated] = square_free(polynomial, meter)?;
    Ok(brackets(&simple, meter)?.len() - crossings(&repeated, meter)?)
}
