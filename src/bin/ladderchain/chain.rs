//! Any finite chain, from a file. `docs/formats.md` shows the formats.

use std::io;
use std::path::PathBuf;

use crate::common::{Outcome, ReportFlags, STANDARD_INPUT, tell, warn, whole};
use clap::Parser;
use ladderchain::{Aim, Budget, ChainReader, Fraction, Report, Section};

const EXAMPLES: &str = "\
Examples:
  ladderchain chain funnel.csv --normalize
  ladderchain chain weather.csv --from dry --to wet
  ladderchain chain ratings.csv --only starts --horizon 5
  ladderchain chain cohort.csv --rewards costs.csv --horizon 30 --discount 3%
  ladderchain chain paths.txt --sequences --to bought --only removal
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
    /// States, or labels, that it is a failure to enter
    #[arg(long, value_name = "NAME,...", allow_hyphen_values = true, help_heading = "The chain")]
    avoid: Vec<String>,
    /// What to play for, in a table with a column of actions
    #[arg(long, value_name = "fastest|likeliest", conflicts_with_all = ["sequences", "by_columns"], help_heading = "The chain")]
    aim: Option<Aim>,
    /// The value of p, where chances are polynomials such as 1-p; without it the report is the formula
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, help_heading = "The chain")]
    p: Option<Fraction>,
    /// The file holds observations: a path such as `a > b > c` on each line, or a table id,time,state
    #[arg(long, conflicts_with_all = ["by_columns", "weight"], help_heading = "The chain")]
    sequences: bool,
    /// Divide each row by its sum, for counts and rounded tables; a row of zeros is absorbing
    #[arg(long, help_heading = "The chain")]
    normalize: bool,
    /// Each column, and not each row, holds the steps out of a state
    #[arg(long, help_heading = "The chain")]
    by_columns: bool,
    /// Each row, or each outer key of a map, holds the steps out of a state; needed only where a file could mean either
    #[arg(long, conflicts_with = "by_columns", help_heading = "The chain")]
    by_rows: bool,
    /// The column of a table of steps that holds their chances or counts
    #[arg(long, value_name = "COLUMN", help_heading = "The chain")]
    weight: Option<String>,
    /// The sheet to read, of a workbook that has several
    #[arg(long, value_name = "NAME", help_heading = "The chain")]
    sheet: Option<String>,
    /// A sheet with a column of states and a column for each reward, or a .srew or .trew file
    #[arg(long, value_name = "FILE", help_heading = "The questions")]
    rewards: Vec<PathBuf>,
    /// Count rewards over so many steps, and give each start its chance of each end by then
    #[arg(long, value_name = "N", value_parser = whole::<u64>, help_heading = "The questions")]
    horizon: Option<u64>,
    /// Discount rewards at this rate for each step, such as 3% or 0.03
    #[arg(long, value_name = "RATE", allow_hyphen_values = true, help_heading = "The questions")]
    discount: Option<Fraction>,
    /// Race so many players, each on a copy of the chain; the first to an end wins
    #[arg(long, value_name = "N", help_heading = "The questions", value_parser = whole::<usize>)]
    players: Option<usize>,
    #[command(flatten)]
    output: ReportFlags,
}

fn report(flags: &Flags, budget: &Budget) -> Outcome<Report> {
    let mut reader = ChainReader::new()
        .with_budget(budget)
        .normalize(flags.normalize)
        .by_columns(flags.by_columns)
        .by_rows(flags.by_rows)
        .sequences(flags.sequences)
        .formulas(true)
        .to(&flags.to)
        .avoid(&flags.avoid);
    reader = flags.rewards.iter().fold(reader, ChainReader::rewards);
    if let Some(state) = &flags.from {
        reader = reader.start(state);
    }
    if let Some(aim) = flags.aim {
        reader = reader.aim(aim);
    }
    if let Some(p) = &flags.p {
        reader = reader.p(p.clone());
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
    let has_rewards = !file.rewards().is_empty();
    if !has_rewards && (flags.discount.is_some() || flags.output.names(Section::Rewards)) {
        return Err("the chain has no rewards; add --rewards".into());
    }
    if !has_rewards && flags.horizon.is_some() && !flags.output.names(Section::Starts) {
        return Err(
            "a horizon is for rewards or for every start; add --rewards, or --only starts".into()
        );
    }
    let mut report = Report::of_chain_file(&file).source(flags.file.to_string_lossy());
    if let Some(steps) = flags.horizon {
        report = report.horizon(steps);
    }
    if let Some(rate) = &flags.discount {
        if rate * 2 > Fraction::from(1) {
            warn("note: --discount is a rate, not a factor, and this one is over 50%; 3% is 0.03");
        }
        report = report.discount(rate.clone());
    }
    if let Some(players) = flags.players {
        report = report.players(players);
    }
    Ok(report)
}

pub fn run(flags: &Flags) -> Outcome {
    flags.output.write(|budget| report(flags, budget))
}
