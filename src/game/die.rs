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

/// The exact chance of each [`Face`] that one roll can show.
///
/// Dice with the same faces and chances are equal, however they were made. `str::parse` reads
/// `d6` or `6`, `2d6`, `d6+d4`, `d6-2`, `max(2d6)` or `min(3d4)`; listed faces `1,1,-2,to 0`;
/// chances `1:0.32,2:17/25`; or whole weights `1:1,6:2`. `Display` parses back.
///
/// ```
/// use ladderchain::Die;
///
/// assert_eq!("2d2".parse::<Die>()?, Die::from_faces([2, 3, 3, 4])?);
/// assert_eq!(Die::from_faces([1, 1, 2])?.to_string(), "1:2/3,2:1/3");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Die {
    /// In order of face; the weights are positive and share no factor.
    weights: Vec<(Face, UBig)>,
    total: UBig,
    /// The faces that were given the chance 0, in order.
    impossible: Vec<Face>,
}

impl Die {
    const MAX_FACES: u64 = 10_000;

    const MAX_BITS: u64 = 4_096;

    /// A fair die with the faces 1 to `sides`.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless there are 1 to 10,000 sides.
    pub fn fair(sides: u32) -> Result<Self> {
        Self::sum(1, sides)
    }

    /// The sum of `dice` fair dice, as one roll.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless there are 1 to 100 dice with 1 to 10,000 sides in all.
    pub fn sum(dice: u32, sides: u32) -> Result<Self> {
        Self::of_ways(Ways::of_sum(dice, sides)?)
    }

    fn of_ways(Ways { lowest, ways }: Ways) -> Result<Self> {
        let face = |number: i64| {
            Face::of_number(number).ok_or(Error::past_limit("a face", 0, u32::MAX.into()))
        };
        let faces = (lowest..).zip(ways).map(|(number, ways)| Ok((face(number)?, ways)));
        Self::checked(faces.collect::<Result<_>>()?)
    }

    /// A die on which each listed face is equally likely; a face may be listed more than once.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless there are 1 to 10,000 faces.
    pub fn from_faces(faces: impl IntoIterator<Item = impl Into<Face>>) -> Result<Self> {
        let mut weights: BTreeMap<Face, UBig> = BTreeMap::new();
        for face in limited(faces)? {
            *weights.entry(face.into()).or_default() += 1_u8;
        }
        Self::checked(weights)
    }

    /// A die with the given chance of each face. Chances are never rescaled.
    ///
    /// # Errors
    /// [`Error::DieSum`], [`Error::NegativeChance`], [`Error::RepeatedFace`], or [`Error::OutOfRange`]
    /// unless there are 1 to 10,000 faces with a common denominator of at most 4,096 bits.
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

    /// A die, or a deck that is reshuffled after every draw, with so many of each face.
    ///
    /// # Errors
    /// As [`loaded`](Self::loaded), where the sum need only be above 0.
    pub fn weighted(
        weights: impl IntoIterator<Item = (impl Into<Face>, impl Into<Fraction>)>,
    ) -> Result<Self> {
        let weights: Vec<(Face, Fraction)> = limited(weights)?
            .into_iter()
            .map(|(face, weight)| (face.into(), weight.into()))
            .collect();
        Self::checked(Self::weights_of(&weights)?)
    }

    /// The chances over their common denominator.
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

    /// Each face with its chance, in order of face.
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

    /// The most squares that a number moves forward.
    pub(crate) fn highest_face(&self) -> u32 {
        self.faces()
            .filter_map(|face| if let Face::Forward(squares) = face { Some(squares) } else { None })
            .fold(0, u32::max)
    }

    /// Its weights with each double as a face of its own, if it is the sum of two dice.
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

    /// Whether the die has this face, if only with the chance 0.
    pub(crate) fn has(&self, face: Face) -> bool {
        if face == Face::Doubles {
            return self.with_doubles().is_some();
        }
        self.weights.binary_search_by_key(&face, |&(face, _)| face).is_ok()
            || self.impossible.binary_search(&face).is_ok()
    }

    /// `d6` or `2d6`, if this is such a die.
    pub(crate) fn notation(&self) -> Option<String> {
        let Face::Forward(dice) = self.faces().next()? else { return None };
        let sides = self.highest_face().checked_div(dice)?;
        if Self::sum(dice, sides).as_ref() != Ok(self) {
            return None;
        }
        Some(if dice == 1 { format!("d{sides}") } else { format!("{dice}d{sides}") })
    }

    /// Reads typed faces, each with its typed chance. Whole numbers are weights.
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
}

pub(super) fn limited<T>(faces: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let faces: Vec<T> = faces.into_iter().take(Die::MAX_FACES as usize + 1).collect();
    check_count("the number of faces", faces.len(), 1, Die::MAX_FACES)?;
    Ok(faces)
}

/// The ordinary die, `d6`.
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
            expected: "d6, 2d6, d6+d4, max(2d6), faces such as 1,1,2, or chances such as 1:0.4,2:3/5",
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
