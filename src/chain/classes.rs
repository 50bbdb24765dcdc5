//! The communicating classes of a chain, their periods and their stationary distributions.

use std::fmt::Debug;
use std::hash::Hash;

use super::Chain;
use super::states::{class_chances, without_states};
use std::sync::Arc;

use num_traits::One;

use super::Names;
use crate::budget::{Budget, Meter};
use crate::engine::{certified, exact};
use crate::error::Error;
use crate::error::Result;
use crate::figure::Figure;
use crate::figure::Routes;
use crate::model::{Recurrence, periods};
use crate::model::{Transitions, closed_classes, communicating_classes};
use crate::number::Fraction;
use crate::proof::Interval;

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

/// A largest set of states that all lead to each other. [`Chain::communicating_classes`] lists them.
#[doc(alias = "strongly connected component", alias = "recurrent class", alias = "transient class")]
#[derive(Clone)]
pub struct CommunicatingClass<S> {
    chain: Arc<Chain<S>>,
    members: Vec<usize>,
    is_closed: bool,
    period: u64,
}

impl<S: Clone + Eq + Hash + Debug> CommunicatingClass<S> {
    /// The states of the class, in the chain's order.
    pub fn states(&self) -> Vec<S> {
        self.chain.named(&self.members)
    }

    /// Whether no transition leaves the class. The states of a closed class are recurrent, and all others are transient.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// The greatest common divisor of the lengths of the cycles in the class. It is 1 for an aperiodic class,
    /// and `None` for a single state that does not lead back to itself.
    pub fn period(&self) -> Option<u64> {
        (self.period > 0).then_some(self.period)
    }

    /// The stationary probability of each state, or `None` if the class is not closed.
    ///
    /// The figures share one sparse solve, which is done when the first of them is read.
    pub fn stationary_distribution(&self) -> Option<Vec<(S, Figure)>> {
        let chain = &self.chain;
        self.is_closed.then(|| {
            stationary(&chain.process.transitions, &self.members, &chain.states, &chain.budget)
        })
    }
}

impl<S: Clone + Eq + Hash + Debug> Debug for CommunicatingClass<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut class = f.debug_struct("CommunicatingClass");
        class.field("states", &self.states()).field("is_closed", &self.is_closed);
        class.field("period", &self.period()).finish()
    }
}

/// # Classes and stationary distributions
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The communicating classes of all states, whether or not the start leads to them, in order of their first states.
    /// The time is linear in the number of transitions.
    ///
    /// ```
    /// use ladderchain::Chain;
    ///
    /// let chain = Chain::from_edges("in", [("in", "tick", 1), ("tick", "tock", 1), ("tock", "tick", 1)])?;
    /// let classes = chain.communicating_classes();
    /// assert!(!classes[0].is_closed());
    /// assert_eq!((classes[1].states(), classes[1].period()), (vec!["tick", "tock"], Some(2)));
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn communicating_classes(&self) -> Vec<CommunicatingClass<S>> {
        let graph = self.process.transitions.graph();
        let (members, are_closed): (Vec<Vec<usize>>, Vec<bool>) =
            communicating_classes(graph, |_| true).into_iter().unzip();
        let periods = periods(graph, &members);
        let chain = Arc::new(self.clone());
        let class = |((members, is_closed), period)| CommunicatingClass {
            chain: Arc::clone(&chain),
            members,
            is_closed,
            period,
        };
        members.into_iter().zip(are_closed).zip(periods).map(class).collect()
    }

    /// Whether every state leads to every other.
    #[doc(alias = "ergodic")]
    pub fn is_irreducible(&self) -> bool {
        self.irreducible_class().is_ok()
    }

    /// The period of an irreducible chain, which is 1 if the chain is aperiodic.
    ///
    /// # Errors
    /// Returns [`Error::NotIrreducible`] for any other chain. Each of its [classes](Self::communicating_classes) has a period of its own.
    #[doc(alias = "aperiodic")]
    pub fn period(&self) -> Result<u64> {
        Ok(periods(self.process.transitions.graph(), &[self.irreducible_class()?])[0])
    }

    /// The stationary distribution, with a probability for every state, in order. That of a transient state is 0.
    ///
    /// # Errors
    /// Returns [`Error::Undefined`] if there are several closed classes, since each then has a
    /// [stationary distribution of its own](CommunicatingClass::stationary_distribution).
    ///
    /// ```
    /// use ladderchain::Chain;
    ///
    /// let weather = Chain::from_weighted_edges("sun", [("sun", "sun", 9), ("sun", "rain", 1), ("rain", "sun", 1), ("rain", "rain", 1)])?;
    /// assert_eq!(weather.stationary_distribution()?[0].1.to_string(), "5/6");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "steady state", alias = "invariant distribution", alias = "equilibrium")]
    pub fn stationary_distribution(&self) -> Result<Vec<(S, Figure)>> {
        let [class] = &closed_classes(self.process.transitions.graph())[..] else {
            return Err(Error::Undefined(
                "the chain has several closed classes, and each has its own stationary distribution",
            ));
        };
        let zero = Figure::from(0);
        let mut all: Vec<(S, Figure)> =
            (0..self.states.len()).map(|state| (self.states.get(state), zero.clone())).collect();
        for (&state, entry) in class.iter().zip(stationary(
            &self.process.transitions,
            class,
            &self.states,
            &self.budget,
        )) {
            all[state] = entry;
        }
        Ok(all)
    }

    /// All the states, if they form one class.
    pub(super) fn irreducible_class(&self) -> Result<Vec<usize>> {
        let class = closed_classes(self.process.transitions.graph()).swap_remove(0);
        let name = |state: usize| format!("{:?}", self.states.get(state));
        match (0..self.states.len()).find(|&state| class.get(state) != Some(&state)) {
            Some(outside) => Err(Error::NotIrreducible { from: name(class[0]), to: name(outside) }),
            None => Ok(class),
        }
    }
}

fn stationary<S: Clone>(
    chain: &Arc<Transitions>,
    class: &[usize],
    names: &Names<S>,
    budget: &Budget,
) -> Vec<(S, Figure)> {
    let routes = Stationary { chain: Arc::clone(chain), class: class.to_vec() };
    class
        .iter()
        .map(|&state| names.get(state))
        .zip(Figure::list(routes, class.len(), budget))
        .collect()
}

/// The stationary distribution of a closed class.
struct Stationary {
    chain: Arc<Transitions>,
    class: Vec<usize>,
}

impl Routes for Stationary {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        exact::long_run::class_shares(&self.chain, &self.class, Fraction::one(), meter)
            .map(without_states)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let certain = Interval::integer(1, 0);
        certified::states::class_shares(&self.chain, &self.class, certain, bits, meter)
            .map(without_states)
    }
}
