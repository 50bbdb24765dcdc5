//! Several games side by side, in one table and in overlaid plots.

use super::document::Document;
use super::pictures::Caption;
use super::pictures::lines::{self, Labels, Line, MOST_LINES};
use super::recorder::{Extent, ONE_SECOND, Recorder};
use super::render::Format;
use super::request::{Request, Subject};
use super::table::{Cell, Label, Table};
use super::tree::Node;
use super::value::{Quote, Value, range};
use super::words::counted;
use crate::budget::{Budget, Meter, Work};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::Game;
use crate::length::Length;
use crate::number::{Fraction, check_places};
use crate::race::Race;

/// A comparison of any games, each played by one or more numbers of players.
///
/// There is a row for each game, and within that for each number of players. Nothing is computed until a result is
/// asked for. The [`Budget`] is not shared between the rows, and a figure that exceeds it is left out with a note.
///
/// ```
/// use ladderchain::{Board, Comparison, EndRule, Format, Game, Rules};
///
/// let overshoot = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
/// let bounce = Game::new(Board::family(), Rules::new(EndRule::Bounce))?;
/// let comparison = Comparison::new([overshoot, bounce]).players([2, 3]);
/// assert_eq!(comparison.rows()?[3].race.wins()[0].decimal(6)?, "0.336108");
/// assert!(comparison.render(Format::Markdown)?.contains("0.336107571410"));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Comparison {
    games: Vec<Game>,
    players: Vec<usize>,
    places: usize,
    budget: Budget,
}

/// One game of a [`Comparison`], with one number of players.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ComparisonRow {
    /// The game.
    pub game: Game,
    /// The number of players.
    pub players: usize,
    /// The number of turns that one player needs alone.
    pub length: Length,
    /// The race between the players.
    pub race: Race,
}

impl ComparisonRow {
    /// The words that identify the row with this number.
    fn label(&self, number: usize) -> String {
        let name = self.game.name().unwrap_or("unnamed");
        format!(
            "{number}. {name}, {}, {}",
            self.game.rules().end(),
            counted(self.players, "player")
        )
    }
}

/// The figures of one row.
struct Figures {
    mean: Value,
    turns: Value,
    wins: Vec<Value>,
}

impl Comparison {
    /// A comparison of these games. It has two players and 12 decimal places, until these are changed.
    pub fn new(games: impl IntoIterator<Item = Game>) -> Self {
        Self {
            games: games.into_iter().collect(),
            players: vec![Request::DEFAULT_PLAYERS],
            places: Request::DEFAULT_PLACES,
            budget: Budget::new(),
        }
    }

    /// Gives each game a row for each of these numbers of players.
    #[must_use]
    pub fn players(self, players: impl IntoIterator<Item = usize>) -> Self {
        Self { players: players.into_iter().collect(), ..self }
    }

    /// Sets the number of decimal places.
    #[must_use]
    pub fn places(self, places: usize) -> Self {
        Self { places, ..self }
    }

    /// Sets the budget for the figures of each row.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// The rows, whose chains are built but not yet solved.
    ///
    /// # Errors
    /// Returns the errors of [`Game::length`] and [`Game::race`], and [`Error::Misuse`] if there is no row.
    pub fn rows(&self) -> Result<Vec<ComparisonRow>> {
        if self.games.is_empty() || self.players.is_empty() {
            return Err(Error::Misuse("a comparison needs a game and a number of players"));
        }
        let mut rows = Vec::new();
        for game in &self.games {
            let length = game.length()?.with_budget(&self.budget);
            for &players in &self.players {
                let race = game.race(players)?.with_budget(&self.budget);
                rows.push(ComparisonRow {
                    game: game.clone(),
                    players,
                    length: length.clone(),
                    race,
                });
            }
        }
        Ok(rows)
    }

