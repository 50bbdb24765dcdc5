//! Dice: fair, summed, listed and loaded.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};
use num_traits::{One, Zero};

use super::face::Face;
use super::notation::Ways;
use crate::error::{Error, Result, check_count};
use crate::number::{Fraction, excerpt, lcm};

/// A die: the exact probability of each [`Face`] that one roll can show.
///
/// A `Die` can also model the sum of several dice, a spinner, or a deck that is reshuffled after every draw. Dice with
/// the same faces and probabilities are equal, however they were made. The default is a fair six-sided die.
///
/// `str::parse` accepts these forms, and the output of `Display` parses back to the same die:
///
/// | Form | Examples |
/// |---|---|
/// | Dice notation | `d6` (or just `6`), `2d6`, `d6+d4`, `d6-2`, `max(2d6)`, `min(3d4)` |
/// | A list of equally likely faces | `1,1,-2,to 0` |
/// | Faces with probabilities | `1:0.32,2:17/25` |
/// | Faces with integer weights | `1:1,6:2` |
///
/// ```
/// use ladderchain::Die;
///
/// assert_eq!("2d2".parse::<Die>()?, Die::from_faces([2, 3, 3, 4])?);
/// assert_eq!(Die::from_faces([1, 1, 2])?.to_string(), "1:2/3,2:1/3");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "dice", alias = "spinner")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Die {
    /// The faces that can be thrown, in order. Their weights are positive and have no common factor.
    weights: Vec<(Face, UBig)>,
    total: UBig,
    /// The faces that were given probability 0, in order.
    impossible: Vec<Face>,
}

impl Die {
    const MAX_FACES: u64 = 10_000;

    const MAX_BITS: u64 = 4_096;

    /// Creates a fair die with the faces 1 to `sides`.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`] unless `sides` is from 1 to 10,000.
    #[doc(alias = "uniform")]
    pub fn fair(sides: u32) -> Result<Self> {
        Self::sum(1, sides)
    }

    /// Creates a die whose roll is the sum of `dice` fair dice with `sides` sides each. `Die::sum(2, 6)` is `2d6`.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`] unless `dice` is from 1 to 100 and `dice * sides` is from 1 to 10,000.
    pub fn sum(dice: u32, sides: u32) -> Result<Self> {
        Self::of_ways(Ways::of_sum(dice, sides)?)
    }

    /// Creates a die on which each entry of `faces` is equally likely. A face may be listed more than once.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`] unless the list has 1 to 10,000 entries. Returns [`Error::Unknown`] for a face
    /// that no die can have, such as [`Face::Doubles`].
    pub fn from_faces(faces: impl IntoIterator<Item = impl Into<Face>>) -> Result<Self> {
        let mut weights: BTreeMap<Face, UBig> = BTreeMap::new();
        for face in limited(faces)? {
            *weights.entry(face.into()).or_default() += 1_u8;
        }
        Self::checked(weights)
    }

    /// Creates a loaded die from the probability of each face.
    ///
    /// The probabilities must sum to exactly 1, and are never rescaled. Use [`weighted`](Self::weighted) for relative
    /// weights.
    ///
    /// # Errors
    /// - [`Error::DieSum`] if the probabilities do not sum to 1.
    /// - [`Error::NegativeChance`] if a probability is negative.
    /// - [`Error::RepeatedFace`] if a face is listed twice.
    /// - [`Error::Unknown`] for a face that no die can have, such as [`Face::Doubles`].
    /// - [`Error::OutOfRange`] unless there are 1 to 10,000 faces whose probabilities have a common denominator of at
    ///   most 4,096 bits.
    #[doc(alias = "biased die")]
    #[doc(alias = "loaded die")]
    #[doc(alias = "unfair die")]
    pub fn loaded(chances: impl IntoIterator<Item = (impl Into<Face>, Fraction)>) -> Result<Self> {
        let chances = limited(chances)?;
        let chances: Vec<(Face, Fraction)> =
            chances.into_iter().map(|(face, chance)| (face.into(), chance)).collect();
        let weights = Self::weights_of(&chances)?;
        let sum: Fraction = chances.iter().map(|(_, chance)| chance).sum();
        if !sum.is_one() {
            return Err(Error::DieSum { sum: sum.into() });
        }
        Self::checked(weights)
    }

