//! Hitting probabilities and hitting times: whether the chain reaches a set of target states, and when.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::{Chain, Targets};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::graph::marked;
use crate::length::{Length, TrapNames, finish_chance};
use crate::model::HittingTime;

/// # Targets
///
/// These methods take a set of target states, in any of the forms that [`Targets`] describes.
///
/// A target that is not a state of the chain gives [`Error::UnknownState`], with one exception. If the closure passed
/// to [`from_fn`](Self::from_fn) gave probability 0 to a state that nothing else leads to, an unknown target is
/// treated as never reached. A sweep over a probability therefore also works at 0 and 1.
///
/// ```
/// use ladderchain::Chain;
///
/// let days = [("dry", "dry", 3), ("dry", "wet", 1), ("wet", "dry", 1), ("wet", "wet", 1)];
/// let weather = Chain::from_weighted_edges("dry", days)?;
/// assert_eq!(weather.reach_chance("wet")?.to_string(), "1");
/// assert_eq!(weather.first_passage("wet")?.mean()?.to_string(), "4");
/// assert_eq!(weather.first_passage("dry")?.mean()?.to_string(), "3/2");
/// # Ok::<(), ladderchain::Error>(())
/// ```
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The hitting probability of `targets`: the probability that the chain is ever in one of them, at the start or
    /// later.
    ///
    /// This costs one sparse linear solve.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`] if a target is not a state of the chain, and [`Error::TooCostly`] if the
    /// budget runs out.
    #[doc(alias = "hitting probability")]
    #[doc(alias = "reachability probability")]
    pub fn reach_chance<Form>(&self, targets: impl Targets<S, Form>) -> Result<Figure> {
        Ok(finish_chance(&self.time_until(&self.marks(targets)?)?, &self.budget))
    }

    /// The first passage time to `targets`: the random number of steps until the chain first enters one of them.
    ///
    /// If the start state is a target, this is the return time. If the chain is absorbed in a state that is not a
    /// target, the time is infinite.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`] if a target is not a state of the chain, and [`Error::TooCostly`] if the
    /// budget runs out.
    #[doc(alias = "return time")]
    #[doc(alias = "recurrence time")]
    pub fn first_passage<Form>(&self, targets: impl Targets<S, Form>) -> Result<Length> {
        Ok(self.with_ends(targets)?.length())
    }

    /// Returns a copy of this chain in which `targets` are the absorbing states, and no other state counts as
    /// absorbing.
    ///
    /// Results such as [`length`](Self::length) then describe the way to the targets, and any other state that leads
    /// only to itself is a trap. If the start state is a target, the new chain starts in a copy of that state, which
    /// has the same name and is listed last. This method copies the transition matrix.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`] if a target is not a state of the chain, and [`Error::TooCostly`] if the
    /// budget runs out.
    #[doc(alias = "make absorbing")]
    pub fn with_ends<Form>(&self, targets: impl Targets<S, Form>) -> Result<Self> {
        let is_end = self.marks(targets)?;
        Ok(self.stopped(&is_end, &is_end)?.with_chosen_ends(true))
    }

    /// Returns a copy of this chain in which entering one of `states` is a failure. Each of them becomes a trap: it
    /// leads only to itself, but does not count as absorbing.
    ///
    /// If the start state is one of `states`, the new chain starts in a copy of that state, and only returning to it
    /// is a failure.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`] if one of `states` is not in the chain, and [`Error::TooCostly`] if the budget
    /// runs out.
    #[doc(alias = "taboo")]
    #[doc(alias = "reach-avoid")]
    pub fn avoiding<Form>(&self, states: impl Targets<S, Form>) -> Result<Self> {
        let is_avoided = self.marks(states)?;
        let is_end = self
            .process
            .transitions
            .absorbing
            .iter()
            .zip(&is_avoided)
            .map(|(&is_end, &is_avoided)| is_end && !is_avoided);
        self.stopped(&is_end.collect::<Vec<bool>>(), &is_avoided)
    }

    /// The conditional time to absorption: the number of steps until the chain is absorbed, given that it is absorbed
    /// in one of `targets`.
    ///
    /// # Errors
    /// - [`Error::UnknownState`] if a target is not a state of the chain.
    /// - [`Error::NotAbsorbing`] if a target is not absorbing.
    /// - [`Error::Undefined`] if no target can be reached.
    /// - [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "conditional absorption time")]
    pub fn length_given<Form>(&self, targets: impl Targets<S, Form>) -> Result<Length> {
        let is_end = self.ends_among(targets)?;
        Length::new(self.time_until(&is_end)?, TrapNames::default(), &self.budget).given_finish()
    }

    /// Returns this chain with `ends` as its only absorbing states. Any other state that leads only to itself becomes
    /// a trap.
    #[cfg(feature = "files")]
    pub(crate) fn ending_only_in(&self, ends: &[S]) -> Result<Self> {
        let is_end = self.ends_among::<super::keys::List>(ends)?;
        // A start that is absorbing stays absorbing, so the chain needs no copy of it.
        let as_distribution = self.with_start(self.process.start.renumbered(|state| state));
        Ok(as_distribution.stopped(&is_end, &is_end)?.with_start(self.process.start.clone()))
    }

    /// Returns a flag per state that says whether it is a target, or an error if a target is not absorbing.
    fn ends_among<Form>(&self, targets: impl Targets<S, Form>) -> Result<Vec<bool>> {
        let is_end = self.marks(targets)?;
        match marked(&is_end).find(|&state| !self.process.transitions.absorbing[state]) {
            Some(state) => {
                Err(Error::NotAbsorbing { state: format!("{:?}", self.states.get(state)) })
            }
            None => Ok(is_end.clone()),
        }
    }

    pub(super) fn marks<Form>(&self, targets: impl Targets<S, Form>) -> Result<Vec<bool>> {
        let marks = targets.marks(self.states());
        match marks.unknown {
            Some(error) if !self.has_unexplored => Err(error),
            _ => Ok(marks.is_target),
        }
    }

    pub(super) fn time_until(&self, is_target: &[bool]) -> Result<HittingTime> {
        let part = self.process.until_visit_to(is_target, &self.meter("the way to the targets"))?;
        Ok(HittingTime::of(part.into()))
    }

    /// Returns a chain in which the `is_stopped` states lead only to themselves, and only the `is_end` states are
    /// absorbing. If the start is stopped, the chain starts in a new copy of it with the same name.
    pub(crate) fn stopped(&self, is_end: &[bool], is_stopped: &[bool]) -> Result<Self> {
        let meter = self.meter("the chain with new targets");
        let (transitions, start) = meter.scoped(|| {
            self.process.transitions.with_ends(is_end, is_stopped, &self.process.start, &meter)
        })?;
        let mut states = Arc::clone(&self.states);
        if transitions.states() > states.len() {
            states = Arc::new([self.states(), std::slice::from_ref(self.start())].concat().into());
        }
        let chain = Self::of_shared(states, start, transitions).with_budget(&self.budget);
        Ok(Self {
            has_unexplored: self.has_unexplored,
            are_ends_chosen: self.are_ends_chosen,
            ..chain
        })
    }

    pub(crate) fn with_chosen_ends(self, are_ends_chosen: bool) -> Self {
        Self { are_ends_chosen, ..self }
    }
}
