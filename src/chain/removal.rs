//! Removal effects: how much of the probability of reaching some targets depends on each state.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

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
        let time = self.time_until(&is_target)?;
        let arriving = finish_chance(&time, &self.budget);
        let states: Vec<usize> = marked(&time.part.region.is_inside)
            .filter(|&state| Some(state) != self.process.start.state())
            .collect();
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

    /// Bounds on the probability of arriving, and on that of arriving through one of the states, from the inverse.
    fn by_inverse(&self, index: usize, meter: &Meter) -> Result<Option<[&Interval; 2]>> {
        let arrivals = self.arrivals.get_or_try(|| Arrivals::of(&self.part, meter))?;
        Ok(arrivals.as_ref().map(|arrivals| {
            [&arrivals.total, &arrivals.through[self.part.row_of(self.states[index])]]
        }))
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
        let Some([total, through]) = self.0.by_inverse(index, meter)? else { return Ok(None) };
        let bounds = total - through;
        if bounds.excess_over(bits) == 0 {
            return Ok(Some(bounds.non_negative()));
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
        if let Some([total, through]) = self.shared.by_inverse(self.index, meter)?
            && let Some(bounds) = through.checked_div(total)
            && bounds.excess_over(bits) == 0
        {
            return Ok(vec![bounds]);
        }
        Ok(vec![self.by_division.interval(bits, meter)?])
    }
}
