//! Reads a chain from a tree: a list of rows, a list of transitions, or a map of maps. The tree may also list the names
//! of the states.

use std::collections::{HashMap, HashSet};

use super::matrix::{self, Table};
use super::spellings::States;
use super::step_table;
use super::steps::Given;
use super::steps::{Step, Steps};
use super::totals::common_whole;
use crate::chain::Shares;
use crate::error::Result;
use crate::number::{Fraction, excerpt};
use crate::read::numbers::is_number;
use crate::read::sheet::{Row, Sheet};
use crate::read::text::{OnLine, unreadable};
use crate::read::tree::{Entry, Keys, Node, Value};
use crate::sorting::Arrange;

const KEYS: &str = "name, states, labels, index, columns, start, start_distribution, absorbing, matrix, transition_matrix, p, data, transitions or steps";

/// Fills in the `steps`, and returns the states' names. `states` is a list of names given outside the tree, if any.
pub fn read(tree: &Node, states: Option<&Node>, steps: &mut Steps) -> Result<Vec<String>> {
    let mut parts = Parts { data: None, rows: states, columns: None };
    match &tree.value {
        Value::Map(entries) if entries.iter().any(holds_the_data) => {
            tree.for_each_key(KEYS, |key, node| parts.set(key, node, steps))?;
        }
        _ => parts.data = Some(tree),
    }
    let data = parts.data.expect("some key holds the data");
    let rows = parts.rows.map(names).transpose()?;
    let columns = parts.columns.map(names).transpose()?;
    match &data.value {
        Value::Map(entries) if entries.iter().all(|entry| entry.node.list().is_ok()) => {
            let keys: Vec<String> = entries.iter().map(|entry| entry.key.to_string()).collect();
            let body = entries.iter().map(|entry| &entry.node);
            let states = read_rows(body, Some(keys), columns.or(rows), data.line, steps)?;
            check_direction(states.len(), steps)?;
            Ok(states)
        }
        Value::Map(entries) => {
            let states = read_maps(entries, States::listed(rows, data.line)?, steps)?;
            if lists_every_pair(entries) {
                check_direction(states.len(), steps)?;
            }
            Ok(states)
        }
        Value::List(items) if items.iter().all(|item| matches!(item.value, Value::Map(_))) => {
            step_table::read(
                Sheet::of_rows(records(items)?),
                States::listed(rows, data.line)?,
                steps,
            )
        }
        Value::List(items) => {
            let header = match &columns {
                Some(columns) => Row::new(data.line, columns.iter().map(String::as_str)),
                None if items.iter().all(is_named_step) => {
                    Row::new(data.line, ["from", "to", "probability"])
                }
                None => Row::default(),
            };
            if !step_table::is_header(&header, steps) {
                return read_rows(items.iter(), rows, columns, data.line, steps);
            }
            let listed = rows.filter(|_| columns.is_none());
            step_table::read(
                Sheet::listed(items.iter().map(row)).after(vec![header]),
                States::listed(listed, data.line)?,
                steps,
            )
        }
        _ => Err(data.unexpected("a list of rows, such as [[0.5, 0.5], [0, 1]]")),
    }
}

/// Whether several inner maps all have the same keys, as the columns of a data frame do.
fn lists_every_pair(entries: &[Entry]) -> bool {
    let keys = |entry: &Entry| -> Option<HashSet<String>> {
        Some(entry.node.entries().ok()?.iter().map(|inner| inner.key.to_string()).collect())
    };
    let [first, others @ ..] = entries else { return false };
    let Some(first_keys) = keys(first).filter(|keys| keys.len() > 1) else { return false };
    !others.is_empty() && others.iter().all(|other| keys(other).as_ref() == Some(&first_keys))
}

