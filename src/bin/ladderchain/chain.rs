//! Any finite chain, from a file. `docs/formats.md` shows the formats.

use std::io;
use std::path::PathBuf;

use crate::common::{Outcome, ReportFlags, STANDARD_INPUT, tell, warn};
use clap::Parser;
use ladderchain::{Budget, ChainReader, Report};

const EXAMPLES: &str = "\
Examples:
  ladderchain chain funnel.csv --normalize
  ladderchain chain weather.csv --from dry --to wet
  ladderchain chain model.tra --to goal --only length --no-fractions";

/// Exact figures for a Markov chain.
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// A matrix, a list of rows, a table of steps, a .tra or a .mtx file; - for standard input
    file: PathBuf,
    /// The state to start in [default: the one labelled init, or the first]
    #[arg(long, value_name = "STATE", help_heading = "The chain")]
    from: Option<String>,
    /// States, or labels of a .lab file, to take for the only ends; with the start among them, the time to return
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', help_heading = "The chain")]
    to: Vec<String>,
    /// Divide each row by its sum, for counts and rounded tables; a row of zeros is absorbing
    #[arg(long, help_heading = "The chain")]
    normalize: bool,
    #[command(flatten)]
    output: ReportFlags,
}

fn report(flags: &Flags, budget: &Budget) -> Outcome<Report> {
    let mut reader =
        ChainReader::new().with_budget(budget).normalize(flags.normalize).to(&flags.to);
    if let Some(state) = &flags.from {
        reader = reader.start(state);
    }
    let file = if flags.file.as_os_str() == STANDARD_INPUT {
        reader.read_from(&flags.file, io::stdin())?
    } else {
        reader.read(&flags.file)?
    };
    tell(&flags.file, file.remarks());
    let chain = file.chain();
    if flags.from.is_none() && chain.absorbing().contains(chain.start()) && flags.to.is_empty() {
        warn("note: --from chooses another start");
    }
    Ok(Report::of_chain_file(&file).source(flags.file.to_string_lossy()))
}

pub fn run(flags: &Flags) -> Outcome {
    flags.output.write(|budget| report(flags, budget))
}
