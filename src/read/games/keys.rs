//! What the keys of a game file mean, in JSON, TOML or any other self-describing format.

use super::game_file::{FileRules, GameFile};
use super::tree::{Entry, Node, Value};
use crate::error::{Error, Result};
use crate::game::{Die, Effect, Penalty};
use crate::number::{Fraction, excerpt};
use crate::read::listing::{Condition, ListedEffect, Listing, in_order, no_partner};
use crate::read::sheet::is_number;
use crate::read::text::{OnLine, unreadable};
use crate::read::vocabulary::{End, Kind, Label, Sense};

/// The keys that a map may have.
#[derive(Clone, Copy)]
pub struct Keys {
    known: &'static [&'static str],
    /// As a message lists them.
    listed: &'static str,
}

macro_rules! keys {
    ($first:literal $(, $middle:literal)* or $last:literal) => {
        Keys { known: &[$first, $($middle,)* $last], listed: concat!($first, $(", ", $middle,)* " or ", $last) }
    };
}

pub const GAME: Keys = keys!("name", "goal", "start", "jumps", "snakes", "chutes", "ladders", "miss", "again" or "rules");
pub const BOARD: Keys =
    keys!("goal", "start", "jumps", "snakes", "chutes", "ladders", "miss" or "again");
const RULES: Keys = keys!("end", "die", "chained", "enter_on", "again_on", "streak" or "meet");
const STREAK: Keys = keys!("rolls" or "then");

impl Keys {
    /// The key that `text` is, in any letter case. It must not have been `seen`, and now is.
    fn find(self, text: &str, seen: &mut Vec<&'static str>) -> Result<&'static str> {
        let typed = text.trim().to_lowercase().replace([' ', '-'], "_");
        let Some(&key) = self.known.iter().find(|&&key| key == typed) else {
            return Err(Error::Unknown {
                what: "key",
                found: excerpt(text),
                expected: self.listed,
            });
        };
        if seen.contains(&key) {
            return Err(unreadable!("the key `{key}` is given twice"));
        }
        seen.push(key);
        Ok(key)
    }
}

/// The game of a tree that was parsed from `text`.
pub fn game(tree: &Node, text: &str) -> Result<GameFile> {
    let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
    Reader { line_ends: Some(line_ends) }.game(tree, GAME)
}

/// Whether a tree is a list, or has some key of a game.
pub fn is_game(tree: &Node) -> bool {
    let is_known = |key: &str| GAME.find(key, &mut Vec::new()).is_ok() || whole_number(key).is_ok();
    match &tree.value {
        Value::List(_) => true,
        Value::Map(entries) => entries.iter().any(|entry| is_known(&entry.key)),
        Value::Null | Value::Scalar(_) => false,
    }
}

pub struct Reader {
    /// `None` if there is no text, and so no way to tell of a skipped field.
    line_ends: Option<Vec<usize>>,
}

impl Reader {
    pub const WITHOUT_TEXT: Self = Self { line_ends: None };

    fn line(&self, node: &Node) -> Option<usize> {
        Some(1 + self.line_ends.as_ref()?.partition_point(|&end| end < node.offset))
    }

    /// Reads a node, and blames its line for any fault.
    fn at<T>(&self, node: &Node, read: impl FnOnce() -> Result<T>) -> Result<T> {
        read().or_else(|error| match self.line(node) {
            Some(line) => Err(error).on_line(line),
            None => Err(error),
        })
    }

    /// Calls `read` with each key of a map and its value.
    fn each_key(
        &self,
        entries: &[Entry],
        keys: Keys,
        mut read: impl FnMut(&str, &Node) -> Result<()>,
    ) -> Result<()> {
        let mut seen = Vec::new();
        for Entry { key, node } in entries {
            self.at(node, || read(keys.find(key, &mut seen)?, node))?;
        }
        Ok(())
    }

    /// A map with these `keys`, or a bare map or list of jumps.
    pub fn game(&self, tree: &Node, keys: Keys) -> Result<GameFile> {
        let mut file = GameFile::of(Listing::default());
        let entries = match &tree.value {
            Value::Map(entries) if !entries.is_empty() => entries,
            Value::List(items) if !items.is_empty() => {
                self.jumps(tree, None, &mut file.listing)?;
                return Ok(file);
            }
            Value::Map(_) | Value::List(_) => {
                return self.at(tree, || Err(unreadable!("found no jumps, no goal and no rules")));
            }
            _ => {
                return self
                    .at(tree, || Err(unexpected("a game, or a map or list of jumps", tree)));
            }
        };

        let mut seen = Vec::new();
        for Entry { key, node } in entries {
            self.at(node, || match whole_number(key) {
                Ok(from) => file.listing.push(in_order(from, number(node)?), None, self.line(node)),
                Err(_) if is_size(key) => self.size(node, &mut file.listing),
                Err(_) => self.setting(keys.find(key, &mut seen)?, node, &mut file),
            })?;
        }
        Ok(file)
    }

