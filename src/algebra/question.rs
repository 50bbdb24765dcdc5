//! The description of what to compute from a linear system with the matrix `A`.

use dashu_int::{IBig, UBig};

/// Asks for the entries `wanted` of each of `x[0], .., x[solves - 1]`, where `A x[0] = b` and
/// `A x[k + 1] = diag(clock) x[k]`.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub b: &'a [IBig],
    pub solves: usize,
    /// The factors that turn one solution into the next right-hand side. Each is its row's total, or 0.
    /// The slice may be empty if there is only one solve.
    pub clock: &'a [UBig],
    pub wanted: &'a [usize],
}

impl<'a> Question<'a> {
    /// Asks for the entries `wanted` of `x`, where `A x = b`.
    pub fn once(b: &'a [IBig], wanted: &'a [usize]) -> Self {
        Self { b, solves: 1, clock: &[], wanted }
    }

    /// Returns the right-hand side of the next solve, given the numerators of the latest solution.
    pub(super) fn next_side(&self, numers: impl Iterator<Item = IBig>) -> Vec<IBig> {
        numers.zip(self.clock).map(|(numer, weight)| numer * weight).collect()
    }
}

/// The right-hand side whose solution is one column of the fundamental matrix. It is that row's total, and 0 elsewhere.
pub fn unit_side(totals: &[UBig], row: usize) -> Vec<IBig> {
    let mut side = vec![IBig::ZERO; totals.len()];
    side[row] = totals[row].clone().into();
    side
}