    /// Computes the comparison and writes it out. HTML includes the [`pictures`](Self::pictures).
    ///
    /// # Errors
    /// Returns the errors of [`rows`](Self::rows), and [`Error::Misuse`] for the formats that describe one model only,
    /// which are [`Format::Prism`] and [`Format::Certificate`].
    pub fn render(&self, format: Format) -> Result<String> {
        let write = format.writer().ok_or(Error::Misuse(
            "the formats prism and certificate describe one game, so a comparison has neither",
        ))?;
        check_places(self.places)?;
        let rows = self.rows()?;
        let mut request = Request::new(Subject::Game(rows[0].game.clone()), &self.budget);
        request.places = self.places;
        let mut recorder = Recorder::new(&request, format.audience(), Extent::Full);
        let figures = rows.iter().enumerate().map(|(index, row)| record(index, row, &mut recorder));
        let figures = figures.collect::<Result<Vec<Figures>>>()?;

        let mut document =
            Document { title: "A comparison of games".into(), ..Document::default() };
        for (name, picture) in
            if format == Format::Html { draw(&rows, &self.budget)? } else { Vec::new() }
        {
            match picture {
                Ok(svg) => document.pictures.push(svg),
                Err(refusal) => recorder.refuse(&format!("pictures/{name}"), refusal)?,
            }
        }
        // People are shown no fractions, so none are computed for them.
        if !recorder.is_for_people() {
            recorder.seek_fractions(false)?;
        }
        let means: Vec<Value> = figures.iter().map(|row| row.mean.clone()).collect();
        let races = figures.iter().filter(|row| row.wins.len() > 1);
        let firsts: Vec<Value> = races.map(|row| row.wins[0].clone()).collect();
        document.headline.extend(recorder.quote(|| {
            Ok(format!(
                "The mean number of turns for one player alone {}.",
                range(&means, |mean| mean.rounded(1))?
            ))
        })?);
        document.headline.extend(recorder.quote(|| {
            Ok(format!(
                "The first player's probability of winning {}.",
                range(&firsts, Quote::percent)?
            ))
        })?);
        document.tables =
            vec![games_table(&rows), results_table(&rows, &figures, recorder.is_for_people())];
        document
            .values
            .push(("rows".into(), Node::List(rows.iter().zip(figures).map(node).collect())));
        document.add_provenance(&recorder);
        Ok(write(&document))
    }

    /// Plots of when the game ends, each as a name and an SVG image, with a curve for each row.
    ///
    /// `pmf` has the probability that the game ends in each round, and `cdf` the probability that it is over by then. A
    /// plot has up to six curves, and further rows go into `pmf-2`, `cdf-2` and so on.
    ///
    /// # Errors
    /// Returns the errors of [`rows`](Self::rows). A plot that exceeds a limit has that error in place of its image.
    pub fn pictures(&self) -> Result<Vec<(String, Result<String>)>> {
        draw(&self.rows()?, &self.budget)
    }
}

fn record(index: usize, row: &ComparisonRow, out: &mut Recorder) -> Result<Figures> {
    let mut value = |key: String, worth: Work, figure: Result<Figure>| {
        out.figure(format!("rows/{index}/{key}").as_str(), worth, figure)
    };
    let mean = value("mean".into(), ONE_SECOND, row.length.mean())?;
    // The mean of the race comes first, because its pass also yields the win probabilities.
    let turns = value("turns".into(), ONE_SECOND, row.race.turns().mean())?;
    out.begin_group(ONE_SECOND);
    let wins = out.members(&format!("rows/{index}/wins"), &row.race.wins())?;
    Ok(Figures { mean, turns, wins })
}

fn node((row, figures): (&ComparisonRow, Figures)) -> Node {
    Node::map([
        ("name", Node::data(&row.game.name())),
        ("end", Node::data(&row.game.rules().end().to_string())),
        ("players", Node::data(&row.players)),
        ("mean", figures.mean.into()),
        ("wins", Node::list(figures.wins)),
        ("turns", figures.turns.into()),
        ("game", Node::data(&row.game)),
    ])
}