/// Returns an error if the direction of a map is ambiguous. People key a map by the source state, but pandas keys it by
/// the column, which is the destination. So the sums must show the direction, unless the caller states it or the matrix
/// is symmetric.
fn check_direction(states: usize, steps: &Steps) -> Result<()> {
    if steps.settings.direction.is_some() || !steps.polynomials.is_empty() {
        return Ok(());
    }
    let [rows_are_whole, columns_are_whole] =
        steps.sums(states).map(|sums| common_whole(&sums).is_some());
    if rows_are_whole != columns_are_whole || is_symmetric(steps) {
        return Ok(());
    }
    let fault = unreadable!(
        "the outer keys could be the states that are left, or the states that are entered, as pandas writes a table by default"
    );
    Err(fault
        .settled_by("if they are left", "by_rows")
        .settled_by("if they are entered", "by_columns"))
}

fn is_symmetric(steps: &Steps) -> bool {
    let entry = |step: &Step| ([step.from, step.to], steps.chance(step).fraction());
    let entries: HashMap<[u32; 2], Fraction> = steps.steps.iter().map(entry).collect();
    entries.iter().all(|(&[from, to], weight)| entries.get(&[to, from]) == Some(weight))
}

/// Whether an entry, such as `matrix` or `steps`, holds the chain's data. Its value must be nested, because a state
/// that happened to have such a name would hold a flat map of numbers.
fn holds_the_data(entry: &Entry) -> bool {
    let key = Keys::new(KEYS).find(&entry.key);
    let is_nested = |node: &Node| node.scalar().is_err();
    let holds_lists = match &entry.node.value {
        Value::List(items) => items.is_empty() || items.iter().any(is_nested),
        Value::Map(entries) => entries.iter().any(|entry| is_nested(&entry.node)),
        _ => false,
    };
    holds_lists
        && matches!(
            key,
            Ok("matrix" | "transition_matrix" | "p" | "data" | "transitions" | "steps")
        )
}

struct Parts<'n, 'a> {
    data: Option<&'n Node<'a>>,
    rows: Option<&'n Node<'a>>,
    columns: Option<&'n Node<'a>>,
}

