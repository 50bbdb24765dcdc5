//! Sparse matrices of positive integers.

use std::ops::AddAssign;

use dashu_int::UBig;

use crate::graph::Graph;

/// A weight on each edge of a graph. Each row is sorted by column and names a column once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sparse {
    graph: Graph,
    weights: Vec<UBig>,
}

impl Default for Sparse {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl Sparse {
    pub fn with_capacity(rows: usize, entries: usize) -> Self {
        Self { graph: Graph::with_capacity(rows, entries), weights: Vec::with_capacity(entries) }
    }

    /// Adds a row whose columns are already in increasing order.
    pub fn push_sorted(&mut self, entries: impl IntoIterator<Item = (usize, UBig)>) {
        for (column, weight) in entries {
            self.graph.push(column);
            self.weights.push(weight);
        }
        self.graph.end_node();
    }

    /// Adds a row, summing the weights of a repeated column. Leaves `entries` empty.
    pub fn push_row(&mut self, entries: &mut Vec<(usize, UBig)>) {
        merge_columns(entries);
        self.push_sorted(entries.drain(..));
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn rows(&self) -> usize {
        self.graph.nodes()
    }

    pub fn weights(&self) -> &[UBig] {
        &self.weights
    }

    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, &UBig)> + Clone {
        self.graph.targets(row).zip(&self.weights[self.graph.span(row)])
    }

    /// The rows and columns `kept`, renumbered in that order.
    pub fn select(&self, kept: &[usize]) -> Self {
        let mut place = vec![None; self.rows()];
        for (new, &old) in kept.iter().enumerate() {
            place[old] = Some(new);
        }
        let mut selected = Self::with_capacity(kept.len(), self.weights.len());
        let mut entries = Vec::new();
        for &row in kept {
            entries.extend(
                self.row(row)
                    .filter_map(|(column, weight)| Some(((*place.get(column)?)?, weight.clone()))),
            );
            selected.push_row(&mut entries);
        }
        selected
    }

    /// The transpose of a square matrix.
    pub fn transposed(&self) -> Self {
        let mut columns = vec![Vec::new(); self.rows()];
        for row in 0..self.rows() {
            for (column, weight) in self.row(row) {
                columns[column].push((row, weight.clone()));
            }
        }
        let mut transposed = Self::with_capacity(self.rows(), self.weights.len());
        columns.into_iter().for_each(|column| transposed.push_sorted(column));
        transposed
    }
}

/// Sorts entries by column, and sums those that share one.
pub(super) fn merge_columns<T: for<'a> AddAssign<&'a T>>(entries: &mut Vec<(usize, T)>) {
    entries.sort_unstable_by_key(|entry| entry.0);
    entries.dedup_by(|later, kept| {
        let repeated = later.0 == kept.0;
        if repeated {
            kept.1 += &later.1;
        }
        repeated
    });
}
