//! Rational power series, held as integer sequences with a linear recurrence.

use dashu_int::ops::{Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::berlekamp_massey::{self, minimal_polynomial};
use crate::algebra::modular::primes::Primes;
use crate::budget::{Meter, Work, integer_bytes, size_of_count};
use crate::error::Result;
use crate::number::{Fraction, power_bits};

/// The sequence `terms[t] / (divisor * base^t)`, whose values lie between -1 and 1.
///
/// Polynomials have their lowest coefficient first.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub(super) base: UBig,
    pub(super) divisor: UBig,
    /// The characteristic polynomial of the part that tends to zero. It is monic, its roots are
    /// smaller than `base`, and none is zero.
    pub(super) characteristic: Vec<IBig>,
    /// Whether the values tend to a limit other than zero, which adds the root `base`.
    pub(super) has_nonzero_limit: bool,
    /// The number of initial terms that do not follow the recurrence.
    pub(super) preperiod: usize,
    /// The initial terms. There are at least enough to determine all later terms.
    terms: Vec<IBig>,
}

/// The rational function `scale * numerator / denominator`. Both polynomials are primitive.
pub(crate) struct GeneratingFunction {
    pub scale: Fraction,
    pub numerator: Vec<IBig>,
    pub denominator: Vec<IBig>,
}

impl Series {
    /// The work of [`fit`](Self::fit) on twice `order` terms.
    pub fn fit_work(order: usize, base: &UBig) -> Work {
        berlekamp_massey::job(order, base).work()
    }

    /// Finds the series that begins `terms[t] / (divisor * base^t)`. It must tend to zero, and obey a recurrence
    /// whose order is at most half the number of terms given.
    pub fn fit(
        terms: Vec<IBig>,
        base: UBig,
        divisor: UBig,
        primes: &mut Primes,
        meter: &Meter,
    ) -> Result<Self> {
        let mut job = berlekamp_massey::job(terms.len() / 2, &base);
        job.bits = job.bits.saturating_add(power_bits(&divisor, 1));
        let mut characteristic = minimal_polynomial(&terms, &base, &divisor, job, primes, meter)?;
        let preperiod = characteristic.iter().take_while(|c| c.is_zero()).count();
        characteristic.drain(..preperiod);
        Ok(Self { base, divisor, characteristic, has_nonzero_limit: false, preperiod, terms })
    }

    /// The series times a positive `factor`.
    pub fn scaled(&self, factor: &Fraction) -> Self {
        let (numer, denom) = factor.magnitudes();
        let terms = self.terms.iter().map(|term| term * &numer).collect();
        Self { divisor: &self.divisor * denom, ..self.with_terms(terms) }
    }

    /// The series whose value at `t` is this one's at `t + 1`.
    pub fn shifted(&self) -> Self {
        let terms = self.terms(self.determining_terms() + 1).split_off(1);
        Self {
            divisor: &self.divisor * &self.base,
            preperiod: self.preperiod.saturating_sub(1),
            ..self.with_terms(terms)
        }
    }

    /// The series of 1 minus the partial sums. The caller states whether that series has a nonzero limit.
    pub fn complementary_sums(&self, has_nonzero_limit: bool) -> Self {
        let mut terms = self.terms(self.determining_terms() + 1);
        let mut left = IBig::from(self.divisor.clone());
        for term in &mut terms {
            *term = &left - &*term;
            left = &*term * &self.base;
        }
        Self { has_nonzero_limit, ..self.with_terms(terms) }
    }

    fn with_terms(&self, terms: Vec<IBig>) -> Self {
        Self {
            base: self.base.clone(),
            divisor: self.divisor.clone(),
            characteristic: self.characteristic.clone(),
            terms,
            ..*self
        }
    }

    /// The monic polynomial of the recurrence that the terms obey after the preperiod.
    pub(super) fn recurrence(&self) -> Vec<IBig> {
        let mut recurrence = self.characteristic.clone();
        if self.has_nonzero_limit {
            // Multiply by `x - base`.
            recurrence.insert(0, IBig::ZERO);
            for (coefficient, original) in recurrence.iter_mut().zip(&self.characteristic) {
                *coefficient -= original * &self.base;
            }
        }
        recurrence
    }

    pub(super) fn order(&self) -> usize {
        self.characteristic.len() - 1 + usize::from(self.has_nonzero_limit)
    }

    fn determining_terms(&self) -> usize {
        self.preperiod + self.order()
    }

    /// The first `count` terms.
    pub(super) fn terms(&self, count: usize) -> Vec<IBig> {
        let recurrence = self.recurrence();
        let mut terms = self.terms[..count.min(self.terms.len())].to_vec();
        while terms.len() < count {
            let latest = &terms[terms.len() - self.order()..];
            terms.push(-dot(&recurrence, latest));
        }
        terms
    }

    /// The work of [`value`](Self::value) for a recurrence of this order.
    pub fn value_work(order: usize, base: &UBig, t: u64) -> Work {
        // Each squaring takes about a third of the work of the next.
        squaring(order, base, t) * 3 / 2
    }

