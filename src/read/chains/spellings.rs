//! Identifies the states of a table of transitions by their names, and detects names that may be misspelt.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::steps::Steps;
use crate::error::{Error, Result, listed};
use crate::number::{ShortDecimal, excerpt};
use crate::read::numbers::is_digits;
use crate::read::sheet::{is_error_value, names_total};
use crate::read::text::unreadable;

/// Normalizes spellings that are certainly the same name. Accents are composed with their letters (Unicode NFC), and
/// `7.0` becomes `7`, because pandas writes integers that way in a column with a missing value.
pub fn canonical(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return name.into();
    }
    let name = unquoted(name).unwrap_or(name);
    if let Some(whole) = name.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()) {
        whole.into()
    } else if name.is_ascii() {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}

/// The text within a pair of quotes, which a spreadsheet may have doubled. Quotes are no part of a name.
pub fn unquoted(name: &str) -> Option<&str> {
    const QUOTES: [[char; 2]; 4] = [['"', '"'], ['\'', '\''], ['“', '”'], ['‘', '’']];
    let inner =
        QUOTES.iter().find_map(|&[open, close]| name.strip_prefix(open)?.strip_suffix(close))?;
    Some(inner.trim_matches('"').trim())
}

/// Whether two names are so alike that one could be a misspelling or a short form of the other.
pub fn are_close(name: &str, other: &str) -> bool {
    const SLIPS: usize = 2;
    let [name, other] = [name, other].map(|name| likeness(&excerpt(name)));
    name.contains(&other) || other.contains(&name) || strsim::osa_distance(&name, &other) <= SLIPS
}

/// A loose form of a name, for finding look-alikes. It ignores letter case, character width, accents, invisible
/// characters, trailing full stops and the zeros of `7.00`, and has one space between words.
pub fn likeness(name: &str) -> String {
    const INVISIBLE: [char; 5] = ['\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{feff}'];
    let mut name = name.trim_end_matches('.');
    if let Some((whole, places)) = name.split_once('.')
        && is_digits(whole)
        && places.bytes().all(|digit| digit == b'0')
    {
        name = whole;
    }
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return name.to_lowercase();
    }
    let letters =
        name.nfkd().filter(|letter| !is_combining_mark(*letter) && !INVISIBLE.contains(letter));
    let plain = letters.collect::<String>().to_lowercase().replace('_', " ");
    plain.split_whitespace().collect::<Vec<&str>>().join(" ")
}

/// Returns an error if a name is a spreadsheet's error value, such as `#N/A`.
pub fn refuse_error_value(name: &str) -> Result<()> {
    if is_error_value(name) {
        return Err(unreadable!(
            "`{}` is a spreadsheet's error value, and not a name; correct the cell, or remove its row",
            excerpt(name)
        ));
    }
    Ok(())
}

/// The states in the order that they are first named.
#[derive(Default)]
pub struct States {
    names: IndexSet<String, RandomState>,
    first_lines: Vec<usize>,
    /// The state that each small integer names, if that is known. Looking it up here is quicker than hashing the name.
    by_integer: Vec<Option<u32>>,
    /// Whether the file has a list of all states, in which case any other name is an error.
    are_listed: bool,
}

