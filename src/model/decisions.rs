//! States in which a player chooses among options, each of which is a row of chances.

use std::hash::Hash;
use std::ops::Range;

use dashu_int::UBig;

use super::explore::Numbering;
use super::transitions::{Transitions, TransitionsBuilder};
use crate::budget::Meter;
use crate::error::Result;

#[derive(Debug)]
pub(crate) struct Decisions {
    /// A row for each option, and a column for each state.
    pub rows: Transitions,
    /// Each state's first option, and the number of all.
    firsts: Vec<usize>,
    /// For each option, the weight of its steps that take time. It is empty if all steps do.
    pub timed: Vec<UBig>,
    pub draws: Option<Draws>,
}

/// A state with several options offers only those that turn up in `count` draws with these
/// `weights`. Each of its options is one sure step, of the weight 1.
#[derive(Debug)]
pub(crate) struct Draws {
    pub weights: Vec<UBig>,
    pub count: u32,
}

impl Decisions {
    pub fn states(&self) -> usize {
        self.firsts.len() - 1
    }

    #[inline]
    pub fn options(&self, state: usize) -> Range<usize> {
        self.firsts[state]..self.firsts[state + 1]
    }

    #[inline]
    pub fn draws_in(&self, state: usize) -> Option<&Draws> {
        self.draws.as_ref().filter(|_| self.options(state).len() > 1)
    }

    /// The mean time of an option, over its row's total.
    pub fn time(&self, option: usize) -> &UBig {
        self.timed.get(option).unwrap_or(&self.rows.totals[option])
    }

    pub fn are_alike(&self, option: usize, other: usize) -> bool {
        self.rows.weights.row(option).eq(self.rows.weights.row(other))
            && self.time(option) == self.time(other)
    }
}

/// Finds the states that some roots lead to, in the order of a breadth-first search.
pub(crate) struct DecisionsBuilder<'a, S> {
    found: Numbering<S>,
    rows: TransitionsBuilder<'a>,
    firsts: Vec<usize>,
    entries: Vec<(usize, UBig)>,
}

impl<'a, S: Clone + Eq + Hash> DecisionsBuilder<'a, S> {
    pub fn new(roots: impl IntoIterator<Item = S>, meter: &'a Meter) -> Result<Self> {
        let found = Numbering::new(roots);
        let mut rows = TransitionsBuilder::new(0, 0, meter)?;
        rows.hold(found.states.len() as u64 * Numbering::<S>::STATE_BYTES);
        Ok(Self { found, rows, firsts: Vec::new(), entries: Vec::new() })
    }

    /// The state whose options are to be offered now. `None` once all have theirs.
    pub fn next_state(&mut self) -> Option<S> {
        self.firsts.push(self.rows.states());
        self.found.states.get(self.firsts.len() - 1).cloned()
    }

    /// Adds an option, whose steps have positive weights over this `total`.
    pub fn offer(&mut self, steps: impl IntoIterator<Item = (S, UBig)>, total: UBig) -> Result<()> {
        let known = self.found.states.len();
        for (next, weight) in steps {
            self.entries.push((self.found.number(next), weight));
        }
        self.rows.hold((self.found.states.len() - known) as u64 * Numbering::<S>::STATE_BYTES);
        self.rows.push(&mut self.entries, total)
    }

    pub fn finish(self) -> Result<(Vec<S>, Decisions)> {
        Ok((
            self.found.states,
            Decisions {
                rows: self.rows.finish()?,
                firsts: self.firsts,
                timed: Vec::new(),
                draws: None,
            },
        ))
    }
}
