//! What the keys of a game file mean, in JSON, TOML, YAML or any other self-describing format.

use serde::de::{self, Deserialize, Deserializer};

use super::game_file::{FileRules, GameFile};
use crate::error::{Error, Result};
use crate::game::{BiasedDie, Board, Die, Effect, Face, Game, Penalty, Rules};
use crate::number::excerpt;
use crate::read::boards::{Listing, Name, Order, add_effects, add_jumps, setting};
use crate::read::data::deserialize;
use crate::read::numbers::{integer, is_number, whole_number};
use crate::read::text::{OnLine, unreadable};
use crate::read::tree::{Entry, Keys, Node, Value};

const GAME: &str = "name, goal, start, jumps, snakes, chutes, ladders, miss, again, colours, colors, hold or rules";
const BOARD: &str =
    "goal, start, jumps, snakes, chutes, ladders, miss, again, colours, colors or hold";
const RULES: &str = "end, die, choose, pick, chained, enter_on, again_on, streak or meet";
const STREAK: &str = "rolls or then";

pub fn game(tree: &Node) -> Result<GameFile> {
    with_keys(tree, GAME)
}

/// Whether a tree is a list, or has some key of a game.
pub fn is_game(tree: &Node) -> bool {
    let is_known = |key: &str| Keys::new(GAME).find(key).is_ok() || is_number(key);
    match &tree.value {
        Value::List(_) => true,
        Value::Map(entries) => entries.iter().any(|entry| is_known(&entry.key)),
        Value::Null | Value::Scalar(_) => false,
    }
}

/// A map with the `known` keys, or a bare map, list or grid of jumps.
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
    let listing = &mut file.listing;
    if is_number(key) {
        return Order::default().push(
            listing,
            [whole_number(key)?, node.whole_number()?],
            node.line,
        );
    }
    if setting(listing, key, node)? {
        return Ok(());
    }
    match keys.find(key)? {
        "name" if matches!(node.value, Value::Null) => {}
        "name" => file.name = Some(node.scalar()?.into()),
        "rules" => file.rules = rules(node)?,
        "miss" => add_effects(listing, node, Effect::Miss { turns: 1 })?,
        "again" => add_effects(listing, node, Effect::Again)?,
        "colours" | "colors" => {
            for Entry { key, node } in node.entries()? {
                let squares = node.list()?.iter().map(Node::whole_number).collect::<Result<_>>()?;
                listing.add_colour(key, squares, node.line).on_line(node.line)?;
            }
        }
        "hold" => {
            for Entry { key, node } in node.entries()? {
                listing.add_hold(whole_number(key)?, faces(node)?, node.line).on_line(node.line)?;
            }
        }
        list => add_jumps(listing, node, Order::default().named(&Name::of(list))?)?,
    }
    Ok(())
}

fn rules(node: &Node) -> Result<FileRules> {
    let mut rules = FileRules::default();
    let mut has_dice = false;
    node.for_each_key(RULES, |key, node| {
        let house = rules.house.clone();
        match key {
            "end" => rules.end = Some(node.scalar()?.parse().on_line(node.line)),
            "die" | "choose" if std::mem::replace(&mut has_dice, true) => {
                return Err(unreadable!(
                    "the rules have both `die` and `choose`; list every die under `choose`"
                ));
            }
            "die" if is_biased(node) => rules.bias = Some(biased_die(node).on_line(node.line)),
            "die" => rules.dice = die(node)?.map(|die| vec![die]).on_line(node.line),
            "choose" => rules.dice = dice(node)?.on_line(node.line),
            "pick" => rules.house = house.with_pick(node.whole_number()?),
            "chained" => rules.house = house.with_chained(truth(node)?),
            "enter_on" => rules.house = house.with_enter_on(faces(node)?),
            "again_on" => rules.house = house.with_again_on(faces(node)?),
            "meet" => rules.house = house.with_meet(node.scalar()?.parse()?),
            _ => rules.house.streak = streak(node)?,
        }
        Ok(())
    })?;
    Ok(rules)
}