impl States {
    /// Starts with the states that the file lists on this `line`, or with no states if `names` is `None`.
    pub fn listed(names: Option<Vec<String>>, line: usize) -> Result<Self> {
        let mut states = Self { are_listed: names.is_some(), ..Self::default() };
        for name in names.into_iter().flatten() {
            if !states.names.insert(canonical(&name).into()) {
                return Err(Error::RepeatedState { state: format!("{name:?}") }.on_line(line));
            }
            states.first_lines.push(line);
        }
        Ok(states)
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// The number of the state with this name, which is added if it is new.
    #[inline]
    pub fn number(&mut self, name: &str, line: usize) -> Result<usize> {
        /// The table of integers has at most this many slots for each state, beyond the first few.
        const SLOTS: usize = 16;
        const FIRST_STATES: usize = 4_096;
        let Some(integer) = plain_integer(name) else { return self.look_up(name, line) };
        if let Some(&Some(state)) = self.by_integer.get(integer) {
            return Ok(state as usize);
        }
        let state = self.look_up(name, line)?;
        if integer < SLOTS * (self.len() + FIRST_STATES) {
            self.by_integer.resize(self.by_integer.len().max(integer + 1), None);
            self.by_integer[integer] = Some(state as u32);
        }
        Ok(state)
    }

    fn look_up(&mut self, name: &str, line: usize) -> Result<usize> {
        let name = canonical(name);
        if let Some(number) = self.names.get_index_of(&name[..]) {
            return Ok(number);
        }
        refuse_error_value(&name)?;
        if self.are_listed {
            return Err(unreadable!(
                "`{}` is not in the list of states; add it, or correct its spelling",
                excerpt(&name)
            ));
        }
        if ["...", "…"].contains(&&name[..]) {
            return Err(unreadable!(
                "`{name}` stands for states that are left out; list them, or remove the line"
            ));
        }
        if names_total(&name) {
            return Err(unreadable!(
                "`{}` marks totals, which are not a transition; remove the row, or rename the state",
                excerpt(&name)
            ));
        }
        if ["NA", "N/A", "n/a", "NaN", "nan", "NaT", "<NA>", "(blank)", "NULL", "\\N"]
            .contains(&&name[..])
        {
            return Err(unreadable!(
                "`{name}` marks a missing value, which is not a state; remove the row, or rename the state"
            ));
        }
        self.names.insert(name.into());
        self.first_lines.push(line);
        Ok(self.first_lines.len() - 1)
    }

    /// Checks for misspelt names, adds remarks on states that are never left or never entered, and returns the names.
    pub fn finish(self, steps: &mut Steps) -> Result<Vec<String>> {
        let mut is_entered = vec![false; self.len()];
        for step in steps.steps.iter().filter(|step| step.from != step.to) {
            is_entered[step.to as usize] = true;
        }
        if !self.are_listed {
            self.check_look_alikes(&is_entered, steps)?;
            self.check_misspellings(&is_entered, steps)?;
        }
        let never_left: Vec<usize> =
            (0..self.len()).filter(|&state| steps.row_line(state).is_none()).collect();
        let never_entered: Vec<usize> =
            (1..self.len()).filter(|&state| !is_entered[state]).collect();
        for (states, words) in [
            (never_left, "treated these states as absorbing, since no transition leaves them"),
            (never_entered, "found no step into"),
        ] {
            if !states.is_empty() {
                let quoted: Vec<String> = states.iter().map(|&state| self.quoted(state)).collect();
                let lines = states.iter().map(|&state| self.first_lines[state]);
                steps.remarks.assume(lines, format!("{words}: {}", listed(&quoted)))?;
            }
        }
        Ok(self.names.into_iter().collect())
    }

    fn quoted(&self, state: usize) -> String {
        format!("`{}`", excerpt(&self.names[state]))
    }

    fn could_be_one(&self, states: [usize; 2]) -> Error {
        let [earlier, later] = [states[0].min(states[1]), states[0].max(states[1])];
        let fault = unreadable!(
            "{} and {} could be one state; spell them alike, or give them clearly different names",
            self.quoted(earlier),
            self.quoted(later)
        );
        fault.on_line(self.first_lines[later])
    }

    /// Checks names that look alike, such as `Aa` and `aa`. They are accepted as two states only if each has
    /// transitions both in and out.
    fn check_look_alikes(&self, is_entered: &[bool], steps: &mut Steps) -> Result<()> {
        let start_loops = steps.steps.iter().any(|step| step.from == 0 && step.to == 0);
        // Nearly every name is its own likeness, and those are not copied.
        let mut by_likeness = HashMap::new();
        for (state, name) in self.names.iter().enumerate() {
            if name.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase()) {
                continue;
            }
            let likeness = likeness(name);
            if likeness == *name {
                continue;
            }
            let plain = self.names.get_index_of(&likeness);
            let Some(other) = by_likeness.insert(likeness, state).or(plain) else { continue };
            let is_whole = |state: usize| {
                (is_entered[state] || (state == 0 && start_loops))
                    && steps.row_line(state).is_some()
            };
            if !is_whole(state) || !is_whole(other) {
                return Err(self.could_be_one([state, other]));
            }
            let both =
                format!("took {} and {} for two states", self.quoted(other), self.quoted(state));
            steps.remarks.assume([self.first_lines[state]], both)?;
        }
        Ok(())
    }

