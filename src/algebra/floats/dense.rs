//! State reduction of a small component, in a dense matrix and in the order given.

use super::block::Block;
use super::vectors::{add_multiple, dot};

/// Row `k` has its steps to later states, given that it moves, right of the diagonal. Its chance of
/// moving is on the diagonal, and the steps that were substituted for are left of it.
#[derive(Debug)]
pub struct DenseFactors {
    states: usize,
    entries: Vec<f64>,
}

impl DenseFactors {
    pub fn of(block: &Block) -> Self {
        let states = block.steps.rows();
        let mut entries = vec![0.0; states * states];
        let mut exits = block.exits.clone();
        for state in 0..states {
            let (earlier_rows, rest) = entries.split_at_mut(state * states);
            let row = &mut rest[..states];
            for (to, chance) in block.steps.row(state) {
                row[to as usize] = chance;
            }
            for (pivot, pivot_row) in earlier_rows.chunks_exact(states).enumerate() {
                let share = row[pivot];
                if share != 0.0 {
                    exits[state] += share * exits[pivot];
                    add_multiple(&mut row[pivot + 1..], share, &pivot_row[pivot + 1..]);
                }
            }

            let moving = exits[state] + row[state + 1..].iter().sum::<f64>();
            row[state] = moving;
            exits[state] /= moving;
            for chance in &mut row[state + 1..] {
                *chance /= moving;
            }
        }
        Self { states, entries }
    }

    /// Replaces `side` by the solution.
    pub fn solve(&self, side: &mut [f64]) {
        let rows = self.entries.chunks_exact(self.states).enumerate();
        for (state, row) in rows.clone() {
            side[state] = (side[state] + dot(&row[..state], &side[..state])) / row[state];
        }
        for (state, row) in rows.rev() {
            side[state] += dot(&row[state + 1..], &side[state + 1..]);
        }
    }
}
