//! Products of a matrix of probabilities and a vector in 128-bit fixed point, with a bound on their error.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::graph::Sparse;
use crate::number::Fraction;

/// A probability is in units of `2^-BITS`, and every entry of a vector must be at most `2^BITS` in absolute value.
pub const BITS: usize = 124;
const LIMB_BITS: u32 = 63;
/// A product of two high limbs is in units of 2 to this power.
const SPARE_BITS: usize = 2 * LIMB_BITS as usize - BITS;
/// The greatest error of one term of a product, in units of the last place, including that of its probability.
const TERM_ERROR: u128 = 64;
/// A high limb is in units of `2^-SHORT_BITS`.
pub const SHORT_BITS: usize = BITS - LIMB_BITS as usize;

/// An integer of at most 125 bits, split so that each partial product is one multiplication of the processor.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limbs {
    high: i64,
    low: i64,
}

impl Limbs {
    #[inline]
    pub fn of(number: i128) -> Self {
        Self { high: (number >> LIMB_BITS) as i64, low: number as i64 & i64::MAX }
    }

    #[inline]
    pub fn get(self) -> i128 {
        (i128::from(self.high) << LIMB_BITS) + i128::from(self.low)
    }

    /// The product divided by `2^BITS`, which is too low by less than 8.
    #[inline(always)]
    pub fn times(self, other: Self) -> i128 {
        let middle = product(self.high, other.low) + product(self.low, other.high);
        (product(self.high, other.high) + (middle >> LIMB_BITS)) << SPARE_BITS
    }

    /// The product of the high limb and a short number, in units of `2^-SHORT_BITS`.
    #[inline(always)]
    pub fn short_product(self, short: i64) -> i128 {
        product(self.high, short)
    }
}

#[inline(always)]
fn product(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

/// The probabilities of a sparse matrix, multiplied by a factor of at most 1.
pub struct FixedMatrix<'a> {
    weights: &'a Sparse,
    /// The limbs of the probabilities are stored apart, since a short product reads only the high ones.
    highs: Vec<i64>,
    lows: Vec<i64>,
    /// The most entries in one row.
    pub longest_row: usize,
}

impl<'a> FixedMatrix<'a> {
    /// The matrix `factor * weights[i][j] / totals[i]`. Each row's weights must sum to at most its total.
    pub fn new(weights: &'a Sparse, totals: &[UBig], factor: &Fraction) -> Self {
        let (numer, denom) = factor.magnitudes();
        let mut highs = Vec::with_capacity(weights.entries());
        let mut lows = Vec::with_capacity(weights.entries());
        let mut longest_row = 0;
        // The latest total, and the factor over it. Most rows have the total of the row before.
        let mut latest = (&UBig::ZERO, Limbs::default());
        for (row, total) in totals.iter().enumerate() {
            // Weights and their total are scaled alike, so that the total is between 2^(BITS - 1) and 2^BITS.
            let total_bits = total.bit_len();
            let scaled = |weight: &UBig| match BITS.checked_sub(total_bits) {
                Some(spare_bits) => {
                    i128::try_from(weight).expect("a weight is at most its total") << spare_bits
                }
                None => i128::try_from(weight >> (total_bits - BITS))
                    .expect("a weight is at most its total"),
            };
            if latest.0 != total {
                let reciprocal = (&numer << (BITS + total_bits)) / (total * &denom);
                latest = (
                    total,
                    Limbs::of(i128::try_from(reciprocal).expect("it is at most 2^(BITS + 1)")),
                );
            }
            for (_, weight) in weights.row(row) {
                let chance = Limbs::of(Limbs::of(scaled(weight)).times(latest.1));
                highs.push(chance.high);
                lows.push(chance.low);
            }
            longest_row = longest_row.max(weights.graph().edges(row).len());
        }
        Self { weights, highs, lows, longest_row }
    }

    /// The greatest error of [`dot`](Self::dot), in units of the last place.
    pub fn row_error(&self) -> u128 {
        TERM_ERROR * self.longest_row as u128
    }

    /// The column and the probability of each entry of a row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, Limbs)> {
        let graph = self.weights.graph();
        let limbs = self.highs[graph.edges(row)].iter().zip(&self.lows[graph.edges(row)]);
        graph.targets(row).zip(limbs.map(|(&high, &low)| Limbs { high, low }))
    }

    /// The product of the high limbs of a row and a vector of short numbers, in units of `2^-SHORT_BITS`.
    #[inline(always)]
    pub fn short_dot(&self, row: usize, vector: &[i64]) -> i128 {
        let graph = self.weights.graph();
        let terms = graph.targets(row).zip(&self.highs[graph.edges(row)]);
        terms.map(|(column, &high)| product(high, vector[column])).sum()
    }

    /// The product of a row and a vector. An entry of the vector is split into two words, so a term is the sum of four
    /// products. The least is left out, and the two in the middle are rounded down, which each costs less than 8 units.
    #[inline(always)]
    pub fn dot(&self, row: usize, vector: &[i128]) -> i128 {
        let mut sum = 0;
        // No row sums to more than 1, so these products fit in one word together.
        let mut with_low_words = 0;
        for (column, chance) in self.row(row) {
            let high_word = (vector[column] >> u64::BITS) as i64;
            let low_word = vector[column] as u64;
            sum += product(chance.high, high_word);
            sum += product(chance.low, 2 * high_word) >> u64::BITS;
            with_low_words +=
                ((u128::from(chance.high as u64) * u128::from(low_word)) >> u64::BITS) as u64;
        }
        (sum + i128::from(with_low_words)) << (SPARE_BITS + 1)
    }
}
