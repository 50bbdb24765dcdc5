//! Serializes a game in the form that `keys.rs` reads back.

use serde::ser::{Serialize, Serializer};

use super::forms::{Written, by_text};
use super::settings::{SETTINGS, Saved, Setting};
#[cfg(feature = "report")]
use crate::flag::Flag;
use crate::game::{BiasedDie, BiasedGame, Board, Die, Face, Game, Penalty, Rules};
use crate::number::Fraction;

/// Writes the penalty's name, such as `undo`.
impl Serialize for Penalty {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Writes the text `p/q`.
impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Writes a numeric face as a number, and any other face as text.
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
            None => by_text(&self.chances().collect::<Vec<_>>(), serializer),
        }
    }
}

/// Everything that defines a game, whether or not its die depends on `p`.
#[derive(Clone, Copy)]
pub(crate) struct Stated<'a> {
    pub name: Option<&'a str>,
    pub board: &'a Board,
    pub rules: &'a Rules,
    /// A die that depends on `p`. If present, it replaces the die in `rules`.
    pub bias: Option<&'a BiasedDie>,
}

impl<'a> Stated<'a> {
    pub fn of_game(game: &'a Game) -> Self {
        Self { name: game.name(), board: game.board(), rules: game.rules(), bias: None }
    }

    pub fn of_biased_game(game: &'a BiasedGame) -> Self {
        let mechanics = game.mechanics();
        Self {
            name: game.name(),
            board: mechanics.board(),
            rules: mechanics.rules(),
            bias: Some(game.die()),
        }
    }

    fn value(self, saved: Saved) -> Option<Written> {
        match saved {
            Saved::Name => self.name.map(|name| Written::Text(name.into())),
            Saved::Board(value) => value(self.board),
            Saved::Rules(value) => value(self.rules, self.bias),
            Saved::Never => None,
        }
    }

    /// The flags that reproduce this game, each with its values. The jumps have no flag, and are left out.
    #[cfg(feature = "report")]
    pub fn flags(self) -> impl Iterator<Item = (Flag, Vec<String>)> {
        SETTINGS
            .iter()
            .filter_map(move |setting| Some((setting.flag?.0, self.value(setting.saved)?.typed())))
    }
}

/// The key and the value of each setting for which `value` returns `Some`.
fn entries(value: impl Fn(Saved) -> Option<Written>) -> Vec<(String, Written)> {
    let entry = |setting: &Setting| {
        let written = value(setting.saved)?;
        Some((setting.keys[0].to_owned(), written))
    };
    SETTINGS.iter().filter_map(entry).collect()
}

fn rules_map(rules: &Rules, bias: Option<&BiasedDie>) -> Written {
    Written::Groups(entries(|saved| match saved {
        Saved::Rules(value) => value(rules, bias),
        _ => None,
    }))
}

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        rules_map(self, None).serialize(serializer)
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(entries(|saved| match saved {
            Saved::Board(value) => value(self),
            _ => None,
        }))
    }
}

impl Serialize for Stated<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut all = entries(|saved| match saved {
            Saved::Rules(_) => None,
            _ => self.value(saved),
        });
        all.push(("rules".into(), rules_map(self.rules, self.bias)));
        serializer.collect_map(all)
    }
}

impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stated::of_game(self).serialize(serializer)
    }
}

/// Writes a game file, which [`GameFile::biased_game`](crate::GameFile::biased_game) reads back.
impl Serialize for BiasedGame {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stated::of_biased_game(self).serialize(serializer)
    }
}
