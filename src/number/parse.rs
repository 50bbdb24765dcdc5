//! Reading a typed number exactly.

use std::str::FromStr;

use dashu_int::{IBig, UBig};

use super::{Fraction, NumberError};

/// Reads `7`, `-1/6`, `0.06`, `.5`, `6%` or `1e-130` exactly.
///
/// The limits are 500,000 characters and an exponent of ±1,000.
impl FromStr for Fraction {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        Self::parse(text.trim(), Self::MAX_TYPED)
    }
}

impl Fraction {
    /// Reads one of the many numbers of a die or a matrix, where the limit is lower.
    pub(crate) fn from_cell(text: &str) -> Result<Self, NumberError> {
        Self::parse(text.trim(), Self::MAX_CELL)
    }

    fn parse(text: &str, most: usize) -> Result<Self, NumberError> {
        if text.len() > most {
            return Err(NumberError::TooLong(excerpt(text)));
        }
        let (body, scale) = text.strip_suffix('%').map_or((text, 1_u8), |body| (body, 100));
        let (above, below) = body.split_once('/').unwrap_or((body, "1"));
        let part = |part: &str| decimal(part.trim()).map_err(|error| error(excerpt(text)));
        let ((a, b), (c, d)) = (part(above)?, part(below)?);
        let (sign, c) = c.into_parts();
        if c.is_zero() {
            return Err(NumberError::ZeroDenominator);
        }
        Ok(Self::reduce(a * d * sign, b * c * scale))
    }
}

/// An error that still lacks the text to blame.
type Blame = fn(String) -> NumberError;

/// A decimal with an optional exponent, as a numerator and a power of ten.
fn decimal(text: &str) -> Result<(IBig, UBig), Blame> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let ((negative, mantissa), (shrinks, exponent)) = (sign(mantissa), sign(exponent));
    let (whole, places) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{places}");
    let plain = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    let size = match digits.parse::<IBig>() {
        Ok(size) if plain(&digits) && plain(exponent) => size,
        _ => return Err(NumberError::Syntax),
    };
    let exponent = match exponent.parse::<u32>() {
        Ok(exponent) if exponent <= Fraction::MAX_EXPONENT => exponent as usize,
        _ => return Err(NumberError::TooLong),
    };
    let (up, down) = if shrinks { (0, exponent) } else { (exponent, 0) };
    let ten = UBig::from(10_u8);
    Ok((if negative { -size } else { size } * ten.pow(up), ten.pow(down + places.len())))
}

fn sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

/// As much of a user's text as a one-line message can quote.
pub(crate) fn excerpt(text: &str) -> String {
    let mut chars = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let head: String = chars.by_ref().take(60).collect();
    if chars.next().is_some() { head + "..." } else { head }
}
