//! A transition matrix as integer weights, with one denominator for each row.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::start::Start;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::{Result, check_count};
use crate::graph::{Graph, RowSource, Sparse, SparseBuilder};
use crate::number::Fraction;

/// The number of transitions per state for which capacity is reserved.
pub(super) const USUAL_TRANSITIONS: usize = 6;
/// `STATE_BYTES` and `TRANSITION_BYTES` estimate the memory of a chain and its transient part. The totals and
/// the distinct weights are counted separately.
const STATE_BYTES: u64 = 64;
const TRANSITION_BYTES: u64 = 24;

#[derive(Debug)]
pub(crate) struct Transitions {
    pub weights: Sparse,
    /// The denominator of each row.
    pub totals: Vec<UBig>,
    /// Marks the absorbing states, where play is over. A state that leads only to itself need not be marked,
    /// because it can be a trap instead.
    pub absorbing: Vec<bool>,
    /// The estimated memory of the chain and one transient part, in bytes.
    pub bytes: u64,
}

impl Transitions {
    pub fn states(&self) -> usize {
        self.totals.len()
    }

    pub fn graph(&self) -> &Graph {
        self.weights.graph()
    }

    /// The transitions out of `state`, as pairs of a successor and a probability.
    pub fn chances(&self, state: usize) -> impl Iterator<Item = (usize, Fraction)> {
        let total = &self.totals[state];
        self.weights
            .row(state)
            .map(|(to, weight)| (to, Fraction::reduced(weight.clone(), total.clone())))
    }

    /// The probability of the transition between two states, or `None` if it is 0.
    #[cfg(feature = "files")]
    pub fn chance(&self, from: usize, to: usize) -> Option<Fraction> {
        Some(Fraction::reduced(self.weights.entry(from, to)?.clone(), self.totals[from].clone()))
    }

    /// Makes each state that only leads to itself absorbing.
    pub fn absorb_loops(&mut self) {
        for state in 0..self.states() {
            self.absorbing[state] = self.graph().is_sink(state);
        }
    }

    /// The chain restricted to a closed class. The states in `class` must be in increasing order.
    pub fn closed_part(&self, class: &[usize], meter: &Meter) -> Result<Self> {
        let mut builder = TransitionsBuilder::new(class.len(), class.len(), meter)?;
        let place = |state: usize| class.binary_search(&state).expect("no step leaves the class");
        let mut entries = Vec::new();
        for &state in class {
            entries.extend(self.weights.row(state).map(|(to, weight)| (place(to), weight.clone())));
            builder.push(&mut entries, self.totals[state].clone())?;
        }
        builder.finish()
    }

    /// Returns a modified chain and its start. In that chain, the states marked in `is_stopped` lead only to
    /// themselves, and exactly the states marked in `is_end` are absorbing. Every state in `is_end` must be
    /// stopped or already absorbing.
    ///
    /// If `start` is a single state that is stopped, the new start is an added last state that has the old start's row.
    pub fn with_ends(
        &self,
        is_end: &[bool],
        is_stopped: &[bool],
        start: &Start,
        meter: &Meter,
    ) -> Result<(Self, Start)> {
        meter.reserve(self.bytes)?;
        let row = |state: usize| {
            if is_stopped[state] { RowSource::Unit(state) } else { RowSource::Copy(state) }
        };
        let copy_of_start = start.state().filter(|&state| is_stopped[state]).map(RowSource::Copy);
        let absorbing = is_end.iter().copied().chain(copy_of_start.map(|_| false)).collect();
        let chain = self.rearranged((0..self.states()).map(row).chain(copy_of_start), absorbing);
        Ok((chain, copy_of_start.map_or_else(|| start.clone(), |_| Start::at(self.states()))))
    }

    /// The rows in which each transition is taken only with probability `going_on`, and otherwise leads to the new
    /// state `sink`. That state's row is added last, and is the only absorbing one. `going_on` must be strictly between
    /// 0 and 1.
    pub fn leaking(&self, sink: usize, going_on: &Fraction, meter: &Meter) -> Result<Self> {
        let (numer, denom) = going_on.magnitudes();
        let mut builder = TransitionsBuilder::new(
            self.states() + 1,
            self.weights.entries() + self.states(),
            meter,
        )?;
        let mut entries = Vec::new();
        for (state, total) in self.totals.iter().enumerate() {
            entries.extend(self.weights.row(state).map(|(to, weight)| (to, weight * &numer)));
            entries.push((sink, total * (&denom - &numer)));
            meter.spend(Work::product(total.bit_len(), denom.bit_len()) * entries.len())?;
            builder.push(&mut entries, total * &denom)?;
        }
        builder.push(&mut vec![(sink, UBig::ONE)], UBig::ONE)?;
        let mut leaking = builder.finish()?;
        leaking.absorbing[self.states()] = true;
        Ok(leaking)
    }

