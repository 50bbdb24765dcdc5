//! Markov decision processes and stochastic games, and their optimal policies.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use dashu_int::UBig;
use num_traits::Zero;

use super::build::{checked_chance, present_budget, row_total, step_bytes, within};
use super::{Chain, Key, Targets, keys};
use crate::budget::{Budget, Meter};
use crate::engine::choices::{Aim, Goal, chain_under, solve};
use crate::error::{Error, Result};
use crate::model::Start;
use crate::model::{Decisions, DecisionsBuilder, over_common_denominator};
use crate::number::{Fraction, Number};

/// A Markov decision process (MDP) with states of type `S` and actions of type `A`.
///
/// In each state a player chooses an action, which determines the probabilities of the next state.
/// [`fastest`](Self::fastest) and [`likeliest`](Self::likeliest) find optimal policies. With
/// [`likeliest_against`](Self::likeliest_against), an opponent chooses in some of the states, which makes the process
/// a turn-based stochastic game.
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
#[derive(Clone, Debug)]
pub struct Choices<S, A> {
    /// All states. The first is the start state.
    states: Arc<[S]>,
    /// The action of each option in `decisions`. An option is one action in one state.
    actions: Arc<[A]>,
    decisions: Arc<Decisions>,
    budget: Budget,
}

/// An optimal policy for a Markov decision process, together with the Markov chain that results from following it.
///
/// [`Choices::fastest`], [`Choices::likeliest`] and [`Choices::likeliest_against`] return one. The policy is proved
/// to be optimal. Among equally good actions it takes the one listed first, unless doing so could cycle for ever.
#[doc(alias = "policy")]
#[doc(alias = "strategy")]
#[doc(alias = "scheduler")]
#[derive(Clone, Debug)]
pub struct BestPlay<S, A> {
    chain: Chain<S>,
    actions: Arc<[A]>,
    /// The option chosen in each state, as an index into `actions`.
    chosen: Vec<Option<usize>>,
    #[cfg_attr(not(feature = "report"), allow(dead_code, reason = "only a report tells it"))]
    pub(crate) aim: Option<Aim>,
}

