//! Chooses and runs the sections of one report. Errors, captions and notes are derived from the sections' declarations.

use std::sync::LazyLock;

use super::declaration::{Declaration, Declarations, Shown};
use super::pictures::Caption;
use super::recorder::{Extent, Recorder};
use super::request::Request;
use super::sections::{Section, needs_p};
use super::setting::{Setting, caption, implied};
use super::study::{ChainStudy, GameStudy};
use super::tree::{Findings, Node};
use super::words::all_of;
use crate::chain::{Choices, Family};
use crate::error::{Error, Result, alternatives};
use crate::game::BiasedGame;
use crate::sorting::Arrange;

/// A kind of subject that a report can have: a game, a chain, or the parametric form of either.
pub trait Studied: Sized + 'static {
    fn declaration(of: &'static Declarations) -> Option<&'static Declaration<Self>>;

    /// The error for a section that does not apply to this kind.
    fn lacks(section: Section) -> Error;
}

pub static GAME_SECTIONS: LazyLock<String> =
    LazyLock::new(|| names(|of| of.game.is_some() || of.biased_game.is_some()));
pub static CHAIN_SECTIONS: LazyLock<String> =
    LazyLock::new(|| names(|of| of.chain.is_some() || of.family.is_some()));

fn names(applies: fn(&Declarations) -> bool) -> String {
    let sections = Section::ALL.iter().filter(|section| applies(section.declarations()));
    alternatives(&sections.collect::<Vec<&Section>>())
}

const NOT_IN_P: Error =
    Error::Misuse("the formula section needs probabilities that depend on p, and no value of p");

