//! The expected reward of one step from each state of a chain, or from each option of a decision process.

use dashu_int::IBig;
use dashu_int::UBig;
use dashu_int::ops::BitTest;
use foldhash::HashMap;
use num_traits::Zero;

use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::number::{Fraction, lcm};

/// A reward for each state. Rewards often repeat, so a state stores only a *code*: the index of its reward in
/// `values`.
#[derive(Clone, Debug)]
pub(crate) struct Earnings {
    /// The distinct rewards. The first is 0, and no other is 0.
    pub values: Vec<Fraction>,
    codes: Vec<u32>,
    /// The code of each reward, by its numerator and denominator, which are quicker to hash than the fraction.
    known: HashMap<(IBig, UBig), u32>,
}

impl Earnings {
    /// Creates a reward of 0 for each of `states` states.
    pub fn none(states: usize) -> Self {
        Self {
            values: vec![Fraction::zero()],
            codes: vec![0; states],
            known: HashMap::from_iter([((IBig::ZERO, UBig::ONE), 0)]),
        }
    }

    pub fn add(&mut self, state: usize, mut reward: Fraction) {
        if self.earns(state) {
            reward += self.of(state);
        }
        self.codes[state] = self.code_for(reward);
    }

    /// Creates a reward of 1 for each of `states` states.
    pub fn ones(states: usize) -> Self {
        let mut earnings = Self::none(0);
        earnings.codes = vec![earnings.code_for(1.into()); states];
        earnings
    }

    /// The code of a reward, which is added to the `values` if it is new.
    pub fn code_for(&mut self, reward: Fraction) -> u32 {
        *self.known.entry(reward.parts()).or_insert_with(|| {
            self.values.push(reward);
            self.values.len() as u32 - 1
        })
    }

    /// Adds a state that earns the reward with this code.
    pub fn push_code(&mut self, code: u32) {
        self.codes.push(code);
    }

    pub fn codes(&self) -> &[u32] {
        &self.codes
    }

    pub fn has_negative(&self) -> bool {
        self.values.iter().any(Fraction::is_negative)
    }

    /// Every reward is less than 2 to this power in absolute value.
    pub fn whole_bits(&self) -> usize {
        let bits =
            |reward: &Fraction| (reward.numer().bits() + 1).saturating_sub(reward.denom().bits());
        self.values.iter().map(bits).fold(0, u64::max) as usize
    }

    pub fn common_denominator(&self, meter: &Meter) -> Result<UBig> {
        let mut common = UBig::ONE;
        for reward in &self.values {
            meter.spend(Work::product(common.bit_len(), reward.bits()) * 2)?;
            common = lcm(&common, &reward.denominator());
        }
        Ok(common)
    }

    /// Adds a state, which earns nothing yet.
    pub fn push_state(&mut self) {
        self.codes.push(0);
    }

    #[inline]
    pub fn code(&self, state: usize) -> usize {
        self.codes[state] as usize
    }

    pub fn earns(&self, state: usize) -> bool {
        self.codes[state] != 0
    }

    pub fn of(&self, state: usize) -> &Fraction {
        &self.values[self.code(state)]
    }

    /// The same rewards for a chain with one more state, which is the last and earns nothing.
    pub fn with_sink(&self) -> Self {
        let mut earnings = self.clone();
        earnings.push_state();
        earnings
    }

    /// The rewards for another chain. Each state of that chain gets the reward of its entry in `origins`,
    /// which is a state of this chain, or 0 if the entry is `None`.
    pub fn taken_from(&self, origins: impl Iterator<Item = Option<usize>>) -> Self {
        let codes = origins.map(|origin| origin.map_or(0, |state| self.codes[state])).collect();
        Self { values: self.values.clone(), codes, known: self.known.clone() }
    }
}
