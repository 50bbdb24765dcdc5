//! The hints D and Y, from which the checker gets the exact probability that two equal players need equally many turns.

use dashu_int::ops::{Gcd, UnsignedAbs};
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
    let terms: Vec<IBig> = pairs.map(|(own, mirror)| a * own - b * mirror).collect();

    // Nearly always, the divisor of the two highest nonzero terms divides them all.
    let nonzero = || terms.iter().rev().filter(|term| !term.is_zero());
    let divisor_of = |count: usize| {
        let sizes = nonzero().take(count).map(UnsignedAbs::unsigned_abs);
        sizes.reduce(|divisor, size| divisor.gcd(size)).expect("the polynomial is not 0")
    };
    let divided = |divisor: UBig| -> Option<Vec<IBig>> {
        let quotient = |term: &IBig| {
            let (quotient, remainder) = dashu_int::ops::DivRem::div_rem(term, &divisor);
            remainder.is_zero().then_some(quotient)
        };
        terms.iter().map(quotient).collect()
    };
    let primitive = divided(divisor_of(2)).or_else(|| divided(divisor_of(terms.len())));
    Ok(primitive.expect("the divisor of all the terms divides each"))
}
