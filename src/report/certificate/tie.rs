//! The hints D and Y, from which the checker gets the exact probability that two equal players need equally many turns.

use dashu_int::ops::{DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::region::MOST_BITS;
use crate::budget::{Meter, Work};
use crate::engine::exact::distribution::generating_function;
use crate::error::{Result, in_range};
use crate::length::Length;
use crate::number::{lcm, magnitude_bits};

/// Returns D, the denominator of the length's generating function in integers, and a polynomial Y such that
/// `D(z) Y(1/z) + D(1/z) Y(z)` is a nonzero constant.
///
/// This is the Schur–Cohn recursion. If D has degree n, and a and b are its first and last coefficients, then
/// `D' = a D − b rev(D)` has a lower degree. If Y' fits D', then `a Y' − b rev(Y')` fits D, where rev reverses n + 1
/// coefficients. The roots of D are outside the unit circle, so |b| < |a| at every stage.
pub fn hints(length: &Length, meter: &Meter) -> Result<[Vec<IBig>; 2]> {
    let (_, fractions) = generating_function(&length.stepwise(meter)?, meter)?;
    let common = fractions.iter().fold(UBig::ONE, |common, c| lcm(&common, &c.denominator()));
    let integers =
        fractions.iter().map(|c| c.parts()).map(|(top, bottom)| top * (&common / bottom));
    let d: Vec<IBig> = integers.collect();

    let mut stages = Vec::new();
    let mut lowered = d.clone();
    while let [first, .., last] = &lowered[..] {
        let stage = (first.clone(), last.clone());
        lowered = reflected(&lowered, &stage, meter)?;
        lowered.pop();
        stages.push(stage);
    }
    let mut y = vec![IBig::ONE];
    for stage in stages.iter().rev() {
        y.push(IBig::ZERO);
        y = reflected(&y, stage, meter)?;
    }
    Ok([d, y])
}

/// Returns `a P − b rev(P)`, divided by the greatest common divisor of its coefficients.
fn reflected(polynomial: &[IBig], (a, b): &(IBig, IBig), meter: &Meter) -> Result<Vec<IBig>> {
    const PRODUCTS_FOR_EACH: usize = 5;
    let bits = polynomial.iter().map(magnitude_bits).max().unwrap_or(0) + magnitude_bits(a);
    in_range("the bits of an exact hint", bits as u64, 0, MOST_BITS as u64)?;
    meter.spend(Work::product(bits / 2, bits / 2) * (PRODUCTS_FOR_EACH * polynomial.len()))?;
    let pairs = polynomial.iter().zip(polynomial.iter().rev());
    Ok(primitive_part(pairs.map(|(own, mirror)| a * own - b * mirror).collect()))
}

/// Divides the terms by their greatest common divisor.
///
/// The divisor of the first few terms is usually near that of them all, so each term needs only one long division.
fn primitive_part(terms: Vec<IBig>) -> Vec<IBig> {
    let mut divisor =
        terms.iter().find(|term| !term.is_zero()).expect("the polynomial is not 0").unsigned_abs();
    let mut quotients: Vec<IBig> = Vec::new();
    for term in &terms {
        let (mut quotient, remainder) = term.div_rem(&divisor);
        if !remainder.is_zero() {
            let smaller = (&divisor).gcd(remainder.unsigned_abs());
            let factor = divisor / &smaller;
            for earlier in &mut quotients {
                *earlier *= &factor;
            }
            quotient = term / &smaller;
            divisor = smaller;
        }
        quotients.push(quotient);
    }
    quotients
}
