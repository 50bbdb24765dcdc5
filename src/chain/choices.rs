//! Markov decision processes and stochastic games.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use dashu_int::UBig;
use num_traits::Zero;

use super::build::{checked_chance, present_budget, row_total, step_bytes, within};
use super::{Key, Names, Targets, keys};
use crate::budget::{Budget, Meter};
use crate::error::{Error, Result};
use crate::model::{Decisions, DecisionsBuilder, Start, over_common_denominator};
use crate::number::{Fraction, Number};

/// The code of the option with which a state that has no action stays where it is.
pub(crate) const NO_ACTION: u32 = u32::MAX;

/// A Markov decision process (MDP) with states of type `S` and actions of type `A`.
///
/// In each state a player chooses an action, which determines the probabilities of the next state.
/// [`probability`](Self::probability), [`steps`](Self::steps) and [`action_rewards`](Self::action_rewards) each give an
/// [`Objective`](crate::Objective), whose least or greatest value is an [`Optimum`](crate::Optimum). [`fastest`](Self::fastest) and
/// [`likeliest`](Self::likeliest) are shorthands for the two commonest optimal policies.
///
/// ```
/// use ladderchain::Choices;
///
/// let journey = Choices::from_fn("start", |&place| match place {
///     "start" => vec![
///         ("short cut", vec![("home", 0.99), ("pit", 0.01)]),
///         ("road", vec![("home", 0.2), ("start", 0.8)]),
///     ],
///     _ => vec![],
/// })?;
/// let best = journey.fastest("home")?;
/// assert_eq!(best.choice("start")?, Some(&"road"));
/// assert_eq!(best.chain().length().mean()?.to_string(), "5");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "Markov decision process")]
#[doc(alias = "MDP")]
#[doc(alias = "stochastic game")]
#[derive(Debug)]
pub struct Choices<S, A> {
    pub(crate) states: Arc<Names<S>>,
    actions: Arc<[A]>,
    /// The index in `actions` of each option's action, or `NO_ACTION`.
    action_codes: Arc<[u32]>,
    pub(crate) decisions: Arc<Decisions>,
    pub(crate) start: Start,
    pub(crate) budget: Budget,
}

impl<S, A> Clone for Choices<S, A> {
    fn clone(&self) -> Self {
        self.with_names(Arc::clone(&self.states), Arc::clone(&self.actions))
    }
}

impl<S: Clone + Eq + Hash + Debug, A: Debug> Choices<S, A> {
    /// Builds a Markov decision process by exploring every state that can be reached from `start`.
    ///
    /// `actions` returns the actions available in a state. Each action comes with its next states and their
    /// probabilities, as in [`Chain::from_fn`](crate::Chain::from_fn). The process stops in a state that has no action.
    ///
    /// # Errors
    /// Returns [`Error::RowSum`] if the probabilities of an action do not sum to 1. An invalid probability or an
    /// exhausted budget gives the same errors as in [`Chain::from_fn`](crate::Chain::from_fn). Use [`within`](Self::within) to set a budget
    /// other than the default.
    pub fn from_fn<N: Number, Steps, Actions>(
        start: S,
        mut actions: impl FnMut(&S) -> Actions,
    ) -> Result<Self>
    where
        Steps: IntoIterator<Item = (S, N)>,
        Actions: IntoIterator<Item = (A, Steps)>,
    {
        let budget = present_budget();
        let meter = Meter::new(&budget, "building the decision process");
        let mut builder = DecisionsBuilder::new([start], &meter)?;
        let mut all_actions = Vec::new();
        let mut action_codes = Vec::new();
        let mut chances = Vec::new();
        let mut weights = Vec::new();
        while let Some(state) = builder.next_state() {
            let earlier_options = action_codes.len();
            for (action, steps) in actions(&state) {
                add_positive_chances(&state, steps, &mut chances, &meter)?;
                let total = over_common_denominator(&mut chances, &mut weights, &meter)?;
                let total = row_total::<N, S>(&state, &mut weights, total);
                let sum: UBig = weights.iter().map(|(_, weight)| weight).sum();
                if sum != total {
                    let state = format!("{state:?} under {action:?}");
                    let sum = Fraction::reduced(sum, total).into();
                    return Err(Error::RowSum { state, sum, rows: 1, transposed: false });
                }
                builder.offer(weights.drain(..), total)?;
                action_codes.push(all_actions.len() as u32);
                all_actions.push(action);
            }
            if action_codes.len() == earlier_options {
                builder.offer_to_stay()?;
                action_codes.push(NO_ACTION);
            }
        }
        let (states, decisions) = builder.finish()?;
        Ok(Self::from_parts(states.into(), all_actions, action_codes, decisions)
            .with_budget(&budget))
    }

