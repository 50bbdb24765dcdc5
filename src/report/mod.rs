//! Results as documents, pictures and models for other tools.
//!
//! A `request` is turned into typed `findings`. The `formats` show those as JSON, or by way of
//! `tables`; the `pictures` show them as SVG.

mod command;
mod escape;
mod findings;
mod formats;
mod pictures;
mod request;
mod tables;

pub use request::Section;

use std::fmt::Debug;
use std::hash::Hash;

use crate::budget::Budget;
use crate::chain::{BestPlay, Chain, Family, Rewards, name_of};
use crate::error::Result;
use crate::game::{BiasedGame, Game, MatchRules};
use crate::named::named;
use crate::number::Fraction;
use crate::read::{ChainFile, GameFile, Remark};
use findings::{Audience, Digits, Purpose, Study, charts};
use request::{Biased, Request, Sample, Subject};
use tables::Document;

/// A form that a [`Report`] can take.
///
/// ```
/// # use ladderchain::*;
/// // From every square, one face in six wins.
/// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
/// assert!(Report::of_game(&game).render(Format::Json)?.contains(r#""exact": "6/11""#));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// About two screens of a terminal, unless it is [`full`](Report::full).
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

/// A write-up of a game or a chain. It opens with the answer in words, and carries what a reader needs to trust it: the board, the
/// rules, the crate's version, the command that reproduces it, and whether each figure is exact,
/// certified or simulated.
/// Nothing is computed until it is rendered. The whole report has one [`Budget`]. That goes first to
/// the figures of the opening sentences, then to the other digits, and last to fractions. A figure
/// that does not fit is left out, the report says which limit would allow it, and the rest still prints.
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
pub struct Report {
    request: Request,
}

impl Report {
    /// A report on a game: two players, 12 places, and the distribution to turn 100, until these are changed.
    pub fn of_game(game: &Game) -> Self {
        Self { request: Request::new(Subject::Game(game.clone()), game.budget().clone()) }
    }

    /// A report on a game for every `p`, which is its formula.
    pub fn of_biased_game(game: &BiasedGame) -> Self {
        let report = Self::of_game(&game.support);
        Self { request: Request { biased: Some(Biased::Game(game.clone())), ..report.request } }
    }

    /// The same for a chain.
    ///
    /// # Errors
    /// Only those of the family's budget.
    pub fn of_family<S: Clone + Eq + Hash + Debug>(family: &Family<S>) -> Result<Self> {
        let report = Self::of_markov_chain(&family.at(&Fraction::new(1, 2)?)?);
        let named = Family::from_parts(
            family.states().iter().map(name_of).collect(),
            (*family.chain).clone(),
        );
        Ok(Self { request: Request { biased: Some(Biased::Chain(named)), ..report.request } })
    }

    /// A report on a game from a file, with its remarks. It opens by saying which defaults were taken.
    ///
    /// # Errors
    /// Those of [`GameFile::game`].
    pub fn of_game_file(file: &GameFile) -> Result<Self> {
        let report = match file.biased_game()? {
            Some(game) => Self::of_biased_game(&game),
            None => Self::of_game(&file.clone().game()?),
        }
        .remarks(&file.remarks());
        let (is_goal_assumed, is_end_assumed) = file.defaults();
        Ok(Self { request: Request { is_goal_assumed, is_end_assumed, ..report.request } })
    }

    /// A report on a chain, whose states are named by their `Debug` text, with no quotes around a
    /// string. It has a race only if its [`players`](Self::players) are set, and no match.
    #[doc(alias = "of_chain")]
    pub fn of_markov_chain<S: Debug>(chain: &Chain<S>) -> Self {
        Self::of_named_chain(chain.renamed(name_of))
    }

    /// A report on the chain of a best play, with its strategy.
    pub fn of_best_play<S: Debug, A: Debug>(best: &BestPlay<S, A>) -> Self {
        let mut report = Self::of_markov_chain(best.chain());
        report.request.choices =
            Some(best.choices().map(|(state, action)| (name_of(state), name_of(action))).collect());
        report.request.origin.settings.aim = best.aim;
        report
    }

