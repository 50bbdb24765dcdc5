//! Rounding half to even: the one place where a printed digit is decided.

use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem, SquareRoot};

use super::{Fraction, NumberError};

impl Fraction {
    /// The number with exactly `places` decimal places, rounded half to even.
    ///
    /// # Errors
    /// [`NumberError::TooManyPlaces`] past [`MAX_PLACES`](Self::MAX_PLACES).
    pub fn to_decimal(&self, places: usize) -> Result<String, NumberError> {
        check_places(places)?;
        Ok(self.rounded(places))
    }

    pub(crate) fn rounded(&self, places: usize) -> String {
        let (numer, denom) = self.magnitudes();
        let (floor, rest) = (numer * UBig::from(10_u8).pow(places)).div_rem(&denom);
        write(self.is_negative(), floor, (rest << 1).cmp(&denom), places)
    }

    /// The square root of the number's size, with the number's sign, rounded half to even.
    pub(crate) fn root_decimal(&self, places: usize) -> Result<String, NumberError> {
        check_places(places)?;
        let (numer, denom) = self.magnitudes();
        let scaled = numer * UBig::from(100_u8).pow(places);
        let floor = (&scaled / &denom).sqrt();
        let midpoint = ((&floor << 1) + 1_u8).sqr() * denom;
        Ok(write(self.is_negative(), floor, (scaled << 2).cmp(&midpoint), places))
    }
}

pub(crate) fn check_places(places: usize) -> Result<(), NumberError> {
    if places > Fraction::MAX_PLACES { Err(NumberError::TooManyPlaces(places)) } else { Ok(()) }
}

/// Prints a size of `floor` last places and a remainder that compares with one half as `rest`.
fn write(negative: bool, floor: UBig, rest: Ordering, places: usize) -> String {
    let up = rest.is_gt() || (rest.is_eq() && floor.bit(0));
    let units = floor + u8::from(up);
    let digits = units.to_string();
    let mut text = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    if negative && !units.is_zero() {
        text.insert(0, '-');
    }
    text
}
