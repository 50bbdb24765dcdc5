//! Certificates: a problem, claims about it, and hints with which `examples/check_certificate.py` verifies the claims.
//!
//! The claims are the figures of the JSON report. Each `argument` of the checker needs some `hints`, and a figure
//! becomes a claim only if they could be found. `docs/certificates.md` describes the format.

mod argument;
mod hints;
mod optimality;
mod problem;
mod region;
mod tie;

use super::GENERATOR;
use super::document::Document;
use super::formats;
use super::request::Request;
use super::sections::Section;
use super::table::Cell;
use super::tree::{Map, Node};
use crate::budget::{Meter, Work};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::sorting::Arrange;
use argument::Argument;
use hints::{Hints, worth};
use optimality::Optimality;
use problem::Problem;
use region::Strength;

const FORMAT_VERSION: u32 = 1;

/// Whether the checker can verify some of what a section says.
pub fn covers(section: Section, request: &Request) -> bool {
    let has_choices = request.subject.game().is_some_and(|game| game.rules.has_choices());
    match section {
        Section::Game | Section::Optimum => true,
        Section::Strategy => has_choices,
        _ if has_choices => false,
        Section::Length | Section::Race | Section::Distribution => true,
        Section::Squares | Section::Rewards | Section::Classes => request.subject.game().is_none(),
        _ => false,
    }
}

/// A file with which a reader can verify the figures of a [`Report`](crate::Report) without trusting this crate.
///
/// [`Report::certificate`](crate::Report::certificate) writes it, and the Python program [`CHECKER`](Self::CHECKER)
/// verifies it. The manual describes [what it covers](crate::manual::certificates).
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Report, Rules, Section};
///
/// // From every square, one face in six wins.
/// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
/// let certificate = Report::of_game(&game).only([Section::Race]).certificate()?;
/// assert!(certificate.json().contains(r#""race/wins/0": "6/11""#));
/// assert!(certificate.uncovered().contains(&"race/tie".to_owned()));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    json: String,
    uncovered: Vec<String>,
}

impl Certificate {
    /// The source of the checker, which is one Python file that needs only the standard library.
    pub const CHECKER: &str = include_str!("../../../examples/check_certificate.py");

    /// The text of the file.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The sections and figures of the report that the certificate makes no claim about, as paths of the JSON report.
    pub fn uncovered(&self) -> &[String] {
        &self.uncovered
    }

    /// Certifies the figures of a JSON report. `uncovered` names what is already known to be left out.
    pub(super) fn of(
        request: &Request,
        report: &Document,
        mut uncovered: Vec<String>,
    ) -> Result<Self> {
        let problem = Problem::of(request)?;
        let mut figures = Vec::new();
        for (key, node) in &report.values {
            match (&key[..], node) {
                ("game" | "chain" | "remarks" | "about", _) => {}
                // The notes name the figures that exceeded a limit.
                ("notes", Node::Map(notes)) => {
                    uncovered.extend(notes.iter().map(|(path, _)| path.to_string()))
                }
                _ => collect(&mut vec![key.to_string()], node, &mut figures, &mut uncovered),
            }
        }
        let arguments: Vec<Option<Argument>> =
            figures.iter().map(|(keys, cell)| Argument::of(keys, cell, request)).collect();
        let mut hints = problem
            .as_ref()
            .map(|problem| Hints::new(problem, request, arguments.iter().flatten()));
        let mut optimality = None;

        let mut claims = Map::new();
        for ((keys, cell), argument) in figures.iter().zip(&arguments) {
            let strength = match (argument, &mut hints) {
                (Some(Argument::Optimality), _) => {
                    optimality = Optimality::of(request)?;
                    optimality.as_ref().map(|optimality| optimality.strength)
                }
                (Some(argument), Some(hints)) => hints.give(argument)?,
                _ => None,
            };
            match strength.map_or(Ok(None), |strength| claim(cell, strength, request))? {
                Some(text) => claims.push((keys.join("/").into(), Node::data(&text))),
                None if argument.is_some() => uncovered.push(keys.join("/")),
                None => uncovered.push(kind_of_figure(keys)),
            }
        }
        if claims.is_empty() {
            return Err(Error::Misuse(
                "a certificate can cover none of these figures; the manual lists those that it can",
            ));
        }
        uncovered.arrange_by(Ord::cmp);
        uncovered.dedup();

        let mut values = vec![
            ("certificate".into(), Node::data(&FORMAT_VERSION)),
            ("generator".into(), Node::data(GENERATOR)),
        ];
        let has_race = report.values.iter().any(|(key, _)| &key[..] == "race");
        values.extend(problem::statement(problem.as_ref(), request, has_race));
        let mut hints = hints.map_or_else(serde_json::Map::new, |hints| hints.found);
        if let Some(Optimality { process, hint, .. }) = optimality {
            values.extend(process.map(|process| ("decisions".into(), Node::compact(&process))));
            hints.insert("optimum".into(), hint);
        }
        values.push(("claims".into(), Node::Map(claims)));
        values.push(("hints".into(), Node::compact(&hints)));
        Ok(Self { json: formats::json(&Document { values, ..Document::default() }), uncovered })
    }
}

