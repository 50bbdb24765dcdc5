//! Every choice between two ways to one answer. Either way gives the same digits.

use super::advice::Cheaper;
use super::costs::{
    Cost, ESTIMATE_LIMIT, EXACT_TRIAL_SHARE, SLOW_MODES_LIMIT, SMALL_CHAIN_ROWS,
    SMALL_JOINT_STATES, STEPPING_TRIAL, SWEEPING_SHARE,
};
use super::forecast;
use super::meter::Meter;
use crate::engine::certified;
use crate::engine::exact::distribution::{self, Chance};

use crate::error::Result;
use crate::model::{HittingTime, JointChain, Lineup};
use crate::number::{Fraction, Interval};

/// A number that both engines can find.
pub trait TwoRoutes: Send + Sync {
    fn exact(&self, meter: &Meter) -> Result<Fraction>;

    /// A proved interval about `2^-bits` wide.
    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval>;

    /// The forecast work of `certified`.
    fn certified_forecast(&self, bits: usize) -> f64;
}

/// What a route found.
pub enum Found {
    Exact(Fraction),
    Certified(Interval),
}

/// The fraction if it is much the cheaper; otherwise an interval; and if that is refused, the
/// fraction after all.
pub fn cheaper_of_two(number: &dyn TwoRoutes, bits: usize, meter: &Meter) -> Result<Found> {
    // A fraction that is already known needs no forecast.
    let exact = |allowance: f64| meter.attempt(allowance, |meter| number.exact(meter));
    if let Some(fraction) = exact(0.0)? {
        return Ok(Found::Exact(fraction));
    }
    if let Some(fraction) = exact(EXACT_TRIAL_SHARE * number.certified_forecast(bits))? {
        return Ok(Found::Exact(fraction));
    }
    match number.certified(bits, meter) {
        Ok(interval) => Ok(Found::Certified(interval)),
        Err(refusal) if refusal.is_refusal() => {
            exact(f64::INFINITY)?.map(Found::Exact).ok_or(refusal)
        }
        Err(error) => Err(error),
    }
}

/// What is spent on a fraction for someone who asked only for digits.
#[cfg(feature = "report")]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    Nothing,
    Trifle,
    AboutASecond,
    UpToTheLimit,
}

#[cfg(feature = "report")]
impl Effort {
    /// What `route` finds, if it takes no more than this effort.
    pub fn attempt<T>(
        self,
        meter: &Meter,
        route: impl FnOnce(&Meter) -> Result<T>,
    ) -> Result<Option<T>> {
        let allowance = match self {
            Self::Nothing => 0.0,
            Self::Trifle => super::costs::UNSHOWN_FRACTION,
            Self::AboutASecond => super::costs::UNASKED_FRACTION,
            Self::UpToTheLimit => f64::INFINITY,
        };
        // Short of the limit, it is a trial, and digits are the way out of a refusal.
        meter.attempt(allowance.min(meter.left() - 1.0), route)
    }
}

/// The quantiles of one player: by stepping, or by repeated squaring if that is long and the chain small.
pub fn quantiles(
    time: &HittingTime,
    levels: &[Fraction],
    meter: &Meter,
) -> Result<Vec<Option<u64>>> {
    let lineup = Lineup::new([time.clone()]);
    let by_stepping = |meter: &Meter| certified::quantiles::quantiles(&lineup, levels, meter);
    let by_squaring = |meter: &Meter| certified::far_quantiles::quantiles(time, levels, meter);
    stepping_or(time, meter, by_stepping, f64::INFINITY, by_squaring)
}

/// The modes of a time that is finite.
pub fn modes(time: &HittingTime, meter: &Meter) -> Result<Vec<u64>> {
    let by_tail = |meter: &Meter| certified::modes::modes(time, meter);
    let by_greatest_chance =
        |meter: &Meter| certified::modes::modes_of_slow_chain(time, meter).map(Some);
    stepping_or(time, meter, by_tail, SLOW_MODES_LIMIT, by_greatest_chance)
}

/// On a small chain, gives stepping a short trial, and then the `other` route its `allowance`.
/// Stepping has the last word, so a refusal gives its forecast.
fn stepping_or<T>(
    time: &HittingTime,
    meter: &Meter,
    stepping: impl Fn(&Meter) -> Result<T>,
    allowance: f64,
    other: impl FnOnce(&Meter) -> Result<Option<T>>,
) -> Result<T> {
    if time.part.rows() <= SMALL_CHAIN_ROWS && meter.left() > STEPPING_TRIAL {
        if let Some(answer) = meter.attempt(STEPPING_TRIAL, &stepping)? {
            return Ok(answer);
        }
        if let Some(answer) = meter.attempt(allowance, other)?.flatten() {
            return Ok(answer);
        }
    }
    stepping(meter)
}

/// Does something that only a forecast needs. `None` if it would take long.
pub fn for_forecast<T>(meter: &Meter, job: impl FnOnce(&Meter) -> Result<T>) -> Result<Option<T>> {
    meter.attempt(ESTIMATE_LIMIT, job)
}

/// The pmf or the cdf at `t`: by stepping, or from the recurrence if `t` is far.
pub fn chance_at(time: &HittingTime, chance: Chance, t: u64, meter: &Meter) -> Result<Fraction> {
    let matrix = distribution::step_matrix(&time.part, meter)?;
    let stepping = Cost::of(&matrix.exact_work(t));
    let recurrence = Cost::of(&distribution::by_recurrence_work(&time.part, matrix, t));
    let found = if recurrence.units() < stepping.units() {
        distribution::by_recurrence(time, chance, t, meter)
    } else {
        distribution::by_stepping(time, chance, t, meter)
    };
    found.map_err(|error| Cheaper::EarlierTurn.suggest(error, || forecast::first_step(time)))
}

/// A figure of players who meet: by sweeps, or else from their chain written out, which is the
/// quicker if it is small and slow to end. `sweeps` gives `None` if it cannot tell.
pub fn sweeping_or<T>(
    chain: &JointChain,
    meter: &Meter,
    sweeps: impl FnOnce(&Meter) -> Result<Option<T>>,
    stored: impl FnOnce(&Meter) -> Result<T>,
) -> Result<T> {
    let found = if chain.states() <= SMALL_JOINT_STATES {
        meter.attempt(SWEEPING_SHARE * meter.left(), sweeps).map(Option::flatten)
    } else {
        sweeps(meter)
    };
    let answer = found.and_then(|found| found.map_or_else(|| stored(meter), Ok));
    answer.map_err(|error| Cheaper::Simulation.suggest(error, || 0.0))
}
