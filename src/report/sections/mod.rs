//! Computes each section once, as tables for people and as JSON.

mod changes;
mod fields;
mod length;
mod race;
mod simulation;
mod states;
mod subject;

use super::document::Document;
use super::request::{Section, Subject};
use super::study::Study;
use crate::chain::Chain;
use crate::error::Result;
use crate::game::Game;
use fields::Writer;

/// Fractions are put in the JSON only `for_json`, since long ones are slow to print.
pub(super) fn compute(study: &Study, command: String, for_json: bool) -> Result<Document> {
    let request = study.request;
    let document = Document {
        title: request.subject.title(),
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
        Subject::Game(game) => of_game(&mut writer, study, game)?,
        Subject::Chain(chain) => {
            of_chain(&mut writer, &chain.clone().with_budget(&request.budget))?
        }
    }
    Ok(writer.document)
}

fn of_game(writer: &mut Writer, study: &Study, game: &Game) -> Result<()> {
    let request = study.request;
    subject::game(writer, game);
    if request.wants(Section::Length) {
        let (chain, length) = study.player(game)?;
        let rolls = game.shortest_game_from(*chain.start());
        length::summary(writer, length, &chain.traps(), rolls, "turn")?;
    }
    if request.wants(Section::Race) {
        race::chances(writer, study.race(game)?)?;
    }
    if let Some(rules) = request.contest.filter(|_| request.wants(Section::Match)) {
        race::contest(writer, study.race(game)?, rules)?;
    }
    if let Some((games, seed)) = request.simulation.filter(|_| request.wants(Section::Simulation)) {
        simulation::section(writer, study, game, games, seed)?;
    }
    if request.wants(Section::Distribution) {
        length::distribution(writer, &study.player(game)?.1, "turn")?;
    }
    if request.wants(Section::Squares) {
        states::squares(writer, &study.player(game)?.0)?;
    }
    let what_if =
        game.what_if().with_budget(&request.budget).starting_at(request.seats(game)[0])?;
    if request.wants(Section::Jumps) {
        changes::jumps(writer, game, &what_if)?;
    }
    if request.wants(Section::WhatIf) { changes::what_if(writer, &what_if) } else { Ok(()) }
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
