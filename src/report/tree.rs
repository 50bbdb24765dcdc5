//! What a section finds: its values under their keys, and the tables and sentences that show those values.

use std::sync::Arc;

use serde::Serialize;

use super::pictures::diagram::Diagram;
use super::table::{Cell, Label, Table};
use super::value::{Missing, Value};
use crate::chain::Names;

#[derive(Default)]
pub struct Findings {
    pub values: Map,
    pub tables: Vec<Table>,
    pub sentences: Vec<String>,
    /// A drawing of a small chain, which LaTeX sets above the worked matrices.
    pub diagram: Option<Diagram>,
    /// Whether a full report would have more.
    pub is_abridged: bool,
}

/// The entries of a JSON object, in the order in which they are written.
pub type Map = Vec<(Key, Node)>;
/// The rows of a long listing share their keys.
pub type Key = Arc<str>;

pub enum Node {
    Cell(Cell),
    /// Data that is not a figure, already serialised as JSON.
    Data(String),
    List(Vec<Node>),
    Map(Map),
    /// A map from each row's label to that row's values. The map of a row is built only when it is visited.
    Listing(Box<Listing>),
    /// A list of the names of a chain's first states, and their number. A name is built only when it is written.
    Names(Arc<Names<String>>, usize),
}

impl Node {
    pub const NULL: Self = Self::Cell(Cell::Missing(Missing::Undefined));

    pub fn data(value: &(impl Serialize + ?Sized)) -> Self {
        Self::Data(serde_json::to_string_pretty(value).expect("every key is text"))
    }

    /// Long data that is meant for a program, written on one line.
    pub fn compact(value: &impl Serialize) -> Self {
        Self::Data(serde_json::to_string(value).expect("every key is text"))
    }

    pub fn list(cells: impl IntoIterator<Item: Into<Cell>>) -> Self {
        Self::List(cells.into_iter().map(Self::from).collect())
    }

    pub fn map(entries: impl IntoIterator<Item = (impl ToString, impl Into<Self>)>) -> Self {
        Self::Map(
            entries.into_iter().map(|(key, node)| (key.to_string().into(), node.into())).collect(),
        )
    }
}

impl<T: Into<Cell>> From<T> for Node {
    fn from(cell: T) -> Self {
        Self::Cell(cell.into())
    }
}

/// The keys that lead to a value. A text such as `race/wins` is cut at its slashes, and a list of keys is not.
pub struct Path<'a>(pub Vec<&'a str>);

impl<'a> From<&'a str> for Path<'a> {
    fn from(path: &'a str) -> Self {
        Self(path.split('/').collect())
    }
}

impl<'a, const N: usize> From<[&'a str; N]> for Path<'a> {
    fn from(keys: [&'a str; N]) -> Self {
        Self(keys.into())
    }
}

/// Inserts a node at the path `keys`, creating any missing maps along the path.
pub fn insert(map: &mut Map, keys: &[&str], node: Node) {
    let (first, rest) = keys.split_first().expect("a path has a key");
    if rest.is_empty() {
        return map.push((Key::from(*first), node));
    }
    let known = map.iter().rposition(|(key, _)| **key == **first);
    let place = known.unwrap_or_else(|| {
        map.push((Key::from(*first), Node::Map(Map::new())));
        map.len() - 1
    });
    let Node::Map(inner) = &mut map[place].1 else {
        unreachable!("no path passes through a value")
    };
    insert(inner, rest, node);
}

/// Cells in rows and columns, which can be shown as a table or written as one JSON object for each row.
pub struct Listing {
    pub labels: Vec<String>,
    columns: Vec<Column>,
}

struct Column {
    /// The path of this column's value within a row's JSON object.
    keys: Vec<Key>,
    heading: Label,
    cells: Vec<Cell>,
}

impl Listing {
    pub fn new(labels: impl IntoIterator<Item: ToString>) -> Self {
        Self {
            labels: labels.into_iter().map(|label| label.to_string()).collect(),
            columns: Vec::new(),
        }
    }

    pub fn push(&mut self, keys: &[&str], heading: impl Into<Label>, values: &[Value]) {
        self.push_cells(keys, heading, values.iter().cloned().map(Cell::from).collect());
    }

    pub fn push_cells(&mut self, keys: &[&str], heading: impl Into<Label>, cells: Vec<Cell>) {
        let keys = keys.iter().map(|&key| key.into()).collect();
        self.columns.push(Column { keys, heading: heading.into(), cells });
    }

    /// Each row's label, with that row's values.
    pub fn rows(&self) -> impl Iterator<Item = (&str, Node)> {
        self.labels.iter().enumerate().map(|(row, label)| (&label[..], self.row(row)))
    }

    /// One row as a map. Adjacent columns that share their first key form one nested map under that key.
    pub fn row(&self, row: usize) -> Node {
        let cell = |column: &Column| Node::Cell(column.cells[row].clone());
        let inner = |column: &Column| (Arc::clone(&column.keys[1]), cell(column));
        let entry = |columns: &[Column]| match &columns[0].keys[..] {
            [outer, _] => (Arc::clone(outer), Node::Map(columns.iter().map(inner).collect())),
            keys => (Arc::clone(&keys[0]), cell(&columns[0])),
        };
        Node::Map(self.columns.chunk_by(|a, b| a.keys[0] == b.keys[0]).map(entry).collect())
    }

    pub fn table(&self, title: impl Into<Label>, corner: &'static str) -> Table {
        let mut table =
            Table::new(title, corner, self.columns.iter().map(|column| column.heading.clone()));
        for (row, label) in self.labels.iter().enumerate() {
            table.push(label, self.columns.iter().map(|column| column.cells[row].clone()));
        }
        table
    }
}
