//! The `report` subcommand: a full analysis of one game, in any format. `docs/json.md` lists the sections' fields.

use clap::Parser;
use ladderchain::Report;

use crate::common::overlay::{OfGameReport, Overlay};
use crate::common::{GameFlags, Outcome, ReportFlags};

const EXAMPLES: &str = "\
Examples:
  ladderchain report milton-bradley --end stay --players 3 --meet bump
  ladderchain report --board 'goal 30, 3:22, 27:1' --end bounce --miss 7,14:2 --games 1e6
  ladderchain report my-board.csv --format html > report.html";

/// Analyse a game of Snakes and Ladders.
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    settings: Overlay<OfGameReport>,
    #[command(flatten)]
    output: ReportFlags,
}

pub fn run(flags: &Flags) -> Outcome {
    let file = flags.game.read()?;
    flags.output.write(|budget| {
        let mut report = Report::of_game_file(&file.clone().with_budget(budget))?;
        if let Some(path) = &flags.game.file {
            report = report.source(path.to_string_lossy());
        }
        flags.settings.apply(report)
    })
}
