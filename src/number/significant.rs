//! Significant digits, with and without an exponent.

use std::fmt;

use dashu_int::UBig;
use num_traits::Zero;

use super::decimal::check_places;
use super::fraction::{Fraction, NumberError};

/// A number rounded to `d.dd.. * 10^exponent`.
pub(crate) struct Significant {
    sign: &'static str,
    digits: String,
    exponent: isize,
}

impl Significant {
    /// Rounds `value` to `count` significant digits. `count` must be at least 1.
    pub fn of(value: &Fraction, count: usize) -> Self {
        if value.is_zero() {
            return Self { sign: "", digits: "0".repeat(count), exponent: 0 };
        }
        let ten = UBig::from(10_u8);
        let (numer, denom) = value.magnitudes();
        let mut exponent = numer.ilog(&ten) as isize - denom.ilog(&ten) as isize;
        let power = Fraction::integer(ten.pow(exponent.unsigned_abs()));
        let mut mantissa = if exponent < 0 { value.abs() * power } else { value.abs() / power };
        if mantissa < Fraction::from(1) {
            mantissa *= 10;
            exponent -= 1;
        }

        let mut digits = mantissa.rounded(count - 1).replace('.', "");
        // An extra digit means that the mantissa was rounded up to 10.
        if digits.len() > count {
            digits.pop();
            exponent += 1;
        }
        Self { sign: if value.is_negative() { "-" } else { "" }, digits, exponent }
    }

    pub fn scientific(&self) -> String {
        format!("{}{}e{}", self.sign, with_point(&self.digits, 1), self.exponent)
    }

    pub fn positional(&self) -> String {
        let leading_zeros = "0".repeat(self.exponent.min(0).unsigned_abs());
        let whole_digits = self.exponent.max(0) as usize + 1;
        let trailing_zeros = "0".repeat(whole_digits.saturating_sub(self.digits.len()));
        let digits = leading_zeros + &self.digits + &trailing_zeros;
        format!("{}{}", self.sign, with_point(&digits, whole_digits))
    }
}

impl Fraction {
    /// The decimal that equals this number, if it has at most 40 significant digits. It has an
    /// exponent only where it would otherwise have many zeros.
    pub(crate) fn terminating_decimal(&self) -> Option<String> {
        const MOST_DIGITS: usize = 40;
        const PLAIN_EXPONENTS: std::ops::RangeInclusive<isize> = -6..=15;
        let mut rounded = Significant::of(self, MOST_DIGITS);
        let length = rounded.digits.trim_end_matches('0').len().max(1);
        rounded.digits.truncate(length);
        let is_plain = PLAIN_EXPONENTS.contains(&rounded.exponent);
        let text = if is_plain { rounded.positional() } else { rounded.scientific() };
        (text.parse().as_ref() == Ok(self)).then_some(text)
    }
}

fn with_point(digits: &str, whole_digits: usize) -> String {
    match digits.split_at(whole_digits) {
        (whole, "") => whole.into(),
        (whole, places) => format!("{whole}.{places}"),
    }
}

pub(crate) fn check_significant(digits: usize) -> Result<(), NumberError> {
    if digits == 0 { Err(NumberError::NoDigits) } else { check_places(digits) }
}

impl Fraction {
    /// The number in scientific notation with `digits` significant digits, rounded half to even.
    ///
    /// # Errors
    /// Returns [`NumberError::NoDigits`] if `digits` is 0, and [`NumberError::TooManyPlaces`] if it is greater than
    /// [`MAX_PLACES`](Self::MAX_PLACES).
    ///
    /// ```
    /// let chance: ladderchain::Fraction = "1/46656".parse()?;
    /// assert_eq!(chance.scientific(3)?, "2.14e-5");
    /// assert_eq!(format!("{chance:.2e}"), "2.14e-5");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn scientific(&self, digits: usize) -> Result<String, NumberError> {
        check_significant(digits)?;
        Ok(Significant::of(self, digits).scientific())
    }

    /// The number with `digits` significant digits, rounded half to even and written without an exponent.
    ///
    /// # Errors
    /// Returns [`NumberError::NoDigits`] if `digits` is 0, and [`NumberError::TooManyPlaces`] if it is greater than
    /// [`MAX_PLACES`](Self::MAX_PLACES).
    ///
    /// ```
    /// assert_eq!(ladderchain::Fraction::new(1, 46_656)?.significant(3)?, "0.0000214");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn significant(&self, digits: usize) -> Result<String, NumberError> {
        check_significant(digits)?;
        Ok(Significant::of(self, digits).positional())
    }
}

/// Prints in scientific notation. As for a float, the precision is the number of digits after the point. The default
/// is 12.
impl fmt::LowerExp for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const USUAL_PLACES: usize = 12;
        let text =
            Significant::of(&self.abs(), f.precision().unwrap_or(USUAL_PLACES) + 1).scientific();
        f.pad_integral(!self.is_negative(), "", &text)
    }
}
