//! Computes a report, and writes it in a format.

use super::builder::Report;
use super::certificate::{self, Certificate};
use super::command;
use super::document::Document;
use super::formats;
use super::plan::{Picture, Plan, Studied};
use super::prism;
use super::recorder::{Audience, Extent, Recorder};
use super::request::{DecisionProblem, Request, Subject};
use super::sections::{self, Section, needs_p};
use super::setting::Setting;
use super::study::{ChainStudy, Coverage, GameStudy};
use crate::chain::{Choices, Family, Quantity};
use crate::error::{Error, Result};
use crate::game::BiasedGame;
use crate::named::named;
use crate::number::{Fraction, check_places};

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
    /// Plain text that fills about two screens of a terminal, unless the report is [`full`](Report::full).
    Text,
    /// JSON, with every fraction that is known. The manual lists [its keys](crate::manual::json).
    Json,
    /// GitHub's Markdown.
    Markdown,
    /// A whole LaTeX document.
    Latex,
    /// CSV, with one row for each figure.
    Csv,
    /// One self-contained HTML page, with pictures.
    Html,
    /// The chain itself in the PRISM language, for Storm or PRISM to check. It contains no results.
    Prism,
    /// The JSON of a [`Certificate`], with which a reader can verify the results.
    Certificate,
}

named!(Format, "format", "text, json, markdown, latex, csv, html, prism or certificate", Text "text", Json "json", Markdown "markdown", Latex "latex", Csv "csv", Html "html", Prism "prism", Certificate "certificate");

impl Format {
    pub(super) fn audience(self) -> Audience {
        match self {
            Self::Json | Self::Certificate => Audience::Programs,
            Self::Csv => Audience::Spreadsheets,
            Self::Text | Self::Markdown | Self::Latex | Self::Html | Self::Prism => {
                Audience::People
            }
        }
    }

    /// The function that writes a document in this format, unless the format holds something else.
    pub(super) fn writer(self) -> Option<fn(&Document) -> String> {
        Some(match self {
            Self::Text => formats::text,
            Self::Json => formats::json,
            Self::Markdown => formats::markdown,
            Self::Latex => formats::latex,
            Self::Csv => formats::csv,
            Self::Html => formats::html,
            Self::Prism | Self::Certificate => return None,
        })
    }
}

/// What the caller wants from a report: a whole document, only its opening sentences, or only its pictures.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Document(Format),
    Sentences,
    Pictures,
}

impl Output {
    fn has_pictures(self) -> bool {
        matches!(self, Self::Pictures | Self::Document(Format::Html))
    }
}

/// # Results
impl Report {
    /// Computes the report and writes it out.
    ///
    /// # Errors
    /// Returns an error for a setting that the sections cannot honour, such as a square past the goal or a
    /// match of three players, and for a cancellation. Under [`exact`](Self::exact) it also returns
    /// [`Error::TooCostly`](crate::Error::TooCostly).
    pub fn render(&self, format: Format) -> Result<String> {
        match format.writer() {
            Some(write) => Ok(write(&self.compute(Output::Document(format))?.0)),
            None if format == Format::Prism => self.export(),
            None => Ok(self.certificate()?.json().to_owned()),
        }
    }

    /// A certificate for the figures of the chosen sections, as far as its checker covers them.
    ///
    /// This costs a few linear solves more than the report. A figure is claimed as a fraction where that is cheap, and
    /// otherwise as a decimal.
    ///
    /// # Errors
    /// Returns the errors of [`render`](Self::render). It is also an error if no figure can be covered, as for
    /// probabilities that depend on `p`.
    pub fn certificate(&self) -> Result<Certificate> {
        if let Some(report) = self.with_policy()? {
            return report.certificate();
        }
        let request = &self.request;
        if matches!(request.subject, Subject::BiasedGame(_) | Subject::Family(_)) {
            return Err(needs_p());
        }
        let chosen = self.sections()?;
        let (covered, others): (Vec<Section>, Vec<Section>) =
            chosen.into_iter().partition(|&section| certificate::covers(section, request));
        let decimals = self.clone().only(covered).exact(false).fractions(false);
        let (document, _) = decimals.compute(Output::Document(Format::Json))?;
        let uncovered = others.iter().map(Section::to_string).collect();
        Certificate::of(&self.pooled()?, &document, uncovered)
    }

    /// The sections that the full report has, in order. Pass them to [`only`](Self::only) with others, to add those.
    ///
    /// For a Markov decision process, this finds the optimal policy, since most sections need one.
    ///
    /// # Errors
    /// Returns an error if a named section does not apply, or cannot honour the report's settings.
    pub fn sections(&self) -> Result<Vec<Section>> {
        if let Some(report) = self.with_policy()? {
            return report.sections();
        }
        match self.request.subject {
            Subject::Game(_) => self.chosen::<GameStudy>(),
            Subject::Chain(_) => self.chosen::<ChainStudy>(),
            Subject::Decisions(_) => self.chosen::<Choices<String, String>>(),
            Subject::BiasedGame(_) => self.chosen::<BiasedGame>(),
            Subject::Family(_) => self.chosen::<Family<String>>(),
        }
    }

