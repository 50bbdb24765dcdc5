//! Escapes a user's text for LaTeX.

use unicode_normalization::UnicodeNormalization;

use crate::number::printable;

/// Outside a table, a word wider than this many digits may be broken across lines.
const LONGEST_WORD: usize = 44;

/// The approximate printed width of a text, in units of the width of a digit.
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

/// Escapes `text`, and allows line breaks within any word that is wider than `widest` digits.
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

/// The TeX command for an accented Latin letter, or `None` if TeX cannot compose the letter.
fn accented(letter: char) -> Option<String> {
    const MARKS: &str = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{323}\u{326}\u{327}\u{328}";
    const COMMANDS: &str = r#"`'^~=u."rHvdcck"#;
    let parts: Vec<char> = letter.nfd().collect();
    let [base @ ('a'..='z' | 'A'..='Z'), mark] = parts[..] else { return None };
    let (_, command) = MARKS.chars().zip(COMMANDS.chars()).find(|&(known, _)| known == mark)?;
    Some(format!(r"\{command}{{{base}}}"))
}

/// Appends one escaped character. A character that the standard fonts lack is written as its code point.
fn push_escaped(escaped: &mut String, letter: char) {
    const BEYOND_LATIN_1: &str = "ŒœŠšŽžŁłĐđı–—‘’“”";
    match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', letter]),
        '\\' => escaped.push_str(r"\textbackslash{}"),
        '~' => escaped.push_str(r"\textasciitilde{}"),
        '^' => escaped.push_str(r"\textasciicircum{}"),
        '\'' => escaped.push_str(r"\textquotesingle{}"),
        '`' => escaped.push_str(r"\textasciigrave{}"),
        // The braces keep these characters from forming a ligature with the next one.
        '-' | '<' | '>' | ',' => escaped.extend([letter, '{', '}']),
        ' '..='~' | '¡'..='ÿ' => escaped.push(letter),
        _ if BEYOND_LATIN_1.contains(letter) => escaped.push(letter),
        _ => escaped.push_str(
            &accented(letter).unwrap_or_else(|| format!("[U+{:04X}]", u32::from(letter))),
        ),
    }
}
