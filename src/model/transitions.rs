//! A transition matrix as integer weights, with one denominator for each row.

use dashu_int::UBig;
use dashu_int::ops::Gcd;

use super::size_limit::SizeLimit;
use crate::algebra::{Sparse, SparseBuilder};
use crate::error::Result;
use crate::graph::Graph;
use crate::number::{Fraction, lcm};

/// The room that is made for each state.
pub(super) const USUAL_TRANSITIONS: usize = 6;

#[derive(Debug)]
pub(crate) struct Transitions {
    pub weights: Sparse,
    /// The denominator of each row.
    pub totals: Vec<UBig>,
    /// Where play is over. A state that leads only to itself need not be: it can be a trap.
    pub absorbing: Vec<bool>,
}

impl Transitions {
    pub fn states(&self) -> usize {
        self.totals.len()
    }

    pub fn graph(&self) -> &Graph {
        self.weights.graph()
    }

    /// The chances out of a state, each with the state that it leads to.
    pub fn chances(&self, state: usize) -> impl Iterator<Item = (usize, Fraction)> {
        let total = &self.totals[state];
        self.weights
            .row(state)
            .map(|(to, weight)| (to, Fraction::reduced(weight.clone(), total.clone())))
    }

    /// The chain on a closed class, whose states are in increasing order.
    pub fn closed_part(&self, class: &[usize]) -> Result<Self> {
        let mut builder = TransitionsBuilder::within(SizeLimit::large(), class.len(), class.len());
        let place = |state: usize| class.binary_search(&state).expect("no step leaves the class");
        let mut entries = Vec::new();
        for &state in class {
            entries.extend(self.weights.row(state).map(|(to, weight)| (place(to), weight.clone())));
            builder.push(&mut entries, self.totals[state].clone())?;
        }
        Ok(builder.finish())
    }

    /// The chain in which the marked states, and no others, are absorbing, and its start. That is a
    /// new last state, with the old start's row, if the old start is marked.
    pub fn with_ends(&self, is_end: &[bool], start: usize) -> Result<(Self, usize)> {
        let mut builder = TransitionsBuilder::within(
            SizeLimit::large(),
            self.states() + 1,
            self.weights.entries(),
        );
        let mut entries = Vec::new();
        let mut copy_row = |state: usize, builder: &mut TransitionsBuilder| {
            entries.extend(self.weights.row(state).map(|(to, weight)| (to, weight.clone())));
            builder.push(&mut entries, self.totals[state].clone())
        };
        for (state, &is_end) in is_end.iter().enumerate() {
            if is_end {
                builder.push_absorbing()?;
            } else {
                copy_row(state, &mut builder)?;
            }
        }
        if !is_end[start] {
            return Ok((builder.finish(), start));
        }
        copy_row(start, &mut builder)?;
        Ok((builder.finish(), self.states()))
    }

    /// The same chain with its states in this order.
    pub fn reordered(&self, order: &[usize]) -> Self {
        Self {
            weights: self.weights.submatrix(order),
            totals: order.iter().map(|&state| self.totals[state].clone()).collect(),
            absorbing: order.iter().map(|&state| self.absorbing[state]).collect(),
        }
    }
}

/// Builds [`Transitions`] state by state, within the size limit.
pub(crate) struct TransitionsBuilder {
    weights: SparseBuilder,
    totals: Vec<UBig>,
    absorbing: Vec<bool>,
    size: SizeLimit,
}

impl TransitionsBuilder {
    /// Makes room for so many states, with a few transitions each.
    pub fn with_capacity(states: usize) -> Self {
        Self::within(SizeLimit::default(), states, USUAL_TRANSITIONS * states)
    }

    /// The same under another limit, with room for so many transitions.
    pub fn within(size: SizeLimit, states: usize, transitions: usize) -> Self {
        Self {
            weights: SparseBuilder::with_capacity(states, transitions),
            totals: Vec::with_capacity(states),
            absorbing: Vec::with_capacity(states),
            size,
        }
    }

    pub fn states(&self) -> usize {
        self.totals.len()
    }

    /// Adds the next state, with these weights over `total`. Leaves `entries` empty.
    pub fn push(&mut self, entries: &mut Vec<(usize, UBig)>, total: UBig) -> Result<()> {
        self.size.add_row(entries.len(), &total)?;
        self.weights.push_row(entries);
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

    pub fn finish(self) -> Transitions {
        Transitions {
            weights: self.weights.finish(),
            totals: self.totals,
            absorbing: self.absorbing,
        }
    }
}

/// Appends positive chances to `weights`, and returns the common denominator that they are over.
pub(crate) fn over_common_denominator<S>(
    chances: Vec<(S, Fraction)>,
    weights: &mut Vec<(S, UBig)>,
) -> Result<UBig> {
    let mut total = UBig::ONE;
    for (_, chance) in &chances {
        total = lcm(&total, &chance.denominator());
        SizeLimit::check_denominator(&total)?;
    }
    SizeLimit::default().add_row(chances.len(), &total)?;
    weights.extend(chances.into_iter().map(|(to, chance)| (to, chance.weight_over(&total))));
    Ok(total)
}

/// Puts positive weights in lowest terms, and returns their sum.
pub(crate) fn over_own_sum(weights: &mut [(usize, UBig)]) -> UBig {
    let sum: UBig = weights.iter().map(|(_, weight)| weight).sum();
    let common = weights.iter().fold(sum.clone(), |common, (_, weight)| common.gcd(weight));
    if common <= UBig::ONE {
        return sum;
    }
    for (_, weight) in weights {
        *weight /= &common;
    }
    sum / common
}
