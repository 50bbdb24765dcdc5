//! One row of chances as integer weights.

use std::ops::RangeInclusive;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};

use crate::budget::{Meter, Work, integer_bytes};
use crate::error::{Result, check_count};
use crate::number::{Fraction, lcm};

pub(crate) fn check_denominator(so_far: &UBig) -> Result<()> {
    const MAX_BITS: u64 = 1 << 16;
    check_count("the bits in the common denominator of a row", so_far.bit_len(), 1, MAX_BITS)
}

/// Whether the rounding of decimals explains why the `weights` out of a `state` do not sum to their
/// `total`. They may miss by 10^-12, or by the rounding of cells with ten places or more, but never by
/// more than a thousandth of the chance of leaving.
pub(crate) fn is_rounding<S: PartialEq>(state: &S, weights: &[(S, UBig)], total: &UBig) -> bool {
    const PARTS_OF_ONE: u64 = 1_000_000_000_000;
    const PARTS_OF_LEAVING: u64 = 1_000;
    const LONG_PLACES: RangeInclusive<u32> = 10..=15;
    let sum: UBig = weights.iter().map(|(_, weight)| weight).sum();
    let staying: UBig =
        weights.iter().filter(|(to, _)| to == state).map(|(_, weight)| weight).sum();
    let miss = if sum > *total { &sum - total } else { total - &sum };
    let fits = |weight: &UBig, places: u32| (weight * 10_u64.pow(places) % total).is_zero();
    let explains = |places: u32| {
        &miss * 2_u8 * 10_u64.pow(places) <= total * weights.len()
            && weights.iter().any(|(_, weight)| fits(weight, places) && !fits(weight, places - 1))
    };
    &miss * PARTS_OF_LEAVING <= sum - staying
        && (&miss * PARTS_OF_ONE <= *total || LONG_PLACES.into_iter().any(explains))
}

/// Appends positive chances to `weights`, and returns the common denominator that they are over.
pub(crate) fn over_common_denominator<S>(
    chances: Vec<(S, Fraction)>,
    weights: &mut Vec<(S, UBig)>,
    meter: &Meter,
) -> Result<UBig> {
    let mut total = UBig::ONE;
    for (_, chance) in &chances {
        total = lcm(&total, &chance.denominator());
        check_denominator(&total)?;
    }
    meter.charge(
        Work::product(total.bit_len(), 0) * chances.len(),
        integer_bytes(chances.len(), total.bit_len()),
    )?;
    weights.extend(chances.into_iter().map(|(to, chance)| (to, chance.weight_over(&total))));
    Ok(total)
}

/// Puts positive weights in lowest terms, and returns their sum.
pub(crate) fn over_own_sum<S>(weights: &mut [(S, UBig)]) -> UBig {
    let sum: UBig = weights.iter().map(|(_, weight)| weight).sum();
    let mut common = sum.clone();
    for (_, weight) in weights.iter() {
        common = common.gcd(weight);
        if common.is_one() {
            return sum;
        }
    }
    if weights.is_empty() {
        return sum;
    }
    for (_, weight) in weights {
        *weight /= &common;
    }
    sum / common
}
