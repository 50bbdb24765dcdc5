//! Acts on each form of `forms.rs`, and so gives one account of every line.

use std::mem::take;

use super::confidence::{Confidence, Doubts, Setting};
use super::counts::{Count, refuse_two_counts};
use super::forms::{self, Line, Part, Value};
use super::lexer::{Carried, Lexer};
use super::lists::ParallelLists;
use super::records::{Field, Place, Record, is_size, no_part_of_board};
use super::runs::Run;
use super::scopes::{Scopes, Topic};
use super::titles::{Stray, Title};
use super::tokens::{Ending, Joint, Phrase, Token, not_a_square};
use crate::error::Result;
use crate::game::Effect;
use crate::number::excerpt;
use crate::read::listing::{Condition, ListedEffect, Listing, in_order, no_partner};
use crate::read::text::{OnLine, unreadable};
use crate::read::vocabulary::{End, Kind, Label, Sense};

/// Reads a text line by line.
#[derive(Default)]
pub struct Reader {
    pub listing: Listing,
    line: usize,
    carried: Carried,
    /// The open brackets of a field that is being skipped.
    skipped_brackets: usize,
    scopes: Scopes,
    /// Whether this line is part of an item that began with a bullet.
    in_item: bool,
    /// The ends that a header gave to the two numbers of a pair.
    columns: Option<[End; 2]>,
    usual_joint: Option<Joint>,
    record: Record,
    lists: ParallelLists,
    doubts: Doubts,
    count: Option<Count>,
    /// The line of the first pair, if that could be two counts.
    possible_counts: Option<usize>,
}

/// What the parts of one line came to.
#[derive(Default)]
struct Account<'a> {
    text: &'a str,
    /// Whether it has a key that names an end, so that its other keys are fields.
    has_named_end: bool,
    has_jumps: bool,
    /// Whether anything was used that is no jump.
    has_other_use: bool,
    has_assignment: bool,
    strays: Vec<Stray<'a>>,
    unused_words: Vec<&'a str>,
}

impl Reader {
    pub fn read_line(&mut self, number: usize, text: &str) -> Result<()> {
        self.line = number;
        self.read(text).on_line(number)
    }

    pub fn finish(mut self) -> Result<Listing> {
        if let Some(closer) = self.carried.comment_end {
            return Err(unreadable!("a comment is never closed with `{closer}`"));
        }
        if self.skipped_brackets > 0 {
            return Err(unreadable!("a bracket is never closed"));
        }
        self.close_record()?;
        self.close_count()?;
        if let Some(line) = self.possible_counts {
            refuse_two_counts(&self.listing.jumps, line)?;
        }
        self.lists.pair_up(&mut self.listing)?;
        self.doubts.settle(&mut self.listing)?;
        self.listing.not_empty()
    }

    /// The kind that the latest heading gave.
    #[cfg(feature = "files")]
    pub fn kind(&self) -> Option<Kind> {
        self.scopes.innermost().kind
    }

    fn read(&mut self, text: &str) -> Result<()> {
        self.carried.in_brackets = self.scopes.depth() + self.skipped_brackets > 0;
        let lexer = Lexer::cut(text, self.carried)?;
        self.carried = lexer.carried;
        let tokens = &lexer.tokens[..];
        if self.in_item && !tokens.is_empty() && !text.starts_with(char::is_whitespace) {
            self.close_record()?;
            self.in_item = false;
        }
        if !matches!(tokens, [] | [Token::Open(_), ..]) {
            self.scopes.waiting_key = None;
        }

        match forms::line(text, tokens) {
            Line::Empty => self.read_comment(lexer.comment),
            _ if self.skipped_brackets > 0 => self.read_parts(text, tokens),
            Line::Effect(effect, squares) => self.read_effect(effect, &squares),
            Line::Rule => Err(unreadable!(
                "`{}` is no setting of a board, but seems to be a rule; give rules as flags or in a TOML file, or begin the line with `# `",
                excerpt(text)
            )),
            Line::Count(pairs) if self.scopes.depth() == 0 && self.list_end().is_none() => {
                self.read_count(pairs)
            }
            Line::Mistyped(odd) => Err(not_a_square(odd)),
            Line::Header(ends) => self.read_header(ends, tokens),
            Line::Heading => self.read_heading(text, tokens),
            Line::Count(_) | Line::Parts => self.read_parts(text, tokens),
        }
    }

    /// A comment such as `// Ladders` is also a heading.
    fn read_comment(&mut self, comment: &str) -> Result<()> {
        let label = Label::of(comment);
        if comment.is_empty() {
            self.scopes.end_paragraph();
        } else if label.is_plural && label.names_jumps() && self.list_end().is_none() {
            self.close_record()?;
            self.scopes.head(Topic::Jumps, label.kind_alone());
        }
        Ok(())
    }

