//! The greatest common divisor of two polynomials modulo a prime. It usually reveals their divisor over the integers,
//! which tends to be 1 or a power of `1 - p`.

use dashu_int::IBig;
use dashu_int::ops::RemEuclid;

use super::Coefficients;

const PRIME: u64 = (1 << 31) - 1;

/// A monic polynomial whose degree is at least that of every common divisor of `first` and `second`. If it divides both,
/// it is therefore their greatest common divisor. Returns `None` if the prime divides the leading coefficient of `first`.
pub(super) fn candidate(first: &Coefficients, second: &Coefficients) -> Option<Coefficients> {
    let mut divisor = residues(first);
    if divisor.len() < first.all().len() {
        return None;
    }
    let mut dividend = residues(second);
    loop {
        make_monic(&mut divisor);
        take_remainder(&mut dividend, &divisor);
        if dividend.is_empty() {
            let balanced =
                |residue: u64| IBig::from(residue) - if residue > PRIME / 2 { PRIME } else { 0 };
            return Some(divisor.into_iter().map(balanced).collect());
        }
        std::mem::swap(&mut dividend, &mut divisor);
    }
}

fn residues(polynomial: &Coefficients) -> Vec<u64> {
    let residue = |coefficient: &IBig| {
        u64::try_from(coefficient.rem_euclid(IBig::from(PRIME))).expect("it is below the prime")
    };
    let mut residues = polynomial.all().iter().map(residue).collect();
    drop_leading_zeros(&mut residues);
    residues
}

fn drop_leading_zeros(polynomial: &mut Vec<u64>) {
    while polynomial.last() == Some(&0) {
        polynomial.pop();
    }
}

/// Divides a nonzero polynomial by its leading coefficient, which it inverts by Fermat's little theorem.
fn make_monic(polynomial: &mut [u64]) {
    const EXPONENT: u64 = PRIME - 2;
    let leading = polynomial[polynomial.len() - 1];
    let mut inverse = 1;
    for bit in (0..=EXPONENT.ilog2()).rev() {
        inverse = inverse * inverse % PRIME;
        if EXPONENT >> bit & 1 == 1 {
            inverse = inverse * leading % PRIME;
        }
    }
    polynomial.iter_mut().for_each(|coefficient| *coefficient = *coefficient * inverse % PRIME);
}

fn take_remainder(dividend: &mut Vec<u64>, monic: &[u64]) {
    while let Some(shift) = dividend.len().checked_sub(monic.len()) {
        let factor = PRIME - dividend[dividend.len() - 1];
        for (coefficient, term) in dividend[shift..].iter_mut().zip(monic) {
            *coefficient = (*coefficient + factor * term) % PRIME;
        }
        drop_leading_zeros(dividend);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Meter;

    #[test]
    fn a_common_factor_is_cancelled_whether_or_not_the_prime_reveals_it() {
        let of = |all: &[i64]| all.iter().map(|&one| IBig::from(one)).collect::<Coefficients>();
        let prime = PRIME as i64;
        // The last two pairs are equal modulo the prime, or lose their leading terms.
        let pairs = [[[2, 1], [3, 1]], [[2, 1], [2 + prime, 1]], [[1, prime], [2, prime]]];
        for common in [&[1][..], &[1, -2, 1], &[2, 3], &[1 << 40, 1], &[1, prime]].map(of) {
            for [first, second] in pairs.map(|pair| pair.map(|factor| of(&factor))) {
                let parts = (&first * &common).cancel(&(&second * &common), &Meter::unlimited());
                assert_eq!(parts.unwrap(), [first, second, common.clone()]);
            }
        }
    }
}
