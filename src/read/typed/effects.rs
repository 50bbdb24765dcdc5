//! A line that gives squares an effect, such as `miss a turn: 7, 14`.

use super::tokens::Token::{Bullet, Close, Joint as Join, Number, Open, Words};
use super::tokens::{Joint, Token};
use crate::game::Effect;

/// `roll again: 6` may well speak of a face. No usual die has a higher one than this.
const HIGHEST_USUAL_FACE: u32 = 6;

/// The effect and its squares, if the line says that and nothing else.
pub fn of(tokens: &[Token]) -> Option<(Effect, Vec<u32>)> {
    let tokens = if let [Bullet, rest @ ..] = tokens { rest } else { tokens };
    let (key, list) = match tokens {
        [Words(key), list @ ..] if key.is_key() => (key.text.to_owned(), list),
        [Words(verb), Number(turns), Words(unit), list @ ..] if unit.is_key() => {
            (format!("{} {turns} {}", verb.text, unit.text), list)
        }
        _ => return None,
    };
    let squares = squares(list)?;
    let key = key.to_lowercase();
    let words: Vec<&str> = key
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let (words, names_squares) = match &words[..] {
        [words @ .., "square" | "squares"] => (words, true),
        words => (words, false),
    };
    let are_no_faces = names_squares || squares.iter().any(|&square| square > HIGHEST_USUAL_FACE);
    let effect = match words {
        ["miss"] | ["miss" | "lose" | "skip", "turn"] => Effect::Miss { turns: 1 },
        ["miss" | "lose" | "skip", count, "turn" | "turns"] => {
            Effect::Miss { turns: number(count)? }
        }
        ["again"] | ["roll" | "throw", "again"] | ["extra", "roll" | "throw"] if are_no_faces => {
            Effect::Again
        }
        _ => return None,
    };
    Some((effect, squares))
}

fn number(word: &str) -> Option<u32> {
    match word {
        "a" | "one" => Some(1),
        "two" => Some(2),
        "three" => Some(3),
        digits => digits.parse().ok(),
    }
}

/// A plain list of at least one number.
fn squares(list: &[Token]) -> Option<Vec<u32>> {
    let list = if let [Open(_), inside @ .., Close] = list { inside } else { list };
    let mut squares = Vec::new();
    for token in list {
        match token {
            Number(square) => squares.push(*square),
            Join(Joint::Comma | Joint::Semicolon | Joint::Space | Joint::Wide) => {}
            Words(and) if and.text.eq_ignore_ascii_case("and") => {}
            _ => return None,
        }
    }
    (!squares.is_empty()).then_some(squares)
}