    fn read_effect(&mut self, effect: Effect, squares: &[u32]) -> Result<()> {
        self.close_record()?;
        self.lists.close();
        // Numbers on the next line could be more of these squares, so they are no sure jump.
        self.scopes.head(Topic::Unknown, None);
        let line = Some(self.line);
        self.listing.effects.extend(squares.iter().map(|&square| ListedEffect {
            square,
            effect,
            line,
        }));
        Ok(())
    }

    fn read_count(&mut self, pairs: u32) -> Result<()> {
        self.close_record()?;
        if self.count.is_none() && !self.listing.jumps.is_empty() {
            return Err(no_partner(pairs));
        }
        self.close_count()?;
        self.count = Some(Count { pairs, line: self.line, jumps_before: self.listing.jumps.len() });
        Ok(())
    }

    fn read_header(&mut self, ends: [End; 2], tokens: &[Token]) -> Result<()> {
        self.close_record()?;
        let label = forms::label(tokens);
        if label.names_jumps() {
            self.scopes.head(Topic::Jumps, label.kind());
        }
        self.columns = Some(ends.map(|end| end.of(self.scopes.innermost().kind)));
        for column in forms::phrases(tokens).filter(|phrase| !phrase.label.is_plain()) {
            self.listing.remarks.skip(self.line, column.text)?;
        }
        Ok(())
    }

    fn read_heading(&mut self, text: &str, tokens: &[Token]) -> Result<()> {
        self.close_record()?;
        self.lists.close();
        self.in_item |= matches!(tokens, [Token::Bullet, ..]);
        let label = forms::label(tokens);
        let is_key = matches!(tokens, [.., Token::Words(last)] if last.is_key());
        if label.has(Sense::Goal) && label.unknown_words == 0 && !label.names_jumps() {
            return Err(no_part_of_board(text));
        }

        let is_understood = label.unknown_words == 0 && !label.has(Sense::Square);
        if let Some(end) = label.end_alone()
            && label.is_plural
        {
            self.scopes.head(Topic::Ends(end), self.scopes.kind_under(label));
        } else if label.names_jumps() && (is_understood || label.is_plural) {
            self.scopes.head(Topic::Jumps, label.kind());
        } else if self.scopes.depth() == 0 && is_key {
            self.scopes
                .head(if label.is_foreign() { Topic::Foreign } else { Topic::Unknown }, None);
        } else if self.scopes.depth() == 0 && !text.trim().contains(' ') {
            self.scopes.head(Topic::Unsaid, None);
        }
        if is_key {
            self.scopes.waiting_key = Some(label);
        }
        if is_understood && (label.names_jumps() || self.list_end().is_some()) {
            return Ok(());
        }
        self.listing.remarks.skip(self.line, text)
    }

