//! What a line may hold beside its pairs: the goal, the start, a rule, a list's numbering or a declaration.

use super::Listing;
use super::runs::{Joint, runs};
use super::tokens::{Token, not_a_square};
use super::words::Label;
use crate::error::{Error, Result};
use crate::number::excerpt;

/// Drops a list's numbering, reads `goal 30` and `start 1`, and drops the numbers in a
/// declaration such as `const JUMPS: [(u32, u32); 21] = [`.
pub(super) fn without_prefix<'a>(
    tokens: &[Token<'a>],
    bracketed: bool,
    listing: &mut Listing,
) -> Result<Vec<Token<'a>>> {
    let mut rest = match tokens {
        [Token::Number(_), Token::Mark('.') | Token::Close, rest @ ..]
            if !bracketed && runs(rest).0.iter().any(|run| !run.joints.is_empty()) =>
        {
            rest
        }
        _ => tokens,
    };
    let mut kept = Vec::new();
    while let Some((&token, after)) = rest.split_first() {
        let labelled = matches!(kept.last(), Some(Token::Word(word)) if Label::of(word).of_jumps);
        match setting(token, after).filter(|_| !labelled) {
            Some((goal, value, after)) => {
                listing.set(goal.then_some(value), (!goal).then_some(value))?;
                rest = after;
            }
            None => {
                kept.push(token);
                rest = after;
            }
        }
    }
    let rest = &kept[..];
    let assigns = |at: usize| {
        rest[at] == Token::Mark('=')
            && rest[at + 1..]
                .iter()
                .find(|t| !matches!(t, Token::Word(_) | Token::Wide | Token::Mark('&' | '!')))
                == Some(&Token::Open)
    };
    let name_ends = rest
        .iter()
        .position(|&token| token == Token::Mark('='))
        .filter(|&at| assigns(at) && runs(&rest[..at]).0.iter().all(|run| run.joints.is_empty()));
    let (name, value) = rest.split_at(name_ends.unwrap_or(0));
    Ok(name.iter().filter(|token| matches!(token, Token::Word(_))).chain(value).copied().collect())
}

/// If `name` begins `goal 30` or `start = 1`: whether it is the goal, its value, and the tokens after that.
fn setting<'a, 'b>(name: Token, rest: &'b [Token<'a>]) -> Option<(bool, u32, &'b [Token<'a>])> {
    if !name.is(&["goal", "start"]) {
        return None;
    }
    let filler = |token: &&Token| {
        token.is(&["square", "is", "at", "on"])
            || matches!(token, Token::Mark(_) | Token::Wide | Token::Arrow)
    };
    let [Token::Number(value), rest @ ..] = &rest[rest.iter().take_while(filler).count()..] else {
        return None;
    };
    // In `start 4 to 16` the number belongs to a pair.
    let joint = rest
        .iter()
        .position(|token| matches!(token, Token::Number(_)))
        .and_then(|at| Joint::between(&rest[..at]));
    matches!(joint, None | Some(Joint::Comma | Joint::Semicolon)).then_some((
        name.is(&["goal"]),
        *value,
        rest,
    ))
}

/// Refuses a line that sets a rule, which would be lost as a title or taken for a jump.
pub(super) fn refuse_settings(text: &str, tokens: &[Token], words: &Label) -> Result<()> {
    const KEYS: [&str; 9] =
        ["end", "rule", "rules", "die", "dice", "chained", "enter_on", "again_on", "streak"];
    let solid: Vec<Token> = tokens
        .iter()
        .copied()
        .filter(|token| !matches!(token, Token::Wide | Token::Mark('-')))
        .skip_while(|token| matches!(token, Token::Mark(_)))
        .collect();
    let keyed = match solid[..] {
        [key, .., Token::Odd(odd)] if key.is(&["goal", "start"]) => return Err(not_a_square(odd)),
        // A header over the two settings.
        [first, Token::Mark(_), second] | [first, second]
            if [first, second].iter().all(|word| word.is(&["goal", "start"])) =>
        {
            true
        }
        [key, Token::Mark(':' | '=' | ','), ..] | [key, _] => key.is(&KEYS) && words.ends.len() < 2,
        _ => false,
    };
    let states_a_rule = |at: usize| match solid[at..] {
        [key, Token::Mark(':' | '=' | ','), value @ Token::Word(_), ..] => {
            key.is(&["rule", "rules"]) || value.is(&["bounce", "overshoot"])
        }
        [key, on, ..] => key.is(&["again", "enter"]) && on.is(&["on"]),
        _ => false,
    };
    if keyed || (0..solid.len()).any(states_a_rule) {
        return Err(Error::Unreadable(format!(
            "`{}` is no setting of a board; only lines such as `goal 30` and `start 1` are",
            excerpt(text)
        )));
    }
    Ok(())
}

/// A number in a title that had better be the goal or the start.
pub(super) struct Hint {
    of_goal: bool,
    square: u32,
}

impl Hint {
    /// As in `30 squares`, `An 8x8 board` or `Starting square: 1`.
    pub fn in_title(tokens: &[Token], words: &Label) -> Option<Self> {
        let area = |at: usize| match tokens[at..] {
            [Token::Odd(odd), ..] => {
                let (rows, columns) = odd.split_once(['x', 'X'])?;
                rows.parse::<u32>().ok()?.checked_mul(columns.parse().ok()?)
            }
            [Token::Number(rows), by, Token::Number(columns), ..]
                if by.is(&["x", "by"]) || by == Token::Mark('×') =>
            {
                rows.checked_mul(columns)
            }
            _ => None,
        };
        if let Some(square) = (0..tokens.len()).find_map(area) {
            return Some(Self { of_goal: true, square });
        }
        let mut numbers = tokens.iter().filter(|token| token.is_numeric());
        match (numbers.next(), numbers.next()) {
            (Some(&Token::Number(square)), None) if words.of_goal || words.of_start => {
                Some(Self { of_goal: words.of_goal, square })
            }
            _ => None,
        }
    }

    pub fn check(&self, listing: &Listing) -> Result<()> {
        let (name, set) =
            if self.of_goal { ("goal", listing.goal()) } else { ("start", listing.start()) };
        match self.square {
            square if square == set => Ok(()),
            square => Err(Error::Unreadable(format!(
                "{square} could be the {name}; write `{name} {square}`, or begin the line with `# `"
            ))),
        }
    }
}
