//! The public face of any absorbing Markov chain, and of its time to absorption. Knows no board.
//!
//! Each question opens a meter, calls an engine, and puts the states' names on the answer.

mod build;
mod deferred;
mod figures;
mod length;
mod length_figures;
mod matrices;
mod passage;
mod states;
mod trap_names;

pub use figures::ChainFigures;
pub use length::Length;
pub(crate) use length::{check_delay, check_order};
pub use length_figures::LengthFigures;
pub(crate) use length_figures::skewness;
pub use matrices::Matrix;
pub(crate) use trap_names::TrapNames;

use std::fmt::Debug;
use std::sync::Arc;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::graph::marked;
use crate::model::{HittingTime, Process, Transitions};
use crate::planner::Meter;

/// A finite Markov chain over states of your own type, with exact chances and a start state.
///
/// A state that always leads to itself is *absorbing*; there may be any number of them. Every
/// question is about a piece that begins in the start state. Each can fail with
/// [`Error::TooCostly`] or [`Error::Cancelled`], as its [`Budget`] says. The matrix is factored
/// once, for all questions and all clones.
///
/// ```
/// use ladderchain::{Chain, Fraction};
///
/// // A gambler with 1 coin bets one at a time until she has 0 or 4.
/// let half = Fraction::new(1, 2)?;
/// let chain = Chain::from_fn(1, |&coins| match coins {
///     0 | 4 => vec![],
///     _ => vec![(coins - 1, half.clone()), (coins + 1, half.clone())],
/// })?;
/// assert_eq!(chain.length().mean()?, Fraction::from(3));
/// assert_eq!(chain.reach_chance(&4)?, Fraction::new(1, 4)?);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chain<S> {
    states: Arc<[S]>,
    process: Arc<Process>,
    budget: Budget,
}

impl<S> Chain<S> {
    pub(crate) fn from_parts(states: Vec<S>, start: usize, transitions: Transitions) -> Self {
        let process = Process::new(Arc::new(transitions), start);
        Self { states: states.into(), process: Arc::new(process), budget: Budget::new() }
    }

    /// Sets the work limit and progress callback, for this chain and every [`Length`] taken from it.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// All states, in the order of the rows of [`matrix`](Self::matrix).
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// The state that the piece begins in.
    pub fn start(&self) -> &S {
        &self.states[self.process.start]
    }

    #[cfg(feature = "report")]
    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    pub(crate) fn process(&self) -> &Process {
        &self.process
    }

    /// The same chain with its states under other names. It shares all that is remembered.
    pub(crate) fn renamed<T>(&self, name: impl Fn(&S) -> T) -> Chain<T> {
        Chain {
            states: self.states.iter().map(name).collect(),
            process: Arc::clone(&self.process),
            budget: self.budget.clone(),
        }
    }

    pub(crate) fn starting_at_index(&self, start: usize) -> Self {
        let process = if start == self.process.start {
            Arc::clone(&self.process)
        } else {
            Arc::new(Process::new(Arc::clone(&self.process.transitions), start))
        };
        Self { states: Arc::clone(&self.states), process, budget: self.budget.clone() }
    }

    pub(crate) fn meter(&self, task: &'static str) -> Meter {
        Meter::new(&self.budget, task)
    }
}

impl<S: Clone + PartialEq + Debug> Chain<S> {
    /// The same chain with another start. It shares this one's memory.
    ///
    /// # Errors
    /// [`Error::UnknownState`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// let days = [("dry", "dry", 3), ("dry", "wet", 1), ("wet", "dry", 1), ("wet", "wet", 1)];
    /// let weather = Chain::from_weighted_edges("dry", days)?;
    /// assert_eq!(weather.starting_at(&"wet")?.first_passage(&["dry"])?.mean()?.to_string(), "2");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn starting_at(&self, state: &S) -> Result<Self> {
        Ok(self.starting_at_index(self.index_of(state)?))
    }

    /// The absorbing states.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.absorbing(), ["paid", "left"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn absorbing(&self) -> Vec<S> {
        let indices: Vec<usize> = marked(&self.process.transitions.absorbing).collect();
        self.named(&indices)
    }

    /// The states that the piece can reach and from which it can never be absorbed.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let steps = [("play", "play", 2), ("play", "won", 1), ("play", "stuck", 1), ("stuck", "lost", 1), ("lost", "stuck", 1)];
    /// let chain = Chain::from_weighted_edges("play", steps)?;
    /// assert_eq!(chain.traps(), ["stuck", "lost"]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn traps(&self) -> Vec<S> {
        self.named(&self.process.until_absorbed().traps)
    }

    /// The number of steps until the piece is absorbed.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.length().mean()?.to_string(), "5/4");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn length(&self) -> Length {
        let time = HittingTime::of(Arc::clone(self.process.until_absorbed()));
        Length::new(time, self.trap_names(), &self.budget)
    }

    /// The number of steps until the piece is absorbed, given that it ends in `state`.
    ///
    /// # Errors
    /// [`Error::UnknownState`], [`Error::NotAbsorbing`], or [`Error::Undefined`] if it never ends there.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.length_given(&"paid")?.pmf(1)?.to_string(), "4/5");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn length_given(&self, state: &S) -> Result<Length> {
        let end = self.index_of(state)?;
        if !self.process.transitions.absorbing[end] {
            return Err(Error::NotAbsorbing { state: format!("{state:?}") });
        }
        self.length_until(end).given_finish()
    }

    /// The steps until the first visit to a state. Its traps are not named.
    fn length_until(&self, state: usize) -> Length {
        let time = HittingTime::of(Arc::new(self.process.until_visit_to(state)));
        Length::new(time, TrapNames::default(), &self.budget)
    }

    fn index_of(&self, state: &S) -> Result<usize> {
        let index = self.states.iter().position(|known| known == state);
        index.ok_or_else(|| Error::UnknownState { state: format!("{state:?}") })
    }

    fn named(&self, indices: &[usize]) -> Vec<S> {
        indices.iter().map(|&index| self.states[index].clone()).collect()
    }

    fn trap_names(&self) -> TrapNames {
        TrapNames::of(self.process.until_absorbed().traps.iter().map(|&index| &self.states[index]))
    }
}
