//! Any absorbing Markov chain, and its time to absorption. Knows no board.

mod build;
mod clocks;
mod distribution;
mod length;
mod matrices;
mod moments;
mod quantiles;
mod states;
mod transitions;
mod walk;

use std::fmt::Debug;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::graph::marked;
use crate::work::Budget;
pub(crate) use clocks::Clocks;
pub use length::Length;
pub use matrices::Matrix;
pub(crate) use quantiles::quantiles;
pub(crate) use transitions::Transitions;
pub(crate) use walk::Walk;

/// A finite Markov chain over states of your own type, with exact chances and a start state.
///
/// A state that always leads to itself is *absorbing*; there may be any number of them. Every
/// question is about a piece that begins in the start state. Each can fail with
/// [`Error::TooCostly`] or [`Error::Cancelled`], as its [`Budget`] says.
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
    start: usize,
    transitions: Arc<Transitions>,
    budget: Budget,
}

impl<S> Chain<S> {
    pub(crate) fn from_parts(states: Vec<S>, start: usize, transitions: Transitions) -> Self {
        Self {
            states: states.into(),
            start,
            transitions: Arc::new(transitions),
            budget: Budget::new(),
        }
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
        &self.states[self.start]
    }

    #[cfg(feature = "report")]
    pub(crate) fn transitions(&self) -> &Transitions {
        &self.transitions
    }

    /// The same chain with its states under other names.
    #[cfg(feature = "report")]
    pub(crate) fn renamed<T>(&self, name: impl Fn(&S) -> T) -> Chain<T> {
        Chain {
            states: self.states.iter().map(name).collect(),
            start: self.start,
            transitions: Arc::clone(&self.transitions),
            budget: self.budget.clone(),
        }
    }

    fn reached_marks(&self) -> Vec<bool> {
        self.transitions.weights.graph().reach([self.start], |_| false)
    }

    /// The way from `roots` to absorption.
    fn walk(&self, roots: &[usize]) -> Walk {
        Walk::new(&self.transitions, roots, |state| self.transitions.absorbing[state])
    }
}

impl<S: Clone + PartialEq + Debug> Chain<S> {
    /// The same chain with another start. It shares this one's memory.
    ///
    /// # Errors
    /// [`Error::UnknownState`].
    pub fn starting_at(&self, state: &S) -> Result<Self> {
        Ok(Self { start: self.index(state)?, ..self.clone() })
    }

    /// The absorbing states.
    pub fn absorbing(&self) -> Vec<S> {
        self.named(marked(&self.transitions.absorbing))
    }

    /// The states that the piece can reach and from which it can never be absorbed.
    pub fn traps(&self) -> Vec<S> {
        self.named(self.walk(&[self.start]).lost)
    }

    /// The number of steps until the piece is absorbed.
    pub fn length(&self) -> Length {
        self.length_from(&[self.start])
    }

    /// The length from the first of `roots`, on a walk that has a row for each.
    pub(crate) fn length_from(&self, roots: &[usize]) -> Length {
        let walk = self.walk(roots);
        let traps = self.names(&walk.lost);
        Length::new(walk, traps, &self.budget)
    }

    /// The number of steps until the piece is absorbed, given that it ends in `state`.
    ///
    /// # Errors
    /// [`Error::UnknownState`], [`Error::NotAbsorbing`], or [`Error::Undefined`] if it never ends there.
    pub fn length_given(&self, state: &S) -> Result<Length> {
        let end = self.index(state)?;
        if !self.transitions.absorbing[end] {
            return Err(Error::NotAbsorbing { state: format!("{state:?}") });
        }
        Length::new(
            Walk::new(&self.transitions, &[self.start], |state| state == end),
            Vec::new(),
            &self.budget,
        )
        .given_finish()
    }

    fn index(&self, state: &S) -> Result<usize> {
        self.states
            .iter()
            .position(|known| known == state)
            .ok_or_else(|| Error::UnknownState { state: format!("{state:?}") })
    }

    fn named(&self, indices: impl IntoIterator<Item = usize>) -> Vec<S> {
        indices.into_iter().map(|index| self.states[index].clone()).collect()
    }

    fn names(&self, indices: &[usize]) -> Vec<String> {
        indices.iter().map(|&index| format!("{:?}", self.states[index])).collect()
    }
}
