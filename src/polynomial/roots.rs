//! The roots of a polynomial strictly between 0 and 1, by Descartes' rule of signs and bisection.

use dashu_int::{IBig, Sign, UBig};

use super::coefficients::Coefficients;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;

/// One root, strictly between `low / 2^bits` and `(low + 1) / 2^bits`, or exactly on the first.
#[derive(Clone, Debug)]
pub(crate) struct Bracket {
    pub low: UBig,
    pub bits: usize,
    pub is_exact: bool,
    /// Whether the polynomial is negative between the low end and the root.
    pub rises: bool,
}

/// The polynomial with each root once, and the rest of it. It is not 0.
pub(crate) fn square_free(polynomial: &Coefficients, meter: &Meter) -> Result<[Coefficients; 2]> {
    let [simple, _, repeated] = polynomial.cancel(&polynomial.derivative(), meter)?;
    Ok([simple, repeated])
}

/// Those of a square-free polynomial, in order.
pub(crate) fn brackets(polynomial: &Coefficients, meter: &Meter) -> Result<Vec<Bracket>> {
    let mut found = Vec::new();
    // Each polynomial does from 0 to 1 what the first does on its part.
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

/// The number of different roots of a polynomial that is not 0.
pub(crate) fn count(polynomial: &Coefficients, meter: &Meter) -> Result<usize> {
    Ok(brackets(&square_free(polynomial, meter)?[0], meter)?.len())
}

/// The number of those at which it changes its sign. Each other root is such a one of the repeated part.
pub(super) fn crossings(polynomial: &Coefficients, meter: &Meter) -> Result<usize> {
    if polynomial.degree() == 0 {
        return Ok(0);
    }
    let [simple, repeated] = square_free(polynomial, meter)?;
    Ok(brackets(&simple, meter)?.len() - crossings(&repeated, meter)?)
}
