//! The mean, the spread and the higher moments of a [`Length`].

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::Length;
use crate::error::{Error, Result, in_range};
use crate::number::Fraction;
use crate::work::RAISE;

impl Length {
    /// The expected number of turns, `E[T]`. It costs one sparse solve.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`], naming the traps, if it is infinite; see
    /// [`given_finish`](Self::given_finish).
    pub fn mean(&self) -> Result<Fraction> {
        self.must_end()?;
        let meter = self.budget.meter("the exact mean", RAISE);
        if self.given {
            self.typical(&meter)
        } else {
            Ok(self.walk.binomial_moments(1, &meter)?.swap_remove(1))
        }
    }

    /// `E[T^order]`. It costs `order^2` times as much as the mean.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`], or [`Error::OutOfRange`] past order 1,000.
    pub fn moment(&self, order: usize) -> Result<Fraction> {
        in_range("the order of a moment", order, 0, 1_000)?;
        self.must_end()?;
        let meter = self
            .budget
            .meter("the exact moments", "ask for a lower order, or raise the work limit");
        let binomial = self.walk.binomial_moments(order, &meter)?;
        // With B(m) = C(T + m - 1, m), T B(m) = (m + 1) B(m + 1) - m B(m).
        let mut coefficients = vec![BigInt::one()];
        for _ in 0..order {
            let at = |m: usize| coefficients.get(m).cloned().unwrap_or_default();
            coefficients =
                (0..=coefficients.len()).map(|m| (at(m.wrapping_sub(1)) - at(m)) * m).collect();
        }
        let sum: Fraction = coefficients
            .into_iter()
            .zip(binomial)
            .map(|(c, moment)| moment * Fraction::from(c))
            .sum();
        Ok(sum * self.scale(&meter)?)
    }

    /// `E[T^2] - E[T]^2`.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`].
    pub fn variance(&self) -> Result<Fraction> {
        Ok(self.moment(2)? - self.mean()?.pow(2))
    }

    /// The square root of the variance to `places` places, correctly rounded.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`], or [`Error::Number`] past [`Fraction::MAX_PLACES`].
    pub fn standard_deviation(&self, places: usize) -> Result<String> {
        Ok(self.variance()?.root_decimal(places)?)
    }

    /// `E[(T - mean)^3] / variance^(3/2)` to `places` places, correctly rounded.
    ///
    /// # Errors
    /// As [`standard_deviation`](Self::standard_deviation), and [`Error::Undefined`] if the variance is 0.
    pub fn skewness(&self, places: usize) -> Result<String> {
        let (third, variance, mean) = (self.moment(3)?, self.variance()?, self.mean()?);
        if variance.is_zero() {
            return Err(Error::Undefined("a length that never varies has no skewness"));
        }
        let central = third - (&variance * Fraction::from(3) + mean.pow(2)) * mean;
        let square = central.pow(2) / variance.pow(3);
        Ok(if central.is_negative() { -square } else { square }.root_decimal(places)?)
    }
}
