//! Reads boards that people type, or paste from code. Each line is either prose or a series of *parts*. A part is a
//! statement of code, or some numbers with an optional label.

use std::collections::HashSet;
use std::str::FromStr;

use super::counts::{Count, refuse_two_counts};
use super::groups::{Groups, Quote};
use super::jumps::{Order, add_effects, add_jump, add_jumps, setting};
use super::listing::{Condition, Listing};
use super::names::{End, Name, Setting};
use super::pairs::{Joint, Run};
use crate::error::{Error, Result, in_range};
use crate::game::{Board, Effect};
use crate::number::excerpt;
use crate::read::code::{Class, Lexer, Statement, is_harmless, items_of_line, statement};
use crate::read::numbers::{has_digit, whole_number};
use crate::read::prose::{speaks_of_rules, words, years_of_title};
use crate::read::text::{MAX_TEXT, OnLine, unreadable};
use crate::read::tree::{Node, Value};

pub fn read(text: &str) -> Result<Listing> {
    in_range("the size of a text in bytes", text.len(), 0, MAX_TEXT)?;
    let mut reader = Reader::default();
    let mut others = String::with_capacity(text.len());
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let is_taken = colour_or_hold(line, number, &mut reader.listing).on_line(number)?;
        others += if is_taken { "\n" } else { line };
    }
    reader.read(&others, 1)?;
    reader.finish()
}

/// Reads a line such as `colour red: 1, 7` or `hold on 48 until: next red, 6`. Returns `false` for any other line.
fn colour_or_hold(line: &str, number: usize, listing: &mut Listing) -> Result<bool> {
    let Some((head, list)) = line.trim().split_once(':') else { return Ok(false) };
    if let Some(name) = head.strip_prefix("colour ") {
        let squares = list.split(',').map(whole_number).collect::<Result<_>>()?;
        return listing.add_colour(name, squares, number).map(|()| true);
    }
    let Some(square) = head.strip_prefix("hold on ").and_then(|rest| rest.strip_suffix(" until"))
    else {
        return Ok(false);
    };
    let faces = list.split(',').map(str::parse).collect::<Result<_>>()?;
    listing.add_hold(whole_number(square)?, faces, number).map(|()| true)
}

/// Reads pairs of squares, or a snippet of code, as [the manual](crate::manual::board_files) describes, in time
/// proportional to the length of the text. The goal is 100 and the start 0 unless a line such as `goal 30` says
/// otherwise.
///
/// A title is skipped silently. `GameFile` reads the same text, and also reports what it skipped.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read(text)?.board()
    }
}

/// A line of prose above some unlabelled pairs.
struct Heading {
    quote: Quote,
    name: Name,
    has_jumps: bool,
}

#[derive(Default)]
pub struct Reader {
    pub listing: Listing,
    groups: Groups,
    heading: Option<Heading>,
    /// The order of a pair's ends, as the latest header gave it.
    order: Order,
    /// The variables that the code has assigned data to.
    variables: HashSet<String>,
    /// Lists that hold one end of some jumps, and whose list of the other ends has not been read yet.
    halves: Vec<(Name, Vec<u32>, usize)>,
    count: Option<Count>,
    /// The line of the first pair, if that is two bare numbers.
    bare_first_pair: Option<usize>,
}

