//! Exact products with the matrix `A = diag(totals) - weights`.

use std::iter::repeat;
use std::sync::Arc;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig, Word};

use crate::algebra::sparse::Sparse;
use crate::number::longest_bits;
use crate::work::Operation;

/// The entries of a correction are at most 2 to this power: all the bits that a float has.
pub const CORRECTION_BITS: usize = 52;

#[derive(Debug)]
pub struct System {
    pub weights: Arc<Sparse>,
    pub totals: Arc<[UBig]>,
    total_bits: usize,
    /// The dictionary of weights, if no product with a correction can pass an `i128`.
    words: Option<Vec<i64>>,
}

impl System {
    pub fn new(weights: &Arc<Sparse>, totals: &Arc<[UBig]>) -> Self {
        let total_bits = longest_bits(totals);
        let longest_row =
            (0..totals.len()).map(|row| weights.graph().edges(row).len()).fold(0, usize::max);
        let product_bits = total_bits + CORRECTION_BITS + (longest_row + 1).bit_len();
        let fits = total_bits < i64::BITS as usize && product_bits < i128::BITS as usize - 1;
        let words = weights.short_dictionary().filter(|_| fits);
        Self { weights: Arc::clone(weights), totals: Arc::clone(totals), total_bits, words }
    }

    /// A row of `A x`.
    pub fn product(&self, row: usize, x: &[IBig]) -> IBig {
        let onward: IBig = self.weights.row(row).map(|(to, weight)| &x[to] * weight).sum();
        &x[row] * &self.totals[row] - onward
    }

    /// The same for a correction. The sum is kept in two's complement, so that no term allocates.
    pub fn correction_product(&self, row: usize, x: &[i64]) -> IBig {
        let lengths = self.weights.row(row).map(|(_, weight)| weight.as_words().len());
        let mut low_words: Vec<Word> = vec![0; lengths.fold(0, usize::max)];
        let mut high = 0_i128;
        for (to, weight) in self.weights.row(row) {
            high += add_product(&mut low_words, x[to], weight.as_words());
        }
        let low_bits = low_words.len() * Word::BITS as usize;
        let onward = (IBig::from(high) << low_bits) + UBig::from_words(&low_words);
        IBig::from(x[row]) * &self.totals[row] - onward
    }

    /// The same, quickly, if the weights are short.
    #[inline]
    pub fn short_product(&self, row: usize, x: &[i64]) -> Option<i128> {
        let words = self.words.as_ref()?;
        let total = i64::try_from(&self.totals[row]).ok()?;
        let term = |(to, code): (usize, usize)| i128::from(words[code]) * i128::from(x[to]);
        let onward: i128 = self.weights.coded_row(row).map(term).sum();
        Some(i128::from(total) * i128::from(x[row]) - onward)
    }

    /// The work of one product with a correction.
    pub fn product_work(&self) -> Operation {
        let total_bits = self.words.is_none().then_some(self.total_bits);
        Operation::Residual { rows: self.totals.len(), entries: self.weights.entries(), total_bits }
    }
}

/// Adds an entry of a correction times the `words` to a `sum` that is no shorter. Returns the carry.
fn add_product(sum: &mut [Word], entry: i64, words: &[Word]) -> i128 {
    let mut carry = 0_i128;
    for (sum, &word) in sum.iter_mut().zip(words.iter().chain(repeat(&0))) {
        carry += i128::from(*sum) + i128::from(entry) * i128::from(word);
        *sum = carry as Word;
        carry >>= Word::BITS;
    }
    carry
}
