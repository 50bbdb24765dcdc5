//! Parametric chains, whose transition probabilities depend on a parameter `p`.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::Chain;
use super::build::checked_chance;
use super::build::{present_budget, within};
use super::formula::Formula;
use super::formula::ends_of;
use crate::budget::{Budget, Meter, integer_bytes};
use crate::engine::formulas::{Quotients, solve};
use crate::engine::valid_range::ValidRange;
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::model::Start;
use crate::model::{EXPLORED_STEP, Numbering, Parametric};
use crate::number::Fraction;
use crate::polynomial::{Polynomial, check_parameter};
use crate::threads::Memo;

/// A parametric Markov chain, whose transition probabilities are [`Polynomial`]s in one parameter `p` from 0 to 1.
///
/// Its results are [`Formula`]s, which are rational functions of `p`. One solve gives both the expected time to
/// absorption and all absorption probabilities. The cost grows roughly with the cube of the number of states, and the
/// default budget allows a few hundred states. It allows thousands if no cycle passes through more than a dozen.
///
/// ```
/// use ladderchain::{Family, Polynomial};
///
/// // Tennis from deuce, for a server who wins each point with probability p.
/// let p = Polynomial::p();
/// let tennis = Family::from_fn(0, |&lead: &i32| match lead.abs() {
///     2 => vec![],
///     _ => vec![(lead + 1, p.clone()), (lead - 1, 1 - &p)],
/// })?;
/// assert_eq!(tennis.mean()?.to_string(), "2/(1 - 2p + 2p^2)");
/// assert_eq!(format!("{:?}", tennis.absorption()?[0]), "(2, p^2/(1 - 2p + 2p^2))");
/// assert_eq!(tennis.at(&"0.6".parse()?)?.reach_chance(&2)?.to_string(), "9/13");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "parametric chain")]
#[doc(alias = "parametric Markov chain")]
#[doc(alias = "pDTMC")]
#[derive(Clone, Debug)]
pub struct Family<S> {
    states: Arc<[S]>,
    pub(crate) chain: Arc<Parametric>,
    pub(crate) range: ValidRange,
    solved: Arc<Memo<Quotients>>,
    budget: Budget,
}

impl<S: Clone + Eq + Hash + Debug> Family<S> {
    /// Builds a parametric chain by exploring every state that can be reached from `start`.
    ///
    /// `step` returns the next states of a state, each with its probability as a polynomial in `p`. If it returns an
    /// empty list, the state is absorbing.
    ///
    /// # Errors
    /// - [`Error::FormulaSum`] unless the probabilities out of each state sum to 1 for every `p`.
    /// - [`Error::NoValidRange`] unless the values of `p` at which no probability is negative form one interval.
    /// - [`Error::OutOfRange`] if a polynomial's degree is greater than 100.
    /// - [`Error::TooCostly`] if the budget runs out. Use [`within`](Self::within) to set a budget other than the
    ///   default.
    pub fn from_fn<P: Into<Polynomial>, I: IntoIterator<Item = (S, P)>>(
        start: S,
        mut step: impl FnMut(&S) -> I,
    ) -> Result<Self> {
        let budget = present_budget();
        let meter = Meter::new(&budget, "building the chain");
        let mut found = Numbering::new([start]);
        let mut rows = Vec::new();
        while let Some(state) = found.states.get(rows.len()).cloned() {
            let mut row = Vec::new();
            for (next, chance) in step(&state) {
                let chance: Polynomial = chance.into();
                meter.spend(EXPLORED_STEP * 4)?;
                meter.reserve(
                    integer_bytes(chance.degree() + 20, chance.numer.bits())
                        + 4 * size_of::<S>() as u64,
                )?;
                row.push((found.number(next), chance));
            }
            rows.push(row);
        }
        let range = check_rows(&found.states, &rows, &meter)?;
        Ok(Self::from_parts(found.states, Parametric::new(rows, Start::at(0)), range)
            .with_budget(&budget))
    }

    /// Builds a parametric chain under `budget` instead of the default budget.
    ///
    /// `make` should call [`from_fn`](Self::from_fn). The budget limits the construction, and the result keeps it for
    /// later computations.
    ///
    /// # Errors
    /// Returns the error that `make` returns.
    pub fn within(budget: &Budget, make: impl FnOnce() -> Result<Self>) -> Result<Self> {
        within(budget, make)
    }

