//! Any absorbing chain, from a file. `docs/formats.md` shows the formats.

mod common;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use common::{Outcome, ReportFlags, STANDARD_INPUT, tell};
use ladderchain::{Budget, ChainReader, Report};

/// Exact figures for an absorbing Markov chain.
#[derive(Parser)]
struct Flags {
    /// A matrix, a list of rows, a table of steps, a .tra or a .mtx file; - for standard input
    file: PathBuf,
    /// The state to start in [default: the one labelled init, or the first]
    #[arg(long, value_name = "STATE")]
    from: Option<String>,
    /// States, or labels of a .lab file, to take for the only ends; with the start among them, the time to return
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    to: Vec<String>,
    /// Divide each row by its sum, for counts and rounded tables; a row of zeros is absorbing
    #[arg(long)]
    normalize: bool,
    #[command(flatten)]
    output: ReportFlags,
}

fn report(flags: &Flags, budget: &Budget) -> Outcome<Report> {
    // The limit is on each figure. All of them need the chain, so a low limit does not refuse that.
    let budget = budget.clone().with_limit(budget.limit().max(Budget::DEFAULT_LIMIT));
    let mut reader =
        ChainReader::new().with_budget(&budget).normalize(flags.normalize).to(&flags.to);
    if let Some(state) = &flags.from {
        reader = reader.start(state);
    }
    let file = if flags.file.as_os_str() == STANDARD_INPUT {
        reader.read_from(&flags.file, io::stdin())?
    } else {
        reader.read(&flags.file)?
    };
    tell(&flags.file, file.remarks());
    Ok(Report::of_chain_file(&file).source(flags.file.to_string_lossy()))
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    common::exit(flags.output.write(|budget| report(&flags, budget)))
}
