//! The `first-mover` subcommand: the advantage of going first, with a column for each end rule.

use crate::common::{GameFlags, Outcome, WorkFlags, advice, print, whole};
use clap::Parser;
use ladderchain::{
    Budget, Comparison, ComparisonRow, EndRule, Error, Estimate, Fraction, Game, Length,
    MatchRules, Race, Result,
};

const SEED: u64 = 0;
const MATCH_LENGTHS: [u32; 3] = [3, 5, 99];

const EXAMPLES: &str = "\
Examples:
  ladderchain first-mover
  ladderchain first-mover milton-bradley --end stay --players 4
  ladderchain first-mover --board 'goal 30, 3:22, 27:1' --meet bump";

/// Compute the first player's advantage, under the end rules overshoot and bounce unless one is given.
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub struct Flags {
    #[command(flatten)]
    game: GameFlags,
    /// The number of players
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u16).range(2..=1000), help_heading = "The question")]
    players: u16,
    /// The number of decimal places
    #[arg(long, value_name = "D", default_value_t = 12, help_heading = "The question", value_parser = whole::<usize>)]
    digits: usize,
    /// Print only the first player's probability of winning under each end rule, as an exact fraction
    #[arg(long, help_heading = "The question")]
    exact: bool,
    #[command(flatten)]
    work: WorkFlags,
}

/// One line of a column. A row with empty text is a heading.
struct Row {
    label: String,
    text: String,
}

/// One end rule's figures.
#[derive(Default)]
struct Column {
    rows: Vec<Row>,
    /// The error of the first figure that exceeded the budget.
    refusal: Option<Error>,
}

impl Column {
    fn push(&mut self, label: &str, text: impl ToString) {
        self.rows.push(Row { label: label.into(), text: text.to_string() });
    }

    fn heading(&mut self, label: &str) {
        self.push(label, "");
    }

    fn figure(&mut self, label: &str, figure: Result<String>) -> Result<()> {
        let text = match figure {
            Ok(digits) => digits,
            Err(Error::MayNeverEnd { .. }) => "not certain to end".into(),
            Err(refusal @ Error::TooCostly { .. }) => {
                self.refusal.get_or_insert(refusal);
                "past the limit".into()
            }
            Err(error) => return Err(error),
        };
        self.push(&format!("  {label}"), text);
        Ok(())
    }

    fn one_player(&mut self, length: &Length, places: usize) -> Result<()> {
        self.heading("One player alone");

        self.figure("mean turns", length.mean().and_then(|mean| mean.decimal(places)))?;
        self.figure(
            "standard deviation",
            length.standard_deviation().and_then(|root| root.decimal(places)),
        )
    }

    fn race(&mut self, race: &Race, places: usize) -> Result<()> {
        // The mean is computed first, because the same pass also yields the win probabilities.
        let turns = race.turns().mean().and_then(|turns| turns.decimal(places));
        let wins = race.wins();
        self.heading(&format!("{} players", wins.len()));
        for (seat, chance) in (1..).zip(&wins) {
            self.figure(&format!("seat {seat} wins"), chance.decimal(places))?;
        }
        self.figure(
            "advantage of seat 1 over seat 2",
            race.first_mover_advantage().decimal(places),
        )?;
        self.figure("draw, if the round is played out", race.tie().decimal(places))?;
        self.figure("mean turns in all", turns)?;
        self.figure("seat 1's chance as a fraction", size_of_fraction(race))
    }

    fn matches(&mut self, duel: &Race, places: usize) -> Result<()> {
        self.heading("The starter's chance in a match of two");
        for games in MATCH_LENGTHS {
            let contest = duel.match_of(MatchRules::best_of(games)?);
            let chance = contest.and_then(|contest| contest.wins()[0].decimal(places));
            self.figure(&format!("best of {games}"), chance)?;
        }
        Ok(())
    }

    fn simulation(&mut self, game: &Game, race: &Race, games: u64) -> Result<()> {
        let tally = game.simulation().players(race.wins().len()).seed(SEED).run(games)?;
        self.heading(&format!("{games} simulated games, seed {SEED}"));
        let check = match tally.check_against(race) {
            Ok(check) => check,
            Err(refusal) => {
                self.figure("seat 1 wins", Err(refusal.clone()))?;
                return self.figure("mean turns in all", Err(refusal));
            }
        };
        self.push("  seat 1 wins", with_error(&check.wins()[0], 6));
        match check.turns() {
            Some(turns) => self.push("  mean turns in all", with_error(turns, 3)),
            None => self.push("  mean turns in all", "no estimate"),
        }
        Ok(())
    }
}

/// The number of digits in the first player's exact probability of winning. This is only a curiosity, so it has a
/// separate budget of about a second.
fn size_of_fraction(race: &Race) -> Result<String> {
    let one_second = Budget::new().with_limit(Budget::DEFAULT_LIMIT / 10);
    match race.clone().with_budget(&one_second).wins()[0].exact() {
        Ok(chance) => Ok(format!("{} digits", chance.digits())),
        Err(Error::TooCostly { .. } | Error::OutOfRange { .. }) => Ok("not computed".into()),
        Err(error) => Err(error),
    }
}

