//! Seeded play, roll by roll. It never sees a matrix, so it is an independent witness.

mod play;
mod roll_table;
mod run;
mod setup;
mod slots;
mod stream;
mod table;
mod tally;

pub(crate) use play::pilot_rolls;
pub use play::{Event, Outcome, Play};
pub(crate) use setup::Setup;
pub use setup::Simulation;
pub(crate) use stream::{game_key, uniform_below};
pub(crate) use table::has_table;
#[cfg(feature = "files")]
pub(crate) use tally::{Coverage, Ending};
pub use tally::{MatchTally, Tally};
