//! Theorem 16: a power of a transition matrix in floats has an error bound that is known in advance.

use dashu_int::UBig;
use nalgebra::DMatrix;

use super::scaled::Scaled;
use crate::graph::Sparse;

/// A power of a transition matrix, in floats.
pub struct FloatPower {
    entries: DMatrix<f64>,
    /// In any row, the sizes of the errors sum to at most this.
    error: f64,
}

impl FloatPower {
    /// The matrix `weights[i][j] / totals[i]`.
    pub fn matrix(weights: &Sparse, totals: &[UBig]) -> Self {
        /// A conversion has a relative error of at most 12 units of roundoff, and an epsilon is 2 units.
        const CONVERSION: f64 = 7.0 * f64::EPSILON;
        let mut entries = DMatrix::zeros(totals.len(), totals.len());
        for (row, total) in totals.iter().enumerate() {
            for (column, weight) in weights.row(row) {
                entries[(row, column)] = Scaled::of(weight).over(Scaled::of(total));
            }
        }
        Self { entries, error: CONVERSION }
    }

    /// The error that rounding adds to a sum of one term for each state, relative to the sum of the terms' sizes.
    /// It is twice the usual bound, which leaves room for underflow and for the rounding of the bounds themselves.
    fn rounding(&self) -> f64 {
        (self.entries.nrows() + 4) as f64 * f64::EPSILON
    }

    pub fn times(&self, other: &Self) -> Self {
        let inherited = self.error + other.error + self.error * other.error;
        Self {
            entries: &self.entries * &other.entries,
            error: inherited + self.rounding() * (1.0 + inherited),
        }
    }

    /// Whether every row is within `level` of a `distribution` in total variation, or `None` if the errors leave
    /// that open. The sizes of the errors of the distribution's entries must sum to at most 2 epsilons.
    pub fn is_within(&self, level: f64, distribution: &[f64]) -> Option<bool> {
        let mut sums = vec![0.0; distribution.len()];
        for (column, probability) in self.entries.column_iter().zip(distribution) {
            sums.iter_mut()
                .zip(column)
                .for_each(|(sum, entry)| *sum += (entry - probability).abs());
        }
        let distance = sums.into_iter().fold(0.0, f64::max) / 2.0;
        let margin = self.error + self.rounding() * (2.0 + self.error);
        ((distance - level).abs() > margin).then_some(distance < level)
    }
}
