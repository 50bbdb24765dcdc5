//! Rational power series, held as integer sequences with a linear recurrence.

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};

use super::primes::Primes;
use super::recurrence::{job, minimal_polynomial};
use crate::error::Result;
use crate::number::{Fraction, log2};
use crate::work::{BYTE, Meter};

/// The sequence `terms[t] / (divisor * base^t)`, whose values lie between -1 and 1.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    pub(super) base: UBig,
    pub(super) divisor: UBig,
    /// Monic, lowest coefficient first; its roots are smaller than `base`, and none is zero.
    pub(super) decay: Vec<IBig>,
    /// Whether the values tend to a limit other than zero, which adds the root `base`.
    pub(super) steady: bool,
    /// The number of first terms that the recurrence does not govern.
    pub(super) head: usize,
    /// At least as many as determine the rest.
    terms: Vec<IBig>,
}

impl Series {
    /// The work of [`fit`](Self::fit) on twice `order` terms.
    pub fn fit_work(order: usize, base: &UBig) -> f64 {
        job(order, base).work()
    }

    /// The series that begins `terms[t] / base^t`, tends to zero, and obeys a recurrence whose
    /// order is at most half the number of terms given.
    pub fn fit(terms: Vec<IBig>, base: UBig, primes: &mut Primes, meter: &Meter) -> Result<Self> {
        let mut decay = minimal_polynomial(&terms, &base, primes, meter)?;
        let head = decay.iter().take_while(|c| c.is_zero()).count();
        decay.drain(..head);
        Ok(Self { base, divisor: UBig::ONE, decay, steady: false, head, terms })
    }

    /// The series times a positive `factor`.
    pub fn scaled(&self, factor: &Fraction) -> Self {
        let (numer, denom) = factor.magnitudes();
        Self {
            divisor: &self.divisor * denom,
            terms: self.terms.iter().map(|term| term * &numer).collect(),
            ..self.clone()
        }
    }

    /// The series whose value at `t` is this one's at `t + 1`.
    pub fn advanced(&self) -> Self {
        let terms = self.terms(self.known() + 1).split_off(1);
        Self {
            divisor: &self.divisor * &self.base,
            head: self.head.saturating_sub(1),
            terms,
            ..self.clone()
        }
    }

    /// One minus the running sum; `steady` says whether that tends to anything but zero.
    pub fn remainders(&self, steady: bool) -> Self {
        let mut terms = self.terms(self.known() + 1);
        let mut left = IBig::from(self.divisor.clone());
        for term in &mut terms {
            *term = &left - &*term;
            left = &*term * &self.base;
        }
        Self { steady, terms, ..self.clone() }
    }

    /// The recurrence that the terms obey, after the head.
    pub(super) fn polynomial(&self) -> Vec<IBig> {
        let mut polynomial = self.decay.clone();
        if self.steady {
            polynomial.insert(0, IBig::ZERO);
            polynomial.iter_mut().zip(&self.decay).for_each(|(c, d)| *c -= d * &self.base);
        }
        polynomial
    }

    pub(super) fn order(&self) -> usize {
        self.decay.len() - 1 + usize::from(self.steady)
    }

    fn known(&self) -> usize {
        self.head + self.order()
    }

    /// The first `count` terms.
    pub(super) fn terms(&self, count: usize) -> Vec<IBig> {
        let (polynomial, order) = (self.polynomial(), self.order());
        let mut terms = self.terms[..count.min(self.terms.len())].to_vec();
        while terms.len() < count {
            terms.push(-dot(&polynomial, &terms[terms.len() - order..]));
        }
        terms
    }

    /// The work of [`value`](Self::value) for a recurrence of this order.
    pub fn value_work(order: usize, base: &UBig, t: u64) -> f64 {
        let (order, words) = (order as f64 + 1.0, t as f64 * log2(base) / 64.0);
        order * order * (3.0 * words.powf(1.5) + 3e3) + 24.0 * BYTE * order * words
    }

    /// The value at a far `t`, from `x^t` modulo the recurrence, by repeated squaring.
    pub fn value(&self, t: u64, meter: &Meter) -> Result<Fraction> {
        let (polynomial, order, work) =
            (self.polynomial(), self.order(), Self::value_work(self.order(), &self.base, t));
        meter.plan(work)?;
        let term = match t.checked_sub(self.head as u64) {
            None => self.terms[t as usize].clone(),
            Some(steps) => {
                let mut power = vec![IBig::ONE];
                for bit in (0..=steps.max(1).ilog2()).rev() {
                    meter.spend(work / 2_f64.powi(bit as i32 + 1))?;
                    power = square(&power);
                    power.splice(..0, (steps >> bit & 1 == 1).then_some(IBig::ZERO));
                    while power.len() > order {
                        let (top, low) = (power.pop().unwrap_or_default(), power.len() - order);
                        power[low..].iter_mut().zip(&polynomial).for_each(|(c, d)| *c -= &top * d);
                    }
                }
                dot(&power, &self.terms[self.head..])
            }
        };
        let (sign, size) = term.into_parts();
        let value = Fraction::over_power(size, &self.base, &self.base.pow(t as usize));
        Ok(value * Fraction::coprime(IBig::ONE * sign, self.divisor.clone()))
    }

    /// The denominator of the generating function, with integer coefficients that share no factor.
    pub(super) fn denominator(&self) -> Vec<IBig> {
        primitive(self.with_base_removed(self.decay.iter().rev().cloned().collect())).0
    }

    /// The generating function of a series that tends to zero, as `scale * numerator / denominator`.
    /// Each polynomial has integer coefficients that share no factor, lowest first.
    pub fn generating_function(&self) -> (Fraction, Vec<IBig>, Vec<IBig>) {
        let coefficient = |t: usize| {
            self.decay
                .iter()
                .rev()
                .zip(self.terms[..=t].iter().rev())
                .map(|(c, term)| c * term)
                .sum()
        };
        let numerator: Vec<IBig> = (0..self.known().max(1)).map(coefficient).collect();
        let below = self.base.pow(numerator.len() - 1) * &self.divisor;
        let ((numerator, content), denominator) =
            (primitive(self.with_base_removed(numerator)), self.denominator());
        (Fraction::reduce(content * &denominator[0], below), numerator, denominator)
    }

    /// `P(z / base) base^degree`.
    fn with_base_removed(&self, mut polynomial: Vec<IBig>) -> Vec<IBig> {
        let mut power = UBig::ONE;
        for coefficient in polynomial.iter_mut().rev() {
            *coefficient *= &power;
            power *= &self.base;
        }
        polynomial
    }
}

fn dot(a: &[IBig], b: &[IBig]) -> IBig {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn square(polynomial: &[IBig]) -> Vec<IBig> {
    let mut square = vec![IBig::ZERO; (2 * polynomial.len()).saturating_sub(1)];
    for (i, a) in polynomial.iter().enumerate() {
        square[2 * i] += a.sqr();
        let double = a << 1;
        square[i..].iter_mut().zip(&polynomial[..i]).for_each(|(c, b)| *c += &double * b);
    }
    square
}

/// A polynomial without the common factor of its coefficients, and that factor.
fn primitive(polynomial: Vec<IBig>) -> (Vec<IBig>, UBig) {
    let content = polynomial
        .iter()
        .rev()
        .filter(|c| !c.is_zero())
        .fold(UBig::ZERO, |content, c| c.gcd(&content))
        .max(UBig::ONE);
    (polynomial.into_iter().map(|c| c / &content).collect(), content)
}
