//! The optimal value of an objective, and the policy that attains it.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use num_traits::{One, Zero};

use super::Chain;
use super::aim::Aim;
use super::best_play::BestPlay;
use super::choices::Choices;
use crate::budget::{Budget, Meter};
use crate::engine::choices::{Arena, Goal, Standing, undefined_states};
use crate::engine::horizon::Horizon;
use crate::error::{Error, Result};
use crate::figure::{Figure, Routes};
use crate::graph::marked;
use crate::model::{Earnings, Start};
use crate::number::Fraction;
use crate::proof::Interval;

#[derive(Clone, Debug)]
pub(crate) enum Quantity {
    Probability,
    Steps,
    /// The total of a reward, whose expected value is given for each option.
    Reward(Arc<Earnings>),
}

/// An objective, apart from its process. Each list has one entry for each state.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    pub quantity: Quantity,
    /// The targets, if the caller has chosen any.
    pub is_target: Option<Vec<bool>>,
    pub is_avoided: Vec<bool>,
    pub is_opponent: Vec<bool>,
    pub horizon: Option<u64>,
    /// The discount rate.
    pub discount: Fraction,
}

impl Terms {
    pub fn new(quantity: Quantity, states: usize) -> Self {
        Self {
            quantity,
            is_target: None,
            is_avoided: vec![false; states],
            is_opponent: vec![false; states],
            horizon: None,
            discount: Fraction::zero(),
        }
    }

    /// Whether a horizon or a discount keeps every total finite.
    pub fn is_bounded(&self) -> bool {
        self.horizon.is_some() || !self.discount.is_zero()
    }
}

/// The least or the greatest value of an [`Objective`](crate::Objective) over all policies.
///
/// The [`value`](Self::value) needs no policy, and is often much cheaper than the [`policy`](Self::policy), which has
/// to decide every tie between actions.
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
/// assert_eq!(journey.probability("home")?.minimize().value()?.to_string(), "99/100");
/// assert_eq!(journey.steps("home")?.minimize().value()?.to_string(), "5");
/// assert!(journey.steps("home")?.maximize().value().is_err());
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "optimal value", alias = "value function")]
#[derive(Debug)]
pub struct Optimum<S, A> {
    pub(crate) process: Choices<S, A>,
    pub(crate) terms: Terms,
    pub(crate) maximizes: bool,
}

impl<S, A> Clone for Optimum<S, A> {
    fn clone(&self) -> Self {
        Self { process: self.process.clone(), terms: self.terms.clone(), maximizes: self.maximizes }
    }
}

impl<S: Clone + Eq + Hash + Debug, A> Optimum<S, A> {
    /// The optimal value from the start.
    ///
    /// Without a horizon, its decimal costs a few passes of policy iteration in floats, and its fraction costs an exact
    /// linear solve as well. With a horizon it costs one pass over the process for each step.
    ///
    /// # Errors
    /// - [`Error::InfiniteOptimum`] if the value is infinite.
    /// - [`Error::Undefined`] if there is neither a horizon nor a discount, and some reward is negative although not
    ///   every policy surely arrives.
    /// - [`Error::Discount`] if the discount rate is negative and there is no horizon.
    /// - [`Error::EndlessReward`] or [`Error::Unsettled`] if the objective needs targets, and has no suitable default.
    /// - [`Error::TooCostly`] if the budget runs out.
    pub fn value(&self) -> Result<Figure> {
        let Choices { start, budget, .. } = &self.process;
        if let Some(steps) = self.terms.horizon {
            return Ok(self.horizon(steps)?.total(start, budget));
        }
        let arena = self.arena(&Meter::new(budget, "the optimal value"))?;
        if let Some(state) = self.infinite_start(&arena) {
            return Err(self.infinite(state));
        }
        Ok(Figure::new(FromStart { arena, start: start.clone() }, budget))
    }

