//! Markov decision processes. In each state a player chooses among *options* (actions), and each option is a
//! row of transition probabilities.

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
    /// The index of each state's first option, followed by the total number of options.
    firsts: Vec<usize>,
    /// For each option, the total weight of its transitions that take time. The list is empty if every
    /// transition takes time.
    pub timed: Vec<UBig>,
    pub draws: Option<Draws>,
}

/// A random restriction of the options. A state with several options offers only the options that turn up in
/// `count` draws with these `weights`. Each option of such a state is a single transition of probability 1
/// and weight 1.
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

    /// The expected time of an option, as a numerator over the total of the option's row.
    pub fn time(&self, option: usize) -> &UBig {
        self.timed.get(option).unwrap_or(&self.rows.totals[option])
    }

    pub fn are_alike(&self, option: usize, other: usize) -> bool {
        self.rows.weights.row(option).eq(self.rows.weights.row(other))
            && self.time(option) == self.time(other)
    }
}

/// Builds [`Decisions`] over the states that are reachable from some roots, numbered in breadth-first order.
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

    /// Moves on to the next state, whose options the caller should now offer. Returns `None` once every state
    /// has its options.
    pub fn next_state(&mut self) -> Option<S> {
        self.firsts.push(self.rows.states());
        self.found.states.get(self.firsts.len() - 1).cloned()
    }

    /// Adds an option to the current state. Its transitions have positive weights over the denominator `total`.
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