/// The board and the rules of each distinct game, under the number of its first row.
fn games_table(rows: &[ComparisonRow]) -> Table {
    let mut table = Table::new("The games", "rows", ["board and rules"]);
    let mut first = 1;
    for alike in rows.chunk_by(|a, b| a.game == b.game && a.game.name() == b.game.name()) {
        let last = first + alike.len() - 1;
        let numbers = if first == last { first.to_string() } else { format!("{first} to {last}") };
        let game = &alike[0].game;
        let board = game.board().to_string().replace('\n', "; ");
        table.push(numbers, [Cell::words(format!("{}; {board}", game.rules()))]);
        first = last + 1;
    }
    table
}

fn results_table(rows: &[ComparisonRow], figures: &[Figures], is_compact: bool) -> Table {
    let most_players = rows.iter().map(|row| row.players).max().unwrap_or(0);
    let mut headings: Vec<Label> = vec!["mean turns alone".into(), "mean turns of all".into()];
    headings.extend((1..=most_players).map(|player| format!("player {player} wins").into()));
    let mut table = Table { is_compact, ..Table::new("Comparison", "game", headings) };
    if is_compact {
        table = table.with_subtitle("every digit is certified");
    }
    for ((number, row), Figures { mean, turns, wins }) in (1..).zip(rows).zip(figures) {
        let cells = [mean, turns].into_iter().chain(wins).cloned().map(Cell::from);
        table.push(row.label(number), cells);
    }
    table
}

fn draw(rows: &[ComparisonRow], budget: &Budget) -> Result<Vec<(String, Result<String>)>> {
    const PLOTS: [(&str, &str); 2] = [
        ("pmf", "Probability that the game ends in each round"),
        ("cdf", "Probability that the game is over by each round"),
    ];
    let mut pictures = Vec::new();
    for (part, group) in rows.chunks(MOST_LINES).enumerate() {
        let numbered = || (part * MOST_LINES + 1..).zip(group);
        let subject = numbered().map(|(number, row)| row.label(number)).collect::<Vec<String>>();
        let caption = Caption { subject: subject.join("; "), unit: "turn", command: None };
        let curves = match curves(group, budget) {
            Err(error) if !error.is_refusal() => return Err(error),
            curves => curves,
        };
        for (plot, (name, heading)) in PLOTS.into_iter().enumerate() {
            let labels = Labels {
                heading,
                remark: "rows as numbered above",
                across: "round",
                upward: "probability",
            };
            let svg = curves.as_ref().map_err(Clone::clone).map(|curves| {
                let line =
                    |(label, curve): (&String, &[Curve; 2])| (label.clone(), curve[plot].clone());
                lines::by_step(
                    &caption,
                    &labels,
                    &subject.iter().zip(curves).map(line).collect::<Vec<Line>>(),
                )
            });
            let suffix = if part == 0 { String::new() } else { format!("-{}", part + 1) };
            pictures.push((format!("{name}{suffix}"), svg));
        }
    }
    Ok(pictures)
}

type Curve = Vec<(f64, f64)>;

/// The pmf and the cdf of each row's number of rounds, up to a round by which nearly all of their games are over.
fn curves(rows: &[ComparisonRow], budget: &Budget) -> Result<Vec<[Curve; 2]>> {
    let nearly_all = Fraction::new(39, 40)?;
    let mut last = 1;
    for row in rows {
        last = last.max(row.race.rounds().quantile(&nearly_all)?.unwrap_or(Request::DEFAULT_TURNS));
    }
    let mut curves = Vec::new();
    for row in rows {
        let meter = Meter::new(budget, "the plots");
        let mut curve: [Curve; 2] = Default::default();
        let mut total = 0.0;
        for (round, figure) in row.race.rounds().pmf_through(last)?.iter().enumerate() {
            let probability = figure.approximation(&meter)?;
            total += probability;
            curve[0].push((round as f64, probability));
            curve[1].push((round as f64, total));
        }
        curves.push(curve);
    }
    Ok(curves)
}
