//! Markov decision processes. In each state a player chooses among *options*. An option is one action in one state,
//! and has a row of transition probabilities.

use std::hash::Hash;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::explore::Numbering;
use super::transitions::{Transitions, TransitionsBuilder};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::{Graph, RowSource};
use crate::number::{Fraction, best_of_draws, longest_bits};

/// A decision process in which every state has at least one option.
///
/// A policy is stored as a list of *ranks*. At the indices of each state's options, the list holds those same
/// options, with the best one first. The order of the others matters only where options are drawn at random.
#[derive(Debug)]
pub(crate) struct Decisions {
    /// A row for each option, and a column for each state.
    pub rows: Arc<Transitions>,
    /// The index of each state's first option, followed by the total number of options.
    firsts: Vec<u32>,
    /// The state that each option belongs to.
    owners: Vec<u32>,
    /// The greatest length of a row's total, in bits.
    pub total_bits: usize,
    pub draws: Option<Draws>,
    sources: OnceLock<Graph>,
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
    /// `owners` has the state of each row. It must be sorted, and must contain every state.
    pub fn new(rows: Transitions, owners: Vec<u32>) -> Self {
        let mut firsts = vec![0];
        for options in owners.chunk_by(|a, b| a == b) {
            firsts.push(firsts[firsts.len() - 1] + options.len() as u32);
        }
        let total_bits = longest_bits(&rows.totals);
        Self {
            rows: rows.into(),
            firsts,
            owners,
            total_bits,
            draws: None,
            sources: OnceLock::new(),
        }
    }

    pub fn states(&self) -> usize {
        self.firsts.len() - 1
    }

    pub fn option_count(&self) -> usize {
        self.owners.len()
    }

    #[inline]
    pub fn options(&self, state: usize) -> Range<usize> {
        self.firsts[state] as usize..self.firsts[state + 1] as usize
    }

    #[inline]
    pub fn owner(&self, option: usize) -> usize {
        self.owners[option] as usize
    }

    /// The states that an option may lead to.
    #[inline]
    pub fn successors(&self, option: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.rows.graph().targets(option)
    }

    /// The graph with an edge from each state to every option that may lead to it.
    pub fn sources(&self) -> &Graph {
        self.sources.get_or_init(|| self.rows.graph().reversed())
    }

    /// The graph over the states, with an edge for each transition of the options that are marked.
    pub fn graph_of(&self, is_used: &[bool]) -> Graph {
        let mut graph = Graph::with_capacity(self.states(), self.rows.weights.entries());
        for state in 0..self.states() {
            for option in self.options(state).filter(|&option| is_used[option]) {
                self.successors(option).for_each(|next| graph.push_edge(next));
            }
            graph.end_node();
        }
        graph
    }

    #[inline]
    pub fn draws_in(&self, state: usize) -> Option<&Draws> {
        self.draws.as_ref().filter(|_| self.options(state).len() > 1)
    }

    /// Whether a state's chooser may take any of its options, and not only those that are drawn.
    #[inline]
    pub fn chooses_freely(&self, state: usize) -> bool {
        self.draws_in(state).is_none()
    }

    /// Whether an option surely leaves the process in the state where it is.
    #[inline]
    pub fn is_loop(&self, option: usize) -> bool {
        self.successors(option).all(|next| next == self.owner(option))
    }

    /// The work of visiting every transition once.
    pub fn pass(&self) -> Work {
        Work::words(self.states() + self.option_count() + self.rows.weights.entries()) * 3
    }

    /// The process in which each transition is taken only with probability `going_on`. Otherwise the process moves to
    /// a new last state, which has a new last option.
    pub fn leaking(&self, going_on: &Fraction, meter: &Meter) -> Result<Self> {
        let rows = self.rows.leaking(self.states(), going_on, meter)?;
        Ok(Self::new(rows, self.owners.iter().copied().chain([self.states() as u32]).collect()))
    }

