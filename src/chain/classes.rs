//! The closed classes in which a chain can settle.

use std::fmt::Debug;
use std::hash::Hash;

use super::Chain;
use super::states::class_chances;
use crate::error::Result;
use crate::figure::Figure;
use crate::model::{Recurrence, periods};

/// A closed communicating class, or recurrent class: a set of states that can all reach each other and that the chain
/// never leaves.
///
/// A state that leads only to itself is such a class. [`Chain::outcomes`] lists the classes of a chain.
#[doc(alias = "recurrent class")]
#[doc(alias = "bottom strongly connected component")]
#[doc(alias = "BSCC")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClosedClass<S> {
    /// The states of the class, in the order of [`Chain::states`].
    pub states: Vec<S>,
    /// The greatest common divisor of the lengths of the class's cycles. It is 1 for an aperiodic class.
    pub period: u64,
    /// The probability that the chain enters the class.
    pub probability: Figure,
}

/// # Outcomes
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The closed classes that can be reached from the start, each with its period and the probability of entering
    /// it.
    ///
    /// The classes are ordered by their first states, and their probabilities sum to 1. After
    /// [`with_ends`](Self::with_ends), the classes are the targets and the outcomes that miss them. All the
    /// probabilities come from one sparse linear solve.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the list would exceed the memory limit.
    ///
    /// ```
    /// use ladderchain::Chain;
    ///
    /// let loan = Chain::from_edges("new", [("new", "repaid", 0.9), ("new", "default", 0.1)])?;
    /// let outcomes = loan.with_ends("default")?.outcomes()?;
    /// assert_eq!(outcomes[0].states, ["repaid"]);
    /// assert_eq!(outcomes[0].probability.to_string(), "9/10");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn outcomes(&self) -> Result<Vec<ClosedClass<S>>> {
        let classes = Recurrence::of(&self.process).classes;
        let probabilities = class_chances(&self.process, &classes, &self.budget)?;
        let periods = periods(self.process.transitions.graph(), &classes);
        let outcome = |((class, period), probability): ((&Vec<usize>, u64), Figure)| ClosedClass {
            states: self.named(class),
            period,
            probability,
        };
        Ok(classes.iter().zip(periods).zip(probabilities).map(outcome).collect())
    }
}
