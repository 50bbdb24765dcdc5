//! Questions about a set of targets: whether the piece gets there, and when.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::{Chain, Targets};
use crate::budget::Meter;
use crate::engine::values::{Values, Worth};
use crate::error::{Error, Result};
use crate::figure::{Figure, Routes};
use crate::graph::marked;
use crate::length::{Length, TrapNames, finish_chance};
use crate::model::{HittingTime, Process};
use crate::number::Fraction;
use crate::proof::Interval;

/// # Targets
///
/// A target that the chain does not have is [`Error::UnknownState`]. But if a closure gave a step
/// of chance 0 to a state that nothing else leads to, such a target is simply never reached, so
/// that a sweep over a chance works at 0 and 1 too.
///
/// ```
/// use ladderchain::Chain;
///
/// let days = [("dry", "dry", 3), ("dry", "wet", 1), ("wet", "dry", 1), ("wet", "wet", 1)];
/// let weather = Chain::from_weighted_edges("dry", days)?;
/// assert_eq!(weather.reach_chance("wet")?.to_string(), "1");
/// assert_eq!(weather.first_passage("wet")?.mean()?.to_string(), "4");
/// assert_eq!(weather.first_passage("dry")?.mean()?.to_string(), "3/2");
/// # Ok::<(), ladderchain::Error>(())
/// ```
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The chance that the piece is ever in one of `targets`, at the start or later. It costs one sparse solve.
    ///
    /// # Errors
    /// [`Error::UnknownState`], and those of the budget.
    pub fn reach_chance<Form>(&self, targets: impl Targets<S, Form>) -> Result<Figure> {
        Ok(finish_chance(&self.time_until(&self.marks(targets)?)?, &self.budget))
    }

    /// The number of steps until the piece first enters one of `targets`. If it starts in one, that
    /// is the time to return. Any other absorbing state is a trap.
    ///
    /// # Errors
    /// [`Error::UnknownState`], and those of the budget.
    pub fn first_passage<Form>(&self, targets: impl Targets<S, Form>) -> Result<Length> {
        Ok(self.with_ends(targets)?.length())
    }

    /// The same chain with `targets` as its only ends, so that every question is about the way to
    /// them. If the start is one of them, the piece sets out from a copy of it, which is the last
    /// state and has the same name. It costs a copy of the matrix.
    ///
    /// # Errors
    /// [`Error::UnknownState`], and those of the budget.
    pub fn with_ends<Form>(&self, targets: impl Targets<S, Form>) -> Result<Self> {
        let is_end = self.marks(targets)?;
        Ok(self.stopped(&is_end, &is_end)?.with_chosen_ends(true))
    }

    /// The same chain, in which to enter one of these `states` is to fail: each becomes a trap. If
    /// the start is one of them, the piece sets out from a copy of it, and must not come back.
    ///
    /// # Errors
    /// As [`with_ends`](Self::with_ends).
    pub fn avoiding<Form>(&self, states: impl Targets<S, Form>) -> Result<Self> {
        let is_avoided = self.marks(states)?;
        let is_end = self
            .process
            .transitions
            .absorbing
            .iter()
            .zip(&is_avoided)
            .map(|(&is_end, &is_avoided)| is_end && !is_avoided);
        self.stopped(&is_end.collect::<Vec<bool>>(), &is_avoided)
    }

    /// What each state on the way from the start to `targets` does for the chance of arriving. The
    /// start itself is left out.
    ///
    /// # Errors
    /// [`Error::UnknownState`], and those of the budget. It costs one sparse solve for each state.
    pub fn removal_effects<Form>(&self, targets: impl Targets<S, Form>) -> Result<Vec<Removal<S>>> {
        self.removals(self.marks(targets)?)
    }

    pub(crate) fn removals(&self, is_target: Vec<bool>) -> Result<Vec<Removal<S>>> {
        let time = self.time_until(&is_target)?;
        let arriving = finish_chance(&time, &self.budget);
        let states: Vec<usize> = marked(&time.part.region.is_inside)
            .filter(|&state| state != self.process.start)
            .collect();
        let routes =
            Without { process: Arc::clone(&self.process), is_target, states: states.clone() };
        let removal = |(&state, without): (&usize, Figure)| Removal {
            state: self.states.get(state),
            effect: 1 - &without / &arriving,
            without,
        };
        Ok(states
            .iter()
            .zip(Figure::list(routes, states.len(), &self.budget))
            .map(removal)
            .collect())
    }

    /// The number of steps until the piece is absorbed, given that it ends in one of `targets`.
    ///
    /// # Errors
    /// [`Error::UnknownState`], [`Error::NotAbsorbing`], or [`Error::Undefined`] if it never ends there.
    pub fn length_given<Form>(&self, targets: impl Targets<S, Form>) -> Result<Length> {
        let is_end = self.ends_among(targets)?;
        Length::new(self.time_until(&is_end)?, TrapNames::default(), &self.budget).given_finish()
    }

    /// The same chain, in which any other state that is never left is a trap.
    #[cfg(feature = "files")]
    pub(crate) fn ending_only_in(&self, ends: &[S]) -> Result<Self> {
        let is_end = self.ends_among::<super::keys::List>(ends)?;
        let Some(other) = (0..is_end.len()).find(|&state| !is_end[state]) else {
            return Ok(self.clone());
        };
        // From a start that is no end, no copy of it is made.
        Ok(self
            .starting_at_index(other)
            .stopped(&is_end, &is_end)?
            .starting_at_index(self.process.start))
    }

    /// Marks targets that must be absorbing.
    fn ends_among<Form>(&self, targets: impl Targets<S, Form>) -> Result<Vec<bool>> {
        let is_end = self.marks(targets)?;
        match marked(&is_end).find(|&state| !self.process.transitions.absorbing[state]) {
            Some(state) => {
                Err(Error::NotAbsorbing { state: format!("{:?}", self.states.get(state)) })
            }
            None => Ok(is_end.clone()),
        }
    }

    pub(super) fn marks<Form>(&self, targets: impl Targets<S, Form>) -> Result<Vec<bool>> {
        let marks = targets.marks(self.states());
        match marks.unknown {
            Some(error) if !self.has_unexplored => Err(error),
            _ => Ok(marks.is_target),
        }
    }

    fn time_until(&self, is_target: &[bool]) -> Result<HittingTime> {
        let part = self.process.until_visit_to(is_target, &self.meter("the way to the targets"))?;
        Ok(HittingTime::of(part.into()))
    }

    /// As `Transitions::with_ends`. A copy of the start has its name.
    pub(crate) fn stopped(&self, is_end: &[bool], is_stopped: &[bool]) -> Result<Self> {
        let meter = self.meter("the chain with new ends");
        let (transitions, start) = meter.scoped(|| {
            self.process.transitions.with_ends(is_end, is_stopped, self.process.start, &meter)
        })?;
        let mut states = Arc::clone(&self.states);
        if transitions.states() > states.len() {
            states = Arc::new([self.states(), std::slice::from_ref(self.start())].concat().into());
        }
        let chain = Self::of_shared(states, start, transitions).with_budget(&self.budget);
        Ok(Self {
            has_unexplored: self.has_unexplored,
            are_ends_chosen: self.are_ends_chosen,
            ..chain
        })
    }

    pub(crate) fn with_chosen_ends(self, are_ends_chosen: bool) -> Self {
        Self { are_ends_chosen, ..self }
    }
}

