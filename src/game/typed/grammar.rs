//! Finds the pairs in lines of tokens.
//!
//! Numbers with only a joint between them form a *run*, and a run is one pair or several. Every
//! number must be accounted for: as half of a pair, as the goal or start, or as part of a title.

use super::Listing;
use super::tokens::{Lexer, Token};
use super::words::{End, Kind, Label};
use crate::error::{Error, Result};
use crate::game::Board;
use crate::number::excerpt;

/// What may stand between the two numbers of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Joint {
    Space,
    Wide,
    Comma,
    Semicolon,
    Colon,
    To,
    Arrow,
}

impl Joint {
    fn between(gap: &[Token]) -> Option<Self> {
        let solid: Vec<Token> = gap.iter().copied().filter(|&token| token != Token::Wide).collect();
        let is_to = |word: &str| word.eq_ignore_ascii_case("to");
        match solid[..] {
            [] => Some(if gap.is_empty() { Self::Space } else { Self::Wide }),
            [Token::Mark(',')] => Some(Self::Comma),
            [Token::Mark(';')] => Some(Self::Semicolon),
            [Token::Mark(':')] => Some(Self::Colon),
            [Token::Arrow] => Some(Self::Arrow),
            [Token::Word(word)] if is_to(word) => Some(Self::To),
            // As in `{ from: 4, to: 16 }`.
            [Token::Mark(','), Token::Word(word), Token::Mark(':' | '=')]
            | [Token::Word(word), Token::Mark(':' | '=')]
                if is_to(word) =>
            {
                Some(Self::Arrow)
            }
            _ => None,
        }
    }

    /// Whether it can only join, and never part one pair from the next.
    fn binds(self) -> bool {
        matches!(self, Self::Colon | Self::To | Self::Arrow)
    }
}

/// Numbers with a joint between each two, and the tokens that come before the first.
struct Run<'a> {
    before: &'a [Token<'a>],
    numbers: Vec<u32>,
    joints: Vec<Joint>,
}

/// The runs of a line, and the tokens after the last.
fn runs<'a>(tokens: &'a [Token<'a>]) -> (Vec<Run<'a>>, &'a [Token<'a>]) {
    let (mut runs, mut since): (Vec<Run>, usize) = (Vec::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        let &Token::Number(number) = token else { continue };
        match (runs.last_mut(), Joint::between(&tokens[since..at])) {
            (Some(run), Some(joint)) => {
                run.numbers.push(number);
                run.joints.push(joint);
            }
            _ => runs.push(Run {
                before: &tokens[since..at],
                numbers: vec![number],
                joints: Vec::new(),
            }),
        }
        since = at + 1;
    }
    (runs, &tokens[since..])
}

fn label(tokens: &[Token]) -> Label {
    let mut label = Label::default();
    for token in tokens {
        if let Token::Word(word) = token {
            label.add(word);
        }
    }
    label
}

fn unreadable<T>(message: String) -> Result<T> {
    Err(Error::Unreadable(message))
}

fn not_a_square(text: &str) -> Error {
    Error::Unreadable(format!(
        "`{}` is not the number of a square, a whole number from 0 to {}",
        excerpt(text),
        Board::MAX_GOAL
    ))
}

pub(super) fn read<'a>(lines: impl IntoIterator<Item = (usize, &'a str)>) -> Result<Listing> {
    let (mut lexer, mut reader) = (Lexer::default(), Reader::default());
    for (number, text) in lines {
        reader.line = number;
        lexer
            .cut(text)
            .and_then(|(tokens, comment)| reader.read_line(text, &tokens, comment))
            .map_err(|error| error.on_line(number))?;
    }
    let Reader { listing, labelled_lines, doubt, size, .. } = reader;
    let is_style = labelled_lines >= 2 && 2 * labelled_lines >= listing.jumps.len();
    match (
        doubt.filter(|_| !is_style),
        size.filter(|&(size, _)| size != listing.goal.unwrap_or(100)),
    ) {
        _ if lexer.in_comment => unreadable("a /* comment is never closed".into()),
        (Some(doubt), _) => Err(doubt),
        (_, Some((size, line))) => Err(Error::Unreadable(format!(
            "{size} could be the goal; write `goal {size}`, or begin the line with `# `"
        ))
        .on_line(line)),
        _ => Ok(listing),
    }
}

