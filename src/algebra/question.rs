//! What is asked of a linear system with the matrix `A`.

use dashu_int::{IBig, UBig};

/// Asks for the entries `wanted` of each of `x[0], .., x[solves - 1]`, where `A x[0] = b` and
/// `A x[k + 1] = diag(clock) x[k]`.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub b: &'a [IBig],
    pub solves: usize,
    /// Each entry is its row's total, or 0. One solve needs none.
    pub clock: &'a [UBig],
    pub wanted: &'a [usize],
}

impl<'a> Question<'a> {
    /// Asks for the entries `wanted` of `x`, where `A x = b`.
    pub fn once(b: &'a [IBig], wanted: &'a [usize]) -> Self {
        Self { b, solves: 1, clock: &[], wanted }
    }

    /// The right side of the solve after the one that gave these numerators.
    pub(super) fn next_side(&self, numers: impl Iterator<Item = IBig>) -> Vec<IBig> {
        numers.zip(self.clock).map(|(numer, weight)| numer * weight).collect()
    }
}
