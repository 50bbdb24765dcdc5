//! What the players of a decision process want.

use std::sync::Arc;

use dashu_int::UBig;

use crate::model::{Decisions, Earnings};
use crate::number::Fraction;

/// The objective of a decision process or of a stochastic game. Each list has one entry for each state.
///
/// One side, the *seeker*, wants play to reach a target: the side that maximizes a probability, or the side that
/// minimizes a total reward, since play that never arrives costs infinitely much. The other side is the *spoiler*.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    /// The expected reward of each option, or `None` if the value is the probability of reaching a target.
    pub rewards: Option<Arc<Earnings>>,
    pub is_target: Vec<bool>,
    /// Marks the states where play stops: the targets, and any states that count as a failure when entered.
    pub is_stopped: Vec<bool>,
    /// Marks the states whose chooser wants the greatest value. The choosers of the others want the least.
    pub maximizes: Vec<bool>,
}

impl Goal {
    #[inline]
    pub fn is_seeker(&self, state: usize) -> bool {
        self.maximizes[state] == self.rewards.is_none()
    }

    /// The same objective for a process that has [leaked](Decisions::leaking) into a new last state. Every stopped
    /// state is then a target.
    pub fn with_leak(mut self) -> Self {
        self.is_stopped.push(true);
        self.is_target.clone_from(&self.is_stopped);
        self.maximizes.push(false);
        self.rewards = self.rewards.map(|rewards| {
            let mut rewards = Arc::unwrap_or_clone(rewards);
            rewards.push_state();
            rewards.into()
        });
        self
    }

    /// A number that two options share exactly if they earn the same.
    #[inline]
    pub fn reward_code(&self, option: usize) -> usize {
        self.rewards.as_ref().map_or(0, |rewards| rewards.code(option))
    }

    /// Whether an option earns nothing.
    #[inline]
    pub fn is_free(&self, option: usize) -> bool {
        self.reward_code(option) == 0
    }

    /// The expected reward of a step from each state, under a policy.
    pub fn rewards_under(&self, decisions: &Decisions, ranks: &[usize]) -> Option<Earnings> {
        let rewards = self.rewards.as_ref()?;
        let states = 0..decisions.states();
        let is_certain = |state: usize| !self.is_stopped[state] && decisions.chooses_freely(state);
        let played =
            |state: usize| is_certain(state).then(|| ranks[decisions.options(state).start]);
        let mut earnings = rewards.taken_from(states.clone().map(played));
        for state in states.filter(|&state| !self.is_stopped[state] && !is_certain(state)) {
            let played = decisions.played(ranks, state);
            let total: UBig = played.iter().map(|(_, share)| share).sum();
            let weighted = |(option, share)| rewards.of(option) * Fraction::integer(share);
            let sum: Fraction = played.into_iter().map(weighted).sum();
            earnings.add(state, sum / Fraction::integer(total));
        }
        Some(earnings)
    }
}
