//! Remarks, which record what a reader skipped, assumed or rescaled.
#![cfg_attr(not(feature = "files"), allow(dead_code, reason = "only a file hands out its remarks"))]

use std::collections::HashMap;
use std::fmt;

use crate::error::{Result, check_count, listed};
use crate::named::named;
use crate::number::excerpt;
use crate::sorting::Arrange;

/// A note that a reader skipped, assumed or rescaled something in a file, which the file's author should know. It
/// prints as one line.
///
/// ```
/// # #[cfg(feature = "files")] {
/// use ladderchain::{GameFile, RemarkKind};
///
/// let file = GameFile::from_reader("board.txt", "Our board\n3 -> 22\n".as_bytes())?;
/// let remark = &file.remarks()[0];
/// assert_eq!((remark.kind(), remark.lines()), (RemarkKind::Skipped, &[1][..]));
/// assert_eq!(remark.to_string(), "line 1: skipped `Our board`");
/// # }
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    kind: RemarkKind,
    lines: Vec<usize>,
    message: String,
}

/// The kind of action that a [`Remark`] records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RemarkKind {
    /// The reader ignored some text, such as a title or a column of notes.
    Skipped,
    /// The reader assumed something that the file did not state, for example that a state with no row is absorbing.
    Assumed,
    /// Rows of floats summed to nearly 1, and the reader divided them by their sums.
    Rescaled,
    /// Rows were changed because the caller asked to normalize them.
    Normalized,
}

named!(RemarkKind, "kind of remark", "skipped, assumed, rescaled or normalized", Skipped "skipped", Assumed "assumed", Rescaled "rescaled", Normalized "normalized");

impl Remark {
    /// The kind of action that the reader took.
    pub fn kind(&self) -> RemarkKind {
        self.kind
    }

    /// The numbers of the lines that the remark applies to, counted from 1. The list is empty if the remark is about
    /// the whole file.
    pub fn lines(&self) -> &[usize] {
        &self.lines
    }

    /// The text of the remark, without its line numbers.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The remark's line numbers as text, such as `lines 2, 3`.
    pub(crate) fn place(&self) -> String {
        match self.lines[..] {
            [] => "the file".into(),
            [line] => format!("line {line}"),
            _ => format!("lines {}", listed(&self.lines)),
        }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lines.is_empty() {
            return f.write_str(&self.message);
        }
        write!(f, "{}: {}", self.place(), self.message)
    }
}

/// Collects remarks. Remarks with the same message are merged into one that lists all their lines.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    remarks: Vec<Remark>,
    places: HashMap<String, usize>,
}

impl Remarks {
    const MOST: u64 = 100_000;

    pub fn add(
        &mut self,
        kind: RemarkKind,
        lines: impl IntoIterator<Item = usize>,
        message: String,
    ) -> Result<()> {
        let place = *self.places.entry(message).or_insert_with_key(|message| {
            self.remarks.push(Remark { kind, lines: Vec::new(), message: message.clone() });
            self.remarks.len() - 1
        });
        let known = &mut self.remarks[place].lines;
        for line in lines {
            if known.last() != Some(&line) {
                known.push(line);
            }
        }
        check_count("the number of things skipped", self.remarks.len(), 0, Self::MOST)
    }

    pub fn skip(&mut self, line: usize, text: &str) -> Result<()> {
        self.add(RemarkKind::Skipped, [line], format!("skipped `{}`", excerpt(text)))
    }

    /// Records that the field or column called `name` was skipped. `what` is the noun for it, such as "column".
    pub fn skip_named(&mut self, line: usize, what: &str, name: &str) -> Result<()> {
        self.add(RemarkKind::Skipped, [line], format!("skipped the {what} `{}`", excerpt(name)))
    }

    pub fn assume(&mut self, lines: impl IntoIterator<Item = usize>, what: String) -> Result<()> {
        self.add(RemarkKind::Assumed, lines, what)
    }

    /// Returns the remarks in the order of their first lines. Remarks about the whole file come last.
    pub fn sorted(&self) -> Vec<Remark> {
        let mut remarks = self.remarks.clone();
        for remark in &mut remarks {
            remark.lines.sort_unstable();
            remark.lines.dedup();
        }
        remarks.arrange_by_key(|remark| remark.lines.first().copied().unwrap_or(usize::MAX));
        remarks
    }
}
