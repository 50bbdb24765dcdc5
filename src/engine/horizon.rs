//! The value of each state over a finite horizon, by backward iteration of `v = reward + discount P v`.

use std::sync::Arc;

use dashu_int::ops::{BitTest, DivEuclid};
use dashu_int::{IBig, UBig};

use crate::budget::{Meter, Work, integer_bytes, size_of_count};
use crate::error::Result;
use crate::model::{Earnings, Transitions};
use crate::number::{Fraction, lcm, longest_bits, power_bits};
use crate::proof::Interval;
use crate::proof::fixed_point::HorizonError;

pub(crate) struct Horizon {
    pub chain: Arc<Transitions>,
    pub steps: u64,
    /// The discount factor, which is positive. A reward is multiplied by it once for each earlier step.
    pub discount: Fraction,
    pub earnings: Arc<Earnings>,
    /// Marks the states that are worth 1 whenever they are reached, and are never left.
    pub is_goal: Vec<bool>,
}

impl Horizon {
    /// The exact values of the given states.
    pub fn exact(&self, states: &[usize], meter: &Meter) -> Result<Vec<Fraction>> {
        let (numer, denom) = self.discount.magnitudes();
        let totals = common_multiple(self.chain.totals.iter().cloned(), meter)?;
        let mut unit =
            common_multiple(self.earnings.values.iter().map(Fraction::denominator), meter)?;
        let base = &totals * denom;
        let bits = power_bits(&base.clone().max(&totals * &numer), size_of_count(self.steps))
            .saturating_add(unit.bit_len());
        let step = self.step_work(bits / 2, base.bit_len());
        let reducing = Work::gcd(bits) * states.len();
        meter.expect(
            step * size_of_count(self.steps) + reducing,
            integer_bytes(4 * self.chain.states(), bits),
        )?;
        let factors: Vec<UBig> =
            self.chain.totals.iter().map(|total| &totals / total * &numer).collect();
        let mut values = self.at_the_end(&unit);
        for _ in 0..self.steps {
            meter.spend(step)?;
            unit *= &base;
            values = self
                .step(&values, &unit, &self.rewards_in(&unit), |state, sum| sum * &factors[state]);
        }
        meter.spend(reducing)?;
        Ok(states
            .iter()
            .map(|&state| Fraction::reduced(values[state].clone(), unit.clone()))
            .collect())
    }

    /// Bounds on the values of some states, about `2^-bits` wide.
    pub fn certified(&self, states: &[usize], bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let (numer, denom) = self.discount.magnitudes();
        let steps = size_of_count(self.steps);
        let error = HorizonError::of(self.steps, &self.discount);
        let bits = bits.saturating_add(error.bits);
        let step = self.step_work(bits, longest_bits(&self.chain.totals) + denom.bit_len());
        meter
            .expect(step * steps, integer_bytes(4 * self.chain.states(), bits.saturating_mul(2)))?;
        let unit = UBig::ONE << bits;
        let rewards = self.rewards_in(&unit);
        let divisors: Vec<IBig> =
            self.chain.totals.iter().map(|total| (total * &denom).into()).collect();
        let mut values = self.at_the_end(&unit);
        for _ in 0..self.steps {
            meter.spend(step)?;
            values = self.step(&values, &unit, &rewards, |state, sum| {
                (sum * &numer).div_euclid(&divisors[state])
            });
        }
        Ok(states.iter().map(|&state| error.enclose(values[state].clone(), bits)).collect())
    }

    fn at_the_end(&self, unit: &UBig) -> Vec<IBig> {
        self.is_goal
            .iter()
            .map(|&is_goal| if is_goal { unit.clone().into() } else { IBig::ZERO })
            .collect()
    }

    /// The reward for each code, multiplied by `unit` and rounded down.
    fn rewards_in(&self, unit: &UBig) -> Vec<IBig> {
        let in_units = |reward: &Fraction| {
            let (numer, denom) = reward.parts();
            (numer * unit).div_euclid(IBig::from(denom))
        };
        self.earnings.values.iter().map(in_units).collect()
    }

    /// Computes the values one step before the `later` values. The function `discounted` turns a state's
    /// weighted sum of the `later` values into its present value.
    fn step(
        &self,
        later: &[IBig],
        unit: &UBig,
        rewards: &[IBig],
        discounted: impl Fn(usize, IBig) -> IBig,
    ) -> Vec<IBig> {
        let value = |state: usize| {
            if self.is_goal[state] {
                return unit.clone().into();
            }
            let sum = self.chain.weights.row(state).map(|(to, weight)| &later[to] * weight).sum();
            discounted(state, sum) + &rewards[self.earnings.code(state)]
        };
        (0..later.len()).map(value).collect()
    }

    fn step_work(&self, bits: usize, factor_bits: usize) -> Work {
        let terms =
            self.chain.weights.entries() + 3 * self.chain.states() + self.earnings.values.len();
        let is_inline = bits.saturating_add(factor_bits) < u128::BITS as usize;
        Work::product(bits, factor_bits) * terms / if is_inline { 4 } else { 1 }
    }
}

fn common_multiple(numbers: impl Iterator<Item = UBig>, meter: &Meter) -> Result<UBig> {
    let mut common = UBig::ONE;
    for number in numbers {
        meter.spend(Work::product(common.bit_len(), number.bit_len()) * 2)?;
        common = lcm(&common, &number);
    }
    Ok(common)
}
