//! State reduction in a dense matrix. The states are eliminated in the order in which they are given.

use multiversion::multiversion;

use super::block::{Block, Orientation};
use super::vectors::{add_multiple, dot};

/// A dense matrix of the transition probabilities among some states. Each row ends with the probability
/// of leaving this set of states. The diagonal is unused.
pub struct Front {
    pub states: usize,
    pub entries: Vec<f64>,
}

impl Front {
    pub fn empty(states: usize) -> Self {
        Self { states, entries: vec![0.0; states * (states + 1)] }
    }

    pub fn of(block: &Block) -> Self {
        let mut front = Self::empty(block.steps.rows());
        for (state, &exit) in block.exits.iter().enumerate() {
            let row = front.row_mut(state);
            block.steps.row(state).for_each(|(to, chance)| row[to as usize] = chance);
            row[row.len() - 1] = exit;
        }
        front
    }

    pub fn row_mut(&mut self, state: usize) -> &mut [f64] {
        &mut self.entries[state * (self.states + 1)..][..self.states + 1]
    }

    /// Eliminates the first `pivots` states. Returns their factors, and the reduced chain on the remaining states.
    pub fn eliminate(mut self, pivots: usize) -> (DenseFactors, Self) {
        reduce(&mut self.entries, self.states + 1, pivots);
        let width = self.states + 1;
        let mut lower = Vec::with_capacity((self.states - pivots) * pivots);
        let mut rest = Vec::with_capacity((self.states - pivots) * (width - pivots));
        for row in self.entries[pivots * width..].chunks_exact(width) {
            lower.extend_from_slice(&row[..pivots]);
            rest.extend_from_slice(&row[pivots..]);
        }
        self.entries.truncate(pivots * width);
        self.entries.shrink_to_fit();
        let factors = DenseFactors { states: self.states, pivots, upper: self.entries, lower };
        (factors, Self { states: self.states - pivots, entries: rest })
    }
}

/// The number of pivots that are substituted in one pass over a row.
const AT_ONCE: usize = 4;

#[multiversion(targets("x86_64+avx2"))]
fn reduce(entries: &mut [f64], width: usize, pivots: usize) {
    // For each pivot, the first column right of the diagonal that is not 0. In a sparse block that is often near the end.
    let mut first_columns = Vec::with_capacity(pivots);
    for state in 0..width - 1 {
        let (earlier_rows, rest) = entries.split_at_mut(state * width);
        let row = &mut rest[..width];
        let pivot_row = |pivot: usize| &earlier_rows[pivot * width..][..width];
        let count = state.min(pivots);
        for first in (0..count).step_by(AT_ONCE) {
            let end = count.min(first + AT_ONCE);
            if row[first..end].iter().all(|&share| share == 0.0) {
                continue;
            }
            for pivot in first..end {
                let share = row[pivot];
                let last = if end - first == AT_ONCE { end } else { width };
                add_multiple(&mut row[pivot + 1..last], share, &pivot_row(pivot)[pivot + 1..]);
            }
            if let [s, t, u, v] = row[first..end] {
                let from =
                    first_columns[first..end].iter().copied().fold(width, usize::min).max(end);
                let [a, b, c, d] = [0, 1, 2, 3].map(|offset| &pivot_row(first + offset)[from..]);
                for ((((sum, a), b), c), d) in row[from..].iter_mut().zip(a).zip(b).zip(c).zip(d) {
                    *sum += (s * a + t * b) + (u * c + v * d);
                }
            }
        }
        if state < pivots {
            let from = (state + 1..width).find(|&column| row[column] != 0.0).unwrap_or(width);
            let moving: f64 = row[from..].iter().sum();
            row[state] = moving;
            row[from..].iter_mut().for_each(|chance| *chance /= moving);
            first_columns.push(from);
        }
    }
}

#[derive(Debug)]
pub struct DenseFactors {
    states: usize,
    pivots: usize,
    /// The rows of the pivots. Right of the diagonal are the probabilities of the transitions to later states, given
    /// that the state moves. On the diagonal is its probability of moving. Left of the diagonal are the multipliers:
    /// the probabilities of the transitions to earlier pivots, which substitution replaced.
    upper: Vec<f64>,
    /// For each state that is not a pivot, its multipliers: the probabilities of its transitions to the pivots.
    lower: Vec<f64>,
}

impl DenseFactors {
    pub fn entries(&self) -> usize {
        self.upper.len() + self.lower.len()
    }

    fn pivot_rows(&self) -> impl DoubleEndedIterator<Item = (usize, &[f64])> {
        self.upper.chunks_exact(self.states + 1).enumerate()
    }

    /// Forward substitution: passes the pivots' entries of `side` on to the later states.
    pub fn forward(&self, side: &mut [f64], orientation: Orientation) {
        match orientation {
            Orientation::Plain => {
                for (state, row) in self.pivot_rows() {
                    side[state] = (side[state] + dot(&row[..state], &side[..state])) / row[state];
                }
                let (solved, others) = side.split_at_mut(self.pivots);
                for (entry, row) in others.iter_mut().zip(self.lower.chunks_exact(self.pivots)) {
                    *entry += dot(row, solved);
                }
            }
            Orientation::Transposed => {
                for (state, row) in self.pivot_rows() {
                    let (earlier, later) = side.split_at_mut(state + 1);
                    add_multiple(later, earlier[state], &row[state + 1..]);
                }
            }
        }
    }

    /// Back substitution: completes the pivots' entries of the solution. `side` must already hold the
    /// solution for the other states.
    pub fn backward(&self, side: &mut [f64], orientation: Orientation) {
        match orientation {
            Orientation::Plain => {
                for (state, row) in self.pivot_rows().rev() {
                    side[state] += dot(&row[state + 1..self.states], &side[state + 1..]);
                }
            }
            Orientation::Transposed => {
                let (own, solved) = side.split_at_mut(self.pivots);
                for (&entry, row) in solved.iter().zip(self.lower.chunks_exact(self.pivots)) {
                    add_multiple(own, entry, row);
                }
                for (state, row) in self.pivot_rows().rev() {
                    own[state] /= row[state];
                    let (earlier, later) = own.split_at_mut(state);
                    add_multiple(earlier, later[0], row);
                }
            }
        }
    }
}
