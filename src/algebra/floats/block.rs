//! Sparse rows of floats.

use crate::budget::Work;

/// A column, and a chance.
pub type Entry = (u32, f64);

#[derive(Debug)]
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

    #[inline]
    pub fn dot(&self, row: usize, x: &[f64]) -> f64 {
        self.row(row).map(|(column, chance)| chance * x[column as usize]).sum()
    }
}

/// The equations `x = side + steps x` of one strongly connected component. No state steps to itself.
#[derive(Debug)]
pub struct Block {
    pub steps: FloatRows,
    /// What each row lacks of a sum of 1: in a chain, the chance of leaving the component.
    pub exits: Vec<f64>,
}