    /// Creates a die on which the probability of each face is proportional to its weight.
    ///
    /// This also models a deck that is reshuffled after every draw: the weight of a face is its number of cards.
    ///
    /// # Errors
    /// Returns [`Error::DieSum`] if every weight is 0. Otherwise the errors are the same as for
    /// [`loaded`](Self::loaded), except that the weights need not sum to 1.
    #[doc(alias = "deck", alias = "cards")]
    pub fn weighted(
        weights: impl IntoIterator<Item = (impl Into<Face>, impl Into<Fraction>)>,
    ) -> Result<Self> {
        let weights: Vec<(Face, Fraction)> = limited(weights)?
            .into_iter()
            .map(|(face, weight)| (face.into(), weight.into()))
            .collect();
        Self::checked(Self::weights_of(&weights)?)
    }

    /// Parses pairs of a face and its probability. If every number is an integer, the numbers are read as weights.
    pub(crate) fn from_typed<'a>(
        entries: impl Iterator<Item = Result<(&'a str, &'a str)>>,
    ) -> Result<Self> {
        let mut chances = Vec::new();
        for entry in limited(entries)? {
            let (face, chance) = entry?;
            chances.push((face.parse::<Face>()?, Fraction::from_cell(chance)?));
        }
        let are_weights = chances.iter().all(|(_, chance)| chance.denominator().is_one());
        if are_weights { Self::weighted(chances) } else { Self::loaded(chances) }
    }

    fn of_ways(Ways { lowest, ways }: Ways) -> Result<Self> {
        let face = |number: i64| {
            Face::of_number(number).ok_or(Error::past_limit("a face", 0, u32::MAX.into()))
        };
        let faces = (lowest..).zip(ways).map(|(number, ways)| Ok((face(number)?, ways)));
        Self::checked(faces.collect::<Result<_>>()?)
    }

    fn checked(weights: BTreeMap<Face, UBig>) -> Result<Self> {
        let is_no_move = |face: &&Face| {
            matches!(face, Face::Double(_) | Face::Doubles | Face::Back(0) | Face::Next(0, _))
        };
        if let Some(face) = weights.keys().find(is_no_move) {
            return Err(Error::Unknown {
                what: "face of a die",
                found: face.to_string(),
                expected: "a move",
            });
        }
        if weights.values().all(UBig::is_zero) {
            return Err(Error::DieSum { sum: Fraction::zero().into() });
        }
        let die = Self::from_weights(weights);
        Self::check_total(&die.total).map(|()| die)
    }

    fn from_weights(faces: impl IntoIterator<Item = (Face, UBig)>) -> Self {
        let mut weights = Vec::new();
        let mut impossible = Vec::new();
        let mut common_factor = UBig::ZERO;
        for (face, weight) in faces {
            if weight.is_zero() {
                impossible.push(face);
            } else {
                common_factor = common_factor.gcd(&weight);
                weights.push((face, weight));
            }
        }
        for (_, weight) in &mut weights {
            *weight /= &common_factor;
        }
        let total = weights.iter().map(|(_, weight)| weight).sum();
        Self { weights, total, impossible }
    }

    /// The numerators of the probabilities, when they are written over their least common denominator.
    fn weights_of(chances: &[(Face, Fraction)]) -> Result<BTreeMap<Face, UBig>> {
        let mut total = UBig::ONE;
        for (face, chance) in chances {
            if chance.is_negative() {
                return Err(Error::NegativeChance {
                    of: format!("face {face}"),
                    chance: chance.clone().into(),
                });
            }
            total = lcm(&total, &chance.denominator());
            Self::check_total(&total)?;
        }
        let mut weights = BTreeMap::new();
        for &(face, ref chance) in chances {
            if weights.insert(face, chance.weight_over(&total)).is_some() {
                return Err(Error::RepeatedFace { face: face.to_string() });
            }
        }
        Ok(weights)
    }

    pub(super) fn check_total(total: &UBig) -> Result<()> {
        check_count(
            "the bits in the common denominator of a die",
            total.bit_len(),
            1,
            Self::MAX_BITS,
        )
    }

    /// Iterates over the faces in order, each with its probability. Faces that were given probability 0 are included.
    #[doc(alias = "probabilities")]
    pub fn chances(&self) -> impl Iterator<Item = (Face, Fraction)> {
        let mut chances = BTreeMap::new();
        for (face, weight) in &self.weights {
            chances.insert(*face, Fraction::reduced(weight.clone(), self.total.clone()));
        }
        for &face in &self.impossible {
            chances.insert(face, Fraction::zero());
        }
        chances.into_iter()
    }

    pub(crate) fn weights(&self) -> &[(Face, UBig)] {
        &self.weights
    }

    pub(crate) fn total(&self) -> &UBig {
        &self.total
    }

    /// The faces that can be thrown, in order.
    pub(crate) fn faces(&self) -> impl DoubleEndedIterator<Item = Face> {
        self.weights.iter().map(|&(face, _)| face)
    }

    /// The largest number of squares that a [`Face::Forward`] of this die moves, or 0 if it has no such face.
    pub(crate) fn highest_face(&self) -> u32 {
        self.faces()
            .filter_map(|face| if let Face::Forward(squares) = face { Some(squares) } else { None })
            .fold(0, u32::max)
    }

    /// The die's weights with each double split off as a [`Face::Double`], or `None` unless it is the sum of two dice.
    pub(super) fn with_doubles(&self) -> Option<Vec<(Face, UBig)>> {
        let highest = self.highest_face();
        let fewer =
            (2..=highest / 2).find(|&sides| UBig::from(sides) * (highest - sides) == self.total)?;
        format!("d{fewer}+d{}", highest - fewer).parse::<Self>().ok().filter(|sum| sum == self)?;
        let mut weights: BTreeMap<Face, UBig> = self.weights.iter().cloned().collect();
        for sum in (1..=fewer).map(|side| 2 * side) {
            weights.entry(Face::Forward(sum)).and_modify(|weight| *weight -= 1_u8);
            weights.insert(Face::Double(sum), UBig::ONE);
        }
        Some(weights.into_iter().filter(|(_, weight)| !weight.is_zero()).collect())
    }

    /// Whether the die has this face, even with probability 0.
    pub(crate) fn has(&self, face: Face) -> bool {
        if face == Face::Doubles {
            return self.with_doubles().is_some();
        }
        self.weights.binary_search_by_key(&face, |&(face, _)| face).is_ok()
            || self.impossible.binary_search(&face).is_ok()
    }

    /// The die in notation such as `d6` or `2d6`, if it is one fair die or a sum of identical fair dice.
    pub(crate) fn notation(&self) -> Option<String> {
        let Face::Forward(dice) = self.faces().next()? else { return None };
        let sides = self.highest_face().checked_div(dice)?;
        if Self::sum(dice, sides).as_ref() != Ok(self) {
            return None;
        }
        Some(if dice == 1 { format!("d{sides}") } else { format!("{dice}d{sides}") })
    }
}

