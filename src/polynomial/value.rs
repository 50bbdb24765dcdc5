//! The [`Polynomial`] type.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Sub};

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::coefficients::Coefficients;
use super::roots::crossings;
use crate::budget::Meter;
use crate::error::{Error, Result, check_count};
use crate::number::{Fraction, excerpt};

/// A polynomial in one variable, `p`, with exact rational coefficients. A typical use is a probability
/// that depends on a parameter, such as the bias of a coin.
///
/// The operators `+`, `-` and `*` combine a polynomial with another polynomial, a [`Fraction`] or an
/// integer. `str::parse` reads text such as `2*p*(1-p)`, `2p(1-p)`, `(1-p)^2` or `(1 - p)/5`. It also
/// reads the output of `Display`.
///
/// ```
/// use ladderchain::{Fraction, Polynomial};
///
/// let p = Polynomial::p();
/// let one_head = 2 * &p * (1 - &p);
/// assert_eq!(one_head, "2p - 2p^2".parse()?);
/// assert_eq!(one_head.at(&Fraction::new(1, 3)?).to_string(), "4/9");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
#[doc(alias = "univariate", alias = "parametric")]
pub struct Polynomial {
    /// The polynomial is `numer / denom`. No integer above 1 divides both `denom` and all coefficients of `numer`.
    pub(crate) numer: Coefficients,
    pub(crate) denom: UBig,
}

impl Polynomial {
    /// Returns the polynomial `p`, which is the variable itself.
    #[doc(alias = "variable", alias = "indeterminate", alias = "parameter")]
    pub fn p() -> Self {
        Self { numer: Coefficients::from_iter([IBig::ZERO, IBig::ONE]), denom: UBig::ONE }
    }

    fn reduced(numer: &Coefficients, denom: UBig) -> Self {
        let common = numer.common_factor(denom.clone());
        Self { numer: numer.over(&common), denom: denom / common }
    }

    /// Evaluates the polynomial exactly at the given value of `p`.
    #[doc(alias = "eval", alias = "evaluate", alias = "substitute")]
    pub fn at(&self, p: &Fraction) -> Fraction {
        self.numer.at(p) * Fraction::coprime(1, self.denom.clone())
    }

    /// Returns the degree, which is the highest power of `p`. Every constant, including 0, has degree 0.
    pub fn degree(&self) -> usize {
        self.numer.degree()
    }

    /// Raises the polynomial to the power `exponent`.
    #[doc(alias = "power")]
    pub fn pow(&self, exponent: u32) -> Self {
        (0..exponent).fold(1.into(), |power, _| power * self)
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.numer.is_zero()
    }

    /// The numerator of the polynomial when it is written over `total`, which must be a multiple of its denominator.
    pub(crate) fn weight_over(&self, total: &UBig) -> Coefficients {
        &self.numer * &Coefficients::constant(total / &self.denom)
    }

    /// Returns an error if the polynomial, raised to `exponent`, would exceed the limit on the degree
    /// or on the size of the coefficients.
    pub(crate) fn check_size(&self, exponent: usize) -> Result<()> {
        const MAX_DEGREE: u64 = 100;
        const MAX_BITS: u64 = 4_096;
        check_count(
            "the degree of a probability in p",
            self.degree().saturating_mul(exponent),
            0,
            MAX_DEGREE,
        )?;
        check_count(
            "the bits of a coefficient of a probability in p",
            self.numer.bits().max(self.denom.bit_len()).saturating_mul(exponent),
            0,
            MAX_BITS,
        )
    }

    /// Returns an error if this probability is negative for some `p` from 0 to 1, or if it exceeds the size limits.
    pub(crate) fn check_chance(&self, of: impl FnOnce() -> String, meter: &Meter) -> Result<()> {
        if self.is_negative_somewhere(meter)? {
            return Err(Error::NegativeSomewhere { of: of(), chance: excerpt(&self.to_string()) });
        }
        Ok(())
    }

    /// Whether the polynomial is negative for some `p` from 0 to 1.
    pub(crate) fn is_negative_somewhere(&self, meter: &Meter) -> Result<bool> {
        self.check_size(1)?;
        Ok(self.numer.begins_negative() || crossings(&self.numer, meter)? > 0)
    }

    /// Returns an error unless this sum of probabilities is 1 for every `p`.
    pub(crate) fn check_sum(&self, of: impl FnOnce() -> String) -> Result<()> {
        if *self == 1.into() {
            Ok(())
        } else {
            Err(Error::FormulaSum { of: of(), sum: excerpt(&self.to_string()) })
        }
    }

    fn plus(&self, other: &Self) -> Self {
        let denom = &self.denom * &other.denom;
        Self::reduced(&(&self.weight_over(&denom) + &other.weight_over(&denom)), denom)
    }

    fn minus(&self, other: &Self) -> Self {
        self.plus(&Self { numer: -&other.numer, denom: other.denom.clone() })
    }

    fn times(&self, other: &Self) -> Self {
        Self::reduced(&(&self.numer * &other.numer), &self.denom * &other.denom)
    }
}

/// Returns an error unless `p` is a probability, from 0 to 1.
pub(crate) fn check_parameter(p: &Fraction) -> Result<()> {
    if p.is_negative() || p.complement().is_negative() {
        return Err(Error::Parameter { p: p.clone().into(), range: "from 0 to 1" });
    }
    Ok(())
}

/// Converts a number to a constant polynomial.
impl<T: Into<Fraction>> From<T> for Polynomial {
    fn from(value: T) -> Self {
        let (numer, denom) = value.into().parts();
        Self { numer: Coefficients::constant(numer), denom }
    }
}

impl From<&Polynomial> for Polynomial {
    fn from(polynomial: &Self) -> Self {
        polynomial.clone()
    }
}

macro_rules! operator {
    ($($Op:ident $op:ident $method:ident),*) => {$(
        operator!($Op $op $method for Polynomial);
        operator!($Op $op $method for &Polynomial);
    )*};
    ($Op:ident $op:ident $method:ident for $Own:ty) => {
        impl<T: Into<Polynomial>> $Op<T> for $Own {
            type Output = Polynomial;
            fn $op(self, right: T) -> Polynomial {
                self.$method(&right.into())
            }
        }

        impl $Op<$Own> for i32 {
            type Output = Polynomial;
            fn $op(self, right: $Own) -> Polynomial {
                Polynomial::from(self).$op(right)
            }
        }
    };
}

operator!(Add add plus, Sub sub minus, Mul mul times);

impl<T: Into<Polynomial>> Sum<T> for Polynomial {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.fold(0.into(), Add::add)
    }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.numer.written_over(&Coefficients::constant(self.denom.clone())))
    }
}

/// Writes the same text as `Display`.
impl fmt::Debug for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
