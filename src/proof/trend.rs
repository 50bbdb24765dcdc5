//! Theorem 18: the extrapolation of a sum of vectors, once its terms shrink at a nearly steady rate.

use std::ops::{Add, Neg, Shl, Sub};

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::fixed_matrix::{BITS, FixedMatrix, Limbs, SHORT_BITS};
use super::interval::Interval;

/// A bound on the error of a product with a [`Factor`], including the rounding of the factor.
const ROUNDING: u128 = 16;

/// A number from 0 to 1.
pub struct Factor {
    /// The number in units of `2^-bits`, where `bits` is at least [`BITS`].
    units: IBig,
    bits: usize,
    /// The number in units of `2^-BITS`.
    short: Limbs,
}

impl Factor {
    fn new(units: IBig, bits: usize) -> Self {
        let short = i128::try_from(&units >> (bits - BITS)).expect("a factor is at most 1");
        Self { units, bits, short: Limbs::of(short) }
    }
}

/// A value in fixed point.
pub trait Units:
    Clone
    + Ord
    + Into<IBig>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Shl<usize, Output = Self>
{
    /// The bits of a factor that suffice for any number of steps times this `gain`.
    fn factor_bits(gain: &UBig) -> usize;

    fn times(self, factor: &Factor) -> Self;
}

/// The caller must choose a unit in which the number of steps times a gain has at most [`BITS`] bits.
impl Units for i128 {
    fn factor_bits(_: &UBig) -> usize {
        BITS
    }

    #[inline]
    fn times(self, factor: &Factor) -> Self {
        Limbs::of(self).times(factor.short)
    }
}

impl Units for IBig {
    fn factor_bits(gain: &UBig) -> usize {
        BITS.max(gain.bit_len() + u64::BITS as usize)
    }

    fn times(self, factor: &Factor) -> Self {
        (self * &factor.units) >> factor.bits
    }
}

/// The values of the states after three successive steps, and a rate that is fitted to their gains.
pub struct Trend<'a, V> {
    values: [&'a [V]; 3],
    rate: Factor,
    /// The largest absolute value of a state's *misfit*, which is its later gain minus the rate times its earlier gain.
    misfit: UBig,
    /// The greatest error of one of the steps.
    step_error: u128,
}

impl<'a, V: Units> Trend<'a, V> {
    /// Fits the rate to the state with the largest gain. There must be at least one state.
    pub fn of(values: [&'a [V]; 3], step_error: u128) -> Self {
        let states = 0..values[0].len();
        let largest = states.clone().max_by_key(|&state| size(gain(values, 0, state)));
        let largest = largest.expect("there is a state");
        let [earlier, later] = [0, 1].map(|step| gain(values, step, largest).into().unsigned_abs());
        let bits = V::factor_bits(&earlier);
        let rate = (later.min(earlier.clone()) << bits) / earlier.max(UBig::ONE);
        let rate = Factor::new(rate.into(), bits);
        let trend = Self { values, rate, misfit: UBig::ZERO, step_error };
        let misfit = states.map(|state| size(trend.misfit_of(state))).max();
        Self { misfit: misfit.expect("there is a state").into().unsigned_abs(), ..trend }
    }

    #[inline]
    fn misfit_of(&self, state: usize) -> V {
        gain(self.values, 1, state) - gain(self.values, 0, state).times(&self.rate)
    }

    /// The values at `steps` steps after the second vector, if each gain is the rate times the gain before it.
    pub fn continued(&self, steps: u64) -> Vec<V> {
        /// Each doubling makes the bounds of the sum at most eight times as wide.
        const LOST_BITS: usize = 3;
        let Factor { units, bits, .. } = &self.rate;
        // The sum of the powers 1 to n of the rate, and its power n, where n is the leading bits of `steps`.
        let precision = bits + LOST_BITS * (steps.bit_len() + 2);
        let rate = Interval::point(units.clone(), *bits).with_bits(precision);
        let mut sum = Interval::integer(0, precision);
        let mut power = Interval::integer(1, precision);
        for bit in (0..steps.bit_len()).rev() {
            sum = &sum + &(&sum * &power);
            power = &power * &power;
            if steps.bit(bit) {
                power = &power * &rate;
                sum += &power;
            }
        }
        let sum = sum.with_bits(*bits);
        assert!(sum.high() - sum.low() <= IBig::from(2), "the precision covers every doubling");
        let scale_bits = steps.bit_len();
        let scaled_sum = Factor::new(sum.low() >> scale_bits, *bits);
        let continued = |(state, value): (usize, &V)| {
            (gain(self.values, 0, state) << scale_bits).times(&scaled_sum) + value.clone()
        };
        self.values[1].iter().enumerate().map(continued).collect()
    }

    /// The most that [`continued`](Self::continued) adds to the error of the second vector.
    pub fn error(&self, steps: u64) -> UBig {
        triangle(steps) * &self.misfit + self.rounding_error(steps)
    }

    /// The most that [`leap`](Trend::leap) adds to the error of the second vector, if no row of the matrix has more than
    /// `longest_row` entries.
    pub fn leap_error(&self, steps: u64, longest_row: usize) -> UBig {
        /// A step also rounds the misfits, the factor by which they are multiplied, and its own result.
        const OTHER_ROUNDINGS: usize = 3;
        let units = UBig::from(longest_row + OTHER_ROUNDINGS) * steps;
        (units << self.dropped_bits(steps)) + self.rounding_error(steps)
    }

    fn rounding_error(&self, steps: u64) -> UBig {
        triangle(steps) * (2 * self.step_error + ROUNDING) + ROUNDING
    }

    /// The low bits that the corrections of a leap must drop, so that an error in the last place of a high limb changes
    /// a product by at most half a unit.
    fn dropped_bits(&self, steps: u64) -> usize {
        (triangle(steps) * &self.misfit).bit_len().saturating_sub(SHORT_BITS - 1)
    }
}

impl Trend<'_, i128> {
    /// The values at `steps` steps after the second vector. They are those of [`continued`](Self::continued) plus a
    /// correction, which is so small that it can be stepped in single words. The values of the states that are marked in
    /// `is_fixed` never change, and the steps of the others multiply by the `matrix`.
    pub fn leap(&self, steps: u64, matrix: &FixedMatrix, is_fixed: &[bool]) -> Vec<i128> {
        let dropped_bits = self.dropped_bits(steps);
        // The misfits are scaled up, so that the sum of the powers of the rate can be scaled down to at most 1.
        let scale_bits = steps.bit_len();
        let scaled_misfit = |state| ((self.misfit_of(state) << scale_bits) >> dropped_bits) as i64;
        let misfits: Vec<i64> = (0..is_fixed.len()).map(scaled_misfit).collect();
        let mut sum_of_powers = Limbs::default();
        let mut corrections = vec![0; misfits.len()];
        let mut next = corrections.clone();
        for _ in 0..steps {
            sum_of_powers =
                Limbs::of(sum_of_powers.times(self.rate.short) + (1 << (BITS - scale_bits)));
            let states = next.iter_mut().zip(&misfits).zip(is_fixed);
            for (state, ((correction, &misfit), &is_fixed)) in states.enumerate() {
                if !is_fixed {
                    let sum =
                        matrix.short_dot(state, &corrections) + sum_of_powers.short_product(misfit);
                    *correction = (sum >> SHORT_BITS) as i64;
                }
            }
            std::mem::swap(&mut corrections, &mut next);
        }
        let mut values = self.continued(steps);
        for (value, correction) in values.iter_mut().zip(corrections) {
            *value += i128::from(correction) << dropped_bits;
        }
        values
    }
}

