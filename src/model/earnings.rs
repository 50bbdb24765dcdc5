//! The expected reward of one step from each state.

use std::collections::HashMap;

use num_traits::Zero;

use crate::number::Fraction;

/// A reward for each state. Rewards often repeat, so a state stores only a *code*: the index of its reward in
/// `values`.
#[derive(Clone, Debug)]
pub(crate) struct Earnings {
    /// The distinct rewards. The first is 0, and no other is 0.
    pub values: Vec<Fraction>,
    codes: Vec<u32>,
    known: HashMap<Fraction, u32>,
}

impl Earnings {
    /// Creates a reward of 0 for each of `states` states.
    pub fn none(states: usize) -> Self {
        Self {
            values: vec![Fraction::zero()],
            codes: vec![0; states],
            known: HashMap::from([(Fraction::zero(), 0)]),
        }
    }

    pub fn add(&mut self, state: usize, mut reward: Fraction) {
        if self.earns(state) {
            reward += self.of(state);
        }
        self.codes[state] = *self.known.entry(reward).or_insert_with_key(|reward| {
            self.values.push(reward.clone());
            self.values.len() as u32 - 1
        });
    }

    /// Adds a state, which earns nothing yet.
    #[cfg(feature = "files")]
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

    /// The rewards for another chain. Each state of that chain gets the reward of its entry in `origins`,
    /// which is a state of this chain, or 0 if the entry is `None`.
    pub fn taken_from(&self, origins: impl Iterator<Item = Option<usize>>) -> Self {
        let codes = origins.map(|origin| origin.map_or(0, |state| self.codes[state])).collect();
        Self { values: self.values.clone(), codes, known: self.known.clone() }
    }
}
