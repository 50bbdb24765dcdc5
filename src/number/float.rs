//! Conversion from floats to fractions, and the `Number` trait.

use super::fraction::{Fraction, NumberError};

/// Reads a float as the shortest decimal that converts back to it, so `0.1` becomes 1/10. Returns
/// [`NumberError::Syntax`] for an infinity or a NaN.
impl TryFrom<f64> for Fraction {
    type Error = NumberError;

    fn try_from(float: f64) -> Result<Self, NumberError> {
        format!("{float:e}").parse()
    }
}

/// A number that can be given as a probability, a weight or a reward: a [`Fraction`], an integer or an `f64`.
pub trait Number {
    /// Whether values of this type may have been rounded. If so, a row of probabilities is accepted even if its sum
    /// differs very slightly from 1.
    const IS_FLOAT: bool;

    /// Converts the number to an exact fraction. A float is read as the shortest decimal that converts back to it, so
    /// `0.1` becomes 1/10.
    ///
    /// # Errors
    /// Returns [`NumberError::Syntax`] for an infinity or a NaN.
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