    /// An optimal policy, and the Markov chain that results from following it. In a game it has the actions of both
    /// sides. It has no action in a state whose optimal total is infinite, which optimal play never enters.
    ///
    /// This costs a few sparse linear solves, plus one in exact fractions if different actions are equally good.
    ///
    /// # Errors
    /// - [`Error::NoStrategy`] if a probability is maximized and no policy can reach a target, or if a total is
    ///   minimized and no policy surely reaches one.
    /// - [`Error::Misuse`] if there is a horizon, for which [`choices_with`](Self::choices_with) gives the actions.
    /// - Any other error of [`value`](Self::value).
    #[doc(alias = "strategy", alias = "scheduler")]
    pub fn policy(&self) -> Result<BestPlay<S, A>> {
        if self.terms.horizon.is_some() {
            return Err(Error::Misuse(
                "with a horizon, the optimal action depends on the steps that remain, so there is no one fixed policy",
            ));
        }
        let Choices { states, decisions, start, budget, .. } = &self.process;
        let meter = Meter::new(budget, "the optimal policy");
        let arena = self.arena(&meter)?;
        self.check_policy_exists(&arena)?;
        let ranks = arena.policy(&meter)?;

        let goal = self.goal()?;
        let mut transitions =
            decisions.chain_under(&ranks, &goal.is_target, &goal.is_stopped, &meter)?;
        let has_targets = self.terms.is_target.is_some() || goal.is_target.contains(&true);
        if !has_targets {
            transitions.absorbing = self.ends();
        }
        let played = |state: usize| {
            let is_infinite = goal.rewards.is_some() && arena.standings[state] == Standing::Lost;
            (ranks[decisions.options(state).start], !goal.is_stopped[state] && !is_infinite)
        };
        let (played, has_choice) = (0..decisions.states()).map(played).unzip();
        let chain = Chain::of_shared(Arc::clone(states), start.clone(), transitions);
        let chain = chain.with_budget(budget).with_chosen_ends(has_targets);
        Ok(BestPlay {
            chain,
            process: self.process.clone(),
            aim: self.aim(),
            played,
            is_stopped: goal.is_stopped,
            has_choice,
        })
    }

    /// The optimal action in each state when this many steps remain, whatever the objective's own horizon is. Among
    /// equally good actions it is the first. With no steps left, the list is empty.
    ///
    /// This costs one pass over the process for each step, in exact fractions if different actions are equally good.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "backward induction")]
    pub fn choices_with(&self, steps_left: u64) -> Result<Vec<(&S, &A)>> {
        let mut bounded = self.clone();
        bounded.terms.horizon = Some(steps_left);
        let meter = Meter::new(&self.process.budget, "the optimal policy");
        let options = bounded.horizon(steps_left)?.first_options(&meter)?;
        let choice = |option: usize| {
            Some((
                &self.process.states.all()[self.process.decisions.owner(option)],
                self.process.action(option)?,
            ))
        };
        Ok(options.into_iter().filter_map(choice).collect())
    }

    /// Sets the budget for the value and the policy.
    #[must_use]
    pub fn with_budget(mut self, budget: &Budget) -> Self {
        self.process.budget = budget.in_place_of(&self.process.budget);
        self
    }

    /// The word for the optimum, if it has one.
    fn aim(&self) -> Option<Aim> {
        let terms = &self.terms;
        match (&terms.quantity, self.maximizes) {
            _ if terms.is_opponent.contains(&true) || terms.is_bounded() => None,
            (Quantity::Steps, false) => Some(Aim::Fastest),
            (Quantity::Steps, true) => Some(Aim::Slowest),
            (Quantity::Probability, false) => Some(Aim::Unlikeliest),
            (Quantity::Probability, true) => Some(Aim::Likeliest),
            (Quantity::Reward(_), _) => None,
        }
    }

    fn name(&self, state: usize) -> String {
        format!("{:?}", self.process.states.get(state))
    }

    /// The chosen targets, or else the default ones.
    pub(crate) fn targets(&self) -> Result<Vec<bool>> {
        let Terms { quantity, is_target, .. } = &self.terms;
        if let Some(is_target) = is_target {
            return Ok(is_target.clone());
        }
        let is_end = self.ends();
        let is_probability = matches!(quantity, Quantity::Probability);
        match quantity {
            Quantity::Reward(_) if self.terms.is_bounded() => return Ok(vec![false; is_end.len()]),
            Quantity::Reward(rewards) => self.check_ends_earn_nothing(&is_end, rewards)?,
            Quantity::Probability | Quantity::Steps => {}
        }
        match marked(&is_end).count() {
            0 if is_probability || !self.terms.is_bounded() => {
                Err(Error::Misuse("there is no target, since every state can be left")
                    .settled_by("to name the targets", "to"))
            }
            2.. if is_probability => Err(Error::SeveralEnds {
                ends: marked(&is_end).map(|end| self.name(end)).collect(),
            }),
            _ => Ok(is_end),
        }
    }