/// What one state does for the chance of reaching some targets.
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
    /// The state.
    pub state: S,
    /// The chance of arriving without ever entering it.
    pub without: Figure,
    /// 1 less the ratio of that to the whole chance: the share of all arrivals that pass through it.
    pub effect: Figure,
}

/// The chance of arriving without each of some states.
struct Without {
    process: Arc<Process>,
    is_target: Vec<bool>,
    states: Vec<usize>,
}

impl Without {
    fn values(&self, state: usize, meter: &Meter) -> Result<Values> {
        let mut is_stopped = self.is_target.clone();
        is_stopped[state] = true;
        let part = self.process.until_visit_to(&is_stopped, meter)?.into();
        Ok(Values { part, worth: Worth::Arriving(self.is_target.clone()) })
    }

    fn fraction(&self, state: usize, meter: &Meter) -> Result<Fraction> {
        Ok(self.values(state, meter)?.exact(&[self.process.start], meter)?.swap_remove(0))
    }
}

impl Routes for Without {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        meter.map_alike(&self.states, |&state, meter| self.fraction(state, meter))
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        meter.map_alike(&self.states, |&state, meter| {
            Ok(self
                .values(state, meter)?
                .certified(&[self.process.start], bits, meter)?
                .swap_remove(0))
        })
    }

    fn exact_entry(&self, index: usize, meter: &Meter) -> Option<Result<Fraction>> {
        Some(self.fraction(self.states[index], meter))
    }
}