    fn chosen<S: Studied>(&self) -> Result<Vec<Section>> {
        Ok(Plan::<S>::new(&self.request, self.only.as_deref(), Extent::Full)?.chosen())
    }

    /// The sentences that open the report in text, Markdown, LaTeX and HTML. This is quick, since it computes no exact
    /// fractions unless the report is [`exact`](Self::exact).
    ///
    /// # Errors
    /// Returns the errors of [`render`](Self::render).
    pub fn sentences(&self) -> Result<Vec<String>> {
        Ok(self.clone().fractions(false).compute(Output::Sentences)?.0.headline)
    }

    /// The pictures of the chosen sections, each as a name and an SVG image that stands alone.
    ///
    /// A game has `board`, `strategy`, `seats`, `pairs`, `rounds`, `pmf`, `cdf`, `turns-needed` and `visits`, and also
    /// `states` if the section `matrices` is chosen. A chain has `states` if it is small, and `trace`. It also has
    /// `pmf` and `cdf`, or `long-run` if it is never absorbed. A parametric game has `formula` and `first-seat`, and a
    /// parametric chain has `formula` and `ends`.
    ///
    /// # Errors
    /// Returns the errors of [`render`](Self::render). A picture that exceeds a limit has that error in place of its
    /// image.
    pub fn pictures(&self) -> Result<Vec<(&'static str, Result<String>)>> {
        if self.request.problem.is_some() && self.request.horizon.is_some() {
            return Err(Error::Incompatible("pictures, which show one fixed policy,", "a horizon"));
        }
        Ok(self.compute(Output::Pictures)?.1)
    }

    /// A sentence for each setting that has no effect on the report in this format, or that is likely to be
    /// a mistake. The command prints these on standard error. Nothing is solved for them.
    ///
    /// # Errors
    /// Returns an error if the sections do not fit the subject or its settings.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Format, Game, Report, Rules, Section};
    ///
    /// let game = Game::new(Board::family(), Rules::new(EndRule::Stay))?;
    /// let notes = Report::of_game(&game).only([Section::Length]).turns(5).notes(Format::Text)?;
    /// assert!(notes[0].starts_with("--turns has no effect here"));
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn notes(&self, format: Format) -> Result<Vec<String>> {
        let mut notes = match self.request.subject {
            Subject::Game(_) => self.unused::<GameStudy>(format),
            Subject::BiasedGame(_) => self.unused::<BiasedGame>(format),
            Subject::Chain(_) => self.unused::<ChainStudy>(format),
            Subject::Family(_) => self.unused::<Family<String>>(format),
            Subject::Decisions(_) if self.request.horizon.is_none() => {
                self.unused::<ChainStudy>(format)
            }
            Subject::Decisions(_) => self.unused::<Choices<String, String>>(format),
        }?;
        notes.extend(sections::idle_holds(&self.request));
        if self.request.discount.as_ref().is_some_and(|rate| rate * 2 > Fraction::from(1)) {
            notes.push(
                "--discount is a rate, not a factor, and this one is over 50%; 3% is 0.03".into(),
            );
        }
        Ok(notes)
    }

    fn unused<S: Studied>(&self, format: Format) -> Result<Vec<String>> {
        let plan = Plan::<S>::new(
            &self.request,
            self.only.as_deref(),
            self.extent(Output::Document(format)),
        )?;
        let is_used = |setting: Setting| match format {
            Format::Prism => prism::READS.contains(&setting),
            Format::Html => plan.reads(setting) || plan.draws(setting),
            _ => plan.reads(setting),
        };
        let mut notes = Vec::new();
        for (flag, _) in self.given_flags() {
            let setting = Setting::of_flag(flag.name, &self.request);
            notes.extend(
                setting
                    .filter(|&setting| !is_used(setting))
                    .map(|setting| plan.unused(flag.name, setting)),
            );
        }
        Ok(notes)
    }

    fn extent(&self, output: Output) -> Extent {
        match output {
            _ if self.only.is_some() => Extent::Named,
            Output::Document(Format::Text) if !self.request.full => Extent::Brief,
            Output::Sentences => Extent::Brief,
            _ => Extent::Full,
        }
    }

    fn command(&self, output: &str) -> Option<String> {
        command::of(&self.request, self.given_flags(), output)
    }

    /// A copy of the request for one rendering, in which all figures share one budget.
    fn pooled(&self) -> Result<Request> {
        check_places(self.request.places)?;
        Ok(Request { budget: self.request.budget.about(0).pooled(), ..self.request.clone() })
    }

