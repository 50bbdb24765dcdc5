//! The requests that the page can make, and their dispatch.

use ladderchain::{Budget, Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::design::{self, Brief};
use crate::figures::{self, Cited};
use crate::files::{self, Setting};
use crate::play::Match;
use crate::reports::{self, Fields};
use crate::{advice, controls, odds};

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Request {
    Catalogue,
    Check { file: String, before: Option<String> },
    Fit { file: String },
    Open { name: String, present: Value },
    Draw { file: String },
    Design { setting: Setting, brief: Brief },
    Headline { setting: Setting, before: Option<Setting> },
    Card { setting: Setting, end: String },
    Cite { setting: Setting, figure: Cited },
    Certify { setting: Setting },
    Report { setting: Setting, fields: Fields },
    Chain { fields: Fields, format: String },
    Play(Match),
    Odds(Match),
    Finish(Match),
}

pub fn answer(message: &[u8], budget: &Budget) -> Value {
    match try_to_answer(message, budget) {
        Ok(value) => json!({ "value": value }),
        Err(error) => json!({ "error": advice::message(&error) }),
    }
}

fn try_to_answer(message: &[u8], budget: &Budget) -> Result<Value> {
    let mut parts = message.splitn(2, |&byte| byte == b'\n');
    let line = parts.next().unwrap_or_default();
    let bytes = parts.next().unwrap_or_default();
    let request = serde_json::from_slice(line)
        .map_err(|error| Error::Unreadable(format!("the link has an invalid value ({error})")))?;
    Ok(match request {
        Request::Catalogue => json!({
            "presets": files::presets(),
            "game_controls": controls::of_games(),
            "chain_controls": controls::of_chains(),
        }),
        Request::Check { file, before } => files::check(&file, before.as_deref(), budget)?,
        Request::Fit { file } => files::fit(&file, budget)?,
        Request::Open { name, present } => files::open(&name, bytes, &present, budget)?,
        Request::Draw { file } => json!(files::draw(&file, budget)?),
        Request::Design { setting, brief } => design::design(&setting, &brief, budget)?,
        Request::Headline { setting, before } => {
            figures::headline(&setting, before.as_ref(), budget)?
        }
        Request::Card { setting, end } => figures::card(&setting, end.parse()?, budget)?,
        Request::Cite { setting, figure } => figures::cite(&setting, figure, budget)?.into(),
        Request::Certify { setting } => figures::certify(&setting, budget)?,
        Request::Report { setting, fields } => reports::of_game(&setting, &fields, budget)?,
        Request::Chain { fields, format } => {
            reports::of_chain(&fields, bytes, format.parse()?, budget)?
        }
        Request::Play(current) => current.position(budget)?,
        Request::Odds(current) => odds::odds(&current, budget)?,
        Request::Finish(current) => current.finish(budget)?,
    })
}
