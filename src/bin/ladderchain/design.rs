//! The `design` subcommand: finds a board on which a game has a chosen expected length.

use clap::{ArgGroup, Parser};
use ladderchain::Fraction;

use crate::common::{GameFlags, Outcome, WorkFlags, print, warn, whole};

const EXAMPLES: &str = "\
Examples:
  ladderchain design --mean 35 --ladders 9 --snakes 10 --end stay > board.json
  ladderchain design milton-bradley --mean 60 --players 2 --snakes 2
  ladderchain report board.json --pictures pictures";

/// Add snakes and ladders to an empty or a given board, so that a game has a chosen mean length.
#[derive(Parser)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("new").required(true).multiple(true))]
#[command(mut_arg("work_limit", |limit| limit.default_value("1e11")))]
#[command(mut_arg("file", |file| file.help("A game file, - for standard input, or a preset [default: 100 squares, no jumps]")))]
pub struct Flags {
    #[command(flatten)]
    game: GameFlags,
    /// The mean number of turns to aim for
    #[arg(long, value_name = "M", allow_hyphen_values = true, help_heading = "The design")]
    mean: Fraction,
    /// The number of ladders to add
    #[arg(long, value_name = "L", group = "new", help_heading = "The design", value_parser = whole::<u32>)]
    ladders: Option<u32>,
    /// The number of snakes to add
    #[arg(long, value_name = "S", group = "new", help_heading = "The design", value_parser = whole::<u32>)]
    snakes: Option<u32>,
    /// The number of jumps to add, each of which may be a snake or a ladder
    #[arg(long, value_name = "J", group = "new", conflicts_with_all = ["ladders", "snakes"], help_heading = "The design", value_parser = whole::<u32>)]
    jumps: Option<u32>,
    /// The greatest allowed difference between the board's mean and --mean
    #[arg(
        long,
        value_name = "E",
        default_value = "0.01",
        allow_hyphen_values = true,
        help_heading = "The design"
    )]
    within: Fraction,
    /// The number of players; the mean counts the turns of all of them together
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "The design", value_parser = whole::<usize>)]
    players: usize,
    /// The seed of the search; another seed gives another board
    #[arg(long, value_name = "S", default_value_t = 0, help_heading = "The design", value_parser = whole::<u64>)]
    seed: u64,
    #[command(flatten)]
    work: WorkFlags,
}

pub fn run(flags: &Flags) -> Outcome {
    let file = flags.game.read_or_bare()?;
    let (game, mean) = flags.work.run(|budget| {
        let designer = file
            .with_budget(&budget)
            .game()?
            .designer(&flags.mean)
            .ladders(flags.ladders.unwrap_or(0))
            .snakes(flags.snakes.unwrap_or(0))
            .jumps(flags.jumps.unwrap_or(0))
            .within(flags.within.clone())
            .players(flags.players)
            .seed(flags.seed);
        let design = designer.run()?;
        Ok((design.game, design.mean.decimal(designer.places())?))
    })?;
    let whose = if flags.players == 1 {
        "one player".into()
    } else {
        format!("{} players together", flags.players)
    };
    warn(&format!("The proved mean is {mean} turns of {whose}, under {}.", game.rules().end()));
    print(&(serde_json::to_string_pretty(&game)? + "\n"))
}