    fn size(&self, node: &Node, listing: &mut Listing) -> Result<()> {
        let Some(line) = self.line(node) else {
            return Err(unreadable!("a size is no key of a game; call it `goal`"));
        };
        listing.conditions.push((Condition::Goal(number(node)?), line));
        Ok(())
    }

    fn setting(&self, key: &str, node: &Node, file: &mut GameFile) -> Result<()> {
        match key {
            "name" if matches!(node.value, Value::Null) => {}
            "name" => file.name = Some(scalar(node)?.into()),
            "goal" => file.listing.goal = Some(number(node)?),
            "start" => file.listing.start = Some(number(node)?),
            "rules" => file.rules = self.rules(node)?,
            "miss" => self.effects(node, Effect::Miss { turns: 1 }, &mut file.listing)?,
            "again" => self.effects(node, Effect::Again, &mut file.listing)?,
            list => self.jumps(node, Label::of(list).kind(), &mut file.listing)?,
        }
        Ok(())
    }

    /// Squares with the `usual` effect, or a map from squares to their turns to miss.
    fn effects(&self, node: &Node, usual: Effect, listing: &mut Listing) -> Result<()> {
        let mut add = |node: &Node, read: &dyn Fn() -> Result<(u32, Effect)>| {
            let (square, effect) = self.at(node, read)?;
            listing.effects.push(ListedEffect { square, effect, line: self.line(node) });
            Ok(())
        };
        match &node.value {
            Value::Null => Ok(()),
            Value::Scalar(_) => add(node, &|| Ok((number(node)?, usual))),
            Value::List(items) => {
                items.iter().try_for_each(|item| add(item, &|| Ok((number(item)?, usual))))
            }
            Value::Map(_) if usual == Effect::Again => Err(unexpected("a list of squares", node)),
            Value::Map(entries) => entries.iter().try_for_each(|Entry { key, node }| {
                add(node, &|| Ok((whole_number(key)?, Effect::Miss { turns: number(node)? })))
            }),
        }
    }

    fn jumps(&self, node: &Node, kind: Option<Kind>, listing: &mut Listing) -> Result<()> {
        match &node.value {
            Value::List(items) => {
                items.iter().try_for_each(|item| self.at(item, || self.jump(item, kind, listing)))
            }
            Value::Map(entries) => entries.iter().try_for_each(|Entry { key, node }| {
                self.at(node, || {
                    listing.push(in_order(whole_number(key)?, number(node)?), kind, self.line(node))
                })
            }),
            _ => Err(unexpected("a map or a list of jumps", node)),
        }
    }

    fn jump(&self, node: &Node, kind: Option<Kind>, listing: &mut Listing) -> Result<()> {
        let line = self.line(node);
        match &node.value {
            Value::List(ends) => match &ends[..] {
                [from, to] => listing.push(in_order(number(from)?, number(to)?), kind, line),
                [lone] => Err(no_partner(number(lone)?)),
                _ => Err(unreadable!("a jump has two numbers, not {}", ends.len())),
            },
            Value::Map(fields) => self.record(fields, kind, line, listing),
            _ => Err(unexpected("a jump such as [4, 16] or { from, to }", node)),
        }
    }

    /// A jump with named ends, and perhaps a kind and other fields.
    fn record(
        &self,
        fields: &[Entry],
        list_kind: Option<Kind>,
        line: Option<usize>,
        listing: &mut Listing,
    ) -> Result<()> {
        let labels: Vec<Label> = fields.iter().map(|field| Label::of(&field.key)).collect();
        let named_ends = labels.iter().filter(|label| label.end_alone().is_some()).count();
        let mut ends = Vec::new();
        let mut kind = list_kind;
        for (field, label) in fields.iter().zip(labels) {
            let is_beginning = named_ends == 1 && label.is_only(Sense::Square);
            let end = if is_beginning { Some(End::From) } else { label.end_alone() };
            let own_kind = match end {
                Some(end) => {
                    ends.push((end, self.at(&field.node, || number(&field.node))?));
                    label.kind()
                }
                None => self.at(&field.node, || self.other_field(field, label, listing))?,
            };
            if own_kind.is_some_and(|own| *kind.get_or_insert(own) != own) {
                return Err(unreadable!("this jump is called both a snake and a ladder"));
            }
        }
        match ends[..] {
            [first, second] => listing.push([first, second], kind, line),
            [(_, lone)] => Err(no_partner(lone)),
            _ => Err(unreadable!(
                "a jump names two ends, such as `from` and `to`, not {}",
                ends.len()
            )),
        }
    }

    /// Gives the kind that the field names, or skips it.
    fn other_field(
        &self,
        field: &Entry,
        key: Label,
        listing: &mut Listing,
    ) -> Result<Option<Kind>> {
        let is_type = key.last == Sense::Type;
        let value = match &field.node.value {
            Value::Scalar(text) if is_type => Label::of(text),
            _ => Label::default(),
        };
        if let Some(kind) = value.kind_alone() {
            return Ok(Some(kind));
        }
        let name = excerpt(&field.key);
        if key.suggests_rule() || value.suggests_rule() {
            return Err(unreadable!(
                "the field `{name}` seems to hold a rule, which a jump cannot have"
            ));
        }
        match self.line(&field.node) {
            Some(line) => listing.remarks.skip_named(line, "field", &name).map(|()| None),
            None => Err(Error::Unknown { what: "key", found: name, expected: "from, to or type" }),
        }
    }