/// Lists every figure under `node`, with the keys that lead to it. Any other result, such as a list of squares, goes
/// into `uncovered`.
fn collect(
    keys: &mut Vec<String>,
    node: &Node,
    figures: &mut Vec<(Vec<String>, Cell)>,
    uncovered: &mut Vec<String>,
) {
    let mut visit = |key: &dyn ToString, child: &Node| {
        keys.push(key.to_string());
        collect(keys, child, figures, uncovered);
        keys.pop();
    };
    match node {
        Node::Cell(cell @ (Cell::Number(_) | Cell::Integer(..))) => {
            figures.push((keys.clone(), cell.clone()));
        }
        Node::Cell(_) => {}
        Node::Data(_) | Node::Names(..) => uncovered.push(kind_of_figure(keys)),
        Node::List(items) => items.iter().enumerate().for_each(|(index, item)| visit(&index, item)),
        Node::Map(map) => map.iter().for_each(|(key, child)| visit(key, child)),
        Node::Listing(listing) => listing.rows().for_each(|(label, row)| visit(&label, &row)),
    }
}

/// The beginning of a figure's path, which names the list that it is in.
fn kind_of_figure(keys: &[String]) -> String {
    match keys {
        [first, kind, ..]
            if matches!(first.as_str(), "length" | "race" | "distribution" | "strategy") =>
        {
            format!("{first}/{kind}")
        }
        [first, _, kind, ..] if first == "classes" => format!("classes/*/{kind}"),
        [first, ..] if first != "rewards" => first.clone(),
        _ => keys.join("/"),
    }
}

/// The text of the claim about a figure, or `None` if hints of this `strength` cannot prove one.
fn claim(cell: &Cell, strength: Strength, request: &Request) -> Result<Option<String>> {
    let figure = match cell {
        Cell::Number(number) => &number.figure,
        Cell::Integer(integer, _) => return Ok(Some(integer.to_string())),
        _ => unreachable!("only numbers are collected"),
    };
    let meter = Meter::new(&request.budget, "the certificate");
    if strength == Strength::Exact
        && request.fractions
        && let Some(fraction) = meter.attempt(worth(request), |meter| figure.exact_within(meter))?
    {
        return Ok(Some(fraction.to_string()));
    }
    // A claim with no decimal point is read as a fraction.
    let places = request.places.max(1);
    let decimal = meter.attempt(Work::ALL, |meter| {
        let is_provable = strength == Strength::Exact || !is_near_tie(figure, places, meter)?;
        is_provable.then(|| figure.decimal_within(places, meter)).transpose()
    })?;
    Ok(decimal.flatten())
}

/// Whether a figure is so near the middle of two decimals that approximate hints could not show how it rounds.
fn is_near_tie(figure: &Figure, places: usize, meter: &Meter) -> Result<bool> {
    let middle = format!("5{}", "0".repeat(hints::GUARD_PLACES - 1));
    Ok(figure.decimal_within(places + hints::GUARD_PLACES, meter)?.ends_with(&middle))
}
