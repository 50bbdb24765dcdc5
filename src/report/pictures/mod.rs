//! Pictures as SVG. Floats place the marks; every number that is printed comes from a fraction or a figure.

mod board;
mod canvas;
mod curves;
mod plot;
mod race;

use super::command;
use super::document::GENERATOR;
use super::request::{Request, Section, Subject};
use super::sections::{simulate, title};
use crate::error::{Error, Result};
use crate::game::{EndRule, Game};
use canvas::Caption;
use curves::Curve;

type Picture = (&'static str, String);

/// The pictures of the sections that are wanted. One that is past the work limit becomes a note.
pub(super) fn draw(request: &Request, notes: &mut Vec<(String, String)>) -> Result<Vec<Picture>> {
    let command = command::of(request, "--pictures .");
    let mut caption = Caption { subject: title(&request.subject), credit: GENERATOR, command };
    let mut pictures = Vec::new();
    let mut add = |name: &str, drawn: Result<Vec<Picture>>| {
        request
            .afford(&format!("pictures/{name}"), drawn, notes)
            .map(|drawn| pictures.extend(drawn.into_iter().flatten()))
    };
    match &request.subject {
        Subject::Chain(chain)
            if request.wants(Section::Distribution)
                && !chain.absorbing().contains(chain.start()) =>
        {
            let curve =
                Curve::of("exact".into(), &chain.clone().with_budget(&request.budget).length());
            add(
                "distribution",
                curve.and_then(|curve| curves::draw(&caption, "step", &[curve], None)),
            )?;
        }
        Subject::Chain(_) => {}
        Subject::Game(game) => {
            caption.subject += &format!(
                "; squares {} to {}; {}",
                game.board().start(),
                game.board().goal(),
                game.rules()
            );
            add(
                "board",
                board::plain(&caption, game.board(), &request.budget)
                    .map(|svg| vec![("board", svg)]),
            )?;
            if request.wants(Section::Squares) {
                let chain = request.chain(game)?;
                for (name, heading, values) in [
                    ("turns-needed", "Turns still needed from each square", chain.means()),
                    ("visits", "Expected turns begun on each square", chain.visits()),
                ] {
                    add(
                        name,
                        values.and_then(|values| {
                            Ok(vec![(
                                name,
                                board::heat_map(
                                    &caption,
                                    heading,
                                    game.board(),
                                    &values,
                                    &request.budget,
                                )?,
                            )])
                        }),
                    )?;
                }
            }
            if request.wants(Section::Distribution) {
                add("distribution", distribution(request, game, &caption))?;
            }
            if request.wants(Section::Race) {
                add(
                    "seats",
                    race::seats(&caption, &request.race(game)?).map(|svg| vec![("seats", svg)]),
                )?;
                add(
                    "pairs",
                    race::pairs(&caption, game, &request.budget).map(|svg| vec![("pairs", svg)]),
                )?;
            }
        }
    }
    Ok(pictures)
}

/// The game's own end rule, the others beside it where they can be had, and one simulated player.
fn distribution(request: &Request, game: &Game, caption: &Caption) -> Result<Vec<Picture>> {
    let own = game.rules().end();
    let mut curves = vec![Curve::of(own.to_string(), &request.chain(game)?.length())?];
    for &end in EndRule::ALL.iter().filter(|&&end| end != own) {
        let other = Game::new(game.board().clone(), game.rules().clone().with_end(end));
        match other.and_then(|other| Curve::of(end.to_string(), &request.chain(&other)?.length())) {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            curve => curves.extend(curve),
        }
    }
    let simulation = request.simulation.filter(|_| request.wants(Section::Simulation));
    let tally = simulation
        .map(|(games, seed)| simulate(request, game, &request.seats(game)[..1], games, seed))
        .transpose()?;
    curves::draw(caption, "turn", &curves, tally.as_ref())
}