    /// The value at a large index `t`. It is computed by Fiduccia's method, from `x^t` modulo the recurrence.
    pub fn value(&self, t: u64, meter: &Meter) -> Result<Fraction> {
        // A square has twice as many coefficients, and the polynomial that was squared is still in memory.
        let bytes = integer_bytes(3 * (self.order() + 2), power_bits(&self.base, size_of_count(t)));
        meter.expect(Self::value_work(self.order(), &self.base, t), bytes)?;
        let term = match t.checked_sub(self.preperiod as u64) {
            None => self.terms[t as usize].clone(),
            Some(steps) => dot(&self.power_of_x(steps, meter)?, &self.terms[self.preperiod..]),
        };
        let (sign, size) = term.into_parts();
        let value = Fraction::over_power(size, &self.base, &self.base.pow(t as usize));
        Ok(value * Fraction::coprime(IBig::ONE * sign, self.divisor.clone()))
    }

    /// `x^exponent` modulo the recurrence, by repeated squaring.
    fn power_of_x(&self, exponent: u64, meter: &Meter) -> Result<Vec<IBig>> {
        let recurrence = self.recurrence();
        let mut power = vec![IBig::ONE];
        for bit in (0..=exponent.max(1).ilog2()).rev() {
            meter.spend(squaring(self.order(), &self.base, exponent >> bit))?;
            power = square(&power);
            if exponent >> bit & 1 == 1 {
                power.insert(0, IBig::ZERO);
            }
            reduce_modulo(&mut power, &recurrence);
        }
        Ok(power)
    }

    /// The constant term of the primitive denominator of the generating function.
    pub(super) fn constant_term(&self) -> UBig {
        self.denominator().swap_remove(0).unsigned_abs()
    }

    fn denominator(&self) -> Vec<IBig> {
        let reversed = self.characteristic.iter().rev().cloned().collect();
        let mut denominator = self.rescaled(reversed);
        remove_content(&mut denominator);
        denominator
    }

    /// The generating function of a series that tends to zero.
    pub fn generating_function(&self) -> GeneratingFunction {
        // The numerator is the product of the terms and the reversed characteristic polynomial.
        let coefficient = |t: usize| {
            let latest_first = self.terms[..=t].iter().rev();
            self.characteristic.iter().rev().zip(latest_first).map(|(c, term)| c * term).sum()
        };
        let length = self.determining_terms().max(1);
        let mut numerator = self.rescaled((0..length).map(coefficient).collect());
        let content = remove_content(&mut numerator);

        let denominator = self.denominator();
        let divisor = self.base.pow(length - 1) * &self.divisor;
        let scale = Fraction::reduced(content * &denominator[0], divisor);
        GeneratingFunction { scale, numerator, denominator }
    }

    /// Turns the polynomial `P(z)` into `P(z / base) base^degree`.
    fn rescaled(&self, mut polynomial: Vec<IBig>) -> Vec<IBig> {
        let mut power = UBig::ONE;
        for coefficient in polynomial.iter_mut().rev() {
            *coefficient *= &power;
            power *= &self.base;
        }
        polynomial
    }
}

/// The work of the squaring that yields `x^exponent`.
fn squaring(order: usize, base: &UBig, exponent: u64) -> Work {
    match power_bits(base, size_of_count(exponent)) {
        usize::MAX => Work::ALL,
        bits => Work::product(bits / 2, bits / 2) * (order + 1) * (order + 1),
    }
}

fn dot(a: &[IBig], b: &[IBig]) -> IBig {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn square(polynomial: &[IBig]) -> Vec<IBig> {
    let mut square = vec![IBig::ZERO; (2 * polynomial.len()).saturating_sub(1)];
    for (i, coefficient) in polynomial.iter().enumerate() {
        square[2 * i] += coefficient.sqr();
        let double = coefficient << 1;
        for (j, lower) in polynomial[..i].iter().enumerate() {
            square[i + j] += &double * lower;
        }
    }
    square
}

fn reduce_modulo(polynomial: &mut Vec<IBig>, monic: &[IBig]) {
    let degree = monic.len() - 1;
    while polynomial.len() > degree {
        let leading = polynomial.pop().expect("it has a coefficient");
        let shift = polynomial.len() - degree;
        for (coefficient, subtracted) in polynomial[shift..].iter_mut().zip(monic) {
            *coefficient -= &leading * subtracted;
        }
    }
}

/// Divides a polynomial by the gcd of its coefficients, and returns that gcd. Returns 1 if all coefficients are zero.
fn remove_content(polynomial: &mut [IBig]) -> UBig {
    let mut content = UBig::ZERO;
    for coefficient in polynomial.iter().rev().filter(|c| !c.is_zero()) {
        content = coefficient.gcd(&content);
    }
    if content.is_zero() {
        return UBig::ONE;
    }
    for coefficient in polynomial {
        *coefficient /= &content;
    }
    content
}