    fn read_parts<'a>(&mut self, text: &'a str, tokens: &'a [Token<'a>]) -> Result<()> {
        let label = forms::label(tokens);
        let is_above_the_jumps = self.is_above_the_jumps();
        let is_prose = !label.is_plain() || label.names_both_kinds();
        let names_end = |phrase: Phrase| phrase.is_key() && phrase.label.end_alone().is_some();
        let mut account = Account {
            text,
            has_named_end: forms::phrases(tokens).any(names_end),
            has_assignment: forms::phrases(tokens).any(|phrase| phrase.ending == Ending::Equals),
            ..Account::default()
        };
        if self.listing.jumps.is_empty()
            && let [Token::Number(_), Token::Joint(joint), Token::Number(_)] = tokens
            && !joint.binds()
            && self.columns.is_none()
            && self.count.is_none()
        {
            self.possible_counts = Some(self.line);
        }

        let mut rest = tokens;
        while let Some((part, after)) = forms::part(rest, is_prose) {
            self.read_part(part, after.is_empty(), &mut account)?;
            rest = after;
        }

        if let Some(stray) = account.strays.first() {
            if account.has_jumps {
                return Err(stray.fault(text));
            }
            let has_assignment = account.has_assignment;
            let title =
                Title { text, label, strays: &account.strays, is_above_the_jumps, has_assignment };
            let conditions = title.conditions()?.into_iter();
            self.listing.conditions.extend(conditions.map(|condition| (condition, self.line)));
            return self.listing.remarks.skip(self.line, text);
        }
        if !account.has_jumps && !account.has_other_use {
            return self.listing.remarks.skip(self.line, text);
        }
        account
            .unused_words
            .iter()
            .try_for_each(|words| self.listing.remarks.skip(self.line, words))
    }

    fn read_part<'a>(
        &mut self,
        part: Part<'a>,
        is_last: bool,
        account: &mut Account<'a>,
    ) -> Result<()> {
        match part {
            Part::Open { .. } if self.skipped_brackets > 0 => self.skipped_brackets += 1,
            Part::Close if self.skipped_brackets > 0 => self.skipped_brackets -= 1,
            _ if self.skipped_brackets > 0 => {}
            Part::Open { name, .. } if self.is_in_record() && is_other_field(name) => {
                self.add_field(name, Some(Value::List), account)?;
                self.skipped_brackets = 1;
            }
            Part::Goal(goal) => self.listing.set_goal(goal)?,
            Part::Numbers { before, run, after } => {
                return self.read_numbers(before, run, after, account);
            }
            Part::Assignment { name, from, to } => {
                return self.read_assignment(name, from, to, account);
            }
            Part::Value { before, value, after } => {
                return self.read_value(before, value, after, account);
            }
            Part::Text { key, value } => return self.read_text(key, value, account),
            Part::Open { name, bracket } => {
                self.close_record()?;
                self.lists.close();
                self.scopes.open(name, bracket, self.is_in_record())?;
            }
            Part::Close => {
                self.close_record()?;
                self.lists.close();
                self.scopes.close();
            }
            Part::Bullet => {
                self.close_record()?;
                self.in_item = true;
            }
            Part::Equals => {
                account.has_assignment = true;
                return Ok(());
            }
            Part::Words(words) => return self.read_words(words, is_last, account),
        }
        account.has_other_use = true;
        Ok(())
    }

    fn read_numbers(
        &mut self,
        before: Phrase,
        run: Run,
        after: Phrase,
        account: &mut Account,
    ) -> Result<()> {
        self.close_record()?;
        let label = before.label;
        let begins_line = !account.has_jumps;
        account.has_jumps = true;

        // `heads: 41, 77` and `from 5 41` are lists, and `snake from 41, 9` is a pair.
        let is_end_alone = label.is_plain() && !label.names_jumps();
        let names_list = before.is_key() || label.is_plural || is_end_alone;
        let own_end = if names_list { label.end() } else { None };
        let list_end = if label.is_blank() { self.list_end() } else { own_end };
        if let Some(end) = list_end
            && run.is_flat()
        {
            if own_end.is_some() {
                self.lists.close();
            }
            return self.lists.extend(end, self.scopes.kind_under(label), run.numbers(), self.line);
        }

        let setting = Setting {
            before,
            after,
            scope: self.scopes.innermost(),
            in_brackets: self.scopes.depth() > 0,
            begins_line,
            usual_joint: self.usual_joint,
        };
        let confidence = setting.confidence(run);
        let mut kind = self.scopes.kind_under(label);
        if label.names_jumps() && (label.is_plural || label.kind().is_none()) {
            self.scopes.head(Topic::Jumps, kind);
        } else if begins_line
            && run.count() == 2
            && label.kind().is_none()
            && !after.label.is_plural
        {
            kind = kind.or(after.label.kind());
        }

        for pair in run.pairs()? {
            let ends = match self.columns {
                None if pair.joint == Joint::Bar => {
                    return Err(unreadable!("a table needs a header such as `| from | to |`"));
                }
                Some([first, second]) if !matches!(pair.joint, Joint::To | Joint::Arrow) => {
                    [(first, pair.first), (second, pair.second)]
                }
                _ => in_order(pair.first, pair.second),
            };
            self.push(ends, kind, confidence, account.text)?;
            self.usual_joint = Some(pair.joint);
        }
        Ok(())
    }

    fn read_assignment(
        &mut self,
        name: Label,
        from: u32,
        to: u32,
        account: &mut Account,
    ) -> Result<()> {
        self.close_record()?;
        account.has_jumps = true;
        let confidence = match Topic::of(name) {
            Topic::Foreign => Confidence::Refused,
            Topic::Unknown if !name.has(Sense::Board) => Confidence::Doubtful,
            _ => Confidence::Sure,
        };
        self.push(in_order(from, to), self.scopes.kind_under(name), confidence, account.text)
    }

    fn push(
        &mut self,
        ends: [(End, u32); 2],
        kind: Option<Kind>,
        confidence: Confidence,
        text: &str,
    ) -> Result<()> {
        self.doubts.weigh(confidence, self.line, text, &mut self.listing)?;
        self.listing.push(ends, kind, Some(self.line))
    }

    fn read_value<'a>(
        &mut self,
        before: Phrase<'a>,
        value: Value<'a>,
        after: Label,
        account: &mut Account<'a>,
    ) -> Result<()> {
        let key = before.label;
        let end = if forms::sets_start(key) { Some(End::From) } else { key.end_alone() };
        match (value, end, self.list_end()) {
            (Value::Odd(text), ..) if end.is_some() || key.last == Sense::Goal => {
                return Err(not_a_square(text));
            }
            (Value::Number(square), None, Some(end)) if key.is_blank() => {
                let kind = self.scopes.innermost().kind;
                self.lists.extend(end, kind, [square].into_iter(), self.line)?;
            }
            (Value::Number(number), Some(end), _) => {
                if self.record.has_no_room_for(end) {
                    self.close_record()?;
                }
                self.record.add_end(end, Field { key, number, line: self.line });
            }
            _ if self.is_field(before, account) => self.add_field(before, Some(value), account)?,
            (Value::Number(size) | Value::Area(size), ..) if names_size(before, account) => {
                self.listing.conditions.push((Condition::Goal(size), self.line));
            }
            _ => {
                account.strays.push(Stray { before: key, value, after });
                return Ok(());
            }
        }
        account.has_other_use = true;
        Ok(())
    }

    fn read_text<'a>(
        &mut self,
        key: Phrase<'a>,
        value: Phrase<'a>,
        account: &mut Account<'a>,
    ) -> Result<()> {
        // In `from: number` and `this.end = end` the value is code.
        let wants_number = key.label.end_alone().is_some() || key.label.is_only(Sense::Goal);
        if wants_number && value.label.unknown_words > 0 {
            return Err(not_a_square(value.text));
        }
        if let Some(kind) = value.label.kind_alone()
            && key.label.last == Sense::Type
        {
            if self.record.kind.is_some() {
                self.close_record()?;
            }
            self.record.kind = Some(kind);
        } else if self.is_field(key, account) {
            self.add_field(key, None, account)?;
        } else {
            account.unused_words.extend([key.text, value.text]);
            return Ok(());
        }
        account.has_other_use = true;
        Ok(())
    }

    fn read_words<'a>(
        &mut self,
        words: Phrase<'a>,
        is_last: bool,
        account: &mut Account<'a>,
    ) -> Result<()> {
        let label = words.label;
        if words.is_key() && is_last {
            self.scopes.waiting_key = Some(label);
            account.has_other_use |= label.is_plain();
        } else if label.is_plural && label.names_jumps() && !is_last {
            self.scopes.head(Topic::Jumps, label.kind());
        } else if self.record.has_ends() && account.has_other_use && !label.is_plural {
            self.record.kind = self.record.kind.or(label.kind_alone());
        }
        if !label.is_plain() {
            account.unused_words.push(words.text);
        }
        Ok(())
    }

    fn is_field(&self, key: Phrase, account: &Account) -> bool {
        key.is_key() && (self.is_enclosed() || account.has_named_end)
    }

    fn add_field(&mut self, key: Phrase, value: Option<Value>, account: &Account) -> Result<()> {
        if key.label.suggests_rule() {
            return Err(no_part_of_board(account.text));
        }
        self.record.add_other(key.text, key.label, value, self.line);
        Ok(())
    }

    /// Whether the fields here belong to one item of a list.
    fn is_in_record(&self) -> bool {
        self.scopes.innermost().is_item || (self.in_item && self.scopes.depth() == 0)
    }

    fn is_enclosed(&self) -> bool {
        self.scopes.depth() > 0 || self.in_item
    }

    fn is_above_the_jumps(&self) -> bool {
        let has_begun = self.scopes.depth() > 0 || self.scopes.innermost().kind.is_some();
        !has_begun && self.listing.jumps.is_empty() && self.lists.is_empty()
    }

    /// The end that the numbers here are a list of.
    fn list_end(&self) -> Option<End> {
        let scope = self.scopes.innermost();
        match scope.topic {
            Topic::Ends(end) if !scope.is_item => Some(end),
            _ => None,
        }
    }

    fn close_record(&mut self) -> Result<()> {
        let place = Place { scope: self.scopes.innermost(), is_enclosed: self.is_enclosed() };
        take(&mut self.record).close(place, &mut self.doubts, &mut self.listing)
    }

    fn close_count(&mut self) -> Result<()> {
        match self.count.take() {
            Some(count) => count.check(&self.listing.jumps),
            None => Ok(()),
        }
    }
}

fn is_other_field(key: Phrase) -> bool {
    key.is_key() && !key.label.names_jumps() && key.label.end_words == 0
}

/// As in `BOARD_SIZE = 100` or `#define SIZE 100`.
fn names_size(before: Phrase, account: &Account) -> bool {
    is_size(before.label) && (before.is_key() || account.text.trim_start().starts_with("#define"))
}
