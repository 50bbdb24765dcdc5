//! An optimal policy, and the Markov chain that follows it.

use super::aim::Aim;
use super::choices::Choices;
use super::{Chain, Key, keys};
use crate::error::Result;
#[cfg(feature = "files")]
use crate::{chain::Rewards, model::Earnings};

/// An optimal policy for a Markov decision process, together with the Markov chain that results from following it.
///
/// [`Optimum::policy`](crate::Optimum::policy) and its shorthands, such as [`Choices::fastest`], return one. The policy is proved to be optimal.
/// Among equally good actions it takes the one listed first, unless doing so could cycle for ever.
#[doc(alias = "policy")]
#[doc(alias = "strategy")]
#[doc(alias = "scheduler")]
#[derive(Clone, Debug)]
pub struct BestPlay<S, A> {
    pub(super) chain: Chain<S>,
    pub(super) process: Choices<S, A>,
    /// The word for what the policy optimizes, if there is one.
    #[cfg_attr(not(feature = "report"), allow(dead_code, reason = "only a report tells it"))]
    pub(crate) aim: Option<Aim>,
    /// The option that each state plays.
    pub(super) played: Vec<usize>,
    /// Marks the targets and the states to avoid.
    #[cfg_attr(not(feature = "files"), allow(dead_code, reason = "only a file has other rewards"))]
    pub(super) is_stopped: Vec<bool>,
    /// Marks the states where play goes on and the value is finite.
    pub(super) has_choice: Vec<bool>,
}

impl<S, A> BestPlay<S, A> {
    /// The Markov chain that results from following this policy.
    ///
    /// If the objective has targets, only they count as absorbing. For a probability or a number of steps, the chain's
    /// [`length`](Chain::length) therefore has the optimal [`finish_chance`](crate::Length::finish_chance) or the
    /// optimal [`mean`](crate::Length::mean).
    #[doc(alias = "induced chain")]
    pub fn chain(&self) -> &Chain<S> {
        &self.chain
    }

    /// Iterates over the states in which the policy has a [`choice`](Self::choice), each with its optimal action.
    pub fn choices(&self) -> impl Iterator<Item = (&S, &A)> {
        let states = self.chain.states().iter().enumerate();
        states.filter_map(|(index, state)| Some((state, self.action(index)?)))
    }

    fn action(&self, state: usize) -> Option<&A> {
        if self.has_choice[state] { self.process.action(self.played[state]) } else { None }
    }

    /// The optimal action in `state`. Looking up the state takes time linear in the number of states.
    ///
    /// The action is `None` in a state where the process stops, and in one from which the optimal total is infinite
    /// or undefined.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`](crate::Error::UnknownState) if there is no such state.
    pub fn choice<K: Key<S> + ?Sized>(&self, state: &K) -> Result<Option<&A>> {
        Ok(self.action(keys::position(self.chain.states(), state)?))
    }
}

#[cfg(feature = "files")]
impl<S: Clone + Eq + std::hash::Hash + std::fmt::Debug, A> BestPlay<S, A> {
    /// The rewards of the chain under this policy, given the reward of each option.
    pub(crate) fn earning(&self, earnings: &Earnings) -> Rewards {
        let played = self.played.iter().zip(&self.is_stopped);
        self.chain.earning(
            earnings
                .taken_from(played.map(|(&option, &is_stopped)| (!is_stopped).then_some(option))),
        )
    }

    pub(crate) fn with_chosen_ends(self, are_chosen: bool) -> Self {
        Self { chain: self.chain.with_chosen_ends(are_chosen), ..self }
    }
}
