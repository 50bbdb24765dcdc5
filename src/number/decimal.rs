//! Rounding half to even: the one place where a printed digit is decided.

use std::cmp::Ordering;
use std::fmt;

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::fraction::{Fraction, NumberError};
use super::short_decimal::power_of_ten;

impl Fraction {
    /// The number as a decimal with exactly `places` decimal places, rounded half to even.
    ///
    /// # Errors
    /// Returns [`NumberError::TooManyPlaces`] if `places` is greater than [`MAX_PLACES`](Self::MAX_PLACES).
    ///
    /// ```
    /// # use ladderchain::*;
    /// assert_eq!(Fraction::new(1, 8)?.decimal(2)?, "0.12");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn decimal(&self, places: usize) -> Result<String, NumberError> {
        check_places(places)?;
        Ok(self.rounded(places))
    }

    pub(crate) fn rounded(&self, places: usize) -> String {
        let (numer, denom) = self.magnitudes();
        let scaled = numer * power_of_ten(places);
        let (floor, remainder) = scaled.div_rem(&denom);
        let against_half = (remainder << 1).cmp(&denom);
        write(self.is_negative(), half_to_even(floor, against_half), places)
    }
}

/// The decimal that both `low / 2^bits` and `high / 2^bits` round to, if they agree. This needs no division.
pub(crate) fn common_rounding(
    [low, high]: [&IBig; 2],
    bits: usize,
    places: usize,
) -> Option<String> {
    let scale = power_of_ten(places);
    if let Some(units) = short_rounding([low, high], bits, &scale) {
        return Some(write(false, units.into(), places));
    }
    let rounded = |units: &IBig| {
        let (remainder, floor) = (units.unsigned_abs() * &scale).split_bits(bits);
        half_to_even(floor, (remainder << 1).cmp(&(UBig::ONE << bits))) * units.sign()
    };
    let units = rounded(low);
    (units == rounded(high)).then(|| write(units < IBig::ZERO, units.unsigned_abs(), places))
}

/// The integer nearest to `scale` times every number from `low / 2^bits` to `high / 2^bits`, in machine words. Returns
/// `None` if the numbers are negative or long, or come near a tie. Nearly every figure of a long list is decided here.
fn short_rounding([low, high]: [&IBig; 2], bits: usize, scale: &UBig) -> Option<u128> {
    const KEPT_BITS: usize = 64;
    let scale = u128::from(u64::try_from(scale).ok()?);
    let dropped = u32::try_from(bits.saturating_sub(KEPT_BITS)).ok()?;
    let kept = bits.min(KEPT_BITS).checked_sub(1)?;
    // Count in halves. The bounds are widened, so that neither of them can be a tie.
    let halves = |units: u128| Some(units.checked_mul(scale)? >> kept);
    let below = halves(u128::try_from(low).ok()?.checked_shr(dropped)?.saturating_sub(1))?;
    let above = halves(u128::try_from(high).ok()?.checked_shr(dropped)?.checked_add(1)?)?;
    (below.div_ceil(2) == above.div_ceil(2)).then_some(below.div_ceil(2))
}

pub(crate) fn check_places(places: usize) -> Result<(), NumberError> {
    if places > Fraction::MAX_PLACES { Err(NumberError::TooManyPlaces(places)) } else { Ok(()) }
}

/// Rounds `floor` plus a remainder, given how the remainder compares with one half.
fn half_to_even(floor: UBig, against_half: Ordering) -> UBig {
    let is_odd = floor.bit(0);
    match against_half {
        Ordering::Greater => floor + 1_u8,
        Ordering::Equal if is_odd => floor + 1_u8,
        Ordering::Equal | Ordering::Less => floor,
    }
}

/// Writes `units * 10^-places` as a decimal. Zero gets no minus sign.
fn write(negative: bool, units: UBig, places: usize) -> String {
    let digits = match u64::try_from(&units) {
        Ok(short) => short.to_string(),
        Err(_) => units.to_string(),
    };
    let zeros = (places + 1).saturating_sub(digits.len());
    let mut text = String::with_capacity(zeros + digits.len() + "-.".len());
    text.extend(std::iter::repeat_n('0', zeros));
    text += &digits;
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    if negative && !units.is_zero() {
        text.insert(0, '-');
    }
    text
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (numer, denom) = self.parts();
        let text = match f.precision() {
            Some(places) => self.rounded(places),
            None if denom.is_one() => numer.to_string(),
            None => format!("{numer}/{denom}"),
        };
        pad_number(f, &text)
    }
}

/// Writes a number's text with the formatter's width, alignment and sign.
pub(crate) fn pad_number(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.pad_integral(!text.starts_with('-'), "", text.trim_start_matches('-'))
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
