//! Theorem 15: high powers of a small matrix whose rows sum to at most 1, by repeated squaring in fixed point.

use dashu_int::UBig;

use super::interval::Interval;
use crate::graph::Sparse;

/// A dense matrix in units of `2^-bits`, in which each entry is at most its true value.
pub(crate) struct RoundedDown {
    rows: Vec<Vec<UBig>>,
    bits: usize,
    /// In any row, the true values exceed the stored ones by at most this many units in total.
    deficit: UBig,
}

impl RoundedDown {
    /// The matrix `weights[i][j] / totals[i]`.
    pub fn matrix(weights: &Sparse, totals: &[UBig], bits: usize) -> Self {
        let size = totals.len();
        let mut rows = vec![vec![UBig::ZERO; size]; size];
        for (row, total) in totals.iter().enumerate() {
            for (column, weight) in weights.row(row) {
                rows[row][column] = (weight << bits) / total;
            }
        }
        Self { rows, bits, deficit: size.into() }
    }

    /// One row of this `size`, with the `weights` over their sum, each in its column.
    pub fn row(size: usize, weights: &[(usize, UBig)], bits: usize) -> Self {
        let total: UBig = weights.iter().map(|(_, weight)| weight).sum();
        let mut row = vec![UBig::ZERO; size];
        for (column, weight) in weights {
            row[*column] = (weight << bits) / &total;
        }
        let deficit = if total.is_one() { 0 } else { weights.len() };
        Self { rows: vec![row], bits, deficit: deficit.into() }
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// Bounds on an entry.
    pub fn entry(&self, row: usize, column: usize) -> Interval {
        let shortfall = Interval::point(self.deficit.clone(), self.bits);
        Interval::point(self.rows[row][column].clone(), self.bits).widened(&shortfall)
    }

    /// The matrix product. The deficits of the two factors add up, since no row sums to more than 1.
    /// Rounding loses up to one more unit in each entry.
    pub fn times(&self, matrix: &Self) -> Self {
        let size = matrix.rows.len();
        let mut rows = Vec::with_capacity(self.rows.len());
        for row in &self.rows {
            let mut sums = vec![UBig::ZERO; size];
            for (factor, other) in
                row.iter().zip(&matrix.rows).filter(|(factor, _)| !factor.is_zero())
            {
                for (sum, entry) in sums.iter_mut().zip(other) {
                    *sum += factor * entry;
                }
            }
            rows.push(sums.into_iter().map(|sum| sum >> self.bits).collect());
        }
        Self { rows, bits: self.bits, deficit: &self.deficit + &matrix.deficit + size }
    }
}