impl<S: Clone + Eq + Hash + Debug, A: Debug> Choices<S, A> {
    /// Builds a Markov decision process by exploring every state that can be reached from `start`.
    ///
    /// `actions` returns the actions available in a state. Each action comes with its next states and their
    /// probabilities, as in [`Chain::from_fn`]. The process stops in a state that has no action.
    ///
    /// # Errors
    /// Returns [`Error::RowSum`] if the probabilities of an action do not sum to 1. An invalid probability or an
    /// exhausted budget gives the same errors as in [`Chain::from_fn`]. Use [`within`](Self::within) to set a budget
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
        let mut weights = Vec::new();
        while let Some(state) = builder.next_state() {
            for (action, steps) in actions(&state) {
                let chances = positive_chances(&state, steps, &meter)?;
                let total = over_common_denominator(chances, &mut weights, &meter)?;
                let total = row_total::<N, S>(&state, &mut weights, total);
                let sum: UBig = weights.iter().map(|(_, weight)| weight).sum();
                if sum != total {
                    let state = format!("{state:?} under {action:?}");
                    return Err(Error::RowSum {
                        state,
                        sum: Fraction::reduced(sum, total).into(),
                        rows: 1,
                        transposed: false,
                    });
                }
                builder.offer(weights.drain(..), total)?;
                all_actions.push(action);
            }
        }
        let (states, decisions) = builder.finish()?;
        Ok(Self::from_parts(states, all_actions, decisions).with_budget(&budget))
    }

    pub(crate) fn from_parts(states: Vec<S>, actions: Vec<A>, decisions: Decisions) -> Self {
        let budget = Budget::new().about(decisions.rows.bytes);
        Self { states: states.into(), actions: actions.into(), decisions: decisions.into(), budget }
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

    /// Sets the budget for finding an optimal policy, and for computations on the resulting chain.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.in_place_of(&self.budget), ..self }
    }

    /// Finds the policy that minimises the expected number of steps to `targets`, among the policies that reach them
    /// with probability 1.
    ///
    /// This costs a few sparse linear solves, plus one in exact fractions if different actions are equally good.
    ///
    /// # Errors
    /// - [`Error::NoStrategy`] if no policy reaches the targets with probability 1.
    /// - [`Error::UnknownState`] if a target is not a state of the process.
    /// - [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "stochastic shortest path")]
    pub fn fastest<Form>(&self, targets: impl Targets<S, Form>) -> Result<BestPlay<S, A>> {
        self.best_play(&Goal::new(Aim::Fastest, self.marks(targets)?), &Start::at(0))
    }

    /// Finds the policy that maximises the probability of reaching `targets`. This costs about as much as
    /// [`fastest`](Self::fastest).
    ///
    /// # Errors
    /// - [`Error::NoStrategy`] if no policy can reach the targets.
    /// - [`Error::UnknownState`] if a target is not a state of the process.
    /// - [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "maximum reachability probability")]
    #[doc(alias = "Pmax")]
    pub fn likeliest<Form>(&self, targets: impl Targets<S, Form>) -> Result<BestPlay<S, A>> {
        self.best_play(&Goal::new(Aim::Likeliest, self.marks(targets)?), &Start::at(0))
    }

    /// Finds optimal policies for both sides of a stochastic game, in which the player maximises the probability of
    /// reaching `targets` and an opponent minimises it.
    ///
    /// The opponent chooses the action in the states for which `is_opponent` returns `true`. Neither side can do
    /// better against the other's policy.
    ///
    /// # Errors
    /// - [`Error::NoStrategy`] if the targets cannot be reached, whatever both sides choose.
    /// - [`Error::UnknownState`] if a target is not a state of the process.
    /// - [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "minimax")]
    pub fn likeliest_against<Form>(
        &self,
        targets: impl Targets<S, Form>,
        is_opponent: impl FnMut(&S) -> bool,
    ) -> Result<BestPlay<S, A>> {
        let is_opponent = self.states.iter().map(is_opponent).collect();
        self.best_play(
            &Goal { is_opponent, ..Goal::new(Aim::Likeliest, self.marks(targets)?) },
            &Start::at(0),
        )
    }

    fn marks<Form>(&self, targets: impl Targets<S, Form>) -> Result<Vec<bool>> {
        let marks = targets.marks(&self.states);
        marks.unknown.map_or(Ok(marks.is_target), Err)
    }

    pub(crate) fn best_play(&self, goal: &Goal, start: &Start) -> Result<BestPlay<S, A>> {
        let meter = Meter::new(&self.budget, "the best strategy");
        let optimum = solve(&self.decisions, goal, &meter)?;
        let surely = goal.aim == Aim::Fastest;
        // The fastest policy must arrive from every start state, and the likeliest from some.
        let can_arrive = |state: usize| optimum.can_arrive[state];
        let can_some_start_arrive = start.states().any(can_arrive);
        if let Some(start) = start.states().find(|&state| !can_arrive(state))
            && (surely || !can_some_start_arrive)
        {
            return Err(Error::NoStrategy {
                from: format!("state {:?}", self.states[start]),
                surely,
            });
        }
        let choice = |state: usize| {
            let has_best = !goal.is_stopped[state] && (optimum.can_arrive[state] || !surely);
            optimum.ranks[self.decisions.options(state)].first().copied().filter(|_| has_best)
        };
        let transitions = chain_under(&self.decisions, goal, &optimum.ranks, &meter)?;
        Ok(BestPlay {
            chain: Chain::from_parts(self.states.to_vec(), 0, transitions)
                .with_start(start.clone())
                .with_budget(&self.budget)
                .with_chosen_ends(true),
            actions: Arc::clone(&self.actions),
            chosen: (0..self.states.len()).map(choice).collect(),
            aim: (!goal.is_opponent.contains(&true)).then_some(goal.aim),
        })
    }
}

fn positive_chances<S: Debug, N: Number>(
    state: &S,
    steps: impl IntoIterator<Item = (S, N)>,
    meter: &Meter,
) -> Result<Vec<(S, Fraction)>> {
    let mut chances = Vec::new();
    let mut bytes = 0;
    for (next, number) in steps {
        let chance = checked_chance(state, &next, number, meter)?;
        bytes += step_bytes::<S>(&chance);
        meter.room_for(bytes)?;
        if !chance.is_zero() {
            chances.push((next, chance));
        }
    }
    Ok(chances)
}

impl<S, A> BestPlay<S, A> {
    /// The Markov chain that results from following this policy.
    ///
    /// Only the targets count as absorbing. The chain's [`length`](Chain::length) therefore has the optimal
    /// [`mean`](crate::Length::mean) or the optimal [`finish_chance`](crate::Length::finish_chance), whichever was
    /// asked for.
    #[doc(alias = "induced chain")]
    pub fn chain(&self) -> &Chain<S> {
        &self.chain
    }

    /// Iterates over the states in which the policy has a [`choice`](Self::choice), each with its optimal action.
    pub fn choices(&self) -> impl Iterator<Item = (&S, &A)> {
        self.chain
            .states()
            .iter()
            .zip(&self.chosen)
            .filter_map(|(state, option)| Some((state, &self.actions[(*option)?])))
    }

    /// The optimal action in `state`. Looking up the state takes time linear in the number of states.
    ///
    /// The action is `None` in a state where the process stops. For a policy from [`Choices::fastest`], it is also
    /// `None` in a state from which no policy reaches the targets with probability 1.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`] if there is no such state.
    pub fn choice<K: Key<S> + ?Sized>(&self, state: &K) -> Result<Option<&A>> {
        let index = self
            .chain
            .states()
            .iter()
            .position(|known| K::of(known) == state)
            .ok_or_else(|| keys::unknown(state))?;
        Ok(self.chosen[index].map(|option| &self.actions[option]))
    }
}