pub(super) fn limited<T>(faces: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let faces: Vec<T> = faces.into_iter().take(Die::MAX_FACES as usize + 1).collect();
    check_count("the number of faces", faces.len(), 1, Die::MAX_FACES)?;
    Ok(faces)
}

/// The default is a fair six-sided die, `d6`.
impl Default for Die {
    fn default() -> Self {
        Self::from_weights((1..=6).map(|face| (Face::Forward(face), UBig::ONE)))
    }
}

impl FromStr for Die {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown = || Error::Unknown {
            what: "die",
            found: excerpt(text),
            expected: "d6, 2d6, d6+d4, max(2d6), faces such as 1,1,2, or probabilities such as 1:0.4,2:3/5",
        };
        if text.contains(':') {
            Self::from_typed(text.split(',').map(|entry| entry.split_once(':').ok_or_else(unknown)))
        } else if text.contains(',') {
            Self::from_faces(text.split(',').map(str::parse).collect::<Result<Vec<Face>>>()?)
        } else if let Ok(sides) = text.trim().parse() {
            Self::fair(sides)
        } else {
            Self::of_ways(Ways::parse(text.trim()).ok_or_else(unknown)??)
        }
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(notation) = self.notation() {
            return f.pad(&notation);
        }
        let chances: Vec<String> =
            self.chances().map(|(face, chance)| format!("{face}:{chance}")).collect();
        f.pad(&chances.join(","))
    }
}
