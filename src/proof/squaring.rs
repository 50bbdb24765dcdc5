//! Theorem 15: high powers of a small matrix whose rows sum to at most 1, by repeated squaring in fixed point.

use dashu_int::UBig;

use super::interval::Interval;
use crate::graph::Sparse;

/// Products are summed in limbs of this many bytes. A `u128` has room for the sum of 2^16 products of two limbs, and
/// no matrix that fits in memory has more columns.
const LIMB_BYTES: usize = 7;
const LIMB_BITS: usize = 8 * LIMB_BYTES;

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
        let limbs = limb_count(self.bits);
        let columns: Vec<Vec<u64>> = (0..size)
            .map(|column| in_limbs(matrix.rows.iter().map(|row| &row[column]), limbs))
            .collect();
        let product_row = |row: &Vec<UBig>| {
            let row = in_limbs(row.iter(), limbs);
            columns.iter().map(|column| dot(&row, column, size) >> self.bits).collect()
        };
        let rows = self.rows.iter().map(product_row).collect();
        Self { rows, bits: self.bits, deficit: &self.deficit + &matrix.deficit + size }
    }
}

/// The limbs of an entry, which is at most `2^bits`.
pub fn limb_count(bits: usize) -> usize {
    bits / LIMB_BITS + 1
}

/// The lowest limb of each entry, followed by the second limb of each entry, and so on.
fn in_limbs<'a>(entries: impl ExactSizeIterator<Item = &'a UBig>, limbs: usize) -> Vec<u64> {
    let size = entries.len();
    let mut all = vec![0; limbs * size];
    for (index, entry) in entries.enumerate() {
        for (limb, bytes) in entry.to_le_bytes().chunks(LIMB_BYTES).enumerate() {
            all[limb * size + index] =
                bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
        }
    }
    all
}

/// The exact dot product of two vectors that have `size` entries each, in the form that [`in_limbs`] gives.
fn dot(left: &[u64], right: &[u64], size: usize) -> UBig {
    let limbs = left.len() / size;
    let mut sum = UBig::ZERO;
    for place in (0..2 * limbs - 1).rev() {
        sum <<= LIMB_BITS;
        for own in place.saturating_sub(limbs - 1)..=place.min(limbs - 1) {
            let pairs = left[own * size..][..size].iter().zip(&right[(place - own) * size..]);
            sum += pairs.map(|(&a, &b)| u128::from(a) * u128::from(b)).sum::<u128>();
        }
    }
    sum
}