impl Studied for GameStudy {
    fn declaration(of: &'static Declarations) -> Option<&'static Declaration<Self>> {
        of.game.as_ref()
    }

    fn lacks(section: Section) -> Error {
        match section.declarations().biased_game {
            Some(_) => NOT_IN_P,
            None => Error::Unknown {
                what: "section of a game",
                found: section.to_string(),
                expected: &GAME_SECTIONS,
            },
        }
    }
}

impl Studied for ChainStudy {
    fn declaration(of: &'static Declarations) -> Option<&'static Declaration<Self>> {
        of.chain.as_ref()
    }

    fn lacks(section: Section) -> Error {
        match section.declarations().family {
            Some(_) => NOT_IN_P,
            None => Error::Unknown {
                what: "section of a chain",
                found: section.to_string(),
                expected: &CHAIN_SECTIONS,
            },
        }
    }
}

impl Studied for BiasedGame {
    fn declaration(of: &'static Declarations) -> Option<&'static Declaration<Self>> {
        of.biased_game.as_ref()
    }

    fn lacks(section: Section) -> Error {
        if section.declarations().game.is_some() { needs_p() } else { GameStudy::lacks(section) }
    }
}

impl Studied for Family<String> {
    fn declaration(of: &'static Declarations) -> Option<&'static Declaration<Self>> {
        of.family.as_ref()
    }

    fn lacks(section: Section) -> Error {
        if section.declarations().chain.is_some() { needs_p() } else { ChainStudy::lacks(section) }
    }
}

impl Studied for Choices<String, String> {
    fn declaration(of: &'static Declarations) -> Option<&'static Declaration<Self>> {
        of.decisions.as_ref()
    }

    fn lacks(section: Section) -> Error {
        match section.declarations().chain {
            Some(_) => Error::Misuse(
                "with a horizon, the optimal action depends on the steps that remain, and only the sections optimum and strategy need no fixed policy",
            ),
            None => ChainStudy::lacks(section),
        }
    }
}

/// The name of a picture, and either its SVG or the error for the limit that it exceeded.
pub type Picture = (&'static str, Result<String>);

pub struct Plan<'a, S: 'static> {
    request: &'a Request,
    /// The chosen sections, in the order in which they are shown.
    sections: Vec<(Section, &'static Declaration<S>)>,
    /// The long sections that a brief report leaves out.
    pub left_out: Vec<Section>,
}

impl<'a, S: Studied> Plan<'a, S> {
    /// Chooses the sections. Returns an error if they cannot honour the request.
    pub fn new(request: &'a Request, only: Option<&[Section]>, extent: Extent) -> Result<Self> {
        if let Some(&section) = only
            .into_iter()
            .flatten()
            .find(|section| S::declaration(section.declarations()).is_none())
        {
            return Err(S::lacks(section));
        }
        let mut plan = Self { request, sections: Vec::new(), left_out: Vec::new() };
        for (section, declaration) in Self::candidates() {
            let lacking = declaration.needs.filter(|(setting, _)| !setting.is_given(request));
            let is_chosen = match (declaration.shown, only) {
                (Shown::Always, _) => true,
                (_, Some(only)) => only.contains(&section),
                (Shown::IfNamed, None) => false,
                (Shown::IfGiven(setting), None) => setting.is_given(request),
                (Shown::Usually | Shown::InFull, None) => lacking.is_none(),
            };
            if !is_chosen {
                continue;
            }
            if let Some((setting, reason)) = lacking {
                return Err(
                    Error::Misuse(reason).settled_by("to give that", setting.flags(request)[0])
                );
            }
            let are_given =
                |settings: &[Setting]| settings.iter().all(|setting| setting.is_given(request));
            if let Some((_, error)) =
                declaration.refuses.iter().find(|(settings, _)| are_given(settings))
            {
                return Err(error());
            }
            if declaration.shown == Shown::InFull && extent == Extent::Brief {
                plan.left_out.push(section);
            } else {
                plan.sections.push((section, declaration));
            }
        }
        plan.sections.arrange_by_key(|(_, declaration)| declaration.shown == Shown::InFull);
        Ok(plan)
    }

    fn candidates() -> impl Iterator<Item = (Section, &'static Declaration<S>)> {
        Section::ALL
            .iter()
            .filter_map(|&section| Some((section, S::declaration(section.declarations())?)))
    }

    pub fn chosen(&self) -> Vec<Section> {
        self.sections.iter().map(|&(section, _)| section).collect()
    }

    /// Whether the values of some section depend on a setting.
    pub fn reads(&self, setting: Setting) -> bool {
        self.sections
            .iter()
            .any(|(_, declaration)| implied(self.request, declaration.reads).contains(&setting))
    }

    /// Whether some picture depends on a setting.
    pub fn draws(&self, setting: Setting) -> bool {
        let mut pictures = self.sections.iter().flat_map(|(_, declaration)| declaration.pictures);
        pictures.any(|pictures| pictures.reads.contains(&setting))
    }

    /// The note for a `flag` of a setting that no chosen section reads.
    pub fn unused(&self, flag: &str, setting: Setting) -> String {
        let readers: Vec<_> = Self::candidates()
            .filter(|(_, declaration)| declaration.reads.contains(&setting))
            .collect();
        let lacking = |declaration: &Declaration<S>| {
            declaration.needs.filter(|(needed, _)| !needed.is_given(self.request))
        };
        if let [(_, only_reader)] = readers[..]
            && let Some((needed, _)) = lacking(only_reader)
        {
            return format!("--{flag} has no effect without --{}", needed.flags(self.request)[0]);
        }
        let sections: Vec<Section> = readers.into_iter().map(|(section, _)| section).collect();
        if sections.is_empty() {
            return format!("--{flag} has no effect on this report");
        }
        let noun = if sections.len() == 1 { "section" } else { "sections" };
        format!(
            "--{flag} has no effect here, since it applies only to the {noun} {}",
            all_of(&sections)
        )
    }

    /// Computes the sections, the cheapest first, and returns them in the order in which they are shown.
    pub fn findings(
        &self,
        subject: &S,
        recorder: &mut Recorder,
    ) -> Result<Vec<(Section, Findings)>> {
        let mut by_cost: Vec<_> = self.sections.iter().enumerate().collect();
        by_cost.arrange_by_key(|(_, (_, declaration))| declaration.cost);
        let mut found = Vec::new();
        for (place, &(section, declaration)) in by_cost {
            if let Err(error) = (declaration.record)(subject, recorder) {
                recorder.refuse(section.name(), error)?;
                let values = vec![(section.to_string().into(), Node::NULL)];
                recorder.findings = Findings { values, ..Findings::default() };
            }
            let mut findings = std::mem::take(&mut recorder.findings);
            recorder.earlier_keys.extend(findings.values.iter().map(|(key, _)| key.to_string()));
            // The report's first table states the model and the rules.
            let parts = caption(
                self.request,
                &implied(self.request, declaration.reads),
                &[Setting::Model, Setting::Rules],
            );
            for table in &mut findings.tables {
                let new_parts =
                    parts.iter().filter(|part| !table.title.shown.contains(part.as_str()));
                table.subtitle.splice(0..0, new_parts.cloned());
            }
            found.push((place, section, findings));
        }
        found.arrange_by_key(|&(place, ..)| place);
        Ok(found.into_iter().map(|(_, section, findings)| (section, findings)).collect())
    }

    pub fn pictures(
        &self,
        subject: &S,
        title: &str,
        command: Option<String>,
    ) -> Result<Vec<Picture>> {
        let mut drawn: Vec<Picture> = Vec::new();
        for pictures in self.sections.iter().flat_map(|(_, declaration)| declaration.pictures) {
            let parts = [
                vec![title.to_owned()],
                caption(self.request, &implied(self.request, pictures.reads), &[]),
            ]
            .concat();
            let caption = Caption {
                subject: parts.join("; "),
                unit: self.request.subject.unit(),
                command: command.clone(),
            };
            let names = pictures.names.iter().copied();
            match (pictures.draw)(subject, self.request, &caption) {
                Ok(images) => drawn.extend(names.zip(images.into_iter().map(Ok))),
                Err(refusal) if refusal.is_refusal() && !self.request.exact => {
                    drawn.extend(names.map(|name| (name, Err(refusal.clone()))));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(drawn)
    }
}
