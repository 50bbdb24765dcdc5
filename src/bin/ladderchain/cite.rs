//! The `cite` subcommand: one result as a sentence, with a BibTeX entry.

use clap::Parser;
use ladderchain::Citation;

use crate::common::{GameFlags, Outcome, WorkFlags, print, whole};

const EXAMPLES: &str = "\
Examples:
  ladderchain cite family --end bounce
  ladderchain cite milton-bradley --end stay --mean --digits 3";

/// Print a sentence that states the first player's probability of winning, and a BibTeX entry.
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    #[command(flatten)]
    game: GameFlags,
    /// The number of players
    #[arg(long, value_name = "N", default_value_t = 2, help_heading = "The question", value_parser = whole::<usize>)]
    players: usize,
    /// Cite the mean number of turns for one player alone instead
    #[arg(long, conflicts_with = "players", help_heading = "The question")]
    mean: bool,
    /// The number of decimal places
    #[arg(long, value_name = "D", default_value_t = 12, help_heading = "The question", value_parser = whole::<usize>)]
    digits: usize,
    #[command(flatten)]
    work: WorkFlags,
}

pub fn run(flags: &Flags) -> Outcome {
    let file = flags.game.read()?;
    let citation = flags.work.run(|budget| {
        let game = file.with_budget(&budget).game()?;
        Ok(if flags.mean {
            Citation::of_mean(&game, flags.digits)?
        } else {
            Citation::of_first_player(&game, flags.players, flags.digits)?
        })
    })?;
    print(&format!("{citation}\n"))
}
