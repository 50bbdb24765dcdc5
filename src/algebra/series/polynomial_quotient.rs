//! Applies `U(x)/E(x)` to a sequence, where `x` is the shift operator. The division is done modulo the
//! sequence's recurrence, by the extended Euclidean algorithm.

use dashu_int::IBig;

use super::sequence::Series;
use crate::algebra::modular::lanes::{Batch, Lanes, Limbs, ZERO};
use crate::algebra::modular::multimodular::{Image, Kernel};

/// A kernel that yields one number for each numerator `U`.
pub struct PolynomialQuotient {
    recurrence: Limbs,
    /// The first terms of the sequence, twice as many as the order of the recurrence.
    terms: Limbs,
    /// The coefficients of `E`, and then those of each `U`, all reduced modulo the recurrence.
    polynomials: Limbs,
}

impl PolynomialQuotient {
    /// Builds the kernel for the sequence of the terms of `series` from index `preperiod` on.
    pub fn new(series: &Series, preperiod: usize, polynomials: &[IBig]) -> Self {
        let terms = series.terms(preperiod + 2 * series.order());
        Self {
            recurrence: Limbs::of(&series.recurrence()),
            terms: Limbs::of(&terms[preperiod..]),
            polynomials: Limbs::of(polynomials),
        }
    }
}

impl Kernel for PolynomialQuotient {
    #[inline(always)]
    fn image(&self, batch: &Batch) -> Image {
        let recurrence = batch.residues(&self.recurrence);
        let terms = batch.residues(&self.terms);
        let polynomials = batch.residues(&self.polynomials);
        let order = recurrence.len() - 1;
        let (denominator, numerators) = polynomials.split_at(order);
        let Some(inverse) = invert_modulo(batch, denominator.to_vec(), recurrence) else {
            return Image { values: Vec::new(), divisors: ZERO };
        };

        let mut divided_terms = Vec::with_capacity(order);
        for t in 0..order {
            divided_terms.push(batch.dot(&inverse.cofactor, &terms[t..]));
        }
        let normaliser = batch.invert(inverse.constant);
        let mut values = Vec::new();
        for numerator in numerators.chunks(order) {
            values.push(batch.mul(batch.dot(numerator, &divided_terms), normaliser));
        }
        Image { values, divisors: inverse.leading_coefficients }
    }
}

/// The polynomial `cofactor / constant`.
struct Inverse {
    cofactor: Vec<Lanes>,
    constant: Lanes,
    /// The product of the leading coefficients of all the remainders.
    leading_coefficients: Lanes,
}

/// The inverse of `value` modulo `modulus`, by pseudo-division. Returns `None` if there is no inverse
/// modulo any prime of the batch.
#[inline(always)]
fn invert_modulo(batch: &Batch, value: Vec<Lanes>, modulus: Vec<Lanes>) -> Option<Inverse> {
    // Each remainder is congruent to its cofactor times `value`.
    let mut dividend = modulus;
    let mut dividend_cofactor = Vec::new();
    let mut divisor = value;
    let mut divisor_cofactor = vec![batch.one];
    let mut leading_coefficients = batch.one;
    loop {
        while batch.is_zero(*divisor.last()?) {
            divisor.pop();
        }
        let leading = divisor[divisor.len() - 1];
        leading_coefficients = batch.mul(leading_coefficients, leading);
        if divisor.len() == 1 {
            return Some(Inverse {
                cofactor: divisor_cofactor,
                constant: leading,
                leading_coefficients,
            });
        }

        dividend_cofactor.resize(dividend.len() - divisor.len() + divisor_cofactor.len(), ZERO);
        while dividend.len() >= divisor.len() {
            let shift = dividend.len() - divisor.len();
            let minus_top = batch.neg(dividend.pop().expect("it is as long as the divisor"));
            batch.combine_shifted(leading, &mut dividend, minus_top, &divisor, shift);
            batch.combine_shifted(
                leading,
                &mut dividend_cofactor,
                minus_top,
                &divisor_cofactor,
                shift,
            );
        }
        std::mem::swap(&mut dividend, &mut divisor);
        std::mem::swap(&mut dividend_cofactor, &mut divisor_cofactor);
    }
}
