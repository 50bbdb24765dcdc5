//! The probability of reaching a set of targets, from every start state at once.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::{Chain, Targets};
use crate::engine::horizon::Horizon;
use crate::engine::values::{Values, Worth};
use crate::error::Result;
use crate::figure::Figure;
use crate::graph::marked;

/// # Every start
///
/// These methods return one probability for each possible start state, in the order of [`states`](Self::states).
///
/// ```
/// use ladderchain::Chain;
///
/// let steps = [("A", "A", 0.8), ("A", "B", 0.1), ("A", "repaid", 0.1), ("B", "A", 0.5), ("B", "default", 0.5)];
/// let ratings = Chain::from_edges("A", steps)?;
/// assert_eq!(ratings.states(), ["A", "B", "repaid", "default"]);
/// assert_eq!(format!("{:?}", ratings.reach_chance_from_each("default")?), "[1/3, 2/3, 0, 1]");
/// assert_eq!(format!("{:?}", ratings.reach_chance_from_each_by("default", 2)?), "[1/20, 1/2, 0, 1]");
/// # Ok::<(), ladderchain::Error>(())
/// ```
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The hitting probability from each state: the probability of ever being in one of `targets` when starting
    /// there.
    ///
    /// One sparse linear solve gives the whole list. Calls whose targets are all absorbing share one matrix
    /// factorisation.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`](crate::Error::UnknownState) if a target is not a state of the chain, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the list would exceed the memory limit.
    pub fn reach_chance_from_each<Form>(
        &self,
        targets: impl Targets<S, Form>,
    ) -> Result<Vec<Figure>> {
        self.chances_from_each(self.marks(targets)?)
    }

    /// The probability of reaching one of `targets` within `horizon` steps, from each state. The cost grows with
    /// `horizon`.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`](crate::Error::UnknownState) if a target is not a state of the chain, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the list would exceed the memory limit.
    #[doc(alias = "bounded reachability")]
    pub fn reach_chance_from_each_by<Form>(
        &self,
        targets: impl Targets<S, Form>,
        horizon: u64,
    ) -> Result<Vec<Figure>> {
        self.chances_from_each_by(self.marks(targets)?, horizon)
    }

    pub(crate) fn chances_from_each(&self, is_target: Vec<bool>) -> Result<Vec<Figure>> {
        self.check_room_for_list()?;
        let part = if marked(&is_target).all(|state| self.process.transitions.absorbing[state]) {
            Arc::clone(self.process.until_absorbed_from_each())
        } else {
            self.process.each_until(&is_target).into()
        };
        Ok(Values { part, worth: Worth::Arriving(is_target) }
            .figures(0..self.states.len(), &self.budget))
    }

    pub(crate) fn chances_from_each_by(
        &self,
        is_goal: Vec<bool>,
        steps: u64,
    ) -> Result<Vec<Figure>> {
        self.check_room_for_list()?;
        Ok(Horizon::reaching(&self.process.transitions, is_goal, steps)
            .figures(0..self.states.len(), &self.budget))
    }

    fn check_room_for_list(&self) -> Result<()> {
        /// The bytes per state: one figure, and the state's index in a transient part.
        const STATE_BYTES: u64 = 56;
        self.meter("a figure for each state").room_for(STATE_BYTES * self.states.len() as u64)
    }
}
