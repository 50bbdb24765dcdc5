//! Rewards on states and transitions: their expected total, with an optional horizon and discount, and their long-run
//! average.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use num_traits::{One, Zero};

use super::Chain;
use super::states::long_run;
use crate::budget::{Budget, Meter};
use crate::engine::horizon::Horizon;
use crate::engine::values::{Values, Worth};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::graph::marked;
use crate::model::{Earnings, Process, TransientPart};
use crate::number::{Fraction, Number};

/// A Markov reward model: a [`Chain`] that earns a reward, or pays a cost, at each step.
///
/// Create one with [`Chain::rewards`] or [`Chain::step_rewards`].
///
/// The reward at time `t` is the reward of the state after `t` steps, or of the transition out of it, divided by
/// `(1 + discount)^t`. The total is the sum of these for `t` from 0 to `horizon - 1`, or for all `t` if there is no
/// horizon. Absorbing states keep earning, unless [`until_absorbed`](Self::until_absorbed) is called.
///
/// ```
/// use ladderchain::Chain;
///
/// let days = [("sun", "sun", 0.9), ("sun", "rain", 0.1), ("rain", "sun", 0.5), ("rain", "rain", 0.5)];
/// let weather = Chain::from_edges("sun", days)?;
/// let sales = weather.rewards(|&day| if day == "sun" { 30 } else { 6 })?;
/// assert_eq!(sales.per_step()?.to_string(), "26");
/// assert_eq!(sales.clone().with_horizon(2).total()?.decimal(1)?, "57.6");
/// assert_eq!(sales.with_discount(0.25)?.total()?.decimal(2)?, "135.88");
///
/// let changes = weather.step_rewards(|from, to| i32::from(from != to))?;
/// assert_eq!(changes.per_step()?.to_string(), "1/6");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "Markov reward model")]
#[doc(alias = "Markov reward process")]
#[doc(alias = "cost")]
#[derive(Clone, Debug)]
pub struct Rewards {
    process: Arc<Process>,
    earnings: Arc<Earnings>,
    pub(crate) horizon: Option<u64>,
    pub(crate) discount: Fraction,
    budget: Budget,
}

/// A discount rate as a fraction, or an error unless it is greater than -1.
pub(crate) fn checked_rate(rate: impl Number) -> Result<Fraction> {
    let rate = rate.into_fraction()?;
    if rate <= -Fraction::one() {
        return Err(Error::Discount { rate: rate.into() });
    }
    Ok(rate)
}

/// # Rewards
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// Attaches state rewards: each step that begins in a state earns `reward(state)`, which may be negative.
    ///
    /// # Errors
    /// Returns [`Error::Number`] if a reward is infinite or NaN.
    #[doc(alias = "state rewards")]
    pub fn rewards<N: Number>(&self, mut reward: impl FnMut(&S) -> N) -> Result<Rewards> {
        let mut earnings = Earnings::none(self.states.len());
        for (index, state) in self.states().iter().enumerate() {
            earnings.add(index, reward(state).into_fraction()?);
        }
        Ok(self.earning(earnings))
    }

    /// Attaches transition rewards: each step earns `reward(from, to)`, which may be negative. An absorbing state has
    /// a transition to itself, which earns its reward too.
    ///
    /// # Errors
    /// Returns [`Error::Number`] if a reward is infinite or NaN.
    #[doc(alias = "transition rewards")]
    pub fn step_rewards<N: Number>(&self, mut reward: impl FnMut(&S, &S) -> N) -> Result<Rewards> {
        let states = self.states();
        let mut earnings = Earnings::none(states.len());
        for (index, from) in states.iter().enumerate() {
            let mut mean = Fraction::zero();
            for (to, chance) in self.process.transitions.chances(index) {
                mean += chance * reward(from, &states[to]).into_fraction()?;
            }
            earnings.add(index, mean);
        }
        Ok(self.earning(earnings))
    }

    /// The expected total reward until absorption, where each step that begins in a state earns `reward(state)`.
    ///
    /// This is shorthand for calling [`rewards`](Self::rewards), [`until_absorbed`](Rewards::until_absorbed) and
    /// [`total`](Rewards::total) in turn.
    ///
    /// # Errors
    /// Returns [`Error::MayNeverEnd`] if the chain may never be absorbed, and [`Error::Number`] if a reward is
    /// infinite or NaN.
    #[doc(alias = "reachability reward")]
    pub fn total_reward<N: Number>(&self, mut reward: impl FnMut(&S) -> N) -> Result<Figure> {
        self.length().check_finite()?;
        let mut earnings = Earnings::none(self.states.len());
        for state in marked(&self.process.until_absorbed().region.is_inside) {
            earnings.add(state, reward(&self.states()[state]).into_fraction()?);
        }
        self.earning(earnings).total()
    }

    pub(crate) fn earning(&self, earnings: Earnings) -> Rewards {
        Rewards {
            process: Arc::clone(&self.process),
            earnings: earnings.into(),
            horizon: None,
            discount: Fraction::zero(),
            budget: self.budget.clone(),
        }
    }
}

