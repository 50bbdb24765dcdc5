//! The figures of each state of a [`Chain`], whose digits are cheap even where their fractions are not.

use std::fmt::Debug;
use std::sync::Arc;

use super::Chain;
use crate::engine::certified;
use crate::engine::exact::moments::Statistic;
use crate::engine::exact::{long_run, states};
use crate::error::Result;
use crate::figure::{Figure, ListRoutes};
use crate::graph::marked;
use crate::model::{HittingTime, Process, Recurrence, TransientPart};
use crate::number::{Fraction, Interval};
use crate::planner::routes::TwoRoutes;
use crate::planner::{Meter, forecast};
use crate::work::{Monitor, Operation};

/// The questions of a [`Chain`] about its states, each answered by a [`Figure`].
///
/// Nothing is solved until a figure is asked for its digits or its fraction. One solve then serves its whole list.
///
/// ```
/// use ladderchain::Chain;
///
/// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
/// let figures = Chain::from_weighted_edges("trial", counts)?.figures();
/// let (end, chance) = &figures.absorption()[0];
/// assert_eq!((*end, chance.percent(1)?.as_str()), ("paid", "62.5"));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ChainFigures<S> {
    chain: Chain<S>,
}

impl<S: Clone + PartialEq + Debug> Chain<S> {
    /// The same questions with [`Figure`]s as their answers, for a chain whose fractions are too long.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.figures().reach_chance(&"left")?.percent(1)?, "37.5");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn figures(&self) -> ChainFigures<S> {
        ChainFigures { chain: self.clone() }
    }
}

impl<S: Clone + PartialEq + Debug> ChainFigures<S> {
    /// As [`Chain::absorption`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// let (end, chance) = &funnel.figures().absorption()[1];
    /// assert_eq!((*end, chance.decimal(3)?), ("left", "0.375".into()));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn absorption(&self) -> Vec<(S, Figure)> {
        self.chain.with_names(self.list(Quantity::Absorption))
    }

    /// As [`Chain::visits`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// let (_, visits) = funnel.figures().visits().remove(0);
    /// assert_eq!(visits.expect("it is finite").decimal(2)?, "1.25");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn visits(&self) -> Vec<(S, Option<Figure>)> {
        self.chain.for_open_states(self.list(Quantity::Visits))
    }

    /// As [`Chain::means`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// let (_, mean) = funnel.figures().means().remove(0);
    /// assert_eq!(mean.expect("it is finite").decimal(2)?, "1.25");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn means(&self) -> Vec<(S, Option<Figure>)> {
        self.chain.for_open_states(self.list(Quantity::Means))
    }

    /// As [`Chain::long_run`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// let days = [("dry", "dry", 3), ("dry", "wet", 1), ("wet", "dry", 1), ("wet", "wet", 1)];
    /// let weather = Chain::from_weighted_edges("dry", days)?;
    /// assert_eq!(weather.figures().long_run()[1].1.percent(1)?, "33.3");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn long_run(&self) -> Vec<(S, Figure)> {
        self.chain.with_names(self.list(Quantity::LongRun))
    }

    /// As [`Chain::reach_chances`], at one solve for each state.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let steps = [("play", "play", 2), ("play", "won", 1), ("play", "stuck", 1), ("stuck", "lost", 1), ("lost", "stuck", 1)];
    /// let chain = Chain::from_weighted_edges("play", steps)?;
    /// assert_eq!(chain.figures().reach_chances()[1].1.decimal(1)?, "0.5");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn reach_chances(&self) -> Vec<(S, Figure)> {
        self.chain.with_names(self.list(Quantity::Reach))
    }

    /// As [`Chain::reach_chance`].
    ///
    /// # Errors
    /// [`Error::UnknownState`](crate::Error::UnknownState).
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.figures().reach_chance(&"paid")?.decimal(3)?, "0.625");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn reach_chance(&self, state: &S) -> Result<Figure> {
        Ok(self.chain.length_until(self.chain.index_of(state)?).figures().finish_chance())
    }

    /// As [`Chain::total_reward`]. The rewards may have either sign.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`](crate::Error::MayNeverEnd) if a trap can be reached.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.figures().total_reward(|_| Fraction::from(-8))?.decimal(1)?, "-10.0");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn total_reward(&self, reward: impl FnMut(&S) -> Fraction) -> Result<Figure> {
        let rewards = self.chain.rewards(reward)?;
        Ok(Figure::new(
            Reward { part: Arc::clone(self.chain.process.until_absorbed()), rewards },
            &self.chain.budget,
        ))
    }

    fn list(&self, quantity: Quantity) -> Vec<(usize, Figure)> {
        let list = OfStates { process: Arc::clone(&self.chain.process), quantity };
        let states = list.states();
        let figures = Figure::list(list, states.len(), &self.chain.budget);
        states.into_iter().zip(figures).collect()
    }
}

