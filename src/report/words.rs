//! Small pieces of English that sentences share.

use crate::error::listed;
use crate::number::Fraction;

/// A count with its noun, such as `1 step` or `3 steps`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// A list joined with "and", such as `a, b and c`.
pub fn all_of(items: &[impl ToString]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => {
            format!("{} and {}", listed(others), last.to_string())
        }
        _ => listed(items),
    }
}

/// A noun with its items, such as `square 7` or `squares 7 and 9`. A long list is only counted, as in `30 squares`.
pub fn named(noun: &str, items: &[impl ToString]) -> String {
    const MOST_NAMED: usize = 8;
    match items.len() {
        1 => format!("{noun} {}", all_of(items)),
        ..=MOST_NAMED => format!("{noun}s {}", all_of(items)),
        count => counted(count, noun),
    }
}

/// Every item, with commas between them.
pub fn with_commas(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<String>>().join(", ")
}

/// A rate as an exact percentage, such as `3%`.
pub fn percentage(rate: &Fraction) -> String {
    let percent = rate * 100;
    format!("{}%", percent.terminating_decimal().unwrap_or_else(|| percent.to_string()))
}
