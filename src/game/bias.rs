//! Dice whose chances depend on `p`.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::die::{Die, limited};
use super::face::Face;
use crate::budget::{Budget, Meter};
use crate::error::{Error, Result};
use crate::number::{Fraction, excerpt};
use crate::polynomial::{Polynomial, check_parameter};

/// A die for each `p` from 0 to 1. `str::parse` reads `1:p,2:1-p`, and `Display` parses back.
///
/// ```
/// use ladderchain::{BiasedDie, Die};
///
/// let loaded = BiasedDie::loading(&Die::fair(3)?, 3)?;
/// assert_eq!(loaded.to_string(), "1:(1-p)/2,2:(1-p)/2,3:p");
/// assert_eq!(loaded.at(&"1/3".parse()?)?, Die::fair(3)?);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BiasedDie {
    chances: BTreeMap<Face, Polynomial>,
}

impl BiasedDie {
    /// A die with the given chance of each face.
    ///
    /// # Errors
    /// [`Error::FormulaSum`], [`Error::NegativeSomewhere`], and those of [`Die::loaded`].
    pub fn new(chances: impl IntoIterator<Item = (impl Into<Face>, Polynomial)>) -> Result<Self> {
        let meter = Meter::new(&Budget::new(), "the check of the die");
        let mut die = Self { chances: BTreeMap::new() };
        for (face, chance) in limited(chances)? {
            let face = face.into();
            chance.check_chance(|| format!("face {face}"), &meter)?;
            if die.chances.insert(face, chance).is_some() {
                return Err(Error::RepeatedFace { face: face.to_string() });
            }
        }
        die.chances.values().sum::<Polynomial>().check_sum(|| "the die".into())?;
        die.support().map(|_| die)
    }

    /// Gives one face of a die the chance `p`. The others share the rest in proportion.
    ///
    /// # Errors
    /// [`Error::MissingFace`], or [`Error::Misuse`] if no other face can be thrown.
    pub fn loading(die: &Die, face: impl Into<Face>) -> Result<Self> {
        let loaded = face.into();
        let own = die
            .chances()
            .find(|&(face, _)| face == loaded)
            .ok_or(Error::MissingFace { named_by: "the load", face: loaded.to_string() })?
            .1;
        let scale = Fraction::from(1)
            .checked_div(&own.complement())
            .ok_or(Error::Misuse("a die with one face cannot be loaded"))?;
        let rest = (1 - Polynomial::p()) * scale;
        Self::new(die.chances().map(|(face, chance)| {
            (face, if face == loaded { Polynomial::p() } else { &rest * chance })
        }))
    }

    /// Each face with its chance, in order of face.
    pub fn chances(&self) -> impl Iterator<Item = (Face, &Polynomial)> {
        self.chances.iter().map(|(&face, chance)| (face, chance))
    }

    /// The die at one value of `p`.
    ///
    /// # Errors
    /// [`Error::Parameter`] unless it is from 0 to 1, and those of [`Die::loaded`].
    pub fn at(&self, p: &Fraction) -> Result<Die> {
        check_parameter(p)?;
        Die::check_total(&p.denominator())?;
        Die::loaded(self.chances().map(|(face, chance)| (face, chance.at(p))))
    }

    /// A fair die with the faces that this one can show.
    pub(super) fn support(&self) -> Result<Die> {
        Die::weighted(self.chances().map(|(face, chance)| (face, u8::from(!chance.is_zero()))))
    }

    /// Reads typed faces, each with its typed chance.
    pub(crate) fn from_typed<'a>(
        entries: impl Iterator<Item = Result<(&'a str, &'a str)>>,
    ) -> Result<Self> {
        let typed = |entry: Result<(&str, &str)>| {
            entry.and_then(|(face, chance)| Ok((face.parse()?, chance.parse()?)))
        };
        Self::new(
            limited(entries)?
                .into_iter()
                .map(typed)
                .collect::<Result<Vec<(Face, Polynomial)>>>()?,
        )
    }

    /// Whether a typed die gives some face a chance that names `p`.
    pub fn is_in(text: &str) -> bool {
        text.split(',')
            .filter_map(|entry| entry.split_once(':'))
            .any(|(_, chance)| chance.contains(['p', 'P']))
    }
}

impl FromStr for BiasedDie {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown = || Error::Unknown {
            what: "die",
            found: excerpt(text),
            expected: "chances such as 1:p,2:1-p",
        };
        Self::from_typed(text.split(',').map(|entry| entry.split_once(':').ok_or_else(unknown)))
    }
}

impl fmt::Display for BiasedDie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chances: Vec<String> = self
            .chances()
            .map(|(face, chance)| format!("{face}:{}", chance.to_string().replace(' ', "")))
            .collect();
        f.pad(&chances.join(","))
    }
}
