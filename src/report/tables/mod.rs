//! Findings as tables, which every format for people lays out in its own way.

mod contests;
mod formulas;
mod headline;
mod one_player;
mod sheets;
mod strategies;
mod subject;
mod table;

pub use table::{Cell, Grid, Table};

use super::command::GENERATOR;
use super::findings::{Audience, Finding, Findings, Note};
use super::request::{Request, Subject};
use crate::chain::Chain;
use crate::error::Error;

pub const LEGEND: &str = "An exact figure is a fraction, shown whole or by its number of digits. \
A certified one is proved to every place shown. Decimals are rounded half to even.";

pub struct Document {
    pub title: String,
    /// The answer, in sentences.
    pub headline: Vec<String>,
    /// What a brief report leaves out, and how to get it.
    pub omission: Option<&'static str>,
    pub command: Option<String>,
    /// The first states the subject. None is empty.
    pub tables: Vec<Table>,
    /// Whether long fractions are printed whole.
    pub has_whole_fractions: bool,
    /// The chain of a lesson, if it is small enough to draw.
    pub diagram: Option<Chain<String>>,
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
    pub fn new(request: &Request, command: Option<&str>, findings: Findings) -> Self {
        let is_for_people = findings.audience == Audience::People;
        let headline = headline::of(request, &findings, command.is_some());
        let diagram = findings.sections.iter().find_map(|finding| match finding {
            Finding::Lesson(lesson) => lesson.diagram.clone(),
            _ => None,
        });
        let mut tables = vec![subject::table(request), subject::remarks(&request.remarks)];
        for finding in findings.sections {
            tables.extend(tables_of(finding, request, is_for_people));
        }
        tables.push(notes(findings.notes, is_for_people));
        tables.retain(
            |table| if is_for_people { table.has_figures() } else { !table.rows.is_empty() },
        );
        for table in &mut tables {
            if let Some(subtitle) = table.subtitle.take().filter(|_| is_for_people) {
                table.title += &format!(" ({subtitle})");
            }
            let kept = table.brief_rows.unwrap_or(Request::MOST_BRIEF_ROWS / 2);
            if !request.has_room_for(table.rows.len()) && table.rows.len() > kept {
                table.shorten(kept);
            }
        }

        let omission = match (&request.subject, command) {
            (_, None) => "Long tables are left out. A full report has them.",
            (Subject::Game(_), _) => {
                "Long tables are left out: add --full, or --only distribution, squares or jumps."
            }
            (Subject::Chain(_), _) => {
                "Long tables are left out: add --full, or --only distribution or squares."
            }
        };
        Self {
            title: request.title(),
            headline,
            omission: request.is_brief.then_some(omission),
            command: command.map(String::from),
            tables,
            has_whole_fractions: request.exact,
            diagram,
        }
    }

    /// The words before the command, if there is one.
    pub fn credit(&self) -> String {
        format!(
            "Made by {GENERATOR}.{}",
            if self.command.is_some() { " To reproduce:" } else { "" }
        )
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

fn tables_of(finding: Finding, request: &Request, is_for_people: bool) -> Vec<Table> {
    // A chain that never ends has no length to speak of.
    let is_long_run = is_for_people && request.is_endless();
    match finding {
        Finding::Length(_) | Finding::Distribution(_) if is_long_run => Vec::new(),
        Finding::Length(summary) => one_player::length(*summary, request),
        Finding::Distribution(distribution) => one_player::distribution(distribution, request),
        Finding::Race(chances) => contests::race(*chances),
        Finding::Match(chances) => vec![contests::best_of(*chances)],
        Finding::Simulation(simulated) => {
            simulated.value().map_or(Vec::new(), contests::simulation)
        }
        Finding::Walks(walked) => walked.value().map_or(Vec::new(), contests::walks),
        Finding::Refused(_) => Vec::new(),
        Finding::OnSquares(found) => strategies::on_squares(*found, request, is_for_people),
        Finding::InStates(found) => vec![strategies::in_states(found)],
        Finding::Formulas(found) => formulas::tables(*found, request, is_for_people),
        Finding::Story(story) => contests::story(*story),
        Finding::Listing(listing) => sheets::listing(listing, is_for_people),
        Finding::Lesson(lesson) => sheets::lesson(&lesson, request, is_for_people),
        Finding::Squares(rows) => vec![one_player::squares(rows, request)],
        Finding::States(states) => one_player::states(states, is_long_run),
        Finding::Jumps(rows) => vec![one_player::jumps(rows, request)],
        Finding::WhatIf(changes) => one_player::what_if(*changes, request),
    }
}

/// People are told of the budget's refusals in one sentence of the headline, and of any other reason once.
fn notes(mut notes: Vec<Note>, is_for_people: bool) -> Table {
    if is_for_people {
        notes.retain(|note| !matches!(note.reason, Error::TooCostly { .. }));
        notes.dedup_by(|a, b| a.reason == b.reason);
    }
    let mut table = Table::new("Notes", "field", &["why it is missing"]);
    for note in notes {
        table.push(note.path, [Cell::words(note.reason)]);
    }
    table
}
