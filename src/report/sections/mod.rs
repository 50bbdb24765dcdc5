//! Computes each section once, as tables for people and as JSON.

mod changes;
mod fields;
mod length;
mod race;
mod simulation;
mod states;
mod subject;

use super::document::Document;
use super::request::{Request, Section, Subject};
use crate::chain::Chain;
use crate::error::Result;
use crate::game::Game;
use fields::Writer;
pub(super) use simulation::simulate;
pub(super) use subject::title;

/// Fractions are put in the JSON only `for_json`, since long ones are slow to print.
pub(super) fn compute(request: &Request, command: String, for_json: bool) -> Result<Document> {
    let document = Document {
        title: title(&request.subject),
        command,
        whole: request.exact,
        ..Document::default()
    };
    let printing = request.budget.meter(
        "printing the figures",
        "ask for fewer of them or fewer places, or raise the work limit",
    );
    let mut writer = Writer { request, document, for_json, printing };
    match &request.subject {
        Subject::Game(game) => of_game(&mut writer, game)?,
        Subject::Chain(chain) => {
            of_chain(&mut writer, &chain.clone().with_budget(&request.budget))?
        }
    }
    Ok(writer.document)
}

fn of_game(writer: &mut Writer, game: &Game) -> Result<()> {
    let request = writer.request;
    let wants = |sections: &[Section]| sections.iter().any(|&section| request.wants(section));
    subject::game(writer, game);
    let one = wants(&[Section::Length, Section::Distribution, Section::Squares])
        .then(|| request.chain(game))
        .transpose()?;
    let one = one.map(|chain| (chain.length(), chain));
    if let Some((length, chain)) = one.as_ref().filter(|_| wants(&[Section::Length])) {
        length::summary(
            writer,
            length,
            &chain.traps(),
            game.shortest_game_from(*chain.start()),
            "turn",
        )?;
    }
    let contest = request.contest.filter(|_| wants(&[Section::Match]));
    let simulation = request.simulation.filter(|_| wants(&[Section::Simulation]));
    if wants(&[Section::Race]) || contest.is_some() || simulation.is_some() {
        let race = request.race(game)?;
        if wants(&[Section::Race]) {
            race::chances(writer, &race)?;
        }
        contest.map_or(Ok(()), |rules| race::contest(writer, &race, rules))?;
        simulation.map_or(Ok(()), |(games, seed)| {
            simulation::section(writer, game, &race, games, seed)
        })?;
    }
    if let Some((length, _)) = one.as_ref().filter(|_| wants(&[Section::Distribution])) {
        length::distribution(writer, length, "turn")?;
    }
    if let Some((_, chain)) = one.as_ref().filter(|_| wants(&[Section::Squares])) {
        states::squares(writer, chain)?;
    }
    let what_if =
        game.what_if().with_budget(&request.budget).starting_at(request.seats(game)[0])?;
    if wants(&[Section::Jumps]) {
        changes::jumps(writer, game, &what_if)?;
    }
    if wants(&[Section::WhatIf]) { changes::what_if(writer, &what_if) } else { Ok(()) }
}

fn of_chain(writer: &mut Writer, chain: &Chain<String>) -> Result<()> {
    let (request, length) = (writer.request, chain.length());
    subject::chain(writer, chain);
    if request.wants(Section::Length) {
        length::summary(writer, &length, &chain.traps(), None, "step")?;
    }
    if request.wants(Section::Squares) {
        states::absorbed_and_visits(writer, chain)?;
    }
    if request.wants(Section::Distribution) {
        length::distribution(writer, &length, "step")
    } else {
        Ok(())
    }
}
