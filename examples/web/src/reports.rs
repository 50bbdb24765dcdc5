//! Whole reports and certificates.

use std::collections::BTreeMap;

use ladderchain::{Budget, ChainReader, Flag, Format, GameFile, Report, Result, Section};
use serde_json::{Value, json};

use crate::advice::{cause, with_labels};
use crate::controls::{Control, Kind, offered};
use crate::files::Setting;

/// The text of each field of a form, by the field's name. An empty text means that the setting is not given.
pub type Fields = BTreeMap<String, String>;

fn given<'a>(fields: &'a Fields, control: &Control) -> Option<&'a str> {
    fields.get(&control.name).map(String::as_str).filter(|text| !text.trim().is_empty())
}

/// Each of these flags that is given, with its kind and its text.
fn given_flags(
    flags: Vec<Flag>,
    fields: &Fields,
) -> impl Iterator<Item = (&'static str, Kind, &str)> {
    offered(flags).filter_map(|flag| {
        let control = Control::from(flag);
        Some((flag.name, control.kind, given(fields, &control)?))
    })
}

/// The values with which a flag is applied.
fn values(kind: Kind, text: &str) -> Vec<&str> {
    if kind == Kind::Switch { Vec::new() } else { vec![text.trim()] }
}

/// Adds the `optional` sections that are ticked to those that the report usually has.
fn with_ticked(
    report: Report,
    optional: impl Iterator<Item = Section>,
    fields: &Fields,
) -> Result<Report> {
    let is_ticked = |section: &Section| given(fields, &Control::from(*section)).is_some();
    let ticked: Vec<Section> = optional.filter(is_ticked).collect();
    if ticked.is_empty() {
        return Ok(report);
    }
    let usual = report.sections()?;
    Ok(report.only(usual.into_iter().chain(ticked)))
}

pub fn on_game(file: &GameFile, players: usize) -> Result<Report> {
    let report = Report::of_game_file(file).map_err(cause)?;
    Ok(report.players(players).source("game.json").fixed_limits(true))
}

pub fn of_game(setting: &Setting, fields: &Fields, budget: &Budget) -> Result<Value> {
    let report = on_game(&setting.file(budget)?, setting.players)?;
    let report = with_ticked(report, Section::optional_for_games(), fields)?;
    written(&report, Format::Html)
}

pub fn of_chain(fields: &Fields, bytes: &[u8], format: Format, budget: &Budget) -> Result<Value> {
    let mut reader = ChainReader::new().with_budget(budget).formulas(true);
    let mut has_aim = false;
    for (name, kind, text) in given_flags(ChainReader::flags(), fields) {
        has_aim |= name == "aim";
        reader = match kind {
            Kind::Table => reader.rewards_from(name, text.as_bytes()),
            _ => reader.with_flag(name, &values(kind, text))?,
        };
    }
    // With no name, the format is detected from the text alone.
    let mut report = if has_aim {
        Report::of_decision_file(&reader.read_decisions_from("", bytes)?)?
    } else {
        Report::of_chain_file(&reader.read_from("", bytes)?)
    };
    for (name, kind, text) in given_flags(Report::chain_flags(), fields) {
        report = report.with_flag(name, &values(kind, text))?;
    }
    let report = report.source("chain.txt").fixed_limits(true);
    written(&with_ticked(report, Section::optional_for_chains(), fields)?, format)
}

/// A report in a format, with its notes on settings that had no effect.
pub fn written(report: &Report, format: Format) -> Result<Value> {
    let notes: Vec<String> = report.notes(format)?.iter().map(|note| with_labels(note)).collect();
    Ok(json!({ "text": report.render(format)?, "notes": notes }))
}