fn with_error(estimate: &Estimate, places: usize) -> String {
    let value = estimate.value();
    let error = estimate.standard_error();
    format!("{value:.places$} ± {error:.places$} (z {:+.1})", estimate.z())
}

/// The number of games to simulate: a million, or fewer if those would take more than a few seconds. Returns `None` if
/// games are too long to simulate.
fn games_to_simulate(rows: &[ComparisonRow]) -> Result<Option<u64>> {
    const MOST_WORK: f64 = 3e9;
    const MOST_WORK_PER_PLAYER: f64 = 5e4;
    let players = rows[0].players;
    let mut each: f64 = 0.0;
    for ComparisonRow { game, .. } in rows {
        each = each.max(game.simulation().players(players).work_per_game()?);
    }
    if each >= MOST_WORK_PER_PLAYER * players as f64 {
        return Ok(None);
    }
    Ok([1_000_000, 100_000, 10_000, 1_000]
        .into_iter()
        .find(|&count| count as f64 * each < MOST_WORK))
}

fn fractions(rows: &[ComparisonRow]) -> Result<String> {
    let line = |row: &ComparisonRow| {
        Ok(format!("{}: {}\n", row.game.rules().end(), row.race.wins()[0].exact()?))
    };
    rows.iter().map(line).collect()
}

fn screen(rows: &[ComparisonRow], places: usize, budget: &Budget) -> Result<String> {
    let players = rows[0].players;
    let simulated = games_to_simulate(rows)?;
    let mut answers = Vec::new();
    for ComparisonRow { game, race, .. } in rows {
        answers.push(format!(
            "{} under {}",
            race.wins()[0].percent_in_words(2)?,
            game.rules().end()
        ));
    }

    let mut columns = Vec::new();
    for ComparisonRow { game, length, race, .. } in rows {
        let duel = if players == 2 { race.clone() } else { game.race(2)?.with_budget(budget) };

        let mut column = Column::default();
        column.push("", game.rules().end());
        column.one_player(length, places)?;
        column.race(race, places)?;
        column.matches(&duel, places)?;
        if let Some(count) = simulated {
            column.simulation(game, race, count)?;
        }
        columns.push(column);
    }

    let mut text = format!("The first of {players} players wins {}.\n", answers.join(" and "));
    text += &format!("An even share would be {:.2}%.\n\n", Fraction::new(100, players)?);
    text += &board_line(&rows[0].game);
    text += &side_by_side(&columns);
    text += "\nEvery digit that is not simulated is proved. --exact prints the fraction whole.\n";
    if let Some(refusal) = columns.iter().find_map(|column| column.refusal.as_ref()) {
        text += &format!("Past the limit: {}.\n", advice(refusal, budget));
    }
    if simulated.is_none() {
        text += "These games are too long to simulate.\n";
    }
    Ok(text)
}

fn board_line(game: &Game) -> String {
    let name = game.name().unwrap_or("unnamed").escape_debug();
    let board = game.board();
    let jumps = board.jumps().len();
    let effects = match board.miss_squares().count() + board.again_squares().count() {
        0 => String::new(),
        count => format!(", {count} squares with effects"),
    };
    let last = if board.last() > board.goal() {
        format!(", last square {}", board.last())
    } else {
        String::new()
    };
    // The text of the rules begins with the end rule. That is dropped here, because it heads a column.
    let rules = game.rules().to_string();
    let other_rules = rules.split_once(", ").map_or("", |(_, rest)| rest);
    format!(
        "Board {name}: start {}, goal {}{last}, {jumps} jumps{effects}; {other_rules}\n",
        board.start(),
        board.goal()
    )
}

fn side_by_side(columns: &[Column]) -> String {
    let mut text = String::new();
    for (index, row) in columns[0].rows.iter().enumerate() {
        let mut line = format!("{:34}", row.label);
        for column in columns {
            line += &format!("  {:>28}", column.rows[index].text);
        }
        text += line.trim_end();
        text += "\n";
    }
    text
}

pub fn run(flags: &Flags) -> Outcome {
    // The game is built under two default end rules. If an end rule is given, the two games are the same and only one
    // is shown. Bounce is left out if it does not fit the die.
    let file = flags.game.read()?;
    let board = file.board()?;
    let end = if board.last() > board.goal() { EndRule::Stay } else { EndRule::Overshoot };
    let mut games = vec![file.clone().with_default_end(end).game()?];
    let mut note = String::new();
    match file.with_default_end(EndRule::Bounce).game() {
        Ok(bounce) if bounce == games[0] => {}
        Ok(bounce) => games.push(bounce),
        Err(reason) => note = format!("Bounce is left out: {reason}.\n"),
    }

    let players = usize::from(flags.players);
    let text = flags.work.run(|budget| {
        // Every figure needs the chain, so building the chain is allowed at least the default work limit.
        let for_chains = budget.clone().with_limit(budget.limit().max(Budget::DEFAULT_LIMIT));
        let games = games.into_iter().map(|game| game.with_budget(&for_chains));
        let rows = Comparison::new(games).players([players]).with_budget(&budget).rows()?;
        if flags.exact {
            return Ok(fractions(&rows)?);
        }
        Ok(screen(&rows, flags.digits, &budget)? + &note)
    })?;
    print(&text)
}
