//! Markov chains as numbered states with integer weights, and the results that are cached for them. This
//! module knows nothing about boards, and it solves no equations.

mod cache;
mod components;
mod decisions;
mod earnings;
mod explore;
mod hitting_time;
mod joint;
mod lineup;
mod parametric;
mod process;
mod recurrence;
mod region;
mod rows;
mod start;
mod transient_part;
mod transitions;

pub(crate) use components::{closed_classes, communicating_classes, periods};
pub(crate) use decisions::{Decisions, DecisionsBuilder, Draws};
pub(crate) use earnings::Earnings;
pub(crate) use explore::{
    EXPLORED_STEP, Numbering, StateSpace, Successors, explore, explore_numbers,
};
pub(crate) use hitting_time::HittingTime;
pub(crate) use joint::{JointChain, Meeting, Move, Next, Track};
pub(crate) use lineup::{Lineup, RaceSum};
pub(crate) use parametric::Parametric;
pub(crate) use process::Process;
pub(crate) use recurrence::{ClosedSets, Recurrence, excursion};
pub(crate) use region::Region;
#[cfg(feature = "files")]
pub(crate) use rows::{check_denominator, sum_of_weights};
pub(crate) use rows::{is_rounding, over_common_denominator, over_own_sum};
pub(crate) use start::Start;
pub(crate) use transient_part::TransientPart;
pub(crate) use transitions::{Transitions, TransitionsBuilder};
