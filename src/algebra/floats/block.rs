//! The equations of one strongly connected component, as sparse rows of floats.

use std::ops::Range;

use dashu_int::{IBig, UBig};

use crate::budget::Work;
use crate::graph::{Components, Graph, Sparse};
use crate::proof::Scaled;

/// A component is narrow if its transitions span at most this many rows on average.
pub(super) const NARROW: usize = 40;

/// Which of the two linear systems of a chain is solved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation {
    /// `(I - Q) x = side`, whose solution is an expected value from each state.
    Plain,
    /// `x (I - Q) = side`, whose solution is the expected number of visits to each state.
    Transposed,
}

/// One entry of a row: a column and a probability.
pub type Entry = (u32, f64);

#[derive(Clone, Debug, PartialEq)]
pub struct FloatRows {
    starts: Vec<usize>,
    columns: Vec<u32>,
    chances: Vec<f64>,
}

impl Default for FloatRows {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl FloatRows {
    pub fn with_capacity(rows: usize, entries: usize) -> Self {
        let mut starts = Vec::with_capacity(rows + 1);
        starts.push(0);
        Self { starts, columns: Vec::with_capacity(entries), chances: Vec::with_capacity(entries) }
    }

    #[inline]
    pub fn push(&mut self, (column, chance): Entry) {
        self.columns.push(column);
        self.chances.push(chance);
    }

    #[inline]
    pub fn end_row(&mut self) {
        self.starts.push(self.columns.len());
    }

    /// The work of one pass over the matrix, together with a few passes over the vectors.
    pub fn sweep_work(&self) -> Work {
        Work::words(8 * self.rows() + 2 * self.entries())
    }

    pub fn bytes(&self) -> u64 {
        let entry_bytes = size_of::<u32>() + size_of::<f64>();
        (self.rows() * size_of::<usize>() + self.entries() * entry_bytes) as u64
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn entries(&self) -> usize {
        self.columns.len()
    }

    /// The number of entries in some rows.
    pub fn entries_of(&self, rows: Range<usize>) -> usize {
        self.starts[rows.end] - self.starts[rows.start]
    }

    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = Entry> {
        let entries = self.starts[row]..self.starts[row + 1];
        self.columns[entries.clone()].iter().copied().zip(self.chances[entries].iter().copied())
    }

    /// Returns an entry, or 0 if it is absent. The row must be sorted by column.
    pub fn sorted_entry(&self, row: usize, column: usize) -> f64 {
        let first = self.starts[row];
        let found = self.columns[first..self.starts[row + 1]].binary_search(&(column as u32));
        found.map_or(0.0, |offset| self.chances[first + offset])
    }

    pub fn graph(&self) -> Graph {
        self.graph_of(|_| true)
    }

    /// The graph of the entries whose probability `is_kept`.
    fn graph_of(&self, is_kept: impl Fn(f64) -> bool) -> Graph {
        let mut graph = Graph::with_capacity(self.rows(), self.entries());
        for row in 0..self.rows() {
            let kept = self.row(row).filter(|&(_, chance)| is_kept(chance));
            kept.for_each(|(column, _)| graph.push_edge(column as usize));
            graph.end_node();
        }
        graph
    }

    /// The transpose of a square matrix, with the states numbered in reverse. An order in which sweeps converge quickly
    /// on this matrix is then such an order for the result too.
    pub fn mirrored(&self) -> Self {
        let (graph, chances) = self.graph().reversed_with(&self.chances);
        let last = self.rows() - 1;
        let mut mirrored = Self::with_capacity(self.rows(), self.entries());
        for row in (0..=last).rev() {
            for (column, &chance) in graph.targets(row).zip(&chances[graph.edges(row)]) {
                mirrored.push(((last - column) as u32, chance));
            }
            mirrored.end_row();
        }
        mirrored
    }

    /// Adds `factor` times a row to `x`.
    #[inline(always)]
    pub fn add_row(&self, row: usize, factor: f64, x: &mut [f64]) {
        self.row(row).for_each(|(column, chance)| x[column as usize] += factor * chance);
    }

    #[inline(always)]
    pub fn dot(&self, row: usize, x: &[f64]) -> f64 {
        let entries = self.starts[row]..self.starts[row + 1];
        sparse_dot(&self.columns[entries.clone()], &self.chances[entries], x)
    }

    /// One Gauss–Seidel sweep with a right-hand side of 0: replaces each entry of `x` in turn by its row times `x`.
    pub fn sweep(&self, x: &mut [f64]) {
        let mut columns = &self.columns[..];
        let mut chances = &self.chances[..];
        for (row, (start, end)) in self.starts.iter().zip(&self.starts[1..]).enumerate() {
            let own_columns = columns.split_off(..end - start).expect("each entry has a column");
            let own_chances = chances.split_off(..end - start).expect("each entry has a value");
            x[row] = sparse_dot(own_columns, own_chances, x);
        }
    }
}

/// The product of a sparse row and a dense vector. Terms are added in fours, so that the processor can overlap them.
#[inline(always)]
fn sparse_dot(columns: &[u32], chances: &[f64], x: &[f64]) -> f64 {
    let (columns, last_columns) = columns.as_chunks::<4>();
    let (chances, last_chances) = chances.as_chunks::<4>();
    let mut sum = 0.0;
    for (&column, chance) in last_columns.iter().zip(last_chances) {
        sum += chance * x[column as usize];
    }
    for (columns, chances) in columns.iter().zip(chances) {
        let term = |lane: usize| chances[lane] * x[columns[lane] as usize];
        sum += (term(0) + term(1)) + (term(2) + term(3));
    }
    sum
}

/// The equations `x = side + steps x` of one strongly connected component. There are no self-loops.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub steps: FloatRows,
    /// For each row, 1 minus its sum. In a chain, this is the probability of leaving the component.
    pub exits: Vec<f64>,
    /// Whether factoring is likely to cause so little fill-in that iteration need not be tried.
    pub is_narrow: bool,
}

/// A large set of states that the chain leaves so rarely that iteration in floats cannot solve it.
#[derive(Clone, Copy, Debug)]
pub struct NearlyClosedSet {
    /// The row of one of its states.
    pub row: usize,
    /// The mean over its states of the probability of leaving the set.
    pub leaving: f64,
}

impl Block {
    pub fn nearly_closed_sets(&self) -> Vec<NearlyClosedSet> {
        /// A set is nearly closed if its mean probability of leaving is below this.
        const SELDOM: f64 = 1e-11;
        /// The sets are the components of the graph of the transitions that have at least this probability.
        const COMMON: f64 = 1e-9;
        /// A set with fewer states never counts as nearly closed, since it is cheap to eliminate.
        const LARGE: usize = 32;
        let rows = self.steps.rows();
        let if_nearly_closed = |row: usize, size: usize, all_leaving: f64| {
            let leaving = all_leaving / size as f64;
            (size >= LARGE && leaving < SELDOM).then_some(NearlyClosedSet { row, leaving })
        };
        if rows < LARGE || self.steps.chances.iter().all(|&chance| chance >= COMMON) {
            return Vec::from_iter(if_nearly_closed(rows - 1, rows, self.exits.iter().sum()));
        }
        let sets = Components::of(&self.steps.graph_of(|chance| chance >= COMMON));
        let places = sets.places();
        let examine = |range: Range<usize>| {
            let is_outside = |&(to, _): &Entry| !range.contains(&(places[to as usize] as usize));
            let leaving = |&row: &u32| {
                let outward = self.steps.row(row as usize).filter(is_outside);
                self.exits[row as usize] + outward.map(|(_, chance)| chance).sum::<f64>()
            };
            let members = &sets.nodes[range.clone()];
            if_nearly_closed(members[0] as usize, members.len(), members.iter().map(leaving).sum())
        };
        sets.ranges().filter_map(examine).collect()
    }
}

/// What determines a block, in integers that are quick to find. For each row, it has the place within the component and
/// the code of each entry, followed by a pair that ends the row.
pub type Shape = Vec<[u32; 2]>;

/// Builds the blocks of a matrix. Each equation is divided by the probability of moving to a different state.
pub struct BlockBuilder<'a> {
    weights: &'a Sparse,
    totals: &'a [UBig],
    pub(super) dictionary: Vec<Scaled>,
    /// The position of each state in the order of the components, or `u32::MAX` if the state is in no component.
    pub(super) places: Vec<u32>,
}

