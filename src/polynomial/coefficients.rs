//! Polynomials with integer coefficients.

use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::ops::{DivRemEuclid, Gcd};
use dashu_int::{IBig, Sign, UBig};

use super::modular_gcd;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::number::{Fraction, convolution, magnitude_bits};

/// The coefficients of a polynomial, from the constant term up. The last is never 0, so the zero polynomial has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Coefficients(Vec<IBig>);

impl FromIterator<IBig> for Coefficients {
    fn from_iter<I: IntoIterator<Item = IBig>>(coefficients: I) -> Self {
        let mut all = Vec::from_iter(coefficients);
        while all.pop_if(|last| last.is_zero()).is_some() {}
        Self(all)
    }
}

impl Coefficients {
    pub fn constant(value: impl Into<IBig>) -> Self {
        Self::from_iter([value.into()])
    }

    pub fn all(&self) -> &[IBig] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// The degree. The zero polynomial is taken to have degree 0.
    pub fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    /// The bits of the longest coefficient.
    pub fn bits(&self) -> usize {
        self.0.iter().map(magnitude_bits).fold(0, usize::max)
    }

    /// Whether the polynomial is negative for all small enough positive arguments.
    pub fn begins_negative(&self) -> bool {
        self.0
            .iter()
            .find(|coefficient| !coefficient.is_zero())
            .is_some_and(|first| first.sign() == Sign::Negative)
    }

    pub fn at(&self, point: &Fraction) -> Fraction {
        let (numer, denom) = point.parts();
        let mut sum = IBig::ZERO;
        let mut power = UBig::ONE;
        for coefficient in self.0.iter().rev() {
            power *= &denom;
            sum = sum * &numer + coefficient * &power;
        }
        Fraction::reduced(sum, power)
    }

    /// The work of evaluating the polynomial with [`at`](Self::at).
    pub fn work_at(&self, point: &Fraction) -> Work {
        let bits = self.bits() + self.0.len().saturating_mul(point.bits());
        Work::product(bits, self.bits() + point.bits()) * self.0.len() + Work::gcd(bits)
    }

    pub fn derivative(&self) -> Self {
        self.0.iter().enumerate().skip(1).map(|(power, coefficient)| coefficient * power).collect()
    }

    /// Turns the polynomial `f(x)` into `f(x + 1)`.
    pub fn shifted(mut self) -> Self {
        for done in 0..self.degree() {
            for power in (done..self.degree()).rev() {
                let (lower, higher) = self.0.split_at_mut(power + 1);
                lower[power] += &higher[0];
            }
        }
        self
    }

    /// Turns the polynomial `f(x)` into `f(1 - x)`.
    pub fn mirrored(&self) -> Self {
        let of_negative = |(power, coefficient): (usize, IBig)| {
            if power % 2 == 1 { -coefficient } else { coefficient }
        };
        self.clone().shifted().0.into_iter().enumerate().map(of_negative).collect()
    }

    /// The greatest common divisor of `multiple` and all the coefficients. At least one of these
    /// numbers must be nonzero.
    pub fn common_factor(&self, multiple: UBig) -> UBig {
        self.0
            .iter()
            .filter(|coefficient| !coefficient.is_zero())
            .fold(multiple, |common, coefficient| common.gcd(coefficient))
    }

    pub fn over(&self, factor: &UBig) -> Self {
        self.0.iter().map(|coefficient| coefficient / factor).collect()
    }

    /// The quotient by `divisor`, or `None` unless it has integer coefficients and no remainder. The
    /// divisor must not be 0.
    fn exactly_over(&self, divisor: &Self) -> Option<Self> {
        let mut rest = self.0.clone();
        let mut quotient = Vec::new();
        while rest.len() > divisor.degree() {
            let shift = rest.len() - divisor.0.len();
            let term = &rest[rest.len() - 1] / &divisor.0[divisor.degree()];
            rest[shift..]
                .iter_mut()
                .zip(&divisor.0)
                .for_each(|(own, coefficient)| *own -= coefficient * &term);
            rest.pop().filter(IBig::is_zero)?;
            quotient.push(term);
        }
        rest.iter().all(IBig::is_zero).then(|| quotient.into_iter().rev().collect())
    }

