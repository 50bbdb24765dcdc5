//! Fixed-point intervals that round outward.
//!
//! No constructor can put the ends out of order, and every operation takes intervals of any sign and
//! of any precision. So a result always contains the true value, if the operands do.

use std::ops::{Add, AddAssign, Mul, Sub};

use dashu_int::ops::{BitTest, DivEuclid, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use crate::number::{Fraction, common_rounding};

/// A real number that is known to lie in `[low, high] / 2^bits`. The unit `2^-bits` is called a *last place*.
#[derive(Clone, Debug)]
pub(crate) struct Interval {
    low: IBig,
    high: IBig,
    bits: usize,
}

impl Interval {
    /// The interval of all numbers within `radius` last places of `centre`.
    pub fn around(centre: IBig, radius: &UBig, bits: usize) -> Self {
        Self { low: &centre - radius, high: centre + radius, bits }
    }

    /// The interval that contains only the number `units / 2^bits`.
    pub fn point(units: impl Into<IBig>, bits: usize) -> Self {
        Self::around(units.into(), &UBig::ZERO, bits)
    }

    pub fn integer(n: u8, bits: usize) -> Self {
        Self::point(IBig::from(n) << bits, bits)
    }

    /// The narrowest interval that contains `value`.
    pub fn of(value: &Fraction, bits: usize) -> Self {
        Self::integer(1, bits).scaled(value)
    }

    /// An interval that contains every non-negative number within `slack` last places of `numer / denom`.
    pub(super) fn near_quotient(numer: UBig, denom: &UBig, slack: u64, bits: usize) -> Self {
        let floor = IBig::from((numer << bits) / denom);
        Self { low: &floor - slack, high: floor + slack + 1_u8, bits }.non_negative()
    }

    /// The narrowest interval that contains both `self` and `other`.
    pub fn hull(&self, other: &Self) -> Self {
        self.combined(other, |[a, b], [c, d]| [a.min(c).clone(), b.max(d).clone()])
    }

    pub fn bits(&self) -> usize {
        self.bits
    }

    /// The lower end, in last places.
    pub fn low(&self) -> &IBig {
        &self.low
    }

    /// The upper end, in last places.
    pub fn high(&self) -> &IBig {
        &self.high
    }

    pub fn lower(&self) -> Fraction {
        self.end(&self.low)
    }

    pub fn upper(&self) -> Fraction {
        self.end(&self.high)
    }

    fn end(&self, numer: &IBig) -> Fraction {
        let twos = numer.trailing_zeros().map_or(self.bits, |twos| twos.min(self.bits));
        Fraction::coprime(numer >> twos, UBig::ONE << (self.bits - twos))
    }

    /// The number of bits by which the interval is wider than about `2^-bits`, or 0 if it is narrow enough.
    pub fn excess_over(&self, bits: usize) -> usize {
        match (&self.high - &self.low).bit_len() {
            0 => 0,
            width_bits => (width_bits + bits).saturating_sub(self.bits + 1),
        }
    }

    /// The decimal that every number in the interval rounds to, if there is one.
    pub fn common_rounding(&self, places: usize) -> Option<String> {
        common_rounding([&self.low, &self.high], self.bits, places)
    }

    pub fn is_point(&self) -> bool {
        self.low == self.high
    }

    pub fn holds_zero(&self) -> bool {
        self.low <= IBig::ZERO && IBig::ZERO <= self.high
    }

    /// Whether the number is proved to be less than the other.
    pub fn is_below(&self, other: &Self) -> bool {
        (self - other).high < IBig::ZERO
    }

    /// Whether the number is proved to be no more than the other.
    pub fn is_at_most(&self, other: &Self) -> bool {
        (self - other).high <= IBig::ZERO
    }

    /// Converts the interval to a precision of `bits` bits, rounding outward if bits are dropped.
    pub fn with_bits(&self, bits: usize) -> Self {
        match bits.checked_sub(self.bits) {
            Some(more) => Self { low: &self.low << more, high: &self.high << more, bits },
            None => Self::cut([self.low.clone(), self.high.clone()], self.bits - bits, bits),
        }
    }

    /// Raises a negative lower end to 0. The caller must know that the number is not negative.
    pub fn non_negative(self) -> Self {
        assert!(self.high >= IBig::ZERO, "the interval contains a number that is not negative");
        Self { low: self.low.max(IBig::ZERO), ..self }
    }

    /// Adds an unknown amount between zero and `most`.
    pub fn widened(&self, most: &Self) -> Self {
        self.combined(most, |[a, b], [_, d]| [a.clone(), b + d.max(&IBig::ZERO)])
    }

    /// The product with an exact number.
    pub fn scaled(&self, factor: &Fraction) -> Self {
        let (numer, denom) = factor.parts();
        let denom = IBig::from(denom);
        let mut ends = [&self.low * &numer, &self.high * &numer];
        ends.sort();
        let [low, high] = ends;
        Self { low: low.div_euclid(&denom), high: -(-high).div_euclid(&denom), bits: self.bits }
    }

    /// The quotient, or `None` if the interval `divisor` contains 0.
    pub fn checked_div(&self, divisor: &Self) -> Option<Self> {
        if divisor.holds_zero() {
            return None;
        }
        let precise = self.with_bits(self.bits.max(divisor.bits));
        let over = |end: Fraction| precise.scaled(&(1 / end));
        Some(over(divisor.lower()).hull(&over(divisor.upper())))
    }

    /// The square root of a number that is not negative.
    pub fn sqrt(self) -> Self {
        let Self { low, high, bits } = self.non_negative();
        let [low, high] = [low, high].map(|end| end.unsigned_abs() << bits);
        let root = high.sqrt();
        let ceiling = if root.sqr() == high { root } else { root + 1_u8 };
        Self { low: low.sqrt().into(), high: ceiling.into(), bits }
    }

    /// Builds an interval by applying `combine` to the ends of both intervals, at the finer of their two precisions.
    #[inline]
    fn combined(
        &self,
        other: &Self,
        combine: impl Fn([&IBig; 2], [&IBig; 2]) -> [IBig; 2],
    ) -> Self {
        let ends = |a: &Self, b: &Self| combine([&a.low, &a.high], [&b.low, &b.high]);
        let bits = self.bits.max(other.bits);
        let [low, high] = if self.bits == other.bits {
            ends(self, other)
        } else {
            ends(&self.with_bits(bits), &other.with_bits(bits))
        };
        Self { low, high, bits }
    }

    /// Drops the lowest `dropped` bits of both ends, rounding outward.
    #[inline]
    fn cut([low, high]: [IBig; 2], dropped: usize, bits: usize) -> Self {
        let is_inexact = high.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        Self { low: low >> dropped, high: (high >> dropped) + u8::from(is_inexact), bits }
    }
}

impl Add for &Interval {
    type Output = Interval;

    fn add(self, other: Self) -> Interval {
        self.combined(other, |[a, b], [c, d]| [a + c, b + d])
    }
}

impl AddAssign<&Self> for Interval {
    fn add_assign(&mut self, other: &Self) {
        if self.bits == other.bits {
            self.low += &other.low;
            self.high += &other.high;
        } else {
            *self = &*self + other;
        }
    }
}

impl Sub for &Interval {
    type Output = Interval;

    fn sub(self, other: Self) -> Interval {
        self.combined(other, |[a, b], [c, d]| [a - d, b - c])
    }
}

impl Mul for &Interval {
    type Output = Interval;

    fn mul(self, other: Self) -> Interval {
        let mut ends = [&self.low * &other.low, &self.high * &other.high];
        if self.low.sign() == Sign::Negative || other.low.sign() == Sign::Negative {
            let [a, b] = ends;
            let mut corners = [a, b, &self.low * &other.high, &self.high * &other.low];
            corners.sort();
            let [least, _, _, greatest] = corners;
            ends = [least, greatest];
        }
        Interval::cut(ends, self.bits.min(other.bits), self.bits.max(other.bits))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_operation_contains_the_truth_at_any_sign_and_precision() {
        let values =
            ["-7/3", "-1/5", "0", "2/7", "1", "9/4"].map(|text| text.parse::<Fraction>().unwrap());
        let mut cases = Vec::new();
        for value in &values {
            for (other, bits) in values.iter().zip([0, 1, 3, 3, 8, 70]) {
                cases.push((value, Interval::of(value, bits)));
                cases.push((value, Interval::of(value, bits).hull(&Interval::of(other, 2))));
            }
        }
        let holds = |bounds: Interval, truth: Fraction| {
            assert!(bounds.lower() <= truth && truth <= bounds.upper())
        };
        for &(x, ref a) in &cases {
            holds(a.with_bits(2), x.clone());
            holds((a * a).sqrt(), x.abs());
            for &(y, ref b) in &cases {
                holds(a + b, x + y);
                holds(a - b, x - y);
                holds(a * b, x * y);
                holds(a.scaled(y), x * y);
                holds(a.widened(b), x + y.max(&values[2]));
                assert!((!a.is_below(b) || x < y) && (!a.is_at_most(b) || x <= y));
                match a.checked_div(b) {
                    Some(quotient) => holds(quotient, x / y),
                    None => assert!(b.holds_zero()),
                }
            }
        }
    }

    #[test]
    fn no_operation_is_wider_than_it_must_be() {
        let units =
            |bounds: Interval| [bounds.low, bounds.high].map(|end| i32::try_from(end).unwrap());
        let a = Interval::around(6.into(), &UBig::ONE, 2);
        assert_eq!(units(&a * &a), [6, 13]);
        assert_eq!(units(a.clone().sqrt()), [4, 6]);
        assert_eq!(units(a.checked_div(&a).unwrap()), [2, 6]);
        assert_eq!(units(Interval::near_quotient(7_u8.into(), &3_u8.into(), 2, 2)), [7, 12]);
    }
}
