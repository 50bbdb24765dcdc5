#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![deny(missing_docs, missing_debug_implementations)]

mod analysis;
mod chain;
mod contest;
mod error;
mod exact;
mod figure;
#[cfg(feature = "files")]
mod files;
mod game;
mod graph;
mod named;
mod number;
mod race;
#[cfg(feature = "report")]
mod report;
mod simulate;
mod threads;
mod work;

pub use analysis::{Change, Check, ChiSquare, Estimate, WhatIf};
pub use chain::{Chain, Length, Matrix};
pub use contest::MatchRules;
pub use error::{Error, Result};
pub use figure::{Enclosure, Figure};
#[cfg(feature = "files")]
pub use files::GameFile;
pub use game::{Board, Die, EndRule, Game, Penalty, Rules};
pub use number::{Fraction, NumberError};
pub use race::{Match, Race, RaceLength};
#[cfg(feature = "report")]
pub use report::{Format, Report, Section};
pub use simulate::{Event, MatchTally, Outcome, Play, Simulation, Tally};
pub use work::{Budget, Progress};
pub use {nalgebra, num_bigint, num_rational, num_traits};

/// Compiles and runs the Rust blocks of the manual.
#[cfg(all(doctest, feature = "report"))]
#[doc = include_str!("../docs/guide.md")]
struct Guide;
