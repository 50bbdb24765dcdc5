//! Reading, checking and writing game files. The page holds a game as the text of its file.

use ladderchain::{Board, BoardDrawing, Budget, EndRule, Error, Game, GameFile, Result, Rules};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::advice::cause;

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

fn read(file: &str, budget: &Budget) -> Result<GameFile> {
    Ok(GameFile::from_reader("game.json", file.as_bytes()).map_err(cause)?.with_budget(budget))
}

pub fn text(game: &impl Serialize) -> String {
    serde_json::to_string_pretty(game).expect("a game has only text for keys")
}

/// Checks a game, and writes it as the library does.
fn saved(file: GameFile) -> Result<String> {
    Ok(match file.biased_game()? {
        Some(game) => text(&game),
        None => text(&file.game()?),
    })
}

fn checked(game: &Value, budget: &Budget) -> Result<String> {
    saved(read(&game.to_string(), budget)?).map_err(cause)
}

fn keys(file: &str) -> Result<Value> {
    serde_json::from_str(file).map_err(|error| Error::Unreadable(error.to_string()))
}

/// Checks a game. If it is an edit of the game `before`, it keeps that game's name only while the name is true.
pub fn check(file: &str, before: Option<&str>, budget: &Budget) -> Result<Value> {
    let mut file = saved(read(file, budget)?).map_err(cause)?;
    if let Some(before) = before {
        let after = keys(&file)?;
        if after.get("name").is_some() && named_part(&after) != named_part(&keys(before)?) {
            file = checked(&without(after, "name"), budget)?;
        }
    }
    Ok(json!({ "file": file, "notes": [] }))
}

fn without(mut object: Value, key: &str) -> Value {
    if let Some(entries) = object.as_object_mut() {
        entries.remove(key);
    }
    object
}

/// The part of a game file that its name describes. The name of a preset describes a board, and no rules.
fn named_part(game: &Value) -> Value {
    let is_preset = Board::presets().any(|(name, _)| game["name"] == name);
    if is_preset { without(game.clone(), "rules") } else { game.clone() }
}

/// Drops the jumps that lie beyond a board's new goal, and describes that as an offer.
pub fn fit(file: &str, budget: &Budget) -> Result<Value> {
    let mut game = without(keys(file)?, "name");
    let mut dropped = 0;
    loop {
        let error = match checked(&game, budget) {
            Ok(file) => {
                let jumps = match dropped {
                    1 => "the jump that does".into(),
                    _ => format!("the {dropped} jumps that do"),
                };
                return Ok(json!({ "file": file, "offer": format!("Drop {jumps} not fit") }));
            }
            Err(error) => error,
        };
        let Some(jumps) = game["jumps"].as_object_mut() else { return Err(error) };
        let count = jumps.len();
        match error {
            Error::JumpOffBoard { from, .. } | Error::JumpFromGoal { from, .. } => {
                jumps.remove(&from.to_string());
            }
            Error::PastLastSquare { square, .. } => {
                jumps.retain(|from, to| *from != square.to_string() && *to != square);
            }
            _ => {}
        }
        if jumps.len() == count {
            return Err(error);
        }
        dropped += count - jumps.len();
    }
}

pub fn presets() -> Value {
    Board::presets().map(|(name, board)| json!({ "name": name, "board": board })).collect()
}

pub fn draw(file: &str, budget: &Budget) -> Result<BoardDrawing> {
    /// On a larger board the squares would be too small to press.
    const MOST_SQUARES: u32 = 900;
    let board = read(file, budget)?.board()?;
    if board.last() > MOST_SQUARES {
        return Err(Error::Misuse(
            "a board of over 900 squares is not drawn here, but it can be typed or opened under “Boards”",
        ));
    }
    BoardDrawing::of(&board)
}

/// Opens a file that the user chose, and takes what it does not give from the `present` game.
///
/// A file of jumps alone replaces only the jumps. A file with a board keeps the rules. Any other file keeps at most the
/// end rule. If the present settings do not suit the file, a note says why they were not kept.
pub fn open(name: &str, bytes: &[u8], present: &Value, budget: &Budget) -> Result<Value> {
    let file = GameFile::from_reader(name, bytes)?.with_budget(budget);
    let mut notes: Vec<String> = file.remarks().iter().map(ToString::to_string).collect();
    let mut blends = Vec::new();
    if let Some(jumps) = jumps_alone(&file, present) {
        let mut game = without(present.clone(), "name");
        game["jumps"] = jumps;
        blends.push(("size and squares", game));
    }
    if let Some(game) = with_no_rules(&file) {
        let mut game = json!(game);
        game["rules"] = present["rules"].clone();
        blends.push(("rules", game));
    }
    for (kept, game) in blends {
        match checked(&game, budget) {
            Ok(file) => return Ok(json!({ "file": file, "notes": notes })),
            Err(error) => notes.push(format!("The earlier {kept} were not kept, since {error}.")),
        }
    }
    let end: EndRule = present["rules"]["end"].as_str().unwrap_or_default().parse()?;
    Ok(json!({ "file": saved(file.with_default_end(end))?, "notes": notes }))
}

/// The file's jumps, if it gives nothing else.
fn jumps_alone(file: &GameFile, present: &Value) -> Option<Value> {
    if file.has_goal() {
        return None;
    }
    let size = u32::try_from(present["last"].as_u64().or(present["goal"].as_u64())?).ok()?;
    let game = with_no_rules(file).or_else(|| with_no_rules(&file.clone().with_goal(size)))?;
    let board = game.board();
    let is_bare =
        game.name().is_none() && Board::new(board.goal(), board.jumps()).as_ref() == Ok(board);
    is_bare.then(|| json!(game)["jumps"].take())
}

/// The file's game if the file gives only a board, or `None` if it also gives rules.
fn with_no_rules(file: &GameFile) -> Option<Game> {
    let under = |end: EndRule| {
        let game = file.clone().with_default_end(end).game().ok()?;
        (*game.rules() == Rules::new(end)).then_some(game)
    };
    under(EndRule::Overshoot).and(under(EndRule::Stay))
}
