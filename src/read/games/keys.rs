//! Reads a game from the keys of a file in JSON, TOML, YAML or any other self-describing format.

use std::sync::LazyLock;

use serde::de::{self, Deserialize, Deserializer};

use super::game_file::GameFile;
use super::settings::{SETTINGS, Saved};
use super::values::die;
use crate::error::{Result, alternatives};
use crate::game::{Board, Die, Game, Rules};
use crate::read::boards::{Listing, Order, add_jumps, setting};
use crate::read::data::deserialize;
use crate::read::numbers::{is_number, whole_number};
use crate::read::text::{OnLine, unreadable};
use crate::read::tree::{Entry, Keys, Node, Value};

static GAME: LazyLock<String> = LazyLock::new(|| {
    let own = keys(|saved| matches!(saved, Saved::Name | Saved::Board(_)));
    alternatives(&[own, vec!["rules"]].concat())
});
static BOARD: LazyLock<String> =
    LazyLock::new(|| alternatives(&keys(|saved| matches!(saved, Saved::Board(_)))));
static RULES: LazyLock<String> =
    LazyLock::new(|| alternatives(&keys(|saved| matches!(saved, Saved::Rules(_)))));

fn keys(is_wanted: fn(Saved) -> bool) -> Vec<&'static str> {
    let settings = SETTINGS.iter().filter(|setting| is_wanted(setting.saved));
    settings.flat_map(|setting| setting.keys).copied().collect()
}

pub fn game(tree: &Node) -> Result<GameFile> {
    with_keys(tree, &GAME)
}

/// Whether a tree may describe a game: it is a list, or a map in which some key is a game's key or a number.
pub fn is_game(tree: &Node) -> bool {
    let is_known = |key: &str| Keys::new(&GAME).find(key).is_ok() || is_number(key);
    match &tree.value {
        Value::List(_) => true,
        Value::Map(entries) => entries.iter().any(|entry| is_known(&entry.key)),
        Value::Null | Value::Scalar(_) => false,
    }
}

/// Reads a map with the `known` keys, or a bare map, list or grid of jumps.
fn with_keys(tree: &Node, known: &'static str) -> Result<GameFile> {
    let mut file = GameFile::of(Listing::default());
    match &tree.value {
        Value::List(items) if !items.is_empty() => {
            add_jumps(&mut file.listing, tree, Order::default())?
        }
        Value::Map(entries) if !entries.is_empty() => {
            let mut keys = Keys::new(known);
            for Entry { key, node } in entries {
                add_entry(&mut file, &mut keys, key, node).on_line(node.line)?;
            }
        }
        Value::List(_) | Value::Map(_) => {
            return Err(unreadable!("found no jumps, no goal and no rules").on_line(tree.line));
        }
        _ => return Err(tree.unexpected("a game, or a map or list of jumps")),
    }
    Ok(file)
}

fn add_entry(file: &mut GameFile, keys: &mut Keys, key: &str, node: &Node) -> Result<()> {
    if is_number(key) {
        let ends = [whole_number(key)?, node.whole_number()?];
        return Order::default().push(&mut file.listing, ends, node.line);
    }
    // The goal, the start and the size may also have names such as `board_size`, as they may in typed text.
    if setting(&mut file.listing, key, node)? {
        return Ok(());
    }
    match keys.find(key)? {
        "rules" => add_rules(file, node),
        key => read(file, key, node),
    }
}

fn add_rules(file: &mut GameFile, rules: &Node) -> Result<()> {
    let mut has_dice = false;
    rules.for_each_key(&RULES, |key, node| {
        if ["die", "choose"].contains(&key) && std::mem::replace(&mut has_dice, true) {
            return Err(unreadable!(
                "the rules have both `die` and `choose`; list every die under `choose`"
            ));
        }
        read(file, key, node)
    })
}

fn read(file: &mut GameFile, key: &str, node: &Node) -> Result<()> {
    let setting = SETTINGS.iter().find(|setting| setting.keys.contains(&key));
    (setting.expect("every known key is a setting's").read)(file, node)
}

macro_rules! deserialize {
    ($Type:ty, $read:expr) => {
        /// Reads any self-describing format, as [the manual](crate::manual::board_files) describes, and validates the
        /// value.
        impl<'de> Deserialize<'de> for $Type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let read: fn(&Node) -> Result<Self> = $read;
                read(&deserialize::tree(deserializer)?).map_err(de::Error::custom)
            }
        }
    };
}

deserialize!(Game, |tree| game(tree)?.game());
deserialize!(Board, |tree| with_keys(tree, &BOARD)?.listing.board());
deserialize!(Die, |tree| die(tree)?);
deserialize!(Rules, |tree| {
    let mut file = GameFile::of(Listing::default());
    add_rules(&mut file, tree)?;
    let rules = file.rules.rules()?;
    rules.check_alone()?;
    Ok(rules)
});
