//! The requests that the page can make, and their dispatch.

use std::error::Error;

use ladderchain::Budget;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::figures::{self, Cited};
use crate::files::{self, Brief, Setting};
use crate::play;
use crate::reports::{self, ChainSettings};

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Request {
    Presets,
    Check { file: String },
    Open { name: String, present: Value },
    Design { setting: Setting, brief: Brief },
    Headline { setting: Setting, before: Option<Setting> },
    Card { setting: Setting, end: String },
    Cite { setting: Setting, figure: Cited },
    Report { setting: Setting, extras: Vec<String> },
    Play { setting: Setting, seed: u64, choices: Vec<Option<usize>> },
    Chain { settings: ChainSettings },
}

pub fn answer(message: &[u8], budget: &Budget) -> Value {
    match try_to_answer(message, budget) {
        Ok(value) => json!({ "value": value }),
        Err(error) => json!({ "error": error.to_string() }),
    }
}

fn try_to_answer(message: &[u8], budget: &Budget) -> Result<Value, Box<dyn Error>> {
    let line = message
        .iter()
        .position(|&byte| byte == b'\n')
        .ok_or("a request needs a line of its own")?;
    let bytes = &message[line + 1..];
    Ok(match serde_json::from_slice(&message[..line])? {
        Request::Presets => files::presets(),
        Request::Check { file } => files::check(&file, budget)?,
        Request::Open { name, present } => files::open(&name, bytes, &present, budget)?,
        Request::Design { setting, brief } => files::design(&setting, &brief, budget)?,
        Request::Headline { setting, before } => {
            figures::headline(&setting, before.as_ref(), budget)?
        }
        Request::Card { setting, end } => figures::card(&setting, end.parse()?, budget)?,
        Request::Cite { setting, figure } => figures::cite(&setting, figure, budget)?.into(),
        Request::Report { setting, extras } => reports::of_game(&setting, &extras, budget)?.into(),
        Request::Play { setting, seed, choices } => {
            play::replay(&setting.game(budget)?, seed, &choices)?
        }
        Request::Chain { settings } => reports::of_chain(&settings, bytes, budget)?.into(),
    })
}
