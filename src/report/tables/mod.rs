//! Findings as tables, which every format for people lays out in its own way.

mod contests;
mod headline;
mod one_player;
mod subject;
mod table;

pub use table::{Cell, Grid, Table};

use super::findings::{Finding, Findings, Note};
use super::request::{Request, Subject};

pub const LEGEND: &str = "An exact figure is a fraction, shown whole or by its number of digits. \
A certified one is proved to every place shown. Decimals are rounded half to even.";

pub struct Document {
    pub title: String,
    /// The answer, in sentences.
    pub headline: Vec<String>,
    /// What a brief report leaves out, and how to get it.
    pub omission: Option<&'static str>,
    pub command: String,
    /// The first states the subject. None is empty.
    pub tables: Vec<Table>,
    /// Whether long fractions are printed whole.
    pub has_whole_fractions: bool,
}

/// A fraction that is too long for its table.
pub struct LongFraction {
    /// Its table, row and column.
    pub place: String,
    pub digits: String,
}

impl LongFraction {
    pub const HEADING: &str = "Fractions in full";
}

impl Document {
    pub fn new(request: &Request, command: &str, findings: Findings) -> Self {
        let headline = headline::of(request, &findings);
        let mut tables = vec![subject::table(request), subject::remarks(&request.remarks)];
        for finding in findings.sections {
            tables.extend(tables_of(finding, request.subject.unit()));
        }
        tables.push(notes(findings.notes));
        tables.retain(|table| !table.rows.is_empty());
        for table in tables.iter_mut().filter(|table| !request.has_room_for(table.rows.len())) {
            table.shorten(Request::MOST_BRIEF_ROWS / 2);
        }
        let omission = match request.subject {
            Subject::Game(_) => {
                "Long tables are left out: add --full, or --only distribution, squares or jumps."
            }
            Subject::Chain(_) => {
                "Long tables are left out: add --full, or --only distribution or squares."
            }
        };
        Self {
            title: request.subject.title(),
            headline,
            omission: request.is_brief.then_some(omission),
            command: command.into(),
            tables,
            has_whole_fractions: request.exact,
        }
    }

    /// The fractions to print after the tables.
    pub fn long_fractions(&self) -> Vec<LongFraction> {
        if !self.has_whole_fractions {
            return Vec::new();
        }
        let mut found = Vec::new();
        for table in &self.tables {
            for row in &table.rows {
                for (cell, heading) in row.cells.iter().zip(&table.headings) {
                    if let Some(fraction) = cell.long_fraction() {
                        let place = format!("{}: {}, {heading}", table.title, row.label);
                        found.push(LongFraction { place, digits: fraction.to_string() });
                    }
                }
            }
        }
        found
    }
}

fn tables_of(finding: Finding, unit: &'static str) -> Vec<Table> {
    match finding {
        Finding::Length(summary) => one_player::length(*summary, unit),
        Finding::Distribution(distribution) => one_player::distribution(distribution, unit),
        Finding::Race(chances) => contests::race(*chances),
        Finding::Match(chances) => vec![contests::best_of(*chances)],
        Finding::Simulation(simulated) => {
            simulated.value().map_or(Vec::new(), contests::simulation)
        }
        Finding::Walks(walked) => walked.value().map_or(Vec::new(), contests::walks),
        Finding::Refused(_) => Vec::new(),
        Finding::Squares(rows) => vec![one_player::squares(rows)],
        Finding::States(states) => one_player::states(states),
        Finding::Jumps(rows) => vec![one_player::jumps(rows)],
        Finding::WhatIf(changes) => vec![one_player::what_if(*changes)],
    }
}

fn notes(notes: Vec<Note>) -> Table {
    let mut table = Table::new("Notes", "field", &["why it is missing"]);
    for note in notes {
        table.push(note.path, [Cell::words(note.reason)]);
    }
    table
}