#[derive(Clone, Copy)]
enum Quantity {
    Absorption,
    Visits,
    Means,
    LongRun,
    Reach,
}

struct OfStates {
    process: Arc<Process>,
    quantity: Quantity,
}

impl OfStates {
    /// Those that have a finite figure.
    fn states(&self) -> Vec<usize> {
        let process = &*self.process;
        match self.quantity {
            Quantity::Absorption => marked(&process.transitions.absorbing).collect(),
            Quantity::Visits => process.until_recurrent().states.clone(),
            Quantity::Means => states::sure_rows(process)
                .into_iter()
                .map(|row| process.until_absorbed().states[row])
                .collect(),
            Quantity::LongRun => Recurrence::of(process).states(),
            Quantity::Reach => process.open_states(),
        }
    }

    fn reach_chance(&self, state: usize, bits: usize, meter: &Meter) -> Result<Interval> {
        meter.record(Operation::Transition.times(self.process.transitions.weights.entries()))?;
        let time = HittingTime::of(self.process.until_visit_to(state).into());
        certified::moments::enclose(&time, Statistic::FinishChance, bits, meter)
    }
}

impl ListRoutes for OfStates {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        let process = &*self.process;
        let by_state = match self.quantity {
            Quantity::Absorption => states::absorption(process, meter)?,
            Quantity::Visits => states::visits(process, &|_| true, meter)?,
            Quantity::Means => states::means(process, meter)?,
            Quantity::LongRun => long_run::long_run(process, meter)?,
            Quantity::Reach => {
                return meter.map_alike(&self.states(), |&state, meter| {
                    states::reach_chance(process, state, meter)
                });
            }
        };
        Ok(by_state.into_iter().map(|(_, value)| value).collect())
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Option<Vec<Interval>>> {
        let process = &*self.process;
        match self.quantity {
            Quantity::Absorption => certified::states::absorption(process, bits, meter),
            Quantity::Visits => certified::states::visits(process, &|_| true, bits, meter),
            Quantity::Means => certified::states::means(process, bits, meter),
            Quantity::LongRun => certified::states::long_run(process, bits, meter),
            Quantity::Reach => meter
                .map_alike(&self.states(), |&state, meter| self.reach_chance(state, bits, meter))
                .map(Some),
        }
    }

    fn certified_forecast(&self, bits: usize) -> f64 {
        let part = self.process.until_recurrent();
        let solves = if matches!(self.quantity, Quantity::Reach) { part.rows() } else { 1 };
        solves as f64 * forecast::refinement(part, 1, bits)
    }
}

struct Reward {
    part: Arc<TransientPart>,
    rewards: Vec<Fraction>,
}

impl TwoRoutes for Reward {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        states::total_reward(&self.part, &self.rewards, meter)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        match certified::states::total_reward(&self.part, &self.rewards, bits, meter)? {
            Some(interval) => Ok(interval),
            None => Ok(Interval::of(&self.exact(meter)?, bits)),
        }
    }

    fn certified_forecast(&self, bits: usize) -> f64 {
        forecast::refinement(&self.part, 1, bits)
    }
}
