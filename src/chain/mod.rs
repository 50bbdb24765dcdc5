//! The public API for finite Markov chains in general. Nothing in this module depends on a board game.

// Rustdoc lists methods in the order of their modules, so the module with the constructors comes first.
mod build;

mod aim;
mod best_play;
mod choices;
mod classes;
mod each_start;
mod family;
mod formula;
mod keys;
mod matrices;
mod names;
mod objective;
mod optimum;
mod passage;
mod removal;
mod rewards;
mod routes;
mod start;
mod states;
mod textbook;

#[cfg(feature = "files")]
pub(crate) use crate::engine::valid_range::ValidRange;
pub use aim::Aim;
pub use best_play::BestPlay;
pub use choices::Choices;
#[cfg(feature = "files")]
pub(crate) use choices::NO_ACTION;
pub use classes::{ClosedClass, CommunicatingClass};
pub use family::Family;
#[cfg(feature = "files")]
pub(crate) use family::check_rows;
pub use formula::Formula;
pub(crate) use keys::name_of;
pub use keys::{Key, Targets};
pub use matrices::{Matrix, Worked};
pub(crate) use names::Names;
pub use objective::Objective;
pub use optimum::Optimum;
#[cfg(feature = "files")]
pub(crate) use optimum::Quantity;
pub use removal::Removal;
pub use rewards::Rewards;
#[cfg(feature = "report")]
pub(crate) use rewards::checked_rate;
#[cfg(feature = "files")]
pub(crate) use start::{Shares, start_of};

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use crate::budget::{Budget, Meter};
use crate::error::Result;
use crate::graph::marked;
use crate::length::{Length, TrapNames};
use crate::model::Start;
use crate::model::{HittingTime, Process, Transitions};

/// A finite discrete-time Markov chain (DTMC) over states of your own type, with exact transition probabilities and a
/// start state.
///
/// Build one with [`from_fn`](Self::from_fn), [`from_edges`](Self::from_edges) or [`from_matrix`](Self::from_matrix).
/// Results assume that the chain begins in its start state, unless the method says otherwise, as those with
/// `from_each` in their names do.
///
/// A state that leads only to itself is *absorbing*, and a chain may have any number of them. A *trap* is a state
/// from which no absorbing state can be reached. After [`with_ends`](Self::with_ends), only the targets given to it
/// count as absorbing.
///
/// Most results are [`Figure`](crate::Figure)s. A figure is computed when its decimal or its fraction is first
/// requested, within the chain's [`Budget`]. The methods of a chain and of its clones share one matrix factorisation.
///
/// ```
/// use ladderchain::Chain;
///
/// // A gambler with 1 coin bets one at a time until she has 0 or 4.
/// let chain = Chain::from_fn(1, |&coins| match coins {
///     0 | 4 => vec![],
///     _ => vec![(coins - 1, 0.5), (coins + 1, 0.5)],
/// })?;
/// assert_eq!(chain.length().mean()?.to_string(), "3");
/// assert_eq!(chain.reach_chance(&4)?.to_string(), "1/4");
/// assert_eq!(chain.starting_at(&2)?.reach_chance(&4)?.percent(0)?, "50");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "DTMC")]
#[doc(alias = "Markov chain")]
#[derive(Clone, Debug)]
pub struct Chain<S> {
    states: Arc<Names<S>>,
    /// The name of the start state if the states are `Names::Numbered`, so that `start` need not build every name.
    spelt_start: Option<Arc<S>>,
    process: Arc<Process>,
    /// Whether a transition of probability 0 leads to a state that was never explored.
    has_unexplored: bool,
    /// Whether the caller has chosen the target states, as `with_ends` does.
    are_ends_chosen: bool,
    budget: Budget,
}

impl<S> Chain<S> {
    pub(crate) fn from_parts(
        states: impl Into<Names<S>>,
        start: usize,
        transitions: Transitions,
    ) -> Self {
        Self::of_shared(Arc::new(states.into()), Start::at(start), transitions)
    }

    fn of_shared(states: Arc<Names<S>>, start: Start, transitions: Transitions) -> Self {
        /// An allowance for heap memory that a state may own, such as the text of a `String`.
        const OWNED_BYTES: usize = 32;
        let bytes = transitions.bytes + (states.len() * (size_of::<S>() + OWNED_BYTES)) as u64;
        Self {
            spelt_start: states.spelt(start.first()).map(Arc::new),
            states,
            process: Process::new(Arc::new(transitions), start).into(),
            has_unexplored: false,
            are_ends_chosen: false,
            budget: Budget::new().about(bytes),
        }
    }

