//! Parametric chains, whose transition probabilities depend on a parameter `p`.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::Chain;
use super::build::{present_budget, within};
use super::formula::Formula;
use crate::budget::{Budget, Meter, integer_bytes};
use crate::engine::formulas::{Quotients, solve};
use crate::error::{Error, Result};
use crate::model::{EXPLORED_STEP, Numbering, Parametric};
use crate::number::Fraction;
use crate::polynomial::{Polynomial, check_parameter};
use crate::threads::Memo;

/// A parametric Markov chain, whose transition probabilities are [`Polynomial`]s in one parameter `p` from 0 to 1.
///
/// Its results are [`Formula`]s, which are rational functions of `p`. One solve gives both the expected time to
/// absorption and all absorption probabilities. The cost grows roughly with the cube of the number of states, and the
/// default budget allows a few hundred states.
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
    /// - [`Error::NegativeSomewhere`] if a probability is negative for some `p` from 0 to 1.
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
        check_rows(&found.states, &rows, &meter)?;
        Ok(Self::from_parts(found.states, Parametric::new(rows, 0)).with_budget(&budget))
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

    pub(crate) fn from_parts(states: Vec<S>, chain: Parametric) -> Self {
        Self {
            states: states.into(),
            chain: chain.into(),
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

    /// The ordinary [`Chain`] at one value of `p`. Only the states that are absorbing for every `p` count as
    /// absorbing in it.
    ///
    /// # Errors
    /// Returns [`Error::Parameter`] unless `0 <= p <= 1`, and [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "instantiate")]
    pub fn at(&self, p: &Fraction) -> Result<Chain<S>> {
        check_parameter(p)?;
        let transitions = self.chain.at(p, &Meter::new(&self.budget, "building the chain"))?;
        Ok(Chain::from_parts(self.states.to_vec(), self.chain.start, transitions)
            .with_budget(&self.budget))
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
        Ok(Formula::new(mean, &self.budget))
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
            .map(|(end, chance)| (self.states[*end].clone(), Formula::new(chance, &self.budget)))
            .collect())
    }

    fn solved(&self) -> Result<&Quotients> {
        self.solved.get_or_try(|| solve(&self.chain, &Meter::new(&self.budget, "the formula")))
    }
}

/// Checks that each row is a probability distribution for every `p` from 0 to 1. An empty row is accepted, and means
/// that its state is absorbing.
pub(crate) fn check_rows<S: Debug>(
    states: &[S],
    rows: &[Vec<(usize, Polynomial)>],
    meter: &Meter,
) -> Result<()> {
    let mut checked = HashSet::new();
    for (state, row) in states.iter().zip(rows).filter(|(_, row)| !row.is_empty()) {
        for (next, chance) in row.iter().filter(|(_, chance)| checked.insert(chance)) {
            chance.check_chance(
                || format!("the step from {state:?} to {:?}", states[*next]),
                meter,
            )?;
        }
        row.iter()
            .map(|(_, chance)| chance)
            .sum::<Polynomial>()
            .check_sum(|| format!("the steps from {state:?}"))?;
    }
    Ok(())
}
