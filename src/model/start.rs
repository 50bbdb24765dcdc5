//! The start of a chain, which is one state or a probability distribution over the states.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::UBig;

use super::rows::over_own_sum;
use crate::number::Fraction;
use crate::proof::Interval;

/// The distribution of a chain at step 0, as integer weights over their total.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Start {
    /// The states with a positive weight, in increasing order. There is at least one.
    weights: Arc<[(usize, UBig)]>,
    total: UBig,
    /// Whether the start was named as one state. The time to reach a target is then a return time if that
    /// state is a target, whereas the part of a distribution that lies in a target takes no step.
    is_named_state: bool,
}

impl Start {
    pub fn at(state: usize) -> Self {
        Self { weights: [(state, UBig::ONE)].into(), total: UBig::ONE, is_named_state: true }
    }

    /// The distribution with these positive weights, which add up where a state is repeated.
    pub fn weighted(weights: impl IntoIterator<Item = (usize, UBig)>) -> Self {
        let mut merged: BTreeMap<usize, UBig> = BTreeMap::new();
        for (state, weight) in weights {
            *merged.entry(state).or_default() += weight;
        }
        let mut weights: Vec<(usize, UBig)> = merged.into_iter().collect();
        let total = over_own_sum(&mut weights);
        Self { weights: weights.into(), total, is_named_state: false }
    }

    /// The same distribution over other numbers of the states. Several states may get the same number.
    pub fn renumbered(&self, number: impl Fn(usize) -> usize) -> Self {
        Self::weighted(self.weights.iter().map(|(state, weight)| (number(*state), weight.clone())))
    }

    /// The start state, unless the start is a distribution.
    pub fn state(&self) -> Option<usize> {
        self.is_named_state.then(|| self.first())
    }

    /// The lowest state in which the chain can start.
    pub fn first(&self) -> usize {
        self.weights[0].0
    }

    pub fn states(&self) -> impl Iterator<Item = usize> + Clone {
        self.weights.iter().map(|&(state, _)| state)
    }

    pub fn weights(&self) -> &[(usize, UBig)] {
        &self.weights
    }

    pub fn total(&self) -> &UBig {
        &self.total
    }

    pub fn probabilities(&self) -> impl Iterator<Item = (usize, Fraction)> {
        let probability = |weight: &UBig| Fraction::reduced(weight.clone(), self.total.clone());
        self.weights.iter().map(move |(state, weight)| (*state, probability(weight)))
    }

    /// The reciprocal of the total.
    pub fn unit(&self) -> Fraction {
        Fraction::coprime(1, self.total.clone())
    }

    /// The expected value of `values`, which has an entry for each of the [`states`](Self::states).
    pub fn average(&self, values: impl IntoIterator<Item = Fraction>) -> Fraction {
        let mut values = values.into_iter();
        if self.total.is_one() {
            return values.next().expect("each state has a value");
        }
        self.probabilities().zip(values).map(|((_, probability), value)| probability * value).sum()
    }

    /// Bounds on the expected value of `values`, which has an entry for each of the [`states`](Self::states).
    /// The division by the total widens them by less than `2^-bits`.
    pub fn enclose(&self, values: impl IntoIterator<Item = Interval>, bits: usize) -> Interval {
        let mut values = values.into_iter();
        if self.total.is_one() {
            return values.next().expect("each state has a value");
        }
        let mut sum = Interval::integer(0, bits + 2);
        for ((_, weight), value) in self.weights.iter().zip(values) {
            sum += &(&value * &Interval::point(weight.clone(), 0));
        }
        sum.scaled(&self.unit())
    }
}
