//! Designing a board whose games have a chosen length.

use ladderchain::{Budget, Error, Fraction, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::files::{Setting, text};

const SECONDS_IN_A_MINUTE: u32 = 60;

/// The settings of the designer's form. The lengths are the texts that were typed.
#[derive(Deserialize)]
pub struct Brief {
    minutes: String,
    seconds: String,
    /// The mean number of turns. If it is given, it takes the place of the minutes.
    mean: String,
    /// Whose turns the mean counts: `one` player's, or those of `all`.
    whose: String,
    ladders: u32,
    snakes: u32,
    seed: u64,
}

fn positive(text: &str, refusal: &'static str) -> Result<Fraction> {
    let number = text.parse::<Fraction>().ok().filter(|number| *number > Fraction::from(0));
    number.ok_or(Error::Misuse(refusal))
}

pub fn design(setting: &Setting, brief: &Brief, budget: &Budget) -> Result<Value> {
    let seconds = positive(&brief.seconds, "the seconds for a turn must be a number above 0")?;
    let turns_in_a_minute = Fraction::from(SECONDS_IN_A_MINUTE) / seconds;
    let (mean, players) = if brief.mean.trim().is_empty() {
        let minutes = positive(&brief.minutes, "the minutes for a game must be a number above 0")?;
        (minutes * &turns_in_a_minute, setting.players)
    } else {
        (brief.mean.parse()?, if brief.whose == "all" { setting.players } else { 1 })
    };
    let design = setting
        .game(budget)?
        .designer(mean)
        .ladders(brief.ladders)
        .snakes(brief.snakes)
        .players(players)
        .seed(brief.seed)
        .run()?;
    let who = if players == 1 { "one player".into() } else { format!("{players} players") };
    let turns = design.mean.decimal(2)?;
    let minutes = (&design.mean / turns_in_a_minute).decimal(1)?;
    let note = format!(
        "On average, a game of {who} lasts {turns} turns in all, which is {minutes} minutes."
    );
    Ok(json!({ "file": text(&design.game), "notes": [note] }))
}
