//! Keeps a user's text as text in LaTeX.

use unicode_normalization::UnicodeNormalization;

use crate::number::printable;

/// Outside a table, a longer word may be broken.
const LONGEST_WORD: usize = 44;

/// About the width of a text, in digits.
pub fn width(text: &str) -> usize {
    const CODE_POINT: usize = "[U+0000]".len();
    let letter = |letter: char| match letter {
        'A'..='Z' | 'm' | 'w' | '%' | '&' | '@' | '=' | '+' | '<' | '>' | '#' => 2,
        ..='ɏ' => 1,
        _ => CODE_POINT,
    };
    text.chars().map(letter).sum()
}

pub fn escape(text: &str) -> String {
    escape_within(text, LONGEST_WORD)
}

/// A word that is wider than so many digits may be broken.
pub fn escape_within(text: &str, widest: usize) -> String {
    const LETTERS_BETWEEN_BREAKS: usize = 3;
    /// TeX reads lines of limited length.
    const LETTERS_PER_SOURCE_LINE: usize = 500;
    let mut escaped = String::new();
    let mut count: usize = 0;
    for word in printable(text).split_inclusive(' ') {
        let is_long = width(word) > widest;
        for letter in word.nfc() {
            push_escaped(&mut escaped, letter);
            count += 1;
            if is_long && count.is_multiple_of(LETTERS_BETWEEN_BREAKS) {
                escaped.push_str(r"\allowbreak{}");
            }
            if count.is_multiple_of(LETTERS_PER_SOURCE_LINE) {
                escaped.push_str("%\n{}");
            }
        }
    }
    escaped
}

/// A Latin letter with an accent that TeX can put on it.
fn accented(letter: char) -> Option<String> {
    const MARKS: &str = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{323}\u{326}\u{327}\u{328}";
    const COMMANDS: &str = r#"`'^~=u."rHvdcck"#;
    let parts: Vec<char> = letter.nfd().collect();
    let [base @ ('a'..='z' | 'A'..='Z'), mark] = parts[..] else { return None };
    let (_, command) = MARKS.chars().zip(COMMANDS.chars()).find(|&(known, _)| known == mark)?;
    Some(format!(r"\{command}{{{base}}}"))
}

/// A character that the standard fonts lack is written as its code point.
fn push_escaped(escaped: &mut String, letter: char) {
    const BEYOND_LATIN_1: &str = "ŒœŠšŽžŁłĐđı–—‘’“”";
    match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', letter]),
        '\\' => escaped.push_str(r"\textbackslash{}"),
        '~' => escaped.push_str(r"\textasciitilde{}"),
        '^' => escaped.push_str(r"\textasciicircum{}"),
        '\'' => escaped.push_str(r"\textquotesingle{}"),
        '`' => escaped.push_str(r"\textasciigrave{}"),
        // These would join a neighbour in a ligature.
        '-' | '<' | '>' | ',' => escaped.extend([letter, '{', '}']),
        ' '..='~' | '¡'..='ÿ' => escaped.push(letter),
        _ if BEYOND_LATIN_1.contains(letter) => escaped.push(letter),
        _ => escaped.push_str(
            &accented(letter).unwrap_or_else(|| format!("[U+{:04X}]", u32::from(letter))),
        ),
    }
}
