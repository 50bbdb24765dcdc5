//! Seeded Monte Carlo simulation. It plays roll by roll and never uses a transition matrix, so it is an independent
//! check on the exact results.

mod play;
mod roll_table;
mod run;
mod setup;
mod slots;
mod stream;
mod table;
mod tally;
mod words;

pub use play::{Event, Outcome, Play};

pub use setup::Simulation;
pub(crate) use stream::{game_key, uniform_below};

#[cfg(feature = "files")]
pub(crate) use tally::{Coverage, Ending};
pub use tally::{MatchTally, Tally};
