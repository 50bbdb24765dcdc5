//! The `compare` subcommand: several games, end rules and numbers of players in one table.

use std::path::PathBuf;

use clap::Parser;
use ladderchain::{Budget, Comparison};

use crate::common::overlay::{OfGame, Overlay};
use crate::common::{Outcome, ReportFlags, read_game, tell, whole};

const EXAMPLES: &str = "\
Examples:
  ladderchain compare family milton-bradley --end overshoot,bounce --players 2,3
  ladderchain compare mine.csv yours.csv --again-on 6 --format html > comparison.html";

/// Compare several games in one table. The flags of a game apply to all of them.
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("end", |end| end.value_name("RULE,...").help("The end rules to compare: overshoot, bounce or stay")))]
#[command(mut_arg("format", |format| format.help("The output format: text, json, markdown, latex, csv or html")))]
pub struct Flags {
    /// Game files, or the presets family, milton-bradley and milton-bradley-48
    #[arg(value_name = "FILE | PRESET", required = true)]
    games: Vec<PathBuf>,
    #[command(flatten)]
    settings: Overlay<OfGame>,
    /// The numbers of players to compare
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = "2", help_heading = "The question", value_parser = whole::<usize>)]
    players: Vec<usize>,
    /// The number of decimal places
    #[arg(long, value_name = "D", default_value_t = 12, help_heading = "The question", value_parser = whole::<usize>)]
    digits: usize,
    #[command(flatten)]
    output: ReportFlags,
}

fn comparison(flags: &Flags, budget: &Budget) -> Outcome<Comparison> {
    let mut games = Vec::new();
    for path in &flags.games {
        let file = read_game(path, None)?.with_budget(budget);
        tell(path, &file.remarks());
        for settings in flags.settings.for_each_value_of("end") {
            let game = settings.apply(file.clone())?.game()?;
            let is_named = game.name().is_some();
            games.push(if is_named { game } else { game.with_name(path.to_string_lossy()) });
        }
    }
    let players = flags.players.iter().copied();
    Ok(Comparison::new(games).players(players).places(flags.digits).with_budget(budget))
}

pub fn run(flags: &Flags) -> Outcome {
    flags.output.write_with(
        |budget, format| Ok(comparison(flags, budget)?.render(format)?),
        |budget| Ok(comparison(flags, budget)?.pictures()?),
    )
}
