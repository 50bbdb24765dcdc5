//! Reads boards from typed text, code, trees and spreadsheets. The reader of each form fills in a `Listing`.

mod counts;
mod groups;
mod jumps;
mod listing;
mod names;
mod pairs;
#[cfg(feature = "files")]
pub mod table;
mod typed;

#[cfg(feature = "files")]
pub use jumps::{Order, add_effects, add_jumps, setting};
#[cfg(feature = "files")]
pub use listing::{ListedEffect, ListedJump, Listing};
#[cfg(feature = "files")]
pub use names::Name;
#[cfg(feature = "files")]
pub use typed::read;
