//! The [`Fraction`] type: construction, conversion, order and printing.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::integers::{magnitude, signed, to_public};

/// An exact rational number, always in lowest terms.
///
/// Create one with [`new`](Self::new), by parsing text, or by converting an integer or an `f64`. It also converts to
/// and from [`BigRational`]. Unlike that type, it compares, hashes and adds numbers of 200,000 digits quickly and
/// without recursion.
///
/// `{}` prints `p/q`, and `{:.N}` prints `N` decimal places, rounded half to even. As with integers, `/` panics if
/// the divisor is zero, and [`checked_div`](Self::checked_div) does not.
///
/// ```
/// use ladderchain::Fraction;
///
/// let sum = "1/6".parse::<Fraction>()? + "0.06".parse::<Fraction>()?;
/// assert_eq!(sum.to_string(), "17/75");
/// assert_eq!(format!("{sum:.4}"), "0.2267");
///
/// let p = Fraction::try_from(0.1)?;
/// assert_eq!((1 - &p).pow(2).to_string(), "81/100");
/// # Ok::<(), ladderchain::NumberError>(())
/// ```
#[doc(alias = "rational")]
#[derive(Clone, Default)]
pub struct Fraction(BigRational);

/// An error from parsing, constructing or printing a number.
///
/// ```
/// # use ladderchain::*;
/// assert_eq!(Fraction::new(1, 0), Err(NumberError::ZeroDenominator));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// The text is not a number. The field holds the text, shortened if it is long.
    #[error("`{0}` is not a number; write it like 1/6, 0.06, 6% or 1e-9")]
    Syntax(String),
    /// The text is too long, or its exponent is too large. The field holds the beginning of the text.
    #[error(
        "`{0}` is past the limit for a typed number: {cell} characters in a die or matrix, {length} elsewhere, and an exponent of {exponent}",
        cell = Fraction::MAX_CELL,
        length = Fraction::MAX_TYPED,
        exponent = Fraction::MAX_EXPONENT
    )]
    TooLong(String),
    /// A denominator or divisor is zero.
    #[error("a fraction cannot have the denominator 0")]
    ZeroDenominator,
    /// More decimal places were requested than [`Fraction::MAX_PLACES`]. The field holds the number requested.
    #[error("{0} decimal places are past the limit of {limit}", limit = Fraction::MAX_PLACES)]
    TooManyPlaces(usize),
    /// Zero significant digits were requested.
    #[error("a number needs at least one significant digit")]
    NoDigits,
}

impl Fraction {
    /// The largest number of decimal places that can be requested of a fraction or a [`Figure`](crate::Figure).
    pub const MAX_PLACES: usize = 1_000_000;
    pub(super) const MAX_TYPED: usize = 500_000;
    pub(super) const MAX_CELL: usize = 10_000;
    pub(super) const MAX_EXPONENT: u32 = 1_000;

    /// Creates the fraction `numer / denom`, reduced to lowest terms.
    ///
    /// # Errors
    /// Returns [`NumberError::ZeroDenominator`] if `denom` is 0.
    pub fn new(numer: impl Into<BigInt>, denom: impl Into<BigInt>) -> Result<Self, NumberError> {
        let denom: BigInt = denom.into();
        if denom.is_zero() {
            return Err(NumberError::ZeroDenominator);
        }
        let numer = numer.into() * denom.signum();
        Ok(Self::reduced(signed(&numer), magnitude(&denom)))
    }

    /// The numerator, which carries the sign.
    pub fn numer(&self) -> &BigInt {
        self.0.numer()
    }

    /// The denominator, which is positive.
    pub fn denom(&self) -> &BigInt {
        self.0.denom()
    }

