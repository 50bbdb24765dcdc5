//! Checks that all the jumps in a text belong to one board.
//!
//! Jumps come in *groups*, each under one heading, label or name. An unknown name may mean anything, so it is accepted
//! only for the sole group. Each list may be given only once, and no prose may stand between jumps.

use std::collections::HashSet;

use super::names::{End, Kind, Name};
use crate::error::Result;
use crate::number::excerpt;
use crate::read::text::unreadable;

/// An excerpt of the file with its line number, for messages.
#[derive(Clone)]
pub struct Quote {
    pub text: String,
    pub line: usize,
}

impl Quote {
    pub fn new(text: &str, line: usize) -> Self {
        Self { text: excerpt(text), line }
    }
}

#[derive(Default)]
pub struct Groups {
    /// The label of the first group, and whether it is known.
    first: Option<(Quote, bool)>,
    /// The lists seen so far, each identified by its kind of jump and, if it holds only one end of its jumps, by that
    /// end.
    lists: HashSet<(Option<Kind>, Option<End>)>,
    /// The first line of prose that follows a jump.
    words_below: Option<Quote>,
}

impl Groups {
    /// Records jumps under a label, which is empty for bare pairs. If `is_whole_list` is set, it is an error for the
    /// same list to have appeared before.
    pub fn add(&mut self, label: &Quote, name: &Name, is_whole_list: bool) -> Result<()> {
        if let Some(Quote { text, line }) = &self.words_below {
            let fault = unreadable!(
                "`{text}` stands between jumps, and could set some apart; keep one board in a file, with `#` before any comment"
            );
            return Err(fault.on_line(*line));
        }
        let is_known = label.text.is_empty() || name.is_of_jumps() || name.end().is_some();
        let (first, first_is_known) = self.first.get_or_insert_with(|| (label.clone(), is_known));
        if first.text != label.text && !(is_known && *first_is_known) {
            let Quote { text, line } = if is_known { first } else { label };
            let fault = unreadable!(
                "the numbers under `{text}` may be no jumps of this board; call them `snakes`, `ladders` or `jumps`, or remove them"
            );
            return Err(fault.on_line(*line));
        }
        if !self.lists.insert((name.kind(), name.end())) && is_whole_list {
            return self.refuse_again(label, name);
        }
        Ok(())
    }

    /// Returns an error if a list would replace the jumps of an earlier one.
    pub fn refuse_again(&self, label: &Quote, name: &Name) -> Result<()> {
        if !self.lists.contains(&(name.kind(), name.end())) {
            return Ok(());
        }
        let list = match name.kind() {
            Some(Kind::Snake) => "snakes",
            Some(Kind::Ladder) => "ladders",
            None => "jumps",
        };
        Err(unreadable!(
            "the {list} are given a second time; keep one board in a file, with one list of them"
        )
        .on_line(label.line))
    }

    pub fn add_words(&mut self, words: &Quote) {
        if self.first.is_some() && self.words_below.is_none() {
            self.words_below = Some(words.clone());
        }
    }
}
