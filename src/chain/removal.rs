//! Removal effects: how much of the probability of reaching some targets depends on each state.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::states::check_room;
use super::{Chain, Targets};
use crate::budget::Meter;
use crate::engine::removal::Arrivals;
use crate::engine::values::{Values, Worth};
use crate::error::Result;
use crate::figure::{Figure, Routes};
use crate::graph::marked;
use crate::length::finish_chance;
use crate::model::{Process, TransientPart};
use crate::number::Fraction;
use crate::proof::Interval;
use crate::threads::Memo;

/// # Removal effects
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The removal effect of each state between the start and `targets`: how much of the probability of reaching the
    /// targets depends on passing through that state.
    ///
    /// The start state is left out. About twelve decimal places of all the effects cost two sparse linear solves, and
    /// one dense inverse in floats for each communicating class. If a class has more than a few thousand states, and
    /// for fractions, each state costs one sparse linear solve.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`](crate::Error::UnknownState) if a target is not a state of the chain, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    #[doc(alias = "attribution")]
    pub fn removal_effects<Form>(&self, targets: impl Targets<S, Form>) -> Result<Vec<Removal<S>>> {
        self.removals(self.marks(targets)?)
    }

    pub(crate) fn removals(&self, is_target: Vec<bool>) -> Result<Vec<Removal<S>>> {
        /// The formulas of one state, and its share of the solves, take the memory of this many plain figures.
        const FIGURES_FOR_A_STATE: usize = 16;
        let time = self.time_until(&is_target)?;
        let arriving = finish_chance(&time, &self.budget);
        let states: Vec<usize> = marked(&time.part.region.is_inside)
            .filter(|&state| Some(state) != self.process.start.state())
            .collect();
        check_room(FIGURES_FOR_A_STATE * states.len(), &self.budget)?;
        let shared = Arc::new(Removals {
            process: Arc::clone(&self.process),
            part: time.part,
            is_target,
            states: states.clone(),
            arrivals: Memo::default(),
        });
        let withouts = Figure::list(Without(Arc::clone(&shared)), states.len(), &self.budget);
        let removal = |(index, without): (usize, Figure)| {
            let by_division = 1 - &without / &arriving;
            let effect = Figure::new(
                Effect { shared: Arc::clone(&shared), index, by_division },
                &self.budget,
            );
            Removal { state: self.states.get(states[index]), without, effect }
        };
        Ok(withouts.into_iter().enumerate().map(removal).collect())
    }
}

/// The removal effect of one state: how much of the probability of reaching the targets depends on that state.
///
/// [`Chain::removal_effects`] returns one for each state on the way to the targets.
///
/// ```
/// use ladderchain::Chain;
///
/// let visits = [("start", "ad", 1), ("start", "bought", 1), ("ad", "bought", 1), ("ad", "left", 1)];
/// let ad = &Chain::from_weighted_edges("start", visits)?.removal_effects("bought")?[0];
/// assert_eq!(format!("{} {} {}", ad.state, ad.without, ad.effect), "ad 1/2 1/3");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Removal<S> {
    /// The state that is removed.
    pub state: S,
    /// The probability of reaching the targets without ever entering this state.
    pub without: Figure,
    /// `1 - without / total`, where `total` is the probability of reaching the targets. This is the probability of
    /// passing through this state, given that the targets are reached.
    pub effect: Figure,
}

/// What the figures of all the removed `states` share.
struct Removals {
    process: Arc<Process>,
    part: Arc<TransientPart>,
    is_target: Vec<bool>,
    states: Vec<usize>,
    arrivals: Memo<Option<Arrivals>>,
}

impl Removals {
    /// The equations for the probability of arriving without entering a state.
    fn without(&self, state: usize, meter: &Meter) -> Result<Values> {
        let mut is_stopped = self.is_target.clone();
        is_stopped[state] = true;
        let part = self.process.until_visit_to(&is_stopped, meter)?.into();
        Ok(Values { part, worth: Worth::Arriving(self.is_target.clone()) })
    }

    /// The row of the part that holds one of the states.
    fn row(&self, index: usize) -> usize {
        self.part.row_of(self.states[index])
    }

    /// The solves that all states share, or `None` if each state needs a solve on the whole chain.
    fn arrivals(&self, meter: &Meter) -> Result<Option<&Arrivals>> {
        Ok(self.arrivals.get_or_try(|| Arrivals::of(&self.part, meter))?.as_ref())
    }
}

struct Without(Arc<Removals>);

impl Routes for Without {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        meter.map_alike(&self.0.states, |&state, meter| {
            self.0.without(state, meter)?.exact_total(meter)
        })
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        meter.map_alike(&self.0.states, |&state, meter| {
            self.0.without(state, meter)?.certified_total(bits, meter)
        })
    }

    fn exact_entry(&self, index: usize, meter: &Meter) -> Option<Result<Fraction>> {
        Some(
            self.0
                .without(self.0.states[index], meter)
                .and_then(|values| values.exact_total(meter)),
        )
    }

    fn certified_entry(
        &self,
        index: usize,
        bits: usize,
        meter: &Meter,
    ) -> Result<Option<Interval>> {
        let Some(arrivals) = self.0.arrivals(meter)? else { return Ok(None) };
        let without = |total: &Interval, through: &Interval| Some((total - through).non_negative());
        if let Some(bounds) = arrivals.enclose(self.0.row(index), without, bits, meter)? {
            return Ok(Some(bounds));
        }
        meter
            .scoped(|| self.0.without(self.0.states[index], meter)?.certified_total(bits, meter))
            .map(Some)
    }
}

struct Effect {
    shared: Arc<Removals>,
    index: usize,
    /// The same figure, from the probabilities of arriving with the state and without it.
    by_division: Figure,
}

impl Routes for Effect {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        Ok(vec![self.by_division.exact_within(meter)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let effect = |total: &Interval, through: &Interval| through.checked_div(total);
        if let Some(arrivals) = self.shared.arrivals(meter)?
            && let Some(bounds) =
                arrivals.enclose(self.shared.row(self.index), effect, bits, meter)?
        {
            return Ok(vec![bounds]);
        }
        Ok(vec![self.by_division.interval(bits, meter)?])
    }
}