    /// Returns an error if two names are one typing mistake apart and either state is never entered or never left.
    /// Short words are often that close by coincidence, so they need more evidence.
    fn check_misspellings(&self, is_entered: &[bool], steps: &Steps) -> Result<()> {
        /// In a name of at least this length, one missing inner letter counts as a misspelling.
        const LONG_WORD: usize = 6;
        let is_never_entered = |state: usize| !is_entered[state] && state > 0;
        let is_never_left = |state: usize| steps.row_line(state).is_none();
        let is_suspect = |state: usize| is_never_entered(state) || is_never_left(state);
        let is_misspelling = |state: usize, other: usize| {
            let name = self.names[state].as_str();
            let other_name = self.names[other].as_str();
            let breaks_a_path = (is_never_entered(state) && is_never_left(other))
                || (is_never_left(state) && is_never_entered(other));
            let is_exchange = strsim::levenshtein(name, other_name) == 2;
            let drops_inner_letter = name.len() != other_name.len()
                && name.len().max(other_name.len()) >= LONG_WORD
                && name.chars().next() == other_name.chars().next()
                && name.chars().next_back() == other_name.chars().next_back();
            strsim::osa_distance(name, other_name) == 1
                && (breaks_a_path || is_exchange || drops_inner_letter)
        };

        // Two names that are one typing mistake apart share a shortened form, so only such pairs are compared.
        let words = || self.names.iter().enumerate().filter(|(_, name)| is_word(name));
        let mut suspects: HashMap<String, Vec<usize>> = HashMap::new();
        for (state, name) in words().filter(|&(state, _)| is_suspect(state)) {
            for form in shortened_forms(name) {
                suspects.entry(form).or_default().push(state);
            }
        }
        if suspects.is_empty() {
            return Ok(());
        }
        for (state, name) in words() {
            let mut near = shortened_forms(name).filter_map(|form| suspects.get(&form)).flatten();
            if let Some(&other) = near.find(|&&other| is_misspelling(state, other)) {
                return Err(self.could_be_one([state, other]));
            }
        }
        Ok(())
    }
}

/// The integer that a name spells with nothing but digits, and with no leading zero.
#[inline]
fn plain_integer(name: &str) -> Option<usize> {
    let integer = ShortDecimal::parse(name.as_bytes())?;
    let has_leading_zero = name.len() > 1 && name.starts_with('0');
    if integer.has_point || has_leading_zero {
        return None;
    }
    integer.digits.try_into().ok()
}

/// Whether a name is made of words. Codes such as `s12`, `AB`, `HHTH` or `stage B` are meant to be alike.
fn is_word(name: &str) -> bool {
    const LENGTHS: RangeInclusive<usize> = 4..=24;
    let is_plain = |letter: char| letter.is_alphabetic() || " _-".contains(letter);
    LENGTHS.contains(&name.len())
        && name.chars().all(is_plain)
        && name
            .split([' ', '_', '-'])
            .all(|word| word.chars().count() > 1 && word.contains(char::is_lowercase))
}

/// The name itself, and the name without each of its letters.
fn shortened_forms(name: &str) -> impl Iterator<Item = String> {
    let without =
        |(at, letter): (usize, char)| [&name[..at], &name[at + letter.len_utf8()..]].concat();
    name.char_indices().map(without).chain([name.to_owned()])
}