impl Reader {
    pub fn read(&mut self, text: &str, first_line: usize) -> Result<()> {
        let mut lexer = Lexer::new(text, first_line);
        while lexer.next.class != Class::End {
            let line = lexer.next.line;
            self.read_line(&mut lexer).on_line(line)?;
            lexer.advance();
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Listing> {
        if let Some((_, _, line)) = self.halves.first() {
            let fault = unreadable!(
                "this list holds one end of some jumps; add the other, as in `starts = [4, 21]` and `ends = [16, 3]`"
            );
            return Err(fault.on_line(*line));
        }
        self.check_count()?;
        if let Some(line) = self.bare_first_pair {
            refuse_two_counts(&self.listing.jumps, line)?;
            if self.count.is_some() {
                return Err(unreadable!("these numbers stand above a count, and could be a size; write a jump like 21 -> 3, and the goal like `goal 30`").on_line(line));
            }
        }
        self.listing.not_empty()
    }

    fn check_count(&self) -> Result<()> {
        self.count.as_ref().map_or(Ok(()), |count| count.check(&self.listing.jumps))
    }

    fn read_line(&mut self, lexer: &mut Lexer) -> Result<()> {
        // numpy writes a header as a comment.
        if lexer.next.ends_line() {
            self.order.ends = Name::of(lexer.next.text).header().unwrap_or(self.order.ends);
            return Ok(());
        }
        let beginning = lexer.clone();
        if self.count(lexer)? {
            return Ok(());
        }
        skip_bullet(lexer);
        let mut is_first = true;
        while !lexer.next.ends_line() {
            match self.part(lexer)? {
                Fit::Read => is_first = false,
                Fit::Not(fault) => {
                    let fault = fault.unwrap_or_else(|| unfit(lexer.line_text()));
                    *lexer = beginning;
                    return if is_first && self.words(lexer)? { Ok(()) } else { Err(fault) };
                }
            }
            lexer.take_any(&[",", ";", "|", "."]);
        }
        Ok(())
    }

    /// Reads a number on a line of its own as the count of the pairs below it. Returns `false` for any other line.
    fn count(&mut self, lexer: &mut Lexer) -> Result<bool> {
        let mut trial = lexer.clone();
        let Some(number) = trial.take_class(Class::Number).filter(|_| trial.next.ends_line())
        else {
            return Ok(false);
        };
        self.check_count()?;
        let jumps_before = self.listing.jumps.len();
        self.count =
            Some(Count { pairs: whole_number(number)?, line: lexer.next.line, jumps_before });
        *lexer = trial;
        Ok(true)
    }

    fn part(&mut self, lexer: &mut Lexer) -> Result<Fit> {
        let line = lexer.next.line;
        if lexer.next.class != Class::Number {
            match statement(lexer) {
                Ok(Some(statement)) => return self.statement(statement, line),
                Err(fault) => return Ok(Fit::Not(Some(fault))),
                Ok(None) => {}
            }
        }
        let label = label(lexer);
        let has_colon = !label.is_empty() && lexer.take(":");
        if lexer.next.class == Class::Number {
            return self.labelled_numbers(lexer, &label, has_colon);
        }
        let is_bracketed = ["[", "{", "("].iter().any(|bracket| lexer.next.is(bracket));
        if !(has_colon && is_bracketed) {
            return Ok(Fit::Not(None));
        }
        let value = items_of_line(lexer)?;
        self.binding(&label, &value, line)
    }

    /// Reads the numbers after a label: a setting, the squares of an effect, one end of several jumps, or pairs.
    fn labelled_numbers(&mut self, lexer: &mut Lexer, label: &str, has_colon: bool) -> Result<Fit> {
        let line = lexer.next.line;
        let name = Name::of(label);
        if let Some(setting) = Setting::of(label).filter(|_| !label.is_empty()) {
            self.listing.set(setting, whole_number(lexer.advance().text)?, line)?;
            self.heading.take_if(|heading| !heading.name.is_of_jumps() && !heading.has_jumps);
            return Ok(Fit::Read);
        }
        let is_list = name.end().is_some() && has_colon;
        let is_effect = has_colon && speaks_of_rules(label);
        let is_sentence = name.ends == [End::From] && !has_colon && !name.has_unknown_word;
        if !(label.is_empty() || name.is_of_jumps() || is_sentence || is_list || is_effect) {
            return Ok(Fit::Not(None));
        }
        let mut run = Run::read(lexer)?.expect("a number is next");
        if is_effect || is_list {
            let mut further = lexer.clone();
            if further.take(",") && further.next.ends_line() {
                return Err(unreadable!(
                    "this list may go on below; put it on one line, with no comma at its end"
                ));
            }
            let scalar =
                |number: &u32| Node { line, value: Value::Scalar(number.to_string().into()) };
            let list = Node { line, value: Value::List(run.numbers.iter().map(scalar).collect()) };
            return match effect(label, &list) {
                Some(effect) if run.is_list() => {
                    add_effects(&mut self.listing, &list, effect).map(|()| Fit::Read)
                }
                None if is_list && run.is_list() => self.binding(label, &list, line),
                _ => Ok(Fit::Not(None)),
            };
        }
        // Drop the serial number from a line such as `Ladder 1: 4 to 16`.
        if name.names_jumps && !has_colon && run.numbers.len() == 3 && run.joints[0] == Joint::Tie {
            run.numbers.remove(0);
            run.joints.remove(0);
        }
        if run.numbers.len() == 1 && !lexer.next.ends_line() {
            return Ok(Fit::Not(None));
        }
        self.pairs(lexer, &run, label, Name { ends: Vec::new(), ..name }, line).map(|()| Fit::Read)
    }

    fn pairs(
        &mut self,
        lexer: &mut Lexer,
        run: &Run,
        label: &str,
        name: Name,
        line: usize,
    ) -> Result<()> {
        let pairs = run.pairs()?;
        if self.listing.jumps.is_empty()
            && label.is_empty()
            && pairs.len() == 1
            && run.is_list()
            && self.count.is_none()
        {
            self.bare_first_pair = Some(line);
        }
        let mut order = if name.names_jumps {
            self.groups.add(&Quote::new(label, line), &name, name.is_plural)?;
            self.order.named(&name)?
        } else {
            self.under_heading(line)?
        };
        if pairs.len() == 1 {
            order = order.named(&kind_after(lexer))?;
        }
        if run.joints[0] == Joint::Arrow && order.ends[0] != End::From {
            return Err(unreadable!(
                "this arrow goes against the header above it; remove the header"
            ));
        }
        pairs.iter().try_for_each(|&pair| order.push(&mut self.listing, pair, line))
    }

    /// Records that unlabelled jumps follow, and returns their order and kind under the current heading.
    pub fn under_heading(&mut self, line: usize) -> Result<Order> {
        let Some(heading) = &mut self.heading else {
            self.groups.add(&Quote { text: String::new(), line }, &Name::default(), false)?;
            return Ok(self.order);
        };
        let is_first = !std::mem::replace(&mut heading.has_jumps, true);
        self.groups.add(&heading.quote, &heading.name, is_first)?;
        if heading.name.is_of_jumps() { self.order.named(&heading.name) } else { Ok(self.order) }
    }

    /// Records the header of a table, whose rows form a complete list. `kinds` holds the names of its columns, which
    /// may name a kind of jump.
    #[cfg(feature = "files")]
    pub fn begin_table(&mut self, kinds: &str, line: usize) -> Result<()> {
        let name = Name::of(kinds);
        if name.kind().is_some() {
            let quote = Quote::new(kinds, line);
            self.heading =
                Some(Heading { quote, name: Name { ends: Vec::new(), ..name }, has_jumps: false });
        }
        match &mut self.heading {
            Some(heading) => heading.has_jumps = false,
            None => self.groups.refuse_again(&Quote::new("", line), &Name::default())?,
        }
        Ok(())
    }

    fn statement(&mut self, statement: Statement, line: usize) -> Result<Fit> {
        let (variable, jump) = match statement {
            Statement::Binding { name, value } => {
                let fit = self.binding(name, &value, line)?;
                if matches!(fit, Fit::Read) {
                    self.variables.insert(name.into());
                }
                return Ok(fit);
            }
            Statement::Assignment { name, key, value } if value.scalar().is_ok() => {
                (name.to_owned(), Node { line, value: Value::List(vec![key, value]) })
            }
            // An assignment such as `snakes[0] = new Snake(41, 9)`.
            Statement::Assignment { name, key, value }
                if self.variables.insert(format!("{name}[{}]", key.scalar()?)) =>
            {
                (name.to_owned(), value)
            }
            Statement::Call { name, arguments } if arguments.has(has_digit) => (name, arguments),
            _ => return Ok(Fit::Not(None)),
        };
        let name = Name::of(&variable);
        if !may_hold_jumps(&variable, &name) {
            return Ok(Fit::Not(None));
        }
        self.groups.add(&Quote::new(&variable, line), &name, false)?;
        add_jump(&mut self.listing, &jump, self.order.named(&name)?)?;
        self.variables.extend(
            variable.split('.').rev().nth(usize::from(variable.contains('.'))).map(String::from),
        );
        Ok(Fit::Read)
    }

    fn binding(&mut self, label: &str, value: &Node, line: usize) -> Result<Fit> {
        if let Some(effect) = effect(label, value).filter(|_| value.scalar().is_err()) {
            return add_effects(&mut self.listing, value, effect).map(|()| Fit::Read);
        }
        let name = Name::of(label);
        let quote = Quote::new(label, line);
        let is_empty = matches!(&value.value, Value::List(items) if items.is_empty());
        if is_empty && name.is_of_jumps() {
            return self.groups.refuse_again(&quote, &name).map(|()| Fit::Read);
        }
        if value.scalar().is_ok() || !value.has(has_digit) {
            let is_setting = !label.is_empty() && setting(&mut self.listing, label, value)?;
            return Ok(if is_setting { Fit::Read } else { Fit::Not(None) });
        }
        if label.is_empty() {
            let order = self.under_heading(line)?;
            let is_one_jump = match &value.value {
                Value::List(items) => items[0].scalar().is_ok(),
                Value::Map(fields) => {
                    fields.iter().filter_map(|field| Name::of(&field.key).end()).count() == 2
                }
                _ => false,
            };
            let add = if is_one_jump { add_jump } else { add_jumps };
            return add(&mut self.listing, value, order).map(|()| Fit::Read);
        }
        if name.end().is_none() && !may_hold_jumps(label, &name) {
            return Ok(Fit::Not(None));
        }
        self.groups.add(&quote, &name, true)?;
        if name.end().is_some() {
            return self.half(name, value, line).map(|()| Fit::Read);
        }
        if !name.is_of_jumps() {
            self.listing.remarks.assume([line], format!("took `{}` for the jumps", quote.text))?;
        }
        add_jumps(&mut self.listing, value, self.order.named(&name)?).map(|()| Fit::Read)
    }

    /// Reads one of two parallel lists, such as `starts` and `ends`. The jumps are added when the second list is read.
    fn half(&mut self, name: Name, list: &Node, line: usize) -> Result<()> {
        let squares = list.list()?.iter().map(Node::whole_number).collect::<Result<Vec<u32>>>()?;
        let Some(place) = self.halves.iter().position(|(other, ..)| other.kind() == name.kind())
        else {
            self.halves.push((name, squares, line));
            return Ok(());
        };
        let (first_name, firsts, first_line) = self.halves.remove(place);
        if firsts.len() != squares.len() {
            return Err(unreadable!(
                "this list has {} squares, but that of the other ends, on line {first_line}, has {}; give each jump both",
                squares.len(),
                firsts.len()
            ));
        }
        let order = Order { ends: [first_name.ends[0], name.ends[0]], kind: name.kind() };
        firsts
            .into_iter()
            .zip(squares)
            .try_for_each(|pair| order.push(&mut self.listing, pair.into(), line))
    }

    /// Reads a line of prose as a heading or a header, or skips it. Returns `false` if none of these is safe.
    fn words(&mut self, lexer: &mut Lexer) -> Result<bool> {
        let line = lexer.next.line;
        let tokens = lexer.rest_of_line();
        let text: String = tokens
            .iter()
            .flat_map(|token| [if token.gap.is_empty() { "" } else { " " }, token.text])
            .collect();
        let Some(years) = years_of_title(&text) else { return Ok(false) };
        let name = Name::of(&text);
        let is_code =
            tokens.iter().any(|token| ["(", ".", "="].iter().any(|symbol| token.is(symbol)));
        if !is_code && let Some(ends) = name.header() {
            self.order.ends = ends;
            return Ok(true);
        }
        let is_heading = name.is_of_jumps() && !is_code;
        let may_reverse = name.ends.starts_with(&[End::To, End::From])
            || (words(&text).len() == 2 && name.ends.len() == 1);
        // Under `Ladders | Snakes`, two numbers side by side are not a pair.
        let has_two_columns = is_heading
            && name.kind().is_none()
            && words(&text).len() == 2
            && !text.contains(['&', '/', '+']);
        // Skipping a declaration would take the name from the data on the next line.
        let is_declaration =
            tokens.iter().any(|token| ["=", "<", "{"].iter().any(|symbol| token.is(symbol)));
        if speaks_of_rules(&text)
            || (is_declaration && !is_heading && data_follows(lexer.clone()))
            || may_reverse
            || (has_two_columns && !name.kinds.is_empty())
            || !is_harmless(&tokens, |word| !is_heading && self.variables.contains(word))
        {
            return Ok(false);
        }
        if !text.contains(char::is_alphanumeric) {
            return Ok(true);
        }
        let quote = Quote::new(&text, line);
        if !is_heading {
            self.listing
                .conditions
                .extend(years.into_iter().map(|year| (Condition::NoSquare(year), line)));
            self.listing.remarks.skip(line, &text)?;
            self.groups.add_words(&quote);
        }
        let name = if is_heading { name } else { Name::default() };
        self.heading = Some(Heading { quote, name, has_jumps: false });
        Ok(true)
    }
}

/// Whether a part of a line was read. If it was not, this may hold a more specific error than the general one.
enum Fit {
    Read,
    Not(Option<Error>),
}

fn unfit(line: &str) -> Error {
    if speaks_of_rules(line) {
        return unreadable!(
            "`{}` speaks of a rule; remove it, and give the rule in a game file or a flag, or like `miss a turn: 7, 14` or `roll again squares: 6`",
            excerpt(line)
        );
    }
    unreadable!(
        "`{}` fits no form of a board; write a jump like `21 -> 3` and the goal like `goal 30`, or begin a comment with `#`",
        excerpt(line)
    )
}

/// Whether a variable may hold jumps. An unknown name such as `dict_sal` may. A name such as `ladder_lengths` or `skip`
/// shows that it holds something else.
fn may_hold_jumps(text: &str, name: &Name) -> bool {
    name.is_of_jumps() || !(name.names_jumps || !name.ends.is_empty() || speaks_of_rules(text))
}

/// Whether the next line that is not empty begins with a bracket.
fn data_follows(mut lexer: Lexer) -> bool {
    lexer.skip_line_ends();
    ["[", "{", "("].iter().any(|bracket| lexer.next.is(bracket))
}

/// Consumes the bullet or number of an item in a list or a table, as in `- 4 to 16` and `1. 4 to 16`.
fn skip_bullet(lexer: &mut Lexer) {
    let mut trial = lexer.clone();
    let mark = trial.advance();
    let is_numbered = mark.class == Class::Number && (trial.take(")") || mark.text.ends_with('.'));
    let is_bullet = ["-", "*", "•", "|"].iter().any(|bullet| mark.is(bullet));
    let is_item = || {
        !is_numbered
            || Run::read(&mut trial.clone())
                .is_ok_and(|run| run.is_none_or(|run| run.numbers.len() == 2))
    };
    if (is_numbered || is_bullet) && (mark.is("|") || !trial.next.gap.is_empty()) && is_item() {
        *lexer = trial;
    }
}

/// Consumes the words before some numbers, and any comma after those words. The label may include a number of turns, as
/// in `miss 2 turns`.
fn label(lexer: &mut Lexer) -> String {
    let mut words = Vec::new();
    while let Some(word) = lexer.take_class(Class::Word) {
        words.push(word);
        let mut further = lexer.clone();
        if let Some(count) = further
            .take_class(Class::Number)
            .filter(|_| further.next.is("turns") || further.next.is("turn"))
        {
            words.push(count);
            *lexer = further;
        }
    }
    if !words.is_empty() {
        lexer.take(",");
    }
    words.join(" ")
}

/// Consumes a word such as `snake` or `(snake)` at the end of a line, and returns its meaning.
fn kind_after(lexer: &mut Lexer) -> Name {
    let mut trial = lexer.clone();
    trial.take(",");
    let is_bracketed = trial.take("(");
    let name = trial.take_class(Class::Word).map(Name::of).filter(Name::is_of_jumps);
    match name {
        Some(name) if (!is_bracketed || trial.take(")")) && trial.next.ends_line() => {
            *lexer = trial;
            name
        }
        _ => Name::default(),
    }
}

/// The effect that a label gives to some squares.
fn effect(label: &str, squares: &Node) -> Option<Effect> {
    /// In `roll again: 6`, the number may be a face of the die. A number above this one is taken to be a square.
    const HIGHEST_USUAL_FACE: u32 = 6;
    let words = words(label);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let (words, are_no_faces) = match &words[..] {
        [words @ .., "square" | "squares"] => (words, true),
        words => (
            words,
            squares
                .has(|square| whole_number(square).is_ok_and(|square| square > HIGHEST_USUAL_FACE)),
        ),
    };
    match words {
        ["miss"]
        | ["miss" | "lose" | "skip", "turn"]
        | ["miss" | "lose" | "skip", "a" | "one", "turn"] => Some(Effect::Miss { turns: 1 }),
        ["miss" | "lose" | "skip", count, "turn" | "turns"] => {
            Some(Effect::Miss { turns: count.parse().ok()? })
        }
        ["again"] | ["roll" | "throw", "again"] | ["extra", "roll" | "throw"] if are_no_faces => {
            Some(Effect::Again)
        }
        _ => None,
    }
}
