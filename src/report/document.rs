//! A computed report, before it takes a format.

use serde_json::{Map, Value, json};

use crate::number::Fraction;

pub(super) const GENERATOR: &str = concat!("ladderchain ", env!("CARGO_PKG_VERSION"));

pub(super) const LEGEND: &str = "An exact figure is a fraction, shown whole or by its number of digits. A certified one is proved to every place shown. Decimals are rounded half to even.";

/// Why a figure can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Exact,
    Certified,
    Simulated,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Certified => "certified",
            Self::Simulated => "simulated",
        }
    }
}

/// A figure, or words where there is none.
#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub text: String,
    pub kind: Option<Kind>,
    pub fraction: Option<Fraction>,
}

impl Cell {
    /// A fraction with more digits than this is not printed in a table.
    const SHORT: usize = 16;

    pub fn words(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    pub fn of(kind: Kind, text: impl ToString) -> Self {
        Self { kind: Some(kind), ..Self::words(text) }
    }

    pub fn is_long(&self) -> bool {
        self.fraction.as_ref().is_some_and(|fraction| fraction.digits() > Self::SHORT)
    }

    /// The kind, with the fraction or its size.
    pub fn basis(&self) -> String {
        match &self.fraction {
            Some(fraction) if self.is_long() => format!("exact, {} digits", fraction.digits()),
            Some(fraction) => format!("exact, {fraction}"),
            None => self.kind.map_or("", Kind::name).into(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Table {
    pub title: String,
    /// The heading over the rows' labels, then one for each column of cells.
    pub headings: Vec<&'static str>,
    pub rows: Vec<(String, Vec<Cell>)>,
}

impl Table {
    pub fn new(title: impl Into<String>, headings: &[&'static str]) -> Self {
        Self { title: title.into(), headings: headings.to_vec(), rows: Vec::new() }
    }

    pub fn push(&mut self, label: impl ToString, cells: impl Into<Vec<Cell>>) {
        self.rows.push((label.to_string(), cells.into()));
    }

    /// The headings and rows as text. A column of figures is followed by one that gives their basis.
    pub fn grid(&self) -> Vec<Vec<String>> {
        let marked = |column: usize| {
            self.rows
                .iter()
                .any(|(_, cells)| cells.get(column).is_some_and(|cell| cell.kind.is_some()))
        };
        let marked: Vec<bool> = (0..self.headings.len() - 1).map(marked).collect();
        let line = |label: &str, pair: &dyn Fn(usize) -> (String, String)| {
            let cells = marked.iter().enumerate().map(|(column, &marked)| (pair(column), marked));
            std::iter::once(label.to_owned())
                .chain(
                    cells
                        .flat_map(|((text, basis), marked)| [Some(text), marked.then_some(basis)])
                        .flatten(),
                )
                .collect()
        };
        let rows = self.rows.iter().map(|(label, cells)| {
            line(label, &|column| {
                cells.get(column).map(|cell| (cell.text.clone(), cell.basis())).unwrap_or_default()
            })
        });
        std::iter::once(line(self.headings[0], &|column| {
            (self.headings[column + 1].into(), "basis".into())
        }))
        .chain(rows)
        .collect()
    }
}

#[derive(Debug, Default)]
pub(super) struct Document {
    pub title: String,
    pub command: String,
    pub tables: Vec<Table>,
    pub json: Map<String, Value>,
    /// The path of each refused field, and the reason.
    pub notes: Vec<(String, String)>,
    /// Whether long fractions are printed whole.
    pub whole: bool,
}

impl Document {
    /// The tables, and one of the notes if there are any.
    pub fn all_tables(&self) -> impl Iterator<Item = std::borrow::Cow<'_, Table>> {
        let mut notes = Table::new("Notes", &["field", "why it is missing"]);
        self.notes.iter().for_each(|(path, reason)| notes.push(path, [Cell::words(reason)]));
        self.tables
            .iter()
            .map(std::borrow::Cow::Borrowed)
            .chain([std::borrow::Cow::Owned(notes)])
            .filter(|table| !table.rows.is_empty())
    }

    /// The fractions that are too long for their tables, each with its place, if they are wanted whole.
    pub fn long_fractions(&self) -> Vec<(String, String)> {
        let mut found = Vec::new();
        for table in self.tables.iter().filter(|_| self.whole) {
            for (label, cells) in &table.rows {
                let long =
                    cells.iter().zip(&table.headings[1..]).filter(|(cell, _)| cell.is_long());
                found.extend(long.filter_map(|(cell, heading)| {
                    Some((
                        format!("{}: {label}, {heading}", table.title),
                        cell.fraction.as_ref()?.to_string(),
                    ))
                }));
            }
        }
        found
    }

    pub fn into_json(self) -> Value {
        let mut json = self.json;
        json.insert("notes".into(), self.notes.into_iter().collect());
        json.insert(
            "about".into(),
            json!({ "version": env!("CARGO_PKG_VERSION"), "command": self.command }),
        );
        json.into()
    }
}
