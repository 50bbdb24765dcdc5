//! Whole reports, in the library's HTML format.

use ladderchain::{Budget, ChainReader, Format, Report, Result, Section};
use serde::Deserialize;

use crate::files::{Setting, cause};

/// The HTML report on a game. `extras` names sections that a report has only when they are requested.
pub fn of_game(setting: &Setting, extras: &[String], budget: &Budget) -> Result<String> {
    let file = setting.file(budget)?;
    let mut report =
        Report::of_game_file(&file).map_err(cause)?.players(setting.players).source("game.json");
    if !extras.is_empty() {
        let mut sections = vec![
            Section::Length,
            Section::Race,
            Section::Distribution,
            Section::Squares,
            Section::Jumps,
        ];
        sections
            .extend(file.game().map_err(cause)?.rules().has_choices().then_some(Section::Strategy));
        for name in extras {
            sections.push(name.parse()?);
        }
        report = report.only(sections);
    }
    report.render(Format::Html)
}

/// The settings of the form for a chain, as they were typed. An empty text means that the setting is not given.
#[derive(Deserialize)]
pub struct ChainSettings {
    normalize: bool,
    by_columns: bool,
    by_rows: bool,
    sequences: bool,
    start: String,
    to: String,
    weight: String,
    aim: String,
    p: String,
}

fn given(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

pub fn of_chain(settings: &ChainSettings, bytes: &[u8], budget: &Budget) -> Result<String> {
    const NAME: &str = "chain.csv";
    let ChainSettings { normalize, by_columns, by_rows, sequences, start, to, weight, aim, p } =
        settings;
    let mut reader = ChainReader::new().with_budget(budget).formulas(true).to(given(to));
    reader = reader
        .normalize(*normalize)
        .by_columns(*by_columns)
        .by_rows(*by_rows)
        .sequences(*sequences);
    reader = given(start).into_iter().fold(reader, ChainReader::start);
    reader = given(weight).into_iter().fold(reader, ChainReader::weight);
    if let Some(aim) = given(aim) {
        reader = reader.aim(aim.parse()?);
    }
    if let Some(p) = given(p) {
        reader = reader.p(p.parse()?);
    }
    Report::of_chain_file(&reader.read_from(NAME, bytes)?).source(NAME).render(Format::Html)
}
