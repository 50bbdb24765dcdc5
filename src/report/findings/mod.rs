//! A report's results, as types. Everything is computed here; JSON, tables and pictures only show it.

pub mod changes;
pub mod charts;
pub mod choices;
mod curves;
mod field;
pub mod formulas;
pub mod length;
pub mod lesson;
pub mod listing;
mod questions;
pub mod race;
mod recorder;
mod shading;
pub mod simulation;
pub mod states;
pub mod story;
mod study;

pub use field::{Basis, Field, Note, Number};
pub use recorder::Audience;
pub use study::{GameStudy, Purpose, Study};

use super::request::Section;
use crate::chain::Chain;
use crate::error::Result;
use length::Traps;
use recorder::Recorder;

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
    Story(Box<story::StoryFigures>),
    Listing(listing::Listing),
    Formulas(Box<formulas::Formulas>),
    OnSquares(Box<choices::OnSquares>),
    InStates(choices::InStates),
    Lesson(Box<lesson::Lesson>),
    /// A whole section is past a limit. A [`Note`] says which.
    Refused(Section),
}

impl<'a> Digits<'a> {
    pub fn of(study: &Study<'a>, audience: Audience) -> Result<Self> {
        let mut recorder = Recorder::new(study.request(), audience);
        let request = study.request();
        let known =
            if matches!(study, Study::Game(_)) { Section::OF_GAMES } else { Section::OF_CHAINS };
        let mut sections = Vec::new();
        for &section in known.iter().filter(|&&section| request.wants(section)) {
            let found = match study {
                _ if section == Section::Formula => formulas::formulas(&mut recorder)
                    .map(|found| Some(Finding::Formulas(found.into()))),
                Study::Game(study) => section_of_game(&mut recorder, study, section),
                Study::Chain { chain, .. } => section_of_chain(&mut recorder, chain, section),
            };
            match found {
                Ok(finding) => sections.extend(finding),
                Err(error) => {
                    recorder.refuse(&section.to_string(), error)?;
                    sections.push(Finding::Refused(section));
                }
            }
        }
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
        (Section::Strategy, ..) => Finding::OnSquares(choices::on_squares(recorder, study)?.into()),
        (Section::Duel, ..) => Finding::Listing(choices::duel(recorder, study)?),
        (Section::Story, ..) => Finding::Story(story::story(recorder, study)?.into()),
        (Section::Matrices, ..) => {
            Finding::Lesson(lesson::lesson(recorder, &study.named_chain()?)?.into())
        }
        _ => return Ok(None),
    }))
}

fn section_of_chain(
    recorder: &mut Recorder,
    chain: &Chain<String>,
    section: Section,
) -> Result<Option<Finding>> {
    let request = recorder.request;
    Ok(Some(match (section, request.sample) {
        (Section::Length, _) => Finding::Length(
            length::summary(recorder, &chain.length(), Traps::States(chain.traps()), None)?.into(),
        ),
        (Section::Squares, _) => Finding::States(states::chain_states(recorder, chain)?),
        (Section::Rewards, _) if !request.rewards.is_empty() => {
            Finding::Listing(questions::rewards(recorder)?)
        }
        (Section::Race, _) => {
            Finding::Race(race::race_chances(recorder, &chain.race(request.players)?)?.into())
        }
        (Section::Simulation, Some(sample)) => {
            Finding::Walks(simulation::walked(recorder, chain, sample)?.into())
        }
        (Section::Distribution, _) => {
            Finding::Distribution(length::distribution(recorder, &chain.length())?)
        }
        (Section::Strategy, _) => Finding::InStates(choices::in_states(request, chain)),
        (Section::Starts, _) => Finding::Listing(questions::starts(recorder, chain)?),
        (Section::Removal, _) => Finding::Listing(questions::removal(recorder, chain)?),
        (Section::Trace, _) => Finding::Listing(questions::trace(recorder, chain)?),
        (Section::Matrices, _) => Finding::Lesson(lesson::lesson(recorder, chain)?.into()),
        _ => return Ok(None),
    }))
}
