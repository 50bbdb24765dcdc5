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
    fn times(self, other: Self) -> i128 {
        let [high, middle] = self.partial_products(other);
        (high + (middle >> LIMB_BITS)) << SPARE_BITS
    }

    /// The product of the high limbs, and the sum of the two products of a high limb and a low one.
    #[inline(always)]
    fn partial_products(self, other: Self) -> [i128; 2] {
        let product = |a: i64, b: i64| i128::from(a) * i128::from(b);
        [
            product(self.high, other.high),
            product(self.high, other.low) + product(self.low, other.high),
        ]
    }
}

/// The probabilities of a sparse matrix, multiplied by a factor of at most 1.
pub struct FixedMatrix<'a> {
    weights: &'a Sparse,
    chances: Vec<Limbs>,
    /// The greatest error of the product of a row and a vector, in units of the last place.
    pub row_error: u128,
}

impl<'a> FixedMatrix<'a> {
    /// The matrix `factor * weights[i][j] / totals[i]`. Each row's weights must sum to at most its total.
    pub fn new(weights: &'a Sparse, totals: &[UBig], factor: &Fraction) -> Self {
        let (numer, denom) = factor.magnitudes();
        let mut chances = Vec::with_capacity(weights.entries());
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
            let chance =
                |(_, weight): (usize, &UBig)| Limbs::of(Limbs::of(scaled(weight)).times(latest.1));
            chances.extend(weights.row(row).map(chance));
            longest_row = longest_row.max(weights.graph().edges(row).len());
        }
        Self { weights, chances, row_error: TERM_ERROR * longest_row as u128 }
    }

    /// The column and the probability of each entry of a row.
    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, Limbs)> {
        let graph = self.weights.graph();
        graph.targets(row).zip(self.chances[graph.edges(row)].iter().copied())
    }

    /// The product of a row and a vector. It is the sum of their [`Limbs::times`], but for one more bit that each term
    /// drops, and with the shifts made once.
    #[inline(always)]
    pub fn dot(&self, row: usize, vector: &[Limbs]) -> i128 {
        let mut high = 0;
        let mut middle = 0;
        for (column, chance) in self.row(row) {
            let [own_high, own_middle] = chance.partial_products(vector[column]);
            high += own_high;
            middle += own_middle >> (LIMB_BITS + 1);
        }
        (high + 2 * middle) << SPARE_BITS
    }
}
