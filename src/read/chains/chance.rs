//! One probability or weight as a file writes it.

use dashu_int::{IBig, UBig};

use crate::number::{Fraction, ShortDecimal, power_of_ten};
use crate::proof::Scaled;

/// A probability or a weight, not necessarily in lowest terms. It takes 16 bytes if it is short.
pub enum Chance {
    Short(ShortDecimal),
    Long(Box<Quotient>),
}

pub struct Quotient {
    numer: IBig,
    denom: UBig,
    is_decimal: bool,
}

impl Chance {
    pub fn long(numer: IBig, denom: UBig, is_decimal: bool) -> Self {
        Self::Long(Quotient { numer, denom, is_decimal }.into())
    }

    #[inline]
    pub fn short(&self) -> Option<ShortDecimal> {
        match self {
            Self::Short(decimal) => Some(*decimal),
            Self::Long(_) => None,
        }
    }

    pub fn numer(&self) -> IBig {
        match self {
            Self::Short(decimal) => decimal.digits.into(),
            Self::Long(quotient) => quotient.numer.clone(),
        }
    }

    #[inline]
    pub fn denom(&self) -> UBig {
        match self {
            Self::Short(decimal) => power_of_ten(decimal.places.into()),
            Self::Long(quotient) => quotient.denom.clone(),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Short(decimal) => decimal.digits == 0,
            Self::Long(quotient) => quotient.numer.is_zero(),
        }
    }

    /// Whether the value was written with a decimal point or an exponent, and so may have been rounded.
    pub fn is_decimal(&self) -> bool {
        match self {
            Self::Short(decimal) => decimal.has_point,
            Self::Long(quotient) => quotient.is_decimal,
        }
    }

    /// The value as a float. It is used for messages and for heuristics, such as telling totals from states.
    #[inline]
    pub fn approximate(&self) -> f64 {
        match self {
            Self::Short(decimal) => Scaled::of(&decimal.digits.into())
                .over(Scaled::of(&power_of_ten(decimal.places.into()))),
            Self::Long(quotient) => {
                Scaled::of_signed(&quotient.numer).over(Scaled::of(&quotient.denom))
            }
        }
    }

    pub fn fraction(&self) -> Fraction {
        Fraction::reduced(self.numer(), self.denom())
    }
}
