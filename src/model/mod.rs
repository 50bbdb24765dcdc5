//! Markov chains as numbered states and integer weights, and what is remembered about them.
//! Knows no board and no cost, and solves nothing.

mod cache;
mod components;
mod explore;
mod hitting_time;
mod joint;
mod lineup;
mod process;
mod recurrence;
mod size_limit;
mod transient_part;
mod transitions;

pub(crate) use explore::{StateSpace, Successors, explore, explore_numbers};
pub(crate) use hitting_time::HittingTime;
pub(crate) use joint::{JointChain, Meeting, Move, Next, Track};
pub(crate) use lineup::{Lineup, RaceSum};
pub(crate) use process::Process;
pub(crate) use recurrence::Recurrence;
pub(crate) use size_limit::{MAX_STATES, SizeLimit};
pub(crate) use transient_part::TransientPart;
pub(crate) use transitions::{
    Transitions, TransitionsBuilder, over_common_denominator, over_own_sum,
};