    fn of_named_chain(chain: Chain<String>) -> Self {
        let budget = chain.budget().clone();
        Self { request: Request::new(Subject::Chain(chain), budget) }
    }

    /// A report on a chain from a file, with its remarks, and with the reader's settings in its command.
    pub fn of_chain_file(file: &ChainFile) -> Self {
        let report = Self::of_named_chain(file.chain().clone()).remarks(file.remarks());
        Self {
            request: Request {
                origin: file.origin.clone(),
                biased: file.family().cloned().map(Biased::Chain),
                choices: file.origin.settings.aim.map(|_| file.choices().to_vec()),
                rewards: file.rewards().to_vec(),
                ..report.request
            },
        }
    }

    /// Seats so many players, all on the start.
    #[must_use]
    pub fn players(self, players: usize) -> Self {
        Self {
            request: Request { players, has_players: true, squares: Vec::new(), ..self.request },
        }
    }

    /// Seats a player on each of these squares. One-player sections use the first.
    #[must_use]
    pub fn squares(self, squares: &[u32]) -> Self {
        Self {
            request: Request { players: squares.len(), squares: squares.to_vec(), ..self.request },
        }
    }

    /// Adds the `match` section.
    #[must_use]
    pub fn with_match(self, rules: MatchRules) -> Self {
        Self { request: Request { match_rules: Some(rules), ..self.request } }
    }

    /// Adds the `simulation` section.
    #[must_use]
    pub fn with_simulation(self, games: u64, seed: u64) -> Self {
        Self { request: Request { sample: Some(Sample { games, seed }), ..self.request } }
    }

    /// Lists the distribution up to this turn.
    #[must_use]
    pub fn turns(self, turns: u64) -> Self {
        Self { request: Request { turns: Some(turns), ..self.request } }
    }

    /// Adds some rewards of the chain to the `rewards` section.
    pub fn with_rewards(mut self, name: impl Into<String>, rewards: &Rewards) -> Self {
        self.request.rewards.push((name.into(), rewards.clone()));
        self.request.has_own_rewards = true;
        self
    }

    /// Counts every reward over so many steps, and gives the `starts` their chances of each end by then.
    pub fn horizon(self, steps: u64) -> Self {
        Self { request: Request { horizon: Some(steps), ..self.request } }
    }

    /// Discounts every reward at this rate for each step.
    pub fn discount(self, rate: Fraction) -> Self {
        Self { request: Request { discount: Some(rate), ..self.request } }
    }

    /// Prints decimals to so many places.
    #[must_use]
    pub fn places(self, places: usize) -> Self {
        Self { request: Request { places, ..self.request } }
    }

    /// Sets whether every fraction is found and printed whole, even one that takes over a second.
    /// A field past the work limit is then an error.
    #[must_use]
    pub fn exact(self, exact: bool) -> Self {
        Self { request: Request { exact, ..self.request } }
    }

    /// Sets whether fractions are sought beside the proved digits. By default they are.
    #[must_use]
    pub fn fractions(self, fractions: bool) -> Self {
        Self { request: Request { fractions, ..self.request } }
    }

    /// Sets whether [`Format::Text`] has its long tables, as every other format does. By default it
    /// leaves them out, unless sections are named with [`only`](Self::only).
    #[must_use]
    pub fn full(self, full: bool) -> Self {
        Self { request: Request { full, ..self.request } }
    }

    /// Computes nothing but these sections, beside the statement of the game.
    #[must_use]
    pub fn only(self, sections: impl IntoIterator<Item = Section>) -> Self {
        Self { request: Request { only: Some(sections.into_iter().collect()), ..self.request } }
    }

    /// Names the file for the reproducing command, which needs one for a chain or a board of over 60 jumps.
    /// With no file, such a report has no command.
    #[must_use]
    pub fn source(self, file: impl Into<String>) -> Self {
        Self { request: Request { source: Some(file.into()), ..self.request } }
    }

