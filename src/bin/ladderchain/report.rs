//! Everything about one game, in any format. `docs/formats.md` lists the sections and their fields.

use crate::common::{GameFlags, Outcome, ReportFlags, warn, whole};
use clap::Parser;
use ladderchain::{GameFile, MatchRules, Report, Section};

const EXAMPLES: &str = "\
Examples:
  ladderchain report milton-bradley --end stay --players 3 --meet bump
  ladderchain report --board 'goal 30, 3:22, 27:1' --end bounce --miss 7,14:2 --games 1e6
  ladderchain report my-board.csv --format html > report.html";

/// Exact figures for a game of Snakes and Ladders.
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    #[command(flatten)]
    game: GameFlags,
    /// The number of players [default: 2]
    #[arg(long, value_name = "N", help_heading = "The players", value_parser = whole::<usize>)]
    players: Option<usize>,
    /// Each seat's present square; one-player sections use the first
    #[arg(long, value_name = "SQUARE,...", value_delimiter = ',', value_parser = whole::<u32>, help_heading = "The players")]
    from: Option<Vec<u32>>,
    /// Add a match of so many games, every one played
    #[arg(long, value_name = "N", help_heading = "The players", value_parser = whole::<u32>)]
    best_of: Option<u32>,
    /// In a match, play out the deciding round, so that a game can be drawn
    #[arg(long, help_heading = "The players")]
    equal_turns: bool,
    /// In a match, take turns to start
    #[arg(long, help_heading = "The players")]
    alternate: bool,

    #[command(flatten)]
    output: ReportFlags,
}

pub fn run(flags: &Flags) -> Outcome {
    let file = flags.game.read()?;
    flags.output.write(|budget| report(flags, &file.with_budget(budget)))
}

fn report(flags: &Flags, file: &GameFile) -> Outcome<Report> {
    let mut report = Report::of_game_file(file)?;
    if let Some(players) = flags.players {
        report = report.players(players);
    }
    if let Some(squares) = &flags.from {
        let seats = squares.len();
        if let Some(players) = flags.players
            && players != seats
        {
            return Err(
                format!("--from seats {seats} players, but --players says {players}").into()
            );
        }
        report = report.squares(squares);
    }
    if let Some(games) = flags.best_of {
        let rules = MatchRules::best_of(games)?;
        report = report
            .with_match(rules.with_equal_turns(flags.equal_turns).with_alternate(flags.alternate));
    } else if flags.output.names(Section::Match) {
        return Err("the match section needs a number of games; add --best-of".into());
    } else if flags.equal_turns || flags.alternate {
        warn(
            "note: --equal-turns and --alternate are for a match, and change nothing without --best-of; a race always has its chances on equal turns too",
        );
    }

    if let Some(file) = &flags.game.file {
        report = report.source(file.to_string_lossy());
    }
    Ok(report)
}
