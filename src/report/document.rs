//! The content of a whole report, independent of any output format.

use super::GENERATOR;
use super::command;
use super::pictures::diagram::Diagram;
use super::recorder::{Audience, Extent, MOST_BRIEF_ROWS, Note, Recorder};
use super::request::Request;
use super::sections::Section;
use super::table::{Cell, Table};
use super::tree::{Findings, Map, Node};
use super::words::named;
use crate::error::{Error, alternatives};

pub const LEGEND: &str = "An exact figure is a fraction, shown whole or by its number of digits. \
In a certified figure, every digit shown is correct. Decimals are rounded half to even.";

#[derive(Default)]
pub struct Document {
    pub title: String,
    /// The answer, in sentences.
    pub headline: Vec<String>,
    pub values: Map,
    /// The tables, none of which is empty. The first describes the game or the chain.
    pub tables: Vec<Table>,
    /// The pictures, as SVG images.
    pub pictures: Vec<String>,
    pub diagram: Option<Diagram>,
    /// What a brief report leaves out, and how to get it.
    pub omission: Option<String>,
    pub command: Option<String>,
    /// Whether long fractions are printed whole.
    pub has_whole_fractions: bool,
}

/// A fraction that is too long for its table.
pub struct LongFraction {
    /// The names of the fraction's table, row and column.
    pub place: String,
    pub digits: String,
}

impl LongFraction {
    pub const HEADING: &str = "Fractions in full";
}

impl Document {
    /// Adds the findings of the `sections`. `left_out` lists the sections that a brief report has already omitted.
    pub fn add_sections(
        &mut self,
        sections: Vec<(Section, Findings)>,
        mut left_out: Vec<Section>,
        recorder: &Recorder,
    ) {
        for (section, mut findings) in sections {
            match recorder.audience {
                Audience::People => findings.tables.retain(Table::has_figures),
                Audience::Spreadsheets | Audience::Programs => {
                    findings.tables.retain(|table| !table.rows.is_empty())
                }
            }
            if recorder.extent == Extent::Brief {
                for table in &mut findings.tables {
                    findings.is_abridged |= shorten(table);
                }
            }
            if findings.is_abridged {
                left_out.push(section);
            }
            for sentence in findings.sentences {
                // Two sections may have the same thing to say.
                if !self.headline.contains(&sentence) {
                    self.headline.push(sentence);
                }
            }
            self.values.extend(findings.values);
            self.tables.extend(findings.tables);
            self.diagram = self.diagram.take().or(findings.diagram);
        }
        self.omission = match (&left_out[..], &self.command) {
            ([], _) => None,
            (_, None) => Some("Long tables are left out. A full report has them.".into()),
            (sections, Some(_)) => Some(format!(
                "Long tables are left out: add --full, or --only {}.",
                alternatives(sections)
            )),
        };
    }

    /// Adds how the report was made: its assumptions, the remarks on its file, and the reasons for any missing figures.
    pub fn add_provenance(&mut self, recorder: &Recorder) {
        let Recorder { request, notes, .. } = recorder;
        self.headline.extend(assumptions(request));
        self.headline.extend(match &request.remarks[..] {
            [] => None,
            [remark] => Some(format!("In reading the file: {remark}.")),
            [first, rest @ ..] => {
                Some(format!("In reading the file: {first}; {} more below.", rest.len()))
            }
        });
        self.headline.extend(past_budget(notes, request, self.command.is_some()));

        // In the formats for people, one sentence above covers all figures that exceeded the budget. Any other reason
        // is listed, without consecutive repeats.
        let mut listed: Vec<&Note> = notes.iter().collect();
        if recorder.is_for_people() {
            listed.retain(|note| !is_costly(note));
            listed.dedup_by(|a, b| a.reason == b.reason);
        }
        if !listed.is_empty() {
            self.headline.push("Some figures are missing, and the notes say why.".into());
            let mut table = Table::new("Notes", "field", ["why it is missing"]);
            listed.iter().for_each(|note| table.push(&note.path, [Cell::words(note.message())]));
            self.tables.push(table);
        }

        let about =
            [("version", Node::data(crate::VERSION)), ("command", Node::data(&self.command))];
        self.values.extend([
            (
                "notes".into(),
                Node::map(notes.iter().map(|note| (&note.path, Cell::words(note.message())))),
            ),
            ("remarks".into(), Node::data(&request.remarks)),
            ("about".into(), Node::map(about)),
        ]);
    }