    /// The options that a policy plays in `state`, each with a weight. An option's probability is its share of the
    /// weights.
    pub fn played(&self, ranks: &[usize], state: usize) -> Vec<(usize, UBig)> {
        let options = self.options(state);
        let own = &ranks[options.clone()];
        let Some(draws) = self.draws_in(state) else { return vec![(own[0], UBig::ONE)] };
        let weights = own.iter().map(|option| &draws.weights[option - options.start]);
        own.iter().copied().zip(best_of_draws(weights, draws.count)).collect()
    }

    /// The Markov chain that a policy induces. The states in `is_stopped` lead only to themselves, and exactly the
    /// states in `is_end` are absorbing.
    pub fn chain_under(
        &self,
        ranks: &[usize],
        is_end: &[bool],
        is_stopped: &[bool],
        meter: &Meter,
    ) -> Result<Transitions> {
        let states = 0..self.states();
        meter.spend(self.pass())?;
        if self.draws.is_none() {
            let row = |state: usize| match is_stopped[state] {
                true => RowSource::Unit(state),
                false => RowSource::Copy(ranks[self.options(state).start]),
            };
            meter.reserve(self.rows.bytes)?;
            return Ok(self.rows.rearranged(states.map(row), is_end.to_vec()));
        }
        let mut builder = TransitionsBuilder::new(self.states(), self.states(), meter)?;
        let mut entries = Vec::new();
        for state in states {
            if is_stopped[state] {
                entries.push((state, UBig::ONE));
            } else {
                for (option, share) in self.played(ranks, state) {
                    let row = self.rows.weights.row(option);
                    entries.extend(row.map(|(next, weight)| (next, weight * &share)));
                }
            }
            let total: UBig = entries.iter().map(|(_, weight)| weight).sum();
            meter.spend(Work::product(total.bit_len(), 0) * entries.len())?;
            builder.push(&mut entries, total)?;
        }
        Ok(Transitions { absorbing: is_end.to_vec(), ..builder.finish()? })
    }
}

/// Builds [`Decisions`] over the states that are reachable from some roots, numbered in breadth-first order.
pub(crate) struct DecisionsBuilder<'a, S> {
    found: Numbering<S>,
    rows: TransitionsBuilder<'a>,
    owners: Vec<u32>,
    /// The number of states that `next_state` has returned.
    visited: usize,
    entries: Vec<(usize, UBig)>,
}

impl<'a, S: Clone + Eq + Hash> DecisionsBuilder<'a, S> {
    pub fn new(roots: impl IntoIterator<Item = S>, meter: &'a Meter) -> Result<Self> {
        let found = Numbering::new(roots);
        let mut rows = TransitionsBuilder::new(0, 0, meter)?;
        rows.hold(found.states.len() as u64 * Numbering::<S>::STATE_BYTES);
        Ok(Self { found, rows, owners: Vec::new(), visited: 0, entries: Vec::new() })
    }

    /// Moves on to the next state, for which the caller must now offer at least one option. Returns `None` once every
    /// state has its options.
    pub fn next_state(&mut self) -> Option<S> {
        let state = self.found.states.get(self.visited)?.clone();
        self.visited += 1;
        Some(state)
    }

    /// Adds an option to the current state. Its transitions have positive weights over the denominator `total`.
    pub fn offer(&mut self, steps: impl IntoIterator<Item = (S, UBig)>, total: UBig) -> Result<()> {
        let known = self.found.states.len();
        for (next, weight) in steps {
            self.entries.push((self.found.number(next), weight));
        }
        self.rows.hold((self.found.states.len() - known) as u64 * Numbering::<S>::STATE_BYTES);
        self.owners.push(self.visited as u32 - 1);
        self.rows.push(&mut self.entries, total)
    }

    /// Adds an option that stays in the current state, which is the only option where the process has ended.
    pub fn offer_to_stay(&mut self) -> Result<()> {
        self.entries.push((self.visited - 1, UBig::ONE));
        self.offer([], UBig::ONE)
    }

    pub fn finish(self) -> Result<(Vec<S>, Decisions)> {
        Ok((self.found.states, Decisions::new(self.rows.finish()?, self.owners)))
    }
}
