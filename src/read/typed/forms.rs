//! The table of forms: what a whole line can be, and what each part of any other line can be.
//!
//! The first form that fits is taken. `docs/formats.md` shows each to users.

use super::effects;
use super::runs::Run;
use super::tokens::Token::{Bullet, Close, Equals, Joint as Join, Number, Odd, Open, Words};
use super::tokens::{Bracket, Ending, Joint, Phrase, Token};
use crate::game::Effect;
use crate::read::vocabulary::{End, Label, Sense, is_year};

/// What a whole line is.
pub enum Line<'a> {
    /// Nothing, or a comment.
    Empty,
    /// An effect, and its squares.
    Effect(Effect, Vec<u32>),
    Rule,
    /// A pair whose second number is no square.
    Mistyped(&'a str),
    Count(u32),
    /// The names of the two columns below.
    Header([End; 2]),
    /// Words alone, which may head the lines below.
    Heading,
    /// A series of [`Part`]s.
    Parts,
}

pub fn line<'a>(text: &str, tokens: &[Token<'a>]) -> Line<'a> {
    match tokens {
        [] => Line::Empty,
        // miss a turn: 7, 14                  bounce            die: 2d6
        _ if states_rule(tokens) => effects::of(tokens)
            .map_or(Line::Rule, |(effect, squares)| Line::Effect(effect, squares)),

        // 3
        [Number(count)] => Line::Count(*count),
        // 2 ladders         Snakes (2)
        [Number(_), Words(kinds)] | [Words(kinds), Open(Bracket::Round), Number(_), Close]
            if counts_jumps(kinds.label) && (kinds.label.is_plain() || kinds.is_key()) =>
        {
            Line::Heading
        }
        // Here are 2 ladders:
        [Words(_), Number(_), Words(_)] | [Words(_), Number(_)]
            if counts_jumps(label(tokens)) && text.trim_end().ends_with(':') =>
        {
            Line::Heading
        }
        // to, from          Ladders:            [[jumps]]
        _ if is_words_alone(tokens) => header(tokens).map_or(Line::Heading, Line::Header),
        // 12 3e             21:-18
        _ => mistyped(tokens).map_or(Line::Parts, Line::Mistyped),
    }
}

/// A part of a line.
pub enum Part<'a> {
    Goal(u32),
    /// One pair, several pairs, or a list of ends, with the words on each side.
    Numbers {
        before: Phrase<'a>,
        run: Run<'a>,
        after: Phrase<'a>,
    },
    Assignment {
        name: Label,
        from: u32,
        to: u32,
    },
    /// The end of a jump, another field, or a number in a title.
    Value {
        before: Phrase<'a>,
        value: Value<'a>,
        after: Label,
    },
    /// A field whose value is words.
    Text {
        key: Phrase<'a>,
        value: Phrase<'a>,
    },
    Open {
        name: Phrase<'a>,
        bracket: Bracket,
    },
    Close,
    Bullet,
    Equals,
    Words(Phrase<'a>),
}

/// What stands by itself where a number could.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Number(u32),
    Odd(&'a str),
    /// The number of squares of a grid.
    Area(u32),
    /// As in `2 of 3`.
    Serial,
    /// The brackets of a field, with whatever is in them.
    List,
}

/// The part that `tokens` begin with, and the tokens after it. A line `is_prose` if it could be a title.
pub fn part<'a>(tokens: &'a [Token<'a>], is_prose: bool) -> Option<(Part<'a>, &'a [Token<'a>])> {
    let (before, tokens) = match tokens {
        [Words(words), rest @ ..] => (*words, rest),
        _ => (Phrase::default(), tokens),
    };
    let label = before.label;
    let value = |value: Value<'a>, rest: &'a [Token<'a>]| {
        (Part::Value { before, value, after: words_after(rest).label }, rest)
    };
    let numbers = |tokens: &'a [Token<'a>]| {
        let (run, rest) = Run::split(tokens);
        (Part::Numbers { before, run, after: words_after(rest) }, rest)
    };

    Some(match tokens {
        // goal 30, 3:22
        [Number(goal), Join(joint), rest @ ..] if sets_goal(label) && joint.separates() => {
            (Part::Goal(*goal), rest)
        }
        // goal 30
        [Number(goal), rest @ ..] if sets_goal(label) && !is_joined(rest) => {
            (Part::Goal(*goal), rest)
        }
        // start 1, 3:22
        [Number(start), Join(joint), rest @ ..]
            if sets_start(label) && joint.separates() && !Run::split(tokens).0.is_flat() =>
        {
            value(Value::Number(*start), rest)
        }
        // jump[5] = 23
        [Open(_), Number(from), Close, Equals, Number(to), rest @ ..] if !is_joined(rest) => {
            (Part::Assignment { name: label, from: *from, to: *to }, rest)
        }
        // 8x8
        [Number(rows), Join(Joint::By), Number(columns), rest @ ..] if !is_joined(rest) => {
            value(Value::Area(rows.saturating_mul(*columns)), rest)
        }
        // Season 2024-25
        [Number(year), Join(Joint::Dash), Number(_), rest @ ..]
            if is_prose && is_year(*year) && !is_joined(rest) =>
        {
            value(Value::Number(*year), rest)
        }
        // Board 2 of 3
        [Number(_), Words(of), Number(_), rest @ ..]
            if of.text.eq_ignore_ascii_case("of") && !is_joined(rest) =>
        {
            value(Value::Serial, rest)
        }
        // Ladder 1: 4 to 16
        [
            Number(_),
            Join(Joint::Colon),
            Number(_),
            Join(Joint::To | Joint::Arrow | Joint::Dash),
            ..,
        ] if Run::split(tokens).0.count() == 3 => numbers(&tokens[2..]),
        // 4:16, 21:3        Snakes: 41-9        heads: 41, 77
        [Number(_), Join(_), ..] => numbers(tokens),
        // head: 41          id: 7               BOARD_SIZE = 100
        [Number(number), rest @ ..] => value(Value::Number(*number), rest),
        [Odd(text), rest @ ..] => value(Value::Odd(text), rest),
        // snakes = [
        [Open(bracket), rest @ ..] => (Part::Open { name: before, bracket: *bracket }, rest),
        // type: snake
        [Words(value), rest @ ..] if before.is_key() && !value.is_key() => {
            (Part::Text { key: before, value: *value }, rest)
        }
        _ if !before.text.is_empty() => (Part::Words(before), tokens),
        [Close, rest @ ..] => (Part::Close, rest),
        [Bullet, rest @ ..] => (Part::Bullet, rest),
        [Equals, rest @ ..] => (Part::Equals, rest),
        // An empty string.
        [Words(_), ..] => return part(tokens, is_prose),
        [Join(_), ..] => unreachable!("a run takes its joints"),
        [] => return None,
    })
}

