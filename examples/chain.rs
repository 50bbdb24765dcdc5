//! Any absorbing chain, from a matrix in a CSV file.

mod common;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::{Outcome, ReportFlags};
use ladderchain::{Chain, Report};

/// Exact figures for an absorbing Markov chain.
#[derive(Parser)]
struct Flags {
    /// A square matrix as CSV: a row for each state, with or without names
    file: PathBuf,
    /// The state to start in [default: the first]
    #[arg(long, value_name = "STATE")]
    from: Option<String>,
    #[command(flatten)]
    output: ReportFlags,
}

fn run(flags: &Flags) -> Outcome {
    let chain = Chain::read_csv(&flags.file)?;
    let chain = chain.starting_at(flags.from.as_ref().unwrap_or(chain.start()))?;
    flags.output.write(Report::of_chain(&chain).source(flags.file.to_string_lossy()))
}

fn main() -> ExitCode {
    common::exit(run(&Flags::parse()))
}
