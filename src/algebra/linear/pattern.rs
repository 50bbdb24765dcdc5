//! Symbolic elimination, which predicts the size of a matrix's factors from its sparsity pattern.
//!
//! Rows are eliminated from the last to the first. An unknown is *feedback* if a later row uses it. On
//! a board, such an unknown is the foot of a snake. Without feedback the system is triangular, so the
//! elimination keeps only a small dense matrix, the *front*.
//!
//! The front's *live* rows are the eliminated rows that an earlier row will still use. Its *active*
//! columns are the feedback unknowns that have been met but not yet eliminated. On a board, the front's
//! size is the number of ladders that cross a square times the number of snakes that cross it.

use crate::budget::Work;
use crate::graph::Graph;

#[derive(Debug)]
pub struct Pattern {
    /// For each column, the first row that uses it, if that row comes before the column's own row.
    pub first_user: Vec<Option<u32>>,
    /// The work of one elimination.
    pub work: Work,
    /// The fill-in: an upper bound on the number of multipliers that elimination adds to the matrix's own entries.
    pub fill: usize,
}

impl Pattern {
    pub fn of(graph: &Graph) -> Self {
        let first_user = first_users(graph);
        let mut is_feedback = vec![false; graph.nodes()];
        let mut work = Work::NONE;
        let mut fill = 0_usize;
        let mut live = 0;
        let mut active = 0;
        for row in (0..graph.nodes()).rev() {
            for column in graph.targets(row) {
                if column < row && !is_feedback[column] {
                    is_feedback[column] = true;
                    active += 1;
                }
                live -= usize::from(first_user[column] == Some(row as u32));
            }
            work = work + row_work(graph.edges(row).len(), active);
            if is_feedback[row] {
                work = work + Work::words(live) * active;
                fill = fill.saturating_add(live + active);
                active -= 1;
            }
            live += usize::from(first_user[row].is_some());
        }
        Self { first_user, work, fill }
    }
}

fn first_users(graph: &Graph) -> Vec<Option<u32>> {
    let mut first_user = vec![None; graph.nodes()];
    for row in (0..graph.nodes()).rev() {
        for column in graph.targets(row).filter(|&column| column > row) {
            first_user[column] = Some(row as u32);
        }
    }
    first_user
}

/// The work of expressing a row that has `entries` entries in terms of `active` unknowns.
pub(super) fn row_work(entries: usize, active: usize) -> Work {
    Work::words(entries) * (20 + active) * 3 / 4
}
