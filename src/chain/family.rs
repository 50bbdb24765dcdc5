//! Chains whose chances depend on `p`.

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

/// A chain for each `p` from 0 to 1, whose chances are [`Polynomial`]s and whose figures are [`Formula`]s.
///
/// One solve serves the mean and all ends. Its cost grows with about the cube of the states, and by
/// default a few hundred fit.
///
/// ```
/// use ladderchain::{Family, Polynomial};
///
/// // Tennis from deuce, for a server who wins each point with the chance p.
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
#[derive(Clone, Debug)]
pub struct Family<S> {
    states: Arc<[S]>,
    pub(crate) chain: Arc<Parametric>,
    solved: Arc<Memo<Quotients>>,
    budget: Budget,
}

impl<S: Clone + Eq + Hash + Debug> Family<S> {
    /// All states that `step` leads to from `start`, as for [`Chain::from_fn`].
    ///
    /// # Errors
    /// [`Error::FormulaSum`], [`Error::NegativeSomewhere`], [`Error::OutOfRange`] for a degree past 100,
    /// and [`Error::TooCostly`] past the default budget. [`within`](Self::within) sets another.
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

    /// Runs `make`, which calls [`from_fn`](Self::from_fn). The building is held to `budget`, which the family then keeps.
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

    /// Sets the budget of the questions that are asked from here on.
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    #[cfg(feature = "report")]
    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// All states.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// The chain at one value of `p`. Its ends are those that are absorbing for every `p`.
    ///
    /// # Errors
    /// [`Error::Parameter`] unless it is from 0 to 1, and those of the budget.
    pub fn at(&self, p: &Fraction) -> Result<Chain<S>> {
        check_parameter(p)?;
        let transitions = self.chain.at(p, &Meter::new(&self.budget, "building the chain"))?;
        Ok(Chain::from_parts(self.states.to_vec(), self.chain.start, transitions)
            .with_budget(&self.budget))
    }

    /// The mean number of steps until the piece is absorbed.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`], and those of [`absorption`](Self::absorption).
    pub fn mean(&self) -> Result<Formula> {
        let Quotients { mean, traps, .. } = self.solved()?;
        if !traps.is_empty() {
            return Err(Error::MayNeverEnd {
                traps: traps.iter().map(|&trap| format!("{:?}", self.states[trap])).collect(),
            });
        }
        Ok(Formula::new(mean, &self.budget))
    }

    /// For each absorbing state, the chance of ending there.
    ///
    /// # Errors
    /// [`Error::Undefined`] if a state is a trap at just some `p` between 0 and 1, and those of the budget.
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

/// Refuses rows that are not chances for every `p`. An empty row is absorbing.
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
