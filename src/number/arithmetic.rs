//! The four operations on [`Fraction`], arranged to keep each gcd short.

use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};
use num_traits::{One, Zero};

use super::{Fraction, lcm};

impl Fraction {
    /// `self / divisor`, or `None` if the divisor is zero.
    pub fn checked_div(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero()).then(|| self / divisor)
    }

    pub(crate) fn pow(&self, exponent: usize) -> Self {
        let (numer, denom) = self.parts();
        Self::coprime(numer.pow(exponent), denom.pow(exponent))
    }

    /// The number without its sign.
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

fn sum(x: &Fraction, y: &Fraction) -> Fraction {
    let ((a, b), (c, d)) = (x.parts(), y.parts());
    // Only a factor that both denominators hold can cancel.
    let shared = (&b).gcd(&d);
    let (b, rest) = (b / &shared, &d / &shared);
    let numer = a * rest + c * &b;
    let common = (&numer).gcd(&shared);
    Fraction::coprime(numer / &common, b * (d / common))
}

fn difference(x: &Fraction, y: &Fraction) -> Fraction {
    sum(x, &-y)
}

fn cross((a, b): (IBig, UBig), (c, d): (IBig, UBig)) -> Fraction {
    let (first, second) = ((&a).gcd(&d), (&c).gcd(&b));
    Fraction::coprime((a / &first) * (c / &second), (b / second) * (d / first))
}

fn product(x: &Fraction, y: &Fraction) -> Fraction {
    cross(x.parts(), y.parts())
}

fn quotient(x: &Fraction, y: &Fraction) -> Fraction {
    assert!(!y.is_zero(), "attempt to divide a fraction by zero");
    let (numer, denom) = y.parts();
    let (sign, size) = numer.into_parts();
    cross(x.parts(), (IBig::from_parts(sign, denom), size))
}

macro_rules! operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident, $by:ident) => {
        operator!($Op $op, $Assign $assign, $by, Fraction);
        operator!($Op $op, $Assign $assign, $by, &Fraction);
    };
    ($Op:ident $op:ident, $Assign:ident $assign:ident, $by:ident, $Right:ty) => {
        impl $Op<$Right> for Fraction {
            type Output = Fraction;
            fn $op(self, right: $Right) -> Fraction {
                $by(&self, &right)
            }
        }
        impl $Op<$Right> for &Fraction {
            type Output = Fraction;
            fn $op(self, right: $Right) -> Fraction {
                $by(self, &right)
            }
        }
        impl $Assign<$Right> for Fraction {
            fn $assign(&mut self, right: $Right) {
                *self = $by(self, &right);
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
        let (numer, denom) = terms.fold((IBig::ZERO, UBig::ONE), |(a, b), term| {
            let (c, d) = term.parts();
            let common = lcm(&b, &d);
            (a * (&common / b) + c * (&common / d), common)
        });
        Self::reduce(numer, denom)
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
