//! Reads a board's jumps, effects and settings from a tree.

use super::listing::{ListedEffect, Listing, no_partner};
use super::names::{End, Kind, Name, Setting, is_aside, names_kind};
use crate::error::{NO_LINE, Result};
use crate::game::Effect;
use crate::number::excerpt;
use crate::read::numbers::{integer, is_number, whole_number};
use crate::read::prose::speaks_of_rules;
use crate::read::text::{OnLine, unreadable};
use crate::read::tree::{Entry, Node, Value};

/// What a heading or a label says about the jumps under it: the order of their ends, and their kind.
#[derive(Clone, Copy)]
pub struct Order {
    /// Which end each number of a pair is, if the pair does not say so itself.
    pub ends: [End; 2],
    pub kind: Option<Kind>,
}

impl Default for Order {
    fn default() -> Self {
        Self { ends: [End::From, End::To], kind: None }
    }
}

impl Order {
    /// Returns this order with the kind of jump that `name` gives. It is an error if the two kinds conflict.
    pub fn named(self, name: &Name) -> Result<Self> {
        match (self.kind, name.kind()) {
            (Some(one), Some(other)) if one != other => Err(unreadable!(
                "this jump is called both a snake and a ladder; keep the word that is right"
            )),
            (one, other) => Ok(Self { kind: one.or(other), ..self }),
        }
    }

    pub fn push(self, listing: &mut Listing, [first, second]: [u32; 2], line: usize) -> Result<()> {
        listing.push([(self.ends[0], first), (self.ends[1], second)], self.kind, line).on_line(line)
    }
}

/// Adds the jumps of a map, a list or a grid. A map may also hold lists of jumps, and settings.
pub fn add_jumps(listing: &mut Listing, node: &Node, order: Order) -> Result<()> {
    match &node.value {
        Value::List(rows) if is_grid(rows) => add_grid(listing, rows, order),
        Value::List(items) => items.iter().try_for_each(|item| add_jump(listing, item, order)),
        Value::Map(entries) => {
            let mut kinds = Vec::new();
            for Entry { key, node } in entries {
                if is_number(key) {
                    order.push(
                        listing,
                        [whole_number(key).on_line(node.line)?, node.whole_number()?],
                        node.line,
                    )?;
                } else if !setting(listing, key, node)? {
                    let name = Name::of(key);
                    if !name.is_of_jumps() || kinds.contains(&name.kind()) {
                        let fault = unreadable!(
                            "`{}` is neither a square nor a new list of jumps; write jumps like {{4: 16, 21: 3}}",
                            excerpt(key)
                        );
                        return Err(fault.on_line(node.line));
                    }
                    kinds.push(name.kind());
                    add_jumps(listing, node, order.named(&name).on_line(node.line)?)?;
                }
            }
            Ok(())
        }
        _ => Err(node.unexpected("a map or a list of jumps")),
    }
}

/// Sets the goal, the last square, the start or a size. Returns `false` if the key names none of them.
pub fn setting(listing: &mut Listing, key: &str, node: &Node) -> Result<bool> {
    let Some(setting) = Setting::of(key) else { return Ok(false) };
    listing.set(setting, node.whole_number()?, node.line).on_line(node.line)?;
    Ok(true)
}

/// Adds one jump, written as a record or as a pair of squares with an optional kind.
pub fn add_jump(listing: &mut Listing, node: &Node, mut order: Order) -> Result<()> {
    const EXPECTED: &str = "a jump such as [4, 16] or { from: 4, to: 16 }";
    let items = match &node.value {
        Value::List(items) => items,
        Value::Map(fields) => {
            return add_record(listing, fields, order, node.line).on_line(node.line);
        }
        _ => return Err(node.unexpected(EXPECTED)),
    };
    let mut squares = Vec::new();
    for item in items {
        let text = item.scalar()?;
        match (!is_number(text)).then(|| Name::of(text)).filter(Name::is_of_jumps) {
            Some(name) => order = order.named(&name).on_line(node.line)?,
            None => squares.push(item.whole_number()?),
        }
    }
    match squares[..] {
        [first, second] => order.push(listing, [first, second], node.line),
        [lone] => Err(no_partner(lone).on_line(node.line)),
        _ => Err(node.unexpected(EXPECTED)),
    }
}