    pub(crate) fn from_parts(states: Vec<S>, chain: Parametric, range: ValidRange) -> Self {
        Self {
            states: states.into(),
            chain: chain.into(),
            range,
            solved: Arc::default(),
            budget: Budget::new(),
        }
    }

    /// Sets the budget for the computations that are requested after this call.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    #[cfg(feature = "report")]
    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// All states of the chain.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// The least and the greatest `p` from 0 to 1 at which no probability is negative. Either may be irrational.
    pub fn range(&self) -> [Figure; 2] {
        ends_of(&self.range, &self.budget)
    }

    /// The ordinary [`Chain`] at one value of `p`. Only the states that are absorbing for every `p` count as
    /// absorbing in it.
    ///
    /// # Errors
    /// Returns [`Error::Parameter`] unless `0 <= p <= 1`, [`Error::NegativeChance`] if a probability is negative at
    /// that `p`, and [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "instantiate")]
    pub fn at(&self, p: &Fraction) -> Result<Chain<S>> {
        check_parameter(p)?;
        let meter = Meter::new(&self.budget, "building the chain");
        if !self.range.is_whole() {
            for (state, row) in self.states.iter().zip(&self.chain.rows) {
                for (&next, chance) in row {
                    meter.spend(chance.numer.work_at(p))?;
                    checked_chance(state, &self.states[next], chance.at(p), &meter)?;
                }
            }
        }
        let chain = Chain::from_parts(self.states.to_vec(), 0, self.chain.at(p, &meter)?);
        Ok(chain.with_start(self.chain.start.clone()).with_budget(&self.budget))
    }

    /// The expected number of steps until absorption, as a rational function of `p`.
    ///
    /// # Errors
    /// - [`Error::MayNeverEnd`] if the chain may never be absorbed.
    /// - [`Error::Undefined`] if no single formula holds, as explained under [`absorption`](Self::absorption).
    /// - [`Error::TooCostly`] if the budget runs out.
    pub fn mean(&self) -> Result<Formula> {
        let Quotients { mean, traps, .. } = self.solved()?;
        if !traps.is_empty() {
            return Err(Error::MayNeverEnd {
                traps: traps.iter().map(|&trap| format!("{:?}", self.states[trap])).collect(),
            });
        }
        Ok(Formula::new(mean, &self.range, &self.budget))
    }

    /// The absorption probabilities: for each absorbing state, the probability of ending there, as a rational
    /// function of `p`.
    ///
    /// # Errors
    /// - [`Error::Undefined`] if a state is a trap (it cannot reach an absorbing state) for only some values of `p`
    ///   strictly between 0 and 1. No single formula then holds.
    /// - [`Error::TooCostly`] if the budget runs out.
    pub fn absorption(&self) -> Result<Vec<(S, Formula)>> {
        Ok(self
            .solved()?
            .ends
            .iter()
            .map(|(end, chance)| {
                (self.states[*end].clone(), Formula::new(chance, &self.range, &self.budget))
            })
            .collect())
    }

    fn solved(&self) -> Result<&Quotients> {
        self.solved.get_or_try(|| {
            solve(&self.chain, &self.range, &Meter::new(&self.budget, "the formula"))
        })
    }
}

/// Checks that each row sums to 1 for every `p`, and returns the range of `p` on which no probability is negative.
pub(crate) fn check_rows<S: Debug>(
    states: &[S],
    rows: &[Vec<(usize, Polynomial)>],
    meter: &Meter,
) -> Result<ValidRange> {
    for (state, row) in states.iter().zip(rows).filter(|(_, row)| !row.is_empty()) {
        for (next, chance) in row.iter().filter(|(_, chance)| chance.degree() == 0) {
            checked_chance(state, &states[*next], chance.at(&0.into()), meter)?;
        }
        let sum: Polynomial = row.iter().map(|(_, chance)| chance).sum();
        sum.check_sum(|| format!("the steps from {state:?}"))?;
    }
    let mut seen = HashSet::new();
    let chances = rows.iter().flatten().map(|(_, chance)| chance);
    ValidRange::of(chances.filter(|chance| seen.insert(*chance)), meter)
}
