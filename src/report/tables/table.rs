//! A table of figures, before it takes a format.

use crate::number::Fraction;
use crate::report::findings::{Basis, Field, Number};

/// A fraction with more digits than this is not printed in a table.
const MOST_DIGITS: usize = 16;

const LEFT_OUT: &str = "left out";

/// A figure, or words where there is none.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub text: String,
    pub basis: Option<Basis>,
    pub fraction: Option<Fraction>,
}

impl Cell {
    pub fn words(text: impl ToString) -> Self {
        Self { text: text.to_string(), basis: None, fraction: None }
    }

    pub fn figure(basis: Basis, text: impl ToString) -> Self {
        Self { basis: Some(basis), ..Self::words(text) }
    }

    pub fn number(number: Number) -> Self {
        Self {
            basis: Some(number.basis()),
            text: number.tiny().unwrap_or(&number.decimal).clone(),
            fraction: number.fraction().cloned(),
        }
    }

    /// The cell of a field's value, or words for why there is none.
    pub fn of<T>(field: Field<T>, cell: impl FnOnce(T) -> Self) -> Self {
        match field {
            Field::Value(value) => cell(value),
            Field::Infinite => Self::words("infinite"),
            Field::Undefined => Self::words("none"),
            Field::Refused => Self::words(LEFT_OUT),
        }
    }

    pub fn field(field: Field<Number>) -> Self {
        Self::of(field, Self::number)
    }

    /// As [`field`](Self::field), for a moment of the length of play.
    pub fn moment(field: Field<Number>) -> Self {
        match field {
            Field::Infinite => Self::words("may never end"),
            field => Self::field(field),
        }
    }

    /// The fraction, if it is too long for a table.
    pub fn long_fraction(&self) -> Option<&Fraction> {
        self.fraction.as_ref().filter(|fraction| fraction.digits() > MOST_DIGITS)
    }

    /// The basis, with the fraction or its size.
    fn described_basis(&self) -> String {
        let Some(fraction) = &self.fraction else {
            return self.basis.map_or("", Basis::name).into();
        };
        match fraction.digits() {
            ..=MOST_DIGITS => format!("exact, {fraction}"),
            digits => format!("exact, {digits} digits"),
        }
    }
}

#[derive(Debug)]
pub struct Table {
    pub title: String,
    /// What people are told after the title, such as whose figures these are.
    pub subtitle: Option<String>,
    /// The rows that a brief report shows, if not the usual few.
    pub brief_rows: Option<usize>,
    /// The heading over the rows' labels.
    pub corner: &'static str,
    /// The heading over each column of cells.
    pub headings: Vec<String>,
    /// Whether it has so many columns that their bases are left out.
    pub is_compact: bool,
    /// The left side of its equation in LaTeX, if it is a matrix.
    pub equation: Option<&'static str>,
    /// A formula that LaTeX shows above it.
    pub latex: Option<String>,
    pub rows: Vec<Row>,
}

/// It may have fewer cells than the table has columns.
#[derive(Debug)]
pub struct Row {
    pub label: String,
    pub cells: Vec<Cell>,
}

impl Table {
    pub fn new(title: impl Into<String>, corner: &'static str, headings: &[&str]) -> Self {
        Self {
            title: title.into(),
            subtitle: None,
            brief_rows: None,
            corner,
            headings: headings.iter().map(|&heading| heading.into()).collect(),
            is_compact: false,
            equation: None,
            latex: None,
            rows: Vec::new(),
        }
    }

    pub fn with_subtitle(self, subtitle: impl Into<String>) -> Self {
        Self { subtitle: Some(subtitle.into()), ..self }
    }

    /// Whether it has anything to show but refusals.
    pub fn has_figures(&self) -> bool {
        self.rows
            .iter()
            .flat_map(|row| &row.cells)
            .any(|cell| !["", LEFT_OUT].contains(&cell.text.as_str()))
    }

    pub fn push(&mut self, label: impl ToString, cells: impl Into<Vec<Cell>>) {
        self.rows.push(Row { label: label.to_string(), cells: cells.into() });
    }

    /// Keeps so many rows, and says how many more there were.
    pub fn shorten(&mut self, kept: usize) {
        let more = self.rows.len() - kept;
        self.rows.truncate(kept);
        self.push(format!("and {more} more"), []);
    }

    /// The same table as several, each of which has at most so many columns.
    pub fn in_parts(self, most: usize) -> Vec<Self> {
        let part = |first: usize| {
            let columns = first..self.headings.len().min(first + most);
            let row = |row: &Row| Row {
                label: row.label.clone(),
                cells: row.cells[columns.clone()].to_vec(),
            };
            let title =
                if first == 0 { self.title.clone() } else { format!("{}, continued", self.title) };
            Self {
                title,
                subtitle: self.subtitle.clone(),
                latex: None,
                headings: self.headings[columns.clone()].to_vec(),
                rows: self.rows.iter().map(row).collect(),
                ..self
            }
        };
        (0..self.headings.len()).step_by(most).map(part).collect()
    }

    /// The table as text. A column of figures is followed by one that gives their basis.
    pub fn grid(&self) -> Grid {
        let blank = Cell::default();
        let mut header = vec![self.corner.to_owned()];
        let mut body: Vec<Vec<String>> =
            self.rows.iter().map(|row| vec![row.label.clone()]).collect();
        for (column, heading) in self.headings.iter().enumerate() {
            let cells: Vec<&Cell> =
                self.rows.iter().map(|row| row.cells.get(column).unwrap_or(&blank)).collect();
            let has_figures = !self.is_compact && cells.iter().any(|cell| cell.basis.is_some());
            header.push(heading.into());
            if has_figures {
                header.push("basis".into());
            }
            for (line, cell) in body.iter_mut().zip(cells) {
                line.push(cell.text.clone());
                if has_figures {
                    line.push(cell.described_basis());
                }
            }
        }
        Grid { header, body }
    }
}

/// Lines of text, all of one length.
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

    /// For each column, whether over two thirds of it are numbers, which are set flush right.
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