    pub fn rules(&self, node: &Node) -> Result<FileRules> {
        let Value::Map(entries) = &node.value else {
            return Err(unexpected("a map of rules", node));
        };
        let mut rules = FileRules::default();
        self.each_key(entries, RULES, |key, node| {
            let house = rules.house.clone();
            match key {
                "end" => rules.end = Some(scalar(node)?.parse()),
                "die" => rules.die = die(node)?,
                "chained" => rules.house = house.with_chained(truth(node)?),
                "enter_on" => rules.house = house.with_enter_on(faces(node)?),
                "again_on" => rules.house = house.with_again_on(faces(node)?),
                "meet" => rules.house = house.with_meet(scalar(node)?.parse()?),
                _ => {
                    if let Some((rolls, then)) = self.streak(node)? {
                        rules.house = house.with_streak(rolls, then);
                    }
                }
            }
            Ok(())
        })?;
        Ok(rules)
    }

    fn streak(&self, node: &Node) -> Result<Option<(u32, Penalty)>> {
        let entries = match &node.value {
            Value::Null => return Ok(None),
            Value::Map(entries) => entries,
            _ => return Err(unexpected("a streak such as { rolls = 3, then = \"undo\" }", node)),
        };
        let mut rolls = None;
        let mut then = None;
        self.each_key(entries, STREAK, |key, node| {
            match key {
                "rolls" => rolls = Some(number(node)?),
                _ => then = Some(scalar(node)?.parse()?),
            }
            Ok(())
        })?;
        match rolls.zip(then) {
            None => Err(unreadable!("a streak needs both `rolls` and `then`")),
            streak => Ok(streak),
        }
    }
}

/// As `size` and `boardSize` are.
fn is_size(key: &str) -> bool {
    let label = Label::of(key);
    label.is_only(Sense::Size) || (label.first == Sense::Board && label.last == Sense::Size)
}

/// The outer error is a fault in the file's form, and the inner one in the die, which a flag may override.
pub fn die(node: &Node) -> Result<Result<Die>> {
    Ok(match &node.value {
        Value::Null => return Err(unexpected("a die", node)),
        Value::Scalar(text) => without_zero_places(text).parse(),
        Value::List(_) => Die::from_faces(faces(node)?),
        Value::Map(entries) => {
            let mut chances = Vec::new();
            for Entry { key, node } in entries {
                chances.push((&key[..], scalar(node)?));
            }
            Die::from_typed(chances.into_iter().map(Ok))
        }
    })
}

fn faces(node: &Node) -> Result<Vec<u32>> {
    let face = |node: &Node| Die::face(&without_zero_places(scalar(node)?));
    match &node.value {
        Value::Null => Ok(Vec::new()),
        Value::Scalar(_) => Ok(vec![face(node)?]),
        Value::List(items) => items.iter().map(face).collect(),
        Value::Map(_) => Err(unexpected("a list of faces", node)),
    }
}

fn truth(node: &Node) -> Result<bool> {
    let text = scalar(node)?;
    let unknown =
        || Error::Unknown { what: "value", found: excerpt(text), expected: "true or false" };
    text.trim().to_lowercase().parse().map_err(|_| unknown())
}

pub fn scalar<'a>(node: &'a Node) -> Result<&'a str> {
    match &node.value {
        Value::Scalar(text) => Ok(text),
        _ => Err(unexpected("a single value", node)),
    }
}

fn number(node: &Node) -> Result<u32> {
    let text = scalar(node)?;
    whole_number(text).or_else(|error| whole_number(&without_zero_places(text)).map_err(|_| error))
}

fn whole_number(text: &str) -> Result<u32> {
    match text.trim().parse() {
        Ok(number) if !text.contains('+') => Ok(number),
        _ => Err(unreadable!(
            "expected a whole number from 0 to {}, not `{}`",
            u32::MAX,
            excerpt(text)
        )),
    }
}

/// Writes `16.0` and `1.6e1` as `16`, and leaves any other text as it is.
fn without_zero_places(text: &str) -> String {
    let is_float = is_number(text) && text.contains(['.', 'e', 'E']) && !text.contains(['/', '%']);
    match is_float.then(|| Fraction::from_cell(text)) {
        Some(Ok(number)) if number.denominator().is_one() => number.to_string(),
        _ => text.into(),
    }
}

fn unexpected(expected: &str, node: &Node) -> Error {
    let found = match &node.value {
        Value::Null => "null".into(),
        Value::Scalar(text) => format!("`{}`", excerpt(text)),
        Value::List(_) => "a list".into(),
        Value::Map(_) => "a map".into(),
    };
    unreadable!("expected {expected}, not {found}")
}