#[derive(Default)]
struct Reader {
    listing: Listing,
    line: usize,
    /// The kind that the latest heading or label announced.
    heading: Option<Kind>,
    /// The number of open brackets.
    depth: usize,
    /// Whether a header put the `to` column first.
    swapped: bool,
    /// Lines with one pair among unknown words. If they are not the text's style, they may be remarks.
    labelled_lines: usize,
    doubt: Option<Error>,
    /// A number in a title that had better be the goal, and its line.
    size: Option<(u32, usize)>,
}

impl Reader {
    fn read_line(&mut self, text: &str, tokens: &[Token], comment: &str) -> Result<()> {
        if tokens.is_empty() {
            // A Markdown heading is a comment too.
            let heading = Label::of(comment);
            if heading.plural {
                self.heading = heading.kind().filter(|_| heading.others == 0);
            }
            return Ok(());
        }
        let tokens = self.without_prefix(tokens)?;
        let (mut runs, after) = runs(&tokens);
        let words = label(&tokens);
        refuse_settings(text, &tokens, &words)?;
        for run in &mut runs {
            // The 1 of `ladder 1: 4 to 16`.
            if matches!(
                (run.before.last(), &run.joints[..]),
                (Some(Token::Word(_)) | None, [Joint::Colon, Joint::To | Joint::Arrow])
            ) {
                run.numbers.remove(0);
                run.joints.remove(0);
            }
        }
        let odd = tokens
            .iter()
            .find_map(|token| if let Token::Odd(odd) = token { Some(*odd) } else { None });
        if runs.iter().all(|run| run.joints.is_empty()) {
            let numbers = tokens
                .iter()
                .filter(|token| matches!(token, Token::Number(_) | Token::Odd(_)))
                .count();
            if numbers == 0 || self.is_title(&tokens, &words, numbers) {
                if let (Some(run), true) = (runs.first(), words.of_size && numbers == 1) {
                    self.size = Some((run.numbers[0], self.line));
                }
                return self.read_heading(&tokens, &words);
            }
        }
        if let Some(odd) = odd {
            return Err(not_a_square(odd));
        }
        if let [run] = &runs[..] {
            self.weigh_lone_run(text, run, after)?;
        }
        let mut kind = if runs.len() == 1 && runs[0].numbers.len() == 2 {
            label(after).kind().filter(|_| self.heading.is_none())
        } else {
            None
        };
        for run in &runs {
            kind = self.pass(run.before).or(kind.filter(|_| runs.len() == 1));
            self.read_run(run, kind.or(self.heading))?;
        }
        self.pass(
            &after[..after
                .iter()
                .position(|token| matches!(token, Token::Word(_)))
                .filter(|_| self.depth == 0)
                .unwrap_or(after.len())],
        );
        Ok(())
    }

