//! Why so many primes are enough: the sizes that `docs/mathematics.md` proves.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use crate::exact::reconstruct::Bounds;
use crate::exact::series::Series;
use crate::number::product_bits;

/// Series that share their decaying roots.
pub(super) struct Family<'a> {
    /// The member with the most roots.
    pub widest: &'a Series,
    pub members: usize,
}

impl<'a> Family<'a> {
    pub fn group(factors: &[&'a Series]) -> Vec<Self> {
        let mut families: Vec<Self> = Vec::new();
        for &series in factors {
            match families.iter_mut().find(|family| {
                family.widest.base == series.base && family.widest.decay == series.decay
            }) {
                Some(family) => {
                    *family = Self {
                        widest: if series.steady { series } else { family.widest },
                        members: family.members + 1,
                    }
                }
                None => families.push(Self { widest: series, members: 1 }),
            }
        }
        families
    }

    /// The number of roots of the product of all members: one for each multiset of their own roots.
    /// It is exact whenever it is small enough to compute with.
    pub fn roots(families: &[Self]) -> f64 {
        let multisets = |family: &Self| {
            (1..=family.members)
                .fold(1.0, |count, k| count * (family.widest.order() + k - 1) as f64 / k as f64)
        };
        families.iter().map(multisets).product()
    }
}

/// The bits that hold the denominator of the sum.
pub fn denominator_bits(factors: &[&Series], head: usize) -> f64 {
    let families = Family::group(factors);
    let roots = Family::roots(&families);
    let family_bits = |family: &Family| {
        let (series, members) = (family.widest, family.members as f64);
        let lead_bits = log2_at_most(&(&series.denominator()[0]).unsigned_abs());
        let start_bits = ((head + series.order()) * series.base.bit_len()) as f64;
        (roots * members / series.order() as f64 + members) * lead_bits + members * start_bits
    };
    (roots + families.iter().map(family_bits).sum::<f64>()).ceil() + 1.0
}

/// The size of the sum from `head` on, which is below `2^sum_bits`, times a scale of `scale_bits` bits.
pub fn tail_bounds(factors: &[&Series], head: usize, scale_bits: usize, sum_bits: usize) -> Bounds {
    let denom_bits = denominator_bits(factors, head) + scale_bits as f64;
    let numer_bits = denom_bits + (scale_bits + sum_bits) as f64;
    Bounds { numer_bits: numer_bits as usize, denom_bits: denom_bits as usize }
}

/// A coefficient of `U` or `E` is at most `(degree + 1) (2 ratio)^degree` times the scale, and
/// reduction multiplies that by at most `(2 degree + 2)^order`. Its sign takes a bit, and one is spare.
pub fn folded_bits(degree: f64, order: f64, ratio: &UBig, scale_bits: usize) -> f64 {
    let count_bits = (degree + 1.0).log2().ceil();
    let coefficient = count_bits + degree * (1.0 + log2_at_most(ratio)) + scale_bits as f64;
    (coefficient + order * (count_bits + 1.0)).ceil() + 2.0
}

/// A proved upper bound on the binary logarithm, in sixty-fourths, which a float holds exactly.
fn log2_at_most(n: &UBig) -> f64 {
    product_bits(std::iter::repeat_n(n, 64)) as f64 / 64.0
}
