#![doc = include_str!("../docs/front-page.md")]
#![doc = concat!("<div style=\"max-width:36em\">", include_str!("../docs/pictures/turns-needed.svg"), include_str!("../docs/pictures/pmf.svg"), "</div>")]
#![doc = "<style>.docblock svg{max-width:100%;height:auto}</style>"]
#![cfg_attr(not(feature = "report"), allow(rustdoc::broken_intra_doc_links))]
#![forbid(unsafe_code)]
#![deny(missing_docs, missing_debug_implementations)]

// Rustdoc lists methods in the order of their modules, and this one has `Game::new`.
mod questions;

mod algebra;
mod budget;
mod chain;
mod design;
mod engine;
mod error;
mod figure;
#[cfg(feature = "files")]
mod flag;
mod game;
mod graph;
mod length;
mod model;
mod named;
mod number;
mod polynomial;
mod proof;
mod race;
mod read;
#[cfg(feature = "report")]
mod report;
#[cfg(feature = "files")]
mod serial;
mod simulate;
mod sorting;
mod statistics;
mod threads;

pub use budget::{Budget, Progress};
pub use chain::{
    Aim, BestPlay, Chain, Choices, ClosedClass, CommunicatingClass, Family, Formula, Key, Matrix,
    Objective, Optimum, Removal, Rewards, Targets, Worked,
};
pub use design::{Design, Designer};
pub use error::{Error, ErrorKind, Result};
pub use figure::{Enclosure, Figure};
#[cfg(feature = "files")]
pub use flag::Flag;
pub use game::{
    BiasedDie, BiasedGame, Board, Colour, Die, EndRule, Face, Game, MatchRules, Meet, Penalty,
    Place, Rules,
};
pub use length::Length;
pub use number::{Fraction, Number, NumberError};
pub use polynomial::Polynomial;
pub use questions::{Change, Choice, Duel, FairStart, Played, Scene, Story, WhatIf};
pub use race::{Match, Race};
#[cfg(feature = "files")]
pub use read::{ChainFile, ChainReader, DecisionFile, GameFile, Remark, RemarkKind};
#[cfg(feature = "report")]
pub use report::{
    BoardDrawing, Certificate, Citation, Comparison, ComparisonRow, DrawnJump, DrawnSquare, Format,
    Report, Section,
};
pub use simulate::{Event, MatchTally, Outcome, Play, Simulation, Tally};
pub use statistics::{Check, ChiSquare, Estimate, Walks};
pub use {nalgebra, num_bigint, num_rational, num_traits};

/// The version of this crate, for citing its figures.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[cfg(doc)]
pub mod manual;

/// Compiles and runs the Rust block of the README.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
