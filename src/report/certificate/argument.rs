//! Which of the checker's arguments proves each figure of a report.

use num_traits::Zero;

use crate::chain::Rewards;
use crate::number::Fraction;
use crate::report::request::Request;
use crate::report::table::Cell;

/// The checker computes the powers of a discount factor exactly, up to this many bits.
const MOST_DISCOUNT_BITS: u64 = 40_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// The expected visits to the transient states.
    Visits,
    /// The visits that begin from those visits, which give second moments.
    TimedVisits,
    /// The visits to the states of each closed class, between two visits to one of them.
    Cycles,
    /// Both the visits and the cycles.
    LongRun,
    /// The visits, discounted at this rate.
    Discounted(Fraction),
    /// The distribution after each of this many steps.
    Steps(u64),
    /// The distribution up to the time at which it reaches a level.
    Quantile {
        level: Fraction,
        time: u64,
    },
    Wins,
    RaceTurns,
    /// Values that no action improves on, and that some policy attains.
    Optimality,
}

impl Argument {
    /// The argument for the figure that `keys` lead to, if the checker has one.
    pub fn of(keys: &[String], cell: &Cell, request: &Request) -> Option<Self> {
        let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
        Some(match (&keys[..], cell) {
            (["length", "finish" | "mean"] | ["absorbed", _], _) => Self::Visits,
            (["length", "variance" | "mean_given_finish"], _) => Self::TimedVisits,
            (["long_run", _], _) => Self::LongRun,
            (["classes", _, "stationary", _], _) => Self::Cycles,
            (["distribution", "pmf" | "cdf", index], _) => {
                Self::Steps(index.parse::<u64>().ok()? + 1)
            }
            (["distribution", "quantiles", level], &Cell::Integer(time, _)) => {
                Self::Quantile { level: level.parse().ok()?, time }
            }
            (["race", "wins", _] | ["race", "advantage"], _) => Self::Wins,
            (["optimum", "value"] | ["strategy", "mean"], _) => Self::Optimality,
            (["race", "turns"], _) => Self::RaceTurns,
            (["rewards", name, kind], _) => {
                let (_, rewards) = request.rewards.iter().find(|(other, _)| other == name)?;
                Self::of_reward(rewards, *kind == "total", request)?
            }
            _ => return None,
        })
    }

    fn of_reward(rewards: &Rewards, is_total: bool, request: &Request) -> Option<Self> {
        // A certificate states one horizon and one discount, so it cannot describe a reward that has its own.
        let has_own_terms = (rewards.horizon.is_some() && request.horizon.is_none())
            || (!rewards.discount.is_zero() && request.discount.is_none());
        let discount = request.discount.clone().filter(|rate| !rate.is_zero());
        let grows = discount.as_ref().is_some_and(Fraction::is_negative);
        let discount_bits = discount.as_ref().map_or(0, |rate| (1 + rate).bits() as u64);
        let is_long = request
            .horizon
            .is_some_and(|steps| steps.saturating_mul(discount_bits) > MOST_DISCOUNT_BITS);
        if has_own_terms || grows || is_long {
            return None;
        }
        Some(match (request.horizon, discount) {
            _ if !is_total => Self::LongRun,
            (Some(steps), _) => Self::Steps(steps),
            (None, Some(rate)) => Self::Discounted(rate),
            (None, None) => Self::Visits,
        })
    }

    /// The number of steps through which the checker follows the distribution.
    pub fn steps(&self) -> Option<u64> {
        match *self {
            Self::Steps(time) | Self::Quantile { time, .. } => Some(time),
            _ => None,
        }
    }
}
