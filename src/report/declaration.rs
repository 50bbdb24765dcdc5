//! What a section declares about itself, for each kind of subject that it applies to.

use super::pictures::Caption;
use super::recorder::Recorder;
use super::request::Request;
use super::setting::Setting;
use super::study::{ChainStudy, GameStudy};
use crate::chain::Family;
use crate::error::{Error, Result};
use crate::game::BiasedGame;

/// A game or a chain in `p` is a subject of its own, so no section can ask it for a number.
pub struct Declarations {
    pub game: Option<Declaration<GameStudy>>,
    pub chain: Option<Declaration<ChainStudy>>,
    pub biased_game: Option<Declaration<BiasedGame>>,
    pub family: Option<Declaration<Family<String>>>,
}

impl Declarations {
    pub const NONE: Self = Self { game: None, chain: None, biased_game: None, family: None };
}

pub struct Declaration<S: 'static> {
    /// The settings that its values depend on.
    pub reads: &'static [Setting],
    /// A setting without which it has nothing to say, and the error if it is named without that.
    pub needs: Option<(Setting, &'static str)>,
    pub refuses: &'static [Refusal],
    pub shown: Shown,
    pub cost: Cost,
    pub record: fn(&S, &mut Recorder) -> Result<()>,
    pub pictures: &'static [Pictures<S>],
}

/// Settings that together would change the meaning of a section's results and that it cannot honour, and the error.
pub type Refusal = (&'static [Setting], fn() -> Error);

/// When a section appears, if the caller names none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    /// It states the subject, and appears even if others are named.
    Always,
    Usually,
    IfGiven(Setting),
    /// It is a long table, which comes last and which a brief report leaves out.
    InFull,
    IfNamed,
}

/// Sections are computed in this order, so that a costly one takes no work from a cheap one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    /// A few solves.
    Low,
    High,
    /// It steps the chain until it has an answer, and may use up any limit.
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
    /// The names of their files.
    pub names: &'static [&'static str],
    /// The settings that they depend on, which their captions name.
    pub reads: &'static [Setting],
    /// Gives an SVG image for each name, or none if there is nothing to draw.
    pub draw: fn(&S, &Request, &Caption) -> Result<Vec<String>>,
}
