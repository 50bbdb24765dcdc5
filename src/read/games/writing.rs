//! A game in the form that `keys.rs` reads back.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::game::{BiasedDie, BiasedGame, Board, Die, Face, Game, Meet, Rules};
use crate::number::Fraction;

/// A map whose keys are written as text, since not every format has others.
struct ByText<K, V>(Vec<(K, V)>);

impl<K: ToString, V: Serialize> Serialize for ByText<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key.to_string(), value)))
    }
}

/// Writes the text `p/q`.
impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Writes a number, or else the face's text.
impl Serialize for Face {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.number() {
            Some(number) => serializer.serialize_i64(number),
            None => serializer.collect_str(self),
        }
    }
}

impl Serialize for Die {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.notation() {
            Some(notation) => serializer.serialize_str(&notation),
            None => ByText(self.chances().collect()).serialize(serializer),
        }
    }
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RulesWith(self, None).serialize(serializer)
    }
}

/// Rules, and any die that stands in for their own.
struct RulesWith<'a>(&'a Rules, Option<&'a BiasedDie>);

impl Serialize for RulesWith<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Streak {
            rolls: u32,
            then: String,
        }
        let Rules { end, dice, pick, chained, enter_on, again_on, streak, meet } = self.0;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("end", &end.to_string())?;
        match (self.1, &dice[..]) {
            (Some(die), _) => map.serialize_entry("die", &die.to_string())?,
            (_, [die]) => map.serialize_entry("die", die)?,
            _ => map.serialize_entry("choose", dice)?,
        }
        if *pick > 1 {
            map.serialize_entry("pick", pick)?;
        }
        map.serialize_entry("chained", chained)?;
        map.serialize_entry("enter_on", enter_on)?;
        map.serialize_entry("again_on", again_on)?;
        if let Some((rolls, then)) = *streak {
            map.serialize_entry("streak", &Streak { rolls, then: then.to_string() })?;
        }
        if *meet != Meet::Share {
            map.serialize_entry("meet", &meet.to_string())?;
        }
        map.end()
    }
}

fn board_entries<M: SerializeMap>(board: &Board, map: &mut M) -> Result<(), M::Error> {
    map.serialize_entry("goal", &board.goal())?;
    map.serialize_entry("start", &board.start())?;
    map.serialize_entry("jumps", &ByText(board.jumps().collect()))?;
    let miss: Vec<(u32, u32)> = board.miss_squares().collect();
    if !miss.is_empty() {
        map.serialize_entry("miss", &ByText(miss))?;
    }
    let again: Vec<u32> = board.again_squares().collect();
    if !again.is_empty() {
        map.serialize_entry("again", &again)?;
    }
    if board.colours().len() > 0 {
        map.serialize_entry("colours", &ByText(board.colours().collect()))?;
    }
    if board.holds().len() > 0 {
        map.serialize_entry("hold", &ByText(board.holds().collect()))?;
    }
    Ok(())
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        board_entries(self, &mut map)?;
        map.end()
    }
}

fn game_entries<S: Serializer>(
    game: &Game,
    die: Option<&BiasedDie>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    if let Some(name) = game.name() {
        map.serialize_entry("name", name)?;
    }
    board_entries(game.board(), &mut map)?;
    map.serialize_entry("rules", &RulesWith(game.rules(), die))?;
    map.end()
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        game_entries(self, None, serializer)
    }
}

/// Writes a game file, which [`GameFile::biased_game`](crate::GameFile::biased_game) reads back.
impl Serialize for BiasedGame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        game_entries(&self.support, Some(&self.die), serializer)
    }
}