/// What all the words of a line say.
pub fn label(tokens: &[Token]) -> Label {
    phrases(tokens).fold(Label::default(), |label, phrase| label.and(phrase.label))
}

pub fn phrases<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = Phrase<'a>> {
    tokens.iter().filter_map(|token| if let Words(phrase) = token { Some(*phrase) } else { None })
}

pub fn sets_start(label: Label) -> bool {
    label.last == Sense::Start && label.end_words == 1 && !label.is_plural && label.kind().is_none()
}

fn sets_goal(label: Label) -> bool {
    label.last == Sense::Goal && label.kind_alone().is_none()
}

fn counts_jumps(label: Label) -> bool {
    label.is_plural && label.names_jumps()
}

fn is_joined(rest: &[Token]) -> bool {
    matches!(rest, [Join(_), ..])
}

/// The words that follow, unless they are the key of what follows them.
fn words_after<'a>(rest: &[Token<'a>]) -> Phrase<'a> {
    match rest {
        [Words(words), ..] if !words.is_key() => *words,
        [Open(Bracket::Round), Words(kind), Close] if kind.label.kind_alone().is_some() => *kind,
        _ => Phrase::default(),
    }
}

fn mistyped<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    let after_number =
        |pair: &[Token<'a>]| if let [Number(_), Odd(odd)] = pair { Some(*odd) } else { None };
    if label(tokens).is_plain() { tokens.windows(2).find_map(after_number) } else { None }
}

/// One word of a rule is enough if it stands alone, before a number, as a key, or as the value of one.
fn states_rule(tokens: &[Token]) -> bool {
    let is_rule_alone =
        |phrase: &Phrase| phrase.label.suggests_rule() && phrase.label.unknown_words == 0;
    let is_ruled = |pair: &[Token]| match pair {
        [Words(key), Words(value)] => key.is_key() && is_rule_alone(value),
        [Words(rule), Number(_)] => is_rule_alone(rule) && rule.ending != Ending::Comma,
        _ => false,
    };
    phrases(tokens)
        .any(|phrase| phrase.label.states_rule() || (phrase.is_key() && is_rule_alone(&phrase)))
        || tokens.windows(2).any(is_ruled)
        || matches!(tokens, [Words(alone)] | [Bullet, Words(alone)] if is_rule_alone(alone))
}

/// No number, no field, and no bracket that another line opens or closes.
fn is_words_alone(tokens: &[Token]) -> bool {
    let mut depth = 0_usize;
    for (place, token) in tokens.iter().enumerate() {
        match token {
            Words(words) if words.ending == Ending::Equals => return false,
            Words(words) if words.is_key() && place + 1 < tokens.len() => return false,
            Words(_) | Bullet => {}
            Open(_) => depth += 1,
            Close if depth > 0 => depth -= 1,
            _ => return false,
        }
    }
    depth == 0 && phrases(tokens).next().is_some()
}

fn header(tokens: &[Token]) -> Option<[End; 2]> {
    let ends = phrases(tokens).filter(|phrase| phrase.label.is_plain());
    let ends = ends.fold(Label::default(), |label, phrase| label.and(phrase.label));
    match ends.ends {
        [Some(first), Some(second)] if ends.end_words == 2 && first != second => {
            Some([first, second])
        }
        _ => None,
    }
}