/// The gain of a state in the first or the second `step` between three vectors of `values`.
#[inline]
fn gain<V: Units>(values: [&[V]; 3], step: usize, state: usize) -> V {
    values[step + 1][state].clone() - values[step][state].clone()
}

#[inline]
fn size<V: Units>(value: V) -> V {
    value.clone().max(-value)
}

/// The sum of the numbers from 1 to `last`.
fn triangle(last: u64) -> UBig {
    (UBig::from(last).sqr() + last) >> 1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::graph::SparseBuilder;

    const STATES: usize = 5;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        /// The trend is taken at any time, however poorly it fits. Each weight is 3 to a power, and state 0 is fixed.
        #[test]
        fn the_errors_of_a_leap_and_of_a_series_are_within_their_bounds(
            exponents in prop::array::uniform5(prop::array::uniform5(prop::sample::select(vec![0, 0, 1, 2, 30, 90]))),
            rewards in prop::array::uniform5(-1_i128 << 112..1 << 112),
            earlier_steps in 0..40_usize,
            steps in 1..=40_u64,
        ) {
            let weights = exponents.map(|row| row.map(|exponent| UBig::from(3_u8).pow(exponent)));
            let totals: Vec<UBig> = weights.iter().map(|row| row.iter().sum()).collect();
            let mut sparse = SparseBuilder::with_capacity(STATES, STATES);
            weights.iter().for_each(|row| sparse.push_row(&mut row.iter().cloned().enumerate().collect()));
            let sparse = sparse.finish();
            let matrix = FixedMatrix::new(&sparse, &totals, &1.into());
            let step = |later: &Vec<i128>| {
                let value = |state| if state == 0 { later[0] } else { rewards[state] + matrix.dot(state, later) };
                Some((0..STATES).map(value).collect())
            };
            let values: Vec<Vec<i128>> = std::iter::successors(Some(rewards.to_vec()), step).skip(earlier_steps).take(3).collect();
            let trend = Trend::of([&values[0][..], &values[1], &values[2]], matrix.row_error());

            // The true values have 100 more bits, in which their own roundings are lost.
            let finer = |value: i128| IBig::from(value) << 100;
            let mut truth: Vec<IBig> = values[1].iter().copied().map(finer).collect();
            for _ in 0..steps {
                let value = |state: usize| {
                    let sum: IBig = truth.iter().zip(&weights[state]).map(|(value, weight)| value * weight).sum();
                    if state == 0 { truth[0].clone() } else { sum / &totals[state] + finer(rewards[state]) }
                };
                truth = (0..STATES).map(value).collect();
            }
            let is_fixed: Vec<bool> = (0..STATES).map(|state| state == 0).collect();
            let leapt = (trend.leap(steps, &matrix, &is_fixed), trend.leap_error(steps, STATES));
            for (found, error) in [leapt, (trend.continued(steps), trend.error(steps))] {
                for (found, truth) in found.into_iter().zip(&truth) {
                    prop_assert!((finer(found) - truth).unsigned_abs() <= &error << 100);
                }
            }
        }
    }
}
