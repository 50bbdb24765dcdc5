//! How much is it worth to go first? One screen, with the end rules side by side.

mod common;

use std::process::ExitCode;

use clap::Parser;
use common::{GameFlags, Outcome, WorkFlags};
use ladderchain::{
    Budget, EndRule, Error, Estimate, Fraction, Game, Length, MatchRules, Race, Result,
};

const SEED: u64 = 0;

/// The exact first-player advantage, under overshoot and bounce unless an end rule is given.
#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    game: GameFlags,
    /// The number of players
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u16).range(2..=1000))]
    players: u16,
    /// Decimal places
    #[arg(long, value_name = "D", default_value_t = 12)]
    digits: usize,
    /// Print the first player's chance as a whole fraction, and nothing else
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    work: WorkFlags,
}

/// One end rule's figures, each under its label. A row with no figure is a heading.
struct Column {
    rows: Vec<(String, String)>,
    /// The first figure that was past the work limit.
    refusal: Option<Error>,
}

impl Column {
    fn add(&mut self, label: impl Into<String>, figure: Result<String>) -> Result<()> {
        let text = match figure {
            Err(Error::MayNeverEnd { .. }) => "may never end".into(),
            Err(refusal @ Error::TooCostly { .. }) => {
                self.refusal.get_or_insert(refusal);
                "past the limit".into()
            }
            other => other?,
        };
        self.rows.push((label.into(), text));
        Ok(())
    }

    fn exact_figures(
        &mut self,
        length: &Length,
        race: &Race,
        budget: &Budget,
        digits: usize,
    ) -> Result<()> {
        self.add("One player alone", Ok(String::new()))?;
        self.add("  mean turns", length.mean().and_then(|mean| Ok(mean.to_decimal(digits)?)))?;
        self.add("  standard deviation", length.standard_deviation(digits))?;
        // The pass that finds the turns yields the chances as well.
        let (turns, wins) =
            (race.turns().mean().and_then(|turns| turns.decimal(digits)), race.wins());
        self.add(format!("{} players", wins.len()), Ok(String::new()))?;
        (1..).zip(&wins).try_for_each(|(seat, chance)| {
            self.add(format!("  seat {seat} wins"), chance.decimal(digits))
        })?;
        self.add(
            "  advantage of seat 1 over seat 2",
            race.first_mover_advantage().decimal(digits),
        )?;
        self.add("  draw, if the round is played out", race.tie().decimal(digits))?;
        self.add("  mean turns in all", turns)?;
        let quick = race.clone().with_budget(&budget.clone().with_limit(budget.limit() / 10));
        let size = quick.wins()[0]
            .exact()
            .map_or_else(|_| "not computed".into(), |chance| format!("{} digits", chance.digits()));
        self.add("  seat 1's chance as a fraction", Ok(size))?;
        self.add("The starter's chance in a match of two", Ok(String::new()))?;
        let duel = if wins.len() == 2 {
            race.clone()
        } else {
            Race::new([length.clone(), length.clone()])?
        };
        [3, 5, 99].into_iter().try_for_each(|games| {
            self.add(
                format!("  best of {games}"),
                duel.match_of(MatchRules::best_of(games)?)
                    .and_then(|contest| contest.wins()[0].decimal(digits)),
            )
        })
    }

    fn simulated_figures(
        &mut self,
        game: &Game,
        race: &Race,
        games: u64,
        budget: &Budget,
    ) -> Result<()> {
        let check = game
            .simulation()
            .players(race.wins().len())
            .seed(SEED)
            .with_budget(budget)
            .run(games)?
            .check_against(race)?;
        let shown = |estimate: &Estimate| {
            format!(
                "{:.6} ± {:.6} (z {:+.1})",
                estimate.value(),
                estimate.standard_error(),
                estimate.z()
            )
        };
        self.add(format!("{games} simulated games, seed {SEED}"), Ok(String::new()))?;
        self.add("  seat 1 wins", Ok(shown(&check.wins()[0])))?;
        self.add(
            "  mean turns in all",
            Ok(check.turns().map_or_else(
                || "some never ended".into(),
                |turns| {
                    format!(
                        "{:.3} ± {:.3} (z {:+.1})",
                        turns.value(),
                        turns.standard_error(),
                        turns.z()
                    )
                },
            )),
        )
    }
}

