//! The values of a game's settings, read from a tree.

use crate::error::{Error, Result};
use crate::game::{BiasedDie, Die, Face, Penalty};
use crate::number::excerpt;
use crate::read::numbers::{integer, is_number};
use crate::read::text::unreadable;
use crate::read::tree::{Entry, Node, Value};

pub fn streak(node: &Node) -> Result<Option<(u32, Penalty)>> {
    if matches!(node.value, Value::Null) {
        return Ok(None);
    }
    let mut rolls = None;
    let mut then = None;
    node.for_each_key("rolls or then", |key, node| {
        match key {
            "rolls" => rolls = Some(node.whole_number()?),
            _ => then = Some(node.scalar()?.parse()?),
        }
        Ok(())
    })?;
    rolls.zip(then).map(Some).ok_or_else(|| unreadable!("a streak needs both `rolls` and `then`"))
}

/// Reads a die. The outer error means that the file is malformed. The inner error means that the die is invalid, which
/// does not matter if a flag overrides it.
pub fn die(node: &Node) -> Result<Result<Die>> {
    Ok(match &node.value {
        Value::Null => return Err(node.unexpected("a die")),
        Value::Scalar(text) if text.contains(" or ") => Err(unreadable!(
            "`{}` is a choice of dice; list each die under `choose`, as in --choose d4 --choose d6",
            excerpt(text)
        )),
        Value::Scalar(text) => without_zero_places(text).parse(),
        Value::List(_) => Die::from_faces(faces(node)?),
        Value::Map(entries) => {
            let chances = entries.iter().map(|Entry { key, node }| Ok((&key[..], node.scalar()?)));
            Die::from_typed(chances.collect::<Result<Vec<_>>>()?.into_iter().map(Ok))
        }
    })
}

/// Reads a list of dice. The outer error means that the file is malformed, and the inner one that a die is invalid.
pub fn dice(node: &Node) -> Result<Result<Vec<Die>>> {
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

pub fn is_biased(die: &Node) -> bool {
    match &die.value {
        Value::Map(entries) => entries
            .iter()
            .any(|entry| entry.node.scalar().is_ok_and(|chance| chance.contains(['p', 'P']))),
        _ => die.scalar().is_ok_and(BiasedDie::is_in),
    }
}

pub fn biased_die(node: &Node) -> Result<BiasedDie> {
    match &node.value {
        Value::Map(entries) => BiasedDie::from_typed(
            entries.iter().map(|Entry { key, node }| Ok((&key[..], node.scalar()?))),
        ),
        _ => node.scalar()?.parse(),
    }
}

pub fn faces(node: &Node) -> Result<Vec<Face>> {
    let face = |node: &Node| without_zero_places(node.scalar()?).parse();
    match &node.value {
        Value::Null => Ok(Vec::new()),
        Value::Scalar(_) => Ok(vec![face(node)?]),
        _ => node.list()?.iter().map(face).collect(),
    }
}

pub fn truth(node: &Node) -> Result<bool> {
    let text = node.scalar()?;
    let unknown =
        || Error::Unknown { what: "value", found: excerpt(text), expected: "true or false" };
    text.trim().to_lowercase().parse().map_err(|_| unknown())
}

/// Writes `16.0` and `1.6e1` as `16`, and leaves any other text, such as the faces `1,0`, as it is.
fn without_zero_places(text: &str) -> String {
    match integer(text) {
        Some(number) if !text.contains(',') => number.to_string(),
        _ => text.into(),
    }
}