    /// Divides two polynomials by their primitive greatest common divisor. Returns the two quotients, and then that
    /// divisor. `self` must not be 0. The divisor is first sought modulo a prime. If that fails, the gcd of two integers is
    /// enough to find it, by Theorem 13.
    pub fn cancel(&self, other: &Self, meter: &Meter) -> Result<[Self; 3]> {
        const SPARE_BITS: usize = 16;
        let length = self.0.len().max(other.0.len());
        let mut bits = self.bits().max(other.bits()) + SPARE_BITS;
        let divided_by = |common: Self| {
            Some([self.exactly_over(&common)?, other.exactly_over(&common)?, common])
        };
        meter.spend((Work::words(length) * 8 + Work::product(bits, 0) * 4) * length)?;
        if let Some(common) = modular_gcd::candidate(self, other) {
            meter.spend(Work::product(bits, 0) * 4 * length * common.0.len())?;
            if let Some(parts) = divided_by(common) {
                return Ok(parts);
            }
        }
        loop {
            let size = bits.saturating_mul(length);
            meter.charge(
                Work::gcd(size) + Work::product(bits, bits) * length * length,
                integer_bytes(8, size),
            )?;
            let packed = |polynomial: &Self| {
                polynomial
                    .0
                    .iter()
                    .rev()
                    .fold(IBig::ZERO, |sum, coefficient| (sum << bits) + coefficient)
            };
            let common = Self::unpacked(packed(self).gcd(packed(other)).into(), bits);
            if let Some(parts) = divided_by(common.over(&common.common_factor(UBig::ZERO))) {
                return Ok(parts);
            }
            bits *= 2;
        }
    }

    /// The polynomial whose coefficients are the balanced digits of `packed` in base `2^bits`. Each
    /// digit may have either sign, and is at most half the base in absolute value.
    fn unpacked(mut packed: IBig, bits: usize) -> Self {
        let base = IBig::ONE << bits;
        let half = IBig::ONE << (bits - 1);
        let mut digits = Vec::new();
        while !packed.is_zero() {
            let (higher, digit) = (packed + &half).div_rem_euclid(&base);
            digits.push(digit - &half);
            packed = higher;
        }
        Self(digits)
    }

    /// Formats the polynomial as in `1 - 2p + p^2`, with each exponent enclosed in `braces`.
    pub fn written(&self, braces: [&str; 2]) -> String {
        let mut text = String::new();
        for (power, coefficient) in
            self.0.iter().enumerate().filter(|(_, coefficient)| !coefficient.is_zero())
        {
            let (sign, size) = coefficient.clone().into_parts();
            text += match (text.is_empty(), sign) {
                (true, Sign::Positive) => "",
                (true, Sign::Negative) => "-",
                (false, Sign::Positive) => " + ",
                (false, Sign::Negative) => " - ",
            };
            if power == 0 || !size.is_one() {
                text += &size.to_string();
            }
            text += &match power {
                0 => String::new(),
                1 => "p".into(),
                _ => format!("p^{}{power}{}", braces[0], braces[1]),
            };
        }
        if text.is_empty() { "0".into() } else { text }
    }

    /// Formats the quotient of this polynomial and `denom`, with only the brackets that it needs.
    pub fn written_over(&self, denom: &Self) -> String {
        if *denom == Self::constant(1) {
            return self.to_string();
        }
        let numer =
            if self.to_string().contains(' ') { format!("({self})") } else { self.to_string() };
        let below = denom.to_string();
        let is_power_of_p = below.starts_with('p') && !below.contains(' ');
        if denom.degree() == 0 || is_power_of_p {
            format!("{numer}/{below}")
        } else {
            format!("{numer}/({below})")
        }
    }
}

impl fmt::Display for Coefficients {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written(["", ""]))
    }
}

impl Add for &Coefficients {
    type Output = Coefficients;
    fn add(self, other: Self) -> Coefficients {
        let term = |power: usize| self.0.get(power).into_iter().chain(other.0.get(power)).sum();
        (0..self.0.len().max(other.0.len())).map(term).collect()
    }
}

impl Neg for &Coefficients {
    type Output = Coefficients;
    fn neg(self) -> Coefficients {
        self.0.iter().map(Neg::neg).collect()
    }
}

impl Sub for &Coefficients {
    type Output = Coefficients;
    fn sub(self, other: Self) -> Coefficients {
        self.add(&other.neg())
    }
}

impl Mul for &Coefficients {
    type Output = Coefficients;
    fn mul(self, other: Self) -> Coefficients {
        convolution::<IBig>(&self.0, &other.0).into_iter().collect()
    }
}
