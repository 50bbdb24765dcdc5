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
    /// A matrix or a table of steps, in CSV, .xlsx, JSON, YAML or code; a .tra, .drn or .mtx file; - for standard input
    file: PathBuf,
    /// The state to start in [default: the one labelled init, or the first]
    #[arg(long, value_name = "STATE", allow_hyphen_values = true, help_heading = "The chain")]
    from: Option<String>,
    /// States, or labels, to take for the only ends; with the start among them, the time to return
    #[arg(long, value_name = "NAME,...", allow_hyphen_values = true, help_heading = "The chain")]
    to: Vec<String>,
    /// Divide each row by its sum, for counts and rounded tables; a row of zeros is absorbing
    #[arg(long, help_heading = "The chain")]
    normalize: bool,
    /// Each column, and not each row, holds the steps out of a state
    #[arg(long, help_heading = "The chain")]
    by_columns: bool,
    /// The column of a table of steps that holds their chances or counts
    #[arg(long, value_name = "COLUMN", help_heading = "The chain")]
    weight: Option<String>,
    /// The sheet to read, of a workbook that has several
    #[arg(long, value_name = "NAME", help_heading = "The chain")]
    sheet: Option<String>,
    #[command(flatten)]
    output: ReportFlags,
}

fn report(flags: &Flags, budget: &Budget) -> Outcome<Report> {
    let mut reader = ChainReader::new()
        .with_budget(budget)
        .normalize(flags.normalize)
        .by_columns(flags.by_columns)
        .to(&flags.to);
    if let Some(state) = &flags.from {
        reader = reader.start(state);
    }
    if let Some(column) = &flags.weight {
        reader = reader.weight(column);
    }
    if let Some(sheet) = &flags.sheet {
        reader = reader.sheet(sheet);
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
