//! Results as documents, pictures and models for other tools.

mod command;
mod document;
mod pictures;
mod prism;
mod render;
mod request;
mod sections;
mod study;

use std::fmt::Display;

use crate::chain::Chain;
use crate::contest::MatchRules;
use crate::error::Result;
use crate::game::Game;
use crate::named::named;
use crate::work::Budget;
pub use request::Section;
use request::{Request, Subject};
use study::Study;

/// A form that a [`Report`] can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns for a terminal.
    Text,
    /// The keys of `docs/formats.md`, with every fraction that is known.
    Json,
    /// GitHub's Markdown.
    Markdown,
    /// A whole LaTeX document.
    Latex,
    /// One row for each figure.
    Csv,
    /// One self-contained page, with pictures.
    Html,
    /// No results: the chain in the PRISM language, for Storm or PRISM to check.
    Prism,
}

named!(Format, "format", "text, json, markdown, latex, csv, html or prism", Text "text", Json "json", Markdown "markdown", Latex "latex", Csv "csv", Html "html", Prism "prism");

/// A write-up of a game or a chain that carries what a reader needs to trust it: the board, the
/// rules, the crate's version, the command that reproduces it, and whether each figure is exact,
/// certified or simulated.
///
/// Nothing is computed until it is rendered. A field that is past the work limit is left empty,
/// with a note, and the rest still prints.
///
/// ```
/// use ladderchain::{Board, EndRule, Format, Game, Report, Rules, Section};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Bounce))?;
/// let page = Report::of_game(&game).only([Section::Race]).players(4).render(Format::Markdown)?;
/// assert!(page.contains("0.253054335178"));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Report(Request);

impl Report {
    /// A report on a game: two players, 12 places, and the distribution to turn 100, until these are changed.
    pub fn of_game(game: &Game) -> Self {
        Self(Request::new(Subject::Game(game.clone())))
    }

    /// A report on a chain. The settings for players, matches and simulation do not apply.
    pub fn of_chain<S: Display>(chain: &Chain<S>) -> Self {
        Self(Request::new(Subject::Chain(chain.renamed(S::to_string))))
    }

    /// Seats so many players, all on the start.
    #[must_use]
    pub fn players(self, players: usize) -> Self {
        Self(Request { players, squares: Vec::new(), ..self.0 })
    }

    /// Seats a player on each of these squares. One-player sections use the first.
    #[must_use]
    pub fn squares(self, squares: &[u32]) -> Self {
        Self(Request { players: squares.len(), squares: squares.to_vec(), ..self.0 })
    }

    /// Adds the `match` section.
    #[must_use]
    pub fn with_match(self, rules: MatchRules) -> Self {
        Self(Request { contest: Some(rules), ..self.0 })
    }

    /// Adds the `simulation` section.
    #[must_use]
    pub fn with_simulation(self, games: u64, seed: u64) -> Self {
        Self(Request { simulation: Some((games, seed)), ..self.0 })
    }

    /// Lists the distribution up to this turn.
    #[must_use]
    pub fn turns(self, turns: u64) -> Self {
        Self(Request { turns, ..self.0 })
    }

    /// Prints decimals to so many places.
    #[must_use]
    pub fn places(self, places: usize) -> Self {
        Self(Request { digits: places, ..self.0 })
    }

    /// Sets whether every fraction is found and printed whole, even one that takes over a second.
    /// A field past the work limit is then an error.
    #[must_use]
    pub fn exact(self, exact: bool) -> Self {
        Self(Request { exact, ..self.0 })
    }

    /// Computes nothing but these sections, beside the statement of the game.
    #[must_use]
    pub fn only(self, sections: impl IntoIterator<Item = Section>) -> Self {
        Self(Request { only: Some(sections.into_iter().collect()), ..self.0 })
    }

    /// Names the file for the reproducing command, which needs one for a chain or a board of over 60 jumps.
    #[must_use]
    pub fn source(self, file: impl Into<String>) -> Self {
        Self(Request { source: Some(file.into()), ..self.0 })
    }

    /// Sets the work limit of each field, and the progress callback.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self(Request { budget: budget.clone(), ..self.0 })
    }

    /// Computes the report and writes it out.
    ///
    /// # Errors
    /// A setting that the game cannot take, such as a square past the goal or a match of three;
    /// [`Error::Cancelled`](crate::Error::Cancelled); and under [`exact`](Self::exact),
    /// [`Error::TooCostly`](crate::Error::TooCostly).
    pub fn render(&self, format: Format) -> Result<String> {
        let (request, study) = (&self.0, Study::new(&self.0)?);
        let command = command::of(request, &format!("--format {format}"));
        let compute = || sections::compute(&study, command.clone(), format == Format::Json);
        Ok(match format {
            Format::Prism => prism::export(request, &command)?,
            Format::Json => render::json(compute()?),
            Format::Text => render::text(&compute()?),
            Format::Markdown => render::markdown(&compute()?),
            Format::Latex => render::latex(&compute()?),
            Format::Csv => render::csv(&compute()?),
            Format::Html => {
                let mut document = compute()?;
                let pictures = pictures::draw(&study, &mut document.notes)?;
                render::html(&document, &pictures)
            }
        })
    }

    /// The pictures of the chosen sections, each as a name and an SVG image that stands alone:
    /// `board`, `turns-needed`, `visits`, `pmf`, `cdf`, `seats` and `pairs`.
    ///
    /// # Errors
    /// As [`render`](Self::render). A picture past the work limit is left out, as a field is.
    pub fn pictures(&self) -> Result<Vec<(&'static str, String)>> {
        pictures::draw(&Study::new(&self.0)?, &mut Vec::new())
    }
}
