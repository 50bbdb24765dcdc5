//! The `chain` subcommand: a report on any finite Markov chain, read from a file. `docs/chain-files.md` describes the
//! file formats.

use std::io;
use std::path::PathBuf;

use clap::Parser;
use ladderchain::{Budget, ChainFile, ChainReader, Report};

use crate::common::overlay::{OfChainReport, OfReader, Overlay};
use crate::common::{Outcome, ReportFlags, STANDARD_INPUT, tell, warn};

const EXAMPLES: &str = "\
Examples:
  ladderchain chain funnel.csv --normalize
  ladderchain chain weather.csv --from dry --to wet
  ladderchain chain ratings.csv --only starts --horizon 5
  ladderchain chain cohort.csv --rewards costs.csv --horizon 30 --discount 3%
  ladderchain chain paths.txt --sequences --to bought --only removal
  ladderchain chain model.tra --to goal --only length --no-fractions
  ladderchain chain actions.csv --aim min:cost --to done";

/// Analyse a Markov chain or a Markov decision process that is read from a file.
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    /// A transition matrix or a table of transitions, in CSV, .xlsx, JSON, YAML or code; a .tra, .drn or .mtx file; or
    /// - for standard input
    file: PathBuf,
    #[command(flatten)]
    reader: Overlay<OfReader>,
    #[command(flatten)]
    settings: Overlay<OfChainReport>,
    #[command(flatten)]
    output: ReportFlags,
}

fn report(flags: &Flags, budget: &Budget) -> Outcome<Report> {
    let reader = flags.reader.apply(ChainReader::new().with_budget(budget).formulas(true))?;
    let is_piped = flags.file.as_os_str() == STANDARD_INPUT;
    let report = if flags.reader.has("aim") {
        let file = if is_piped {
            reader.read_decisions_from(&flags.file, io::stdin())?
        } else {
            reader.read_decisions(&flags.file)?
        };
        tell(&flags.file, file.remarks());
        Report::of_decision_file(&file)?
    } else {
        of_chain(
            flags,
            if is_piped {
                reader.read_from(&flags.file, io::stdin())?
            } else {
                reader.read(&flags.file)?
            },
        )
    };
    flags.settings.apply(report.source(flags.file.to_string_lossy()))
}

fn of_chain(flags: &Flags, file: ChainFile) -> Report {
    tell(&flags.file, file.remarks());
    let chain = file.chain();
    if !flags.reader.has("from")
        && !flags.reader.has("to")
        && chain.absorbing().contains(chain.start())
    {
        warn("note: --from chooses another start");
    }
    Report::of_chain_file(&file)
}

pub fn run(flags: &Flags) -> Outcome {
    flags.output.write(|budget| report(flags, budget))
}