    /// The sentence that names this crate, followed by an introduction to the reproducing command if there is one.
    pub fn credit(&self) -> String {
        let lead = if self.command.is_some() { " To reproduce:" } else { "" };
        format!("Made by {GENERATOR}.{lead}")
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
                        let place =
                            format!("{}: {}, {}", table.heading(), row.label.shown, heading.shown);
                        found.push(LongFraction { place, digits: fraction.to_string() });
                    }
                }
            }
        }
        found
    }
}

/// Cuts a long table, and any long list in a cell, for a brief report. Returns whether anything was cut.
fn shorten(table: &mut Table) -> bool {
    /// A list is cut at the first comma past this many bytes.
    const LONGEST_LIST: usize = 200;
    let kept = table.brief_rows.unwrap_or(MOST_BRIEF_ROWS / 2);
    let mut is_cut = table.rows.len() > MOST_BRIEF_ROWS.max(kept);
    if is_cut {
        let more = table.rows.len() - kept;
        table.rows.truncate(kept);
        table.push(format!("and {more} more"), [Cell::BLANK]);
    }
    for cell in table.rows.iter_mut().flat_map(|row| &mut row.cells) {
        let Cell::Text(list, _) = cell else { continue };
        let cuts: Vec<usize> =
            list.match_indices(", ").map(|(at, _)| at).filter(|&at| at > LONGEST_LIST).collect();
        if let [first, _, _, ..] = cuts[..] {
            list.replace_range(first.., &format!(" and {} more", cuts.len()));
            is_cut = true;
        }
    }
    is_cut
}

/// A sentence that states the defaults that were assumed, if there are any.
fn assumptions(request: &Request) -> Option<String> {
    let words = |&flag: &&str| match flag {
        "goal" => Some(format!("the goal is {}", request.subject.game()?.board.goal())),
        "end" => Some("a roll past the goal wins".into()),
        _ => Some(format!("the chain starts in its first state, {}", request.subject.start()?)),
    };
    let mut assumed: Vec<String> = request.assumed.iter().filter_map(words).collect();
    assumed.extend(
        request.policy.as_ref().map(|_| "the chain always follows the optimal policy".into()),
    );
    (!assumed.is_empty()).then(|| format!("It was assumed that {}.", assumed.join(", and that ")))
}

fn is_costly(note: &Note) -> bool {
    matches!(note.reason, Error::TooCostly { .. })
}

/// Sentences that say which sections have figures that exceeded the budget, and which limits would allow them.
fn past_budget(notes: &[Note], request: &Request, has_command: bool) -> Option<String> {
    let mut keys: Vec<&str> = Vec::new();
    let mut raised = Some(request.budget.clone());
    for note in notes.iter().filter(|note| is_costly(note)) {
        keys.extend(note.path.split('/').next().filter(|key| !keys.contains(key)));
        raised = raised.and_then(|budget| budget.raised_for(&note.reason));
    }
    if keys.is_empty() {
        return None;
    }
    let mut missing =
        format!("Figures of {} are past the limits, and are left out", named("the section", &keys));
    if let Some(path) = notes.iter().find_map(|note| note.spent_by.as_ref()) {
        missing += &format!("; the work went into {path}");
    }
    Some(match raised {
        _ if request.has_fixed_limits => format!("{missing}."),
        None => format!("{missing}. No limit would allow them all."),
        Some(raised) if has_command => {
            format!("{missing}. To get them, add {}.", command::limits(&raised, &request.budget))
        }
        Some(raised) => format!(
            "{missing}. To get them, allow {:e} units of work and {:e} bytes.",
            raised.limit(),
            raised.memory_limit()
        ),
    })
}
