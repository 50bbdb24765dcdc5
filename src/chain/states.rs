//! Questions with a figure for each state. One solve serves a whole list.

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
    /// For each absorbing state, the chance of ending there.
    ///
    /// # Errors
    /// Only those of the budget. It costs one sparse solve.
    pub fn absorption(&self) -> Result<Vec<(S, Figure)>> {
        let ends = marked(&self.process.transitions.absorbing).collect();
        Ok(self.with_names(list(&self.process, &self.budget, Quantity::Absorption, ends)?))
    }

    /// For each reachable state that is not absorbing, the expected number of steps begun there:
    /// the start's row of the fundamental matrix. It is `None`, for infinite, inside a closed loop.
    ///
    /// # Errors
    /// Only those of the budget. It costs one sparse solve.
    pub fn visits(&self) -> Result<Vec<(S, Option<Figure>)>> {
        let transient = self.process.until_recurrent().states().to_vec();
        Ok(self.for_all_of(
            self.process.open_states(),
            list(&self.process, &self.budget, Quantity::Visits, transient)?,
        ))
    }

    /// For each state that is not absorbing, the expected steps from there to absorption.
    /// It is `None`, for infinite, wherever a trap can be reached.
    ///
    /// # Errors
    /// Only those of the budget. It costs one sparse solve.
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

    /// For each reachable state that is not absorbing, the chance of ever getting there from the start.
    ///
    /// # Errors
    /// Only those of the budget. It costs one sparse solve for each state.
    pub fn reach_chances(&self) -> Result<Vec<(S, Figure)>> {
        Ok(self.with_names(list(
            &self.process,
            &self.budget,
            Quantity::Reach,
            self.process.open_states(),
        )?))
    }

    /// For each recurrent state that can be reached, the share of all time that is spent there in
    /// the long run. For an irreducible chain it is the stationary distribution, and for an absorbing
    /// one the chance of each end.
    ///
    /// # Errors
    /// Only those of the budget. It costs one solve for each closed loop, and one more to enter them.
    pub fn long_run(&self) -> Result<Vec<(S, Figure)>> {
        Ok(self.with_names(long_run(&self.process, &self.budget)?))
    }

    /// Each state that the piece can be in after `steps` steps, with its chance.
    ///
    /// # Errors
    /// Only those of the budget. The cost of digits grows with `steps`, and that of fractions with its square.
    pub fn after(&self, steps: u64) -> Result<Vec<(S, Figure)>> {
        let possible = self.process.states_after(steps, &self.meter("the piece's position"))?;
        Ok(self.with_names(list(
            &self.process,
            &self.budget,
            Quantity::Positions { first: steps, last: steps },
            possible,
        )?))
    }

    /// Where the piece is after each of 0 to `last` steps: for each, the chance of each of the [`states`](Self::states).
    ///
    /// # Errors
    /// As [`after`](Self::after). One pass finds them all.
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

    /// Each of these `states`, with its figure if it has one.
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

/// The share of the long run of each recurrent state that can be reached.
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

/// The `states` are those that the quantity has a finite figure for.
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

fn check_room(figures: usize, budget: &Budget) -> Result<()> {
    /// A figure, its interval and a copy of its state.
    const FIGURE_BYTES: u64 = 200;
    Meter::new(budget, "a figure for each state")
        .room_for(FIGURE_BYTES.saturating_mul(figures as u64))
}

#[derive(Clone, Copy)]
enum Quantity {
    Absorption,
    Visits,
    /// The probability of each closed class, which its first state stands for.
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
    /// Asks something of the way to each state.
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

fn without_states<T>(by_state: Vec<(usize, T)>) -> Vec<T> {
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
