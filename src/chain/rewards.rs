//! Rewards on states and on steps: their total, with a horizon and a discount, and their long-run average.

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

/// What a piece earns, or pays, on its way through a [`Chain`].
///
/// The total is the sum, over `t` from 0 to the horizon less 1 or for ever, of the reward of the state
/// after `t` steps and of the step that follows, over `(1 + discount)^t`. Absorbing states earn too.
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
#[derive(Clone, Debug)]
pub struct Rewards {
    process: Arc<Process>,
    earnings: Arc<Earnings>,
    pub(crate) horizon: Option<u64>,
    pub(crate) discount: Fraction,
    budget: Budget,
}

/// # Rewards
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// A reward, of either sign, for each step that is begun in a state.
    ///
    /// # Errors
    /// [`Error::Number`] for a float that is not finite.
    pub fn rewards<N: Number>(&self, mut reward: impl FnMut(&S) -> N) -> Result<Rewards> {
        let mut earnings = Earnings::none(self.states.len());
        for (index, state) in self.states().iter().enumerate() {
            earnings.add(index, reward(state).into_fraction()?);
        }
        Ok(self.earning(earnings))
    }

    /// A reward for each step, by the states that it leads from and to. An absorbing state steps to itself.
    ///
    /// # Errors
    /// As [`rewards`](Self::rewards).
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

    /// The expected sum of `reward(state)` over every step begun before absorption. It is short for
    /// the [`total`](Rewards::total) of these [`rewards`](Self::rewards), [`until_absorbed`](Rewards::until_absorbed).
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`] if a trap can be reached, and those of [`rewards`](Self::rewards).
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
    /// Counts only so many steps.
    pub fn with_horizon(self, steps: u64) -> Self {
        Self { horizon: Some(steps), ..self }
    }

    /// Divides each reward by `1 + rate` for each step before it.
    ///
    /// # Errors
    /// [`Error::Discount`] unless the rate is above -1.
    pub fn with_discount(self, rate: impl Number) -> Result<Self> {
        let rate = rate.into_fraction()?;
        if rate <= -Fraction::one() {
            return Err(Error::Discount { rate: rate.into() });
        }
        Ok(Self { discount: rate, ..self })
    }

    /// Stops the earning on arrival in an absorbing state.
    pub fn until_absorbed(self) -> Self {
        let absorbing = &self.process.transitions.absorbing;
        let origins = (0..absorbing.len()).map(|state| (!absorbing[state]).then_some(state));
        Self { earnings: self.earnings.taken_from(origins).into(), ..self }
    }

    /// Sets the budget of the figures taken from here on.
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.in_place_of(&self.budget), ..self }
    }

    /// The expected total. It costs one sparse solve, or with a horizon a pass over the chain for each step.
    ///
    /// # Errors
    /// With no horizon: [`Error::Undefined`] if there is no discount and rewards may never stop, and
    /// [`Error::Discount`] for a negative discount. Those of the budget.
    pub fn total(&self) -> Result<Figure> {
        let Process { transitions, start, .. } = &*self.process;
        let discount = 1 / (1 + &self.discount);
        let mut earnings = Arc::clone(&self.earnings);
        if let Some(steps) = self.horizon {
            let is_goal = vec![false; transitions.states()];
            let horizon =
                Horizon { chain: Arc::clone(transitions), steps, discount, earnings, is_goal };
            return Ok(horizon.figures(*start..start + 1, &self.budget).swap_remove(0));
        }
        if self.discount.is_negative() {
            return Err(Error::Discount { rate: self.discount.clone().into() });
        }
        let meter = Meter::new(&self.budget, "the total reward");
        let part = if self.discount.is_zero() {
            self.while_earning(&meter)?
        } else {
            earnings =
                earnings.taken_from((0..transitions.states()).map(Some).chain([None])).into();
            TransientPart::until_absorbed(transitions.leaking(&discount, &meter)?, *start).into()
        };
        Ok(Values { part, worth: Worth::Earning(earnings) }.figure(*start, &self.budget))
    }

    /// The way to the states after which nothing is earned.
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

    /// The expected average for each step in the long run, with no horizon and no discount.
    ///
    /// # Errors
    /// Only those of the budget. It costs what [`Chain::long_run`] does.
    pub fn per_step(&self) -> Result<Figure> {
        let mut shares = long_run(&self.process, &self.budget)?;
        shares.retain(|&(state, _)| self.earnings.earns(state));
        Ok(shares.into_iter().map(|(state, share)| share * self.earnings.of(state)).sum())
    }
}
