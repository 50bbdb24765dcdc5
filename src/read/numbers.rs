//! Recognizes numbers in the notations that people and programs use.

use super::text::unreadable;
use crate::error::Result;
use crate::number::{Fraction, are_digits, excerpt};
use crate::polynomial::Polynomial;

/// The prefix that marks a polynomial in `p` as a probability, so that it is not taken for the name of a state.
pub const FORMULA_MARK: char = '=';

pub fn is_digits(text: &str) -> bool {
    are_digits(text.as_bytes())
}

pub fn has_digit(text: &str) -> bool {
    text.contains(char::is_numeric)
}

/// Whether a text has the shape of a number, as `-1,5`, `2/3`, `1e-9` and `75 %` have.
pub fn is_number(text: &str) -> bool {
    // Fast path: nearly every cell of a large matrix looks like `0.25` or `2.5e-01`.
    if let [b'0'..=b'9', b'.', places @ .., b'e', b'-' | b'+', b'0'..=b'9', b'0'..=b'9']
    | [b'0'..=b'9', b'.', places @ ..] = text.as_bytes()
        && are_digits(places)
    {
        return true;
    }
    if text.starts_with(FORMULA_MARK) {
        return is_in_p(&text[1..]);
    }
    let is_decimal = |text: &str| {
        let (mantissa, exponent) = text.trim().split_once(['e', 'E']).unwrap_or((text.trim(), "0"));
        let [mantissa, exponent] =
            [mantissa, exponent].map(|part| part.strip_prefix(['-', '+']).unwrap_or(part));
        let (units, places) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        let has_digits = units.len() + places.len() > 0 && !exponent.is_empty();
        has_digits && [units, places, exponent].into_iter().all(is_digits)
    };
    text.strip_suffix('%').unwrap_or(text).splitn(2, '/').all(is_decimal)
}

/// Whether a cell is a non-constant polynomial in `p`.
pub fn is_in_p(cell: &str) -> bool {
    cell.contains(['p', 'P'])
        && cell.replace(',', ".").parse::<Polynomial>().is_ok_and(|chance| chance.degree() > 0)
}

/// Whether the `mark` in a text such as `1,234` could separate thousands.
pub fn may_be_thousands(text: &str, mark: char) -> bool {
    let Some((thousands, units)) = text.split_once(mark) else { return false };
    let has_the_lengths = (1..=3).contains(&thousands.len()) && units.len() == 3;
    has_the_lengths && !thousands.starts_with('0') && is_digits(thousands) && is_digits(units)
}

/// Parses an integer as a spreadsheet or a program may format it: `16`, `-1.0`, `16,00` or `1.6E+01`.
pub fn integer(text: &str) -> Option<i64> {
    let text = text.trim();
    if text.starts_with('+') {
        return None;
    }
    if let Ok(integer) = text.parse() {
        return Some(integer);
    }
    let is_doubtful = ['.', ','].into_iter().any(|mark| may_be_thousands(text, mark));
    if !is_number(text) || is_doubtful || text.contains(['/', '%']) {
        return None;
    }
    Fraction::from_cell(&text.replace(',', ".")).ok()?.to_string().parse().ok()
}

pub fn whole_number(text: &str) -> Result<u32> {
    integer(text).and_then(|integer| integer.try_into().ok()).ok_or_else(|| {
        unreadable!("`{}` is not a whole number from 0 to {}, such as 16", excerpt(text), u32::MAX)
    })
}
