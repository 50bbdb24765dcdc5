//! The targets and the states to avoid, which the caller gives by their names or labels.

use std::borrow::Cow;

use super::settings::Settings;
use super::spellings::canonical;
use super::start::unknown;
use super::steps::Labelled;
use crate::chain::Names;
use crate::error::Result;
use crate::number::excerpt;
use crate::read::text::unreadable;

/// Marks the targets, and the states to avoid.
pub fn stops(
    settings: &Settings,
    states: &Names<String>,
    labels: &Labelled,
) -> Result<[Vec<bool>; 2]> {
    let is_target = marked(&settings.targets, states, labels)?;
    let is_avoided = marked(&settings.avoided, states, labels)?;
    if let Some(state) = (0..states.len()).find(|&state| is_target[state] && is_avoided[state]) {
        return Err(unreadable!(
            "the state `{}` is both a target and to be avoided",
            excerpt(&states.get(state))
        ));
    }
    Ok([is_target, is_avoided])
}

/// Marks the states that have these names or labels.
fn marked(names: &[String], states: &Names<String>, labels: &Labelled) -> Result<Vec<bool>> {
    let mut is_marked = vec![false; states.len()];
    let mut mark = |names: Vec<&str>| {
        let spelt: Vec<Cow<str>> = names.iter().map(|name| canonical(name)).collect();
        let positions =
            states.positions(&spelt.iter().map(|name| &name[..]).collect::<Vec<&str>>());
        let mut unknown = Vec::new();
        for (&name, position) in names.iter().zip(positions) {
            match (position, labels.get(name)) {
                (Some(state), _) => is_marked[state] = true,
                (None, Some(labelled)) => {
                    labelled.iter().for_each(|&state| is_marked[state] = true)
                }
                (None, None) => unknown.push(name.to_owned()),
            }
        }
        unknown
    };
    let lists = mark(names.iter().map(String::as_str).collect());
    match mark(lists.iter().flat_map(|list| split_list(list)).collect()).first() {
        Some(name) => Err(unknown(name)),
        None => Ok(is_marked),
    }
}

/// Splits a list at the commas that are outside all brackets.
fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = list.split(move |letter: char| {
        depth += i32::from("([{".contains(letter)) - i32::from(")]}".contains(letter));
        letter == ',' && depth == 0
    });
    parts.map(str::trim)
}
