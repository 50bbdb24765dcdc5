//! Theorem 18: the extrapolation of a sum of vectors, once its terms shrink at a steady rate.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::interval::Interval;

/// The values of some states after three successive steps, in fixed point, and a rate from 0 to 1 that is fitted to
/// their gains.
pub struct Trend {
    /// For each state, its value after the second step and its gain in that step.
    states: Vec<[IBig; 2]>,
    /// The rate, in units of `2^-bits`. No gain has more bits than that.
    rate: UBig,
    bits: usize,
    /// A bound on the difference between a state's gain in the third step and the rate times its gain in the second.
    misfit: UBig,
}

impl Trend {
    /// Fits the rate to the state with the largest gain. There must be at least one state.
    pub fn of(values: impl Iterator<Item = [IBig; 3]>) -> Self {
        let with_gains = |[first, second, third]: [IBig; 3]| {
            let gains = [&second - first, third - &second];
            (second, gains)
        };
        let states: Vec<(IBig, [IBig; 2])> = values.map(with_gains).collect();
        let gains = || states.iter().map(|(_, gains)| gains);
        let largest = gains().max_by_key(|[earlier, _]| earlier.unsigned_abs());
        let [earlier, later] =
            largest.expect("there is a state").each_ref().map(|gain| gain.unsigned_abs());
        let bits = earlier.bit_len();
        let rate =
            if bits == 0 { UBig::ZERO } else { (later.min(earlier.clone()) << bits) / earlier };
        let misfit =
            |[earlier, later]: &[IBig; 2]| (later - ((earlier * &rate) >> bits)).unsigned_abs();
        let misfit = gains().map(misfit).fold(UBig::ZERO, Ord::max) + 1_u8;
        let states = states.into_iter().map(|(value, [gain, _])| [value, gain]).collect();
        Self { states, rate, bits, misfit }
    }

    /// The greatest error of [`continued`](Self::continued), beyond the error that taking those `steps` would add. Each
    /// step that was taken has erred by at most `step_error`.
    pub fn error(&self, steps: u64, step_error: u128) -> UBig {
        /// The sum of the powers of the rate is rounded, and so is its product with a gain.
        const ROUNDING: u8 = 3;
        UBig::from(steps).sqr() * (&self.misfit + 2 * step_error) + ROUNDING
    }

    /// The values at `steps` steps after the second one, if each gain is the rate times the gain before it.
    pub fn continued(&self, steps: u64) -> Vec<IBig> {
        /// Each doubling makes the bounds of the sum at most eight times as wide.
        const LOST_BITS: usize = 3;
        // The sum of the powers 1 to n of the rate, and its power n, where n is the leading bits of `steps`.
        let precision = self.bits + LOST_BITS * (steps.bit_len() + 2);
        let rate = Interval::point(self.rate.clone(), self.bits).with_bits(precision);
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
        let sum = sum.with_bits(self.bits);
        assert!(sum.high() - sum.low() <= IBig::from(2), "the precision covers every doubling");
        self.states.iter().map(|[value, gain]| ((sum.low() * gain) >> self.bits) + value).collect()
    }
}