impl Rewards {
    /// Sets a finite horizon, so that [`total`](Self::total) counts only the first `steps` steps.
    #[doc(alias = "finite horizon")]
    #[must_use]
    pub fn with_horizon(self, steps: u64) -> Self {
        Self { horizon: Some(steps), ..self }
    }

    /// Sets the discount rate, so that [`total`](Self::total) divides the reward at time `t` by `(1 + rate)^t`. The
    /// discount factor is therefore `1 / (1 + rate)`.
    ///
    /// # Errors
    /// Returns [`Error::Discount`] unless `rate` is greater than -1, and [`Error::Number`] if it is infinite or NaN.
    #[doc(alias = "discount factor")]
    pub fn with_discount(self, rate: impl Number) -> Result<Self> {
        Ok(Self { discount: checked_rate(rate)?, ..self })
    }

    /// Sets the rewards of the absorbing states to 0, so that earning stops when the chain is absorbed.
    #[must_use]
    pub fn until_absorbed(self) -> Self {
        let absorbing = &self.process.transitions.absorbing;
        let origins = (0..absorbing.len()).map(|state| (!absorbing[state]).then_some(state));
        Self { earnings: self.earnings.taken_from(origins).into(), ..self }
    }

    /// Sets the budget for the figures that are requested after this call.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.in_place_of(&self.budget), ..self }
    }

    /// The expected total reward, with the horizon and the discount if they are set.
    ///
    /// Without a horizon this costs one sparse linear solve. With a horizon it costs at most one pass over the
    /// chain per step, and its decimal costs far less if the chain is small or mixes quickly.
    ///
    /// # Errors
    /// - [`Error::Undefined`] if there is neither a horizon nor a discount, and the chain may keep earning for ever.
    /// - [`Error::Discount`] if the discount rate is negative and there is no horizon.
    /// - [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "expected reward")]
    #[doc(alias = "cumulative reward")]
    pub fn total(&self) -> Result<Figure> {
        let Process { transitions, start, .. } = &*self.process;
        let discount = 1 / (1 + &self.discount);
        let mut earnings = Arc::clone(&self.earnings);
        if let Some(steps) = self.horizon {
            return Ok(
                Horizon::earning(transitions, earnings, steps, discount).total(start, &self.budget)
            );
        }
        if self.discount.is_negative() {
            return Err(Error::Discount { rate: self.discount.clone().into() });
        }
        let meter = Meter::new(&self.budget, "the total reward");
        let part = if self.discount.is_zero() {
            self.while_earning(&meter)?
        } else {
            earnings = earnings.with_sink().into();
            TransientPart::until_absorbed(
                transitions.leaking(transitions.states(), &discount, &meter)?,
                start,
            )
            .into()
        };
        Ok(Values { part, worth: Worth::Earning(earnings) }.total(&self.budget))
    }

    /// The transient part of the chain that leads up to the states from which nothing more can be earned.
    fn while_earning(&self, meter: &Meter) -> Result<Arc<TransientPart>> {
        let chain = &self.process.transitions;
        let part = self.process.until_absorbed();
        if part.traps.is_empty() && !marked(&chain.absorbing).any(|end| self.earnings.earns(end)) {
            return Ok(Arc::clone(part));
        }
        let will_earn = chain
            .graph()
            .leading_to((0..chain.states()).filter(|&state| self.earnings.earns(state)));
        let is_done: Vec<bool> = will_earn.iter().map(|&will_earn| !will_earn).collect();
        let part = self.process.until_visit_to(&is_done, meter)?;
        if !part.traps.is_empty() {
            return Err(Error::Undefined(
                "these rewards may never stop, so they have a total only with a horizon or a discount",
            ));
        }
        Ok(part.into())
    }

    /// The expected long-run average reward per step. The horizon and the discount are ignored.
    ///
    /// This costs the same as [`Chain::long_run`].
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "average reward")]
    #[doc(alias = "steady-state reward")]
    pub fn per_step(&self) -> Result<Figure> {
        let mut shares = long_run(&self.process, &self.budget)?;
        shares.retain(|&(state, _)| self.earnings.earns(state));
        Ok(shares.into_iter().map(|(state, share)| share * self.earnings.of(state)).sum())
    }
}

#[cfg(feature = "report")]
impl Rewards {
    /// Each state whose step has a nonzero expected reward, with that reward.
    pub(crate) fn by_state(&self) -> impl Iterator<Item = (usize, &Fraction)> {
        let states = 0..self.process.transitions.states();
        states
            .filter(|&state| self.earnings.earns(state))
            .map(|state| (state, self.earnings.of(state)))
    }

    /// Whether these rewards were attached to this chain, with its present start.
    pub(crate) fn belong_to<S>(&self, chain: &Chain<S>) -> bool {
        Arc::ptr_eq(&self.process.transitions, &chain.process.transitions)
            && self.process.start == chain.process.start
    }
}
