//! Theorem 17: a vector bounds the optimal values of a decision process if it satisfies Bellman's equation as a strict
//! inequality.
//!
//! The *worth* of an option is its reward plus the expected value of the next state. Its *advantage* is its worth
//! minus the value of the state where it is played.

use dashu_int::{IBig, UBig};

use super::residual::Integers;
use super::scaled::Scaled;
use crate::graph::Sparse;

/// Which side of the optimal values a vector lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Lower,
    Upper,
}

impl Side {
    /// Whether the advantages of a state's options satisfy this side's inequality. Only their signs matter, and an
    /// advantage that has been rounded to 0 never satisfies it.
    #[inline]
    pub fn holds(self, maximizes: bool, advantages: &[f64]) -> bool {
        let is_strict = |&advantage: &f64| match self {
            Self::Lower => advantage > 0.0,
            Self::Upper => advantage < 0.0,
        };
        if maximizes == (self == Self::Upper) {
            advantages.iter().all(is_strict)
        } else {
            advantages.iter().any(is_strict)
        }
    }
}

/// The rows of a decision process, prepared for computing advantages exactly.
pub struct Advantages<'a> {
    weights: &'a Sparse,
    totals: &'a [UBig],
    /// The index in `rewards` of each option's reward. It is empty if no option earns anything.
    codes: &'a [u32],
    rewards: Integers,
    values: &'a Integers,
    /// The dictionary of weights as machine words, if no advantage can overflow an `i128`.
    words: Option<Vec<i64>>,
}

impl<'a> Advantages<'a> {
    /// The `rewards` and the `values` must be in the same units, and each row's weights must sum to its total, which
    /// has at most `total_bits` bits.
    pub fn new(
        weights: &'a Sparse,
        totals: &'a [UBig],
        total_bits: usize,
        codes: &'a [u32],
        rewards: Integers,
        values: &'a Integers,
    ) -> Self {
        /// The bits kept free because an advantage is a signed sum of three terms, and must be less than `2^126`.
        const SPARE_BITS: usize = 4;
        let bits = values.bits().max(rewards.bits()) + total_bits + SPARE_BITS;
        let is_short = bits <= i128::BITS as usize && total_bits < i64::BITS as usize;
        let words = if is_short { weights.short_dictionary() } else { None };
        Self { weights, totals, codes, rewards, values, words }
    }

    /// Whether the advantages are computed in machine words.
    pub fn is_short(&self) -> bool {
        self.words.is_some()
    }

    /// The advantage of an option in `state`, multiplied by the total of the option's row.
    #[inline]
    pub fn of(&self, option: usize, state: usize) -> IBig {
        self.short(option, state).map_or_else(|| self.long(option, state), IBig::from)
    }

    /// The same number in floats. Its sign is exact.
    #[inline(always)]
    pub fn rounded(&self, option: usize, state: usize) -> Scaled {
        self.short(option, state)
            .map_or_else(|| Scaled::of_signed(&self.long(option, state)), Scaled::of_short)
    }

    #[inline]
    fn code(&self, option: usize) -> usize {
        self.codes.get(option).map_or(0, |&code| code as usize)
    }

    #[inline(always)]
    fn short(&self, option: usize, state: usize) -> Option<i128> {
        let (Some(words), Integers::Short(values), Integers::Short(rewards)) =
            (&self.words, self.values, &self.rewards)
        else {
            return None;
        };
        let base = rewards[self.code(option)] - values[state];
        let term =
            |(to, code): (usize, usize)| i128::from(words[code] as u64) * (base + values[to]);
        Some(self.weights.coded_row(option).map(term).sum())
    }

    fn long(&self, option: usize, state: usize) -> IBig {
        let code = self.code(option);
        let base = &*self.rewards.entry(code) - &*self.values.entry(state);
        let onward = self.weights.row(option).map(|(to, weight)| &*self.values.entry(to) * weight);
        base * &self.totals[option] + onward.sum::<IBig>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chooser_needs_one_strict_option_on_its_own_side_and_all_on_the_other() {
        assert!(Side::Lower.holds(true, &[-1.0, 1.0]) && !Side::Upper.holds(true, &[-1.0, 1.0]));
        assert!(Side::Upper.holds(false, &[-1.0, 1.0]) && !Side::Lower.holds(false, &[-1.0, 1.0]));
        for side in [Side::Lower, Side::Upper] {
            assert!(!side.holds(true, &[0.0]) && !side.holds(false, &[f64::NAN]));
        }
    }
}
