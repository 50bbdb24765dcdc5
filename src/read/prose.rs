//! Splits names into words, and recognizes the lines of prose that a reader may skip.

use super::numbers::{has_digit, is_digits};

/// The words of a name such as `snakeHeads` or `to_state`, in lower case. Digits belong to a word.
pub fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if !letter.is_alphanumeric() || (follows_lower_case && letter.is_uppercase()) {
            words.push(String::new());
        }
        if letter.is_alphanumeric() {
            words.last_mut().expect("there is a word").extend(letter.to_lowercase());
        }
        follows_lower_case = letter.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Whether a word, or its singular, is in a space-separated list of words.
pub fn is_among(word: &str, list: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    // The substring search comes first because it is much faster than splitting the list.
    list.contains(singular)
        && list.split_ascii_whitespace().any(|known| known == word || known == singular)
}

/// Whether a text mentions dice, turns, rolls or landing, and so may state a rule of the game.
pub fn speaks_of_rules(text: &str) -> bool {
    const RULES: &str = "die dice spinner roll rolled rolling reroll throw thrown turn land landed \
        landing bounce overshoot stay exact exactly again miss skip bump swap chained streak";
    words(text).iter().any(|word| is_among(word, RULES))
}

/// Returns the years in a line of prose, or `None` if its numbers show that it may be data. Besides years, a title may
/// contain only dates and serial numbers, as in `Board 2 of 3`, `Table 1` or `v2`.
pub fn years_of_title(text: &str) -> Option<Vec<u32>> {
    const SERIALS: &str =
        "table figure version edition page sheet run level week chapter exercise example";
    let pieces: Vec<&str> = text
        .split([' ', '\t', ',', ';', '|'])
        .map(|piece| piece.trim_matches(|letter: char| !letter.is_alphanumeric()))
        .filter(|piece| !piece.is_empty())
        .collect();
    let mut years = Vec::new();
    for (place, piece) in pieces.iter().enumerate().filter(|(_, piece)| has_digit(piece)) {
        let near =
            |offset: isize| pieces.get(place.wrapping_add_signed(offset)).copied().unwrap_or("");
        let is_part = |side: isize| near(side) == "of" && has_digit(near(2 * side));
        let is_serial = is_among(&near(-1).to_lowercase(), SERIALS) || is_part(1) || is_part(-1);
        let is_version = piece.strip_prefix('v').is_some_and(is_digits);
        let is_time = is_date(near(-1)) && piece.contains(':');
        if !(is_date(piece) || is_time || is_version || (is_serial && is_digits(piece))) {
            years.push(year(piece).filter(|_| text.contains(char::is_alphabetic))?);
        }
    }
    Some(years)
}

fn year(text: &str) -> Option<u32> {
    text.parse().ok().filter(|year| (1900..2200).contains(year))
}

fn is_date(text: &str) -> bool {
    let day = text.split_once('T').map_or(text, |(day, _)| day);
    let parts: Vec<&str> = day.split(['-', '/', '.']).collect();
    parts.len() == 3 && is_digits(&parts.concat()) && year(parts[0]).or(year(parts[2])).is_some()
}
