//! Questions about a set of targets: whether the piece gets there, and when.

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
/// A target that the chain does not have is [`Error::UnknownState`]. But if a closure gave a step
/// of chance 0 to a state that nothing else leads to, such a target is simply never reached, so
/// that a sweep over a chance works at 0 and 1 too.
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
    /// The chance that the piece is ever in one of `targets`, at the start or later. It costs one sparse solve.
    ///
    /// # Errors
    /// [`Error::UnknownState`], and those of the budget.
    pub fn reach_chance<Form>(&self, targets: impl Targets<S, Form>) -> Result<Figure> {
        Ok(finish_chance(&self.time_until(&self.marks(targets)?)?, &self.budget))
    }

    /// The number of steps until the piece first enters one of `targets`. If it starts in one, that
    /// is the time to return. Any other absorbing state is a trap.
    ///
    /// # Errors
    /// [`Error::UnknownState`], and those of the budget.
    pub fn first_passage<Form>(&self, targets: impl Targets<S, Form>) -> Result<Length> {
        Ok(self.with_ends(&self.marks(targets)?)?.length())
    }

    /// The number of steps until the piece is absorbed, given that it ends in one of `targets`.
    ///
    /// # Errors
    /// [`Error::UnknownState`], [`Error::NotAbsorbing`], or [`Error::Undefined`] if it never ends there.
    pub fn length_given<Form>(&self, targets: impl Targets<S, Form>) -> Result<Length> {
        let is_end = self.ends_among(targets)?;
        Length::new(self.time_until(&is_end)?, TrapNames::default(), &self.budget).given_finish()
    }

    /// The same chain, in which any other state that is never left is a trap.
    #[cfg(feature = "files")]
    pub(crate) fn ending_only_in(&self, ends: &[S]) -> Result<Self> {
        let is_end = self.ends_among::<super::keys::List>(ends)?;
        let Some(other) = (0..is_end.len()).find(|&state| !is_end[state]) else {
            return Ok(self.clone());
        };
        // From a start that is no end, no copy of it is made.
        Ok(self.starting_at_index(other).with_ends(&is_end)?.starting_at_index(self.process.start))
    }

    /// Marks targets that must be absorbing.
    fn ends_among<Form>(&self, targets: impl Targets<S, Form>) -> Result<Vec<bool>> {
        let is_end = self.marks(targets)?;
        match marked(&is_end).find(|&state| !self.process.transitions.absorbing[state]) {
            Some(state) => {
                Err(Error::NotAbsorbing { state: format!("{:?}", self.states.get(state)) })
            }
            None => Ok(is_end.clone()),
        }
    }

    fn marks<Form>(&self, targets: impl Targets<S, Form>) -> Result<Vec<bool>> {
        let marks = targets.marks(self.states());
        match marks.unknown {
            Some(error) if !self.has_unexplored => Err(error),
            _ => Ok(marks.is_target),
        }
    }

    fn time_until(&self, is_target: &[bool]) -> Result<HittingTime> {
        let part = self.process.until_visit_to(is_target, &self.meter("the way to the targets"))?;
        Ok(HittingTime::of(part.into()))
    }

    /// The chain in which the marked states, and no others, are absorbing. If the start is one of
    /// them, the piece sets out from a copy of it, which is the last state and has the same name.
    pub(crate) fn with_ends(&self, is_end: &[bool]) -> Result<Self> {
        let meter = self.meter("the chain with new ends");
        let (transitions, start) = meter
            .scoped(|| self.process.transitions.with_ends(is_end, self.process.start, &meter))?;
        let mut states = Arc::clone(&self.states);
        if transitions.states() > states.len() {
            states = Arc::new([self.states(), std::slice::from_ref(self.start())].concat().into());
        }
        Ok(Self::of_shared(states, start, transitions).with_budget(&self.budget))
    }
}
