//! Theorem 19: bounds on the entries of a fundamental matrix, from any approximate inverse and its residual.
//!
//! The residual is a small difference of large terms. Each factor is therefore split into a part with few bits, whose
//! products are exact in floats, and a small remainder.

use dashu_int::{IBig, UBig};
use nalgebra::DMatrix;

use super::fixed_matrix::{BITS, FixedMatrix, Limbs};
use super::interval::Interval;
use super::scaled::Scaled;

/// The leading parts of a probability and of an entry of the inverse have this many bits between them.
const LEADING_BITS: usize = 52;
/// A matrix is multiplied as a dense one if at least one entry in this many is not 0.
pub const DENSE: usize = 12;

/// An approximation `X` of `N = (I - Q)^-1`, with its residual `R = I - (I - Q) X`. Both are stored transposed.
pub struct CheckedInverse {
    inverse: DMatrix<f64>,
    residual: DMatrix<f64>,
    /// The error of an entry of `X + X R`, divided by the sum of its row of `X`.
    relative_error: f64,
}

impl CheckedInverse {
    /// Checks the transpose of an approximate inverse. The rows of `Q` must sum to at most 1, and it has `entries`
    /// entries. Returns `None` if the approximation is too poor for a bound.
    pub fn new(chances: &FixedMatrix, entries: usize, inverse: DMatrix<f64>) -> Option<Self> {
        const LARGEST: f64 = (1_u64 << 40) as f64;
        let size = inverse.nrows();
        if !inverse.iter().all(|entry| (0.0..LARGEST).contains(entry)) {
            return None;
        }
        let scale = (inverse.max() as u64 + 1).next_power_of_two() as f64;
        let longest_row = (0..size).map(|row| chances.row(row).count()).fold(0, usize::max) as f64;
        let column_sum = inverse.column_sum().max().min(longest_row * scale);
        // Any split is sound. This one makes the two products with a remainder about equally small.
        let chance_bits = (LEADING_BITS + (column_sum / scale).log2() as usize) / 2;
        let leading_part = |chance: Limbs| leading_part(chance, chance_bits);
        let trailing_part = |chance: Limbs| trailing_part(chance, chance_bits);
        let grid = scale / (1_u64 << (LEADING_BITS - chance_bits)) as f64;
        let leading = inverse.map(|entry| ((entry / grid) as u32) as f64 * grid);
        let trailing = &inverse - &leading;
        let add_product =
            |sum: &mut DMatrix<f64>, factor: &DMatrix<f64>, part: &dyn Fn(Limbs) -> f64| {
                if size * size <= DENSE * entries {
                    sum.gemm(1.0, factor, &transposed(chances, size, part), 1.0);
                    return;
                }
                for row in 0..size {
                    for (column, chance) in chances.row(row) {
                        sum.column_mut(row).axpy(part(chance), &factor.column(column), 1.0);
                    }
                }
            };
        let mut residual = DMatrix::identity(size, size) - &leading;
        add_product(&mut residual, &leading, &leading_part);
        let mut small_terms = -&trailing;
        add_product(&mut small_terms, &trailing, &whole);
        add_product(&mut small_terms, &leading, &trailing_part);
        residual += small_terms;

        // An epsilon is twice the unit roundoff, which leaves room for the rounding of these bounds themselves.
        let small_size = 2.0 * grid + column_sum / (1_u64 << chance_bits) as f64;
        let rounding =
            (longest_row + 8.0) * f64::EPSILON * small_size + f64::EPSILON * residual.amax();
        let greatest = residual.amax() + rounding;
        let norm = size as f64 * greatest;
        let relative_error =
            rounding + 2.0 * norm * greatest + (size + 2) as f64 * f64::EPSILON * greatest;
        (norm < 0.25).then_some(Self { inverse, residual, relative_error })
    }

    /// Bounds on a diagonal entry of the fundamental matrix.
    pub fn diagonal(&self, row: usize) -> Interval {
        /// The precision of the result. Converting each of its three floats loses less than one last place.
        const PLACES: usize = 80;
        let units = |float: f64| (float * (1_u128 << PLACES) as f64) as i128;
        let own_row = self.inverse.column(row);
        let correction = own_row.tr_dot(&self.residual.row(row));
        let radius = UBig::from(units(self.relative_error * own_row.sum()).unsigned_abs()) + 3_u8;
        Interval::around(IBig::from(units(own_row[row])) + units(correction), &radius, PLACES)
    }
}

/// The transpose of a matrix, in floats, where each entry is this `part` of a probability.
pub fn transposed(chances: &FixedMatrix, size: usize, part: impl Fn(Limbs) -> f64) -> DMatrix<f64> {
    let mut matrix = DMatrix::zeros(size, size);
    for row in 0..size {
        chances.row(row).for_each(|(column, chance)| matrix[(column, row)] = part(chance));
    }
    matrix
}

/// A probability in floats. Rounding may have taken a tiny one just below 0.
pub fn whole(chance: Limbs) -> f64 {
    Scaled::of_short(chance.get().max(0)).over(Scaled::of_short(1 << BITS))
}

/// The first `bits` bits after the point of a probability.
fn leading_part(chance: Limbs, bits: usize) -> f64 {
    (chance.get().max(0) >> (BITS - bits)) as i64 as f64 / (1_i64 << bits) as f64
}

fn trailing_part(chance: Limbs, leading_bits: usize) -> f64 {
    whole(Limbs::of(chance.get().max(0) & ((1 << (BITS - leading_bits)) - 1)))
}
