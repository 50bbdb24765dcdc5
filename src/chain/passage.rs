//! First passage, return and the long run: the questions that need no absorbing state.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;

use super::{Chain, Length};
use crate::engine::exact::long_run::long_run;
use crate::error::{Error, Result};
use crate::graph::marked;
use crate::number::Fraction;

impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The number of steps until the piece first enters one of `targets`. If it starts in one, that
    /// is the time to return. Any other absorbing state is a trap.
    ///
    /// # Errors
    /// [`Error::UnknownState`].
    ///
    /// ```
    /// use ladderchain::{Chain, Fraction};
    ///
    /// let days = [("dry", "dry", 3), ("dry", "wet", 1), ("wet", "dry", 1), ("wet", "wet", 1)];
    /// let weather = Chain::from_weighted_edges("dry", days)?;
    /// assert_eq!(weather.first_passage(&["wet"])?.mean()?, Fraction::from(4));
    /// assert_eq!(weather.first_passage(&["dry"])?.mean()?, Fraction::new(3, 2)?);
    /// assert_eq!(weather.long_run()?[1], ("wet", Fraction::new(1, 3)?));
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn first_passage(&self, targets: &[S]) -> Result<Length> {
        let wanted: HashSet<&S> = targets.iter().collect();
        let is_end: Vec<bool> = self.states.iter().map(|state| wanted.contains(state)).collect();
        let seen: HashSet<&S> = marked(&is_end).map(|state| &self.states[state]).collect();
        match targets.iter().find(|target| !seen.contains(target)) {
            Some(state) => Err(Error::UnknownState { state: format!("{state:?}") }),
            None => Ok(self.with_ends(&is_end)?.length()),
        }
    }

    /// For each recurrent state that can be reached, the share of all time that is spent there in
    /// the long run. For an irreducible chain it is the stationary distribution, and for an absorbing
    /// one the chance of each end.
    ///
    /// # Errors
    /// Only those of the budget. It costs one solve for each closed loop, and one more to enter them.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let days = [("dry", "dry", 3), ("dry", "wet", 1), ("wet", "dry", 1), ("wet", "wet", 1)];
    /// let weather = Chain::from_weighted_edges("dry", days)?;
    /// assert_eq!(weather.long_run()?, [("dry", Fraction::new(2, 3)?), ("wet", Fraction::new(1, 3)?)]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn long_run(&self) -> Result<Vec<(S, Fraction)>> {
        Ok(self.with_names(long_run(&self.process, &self.meter("the long run"))?))
    }

    /// The chain in which the marked states, and no others, are absorbing. If the start is one of
    /// them, the piece sets out from a copy of it, which is the last state and has the same name.
    pub(crate) fn with_ends(&self, is_end: &[bool]) -> Result<Self> {
        let (transitions, start) =
            self.process.transitions.with_ends(is_end, self.process.start)?;
        let mut states = self.states.to_vec();
        states.resize(transitions.states(), self.start().clone());
        Ok(Self::from_parts(states, start, transitions).with_budget(&self.budget))
    }
}