    /// Marks the states that no action leaves, apart from those to avoid.
    fn ends(&self) -> Vec<bool> {
        let decisions = &self.process.decisions;
        let is_end = |state: usize| {
            !self.terms.is_avoided[state]
                && decisions.options(state).all(|option| decisions.is_loop(option))
        };
        (0..decisions.states()).map(is_end).collect()
    }

    fn check_ends_earn_nothing(&self, is_end: &[bool], rewards: &Earnings) -> Result<()> {
        let Choices { decisions, start, .. } = &self.process;
        let earns = |&end: &usize| decisions.options(end).any(|option| rewards.earns(option));
        if !marked(is_end).any(|end| earns(&end)) {
            return Ok(());
        }
        let is_reached = decisions
            .graph_of(&vec![true; decisions.option_count()])
            .reachable_from(start.states());
        match marked(is_end).filter(earns).find(|&end| is_reached[end]) {
            Some(end) => Err(Error::EndlessReward { state: self.name(end) }),
            None => Ok(()),
        }
    }

    /// The objective over the states of the process, apart from its horizon and its discount.
    pub(crate) fn goal(&self) -> Result<Goal> {
        let is_target = self.targets()?;
        let rewards = match &self.terms.quantity {
            Quantity::Probability => None,
            Quantity::Steps => Some(Earnings::ones(self.process.decisions.option_count()).into()),
            Quantity::Reward(rewards) => Some(Arc::clone(rewards)),
        };
        Ok(Goal {
            rewards,
            is_stopped: is_target
                .iter()
                .zip(&self.terms.is_avoided)
                .map(|(&target, &avoided)| target || avoided)
                .collect(),
            is_target,
            maximizes: self
                .terms
                .is_opponent
                .iter()
                .map(|&is_opponent| is_opponent != self.maximizes)
                .collect(),
        })
    }

    pub(crate) fn horizon(&self, steps: u64) -> Result<Horizon> {
        let discount = 1 / (1 + &self.terms.discount);
        Ok(Horizon::optimal(&self.process.decisions, self.goal()?, steps, discount))
    }

    /// The graph analysis of the objective, which must have no horizon. A discount becomes a probability of stopping.
    pub(crate) fn arena(&self, meter: &Meter) -> Result<Arena> {
        let Choices { decisions, start, .. } = &self.process;
        let rate = &self.terms.discount;
        let mut goal = self.goal()?;
        if rate.is_negative() {
            return Err(Error::Discount { rate: rate.clone().into() });
        }
        if !rate.is_zero() {
            let leaking = decisions.leaking(&(1 / (Fraction::one() + rate)), meter)?;
            return Arena::new(leaking.into(), goal.with_leak().into(), meter);
        }
        let is_undefined = undefined_states(decisions, &goal, meter)?;
        if start.states().any(|state| is_undefined[state]) {
            return Err(Error::Undefined(
                "some reward is negative and some policy may never arrive, so the optimal total is defined only with a horizon or a discount",
            ));
        }
        marked(&is_undefined).for_each(|state| goal.is_stopped[state] = true);
        Arena::new(Arc::clone(decisions), goal.into(), meter)
    }

    /// A start state from which the optimal total is infinite, if there is one.
    fn infinite_start(&self, arena: &Arena) -> Option<usize> {
        arena.goal.rewards.as_ref()?;
        self.process.start.states().find(|&state| arena.standings[state] == Standing::Lost)
    }

    fn infinite(&self, state: usize) -> Error {
        Error::InfiniteOptimum { from: self.name(state), is_greatest: self.maximizes }
    }

    fn check_policy_exists(&self, arena: &Arena) -> Result<()> {
        let no_policy = |state: usize, surely: bool| Error::NoStrategy {
            from: format!("state {}", self.name(state)),
            surely,
        };
        if let Some(state) = self.infinite_start(arena) {
            return Err(if self.maximizes { self.infinite(state) } else { no_policy(state, true) });
        }
        let start = &self.process.start;
        if self.maximizes
            && start.states().all(|state| arena.standings[state] == Standing::Lost)
            && !arena.can_be_reached_from(start)
        {
            return Err(no_policy(start.first(), false));
        }
        Ok(())
    }
}

struct FromStart {
    arena: Arena,
    start: Start,
}

impl Routes for FromStart {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        Ok(vec![self.arena.exact_value(&self.start, meter)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        Ok(vec![self.arena.certified_value(&self.start, bits, meter)?])
    }
}
