//! A start distribution, in place of a single start state.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use dashu_int::UBig;
use num_traits::Zero;

use super::Chain;
use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::model::{Start, is_rounding, over_common_denominator};
use crate::number::{Fraction, Number};

/// Whether the numbers of a start distribution are probabilities or weights.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shares {
    /// They must sum to 1.
    Exact,
    /// They came from floats, and must sum to 1 apart from their rounding.
    Rounded,
    /// They are divided by their sum.
    Weights,
}

/// # A start distribution
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// Returns the same chain with a start distribution, which gives the probability of each state at step 0.
    ///
    /// Every result is then for that distribution. The part of it that lies in an absorbing state or a target takes
    /// no step. A state that is not listed has the probability 0, and the probabilities of a repeated state add up.
    ///
    /// # Errors
    /// Returns [`Error::StartSum`] unless the probabilities sum to 1, [`Error::NegativeChance`] if one is negative,
    /// and [`Error::UnknownState`] for a state that the chain does not have. A chain from
    /// [`from_fn`](Self::from_fn) has only the states that its first start leads to.
    ///
    /// ```
    /// use ladderchain::Chain;
    ///
    /// let years = [("well", "well", 0.9), ("well", "ill", 0.1), ("ill", "ill", 0.8), ("ill", "dead", 0.2)];
    /// let cohort = Chain::from_edges("well", years)?.with_start_distribution([("well", 0.9), ("ill", 0.1)])?;
    /// assert_eq!(cohort.length().mean()?.to_string(), "14");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "initial distribution")]
    pub fn with_start_distribution<N: Number>(
        &self,
        probabilities: impl IntoIterator<Item = (S, N)>,
    ) -> Result<Self> {
        self.with_shares(probabilities, if N::IS_FLOAT { Shares::Rounded } else { Shares::Exact })
    }

    /// Returns the same chain with a [start distribution](Self::with_start_distribution) in proportion to these
    /// weights, such as the head counts of a cohort.
    ///
    /// # Errors
    /// Returns [`Error::StartSum`] if all weights are 0, [`Error::NegativeChance`] if one is negative, and
    /// [`Error::UnknownState`] for a state that the chain does not have.
    pub fn with_start_weights<N: Number>(
        &self,
        weights: impl IntoIterator<Item = (S, N)>,
    ) -> Result<Self> {
        self.with_shares(weights, Shares::Weights)
    }

    /// Each state in which the chain can start, in order, with its probability.
    pub fn start_distribution(&self) -> Vec<(S, Fraction)> {
        self.with_names(self.process.start.probabilities().collect())
    }

    fn with_shares<N: Number>(
        &self,
        shares: impl IntoIterator<Item = (S, N)>,
        kind: Shares,
    ) -> Result<Self> {
        // If a state is listed twice, as the start of a return time is, its first place counts.
        let places: HashMap<&S, usize> =
            self.states().iter().enumerate().rev().map(|(place, state)| (state, place)).collect();
        let mut numbered = Vec::new();
        for (state, share) in shares {
            let place = places.get(&state).ok_or_else(|| super::keys::unknown(&state))?;
            numbered.push((*place, share.into_fraction()?));
        }
        let name = |state: usize| format!("{:?}", self.states.get(state));
        Ok(self.with_start(start_of(numbered, kind, &name, &self.meter("the start distribution"))?))
    }
}

/// Checks the `shares` of some numbered states, and makes a start distribution of them.
pub(crate) fn start_of(
    mut shares: Vec<(usize, Fraction)>,
    kind: Shares,
    name: &dyn Fn(usize) -> String,
    meter: &Meter,
) -> Result<Start> {
    if let Some((state, share)) = shares.iter().find(|(_, share)| share.is_negative()) {
        return Err(Error::NegativeChance {
            of: format!("the start state {}", name(*state)),
            chance: share.clone().into(),
        });
    }
    shares.retain(|(_, share)| !share.is_zero());
    let mut weights = Vec::new();
    let total = over_common_denominator(&mut shares, &mut weights, meter)?;
    let sum: UBig = weights.iter().map(|(_, weight)| weight).sum();
    let is_valid = match kind {
        _ if sum == total => true,
        Shares::Exact => false,
        Shares::Rounded => is_rounding(&usize::MAX, &weights, &total),
        Shares::Weights => !sum.is_zero(),
    };
    if !is_valid {
        return Err(Error::StartSum { sum: Fraction::reduced(sum, total).into() });
    }
    Ok(Start::weighted(weights))
}