    /// Sets the budget for computations on this chain, and on every [`Length`] taken from it.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.in_place_of(&self.budget), ..self }
    }

    /// All states, in the order of the rows of [`matrix`](Self::matrix).
    pub fn states(&self) -> &[S] {
        self.states.all()
    }

    /// The start state.
    ///
    /// If the chain has a [start distribution](Self::start_distribution), this is the first state in which it can start.
    #[doc(alias = "initial state")]
    pub fn start(&self) -> &S {
        self.spelt_start.as_deref().unwrap_or_else(|| &self.states()[self.process.start.first()])
    }

    #[cfg(feature = "report")]
    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Whether the caller has chosen the states in which the chain ends.
    #[cfg(feature = "report")]
    pub(crate) fn has_targets(&self) -> bool {
        self.are_ends_chosen
    }

    #[cfg(feature = "files")]
    pub(crate) fn names(&self) -> &Arc<Names<S>> {
        &self.states
    }

    pub(crate) fn process(&self) -> &Process {
        &self.process
    }

    /// Returns this chain with its states renamed. The two chains share all cached results.
    pub(crate) fn renamed<T>(&self, name: impl Fn(&S) -> T) -> Chain<T> {
        self.with_states(self.states().iter().map(name).collect())
    }

    /// The same chain with other names, one for each state.
    pub(crate) fn with_states<T>(&self, names: Vec<T>) -> Chain<T> {
        Chain {
            states: Arc::new(Names::Listed(names)),
            spelt_start: None,
            process: Arc::clone(&self.process),
            has_unexplored: self.has_unexplored,
            are_ends_chosen: self.are_ends_chosen,
            budget: self.budget.clone(),
        }
    }

    pub(crate) fn meter(&self, task: &'static str) -> Meter {
        Meter::new(&self.budget, task)
    }
}

impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// Returns this chain with `state` as its start state. The transition matrix is shared, not copied.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`](crate::Error::UnknownState) if the chain has no such state.
    pub fn starting_at<K: Key<S> + ?Sized>(&self, state: &K) -> Result<Self> {
        Ok(self.starting_at_index(keys::position(self.states(), state)?))
    }

    pub(crate) fn starting_at_index(&self, start: usize) -> Self {
        self.with_start(Start::at(start))
    }

    pub(crate) fn with_start(&self, start: Start) -> Self {
        if start == self.process.start {
            return self.clone();
        }
        let spelt_start = self.states.spelt(start.first()).map(Arc::new);
        let process = Process::new(Arc::clone(&self.process.transitions), start);
        Self { process: process.into(), spelt_start, ..self.clone() }
    }

    /// The absorbing states, in the order of [`states`](Self::states).
    pub fn absorbing(&self) -> Vec<S> {
        let indices: Vec<usize> = marked(&self.process.transitions.absorbing).collect();
        self.named(&indices)
    }

    /// The traps: the states that can be reached from the start, and from which no absorbing state can be reached.
    pub fn traps(&self) -> Vec<S> {
        self.named(&self.process.until_absorbed().traps)
    }

    /// The time to absorption: the random number of steps until the chain enters an absorbing state.
    #[doc(alias = "time to absorption")]
    pub fn length(&self) -> Length {
        let time = HittingTime::of(Arc::clone(self.process.until_absorbed()));
        let mut length = Length::new(time, self.trap_names(), &self.budget);
        if !self.are_ends_chosen {
            const MOST_NAMED: usize = 8;
            let ends = marked(&self.process.transitions.absorbing).take(MOST_NAMED);
            let names: Vec<String> =
                ends.map(|end| format!("{:?}", self.states.get(end))).collect();
            length.unchosen_ends = if names.len() > 1 { names } else { Vec::new() };
        }
        length
    }

    fn named(&self, indices: &[usize]) -> Vec<S> {
        indices.iter().map(|&index| self.states.get(index)).collect()
    }

    fn trap_names(&self) -> TrapNames {
        let part = self.process.until_absorbed();
        match &*self.states {
            Names::Listed(states) => TrapNames::of(part.traps.iter().map(|&index| &states[index])),
            Names::Numbered { numbers, .. } => {
                TrapNames::Numbered { first: numbers.start, part: Arc::clone(part) }
            }
        }
    }
}
