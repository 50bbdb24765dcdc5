//! A report's results, as types. Everything is computed here; JSON, tables and pictures only show it.

pub mod changes;
pub mod charts;
mod curves;
mod field;
pub mod length;
pub mod race;
mod recorder;
mod shading;
pub mod simulation;
pub mod states;
mod study;

pub use field::{Basis, Field, Note, Number};
pub use recorder::Audience;
pub use study::{GameStudy, Purpose, Study};

use super::request::Section;
use crate::chain::Chain;
use crate::error::Result;
use length::Traps;
use recorder::Recorder;

/// In the order in which they are shown.
const GAME_SECTIONS: [Section; 8] = [
    Section::Length,
    Section::Race,
    Section::Match,
    Section::Simulation,
    Section::Distribution,
    Section::Squares,
    Section::Jumps,
    Section::WhatIf,
];

pub struct Findings {
    /// In the order in which they are shown.
    pub sections: Vec<Finding>,
    pub notes: Vec<Note>,
    pub audience: Audience,
}

/// Findings with all their digits, whose fractions are yet to be sought.
pub struct Digits<'a> {
    sections: Vec<Finding>,
    recorder: Recorder<'a>,
}

/// The results of one section.
pub enum Finding {
    Length(Box<length::Summary>),
    Distribution(length::Distribution),
    Race(Box<race::RaceChances>),
    Match(Box<race::MatchChances>),
    Simulation(Box<Field<simulation::Simulated>>),
    Walks(Box<Field<simulation::Walked>>),
    Squares(Vec<states::SquareRow>),
    States(states::ChainStates),
    Jumps(Vec<changes::JumpRow>),
    WhatIf(Box<changes::BestChanges>),
    /// A whole section is past a limit. A [`Note`] says which.
    Refused(Section),
}

impl<'a> Digits<'a> {
    pub fn of(study: &Study<'a>, audience: Audience) -> Result<Self> {
        let mut recorder = Recorder::new(study.request(), audience);
        let sections = match study {
            Study::Game(study) => of_game(&mut recorder, study)?,
            Study::Chain { chain, .. } => of_chain(&mut recorder, chain)?,
        };
        Ok(Self { sections, recorder })
    }

    pub fn with_fractions(self) -> Result<Findings> {
        self.recorder.seek_fractions()?;
        Ok(Findings {
            sections: self.sections,
            notes: self.recorder.notes,
            audience: self.recorder.audience,
        })
    }
}

fn of_game(recorder: &mut Recorder, study: &GameStudy) -> Result<Vec<Finding>> {
    let request = study.request;
    let mut sections = Vec::new();
    for section in GAME_SECTIONS.into_iter().filter(|&section| request.wants(section)) {
        match section_of_game(recorder, study, section) {
            Ok(finding) => sections.extend(finding),
            Err(error) => {
                recorder.refuse(&section.to_string(), error)?;
                sections.push(Finding::Refused(section));
            }
        }
    }
    Ok(sections)
}

/// `None` if the request lacks the settings for it.
fn section_of_game(
    recorder: &mut Recorder,
    study: &GameStudy,
    section: Section,
) -> Result<Option<Finding>> {
    let request = study.request;
    Ok(Some(match (section, request.match_rules, request.sample) {
        (Section::Length, ..) => Finding::Length(length::of_game(recorder, study)?.into()),
        (Section::Race, ..) => Finding::Race(race::race_chances(recorder, study.race()?)?.into()),
        (Section::Match, Some(rules), _) => {
            Finding::Match(race::match_chances(recorder, study.race()?, rules)?.into())
        }
        (Section::Simulation, _, Some(sample)) => {
            Finding::Simulation(simulation::simulated(recorder, study, sample)?.into())
        }
        (Section::Distribution, ..) => {
            Finding::Distribution(length::distribution(recorder, study.length()?)?)
        }
        (Section::Squares, ..) => Finding::Squares(states::squares(recorder, study)?),
        (Section::Jumps, ..) => Finding::Jumps(changes::jumps(recorder, study)?),
        (Section::WhatIf, ..) => Finding::WhatIf(changes::best_changes(recorder, study)?.into()),
        (Section::Game | Section::Match | Section::Simulation, ..) => return Ok(None),
    }))
}

fn of_chain(recorder: &mut Recorder, chain: &Chain<String>) -> Result<Vec<Finding>> {
    let request = recorder.request;
    let length = chain.length();
    let mut sections = Vec::new();
    if request.wants(Section::Length) {
        let summary = length::summary(recorder, &length, Traps::States(chain.traps()), None)?;
        sections.push(Finding::Length(summary.into()));
    }
    if request.wants(Section::Squares) {
        sections.push(Finding::States(states::chain_states(recorder, chain)?));
    }
    if let Some(sample) = request.wanted_sample() {
        sections.push(Finding::Walks(simulation::walked(recorder, chain, sample)?.into()));
    }
    if request.wants(Section::Distribution) {
        sections.push(Finding::Distribution(length::distribution(recorder, &length)?));
    }
    Ok(sections)
}