impl<'a> BlockBuilder<'a> {
    pub fn new(weights: &'a Sparse, totals: &'a [UBig], order: &Components) -> Self {
        let mut places = vec![u32::MAX; totals.len()];
        (0..).zip(&order.nodes).for_each(|(place, &state)| places[state as usize] = place);
        let dictionary = weights.dictionary().iter().map(Scaled::of).collect();
        Self { weights, totals, dictionary, places }
    }

    /// The weight with which a state moves to a different state: its total minus the weight of its self-loop.
    #[inline]
    pub(super) fn moving(&self, state: usize) -> Scaled {
        match self.weights.diagonal(state) {
            Some(staying) => Scaled::of(&(&self.totals[state] - staying)),
            None => Scaled::of(&self.totals[state]),
        }
    }

    /// The number of transitions out of a component's `states`.
    pub fn most_entries(&self, states: &[u32]) -> usize {
        states.iter().map(|&state| self.weights.graph().edges(state as usize).len()).sum()
    }

    /// The place of the state `to` among a component's `states`, or `None` if it is not one of them.
    #[inline]
    fn place_within(&self, states: &[u32], to: usize) -> Option<u32> {
        let place = self.places[to].wrapping_sub(self.places[states[0] as usize]);
        ((place as usize) < states.len()).then_some(place)
    }

    /// Sets `shape` to the shape of a component's `states`. Each row's weights must sum to its total.
    pub fn describe(&self, states: &[u32], shape: &mut Shape) {
        const NONE: u32 = u32::MAX;
        shape.clear();
        for &state in states {
            for (to, code) in self.weights.coded_row(state as usize) {
                shape.push([self.place_within(states, to).unwrap_or(NONE), code as u32]);
            }
            shape.push([NONE; 2]);
        }
    }

    /// The block of a component's `states`.
    pub fn block(&self, states: &[u32]) -> Block {
        let mut steps = FloatRows::with_capacity(states.len(), self.most_entries(states));
        let mut exits = Vec::with_capacity(states.len());
        let mut rows_passed = 0;
        for state in states.iter().map(|&state| state as usize) {
            let moving = self.moving(state);
            // The weight that leaves the component may be a tiny difference, so it is computed in integers.
            let mut short_inner = 0_u128;
            let mut long_inner = IBig::ZERO;
            for (to, code) in self.weights.coded_row(state) {
                let Some(place) = self.place_within(states, to) else { continue };
                let weight = &self.weights.dictionary()[code];
                match u128::try_from(weight).ok().and_then(|short| short_inner.checked_add(short)) {
                    Some(sum) => short_inner = sum,
                    None => long_inner += weight,
                }
                if to != state {
                    steps.push((place, self.dictionary[code].over(moving)));
                    rows_passed += state.abs_diff(to).min(states.len());
                }
            }
            steps.end_row();
            let leaving = Scaled::of_signed(&(&self.totals[state] - (long_inner + short_inner)));
            exits.push(leaving.over(moving));
        }
        Block { is_narrow: rows_passed <= NARROW * steps.entries(), steps, exits }
    }
}