/// A million, or as many as fit in a few seconds; `None` if single games are very long.
fn games_to_simulate(games: &[Game], players: usize) -> Result<Option<u64>> {
    let mut work: f64 = 0.0;
    for game in games {
        work = work.max(game.simulation().players(players).work_per_game()?);
    }
    let fits = |&count: &u64| count as f64 * work < 3e9 && work < 5e4 * players as f64;
    Ok([1_000_000, 100_000, 10_000, 1_000].into_iter().find(fits))
}

fn screen(flags: &Flags, games: &[Game], budget: &Budget) -> Outcome<String> {
    let players = usize::from(flags.players);
    let simulated = if flags.exact { None } else { games_to_simulate(games, players)? };
    let (mut answers, mut columns) = (Vec::new(), Vec::new());
    for game in games {
        let length = game.length()?.with_budget(budget);
        let (race, end) = (Race::new(vec![length.clone(); players])?, game.rules().end());
        if flags.exact {
            answers.push(format!("{end}: {}\n", race.wins()[0].exact()?));
            continue;
        }
        answers.push(format!("{}% under {end}", race.wins()[0].percent(2)?));
        let mut column = Column { rows: vec![(String::new(), end.to_string())], refusal: None };
        column.exact_figures(&length, &race, budget, flags.digits)?;
        simulated.map_or(Ok(()), |count| column.simulated_figures(game, &race, count, budget))?;
        columns.push(column);
    }
    if flags.exact {
        return Ok(answers.concat());
    }

    let (game, board) = (&games[0], games[0].board());
    let even = Fraction::new(100, players)?;
    let mut text = format!(
        "The first of {players} players wins {}.\nAn even share would be {even:.2}%.\n\n",
        answers.join(" and ")
    );
    let rules = game.rules().to_string();
    let (name, house) = (
        game.name().unwrap_or("unnamed").escape_debug(),
        rules.split_once(", ").map_or("", |(_, rest)| rest),
    );
    text += &format!(
        "Board {name}: start {}, goal {}, {} jumps; {house}\n",
        board.start(),
        board.goal(),
        board.jumps().len()
    );
    for (row, (label, _)) in columns[0].rows.iter().enumerate() {
        let figures: String =
            columns.iter().map(|column| format!("  {:>28}", column.rows[row].1)).collect();
        text += format!("{label:34}{figures}").trim_end();
        text += "\n";
    }
    text += "\nEvery digit that is not simulated is proved. Add `-- --exact` to print the fraction whole.\n";
    text.extend(
        columns
            .iter()
            .find_map(|column| column.refusal.as_ref())
            .map(|refusal| format!("Past the limit: {refusal} (--work-limit).\n")),
    );
    text.extend(simulated.is_none().then_some("These games are too long to simulate.\n"));
    Ok(text)
}

fn run(flags: &Flags) -> Outcome {
    // The two are the same game if an end rule is given, and bounce does not fit every die.
    let (mut games, mut note) = (vec![flags.game.game(EndRule::Overshoot)?], String::new());
    match flags.game.game(EndRule::Bounce) {
        Ok(bounce) => games.extend((bounce != games[0]).then_some(bounce)),
        Err(reason) if !flags.exact => note = format!("Bounce is left out: {reason}.\n"),
        Err(_) => {}
    }
    common::print(&(flags.work.run(|budget| screen(flags, &games, &budget))? + &note))
}

fn main() -> ExitCode {
    common::exit(run(&Flags::parse()))
}