    /// Drops a list's numbering, reads `goal 30` and `start 1`, and drops the numbers in a
    /// declaration such as `const JUMPS: [(u32, u32); 21] = [`.
    fn without_prefix<'a>(&mut self, tokens: &[Token<'a>]) -> Result<Vec<Token<'a>>> {
        let mut rest = match tokens {
            [Token::Number(_), Token::Mark('.') | Token::Close, rest @ ..]
                if self.depth == 0 && runs(rest).0.iter().any(|run| !run.joints.is_empty()) =>
            {
                rest
            }
            _ => tokens,
        };
        let mut kept = Vec::new();
        while let Some((&token, after)) = rest.split_first() {
            let labelled =
                matches!(kept.last(), Some(Token::Word(word)) if Label::of(word).of_jumps);
            match setting(token, after).filter(|_| !labelled) {
                Some((goal, value, after)) => {
                    self.listing.set(goal.then_some(value), (!goal).then_some(value))?;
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
        let name_ends = rest.iter().position(|&token| token == Token::Mark('=')).filter(|&at| {
            assigns(at) && runs(&rest[..at]).0.iter().all(|run| run.joints.is_empty())
        });
        let (name, value) = rest.split_at(name_ends.unwrap_or(0));
        Ok(name
            .iter()
            .filter(|token| matches!(token, Token::Word(_)))
            .chain(value)
            .copied()
            .collect())
    }

    /// Whether a line whose numbers are all unpaired is a title, or a heading with a count.
    fn is_title(&self, tokens: &[Token], words: &Label, numbers: usize) -> bool {
        let counted = matches!(
            tokens,
            [.., Token::Mark(':')]
                | [_, Token::Open, _, Token::Close]
                | [Token::Number(_), Token::Word(_)]
        );
        let long_word = tokens
            .iter()
            .any(|token| matches!(token, Token::Word(word) if word.chars().count() > 2));
        // `4-16` may be a jump; `2024-25` and `2024-01-02` are dates.
        let dashed = |odd: &str| {
            odd.split(['-', '–'])
                .map(|part| part.parse().is_ok_and(|n: u32| n < 1900))
                .eq([true, true])
        };
        let links = |token: &Token| {
            matches!(token, Token::Arrow | Token::Mark('='))
                || matches!(token, Token::Odd(odd) if dashed(odd))
        };
        let linked = (numbers > 1 && words.ends.contains(&End::To)) || tokens.iter().any(links);
        let on_top = self.listing.jumps.is_empty() && self.heading.is_none() && self.depth == 0;
        let of_a_jump = words.of_jumps && !words.both_kinds();
        (numbers == 1 && words.plural && counted) || (on_top && long_word && !linked && !of_a_jump)
    }

    fn read_heading(&mut self, tokens: &[Token], words: &Label) -> Result<()> {
        let has = |wanted: &str| {
            tokens.iter().any(
                |token| matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(wanted)),
            )
        };
        if has("top") && has("bottom") && words.kind().or(self.heading).is_none() {
            return unreadable(
                "top and bottom do not say where a jump begins; name the columns `from` and `to`"
                    .into(),
            );
        }
        if let ([first, second], 0) = (&words.ends[..], words.others) {
            self.swapped = (*first, *second) == (End::To, End::From);
        } else if self.depth == 0
            && !words.is_empty()
            && (tokens.len() == 1 || tokens.last() == Some(&Token::Mark(':')))
        {
            self.heading = None;
        }
        if let Some(kind) = self.pass(tokens).filter(|_| words.others == 0) {
            self.heading = Some(kind);
        }
        Ok(())
    }

    /// Goes through tokens that hold no number, and returns a kind named there in the singular.
    fn pass(&mut self, tokens: &[Token]) -> Option<Kind> {
        let mut singular = None;
        for part in tokens.split_inclusive(|token| matches!(token, Token::Open | Token::Close)) {
            let (words, opens) = (label(part), part.last() == Some(&Token::Open));
            let names_a_list = self.depth == 0 && opens && !words.is_empty();
            if words.plural || names_a_list || (words.of_jumps && words.kind().is_none()) {
                self.heading = words.kind();
            }
            singular = words.kind().or(singular);
            if opens {
                self.depth += 1;
            } else if part.last() == Some(&Token::Close) {
                self.depth = self.depth.saturating_sub(1);
            }
        }
        singular
    }

    /// Refuses the only run of a line if its words suggest that it is no jump.
    fn weigh_lone_run(&mut self, text: &str, run: &Run, after: &[Token]) -> Result<()> {
        let &[joint] = &run.joints[..] else { return Ok(()) };
        let before = label(run.before);
        let words = label(
            &[run.before, after.split(|&token| token == Token::Open).next().unwrap_or_default()]
                .concat(),
        );
        let bracketed = self.depth > 0 || run.before.contains(&Token::Open);
        if !joint.binds()
            && before.ends.len() == 1
            && matches!(
                run.before.iter().rfind(|&&token| token != Token::Wide),
                Some(Token::Open | Token::Mark(_))
            )
        {
            return unreadable(format!(
                "`{}` looks like a list of first squares or of last squares; write each jump as a pair",
                excerpt(text)
            ));
        }
        let named =
            words.of_jumps && (!words.both_kinds() || run.before.contains(&Token::Mark(':')));
        let doubt = || {
            let (from, to) = (run.numbers[0], run.numbers[1]);
            Error::Unreadable(format!(
                "`{}` could be a jump or a remark; write {from} -> {to}, or begin the line with `# `",
                excerpt(text)
            ))
        };
        if joint == Joint::Arrow || (named && !words.of_measures) {
            return Ok(());
        } else if words.of_measures {
            return Err(doubt());
        } else if !bracketed && (words.others > 0 || words.both_kinds()) {
            self.labelled_lines += 1;
            let in_a_sentence = before.others > 0 && !run.before.contains(&Token::Mark(':'));
            if in_a_sentence || (self.listing.jumps.is_empty() && self.heading.is_none()) {
                self.doubt.get_or_insert_with(|| doubt().on_line(self.line));
            }
        }
        Ok(())
    }

    fn read_run(&mut self, run: &Run, kind: Option<Kind>) -> Result<()> {
        let (pairs, lone) = run.numbers.as_chunks::<2>();
        if let [lone] = lone {
            return unreadable(if pairs.is_empty() {
                format!("{lone} has no partner; write a jump like 21 -> 3")
            } else {
                format!("{} numbers stand together, so one has no partner", run.numbers.len())
            });
        }
        // What parts two pairs must differ from what joins them, or they could be grouped otherwise.
        for (at, joints) in run.joints.windows(3).enumerate().step_by(2) {
            if joints[1].binds() || joints[1] == joints[0] || joints[1] == joints[2] {
                let [a, b, c, d] = [0, 1, 2, 3].map(|k| run.numbers[at + k]);
                return unreadable(format!(
                    "cannot tell how {a}, {b}, {c} and {d} pair up; write pairs like {a} -> {b}, {c} -> {d}"
                ));
            }
        }
        for (&[a, b], &joint) in pairs.iter().zip(run.joints.iter().step_by(2)) {
            let (from, to) = if self.swapped && !matches!(joint, Joint::To | Joint::Arrow) {
                (b, a)
            } else {
                (a, b)
            };
            self.listing.push(from, to, kind, Some(self.line))?;
        }
        Ok(())
    }
}

