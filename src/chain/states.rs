//! Questions about each state: visits, hitting chances, absorption, means and rewards.

use std::fmt::Debug;

use super::Chain;
use crate::engine::exact::states::{self, ByState};
use crate::error::Result;
use crate::number::Fraction;
use crate::planner::Meter;

impl<S: Clone + PartialEq + Debug> Chain<S> {
    /// For each absorbing state, the chance of ending there. It costs as much as [`visits`](Self::visits).
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.absorption()?, [("paid", Fraction::new(5, 8)?), ("left", Fraction::new(3, 8)?)]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn absorption(&self) -> Result<Vec<(S, Fraction)>> {
        let meter = self.meter("the absorption chances");
        Ok(self.with_names(states::absorption(&self.process, &meter)?))
    }

    /// For each reachable state that is not absorbing, the expected number of steps begun there:
    /// the start's row of the fundamental matrix. It is `None`, for infinite, inside a closed loop.
    ///
    /// # Errors
    /// Only those of the budget. It costs one sparse solve and a fraction for each state.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.visits()?, [("trial", Some(Fraction::new(5, 4)?))]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn visits(&self) -> Result<Vec<(S, Option<Fraction>)>> {
        Ok(self.for_open_states(self.finite_visits(&self.meter("the expected visits"))?))
    }

    /// For each reachable state that is not absorbing, the expected steps to absorption from there.
    /// It is `None`, for infinite, wherever a trap can be reached.
    ///
    /// # Errors
    /// Only those of the budget. It costs one sparse solve and a fraction for each state.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.means()?, [("trial", Some(Fraction::new(5, 4)?))]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn means(&self) -> Result<Vec<(S, Option<Fraction>)>> {
        let meter = self.meter("the mean from every state");
        Ok(self.for_open_states(states::means(&self.process, &meter)?))
    }

    /// The chance that the piece is ever in `state`, at the start or later. It costs one sparse solve.
    ///
    /// # Errors
    /// [`Error::UnknownState`](crate::Error::UnknownState).
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.reach_chance(&"paid")?.to_string(), "5/8");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn reach_chance(&self, state: &S) -> Result<Fraction> {
        let meter = self.meter("the chance of reaching a state");
        states::reach_chance(&self.process, self.index_of(state)?, &meter)
    }

    /// [`reach_chance`](Self::reach_chance) for each reachable state that is not absorbing, at one solve each.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let steps = [("play", "play", 2), ("play", "won", 1), ("play", "stuck", 1), ("stuck", "lost", 1), ("lost", "stuck", 1)];
    /// let chain = Chain::from_weighted_edges("play", steps)?;
    /// assert_eq!(chain.reach_chances()?[1], ("stuck", Fraction::new(1, 2)?));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn reach_chances(&self) -> Result<Vec<(S, Fraction)>> {
        let meter = self.meter("the chance of reaching every state");
        let process = self.process();
        let open = process.open_states();
        let chances =
            meter.map_alike(&open, |&state, meter| states::reach_chance(process, state, meter))?;
        Ok(self.named(&open).into_iter().zip(chances).collect())
    }

    /// The expected sum of `reward(state)` over every step begun before absorption.
    /// It costs one sparse solve.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`](crate::Error::MayNeverEnd) if a trap can be reached.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// let cost_of_a_month = |_: &&str| Fraction::from(8);
    /// assert_eq!(funnel.total_reward(cost_of_a_month)?.to_string(), "10");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn total_reward(&self, reward: impl FnMut(&S) -> Fraction) -> Result<Fraction> {
        states::total_reward(
            self.process.until_absorbed(),
            &self.rewards(reward)?,
            &self.meter("the total reward"),
        )
    }

    /// Each state that the piece can be in after `steps` steps, with its chance.
    ///
    /// # Errors
    /// Only those of the budget. The cost grows with the square of `steps`.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.after(2)?[0], ("trial", Fraction::new(1, 25)?));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn after(&self, steps: u64) -> Result<Vec<(S, Fraction)>> {
        let meter = self.meter("the piece's position");
        Ok(self.with_names(states::distribution_after(&self.process, steps, &meter)?))
    }

    pub(crate) fn finite_visits(&self, meter: &Meter) -> Result<ByState> {
        states::visits(&self.process, &|_| true, meter)
    }

    /// The reward of each row, in a chain with no traps.
    pub(super) fn rewards(&self, mut reward: impl FnMut(&S) -> Fraction) -> Result<Vec<Fraction>> {
        let part = self.process.until_absorbed();
        if !part.traps.is_empty() {
            return Err(self.trap_names().may_never_end());
        }
        Ok(part.states.iter().map(|&state| reward(&self.states[state])).collect())
    }

    pub(crate) fn with_names<T>(&self, values: Vec<(usize, T)>) -> Vec<(S, T)> {
        values.into_iter().map(|(state, value)| (self.states[state].clone(), value)).collect()
    }

    /// Every reachable state that is not absorbing, with its value if it has one.
    pub(crate) fn for_open_states<T>(&self, values: Vec<(usize, T)>) -> Vec<(S, Option<T>)> {
        let mut values = values.into_iter().peekable();
        let entry = |state: usize| {
            let own = values.next_if(|&(other, _)| other == state);
            (self.states[state].clone(), own.map(|(_, value)| value))
        };
        self.process.open_states().into_iter().map(entry).collect()
    }
}
