//! Dice whose probabilities are polynomials in a parameter `p`.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::die::{Die, limited};
use super::face::Face;
use crate::budget::{Budget, Meter};
use crate::error::{Error, Result};
use crate::number::{Fraction, excerpt};
use crate::polynomial::{Polynomial, check_parameter};

/// A parametric die: the probability of each face is a [`Polynomial`] in a parameter `p` from 0 to 1.
///
/// Use it in a [`BiasedGame`](crate::BiasedGame) to get the expected number of turns as a function of `p`. For a loaded
/// die with fixed probabilities, use [`Die::loaded`].
///
/// `str::parse` accepts text such as `1:p,2:1-p`, and the output of `Display` parses back to the same die.
///
/// ```
/// use ladderchain::{BiasedDie, Die};
///
/// let loaded = BiasedDie::loading(&Die::fair(3)?, 3)?;
/// assert_eq!(loaded.to_string(), "1:(1-p)/2,2:(1-p)/2,3:p");
/// assert_eq!(loaded.at(&"1/3".parse()?)?, Die::fair(3)?);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "loaded die", alias = "parametric die")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BiasedDie {
    chances: BTreeMap<Face, Polynomial>,
}

impl BiasedDie {
    /// Creates a die from the probability of each face, as a polynomial in `p`.
    ///
    /// # Errors
    /// - [`Error::FormulaSum`] unless the probabilities sum to 1 for every `p`.
    /// - [`Error::NegativeSomewhere`] if a probability is negative for some `p` from 0 to 1.
    /// - [`Error::RepeatedFace`] if a face is listed twice.
    /// - [`Error::Unknown`] for a face that no die can have, such as [`Face::Doubles`].
    /// - [`Error::OutOfRange`] unless there are 1 to 10,000 faces, or if a polynomial is too large.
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

    /// Creates a die that shows `face` with probability `p`. The other faces of `die` share the remaining `1 - p` in
    /// proportion to their original probabilities.
    ///
    /// # Errors
    /// Returns [`Error::MissingFace`] if `die` does not have `face`, and [`Error::Misuse`] if no other face can be
    /// thrown.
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

    /// Parses pairs of a face and its probability.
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

    /// Iterates over the faces in order, each with its probability as a polynomial in `p`.
    #[doc(alias = "probabilities")]
    pub fn chances(&self) -> impl Iterator<Item = (Face, &Polynomial)> {
        self.chances.iter().map(|(&face, chance)| (face, chance))
    }

    /// Returns the ordinary die for one value of `p`.
    ///
    /// # Errors
    /// Returns [`Error::Parameter`] unless `p` is from 0 to 1. Returns [`Error::OutOfRange`] if the denominator of `p`,
    /// or the common denominator of the probabilities, has more than 4,096 bits.
    pub fn at(&self, p: &Fraction) -> Result<Die> {
        check_parameter(p)?;
        Die::check_total(&p.denominator())?;
        Die::loaded(self.chances().map(|(face, chance)| (face, chance.at(p))))
    }

    /// A fair die with the faces that this one can show.
    pub(super) fn support(&self) -> Result<Die> {
        Die::weighted(self.chances().map(|(face, chance)| (face, u8::from(!chance.is_zero()))))
    }

    /// Returns whether `text` describes a die with a probability that mentions `p`, such as `1:p,2:1-p`.
    ///
    /// Use this to decide whether to parse the text as a `BiasedDie` or as a [`Die`]. It does not validate the text.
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
            expected: "probabilities such as 1:p,2:1-p",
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
