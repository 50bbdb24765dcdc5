//! Results that have one figure per state. The figures of a list are computed together.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::Chain;
use crate::budget::{Budget, Meter, size_of_count};
use crate::engine::certified;
use crate::engine::exact::moments::{Statistic, hitting_chance};
use crate::engine::exact::{self, states};
use crate::engine::values::{Values, Worth, few_absorptions};
use crate::error::Result;
use crate::figure::{Figure, Routes};
use crate::graph::marked;
use crate::model::{ClosedSets, HittingTime, Process, Recurrence, TransientPart};
use crate::number::Fraction;
use crate::proof::Interval;

/// # Each state
///
/// ```
/// use ladderchain::Chain;
///
/// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
/// let funnel = Chain::from_weighted_edges("trial", counts)?;
/// assert_eq!(format!("{:?}", funnel.absorption()?), r#"[("paid", 5/8), ("left", 3/8)]"#);
/// assert_eq!(format!("{:?}", funnel.visits()?), r#"[("trial", Some(5/4))]"#);
/// assert_eq!(format!("{:.2?}", funnel.after(2)?[0].1), "0.04");
/// assert_eq!(funnel.total_reward(|_| 8)?.to_string(), "10");
/// # Ok::<(), ladderchain::Error>(())
/// ```
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The absorption probabilities: for each absorbing state, the probability that the chain ends there.
    ///
    /// This costs one sparse linear solve.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the list would exceed the memory limit.
    #[doc(alias = "absorption probability")]
    pub fn absorption(&self) -> Result<Vec<(S, Figure)>> {
        let ends = marked(&self.process.transitions.absorbing).collect();
        Ok(self.with_names(list(&self.process, &self.budget, Quantity::Absorption, ends)?))
    }

    /// The expected number of visits to each reachable state that is not absorbing. This is the start state's row of
    /// the fundamental matrix, so being in the start state at time 0 counts as a visit.
    ///
    /// The value is `None`, meaning infinite, for a state in a closed class. This costs one sparse linear solve.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the list would exceed the memory limit.
    #[doc(alias = "expected visits")]
    #[doc(alias = "occupation time")]
    pub fn visits(&self) -> Result<Vec<(S, Option<Figure>)>> {
        let transient = self.process.until_recurrent().states().to_vec();
        Ok(self.for_all_of(
            self.process.open_states(),
            list(&self.process, &self.budget, Quantity::Visits, transient)?,
        ))
    }

    /// The expected number of steps to absorption, starting from each state that is not absorbing.
    ///
    /// The value is `None`, meaning infinite, for a state from which the chain may never be absorbed. This costs one
    /// sparse linear solve.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the list would exceed the memory limit.
    #[doc(alias = "expected hitting times")]
    #[doc(alias = "means")]
    pub fn means_from_each(&self) -> Result<Vec<(S, Option<Figure>)>> {
        let part = Arc::clone(self.process.until_absorbed_from_each());
        let is_sure = part.region.sure_states();
        let states = 0..self.states.len();
        check_room(states.len(), &self.budget)?;
        let means = Values { part, worth: Worth::Steps }.figures(states.clone(), &self.budget);
        let open =
            states.zip(means).filter(|&(state, _)| !self.process.transitions.absorbing[state]);
        Ok(open
            .map(|(state, mean)| (self.states.get(state), is_sure[state].then_some(mean)))
            .collect())
    }

    /// The hitting probability of each reachable state that is not absorbing: the probability that the chain ever
    /// visits it.
    ///
    /// This costs one sparse linear solve per state.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the list would exceed the memory limit.
    pub fn reach_chances(&self) -> Result<Vec<(S, Figure)>> {
        Ok(self.with_names(list(
            &self.process,
            &self.budget,
            Quantity::Reach,
            self.process.open_states(),
        )?))
    }

    /// The long-run (steady-state) distribution, which for an irreducible chain is the stationary distribution.
    ///
    /// For each recurrent state that can be reached from the start, this is the expected fraction of time spent there
    /// in the long run. It is defined for periodic chains too, and it equals the limiting distribution whenever that
    /// exists. For an absorbing chain it gives the absorption probabilities.
    ///
    /// This costs one linear solve per closed class, and one more for the probabilities of entering the classes.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the list would exceed the memory limit.
    #[doc(alias = "stationary distribution")]
    #[doc(alias = "steady state")]
    #[doc(alias = "limiting distribution")]
    #[doc(alias = "equilibrium distribution")]
    pub fn long_run(&self) -> Result<Vec<(S, Figure)>> {
        Ok(self.with_names(long_run(&self.process, &self.budget)?))
    }

    /// The distribution after `steps` steps: each state that the chain can then be in, with its probability.
    ///
    /// The cost of a decimal grows in proportion to `steps`, and the cost of a fraction with the square of `steps`.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    #[doc(alias = "transient distribution")]
    #[doc(alias = "n-step distribution")]
    pub fn after(&self, steps: u64) -> Result<Vec<(S, Figure)>> {
        let possible =
            self.process.states_after(steps, &self.meter("the distribution over the states"))?;
        Ok(self.with_names(list(
            &self.process,
            &self.budget,
            Quantity::Positions { first: steps, last: steps },
            possible,
        )?))
    }

    /// The distribution at each time from 0 to `last`. Entry `[t][i]` is the probability that the chain is in the
    /// `i`-th of its [`states`](Self::states) after `t` steps.
    ///
    /// All entries are computed in one pass.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the list would exceed the memory limit.
    #[doc(alias = "Markov trace")]
    #[doc(alias = "cohort trace")]
    pub fn trace(&self, last: u64) -> Result<Vec<Vec<Figure>>> {
        let states = self.states.len();
        let count = size_of_count(last).saturating_add(1).saturating_mul(states);
        check_room(count, &self.budget)?;
        let routes = OfStates {
            process: Arc::clone(&self.process),
            quantity: Quantity::Positions { first: 0, last },
            states: (0..states).collect(),
        };
        Ok(Figure::list(routes, count, &self.budget)
            .chunks(states)
            .map(<[Figure]>::to_vec)
            .collect())
    }

    pub(crate) fn with_names<T>(&self, values: Vec<(usize, T)>) -> Vec<(S, T)> {
        values.into_iter().map(|(state, value)| (self.states.get(state), value)).collect()
    }

    /// Pairs the name of each of `states` with its entry in `figures`, if it has one. Both lists are in the same
    /// order.
    fn for_all_of(
        &self,
        states: Vec<usize>,
        figures: Vec<(usize, Figure)>,
    ) -> Vec<(S, Option<Figure>)> {
        let mut figures = figures.into_iter().peekable();
        let entry = |state: usize| {
            let own = figures.next_if(|&(other, _)| other == state);
            (self.states.get(state), own.map(|(_, figure)| figure))
        };
        states.into_iter().map(entry).collect()
    }
}

