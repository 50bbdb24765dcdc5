//! What one step from each state earns on average.

use std::collections::HashMap;

use num_traits::Zero;

use crate::number::Fraction;

/// Rewards repeat, so a state holds only a *code*: the place of its reward among the `values`.
#[derive(Clone, Debug)]
pub(crate) struct Earnings {
    /// The first is 0, and no other is.
    pub values: Vec<Fraction>,
    codes: Vec<u32>,
    known: HashMap<Fraction, u32>,
}

impl Earnings {
    /// None of so many states earns anything.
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

    /// Those of another chain, each of whose states earns what its `origin` here does, or nothing.
    pub fn taken_from(&self, origins: impl Iterator<Item = Option<usize>>) -> Self {
        let codes = origins.map(|origin| origin.map_or(0, |state| self.codes[state])).collect();
        Self { values: self.values.clone(), codes, known: self.known.clone() }
    }
}