    /// The chain with a queue of `length` new states in front. They are numbered first, each leads to the
    /// next, and the last leads to `start`.
    pub fn behind_queue(&self, length: usize, start: &Start) -> Self {
        let mut weights =
            SparseBuilder::with_capacity(length + self.states(), length + self.weights.entries());
        let shifted = |(to, weight): (usize, &UBig)| (length + to, weight.clone());
        for next in 1..length {
            weights.push_row(&mut vec![(next, UBig::ONE)]);
        }
        weights.push_row(
            &mut start.weights().iter().map(|(to, weight)| shifted((*to, weight))).collect(),
        );
        for state in 0..self.states() {
            weights.push_row(&mut self.weights.row(state).map(shifted).collect());
        }
        Self {
            weights: weights.finish(),
            totals: [
                &vec![UBig::ONE; length - 1][..],
                std::slice::from_ref(start.total()),
                &self.totals,
            ]
            .concat(),
            absorbing: [&vec![false; length][..], &self.absorbing].concat(),
            bytes: self.bytes,
        }
    }

    /// The matrix that has these `rows`, and these `absorbing` states.
    pub fn rearranged(
        &self,
        rows: impl Iterator<Item = RowSource> + Clone,
        absorbing: Vec<bool>,
    ) -> Self {
        let total = |row: RowSource| match row {
            RowSource::Copy(state) => self.totals[state].clone(),
            RowSource::Unit(_) | RowSource::Empty => UBig::ONE,
        };
        let totals = rows.clone().map(total).collect();
        Self { weights: self.weights.rearranged(rows), totals, absorbing, bytes: self.bytes }
    }

    /// The same chain, renumbered so that its state `i` is the state `order[i]` of this chain.
    pub fn reordered(&self, order: &[usize]) -> Self {
        Self {
            weights: self.weights.submatrix(order),
            totals: order.iter().map(|&state| self.totals[state].clone()).collect(),
            absorbing: order.iter().map(|&state| self.absorbing[state]).collect(),
            bytes: self.bytes,
        }
    }
}

/// Builds [`Transitions`] state by state, within the memory limit.
pub(crate) struct TransitionsBuilder<'a> {
    weights: SparseBuilder,
    totals: Vec<UBig>,
    absorbing: Vec<bool>,
    /// `bytes` is the memory that the finished chain will hold. `passing_bytes` is needed only while building.
    bytes: u64,
    passing_bytes: u64,
    meter: &'a Meter,
}

impl<'a> TransitionsBuilder<'a> {
    /// Creates a builder with capacity for the given numbers of states and transitions.
    pub fn new(states: usize, transitions: usize, meter: &'a Meter) -> Result<Self> {
        meter.room_for(STATE_BYTES * states as u64 + TRANSITION_BYTES * transitions as u64)?;
        Ok(Self {
            weights: SparseBuilder::with_capacity(states, transitions),
            totals: Vec::with_capacity(states),
            absorbing: Vec::with_capacity(states),
            bytes: 0,
            passing_bytes: 0,
            meter,
        })
    }

    /// Counts memory that the caller holds only until the chain is built.
    pub fn hold(&mut self, bytes: u64) {
        self.passing_bytes += bytes;
    }

    pub fn states(&self) -> usize {
        self.totals.len()
    }

    /// Adds the next state, with these weights over `total`. Leaves `entries` empty.
    pub fn push(&mut self, entries: &mut Vec<(usize, UBig)>, total: UBig) -> Result<()> {
        let known_weights = self.weights.distinct_weights();
        self.count(entries.len())?;
        self.weights.push_row(entries);

        let new_weights = self.weights.distinct_weights() - known_weights;
        self.bytes += integer_bytes(new_weights, total.bit_len());
        self.passing_bytes +=
            integer_bytes(new_weights, total.bit_len()) + integer_bytes(5 * new_weights, 0);
        self.end_state(total)
    }

    /// Adds the next state, with the probabilities of an `earlier` state in the order of that state's successors. The new
    /// `successors` must increase.
    #[cfg(feature = "files")]
    pub fn push_like(
        &mut self,
        earlier: usize,
        successors: impl ExactSizeIterator<Item = usize>,
    ) -> Result<()> {
        self.count(successors.len())?;
        self.weights.push_like(earlier, successors);
        self.end_state(self.totals[earlier].clone())
    }

    /// Counts the transitions of the next state.
    fn count(&mut self, transitions: usize) -> Result<()> {
        const MAX_TRANSITIONS: u64 = 1 << 31;
        self.bytes += STATE_BYTES + TRANSITION_BYTES * transitions as u64;
        let all = self.weights.entries() + transitions;
        check_count("the number of transitions", all, 0, MAX_TRANSITIONS)
    }

    fn end_state(&mut self, total: UBig) -> Result<()> {
        self.bytes += integer_bytes(2, total.bit_len());
        self.meter.room_for(self.bytes + self.passing_bytes)?;
        self.totals.push(total);
        self.absorbing.push(false);
        Ok(())
    }

    pub fn push_absorbing(&mut self) -> Result<()> {
        let state = self.states();
        self.push(&mut vec![(state, UBig::ONE)], UBig::ONE)?;
        self.absorbing[state] = true;
        Ok(())
    }

    pub fn finish(self) -> Result<Transitions> {
        let Self { weights, totals, absorbing, bytes, meter, .. } = self;
        meter.reserve(bytes)?;
        Ok(Transitions { weights: weights.finish(), totals, absorbing, bytes })
    }
}