impl<'n, 'a> Parts<'n, 'a> {
    fn set(&mut self, key: &str, node: &'n Node<'a>, steps: &mut Steps) -> Result<()> {
        match key {
            _ if matches!(node.value, Value::Null) => {}
            "name" => steps.remarks.skip_named(node.line, "key", key)?,
            "states" | "labels" | "index" => self.rows = Some(node),
            "columns" => self.columns = Some(node),
            "start" | "start_distribution" if steps.start.is_some() => {
                return Err(unreadable!("`{key}` gives the start a second time; keep one"));
            }
            "start" => steps.start = Some(Given::State(node.scalar()?.into())),
            "start_distribution" => steps.start = Some(start_distribution(node)?),
            "absorbing" => steps.absorbing = Some(names(node)?),
            _ if self.data.replace(node).is_some() => {
                return Err(unreadable!("`{key}` gives the transitions a second time; keep one"));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Reads a map from states to probabilities, or a list of such pairs.
fn start_distribution(node: &Node) -> Result<Given> {
    let share =
        |name: &str, number: &Node| Ok((name.to_owned(), Fraction::from_cell(number.scalar()?)?));
    let pair = |item: &Node| match item.list()? {
        [state, probability] => share(state.scalar()?, probability),
        _ => Err(item.unexpected("a state and its probability")),
    };
    let shares: Result<Vec<(String, Fraction)>> = match &node.value {
        Value::Map(entries) => entries.iter().map(|entry| share(&entry.key, &entry.node)).collect(),
        _ => node.list()?.iter().map(pair).collect(),
    };
    Ok(Given::Distribution(shares?, Shares::Exact))
}

fn names(list: &Node) -> Result<Vec<String>> {
    list.list()?.iter().map(|name| name.scalar().map(String::from)).collect()
}

fn row(list: &Node) -> Result<Row> {
    Ok(Row::new(list.line, list.list()?.iter().map(Node::scalar).collect::<Result<Vec<&str>>>()?))
}

/// Whether an item is a transition between named states, such as `["well", "ill", 0.1]`.
fn is_named_step(item: &Node) -> bool {
    matches!(item.list(), Ok([from, to, _]) if [from, to].iter().all(|end| end.scalar().is_ok_and(|name| !is_number(name))))
}

/// Converts a list of records into a table: a header of their keys, and then a row for each record.
fn records(items: &[Node]) -> Result<Vec<Row>> {
    let mut keys: Vec<&str> = Vec::new();
    let mut rows = Vec::new();
    for item in items {
        let Value::Map(fields) = &item.value else { continue };
        let mut fields: Vec<&Entry> = fields.iter().collect();
        fields.arrange_by(|a, b| a.key.cmp(&b.key));
        if rows.is_empty() {
            keys = fields.iter().map(|field| &field.key[..]).collect();
            rows.push(Row::new(item.line, keys.iter().copied()));
        }
        if !fields.iter().map(|field| &field.key).eq(&keys) {
            return Err(unreadable!(
                "this record has other keys than the first; give each `{}`",
                excerpt(&keys.join(", "))
            )
            .on_line(item.line));
        }
        rows.push(Row::new(
            item.line,
            fields.iter().map(|field| field.node.scalar()).collect::<Result<Vec<&str>>>()?,
        ));
    }
    Ok(rows)
}

fn read_rows<'n>(
    lists: impl Iterator<Item = &'n Node<'n>>,
    rows: Option<Vec<String>>,
    columns: Option<Vec<String>>,
    line: usize,
    steps: &mut Steps,
) -> Result<Vec<String>> {
    let body = lists.map(row).collect::<Result<Vec<Row>>>()?;
    let numbers = || (0..body.len()).map(|state| state.to_string()).collect();
    let rows = rows.or_else(|| columns.clone()).unwrap_or_else(numbers);
    let columns = columns.unwrap_or_else(|| rows.clone());
    if rows.len() != body.len() || body.is_empty() {
        return Err(unreadable!(
            "there are {} names for {} rows; give each state a name and a row",
            rows.len(),
            body.len()
        )
        .on_line(line));
    }
    if let Some(row) = body.iter().find(|row| row.width() != columns.len()) {
        let fault = unreadable!(
            "this row needs a cell for each of the {} states, and has {}",
            columns.len(),
            row.width()
        );
        return Err(fault.on_line(row.line));
    }
    matrix::read(
        Table {
            line,
            corner: String::new(),
            columns: (0..).zip(columns).collect(),
            first: 0,
            rows,
            body,
        },
        steps,
    )
}

/// Reads a map of maps, in which the outer key is the source of a transition and the inner key is its destination.
fn read_maps(entries: &[Entry], mut states: States, steps: &mut Steps) -> Result<Vec<String>> {
    let repeated = |key: &str, line: usize| {
        unreadable!("the key `{}` is given twice; keep one", excerpt(key)).on_line(line)
    };
    let mut sources = Vec::new();
    for Entry { key, node } in entries {
        sources.push(states.number(key, node.line).on_line(node.line)?);
    }
    let mut latest_source = Vec::new();
    let mut has_row = vec![false; states.len()];
    for (Entry { key, node }, from) in entries.iter().zip(sources) {
        if std::mem::replace(&mut has_row[from], true) {
            return Err(repeated(key, node.line));
        }
        let targets = match &node.value {
            Value::Map(targets) => targets,
            Value::List(items) if items.is_empty() => continue,
            _ => return Err(node.unexpected("a map from states to probabilities")),
        };
        for Entry { key, node } in targets {
            let to = states.number(key, node.line).on_line(node.line)?;
            latest_source.resize(states.len(), None);
            if latest_source[to].replace(from) == Some(from) {
                return Err(repeated(key, node.line));
            }
            steps.push_cell(from, to, node.scalar()?, node.line).on_line(node.line)?;
        }
    }
    states.finish(steps)
}
