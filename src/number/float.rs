//! The way in from floats.

use super::fraction::{Fraction, NumberError};

/// A float is its shortest decimal, so `0.1` is 1/10. An infinity or a NaN is [`NumberError::Syntax`].
impl TryFrom<f64> for Fraction {
    type Error = NumberError;

    fn try_from(float: f64) -> Result<Self, NumberError> {
        format!("{float:e}").parse()
    }
}

/// A chance, a weight or a reward: a [`Fraction`], an integer or an `f64`.
pub trait Number {
    /// Whether it may have been rounded, so that a row of such chances may miss 1 by a little.
    const IS_FLOAT: bool;

    /// Its exact value. That of a float is its shortest decimal.
    ///
    /// # Errors
    /// [`NumberError::Syntax`] for an infinity or a NaN.
    fn into_fraction(self) -> Result<Fraction, NumberError>;
}

impl<T: Into<Fraction>> Number for T {
    const IS_FLOAT: bool = false;

    fn into_fraction(self) -> Result<Fraction, NumberError> {
        Ok(self.into())
    }
}

impl Number for f64 {
    const IS_FLOAT: bool = true;

    fn into_fraction(self) -> Result<Fraction, NumberError> {
        self.try_into()
    }
}
