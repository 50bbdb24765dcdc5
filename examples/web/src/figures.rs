//! The few figures that the page shows at once.

use ladderchain::{
    Budget, Citation, EndRule, Error, ErrorKind, Figure, Format, Game, Result, Section,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::advice::{cause, message};
use crate::files::Setting;
use crate::reports;

const PLACES: usize = 2;
const CITED_PLACES: usize = 12;

fn mean(game: &Game) -> Result<Figure> {
    game.length()?.mean()
}

/// The first player's probability of winning and one player's mean number of turns, under one end rule. If the
/// probability is past the limits, the reply has advice instead.
pub fn card(setting: &Setting, end: EndRule, budget: &Budget) -> Result<Value> {
    let game = setting.plain_file(budget)?.with_end(end).game().map_err(cause)?;
    let first = game.race(setting.players).and_then(|race| race.wins()[0].percent_in_words(PLACES));
    let (first, advice) = match first {
        Err(error) if error.kind() == ErrorKind::TooCostly => {
            ("too large".into(), Some(message(&error)))
        }
        first => (first?, None),
    };
    let mean = match mean(&game) {
        Err(Error::MayNeverEnd { .. }) => "may never finish".into(),
        mean => format!("{} turns alone", mean?.decimal(PLACES)?),
    };
    Ok(json!({ "first": first, "mean": mean, "advice": advice }))
}

/// The library's opening sentences, and what has changed since the game `before`.
pub fn headline(setting: &Setting, before: Option<&Setting>, budget: &Budget) -> Result<Value> {
    let file = setting.file(budget)?;
    let report = reports::on_game(&file, setting.players)?.places(PLACES);
    if file.biased_game()?.is_some() {
        return Ok(json!({ "sentences": report.sentences()?, "change": "" }));
    }
    let sentences = report.only([Section::Length, Section::Race]).turns(0).sentences()?;
    let change = before
        .filter(|before| before.players == setting.players)
        .map(|before| change(before, setting, budget));
    // If a figure cannot be computed for either game, no change is reported.
    Ok(json!({ "sentences": sentences, "change": change.and_then(Result::ok).unwrap_or_default() }))
}

fn change(before: &Setting, after: &Setting, budget: &Budget) -> Result<String> {
    const POINT_PLACES: usize = 3;
    let [old, new] = [before.game(budget)?, after.game(budget)?];
    let signed = |digits: String| match digits.strip_prefix('-') {
        Some(size) => format!("−{size}"),
        None => format!("+{digits}"),
    };
    let turns = signed((mean(&new)? - mean(&old)?).decimal(PLACES)?);
    let first = |game: &Game| game.race(after.players).map(|race| race.wins().swap_remove(0));
    let points = signed((first(&new)? - first(&old)?).percent(POINT_PLACES)?);
    Ok(format!(
        "Your last change: {turns} turns alone, and {points} percentage points for going first."
    ))
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cited {
    First,
    Mean,
}

/// A sentence that states one figure, with the board, rules and version that are needed to reproduce it.
pub fn cite(setting: &Setting, figure: Cited, budget: &Budget) -> Result<String> {
    let game = setting.game(budget)?;
    let citation = match figure {
        Cited::First => Citation::of_first_player(&game, setting.players, CITED_PLACES)?,
        Cited::Mean => Citation::of_mean(&game, CITED_PLACES)?,
    };
    Ok(citation.to_string())
}

/// A certificate for the figures of the headline.
pub fn certify(setting: &Setting, budget: &Budget) -> Result<Value> {
    let report = reports::on_game(&setting.file(budget)?, setting.players)?;
    reports::written(&report.only([Section::Length, Section::Race]), Format::Certificate)
}
