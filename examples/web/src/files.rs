//! Reading, checking and writing game files. The page holds a game as the text of its file.

use ladderchain::{Board, Budget, EndRule, Error, Fraction, Game, GameFile, Result, Rules};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A game's file, and the number of its players.
#[derive(Deserialize)]
pub struct Setting {
    file: String,
    pub players: usize,
}

impl Setting {
    pub fn file(&self, budget: &Budget) -> Result<GameFile> {
        read(&self.file, budget)
    }

    /// The game file, or an error if its die depends on `p`.
    pub fn plain_file(&self, budget: &Budget) -> Result<GameFile> {
        let file = self.file(budget)?;
        match file.biased_game().map_err(cause)? {
            Some(_) => Err(Error::Undefined("this needs a number in place of p")),
            None => Ok(file),
        }
    }

    pub fn game(&self, budget: &Budget) -> Result<Game> {
        self.plain_file(budget)?.game().map_err(cause)
    }
}

/// Strips the file name and the line from an error. The page generates its files, so these would not help a user.
pub fn cause(error: Error) -> Error {
    match error {
        Error::InFile { cause: inner, .. } | Error::OnLine { cause: inner, .. } => cause(*inner),
        error => error,
    }
}

fn read(file: &str, budget: &Budget) -> Result<GameFile> {
    Ok(GameFile::from_reader("game.json", file.as_bytes()).map_err(cause)?.with_budget(budget))
}

fn text(game: &impl Serialize) -> String {
    serde_json::to_string_pretty(game).expect("a game has only text for keys")
}

/// Checks a game, and writes it as the library does.
fn saved(file: GameFile) -> Result<String> {
    Ok(match file.biased_game()? {
        Some(game) => text(&game),
        None => text(&file.game()?),
    })
}

pub fn check(file: &str, budget: &Budget) -> Result<Value> {
    Ok(json!({ "file": saved(read(file, budget)?).map_err(cause)?, "notes": [] }))
}

pub fn presets() -> Value {
    Board::presets().map(|(name, board)| json!({ "name": name, "board": board })).collect()
}

/// Opens a file that the user chose. A file with no end rule takes the end rule of the `present` rules. A file that
/// gives only a board takes all of those rules, if they are valid for that board.
pub fn open(name: &str, bytes: &[u8], present: &Value, budget: &Budget) -> Result<Value> {
    let file = GameFile::from_reader(name, bytes)?.with_budget(budget);
    let mut notes: Vec<String> = file.remarks().iter().map(ToString::to_string).collect();
    if let Some(game) = with_no_rules(&file) {
        let mut kept = json!(game);
        kept["rules"] = present.clone();
        match read(&kept.to_string(), budget).and_then(saved) {
            Ok(file) => return Ok(json!({ "file": file, "notes": notes })),
            Err(error) => {
                notes.push(format!("The rules are the plain ones again, since {}.", cause(error)))
            }
        }
    }
    let end_name = present["end"].as_str().unwrap_or_default();
    let end: EndRule = end_name.parse()?;
    Ok(json!({ "file": saved(file.with_default_end(end))?, "notes": notes }))
}

/// The file's game if the file gives only a board, or `None` if it also gives rules.
fn with_no_rules(file: &GameFile) -> Option<Game> {
    let under = |end: EndRule| {
        let game = file.clone().with_default_end(end).game().ok()?;
        (*game.rules() == Rules::new(end)).then_some(game)
    };
    under(EndRule::Overshoot).and(under(EndRule::Stay))
}

/// The settings of the designer's form. The mean is the text that was typed.
#[derive(Deserialize)]
pub struct Brief {
    mean: String,
    ladders: u32,
    snakes: u32,
    seed: u64,
}

pub fn design(setting: &Setting, brief: &Brief, budget: &Budget) -> Result<Value> {
    let designer = setting.game(budget)?.designer(brief.mean.parse::<Fraction>()?);
    let design = designer
        .ladders(brief.ladders)
        .snakes(brief.snakes)
        .players(setting.players)
        .seed(brief.seed)
        .run()?;
    Ok(
        json!({ "file": text(&design.game), "notes": [format!("The proved mean is {} turns.", design.mean.decimal(4)?)] }),
    )
}
