//! Symbolic elimination: what the pattern of a matrix says about the size of its factors.
//!
//! Rows are eliminated from the last to the first. An unknown is *feedback* if a later row uses it:
//! on a board, the foot of a snake. Without feedback the system is triangular. So the elimination
//! keeps only a dense *front*. Its *live* rows are the eliminated ones that an earlier row will
//! still use, and its *active* columns are the feedback unknowns met but not yet eliminated. On a
//! board the front is as large as the number of ladders, by the number of snakes, that cross one square.

use crate::budget::Work;
use crate::graph::Graph;

#[derive(Debug)]
pub struct Pattern {
    /// For each column, the first row to use it, if that row is earlier.
    pub first_user: Vec<Option<u32>>,
    /// What one elimination takes.
    pub work: Work,
    /// The fill-in: at most how many multipliers elimination adds to those of the matrix.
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

/// Writing a row of so many entries in the active unknowns.
pub(super) fn row_work(entries: usize, active: usize) -> Work {
    Work::words(entries) * (20 + active) * 3 / 4
}
