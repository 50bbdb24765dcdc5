//! One row of transition probabilities, represented as integer weights.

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

/// The sum of a row's weights. It is found in machine words if it fits in them.
pub(crate) fn sum_of_weights<S>(weights: &[(S, UBig)]) -> UBig {
    let all = || weights.iter().map(|(_, weight)| weight);
    let short = all().try_fold(0_u128, |sum, weight| sum.checked_add(weight.try_into().ok()?));
    short.map_or_else(|| all().sum(), UBig::from)
}

/// Whether the rounding of decimals explains why the `weights` out of `state` do not sum to `total`. The
/// probabilities may miss 1 by up to 10^-12, or by the rounding error of entries with 10 to 15 decimal
/// places. They may never miss by more than a thousandth of the probability of leaving the state.
pub(crate) fn is_rounding<S: PartialEq>(state: &S, weights: &[(S, UBig)], total: &UBig) -> bool {
    const PARTS_OF_ONE: u64 = 1_000_000_000_000;
    const PARTS_OF_LEAVING: u64 = 1_000;
    const LONG_PLACES: RangeInclusive<u32> = 10..=15;
    let sum = sum_of_weights(weights);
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

/// Converts positive probabilities to integer weights, appends these to `weights`, and returns their common
/// denominator. Leaves `chances` empty.
pub(crate) fn over_common_denominator<S>(
    chances: &mut Vec<(S, Fraction)>,
    weights: &mut Vec<(S, UBig)>,
    meter: &Meter,
) -> Result<UBig> {
    let mut total = UBig::ONE;
    for (_, chance) in chances.iter() {
        total = lcm(&total, &chance.denominator());
        check_denominator(&total)?;
    }
    meter.charge(
        Work::product(total.bit_len(), 0) * chances.len(),
        integer_bytes(chances.len(), total.bit_len()),
    )?;
    weights.extend(chances.drain(..).map(|(to, chance)| (to, chance.weight_over(&total))));
    Ok(total)
}

/// Divides positive weights by their greatest common divisor, and returns the sum of the reduced weights.
pub(crate) fn over_own_sum<S>(weights: &mut [(S, UBig)]) -> UBig {
    let sum = sum_of_weights(weights);
    let mut common = sum.clone();
    for (_, weight) in weights.iter() {
        if !(weight % &common).is_zero() {
            common = common.gcd(weight);
        }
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
