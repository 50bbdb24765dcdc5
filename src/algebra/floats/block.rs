//! The equations of one strongly connected component, as sparse rows of floats.

use dashu_int::{IBig, UBig};

use crate::budget::Work;
use crate::graph::{Components, Graph, Sparse};
use crate::proof::Scaled;

/// A column, and a chance.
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

    /// The work of one pass, with a few over the vectors.
    pub fn sweep_work(&self) -> Work {
        Work::words(8 * self.rows() + 2 * self.entries())
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn entries(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = Entry> {
        let entries = self.starts[row]..self.starts[row + 1];
        self.columns[entries.clone()].iter().copied().zip(self.chances[entries].iter().copied())
    }

    /// An entry of a row that is in order of column, or 0.
    pub fn sorted_entry(&self, row: usize, column: usize) -> f64 {
        let first = self.starts[row];
        let found = self.columns[first..self.starts[row + 1]].binary_search(&(column as u32));
        found.map_or(0.0, |offset| self.chances[first + offset])
    }

    pub fn graph(&self) -> Graph {
        let mut graph = Graph::with_capacity(self.rows(), self.entries());
        for row in 0..self.rows() {
            self.row(row).for_each(|(column, _)| graph.push_edge(column as usize));
            graph.end_node();
        }
        graph
    }

    #[inline]
    pub fn dot(&self, row: usize, x: &[f64]) -> f64 {
        self.row(row).map(|(column, chance)| chance * x[column as usize]).sum()
    }
}

/// The equations `x = side + steps x` of one strongly connected component. No state steps to itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub steps: FloatRows,
    /// What each row lacks of a sum of 1: in a chain, the chance of leaving the component.
    pub exits: Vec<f64>,
    /// Whether it is likely to fill in so little that iteration need not be tried.
    pub is_narrow: bool,
    /// Whether it is large, and so seldom left that floats could not refine a solution.
    pub is_nearly_closed: bool,
}

/// Makes the blocks of a matrix. Every equation is divided by its state's chance of moving.
pub struct BlockBuilder<'a> {
    weights: &'a Sparse,
    totals: &'a [UBig],
    pub(super) dictionary: Vec<Scaled>,
    words: Option<Vec<i64>>,
    /// The place of each state in the order of the components, or one past all.
    pub(super) places: Vec<u32>,
}

impl<'a> BlockBuilder<'a> {
    pub fn new(weights: &'a Sparse, totals: &'a [UBig], order: &Components) -> Self {
        let mut places = vec![u32::MAX; totals.len()];
        (0..).zip(&order.nodes).for_each(|(place, &state)| places[state as usize] = place);
        let dictionary = weights.dictionary().iter().map(Scaled::of).collect();
        Self { weights, totals, dictionary, words: weights.short_dictionary(), places }
    }

    /// The weight with which a state moves at all.
    #[inline]
    pub(super) fn moving(&self, state: usize) -> Scaled {
        match self.weights.diagonal(state) {
            Some(staying) => Scaled::of(&(&self.totals[state] - staying)),
            None => Scaled::of(&self.totals[state]),
        }
    }

    /// The block of a component's `states`.
    pub fn block(&self, states: &[u32]) -> Block {
        /// A component is narrow if its steps pass no more than so many rows on average.
        const NARROW: usize = 40;
        /// It is nearly closed if less than this share of its weight leaves it.
        const SELDOM: f64 = 1e-11;
        /// The fractions of a smaller one come soon enough.
        const LARGE: usize = 32;
        let first = self.places[states[0] as usize];
        let place_within = |to: usize| {
            Some(self.places[to].wrapping_sub(first))
                .filter(|&place| (place as usize) < states.len())
        };
        let most_entries =
            states.iter().map(|&state| self.weights.graph().edges(state as usize).len()).sum();
        let mut steps = FloatRows::with_capacity(states.len(), most_entries);
        let mut exits = Vec::with_capacity(states.len());
        let mut rows_passed = 0;
        let mut all_moving = 0.0;
        let mut all_leaving = 0.0;
        let scale = self.moving(states[0] as usize);
        for state in states.iter().map(|&state| state as usize) {
            let moving = self.moving(state);
            // What leaves is found in integers, since it may be a small difference.
            let mut short_inner = 0_i128;
            let mut long_inner = IBig::ZERO;
            for (to, code) in self.weights.coded_row(state) {
                let Some(place) = place_within(to) else { continue };
                match &self.words {
                    Some(words) => short_inner += i128::from(words[code]),
                    None => long_inner += &self.weights.dictionary()[code],
                }
                if to != state {
                    steps.push((place, self.dictionary[code].over(moving)));
                    rows_passed += state.abs_diff(to).min(states.len());
                }
            }
            steps.end_row();
            let leaving = Scaled::of_signed(&(&self.totals[state] - (long_inner + short_inner)));
            exits.push(leaving.over(moving));
            all_moving += moving.over(scale);
            all_leaving += leaving.over(scale);
        }
        Block {
            is_narrow: rows_passed <= NARROW * steps.entries(),
            is_nearly_closed: states.len() >= LARGE && all_leaving < SELDOM * all_moving,
            steps,
            exits,
        }
    }
}
