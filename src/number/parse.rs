//! Exact parsing of numbers from text.

use std::str::FromStr;

use dashu_int::{IBig, UBig};

use super::fraction::{Fraction, NumberError};
use super::short_decimal::{ShortDecimal, power_of_ten};

/// Parses text such as `7`, `-1/6`, `0.06`, `.5`, `6%` or `1e-130` exactly.
///
/// The text may have at most 500,000 characters, and an exponent must be from -1,000 to 1,000.
impl FromStr for Fraction {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        Self::parse(text.trim(), Self::MAX_TYPED)
    }
}

impl Fraction {
    /// Parses one entry of a die or a matrix. There can be many entries, so the length limit is lower than for
    /// `from_str`.
    pub(crate) fn from_cell(text: &str) -> Result<Self, NumberError> {
        Self::parse(text.trim(), Self::MAX_CELL)
    }

    fn parse(text: &str, most: usize) -> Result<Self, NumberError> {
        parse_parts(text, most).map(|(numer, denom)| Self::reduced(numer, denom))
    }
}

/// Parses an entry like [`Fraction::from_cell`], but returns the numerator and the denominator without reducing them.
#[cfg(feature = "files")]
pub(crate) fn cell_parts(text: &str) -> Result<(IBig, UBig), NumberError> {
    parse_parts(text.trim(), Fraction::MAX_CELL)
}

fn parse_parts(text: &str, most: usize) -> Result<(IBig, UBig), NumberError> {
    if text.len() > most {
        return Err(NumberError::TooLong(excerpt(text)));
    }
    if let Some(decimal) = ShortDecimal::parse(text.as_bytes()) {
        return Ok((decimal.digits.into(), power_of_ten(decimal.places.into())));
    }
    let (body, percent) = match text.strip_suffix('%') {
        Some(body) => (body, 100_u8),
        None => (text, 1),
    };
    let Some((above, below)) = body.split_once('/') else {
        let decimal = Decimal::parse(body.trim(), text)?;
        return Ok((decimal.numer, decimal.power_of_ten * percent));
    };
    let above = Decimal::parse(above.trim(), text)?;
    let below = Decimal::parse(below.trim(), text)?;
    let (sign, divisor) = below.numer.into_parts();
    if divisor.is_zero() {
        return Err(NumberError::ZeroDenominator);
    }
    Ok((above.numer * below.power_of_ten * sign, above.power_of_ten * divisor * percent))
}

/// Whether all bytes are decimal digits. It does not stop early, so that the processor can test many at once.
#[inline]
pub(crate) fn are_digits(bytes: &[u8]) -> bool {
    bytes.iter().fold(true, |all, byte| all & byte.is_ascii_digit())
}

/// The number `numer / power_of_ten`.
struct Decimal {
    numer: IBig,
    power_of_ten: UBig,
}

impl Decimal {
    /// Parses a decimal with an optional exponent. `text` is part of the input `whole`, which is what an error
    /// quotes.
    fn parse(text: &str, whole: &str) -> Result<Self, NumberError> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (is_negative, mantissa) = split_sign(mantissa);
        let (exponent_is_negative, exponent) = split_sign(exponent);
        let (units, places) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let is_digits = |text: &str| are_digits(text.as_bytes());
        let has_digits = units.len() + places.len() > 0 && !exponent.is_empty();
        if !has_digits || ![units, places, exponent].into_iter().all(is_digits) {
            return Err(NumberError::Syntax(excerpt(whole)));
        }
        let exponent = match exponent.parse::<u32>() {
            Ok(exponent) if exponent <= Fraction::MAX_EXPONENT => exponent as usize,
            _ => return Err(NumberError::TooLong(excerpt(whole))),
        };

        let size = joined(units, places);
        let numer = if is_negative { -size } else { size };

        Ok(if exponent_is_negative {
            Self { numer, power_of_ten: power_of_ten(places.len() + exponent) }
        } else {
            Self { numer: numer * power_of_ten(exponent), power_of_ten: power_of_ten(places.len()) }
        })
    }
}

/// The integer whose decimal digits are `units` followed by `places`.
fn joined(units: &str, places: &str) -> IBig {
    let append = |sum: u128, digit: u8| sum.checked_mul(10)?.checked_add((digit - b'0').into());
    match units.bytes().chain(places.bytes()).try_fold(0, append) {
        Some(short) => short.into(),
        None => format!("{units}{places}").parse().expect("these are decimal digits"),
    }
}

/// Whether the text begins with a minus, and the text after any sign.
fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

/// The beginning of a user's text, shortened and made printable so that a one-line message can quote it.
pub(crate) fn excerpt(text: &str) -> String {
    const MOST_CHARS: usize = 60;
    let mut chars = text.trim().chars();
    let head: String = chars.by_ref().take(MOST_CHARS).collect();
    printable(&head) + if chars.next().is_some() { "..." } else { "" }
}

/// Whether a character could break a line, control a terminal or change the direction of writing.
pub(crate) fn is_unprintable(letter: char) -> bool {
    let turns = matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    letter.is_control()
        || turns
        || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// Replaces each character for which [`is_unprintable`] holds with a space.
pub(crate) fn printable(text: &str) -> String {
    text.replace(is_unprintable, " ")
}