    /// For a decision process whose sections need its optimal policy, the same report with that policy found.
    ///
    /// Unless sections were named, the report goes on without a policy if none is within the budget, or if an optimal
    /// total reward or the greatest number of steps is infinite.
    fn with_policy(&self) -> Result<Option<Self>> {
        let request = &self.request;
        let Some(problem) = &request.problem else { return Ok(None) };
        let needs_policy = |section: &Section| !matches!(section, Section::Game | Section::Optimum);
        let is_needed = request.horizon.is_none()
            && self.only.as_ref().is_none_or(|only| only.iter().any(needs_policy));
        if !is_needed || request.policy.is_some() || problem.missing_policy.is_some() {
            return Ok(None);
        }
        match self.under_policy() {
            Err(error) if self.only.is_none() && self.can_go_on_after(&error) => {
                let mut report = self.clone();
                report.request.problem =
                    Some(DecisionProblem { missing_policy: Some(error), ..problem.clone() });
                Ok(Some(report))
            }
            report => report.map(Some),
        }
    }

    fn can_go_on_after(&self, error: &Error) -> bool {
        match error {
            Error::InfiniteOptimum { .. } => true,
            Error::NoStrategy { .. } => {
                matches!(self.request.quantity(), Some(Quantity::Reward(_)))
            }
            _ => error.is_refusal(),
        }
    }

    /// The report on the chain that follows the optimal policy of a decision process.
    fn under_policy(&self) -> Result<Self> {
        let optimum = self.request.optimum()?;
        let best = optimum.policy()?.with_chosen_ends(optimum.terms.is_target.is_some());
        let mut report = self.clone();
        let request = &mut report.request;
        let own_rewards = request.problem.iter().flat_map(|problem| &problem.rewards);
        request.rewards.splice(
            0..0,
            own_rewards.map(|(name, earnings)| (name.clone(), best.earning(earnings))),
        );
        request.policy =
            Some(best.choices().map(|(state, action)| (state.clone(), action.clone())).collect());
        request.subject = Subject::Chain(best.chain().clone());
        Ok(report)
    }

    fn export(&self) -> Result<String> {
        let request = &self.pooled()?;
        let command = self.command("--format prism");
        match &request.subject {
            Subject::Game(game) => prism::of_game(
                &GameStudy::new(game, request, Coverage::FirstPlayer)?,
                request,
                command.as_deref(),
            ),
            Subject::Chain(chain) => Ok(prism::of_chain(chain, request, command.as_deref())),
            Subject::Decisions(_) => self.under_policy()?.export(),
            Subject::BiasedGame(_) | Subject::Family(_) => Err(needs_p()),
        }
    }

    fn compute(&self, output: Output) -> Result<(Document, Vec<Picture>)> {
        if let Some(report) = self.with_policy()? {
            return report.compute(output);
        }
        let request = &self.pooled()?;
        let only = self.only.as_deref();
        let extent = self.extent(output);
        let budget = &request.budget;
        match &request.subject {
            Subject::Game(game) => {
                let plan = Plan::new(request, only, extent)?;
                let coverage = if output.has_pictures() && plan.draws(Setting::Meet) {
                    Coverage::Pairs
                } else if plan.reads(Setting::Players) {
                    Coverage::AllPlayers
                } else {
                    Coverage::FirstPlayer
                };
                self.run(&plan, &GameStudy::new(game, request, coverage)?, request, output)
            }
            Subject::BiasedGame(game) => self.run(
                &Plan::new(request, only, extent)?,
                &game.clone().with_budget(budget),
                request,
                output,
            ),
            Subject::Chain(chain) => self.run(
                &Plan::new(request, only, extent)?,
                &ChainStudy::new(chain, request),
                request,
                output,
            ),
            Subject::Decisions(process) => {
                self.run(&Plan::new(request, only, extent)?, process, request, output)
            }
            Subject::Family(family) => self.run(
                &Plan::new(request, only, extent)?,
                &family.clone().with_budget(budget),
                request,
                output,
            ),
        }
    }

    /// The budget goes first to the decimals, then to the pictures, and last to the fractions.
    fn run<S: Studied>(
        &self,
        plan: &Plan<S>,
        subject: &S,
        request: &Request,
        output: Output,
    ) -> Result<(Document, Vec<Picture>)> {
        let title = sections::title(request);
        let draw = || plan.pictures(subject, &title, self.command("--pictures ."));
        let format = match output {
            Output::Pictures => return Ok((Document::default(), draw()?)),
            Output::Sentences => None,
            Output::Document(format) => Some(format),
        };
        let audience = format.map_or(Audience::People, Format::audience);
        let mut recorder = Recorder::new(request, audience, self.extent(output));
        let sections = plan.findings(subject, &mut recorder)?;
        let mut pictures = Vec::new();
        for (name, picture) in if output.has_pictures() { draw()? } else { Vec::new() } {
            match picture {
                Ok(svg) => pictures.push(svg),
                Err(refusal) => recorder.refuse(&format!("pictures/{name}"), refusal)?,
            }
        }
        recorder.seek_fractions(self.only.is_some())?;

        let command = format.and_then(|format| self.command(&format!("--format {format}")));
        let mut document = Document {
            title,
            pictures,
            command,
            has_whole_fractions: request.exact,
            ..Document::default()
        };
        document.add_sections(sections, plan.left_out.clone(), &recorder);
        document.add_provenance(&recorder);
        Ok((document, Vec::new()))
    }
}
