//! What a policy of a Markov decision process is to optimize: a probability, a number of steps or a total reward.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use num_traits::Zero;

use super::Targets;
use super::best_play::BestPlay;
use super::choices::Choices;
use super::optimum::{Optimum, Quantity, Terms};
use super::rewards::checked_rate;
use crate::error::{Error, Result};
use crate::model::Earnings;
use crate::number::{Fraction, Number};

/// A quantity of a Markov decision process that a policy can optimize: the probability of reaching some targets, or
/// the expected total of a reward.
///
/// Create one with [`Choices::probability`], [`Choices::steps`], [`Choices::rewards`], [`Choices::action_rewards`] or
/// [`Choices::step_rewards`]. Then [`minimize`](Self::minimize) or [`maximize`](Self::maximize) it.
///
/// Rewards are summed as in [`Rewards`](crate::Rewards), until a target is reached. Without a horizon or a discount, a
/// policy that may never reach a target has an infinite total, as in the model checkers PRISM and Storm.
///
/// ```
/// use ladderchain::Choices;
///
/// // A machine earns 10 a day while it works, and costs 25 to repair.
/// let machine = Choices::from_fn("new", |&state| match state {
///     "new" => vec![("run", vec![("new", 0.8), ("worn", 0.2)])],
///     _ => vec![("run", vec![("worn", 1.0)]), ("repair", vec![("new", 1.0)])],
/// })?;
/// let profit = machine.action_rewards(|&state, &action| match (state, action) {
///     ("new", _) => 10,
///     (_, "run") => 2,
///     _ => -25,
/// })?;
///
/// let best = profit.clone().with_discount(0.05)?.maximize();
/// assert_eq!(best.value()?.decimal(2)?, "92.40");
/// assert_eq!(best.policy()?.choice("worn")?, Some(&"repair"));
///
/// // With only three days left, a repair no longer pays.
/// let best = profit.with_horizon(30).maximize();
/// assert_eq!(best.choices_with(3)?, [(&"new", &"run"), (&"worn", &"run")]);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "property")]
#[doc(alias = "criterion")]
#[derive(Debug)]
pub struct Objective<S, A> {
    process: Choices<S, A>,
    terms: Terms,
}

impl<S, A> Clone for Objective<S, A> {
    fn clone(&self) -> Self {
        Self { process: self.process.clone(), terms: self.terms.clone() }
    }
}

/// # Objectives
impl<S: Clone + Eq + Hash + Debug, A: Debug> Choices<S, A> {
    /// The probability of reaching `targets`.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`] if a target is not a state of the process.
    #[doc(alias = "reachability", alias = "Pmin", alias = "Pmax")]
    pub fn probability<Form>(&self, targets: impl Targets<S, Form>) -> Result<Objective<S, A>> {
        self.objective(Quantity::Probability).until(targets)
    }

    /// The expected number of steps until `targets` are reached.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`] if a target is not a state of the process.
    pub fn steps<Form>(&self, targets: impl Targets<S, Form>) -> Result<Objective<S, A>> {
        self.objective(Quantity::Steps).until(targets)
    }

    /// The expected total reward, where each step that begins in a state earns `reward(state)`. A state that has no
    /// action keeps earning at every step, unless it is a [target](Objective::until).
    ///
    /// # Errors
    /// Returns [`Error::Number`] if a reward is infinite or NaN.
    #[doc(alias = "state rewards", alias = "Rmin", alias = "Rmax")]
    pub fn rewards<N: Number>(&self, mut reward: impl FnMut(&S) -> N) -> Result<Objective<S, A>> {
        let states = self.states();
        self.earning(|option| Ok(reward(&states[self.decisions.owner(option)]).into_fraction()?))
    }

    /// The expected total reward, where taking an action in a state earns `reward(state, action)`.
    ///
    /// # Errors
    /// Returns [`Error::Number`] if a reward is infinite or NaN.
    #[doc(alias = "cost")]
    pub fn action_rewards<N: Number>(
        &self,
        mut reward: impl FnMut(&S, &A) -> N,
    ) -> Result<Objective<S, A>> {
        let states = self.states();
        self.earning(|option| match self.action(option) {
            Some(action) => {
                Ok(reward(&states[self.decisions.owner(option)], action).into_fraction()?)
            }
            None => Ok(Fraction::zero()),
        })
    }

    /// The expected total reward, where each transition earns `reward(from, action, to)`.
    ///
    /// # Errors
    /// Returns [`Error::Number`] if a reward is infinite or NaN.
    #[doc(alias = "transition rewards")]
    pub fn step_rewards<N: Number>(
        &self,
        mut reward: impl FnMut(&S, &A, &S) -> N,
    ) -> Result<Objective<S, A>> {
        let states = self.states();
        self.earning(|option| {
            let mut mean = Fraction::zero();
            let Some(action) = self.action(option) else { return Ok(mean) };
            let from = &states[self.decisions.owner(option)];
            for (to, chance) in self.decisions.rows.chances(option) {
                mean += chance * reward(from, action, &states[to]).into_fraction()?;
            }
            Ok(mean)
        })
    }

    fn earning(
        &self,
        mut reward: impl FnMut(usize) -> Result<Fraction>,
    ) -> Result<Objective<S, A>> {
        let options = self.decisions.option_count();
        let mut earnings = Earnings::none(options);
        for option in 0..options {
            earnings.add(option, reward(option)?);
        }
        Ok(self.objective(Quantity::Reward(Arc::new(earnings))))
    }