    pub(crate) fn from_parts(
        states: Names<S>,
        actions: Vec<A>,
        action_codes: Vec<u32>,
        decisions: Decisions,
    ) -> Self {
        Self {
            states: states.into(),
            actions: actions.into(),
            action_codes: action_codes.into(),
            budget: Budget::new().about(decisions.rows.bytes),
            decisions: decisions.into(),
            start: Start::at(0),
        }
    }

    /// Builds a Markov decision process under `budget` instead of the default budget.
    ///
    /// `make` should call [`from_fn`](Self::from_fn). The budget limits the construction, and the result keeps it for
    /// later computations.
    ///
    /// # Errors
    /// Returns the error that `make` returns.
    pub fn within(budget: &Budget, make: impl FnOnce() -> Result<Self>) -> Result<Self> {
        within(budget, make)
    }

    /// Sets the budget for optimal values and policies, and for computations on the resulting chain.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.in_place_of(&self.budget), ..self }
    }

    /// Returns this process with `state` as its start state. The transitions are shared, not copied.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`] if the process has no such state.
    pub fn starting_at<K: Key<S> + ?Sized>(&self, state: &K) -> Result<Self> {
        Ok(Self { start: Start::at(keys::position(self.states(), state)?), ..self.clone() })
    }

    pub(super) fn marks<Form>(&self, targets: impl Targets<S, Form>) -> Result<Vec<bool>> {
        let marks = targets.marks(self.states());
        marks.unknown.map_or(Ok(marks.is_target), Err)
    }
}

impl<S, A> Choices<S, A> {
    /// All states, in the order in which they were found.
    pub fn states(&self) -> &[S] {
        self.states.all()
    }

    /// The action of an option, unless its state has none.
    pub(crate) fn action(&self, option: usize) -> Option<&A> {
        self.actions.get(self.action_codes[option] as usize)
    }

    #[cfg(feature = "files")]
    pub(crate) fn actions(&self) -> &[A] {
        &self.actions
    }

    /// The same process with other names for its states and its actions.
    pub(crate) fn with_names<T, B>(
        &self,
        states: Arc<Names<T>>,
        actions: Arc<[B]>,
    ) -> Choices<T, B> {
        Choices {
            states,
            actions,
            action_codes: Arc::clone(&self.action_codes),
            decisions: Arc::clone(&self.decisions),
            start: self.start.clone(),
            budget: self.budget.clone(),
        }
    }
}

/// Appends the transitions out of `state` to `chances`, apart from those whose probability is 0.
fn add_positive_chances<S: Debug, N: Number>(
    state: &S,
    steps: impl IntoIterator<Item = (S, N)>,
    chances: &mut Vec<(S, Fraction)>,
    meter: &Meter,
) -> Result<()> {
    let mut bytes = 0;
    for (next, number) in steps {
        let chance = checked_chance(state, &next, number, meter)?;
        bytes += step_bytes::<S>(&chance);
        meter.room_for(bytes)?;
        if !chance.is_zero() {
            chances.push((next, chance));
        }
    }
    Ok(())
}
