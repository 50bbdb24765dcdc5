//! Proved bounds on the size of each exact result, which determine how many primes are enough.
//!
//! A modular algorithm adds primes, or p-adic digits, until its modulus exceeds one of these bounds. Each bound names
//! its theorem in `docs/mathematics.md`. All are computed in integer arithmetic that rounds up and saturates. In case a
//! bound is wrong, each result is also checked: a recurrence exactly, and every other result by `witness.rs`.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::number::{Fraction, power_bits, product_bits};

/// Bounds on the bit lengths of some fractions, when they are written over one common denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FractionBounds {
    pub numer_bits: usize,
    pub denom_bits: usize,
}

impl FractionBounds {
    /// Theorem 2: a modulus of at least 2 to this power determines the fractions.
    pub fn modulus_bits(self) -> usize {
        sum([self.numer_bits, self.denom_bits, 3])
    }
}

/// Theorem 1: Cramer's rule, for the system `(diag(totals) - weights) x = b`.
#[derive(Clone, Copy)]
pub struct CramerBound {
    /// The bits of the product of the totals, which bounds the determinant and every cofactor.
    pub determinant_bits: usize,
    /// The bits of the sum of the totals.
    pub totals_bits: usize,
    /// The bits of the 1-norm of `b`.
    pub side_bits: usize,
}

impl CramerBound {
    pub fn of(totals: &[UBig], b: &[IBig]) -> Self {
        Self {
            determinant_bits: product_bits(totals),
            totals_bits: totals.iter().sum::<UBig>().bit_len(),
            side_bits: b.iter().map(UnsignedAbs::unsigned_abs).sum::<UBig>().bit_len(),
        }
    }

    /// Bounds the size of the solution after `further_solves` more solves. The right-hand side of each
    /// is the totals times the previous solution.
    pub fn after(self, further_solves: usize) -> FractionBounds {
        let growth = further_solves.saturating_mul(self.determinant_bits + self.totals_bits);
        FractionBounds {
            numer_bits: sum([self.side_bits, self.determinant_bits, growth]),
            denom_bits: (further_solves + 1).saturating_mul(self.determinant_bits),
        }
    }
}

/// Theorem 3: the bits of a modulus that exceeds the [`residual_bound`] of the true recurrence,
/// whose order is at most `order` and whose roots are at most `base`.
pub fn recurrence_bits(order: usize, base: &UBig) -> usize {
    sum([power_bits(base, order.saturating_mul(2)), order, 1])
}

/// Theorem 3: a bound on the first `order + 1` residuals of a candidate recurrence, applied to a
/// sequence with `|terms[t]| <= base^t`. If the modulus exceeds this bound, the candidate is correct.
pub fn residual_bound(candidate: &[IBig], base: &UBig, order: usize) -> UBig {
    let mut at_base = UBig::ZERO;
    for coefficient in candidate.iter().rev() {
        at_base = at_base * base + coefficient.unsigned_abs();
    }
    at_base * base.pow(order)
}

/// In a product of series, a group of factors that all have the same roots.
pub struct RootGroup {
    pub factors: usize,
    /// The number of roots.
    pub order: usize,
    /// The base of the series: term `t` is divided by `base^t`.
    pub base: UBig,
    /// The constant term of the primitive integer denominator of the generating function.
    pub constant_term: UBig,
}

/// The number `K` of roots of a product. Each group contributes a factor: the number of multisets of
/// its roots that have one root for each of its factors.
pub fn product_roots(groups: &[RootGroup]) -> usize {
    let mut roots = 1_usize;
    for group in groups {
        roots = roots.saturating_mul(multisets(group.order, group.factors));
    }
    roots
}

/// The binomial coefficient `C(kinds + size - 1, size)`.
fn multisets(kinds: usize, size: usize) -> usize {
    let mut count = 1_usize;
    for taken in 1..=size {
        let next = count as u128 * (kinds + taken - 1) as u128 / taken as u128;
        let Ok(next) = usize::try_from(next) else { return usize::MAX };
        count = next;
    }
    count
}

/// Theorem 4: the size of an infinite sum of products, if that sum is below `2^sum_bits`.
pub fn product_sum_bounds(groups: &[RootGroup], sum_bits: usize) -> FractionBounds {
    let roots = product_roots(groups);
    let mut denom_bits = roots.saturating_add(1);
    for group in groups {
        let degree_in_one_root = roots.saturating_mul(group.factors).div_ceil(group.order);
        let from_roots = power_bits(&group.constant_term, degree_in_one_root);
        let from_first_terms = power_bits(&group.base, group.factors * group.order);
        denom_bits = sum([denom_bits, from_roots, from_first_terms]);
    }
    FractionBounds { numer_bits: denom_bits.saturating_add(sum_bits), denom_bits }
}

/// Theorem 5: the bit length, including a sign bit, of a coefficient of a Hadamard product of this
/// `degree` modulo a recurrence of this `order`. The coefficient is at most
/// `(degree + 1) (2 base)^degree 2^scale_bits (2 degree + 2)^order` in absolute value.
pub fn hadamard_bits(degree: usize, order: usize, base: &UBig, scale_bits: usize) -> usize {
    let count_bits = degree.saturating_add(1).bit_len();
    let before_reduction = sum([count_bits, degree, power_bits(base, degree), scale_bits]);
    let reduction = order.saturating_mul(count_bits + 1);
    sum([before_reduction, reduction, 1])
}

/// Theorem 6: a bound on the bit lengths of the numerator and the denominator of the sum of the squared coefficients of
/// `B/A`. Both `B` and `A` have `length` coefficients, and the sum times `scale^2` must be at most 1.
pub fn square_sum_bits(constant_term: &UBig, length: usize, scale: &Fraction) -> usize {
    let denom_bits = product_bits(std::iter::repeat_n(constant_term, length + 1)) + length / 2;
    let (scale_numer, scale_denom) = scale.magnitudes();
    let inverse_scale_bits = (scale_denom.bit_len() + 1).saturating_sub(scale_numer.bit_len());
    denom_bits + 2 * inverse_scale_bits
}

fn sum<const N: usize>(terms: [usize; N]) -> usize {
    terms.into_iter().fold(0, usize::saturating_add)
}