/// If `name` begins `goal 30` or `start = 1`: whether it is the goal, its value, and the tokens after that.
fn setting<'a, 'b>(name: Token, rest: &'b [Token<'a>]) -> Option<(bool, u32, &'b [Token<'a>])> {
    let is = |token: &Token, words: &[&str]| matches!(token, Token::Word(word) if words.iter().any(|known| word.eq_ignore_ascii_case(known)));
    if !is(&name, &["goal", "start"]) {
        return None;
    }
    let filler = |token: &&Token| {
        is(token, &["square", "is", "at", "on"])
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
        is(&name, &["goal"]),
        *value,
        rest,
    ))
}

/// Refuses a line that sets a rule, which would be lost as a title or taken for a jump.
fn refuse_settings(text: &str, tokens: &[Token], words: &Label) -> Result<()> {
    const KEYS: [&str; 9] =
        ["end", "rule", "rules", "die", "dice", "chained", "enter_on", "again_on", "streak"];
    let solid: Vec<Token> = tokens
        .iter()
        .copied()
        .filter(|&token| token != Token::Wide)
        .skip_while(|token| matches!(token, Token::Mark(_)))
        .collect();
    let is = |word: &str, keys: &[&str]| keys.iter().any(|key| word.eq_ignore_ascii_case(key));
    match solid[..] {
        [Token::Word(key), .., Token::Odd(odd)] if is(key, &["goal", "start"]) => {
            Err(not_a_square(odd))
        }
        [Token::Word(key), Token::Mark(':' | '=' | ','), ..] | [Token::Word(key), _]
            if is(key, &KEYS) && words.ends.len() < 2 =>
        {
            unreadable(format!(
                "`{}` is no setting of a board; only lines such as `goal 30` and `start 1` are",
                excerpt(text)
            ))
        }
        _ => Ok(()),
    }
}