fn add_record(
    listing: &mut Listing,
    fields: &[Entry],
    mut order: Order,
    line: usize,
) -> Result<()> {
    let names: Vec<Name> = fields.iter().map(|field| Name::of(&field.key)).collect();
    let names_one_end = names.iter().filter_map(Name::end).eq([End::To]);
    let mut ends = Vec::new();
    for (Entry { key, node }, name) in fields.iter().zip(&names) {
        if let Some(end) = name.end().or((names_one_end && name.is_square()).then_some(End::From)) {
            ends.push((end, node.whole_number()?));
            order = order.named(name)?;
        } else {
            order = other_field(listing, "field", key, node, order).on_line(node.line)?;
        }
    }
    match ends[..] {
        [first, second] => listing.push([first, second], order.kind, line),
        [(_, lone)] => Err(no_partner(lone)),
        _ => Err(unreadable!("a jump names two ends, such as `from` and `to`, not {}", ends.len())),
    }
}

/// Handles a field or a column that is not an end of the jump: it either gives the jump's kind or is skipped. `what` is
/// the noun for it in messages.
pub fn other_field(
    listing: &mut Listing,
    what: &str,
    key: &str,
    node: &Node,
    order: Order,
) -> Result<Order> {
    let name = node.scalar().map(Name::of).unwrap_or_default();
    if name.is_of_jumps() && (names_kind(key) || is_aside(key)) {
        return order.named(&name);
    }
    if names_kind(key) {
        return Err(node.unexpected("`snake` or `ladder`"));
    }
    // Data from serde has no line numbers. Nothing in it is skipped, because serde has no way to report remarks.
    if is_aside(key) && node.has(speaks_of_rules) {
        return Err(unreadable!(
            "the {what} `{}` could change a jump, since it mentions dice, turns, rolls or landing; reword it, or remove it",
            excerpt(key)
        ));
    }
    if !is_aside(key) || node.line == NO_LINE {
        return Err(unreadable!(
            "the {what} `{}` could change a jump; remove it, or call it `note` if it is one",
            excerpt(key)
        ));
    }
    listing.remarks.skip_named(node.line, what, key)?;
    Ok(order)
}

/// Adds squares that all have the `usual` effect, or a map from squares to the number of turns to miss.
pub fn add_effects(listing: &mut Listing, node: &Node, usual: Effect) -> Result<()> {
    let mut add = |square: u32, effect: Effect, line: usize| {
        listing.effects.push(ListedEffect { square, effect, line })
    };
    match &node.value {
        Value::Null => {}
        Value::Scalar(_) => add(node.whole_number()?, usual, node.line),
        Value::List(items) => {
            for item in items {
                add(item.whole_number()?, usual, item.line);
            }
        }
        Value::Map(_) if usual == Effect::Again => return Err(node.unexpected("a list of squares")),
        Value::Map(entries) => {
            for Entry { key, node } in entries {
                add(whole_number(key)?, Effect::Miss { turns: node.whole_number()? }, node.line);
            }
        }
    }
    Ok(())
}

const NO_JUMP: i64 = -1;

/// Whether the rows form a square grid in which −1 marks a square with no jump.
pub fn is_grid(rows: &[Node]) -> bool {
    let is_square = rows
        .iter()
        .all(|row| matches!(&row.value, Value::List(cells) if cells.len() == rows.len()));
    is_square && rows.iter().any(|row| row.has(|cell| integer(cell) == Some(NO_JUMP)))
}

/// Adds the jumps of a grid. Its squares are numbered from 1 at the bottom left, in rows of alternating direction.
fn add_grid(listing: &mut Listing, rows: &[Node], order: Order) -> Result<()> {
    let mut square = 0;
    for (level, row) in rows.iter().rev().enumerate() {
        let mut cells: Vec<&Node> = row.list()?.iter().collect();
        if level % 2 == 1 {
            cells.reverse();
        }
        for cell in cells {
            square += 1;
            if integer(cell.scalar()?) != Some(NO_JUMP) {
                Order { kind: order.kind, ..Order::default() }.push(
                    listing,
                    [square, cell.whole_number()?],
                    cell.line,
                )?;
            }
        }
    }
    listing
        .set(Setting::Start, 1, rows[0].line)
        .and(listing.set(Setting::Goal, square, rows[0].line))
        .on_line(rows[0].line)
}
