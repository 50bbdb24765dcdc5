//! Addition, subtraction, multiplication and division of [`Fraction`]s, arranged to keep the operands of each gcd
//! small.

use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};
use num_traits::{One, Zero};

use super::fraction::Fraction;
use super::integers::lcm;

impl Fraction {
    /// `self / divisor`, or `None` if the divisor is zero.
    pub fn checked_div(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero()).then(|| self / divisor)
    }

    /// The number raised to the power `exponent`. As with big integers, the size of the result grows with the
    /// exponent.
    #[must_use]
    pub fn pow(&self, exponent: u32) -> Self {
        let (numer, denom) = self.parts();
        Self::coprime(numer.pow(exponent as usize), denom.pow(exponent as usize))
    }

    /// The absolute value.
    #[must_use]
    pub fn abs(&self) -> Self {
        let (numer, denom) = self.magnitudes();
        Self::coprime(numer, denom)
    }

    /// `1 - self`.
    pub(crate) fn complement(&self) -> Self {
        Self::one() - self
    }
}

/// `a/b + c/d`. Only a factor common to both denominators can cancel.
fn sum(x: &Fraction, y: &Fraction) -> Fraction {
    let (a, b) = x.parts();
    let (c, d) = y.parts();
    let shared = (&b).gcd(&d);
    let only_in_b = b / &shared;
    let only_in_d = &d / &shared;
    let numer = a * only_in_d + c * &only_in_b;
    let cancelled = (&numer).gcd(&shared);
    Fraction::coprime(numer / &cancelled, only_in_b * (d / cancelled))
}

fn difference(x: &Fraction, y: &Fraction) -> Fraction {
    sum(x, &-y)
}

/// `a/b * c/d`. Each numerator can cancel only against the other's denominator.
fn product_of_parts((a, b): (IBig, UBig), (c, d): (IBig, UBig)) -> Fraction {
    let in_a_and_d = (&a).gcd(&d);
    let in_b_and_c = (&c).gcd(&b);
    let numer = (a / &in_a_and_d) * (c / &in_b_and_c);
    Fraction::coprime(numer, (b / in_b_and_c) * (d / in_a_and_d))
}

fn product(x: &Fraction, y: &Fraction) -> Fraction {
    product_of_parts(x.parts(), y.parts())
}

fn quotient(x: &Fraction, y: &Fraction) -> Fraction {
    assert!(!y.is_zero(), "attempt to divide a fraction by zero");
    let (numer, denom) = y.parts();
    let (sign, size) = numer.into_parts();
    let reciprocal = (IBig::from_parts(sign, denom), size);
    product_of_parts(x.parts(), reciprocal)
}

/// Implements an operator. The only integer type allowed as the left operand is `i32`: with several, type inference
/// would fail for `(1 - p).pow(4)`.
macro_rules! operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, $by:ident) => {
        operator!($Op $op, $by, Fraction);
        operator!($Op $op, $by, &Fraction);

        impl<T: Into<Fraction>> $Assign<T> for Fraction {
            fn $assign(&mut self, right: T) {
                *self = $by(self, &right.into());
            }
        }
    };
    ($Op:ident $op:ident, $by:ident, $Fraction:ty) => {
        impl<T: Into<Fraction>> $Op<T> for $Fraction {
            type Output = Fraction;

            fn $op(self, right: T) -> Fraction {
                $by(&self, &right.into())
            }
        }

        impl $Op<$Fraction> for i32 {
            type Output = Fraction;

            fn $op(self, right: $Fraction) -> Fraction {
                $by(&self.into(), &right)
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, sum);
operator!(Sub sub, SubAssign sub_assign, difference);
operator!(Mul mul, MulAssign mul_assign, product);
operator!(Div div, DivAssign div_assign, quotient);

impl Neg for &Fraction {
    type Output = Fraction;
    fn neg(self) -> Fraction {
        let (numer, denom) = self.parts();
        Fraction::coprime(-numer, denom)
    }
}

impl Neg for Fraction {
    type Output = Self;
    fn neg(self) -> Self {
        -&self
    }
}

impl Zero for Fraction {
    fn zero() -> Self {
        Self::default()
    }
    fn is_zero(&self) -> bool {
        self.numer().is_zero()
    }
}

impl One for Fraction {
    fn one() -> Self {
        Self::from(1)
    }
}

/// Adds over a common denominator and reduces once.
impl Sum for Fraction {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        let mut numer = IBig::ZERO;
        let mut denom = UBig::ONE;
        for term in terms {
            let (term_numer, term_denom) = term.parts();
            let common = lcm(&denom, &term_denom);
            numer = numer * (&common / denom) + term_numer * (&common / term_denom);
            denom = common;
        }
        Self::reduced(numer, denom)
    }
}

impl<'a> Sum<&'a Fraction> for Fraction {
    fn sum<I: Iterator<Item = &'a Self>>(terms: I) -> Self {
        terms.cloned().sum()
    }
}

impl Product for Fraction {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(Self::one(), Mul::mul)
    }
}

impl<'a> Product<&'a Fraction> for Fraction {
    fn product<I: Iterator<Item = &'a Self>>(factors: I) -> Self {
        factors.fold(Self::one(), Mul::mul)
    }
}
