//! The chance of winning most of many games.
//!
//! With `x` marking a loss, the games of a match multiply to `pair(x)^m`, times one more game if
//! their number is odd. The low half of the coefficients of a power of a quadratic obey a
//! recurrence with no negative term, so rounding every step one way gives a bound.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::error::Result;
use crate::work::Meter;

/// How numbers are kept: whole, or cut to so many bits in one direction.
#[derive(Clone, Copy)]
pub(super) enum Rounding {
    Exact,
    Down(usize),
    Up(usize),
}

impl Rounding {
    /// The bits to drop from `n`.
    fn excess(self, n: &UBig) -> usize {
        match self {
            Self::Exact => 0,
            Self::Down(bits) | Self::Up(bits) => n.bit_len().saturating_sub(bits),
        }
    }

    pub fn shift(self, n: &UBig, bits: usize) -> UBig {
        (n >> bits)
            + u8::from(
                matches!(self, Self::Up(_)) && n.trailing_zeros().is_some_and(|zeros| zeros < bits),
            )
    }

    fn divide(self, n: UBig, divisor: &UBig) -> UBig {
        if matches!(self, Self::Up(_)) { (n + divisor - 1_u8) / divisor } else { n / divisor }
    }

    /// `base^exponent` as a number and a shift.
    fn power(self, base: &UBig, exponent: usize) -> (UBig, usize) {
        (0..exponent.bit_len()).rev().fold((UBig::ONE, 0), |(power, shift), bit| {
            let power = if exponent.bit(bit) { power.sqr() * base } else { power.sqr() };
            let excess = self.excess(&power);
            (self.shift(&power, excess), 2 * shift + excess)
        })
    }
}

/// The sum of the coefficients of `pair(x)^m` below `x^m`, and that of `x^m`; each times `2^shift`.
pub(super) struct Halves {
    pub below: UBig,
    pub middle: UBig,
    pub shift: usize,
}

/// `step_work` is spent for each of the `m` steps.
pub(super) fn halves(
    [a, b, c]: &[UBig; 3],
    m: usize,
    rounding: Rounding,
    step_work: f64,
    meter: &Meter,
) -> Result<Halves> {
    if a.is_zero() {
        let (middle, shift) = rounding.power(b, m);
        return Ok(Halves { below: UBig::ZERO, middle, shift });
    }
    let (mut middle, mut shift) = rounding.power(a, m);
    let (mut below, mut previous) = (UBig::ZERO, UBig::ZERO);
    for k in 1..=m {
        meter.spend(step_work)?;
        // From comparing coefficients in pair * (pair^m)' = m * pair' * pair^m.
        let next =
            rounding.divide(b * (m - k + 1) * &middle + c * (2 * m - k + 2) * previous, &(a * k));
        below += &middle;
        let excess = rounding.excess(&next).max(rounding.excess(&below));
        [below, previous, middle] = [below, middle, next].map(|n| rounding.shift(&n, excess));
        shift += excess;
    }
    Ok(Halves { below, middle, shift })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::work::Budget;

    #[test]
    fn coarse_roundings_enclose_the_coefficients_of_the_power() {
        let meter = Budget::new().meter("", "");
        for pair in
            [[3, 5, 7], [90, 1, 2], [1, 0, 77], [0, 11, 4]].map(|f| f.map(|n: u8| UBig::from(n)))
        {
            let mut power = vec![UBig::ONE];
            for m in 1..20 {
                let term = |k: usize, i: usize| Some(power.get(k.checked_sub(i)?)? * &pair[i]);
                power = (0..=2 * m).map(|k| (0..3).filter_map(|i| term(k, i)).sum()).collect();
                let truth = [power[..m].iter().sum(), power[m].clone()];
                let found = |rounding: Rounding| {
                    let halves = halves(&pair, m, rounding, 0.0, &meter).unwrap();
                    [halves.below, halves.middle].map(|n| n << halves.shift)
                };
                assert_eq!(found(Rounding::Exact), truth);
                for bits in [2, 5, 12] {
                    let (low, high) = (found(Rounding::Down(bits)), found(Rounding::Up(bits)));
                    assert!((0..2).all(|i| low[i] <= truth[i] && truth[i] <= high[i]));
                }
            }
        }
    }
}
