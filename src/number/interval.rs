//! Fixed-point intervals that round outward.

use std::ops::{AddAssign, Mul, Sub};

use dashu_int::ops::{DivEuclid, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Fraction, log2};

/// A real number known to lie in `[low, high] / 2^bits`. Operands share one `bits`.
#[derive(Clone, Debug)]
pub(crate) struct Interval {
    pub low: IBig,
    pub high: IBig,
    pub bits: usize,
}

impl Interval {
    pub fn integer(n: u8, bits: usize) -> Self {
        let point = IBig::from(n) << bits;
        Self { low: point.clone(), high: point, bits }
    }

    /// Contains every number, not negative, within `slack` last places of `numer / denom`.
    pub fn around(numer: UBig, denom: &UBig, slack: u64, bits: usize) -> Self {
        let floor = IBig::from((numer << bits) / denom);
        Self { low: &floor - slack, high: floor + (slack + 1), bits }.non_negative()
    }

    /// The narrowest interval that contains `value`.
    pub fn of(value: &Fraction, bits: usize) -> Self {
        Self::integer(1, bits).scaled(value)
    }

    /// The product with an exact number of either sign.
    pub fn scaled(&self, factor: &Fraction) -> Self {
        let (numer, denom) = factor.parts();
        let (denom, a, b) = (IBig::from(denom), &self.low * &numer, &self.high * numer);
        let (low, high) = if a <= b { (a, b) } else { (b, a) };
        Self { low: low.div_euclid(&denom), high: -(-high).div_euclid(&denom), bits: self.bits }
    }

    /// The same interval with fewer `bits`.
    pub fn coarsened(self, bits: usize) -> Self {
        let cut = self.bits - bits;
        Self { low: self.low >> cut, high: -(-self.high >> cut), bits }
    }

    /// Uses the knowledge that the number is not negative.
    pub fn non_negative(self) -> Self {
        Self { low: self.low.max(IBig::ZERO), ..self }
    }

    /// Adds an unknown amount between zero and `most`.
    pub fn widen(&mut self, most: &Self) {
        self.high += &most.high;
    }

    /// About the binary logarithm of the upper end, for deciding how long to go on.
    pub fn magnitude(&self) -> f64 {
        log2(&(&self.high).unsigned_abs().max(UBig::ONE)) - self.bits as f64
    }

    /// The work of one product of two intervals.
    pub fn product_work(bits: usize) -> f64 {
        150.0 + 3.0 * (bits as f64 / 64.0).powf(1.7)
    }

    pub fn ends(&self) -> (Fraction, Fraction) {
        let end = |numer: &IBig| {
            let twos = numer.trailing_zeros().map_or(self.bits, |twos| twos.min(self.bits));
            Fraction::coprime(numer >> twos, UBig::ONE << (self.bits - twos))
        };
        (end(&self.low), end(&self.high))
    }
}

impl AddAssign<&Self> for Interval {
    fn add_assign(&mut self, other: &Self) {
        self.low += &other.low;
        self.high += &other.high;
    }
}

impl Sub for &Interval {
    type Output = Interval;
    fn sub(self, other: Self) -> Interval {
        Interval { low: &self.low - &other.high, high: &self.high - &other.low, bits: self.bits }
    }
}

/// The product of two intervals whose lower ends are not negative.
impl Mul for &Interval {
    type Output = Interval;
    fn mul(self, other: Self) -> Interval {
        let (low, high) = (&self.low * &other.low, &self.high * &other.high);
        Interval { low: low >> self.bits, high: (high >> self.bits) + 1_u8, bits: self.bits }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn between(low: i32, high: i32) -> Interval {
        Interval { low: low.into(), high: high.into(), bits: 2 }
    }

    fn units(interval: Interval) -> (i32, i32) {
        (interval.low.try_into().unwrap(), interval.high.try_into().unwrap())
    }

    #[test]
    fn every_operation_rounds_outward() {
        let share = Fraction::new(2, 3).unwrap();
        assert_eq!(units(Interval::around(7_u8.into(), &3_u8.into(), 2, 2)), (7, 12));
        assert_eq!(units(Interval::around(1_u8.into(), &3_u8.into(), 2, 2)), (0, 4));
        assert_eq!(
            [Interval::of(&share, 2), between(5, 7).scaled(&share), between(5, 7).scaled(&-share)]
                .map(units),
            [(2, 3), (3, 5), (-5, -3)]
        );
        assert_eq!(
            [&between(5, 7) * &between(3, 9), &between(5, 7) - &between(1, 9)].map(units),
            [(3, 16), (-4, 6)]
        );
        assert_eq!(
            [between(-5, 7).coarsened(1), between(-5, 7).non_negative()].map(units),
            [(-3, 4), (0, 7)]
        );
        let mut sum = between(5, 7);
        sum += &between(2, 3);
        sum.widen(&between(2, 6));
        assert_eq!(sum.ends(), (Fraction::new(7, 4).unwrap(), Fraction::from(4)));
    }
}