    /// States in the report what was skipped, assumed or rescaled when its file was read.
    #[must_use]
    pub fn remarks(self, remarks: &[Remark]) -> Self {
        Self { request: Request { remarks: remarks.to_vec(), ..self.request } }
    }

    /// Sets the budget of the whole report.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { request: Request { budget: budget.clone(), ..self.request } }
    }

    /// Computes the report and writes it out.
    ///
    /// # Errors
    /// A setting that the game cannot take, such as a square past the goal or a match of three;
    /// [`Error::Cancelled`](crate::Error::Cancelled); and under [`exact`](Self::exact),
    /// [`Error::TooCostly`](crate::Error::TooCostly).
    pub fn render(&self, format: Format) -> Result<String> {
        let is_brief = format == Format::Text && !self.request.full && self.request.only.is_none();
        let request = &self.request.pooled(is_brief);
        let purpose = match format {
            Format::Prism if request.biased.is_some() => return Err(Request::needs_p()),
            Format::Prism => Purpose::Export,
            Format::Html => Purpose::FiguresAndPictures,
            Format::Text | Format::Json | Format::Markdown | Format::Latex | Format::Csv => {
                Purpose::Figures
            }
        };
        let study = Study::new(request, purpose)?;
        let command = command::of(request, &format!("--format {format}"));
        let command = command.as_deref();
        let findings = |audience: Audience| Digits::of(&study, audience)?.with_fractions();
        let document = |audience: Audience| -> Result<Document> {
            Ok(Document::new(request, command, findings(audience)?))
        };

        Ok(match format {
            Format::Json => formats::json(request, command, &findings(Audience::Programs)?),
            Format::Text => formats::text(&document(Audience::People)?),
            Format::Markdown => formats::markdown(&document(Audience::People)?),
            Format::Latex => formats::latex(&document(Audience::People)?),
            Format::Csv => formats::csv(&document(Audience::Spreadsheets)?),
            Format::Html => {
                let digits = Digits::of(&study, Audience::People)?;
                let charts = charts::of(&study)?;
                let mut findings = digits.with_fractions()?;
                findings.notes.extend(charts.iter().filter_map(charts::Wanted::note));
                let pictures: Vec<String> = pictures::draw(request, charts)
                    .into_iter()
                    .filter_map(|(_, svg)| svg.ok())
                    .collect();
                formats::html(&Document::new(request, command, findings), &pictures)
            }
            Format::Prism => formats::prism(&study, command)?,
        })
    }

    /// The sentences with which every format for people opens. It is quick, since it seeks no fraction.
    ///
    /// # Errors
    /// As [`render`](Self::render).
    pub fn sentences(&self) -> Result<Vec<String>> {
        let request = &Request { fractions: false, ..self.request.pooled(true) };
        let findings = Digits::of(&Study::new(request, Purpose::Figures)?, Audience::People)?
            .with_fractions()?;
        Ok(Document::new(request, None, findings).headline)
    }

    /// The pictures of the chosen sections, each as a name and an SVG image that stands alone:
    /// `board`, `strategy`, `turns-needed`, `visits`, `pmf`, `cdf`, `seats`, `pairs` and `rounds`; for a chain, `states` if
    /// it is small, and `pmf` and `cdf`, or `long-run` if it never ends; `trace`, and `states` for
    /// the worked matrices, where those sections are named. A formula has `formula`, and `first-seat` or `ends`.
    ///
    /// # Errors
    /// As [`render`](Self::render). A picture that is past a limit has its refusal in place of its image.
    pub fn pictures(&self) -> Result<Vec<(&'static str, Result<String>)>> {
        let request = &self.request.pooled(false);
        let study = Study::new(request, Purpose::FiguresAndPictures)?;
        Ok(pictures::draw(request, charts::of(&study)?))
    }
}
