//! Games in which a player chooses, and their best play.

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
use crate::model::{Decisions, DecisionsBuilder, over_common_denominator};
use crate::number::{Fraction, Number};

/// States of type `S`, in which a player chooses an action of type `A`, and chance then takes a step:
/// a Markov decision process, or with an opponent a stochastic game.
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
#[derive(Clone, Debug)]
pub struct Choices<S, A> {
    /// The first is the start.
    states: Arc<[S]>,
    /// One for each option.
    actions: Arc<[A]>,
    decisions: Arc<Decisions>,
    budget: Budget,
}

/// A strategy that is proved to be best, and the chain of those who follow it.
///
/// Of equal actions it takes the first, unless first actions could go round for ever.
#[derive(Clone, Debug)]
pub struct BestPlay<S, A> {
    chain: Chain<S>,
    actions: Arc<[A]>,
    /// The option of each state.
    chosen: Vec<Option<usize>>,
    #[cfg_attr(not(feature = "report"), allow(dead_code, reason = "only a report tells it"))]
    pub(crate) aim: Option<Aim>,
}

impl<S: Clone + Eq + Hash + Debug, A: Debug> Choices<S, A> {
    /// All states that `actions` leads to from `start`. It lists a state's actions, each with its next
    /// states and their chances, as for [`Chain::from_fn`]. Play stops in a state with no action.
    ///
    /// # Errors
    /// As [`Chain::from_fn`]. [`within`](Self::within) sets another budget.
    pub fn from_fn<N: Number, Steps, Actions>(
        start: S,
        mut actions: impl FnMut(&S) -> Actions,
    ) -> Result<Self>
    where
        Steps: IntoIterator<Item = (S, N)>,
        Actions: IntoIterator<Item = (A, Steps)>,
    {
        let budget = present_budget();
        let meter = Meter::new(&budget, "building the choices");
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

    /// Runs `make`, as [`Chain::within`] does.
    ///
    /// # Errors
    /// Those of `make`.
    pub fn within(budget: &Budget, make: impl FnOnce() -> Result<Self>) -> Result<Self> {
        within(budget, make)
    }

    /// Sets the budget of the search for best play, and of the chain that it gives.
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.in_place_of(&self.budget), ..self }
    }

    /// The strategy with the least mean number of steps to `targets`, among those that surely arrive.
    ///
    /// # Errors
    /// [`Error::NoStrategy`], [`Error::UnknownState`], and those of the budget. It costs a few sparse
    /// solves, and one in fractions if different actions are equally good.
    pub fn fastest<Form>(&self, targets: impl Targets<S, Form>) -> Result<BestPlay<S, A>> {
        self.best_play(&Goal::new(Aim::Fastest, self.marks(targets)?), 0)
    }

    /// The strategy with the greatest chance of reaching `targets`.
    ///
    /// # Errors
    /// As [`fastest`](Self::fastest).
    pub fn likeliest<Form>(&self, targets: impl Targets<S, Form>) -> Result<BestPlay<S, A>> {
        self.best_play(&Goal::new(Aim::Likeliest, self.marks(targets)?), 0)
    }

    /// The same against an opponent, who chooses in some states and wants that chance to be least.
    /// Neither side can do better against the other's strategy.
    ///
    /// # Errors
    /// As [`fastest`](Self::fastest).
    pub fn likeliest_against<Form>(
        &self,
        targets: impl Targets<S, Form>,
        is_opponent: impl FnMut(&S) -> bool,
    ) -> Result<BestPlay<S, A>> {
        let is_opponent = self.states.iter().map(is_opponent).collect();
        self.best_play(&Goal { is_opponent, ..Goal::new(Aim::Likeliest, self.marks(targets)?) }, 0)
    }

    fn marks<Form>(&self, targets: impl Targets<S, Form>) -> Result<Vec<bool>> {
        let marks = targets.marks(&self.states);
        marks.unknown.map_or(Ok(marks.is_target), Err)
    }

    pub(crate) fn best_play(&self, goal: &Goal, start: usize) -> Result<BestPlay<S, A>> {
        let meter = Meter::new(&self.budget, "the best strategy");
        let optimum = solve(&self.decisions, goal, &meter)?;
        let surely = goal.aim == Aim::Fastest;
        if !optimum.can_arrive[start] {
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
            chain: Chain::from_parts(self.states.to_vec(), start, transitions)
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
    /// The chain under this strategy. Its only ends are the targets, so its
    /// [`length`](Chain::length) has the least mean or the greatest chance of finishing.
    pub fn chain(&self) -> &Chain<S> {
        &self.chain
    }

    /// Each state that has a [`choice`](Self::choice), with that action.
    pub fn choices(&self) -> impl Iterator<Item = (&S, &A)> {
        self.chain
            .states()
            .iter()
            .zip(&self.chosen)
            .filter_map(|(state, option)| Some((state, &self.actions[(*option)?])))
    }

    /// The best action in a state. It is `None` where play stops, and where no strategy that was
    /// to be fastest surely arrives. The search for the state takes linear time.
    ///
    /// # Errors
    /// [`Error::UnknownState`].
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
