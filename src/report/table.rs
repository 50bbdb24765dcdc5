//! A table of figures, independent of any output format.

use std::sync::Arc;

use super::value::{Basis, Field, Missing, Number};
use crate::number::Fraction;

/// A fraction with more digits than this is not printed in a table.
const MOST_DIGITS: usize = 16;

/// The name of a table, a row or a column. Programs read CSV by these names, so CSV keeps its own `key`
/// where the words for people differ.
#[derive(Clone)]
pub struct Label {
    pub shown: String,
    key: Option<String>,
}

impl Label {
    pub fn key(&self) -> &str {
        self.key.as_ref().unwrap_or(&self.shown)
    }

    pub fn with_key(shown: impl Into<String>, key: impl Into<String>) -> Self {
        Self { shown: shown.into(), key: Some(key.into()) }
    }
}

impl<T: ToString> From<T> for Label {
    fn from(shown: T) -> Self {
        Self { shown: shown.to_string(), key: None }
    }
}

/// One entry of a table, or one leaf of the JSON.
#[derive(Clone)]
pub enum Cell {
    Number(Arc<Number>),
    Missing(Missing),
    Integer(u64, Option<Basis>),
    Text(String, Option<Basis>),
    /// An exact entry of a matrix, and the text that shows it.
    Entry(String, Box<Fraction>),
}

impl<T: Into<Cell>> From<Field<T>> for Cell {
    fn from(field: Field<T>) -> Self {
        field.map_or_else(Self::Missing, Into::into)
    }
}

impl From<Arc<Number>> for Cell {
    fn from(number: Arc<Number>) -> Self {
        Self::Number(number)
    }
}

/// An exact count, such as a quantile.
impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Integer(count, Some(Basis::Exact))
    }
}

impl Cell {
    pub const BLANK: Self = Self::Text(String::new(), None);

    pub fn words(text: impl ToString) -> Self {
        Self::Text(text.to_string(), None)
    }

    pub fn square(square: u32) -> Self {
        Self::Integer(square.into(), None)
    }

    pub fn text(&self) -> String {
        match self {
            Self::Number(number) => number.tiny.get().unwrap_or(&number.decimal).clone(),
            Self::Missing(Missing::Infinite) => "infinite".into(),
            Self::Missing(Missing::Undefined) => "none".into(),
            Self::Missing(Missing::Refused) => "left out".into(),
            Self::Integer(integer, _) => integer.to_string(),
            Self::Text(text, _) | Self::Entry(text, _) => text.clone(),
        }
    }

    pub fn basis(&self) -> Option<Basis> {
        match self {
            Self::Number(number) => Some(number.basis()),
            Self::Missing(_) => None,
            Self::Integer(_, basis) | Self::Text(_, basis) => *basis,
            Self::Entry(..) => Some(Basis::Exact),
        }
    }

    pub fn fraction(&self) -> Option<&Fraction> {
        match self {
            Self::Number(number) => number.fraction.get(),
            Self::Entry(_, fraction) => Some(fraction),
            _ => None,
        }
    }

    /// The fraction, if it is too long for a table.
    pub fn long_fraction(&self) -> Option<&Fraction> {
        self.fraction().filter(|fraction| fraction.digits() > MOST_DIGITS)
    }

    /// The text of the `basis` column: the basis, followed by the fraction or its number of digits if it is known.
    fn described_basis(&self) -> String {
        let Some(fraction) = self.fraction() else {
            return self.basis().map_or("", Basis::name).into();
        };
        match fraction.digits() {
            ..=MOST_DIGITS => format!("exact, {fraction}"),
            digits => format!("exact, {digits} digits"),
        }
    }
}

#[derive(Clone)]
pub struct Table {
    pub title: Label,
    /// The phrases shown in parentheses after the title, such as whose figures these are.
    pub subtitle: Vec<String>,
    /// The number of rows that a brief report keeps, if it differs from the default.
    pub brief_rows: Option<usize>,
    /// The heading over the rows' labels.
    pub corner: &'static str,
    /// The heading over each column of cells.
    pub headings: Vec<Label>,
    /// Whether the table is too wide to have `basis` columns.
    pub is_compact: bool,
    /// If the table is a matrix, the left side of its equation in LaTeX.
    pub equation: Option<&'static str>,
    /// A formula that the LaTeX format shows above the table.
    pub latex: Option<String>,
    pub rows: Vec<Row>,
}

