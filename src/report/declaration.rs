//! What a section declares about itself, for each kind of subject that it applies to.

use super::pictures::Caption;
use super::recorder::Recorder;
use super::request::Request;
use super::setting::Setting;
use super::study::{ChainStudy, GameStudy};
use crate::chain::{Choices, Family};
use crate::error::{Error, Result};
use crate::game::BiasedGame;

/// A section's declaration for each kind of subject, or `None` where the section does not apply. A parametric game or
/// chain is a separate kind, so no section can ask it for a number that needs a value of `p`.
pub struct Declarations {
    pub game: Option<Declaration<GameStudy>>,
    pub chain: Option<Declaration<ChainStudy>>,
    pub biased_game: Option<Declaration<BiasedGame>>,
    pub family: Option<Declaration<Family<String>>>,
    /// The declaration for a decision process that has no one fixed policy, or whose policy is not needed.
    pub decisions: Option<Declaration<Choices<String, String>>>,
}

impl Declarations {
    pub const NONE: Self =
        Self { game: None, chain: None, biased_game: None, family: None, decisions: None };
}

pub struct Declaration<S: 'static> {
    /// The settings that the section's values depend on.
    pub reads: &'static [Setting],
    /// A setting that the section requires, and the error message if the section is requested without it.
    pub needs: Option<(Setting, &'static str)>,
    pub refuses: &'static [Refusal],
    pub shown: Shown,
    pub cost: Cost,
    pub record: fn(&S, &mut Recorder) -> Result<()>,
    pub pictures: &'static [Pictures<S>],
}

/// A combination of settings that a section cannot honour, although it would change the meaning of the results, and the
/// error to return for it.
pub type Refusal = (&'static [Setting], fn() -> Error);

/// When a section appears, if the caller names none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    /// The section describes the subject, and appears even if the caller names only other sections.
    Always,
    Usually,
    IfGiven(Setting),
    /// The section is a long table, which comes last and which a brief report leaves out.
    InFull,
    IfNamed,
}

/// Sections are computed in this order, so that a costly one takes no work from a cheap one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    /// The section needs only a few linear solves.
    Low,
    High,
    /// The section steps the chain until it has an answer, which can exhaust any work limit.
    Unbounded,
}

impl<S> Declaration<S> {
    pub const fn new(
        reads: &'static [Setting],
        record: fn(&S, &mut Recorder) -> Result<()>,
    ) -> Self {
        Self {
            reads,
            needs: None,
            refuses: &[],
            shown: Shown::Usually,
            cost: Cost::Low,
            record,
            pictures: &[],
        }
    }
}

/// Pictures that are drawn from one computation.
pub struct Pictures<S> {
    /// The pictures' file names, without an extension.
    pub names: &'static [&'static str],
    /// The settings that the pictures depend on, which their captions name.
    pub reads: &'static [Setting],
    /// Gives an SVG image for each name, or none if there is nothing to draw.
    pub draw: fn(&S, &Request, &Caption) -> Result<Vec<String>>,
}