fn streak(node: &Node) -> Result<Option<(u32, Penalty)>> {
    if matches!(node.value, Value::Null) {
        return Ok(None);
    }
    let mut rolls = None;
    let mut then = None;
    node.for_each_key(STREAK, |key, node| {
        match key {
            "rolls" => rolls = Some(node.whole_number()?),
            _ => then = Some(node.scalar()?.parse()?),
        }
        Ok(())
    })?;
    rolls.zip(then).map(Some).ok_or_else(|| unreadable!("a streak needs both `rolls` and `then`"))
}

/// The outer error is a fault in the file's form, and the inner one in the die, which a flag may override.
fn die(node: &Node) -> Result<Result<Die>> {
    Ok(match &node.value {
        Value::Null => return Err(node.unexpected("a die")),
        Value::Scalar(text) => without_zero_places(text).parse(),
        Value::List(_) => Die::from_faces(faces(node)?),
        Value::Map(entries) => {
            let chances = entries.iter().map(|Entry { key, node }| Ok((&key[..], node.scalar()?)));
            Die::from_typed(chances.collect::<Result<Vec<_>>>()?.into_iter().map(Ok))
        }
    })
}

/// As [`die`], for a list of dice.
fn dice(node: &Node) -> Result<Result<Vec<Die>>> {
    let listed = node.list()?;
    if listed.is_empty() {
        return Err(unreadable!("`choose` lists no die"));
    }
    if listed.iter().all(|die| die.scalar().is_ok_and(is_number)) {
        return Err(unreadable!(
            "the numbers under `choose` could be faces, or the sides of dice; write dice such as \"d4\" or [1, 1, 2]"
        ));
    }
    Ok(listed.iter().map(die).collect::<Result<Vec<Result<Die>>>>()?.into_iter().collect())
}

fn is_biased(die: &Node) -> bool {
    match &die.value {
        Value::Map(entries) => entries
            .iter()
            .any(|entry| entry.node.scalar().is_ok_and(|chance| chance.contains(['p', 'P']))),
        _ => die.scalar().is_ok_and(BiasedDie::is_in),
    }
}

fn biased_die(node: &Node) -> Result<BiasedDie> {
    match &node.value {
        Value::Map(entries) => BiasedDie::from_typed(
            entries.iter().map(|Entry { key, node }| Ok((&key[..], node.scalar()?))),
        ),
        _ => node.scalar()?.parse(),
    }
}

fn faces(node: &Node) -> Result<Vec<Face>> {
    let face = |node: &Node| without_zero_places(node.scalar()?).parse();
    match &node.value {
        Value::Null => Ok(Vec::new()),
        Value::Scalar(_) => Ok(vec![face(node)?]),
        _ => node.list()?.iter().map(face).collect(),
    }
}

fn truth(node: &Node) -> Result<bool> {
    let text = node.scalar()?;
    let unknown =
        || Error::Unknown { what: "value", found: excerpt(text), expected: "true or false" };
    text.trim().to_lowercase().parse().map_err(|_| unknown())
}

/// Writes `16.0` and `1.6e1` as `16`, and leaves any other text, such as the faces `1,0`, as it is.
fn without_zero_places(text: &str) -> String {
    integer(text)
        .filter(|_| !text.contains(','))
        .map_or_else(|| text.into(), |number| number.to_string())
}

macro_rules! deserialize {
    ($Type:ty, $read:expr) => {
        /// Reads any self-describing format, as `docs/formats.md` says, and checks the value.
        impl<'de> Deserialize<'de> for $Type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let read: fn(&Node) -> Result<Self> = $read;
                read(&deserialize::tree(deserializer)?).map_err(de::Error::custom)
            }
        }
    };
}

deserialize!(Game, |tree| game(tree)?.game());
deserialize!(Board, |tree| with_keys(tree, BOARD)?.listing.board());
deserialize!(Die, |tree| die(tree)?);
deserialize!(Rules, |tree| {
    let rules = rules(tree)?.rules()?;
    rules.check_alone()?;
    Ok(rules)
});