/// A row may have fewer cells than the table has columns.
#[derive(Clone)]
pub struct Row {
    pub label: Label,
    pub cells: Vec<Cell>,
}

impl Table {
    pub fn new(
        title: impl Into<Label>,
        corner: &'static str,
        headings: impl IntoIterator<Item: Into<Label>>,
    ) -> Self {
        Self {
            title: title.into(),
            subtitle: Vec::new(),
            brief_rows: None,
            corner,
            headings: headings.into_iter().map(Into::into).collect(),
            is_compact: false,
            equation: None,
            latex: None,
            rows: Vec::new(),
        }
    }

    pub fn with_subtitle(mut self, part: impl Into<String>) -> Self {
        self.subtitle.push(part.into());
        self
    }

    /// The title with its subtitle, as the formats for people show it.
    pub fn heading(&self) -> String {
        match &self.subtitle[..] {
            [] => self.title.shown.clone(),
            parts => format!("{} ({})", self.title.shown, parts.join(", ")),
        }
    }

    /// Whether some cell is neither empty nor left out for exceeding a limit.
    pub fn has_figures(&self) -> bool {
        let mut cells = self.rows.iter().flat_map(|row| &row.cells);
        cells
            .any(|cell| !matches!(cell, Cell::Missing(Missing::Refused)) && !cell.text().is_empty())
    }

    pub fn push(&mut self, label: impl Into<Label>, cells: impl IntoIterator<Item: Into<Cell>>) {
        self.rows
            .push(Row { label: label.into(), cells: cells.into_iter().map(Into::into).collect() });
    }

    /// Splits the table into several, each of which has at most `width` columns.
    pub fn in_parts(self, width: usize) -> Vec<Self> {
        let part = |first: usize| {
            let columns = first..self.headings.len().min(first + width);
            let row = |row: &Row| Row {
                label: row.label.clone(),
                cells: row.cells[columns.clone()].to_vec(),
            };
            let continued = if first == 0 { "" } else { ", continued" };
            Self {
                title: format!("{}{continued}", self.title.shown).into(),
                subtitle: self.subtitle.clone(),
                latex: None,
                headings: self.headings[columns.clone()].to_vec(),
                rows: self.rows.iter().map(row).collect(),
                ..self
            }
        };
        (0..self.headings.len()).step_by(width).map(part).collect()
    }

    /// The table as text. A column of figures is followed by one that gives their basis.
    pub fn grid(&self) -> Grid {
        let blank = Cell::BLANK;
        let mut header = vec![self.corner.to_owned()];
        let mut body: Vec<Vec<String>> =
            self.rows.iter().map(|row| vec![row.label.shown.clone()]).collect();
        for (column, heading) in self.headings.iter().enumerate() {
            let cells: Vec<&Cell> =
                self.rows.iter().map(|row| row.cells.get(column).unwrap_or(&blank)).collect();
            let has_figures = !self.is_compact && cells.iter().any(|cell| cell.basis().is_some());
            header.push(heading.shown.clone());
            if has_figures {
                header.push("basis".into());
            }
            for (line, cell) in body.iter_mut().zip(cells) {
                line.push(cell.text());
                if has_figures {
                    line.push(cell.described_basis());
                }
            }
        }
        Grid { header, body }
    }
}

/// A table as text, in which every line has the same number of cells.
pub struct Grid {
    pub header: Vec<String>,
    pub body: Vec<Vec<String>>,
}

impl Grid {
    /// A cell longer than this is a paragraph, and sets no column's width.
    pub const LONGEST_ALIGNED: usize = 60;

    pub fn columns(&self) -> usize {
        self.header.len()
    }

    /// The header, and then the body.
    pub fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        std::iter::once(&self.header).chain(&self.body)
    }

    /// For each column, whether over two thirds of its cells are numbers. Such a column is aligned to the right.
    pub fn numeric_columns(&self) -> Vec<bool> {
        let is_number = |text: &str| {
            text.len() <= Self::LONGEST_ALIGNED
                && text.chars().all(|letter| letter.is_ascii_digit() || ".-+%e".contains(letter))
        };
        let is_numeric = |column: usize| {
            let numbers = self.body.iter().filter(|line| is_number(&line[column])).count();
            3 * numbers > 2 * self.body.len()
        };
        (0..self.columns()).map(is_numeric).collect()
    }
}