    /// The number of decimal digits in the longer of the numerator and the denominator.
    ///
    /// ```
    /// # use ladderchain::*;
    /// assert_eq!(Fraction::new(22, 700)?.digits(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn digits(&self) -> usize {
        let (numer, denom) = self.parts();
        numer.unsigned_abs().max(denom).ilog(&UBig::from(10_u8)) + 1
    }

    /// The nearest `f64`, or an infinity if the number is beyond that type's range.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().expect("only 0/0 has no float")
    }

    /// Creates a fraction without reducing it. `numer` and `denom` must be coprime, and `denom` must not be zero.
    pub(crate) fn coprime(numer: impl Into<IBig>, denom: UBig) -> Self {
        Self(BigRational::new_raw(to_public(&numer.into()), to_public(&denom.into())))
    }

    pub(crate) fn integer(n: impl Into<IBig>) -> Self {
        Self::coprime(n, UBig::ONE)
    }

    /// `numer / denom` in lowest terms; `denom` is not zero.
    pub(crate) fn reduced(numer: impl Into<IBig>, denom: UBig) -> Self {
        let numer: IBig = numer.into();
        let common = (&numer).gcd(&denom);
        Self::coprime(numer / &common, denom / common)
    }

    /// `numer / power` in lowest terms, where `power` is a power of `base`.
    ///
    /// A few gcds with small powers of `base` replace one costly gcd with `power`.
    pub(crate) fn over_power(numer: UBig, base: &UBig, power: &UBig) -> Self {
        const WORD_SIZED_BITS: usize = 60;
        let mut probe = base.pow((WORD_SIZED_BITS / base.bit_len()).max(1));
        while !numer.is_zero() && &probe < power {
            let common = (&numer).gcd(&probe);
            // If `common` already divides `probe / base`, a higher power of `base` cannot make the gcd larger.
            if (&probe / base % &common).is_zero() {
                return Self::coprime(numer / &common, power / common);
            }
            probe = probe.sqr();
        }
        Self::reduced(numer, power.clone())
    }

    /// The numerator and denominator as the engine's integers.
    pub(crate) fn parts(&self) -> (IBig, UBig) {
        (signed(self.numer()), magnitude(self.denom()))
    }

    /// The absolute value of the numerator, and the denominator.
    pub(crate) fn magnitudes(&self) -> (UBig, UBig) {
        (magnitude(self.numer()), magnitude(self.denom()))
    }

    pub(crate) fn denominator(&self) -> UBig {
        magnitude(self.denom())
    }

    /// The numerator of this probability when it is written over `total`, which must be a multiple of its
    /// denominator.
    pub(crate) fn weight_over(&self, total: &UBig) -> UBig {
        let (numer, denom) = self.magnitudes();
        numer * (total / denom)
    }

    /// The product with `unit`, rounded down.
    pub(crate) fn floor_times(&self, unit: &UBig) -> IBig {
        let (numer, denom) = self.parts();
        dashu_int::ops::DivEuclid::div_euclid(numer * unit, IBig::from(denom))
    }

    /// The sum of the bit lengths of the numerator and the denominator.
    pub(crate) fn bits(&self) -> usize {
        (self.numer().bits() + self.denom().bits()) as usize
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.numer().is_negative()
    }
}

/// Converts the ratio and reduces it to lowest terms, in case it was made with `new_raw`.
///
/// # Panics
/// Panics if the denominator is zero, which only an unchecked constructor such as `new_raw` allows.
impl From<BigRational> for Fraction {
    fn from(ratio: BigRational) -> Self {
        let (numer, denom) = ratio.into_raw();
        Self::from(numer) / Self::from(denom)
    }
}

impl From<Fraction> for BigRational {
    fn from(fraction: Fraction) -> Self {
        fraction.0
    }
}

impl From<&Fraction> for Fraction {
    fn from(fraction: &Self) -> Self {
        fraction.clone()
    }
}

impl AsRef<BigRational> for Fraction {
    fn as_ref(&self) -> &BigRational {
        &self.0
    }
}

macro_rules! from_integer {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Fraction {
            fn from(n: $integer) -> Self {
                Self(BigRational::from_integer(n.into()))
            }
        }
    )*};
}
from_integer!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, BigInt);

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.numer() == other.numer() && self.denom() == other.denom()
    }
}

impl Eq for Fraction {}

impl Hash for Fraction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.numer(), self.denom()).hash(state);
    }
}

impl Ord for Fraction {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = self.parts();
        let (c, d) = other.parts();
        (a * d).cmp(&(c * b))
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
