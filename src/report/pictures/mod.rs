//! Pictures as SVG. Floats place the marks; every number that is printed comes from a fraction or a figure.

mod board;
mod canvas;
mod curves;
mod plot;
mod race;

use super::command;
use super::document::GENERATOR;
use super::request::{Section, Subject};
use super::study::Study;
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::game::{EndRule, Game};
use canvas::Caption;
use curves::Curve;

type Picture = (&'static str, String);

/// The pictures of the sections that are wanted. One that is past the work limit becomes a note.
pub(super) fn draw(study: &Study, notes: &mut Vec<(String, String)>) -> Result<Vec<Picture>> {
    let request = study.request;
    let command = command::of(request, "--pictures .");
    let caption = Caption { subject: request.subject.title(), credit: GENERATOR, command };
    let mut gallery = Gallery { study, caption, notes, pictures: Vec::new() };
    match &request.subject {
        Subject::Chain(chain) => gallery.of_chain(chain)?,
        Subject::Game(game) => gallery.of_game(game)?,
    }
    Ok(gallery.pictures)
}

struct Gallery<'a> {
    study: &'a Study<'a>,
    caption: Caption,
    notes: &'a mut Vec<(String, String)>,
    pictures: Vec<Picture>,
}

impl Gallery<'_> {
    fn add_all(&mut self, name: &str, drawn: Result<Vec<Picture>>) -> Result<()> {
        let drawn = self.study.request.afford(&format!("pictures/{name}"), drawn, self.notes)?;
        self.pictures.extend(drawn.unwrap_or_default());
        Ok(())
    }

    fn add(&mut self, name: &'static str, drawn: Result<String>) -> Result<()> {
        self.add_all(name, drawn.map(|svg| vec![(name, svg)]))
    }

    fn of_chain(&mut self, chain: &Chain<String>) -> Result<()> {
        let request = self.study.request;
        if !request.wants(Section::Distribution) || chain.absorbing().contains(chain.start()) {
            return Ok(());
        }
        let curve = Curve::of("exact".into(), &chain.length().with_budget(&request.budget));
        let drawn = curve.and_then(|curve| curves::draw(&self.caption, "step", &[curve], None));
        self.add_all("distribution", drawn)
    }

    fn of_game(&mut self, game: &Game) -> Result<()> {
        let (study, board) = (self.study, game.board());
        let (request, budget) = (study.request, &study.request.budget);
        self.caption.subject +=
            &format!("; squares {} to {}; {}", board.start(), board.goal(), game.rules());
        self.add("board", board::plain(&self.caption, board, budget))?;
        if request.wants(Section::Squares) {
            let (chain, _) = study.player(game)?;
            for (name, heading, values) in [
                ("turns-needed", "Turns still needed from each square", chain.means()),
                ("visits", "Expected turns begun on each square", chain.visits()),
            ] {
                let drawn = values.and_then(|values| {
                    board::heat_map(&self.caption, heading, board, &values, budget)
                });
                self.add(name, drawn)?;
            }
        }
        if request.wants(Section::Distribution) {
            self.add_all("distribution", self.distribution(game))?;
        }
        if request.wants(Section::Race) {
            self.add("seats", race::seats(&self.caption, study.race(game)?))?;
            self.add("pairs", race::pairs(&self.caption, game, budget))?;
        }
        Ok(())
    }

    /// The game's own end rule, the others beside it where they can be had, and one simulated player.
    fn distribution(&self, game: &Game) -> Result<Vec<Picture>> {
        let (request, own) = (self.study.request, game.rules().end());
        let mut curves = vec![Curve::of(own.to_string(), &self.study.player(game)?.1)?];
        for &end in EndRule::ALL.iter().filter(|&&end| end != own) {
            let other = Game::new(game.board().clone(), game.rules().clone().with_end(end));
            match other
                .and_then(|other| Curve::of(end.to_string(), &request.chain(&other)?.length()))
            {
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                curve => curves.extend(curve),
            }
        }
        let simulation = request.simulation.filter(|_| request.wants(Section::Simulation));
        let tally = simulation
            .map(|(games, seed)| self.study.simulate(game, 1, games, seed))
            .transpose()?;
        curves::draw(&self.caption, "turn", &curves, tally.as_ref())
    }
}
