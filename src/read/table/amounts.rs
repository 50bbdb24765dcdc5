//! Money and counts, which may have a currency sign and separators of thousands.

use std::borrow::Cow;

use crate::error::Result;
use crate::number::excerpt;
use crate::read::numbers::{is_digits, is_number, may_be_thousands};
use crate::read::text::unreadable;

const CURRENCIES: [char; 8] = ['$', '£', '€', '¥', '₹', '₩', '₽', '₺'];
/// Amounts in these currencies are written with a decimal point.
const WITH_POINT: [char; 2] = ['$', '£'];
const SPACES: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\''];

/// How one sheet writes its numbers.
#[derive(Clone, Copy)]
pub struct Notation {
    /// The decimal mark, if some cell settles it. The other mark then separates thousands.
    pub decimal_mark: Option<char>,
}

impl Notation {
    /// The notation of all the numbers of a sheet.
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut settling = cells.filter_map(|cell| Some((decimal_mark(cell)?, cell)));
        let Some((mark, cell)) = settling.next() else { return Ok(Self { decimal_mark: None }) };
        match settling.find(|&(other_mark, _)| other_mark != mark) {
            Some((_, other)) => Err(unreadable!(
                "`{}` and `{}` have different decimal marks; write them alike",
                excerpt(cell),
                excerpt(other)
            )),
            None => Ok(Self { decimal_mark: Some(mark) }),
        }
    }

    /// A cell without its currency sign and its separators of thousands. If the decimal mark is settled, it becomes a point.
    pub fn plain(self, cell: &str) -> Result<Cow<'_, str>> {
        if is_digits(cell) {
            return Ok(cell.into());
        }
        if !cell.contains(CURRENCIES)
            && (cell.contains(char::is_alphabetic)
                || !cell.contains([',', '.']) && !cell.contains(SPACES))
        {
            return Ok(cell.into());
        }
        let bare = cell.replace(CURRENCIES, "");
        let bare = bare.trim();
        // In accounts, a dash beside a currency sign is 0, and an amount in parentheses is negative.
        let is_money = cell.contains(CURRENCIES);
        if is_money && bare == "-" {
            return Ok("0".into());
        }
        let owed =
            bare.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|_| is_money);
        let negative = owed.or_else(|| bare.strip_prefix(['-', '−']));
        let (sign, size) = negative.map_or(("", bare), |size| ("-", size.trim()));
        let marks = self.decimal_mark.map_or(vec!['.', ','], |mark| vec![mark]);
        let (whole, rest) = size.split_at(size.find(&marks[..]).unwrap_or(size.len()));
        let thousands_mark = self.decimal_mark.map(|mark| if mark == '.' { ',' } else { '.' });
        let groups: Vec<&str> = whole
            .split(|letter| SPACES.contains(&letter) || Some(letter) == thousands_mark)
            .collect();
        let is_grouped = matches!(&groups[..], [first, others @ ..]
            if (1..=3).contains(&first.len()) && !first.starts_with('0') && others.iter().all(|group| group.len() == 3))
            && groups.iter().all(|group| is_digits(group));
        if thousands_mark
            .is_some_and(|mark| rest.contains(mark) || (whole.contains(mark) && !is_grouped))
        {
            return Err(unreadable!(
                "`{}` does not fit the decimal mark that other cells of the sheet have; write them alike",
                excerpt(cell)
            ));
        }
        let whole = if is_grouped { groups.concat() } else { whole.into() };
        let rest = if self.decimal_mark.is_some() { rest.replace(',', ".") } else { rest.into() };
        Ok(format!("{sign}{whole}{rest}").into())
    }
}

/// The decimal mark that one cell settles, by its currency, by having both marks, or by having one of them twice.
fn decimal_mark(cell: &str) -> Option<char> {
    if is_digits(cell) || cell.contains(char::is_alphabetic) || cell.contains('/') {
        return None;
    }
    let marks: Vec<char> = cell.chars().filter(|letter| ['.', ','].contains(letter)).collect();
    match marks[..] {
        [first, .., last] if first != last => Some(last),
        [',', _, ..] => Some('.'),
        ['.', _, ..] => Some(','),
        // Some countries write a thousand pesos as `$ 1.000`, so the sign does not settle that form.
        [] => None,
        _ if may_be_thousands(cell.replace('$', "").trim(), '.') => None,
        _ => cell.contains(WITH_POINT).then_some('.'),
    }
}

/// Returns an error if the `cells` of one column have different currency signs.
pub fn check_one_currency<'a>(cells: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut signs = cells.filter(|cell| !is_digits(cell)).flat_map(|cell| cell.matches(CURRENCIES));
    let first = signs.next();
    match first.zip(signs.find(|&sign| Some(sign) != first)) {
        Some((first, other)) => Err(unreadable!(
            "one column has amounts in both {first} and {other}; convert them to one currency"
        )),
        None => Ok(()),
    }
}

/// Whether a cell is an amount after the letters of a currency, such as `CHF 100` or `R$ 5`.
pub fn has_currency_letters(cell: &str) -> bool {
    const CODE_LENGTH: usize = 3;
    let rest = cell.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
    let is_code = cell.len() - rest.len() == CODE_LENGTH && rest.starts_with(SPACES);
    let amount = rest.trim_start_matches(CURRENCIES).replace(SPACES, "").replace([',', '.'], "");
    (is_code || rest.starts_with(CURRENCIES)) && is_number(&amount)
}
