//! One row of chances as integer weights.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};

use crate::budget::{Meter, Work, integer_bytes};
use crate::error::{Result, check_count};
use crate::number::{Fraction, lcm};

pub(crate) fn check_denominator(so_far: &UBig) -> Result<()> {
    const MAX_BITS: u64 = 1 << 16;
    check_count("the bits in the common denominator of a row", so_far.bit_len(), 1, MAX_BITS)
}

/// Whether the rounding of floats explains why the `weights` out of a `state` do not sum to their
/// `total`. They may miss by 10^-12, if that is at most a thousandth of the chance of leaving.
pub(crate) fn is_rounding<S: PartialEq>(state: &S, weights: &[(S, UBig)], total: &UBig) -> bool {
    const PARTS_OF_ONE: u64 = 1_000_000_000_000;
    const PARTS_OF_LEAVING: u64 = 1_000;
    let sum: UBig = weights.iter().map(|(_, weight)| weight).sum();
    let leaving: UBig =
        weights.iter().filter(|(to, _)| to != state).map(|(_, weight)| weight).sum();
    let miss = if sum > *total { sum - total } else { total - sum };
    &miss * PARTS_OF_ONE <= *total && miss * PARTS_OF_LEAVING <= leaving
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
    let common = weights.iter().fold(sum.clone(), |common, (_, weight)| common.gcd(weight));
    if common <= UBig::ONE {
        return sum;
    }
    for (_, weight) in weights {
        *weight /= &common;
    }
    sum / common
}