/// The long-run probability of each recurrent state that can be reached from the start.
pub(super) fn long_run(process: &Arc<Process>, budget: &Budget) -> Result<Vec<(usize, Figure)>> {
    list(process, budget, Quantity::LongRun, Recurrence::of(process).states())
}

/// The probability of entering each of the closed classes that can be reached.
pub(super) fn class_chances(
    process: &Arc<Process>,
    classes: &[Vec<usize>],
    budget: &Budget,
) -> Result<Vec<Figure>> {
    let firsts = classes.iter().map(|class| class[0]).collect();
    list(process, budget, Quantity::Classes, firsts).map(without_states)
}

/// Creates a figure of `quantity` for each of `states`, which must be the states where the quantity is finite.
fn list(
    process: &Arc<Process>,
    budget: &Budget,
    quantity: Quantity,
    states: Vec<usize>,
) -> Result<Vec<(usize, Figure)>> {
    check_room(states.len(), budget)?;
    let routes = OfStates { process: Arc::clone(process), quantity, states: states.clone() };
    let figures = Figure::list(routes, states.len(), budget);
    Ok(states.into_iter().zip(figures).collect())
}

pub(super) fn check_room(figures: usize, budget: &Budget) -> Result<()> {
    /// The bytes of one figure, its interval and a copy of its state.
    const FIGURE_BYTES: u64 = 200;
    Meter::new(budget, "a figure for each state")
        .room_for(FIGURE_BYTES.saturating_mul(figures as u64))
}

#[derive(Clone, Copy)]
enum Quantity {
    Absorption,
    Visits,
    /// The probability of entering each closed class. A class is represented by its first state.
    Classes,
    LongRun,
    Reach,
    Positions {
        first: u64,
        last: u64,
    },
}

struct OfStates {
    process: Arc<Process>,
    quantity: Quantity,
    states: Vec<usize>,
}

impl OfStates {
    /// Calls `ask` once per state, with the transient part of the chain that has that state as its only target.
    fn for_each_target<T: Send>(
        &self,
        meter: &Meter,
        ask: impl Fn(TransientPart, &Meter) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        meter.map_alike(&self.states, |&state, meter| ask(self.way_to(state, meter)?, meter))
    }

    fn way_to(&self, state: usize, meter: &Meter) -> Result<TransientPart> {
        let mut is_target = vec![false; self.process.transitions.states()];
        is_target[state] = true;
        self.process.until_visit_to(&is_target, meter)
    }
}

pub(super) fn without_states<T>(by_state: Vec<(usize, T)>) -> Vec<T> {
    by_state.into_iter().map(|(_, value)| value).collect()
}

impl Routes for OfStates {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        let process = &*self.process;
        match self.quantity {
            Quantity::Absorption => states::absorption(process, meter).map(without_states),
            Quantity::Visits => states::visits(process, &|_| true, meter).map(without_states),
            Quantity::Classes => exact::long_run::class_chances(&Recurrence::of(process), meter),
            Quantity::LongRun => exact::long_run::long_run(process, meter).map(without_states),
            Quantity::Reach => {
                self.for_each_target(meter, |part, meter| hitting_chance(&part, meter))
            }
            Quantity::Positions { first, last } => {
                states::positions(process, first..=last, &self.states, meter)
            }
        }
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let process = &*self.process;
        match self.quantity {
            Quantity::Absorption => match few_absorptions(process, bits, meter)? {
                Some(chances) => Ok(chances),
                None => {
                    let ends = ClosedSets::absorbing(&process.transitions);
                    certified::states::entrances(process, &ends, bits, meter)
                }
            },
            Quantity::Visits => {
                certified::states::visits(process, &|_| true, bits, meter).map(without_states)
            }
            Quantity::Classes => {
                certified::states::class_chances(&Recurrence::of(process), bits, meter)
            }
            Quantity::LongRun => certified::states::long_run(process, bits, meter),
            Quantity::Reach => self.for_each_target(meter, |part, meter| {
                certified::moments::enclose(
                    &HittingTime::of(part.into()),
                    Statistic::FinishChance,
                    bits,
                    meter,
                )
            }),
            Quantity::Positions { first, last } => {
                certified::states::positions(process, first..=last, &self.states, bits, meter)
            }
        }
    }

    fn exact_entry(&self, index: usize, meter: &Meter) -> Option<Result<Fraction>> {
        let is_chance_of_a_visit = matches!(self.quantity, Quantity::Absorption | Quantity::Reach);
        is_chance_of_a_visit
            .then(|| hitting_chance(&self.way_to(self.states[index], meter)?, meter))
    }
}
