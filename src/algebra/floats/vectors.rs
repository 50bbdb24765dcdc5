//! Dense vectors of floats.

use std::ops::Range;

/// A sum is kept as this many partial sums, so that the processor can overlap the additions.
const LANES: usize = 8;

/// The largest absolute value of an entry.
#[inline(always)]
pub fn largest(x: &[f64]) -> f64 {
    // Floats that are not negative have the same order as their bits.
    f64::from_bits(x.iter().fold(0, |most, entry| entry.abs().to_bits().max(most)))
}

/// The Euclidean norm.
#[inline(always)]
pub fn size(x: &[f64]) -> f64 {
    dot(x, x).sqrt()
}

/// The dot product.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (a_chunks, a_rest) = a.as_chunks::<LANES>();
    let (b_chunks, b_rest) = b.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    if a_chunks.is_empty() { rest } else { rest + sums.iter().sum::<f64>() }
}

#[inline(always)]
pub fn add_multiple(sum: &mut [f64], factor: f64, other: &[f64]) {
    for (sum, other) in sum.iter_mut().zip(other) {
        *sum += factor * other;
    }
}

/// Replaces `x` by `minuend - x`, and returns the `products` of the result. That function is given a piece of the result
/// with its range, and returns the piece's share of some dot products.
#[inline(always)]
pub fn subtract_from<const N: usize>(
    minuend: &[f64],
    x: &mut [f64],
    products: impl Fn(&[f64], Range<usize>) -> [f64; N],
) -> [f64; N] {
    /// A piece of this many entries stays in the fastest cache until all of its products are taken.
    const PIECE: usize = 512;
    let mut sums = [0.0; N];
    for (first, piece) in (0..).step_by(PIECE).zip(x.chunks_mut(PIECE)) {
        let entries = first..first + piece.len();
        for (entry, minuend) in piece.iter_mut().zip(&minuend[entries.clone()]) {
            *entry = minuend - *entry;
        }
        add_multiple(&mut sums, 1.0, &products(piece, entries));
    }
    sums
}