    pub(crate) fn objective(&self, quantity: Quantity) -> Objective<S, A> {
        Objective { process: self.clone(), terms: Terms::new(quantity, self.decisions.states()) }
    }

    /// Finds the policy that minimizes the expected number of steps to `targets`, among the policies that reach them
    /// with probability 1. This is shorthand for the [policy](Optimum::policy) that minimizes [`steps`](Self::steps).
    ///
    /// # Errors
    /// - [`Error::NoStrategy`] if no policy reaches the targets with probability 1.
    /// - [`Error::UnknownState`] if a target is not a state of the process.
    /// - [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "stochastic shortest path")]
    pub fn fastest<Form>(&self, targets: impl Targets<S, Form>) -> Result<BestPlay<S, A>> {
        self.steps(targets)?.minimize().policy()
    }

    /// Finds the policy that maximizes the probability of reaching `targets`. This is shorthand for the
    /// [policy](Optimum::policy) that maximizes [`probability`](Self::probability).
    ///
    /// # Errors
    /// - [`Error::NoStrategy`] if no policy can reach the targets.
    /// - [`Error::UnknownState`] if a target is not a state of the process.
    /// - [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "maximum reachability probability")]
    pub fn likeliest<Form>(&self, targets: impl Targets<S, Form>) -> Result<BestPlay<S, A>> {
        self.probability(targets)?.maximize().policy()
    }

    /// Finds optimal policies for both sides of a stochastic game, in which the player maximizes the probability of
    /// reaching `targets` and an opponent minimizes it. [`Objective::against`] gives games with other objectives.
    ///
    /// The opponent chooses the action in the states for which `is_opponent` returns `true`. Neither side can do
    /// better against the other's policy.
    ///
    /// # Errors
    /// - [`Error::NoStrategy`] if the targets cannot be reached, whatever both sides choose.
    /// - [`Error::UnknownState`] if a target is not a state of the process.
    /// - [`Error::TooCostly`] if the budget runs out.
    pub fn likeliest_against<Form>(
        &self,
        targets: impl Targets<S, Form>,
        is_opponent: impl FnMut(&S) -> bool,
    ) -> Result<BestPlay<S, A>> {
        self.probability(targets)?.against(is_opponent).maximize().policy()
    }
}

impl<S: Clone + Eq + Hash + Debug, A: Debug> Objective<S, A> {
    /// Sets the targets, where play stops and nothing more is earned.
    ///
    /// By default, a total reward with no horizon and no discount has as its targets the states that cannot be left.
    /// With a horizon or a discount it has none.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`] if a target is not a state of the process.
    pub fn until<Form>(mut self, targets: impl Targets<S, Form>) -> Result<Self> {
        self.terms.is_target = Some(self.process.marks(targets)?);
        Ok(self)
    }

    /// Makes it a failure to enter these `states`, unless they are targets. Play stops there without arriving.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`] if one of them is not a state of the process.
    pub fn avoiding<Form>(mut self, states: impl Targets<S, Form>) -> Result<Self> {
        self.terms.is_avoided = self.process.marks(states)?;
        Ok(self)
    }

    #[cfg(feature = "files")]
    pub(crate) fn stopped(mut self, is_target: Option<Vec<bool>>, is_avoided: Vec<bool>) -> Self {
        self.terms.is_target = is_target;
        self.terms.is_avoided = is_avoided;
        self
    }

    /// Counts only the first `steps` steps. The optimal action may then depend on the number of steps that remain.
    #[doc(alias = "finite horizon", alias = "bounded reachability")]
    #[must_use]
    pub fn with_horizon(mut self, steps: u64) -> Self {
        self.terms.horizon = Some(steps);
        self
    }

    /// Sets the discount rate, so that the reward at time `t` is divided by `(1 + rate)^t`.
    ///
    /// # Errors
    /// - [`Error::Discount`] unless `rate` is greater than -1.
    /// - [`Error::Number`] if `rate` is infinite or NaN.
    /// - [`Error::Incompatible`] if the objective is a probability.
    #[doc(alias = "discount factor")]
    pub fn with_discount(mut self, rate: impl Number) -> Result<Self> {
        if matches!(self.terms.quantity, Quantity::Probability) {
            return Err(Error::Incompatible("a discount", "an objective that is a probability"));
        }
        self.terms.discount = checked_rate(rate)?;
        Ok(self)
    }

    /// Lets an opponent choose in the states for which `is_opponent` returns `true`. The opponent maximizes what the
    /// player minimizes, and the other way round. This makes the process a turn-based zero-sum stochastic game.
    #[doc(alias = "minimax", alias = "stochastic game")]
    #[must_use]
    pub fn against(mut self, is_opponent: impl FnMut(&S) -> bool) -> Self {
        self.terms.is_opponent = self.process.states().iter().map(is_opponent).collect();
        self
    }

    /// The least value that a policy can attain. Nothing is computed until it is asked for.
    #[doc(alias = "minimise", alias = "min")]
    pub fn minimize(self) -> Optimum<S, A> {
        Optimum { process: self.process, terms: self.terms, maximizes: false }
    }

    /// The greatest value that a policy can attain. Nothing is computed until it is asked for.
    #[doc(alias = "maximise", alias = "max")]
    pub fn maximize(self) -> Optimum<S, A> {
        Optimum { process: self.process, terms: self.terms, maximizes: true }
    }
}
