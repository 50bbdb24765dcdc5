//! Dice: fair, summed, listed and loaded.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};
use num_traits::One;

use crate::error::{Error, Result, in_range};
use crate::number::{Fraction, excerpt, lcm};

/// The exact chance of each number that one roll can show.
///
/// Dice with the same faces and chances are equal, however they were made. `str::parse` reads
/// `d6` or `6`, `2d6`, listed faces `1,1,2`, or chances `1:0.32,2:17/25`; `Display` parses back.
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
    weights: Vec<(u32, UBig)>,
    total: UBig,
    /// Faces that were given the chance 0.
    idle: Vec<u32>,
}

impl Die {
    const MAX_FACES: u64 = 10_000;
    const MAX_DICE: u64 = 100;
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
        in_range("the number of dice in a sum", dice, 1, Self::MAX_DICE)?;
        in_range(
            "the number of sides of all dice together",
            u64::from(dice) * u64::from(sides),
            1,
            Self::MAX_FACES,
        )?;
        let (sides, mut ways) = (sides as usize, vec![UBig::ONE]);
        for _ in 0..dice {
            let mut window = UBig::ZERO;
            let slide = |sum: usize| {
                window += ways.get(sum).unwrap_or(&UBig::ZERO);
                window -= sum.checked_sub(sides).map_or(&UBig::ZERO, |left| &ways[left]);
                window.clone()
            };
            ways = (0..ways.len() + sides - 1).map(slide).collect();
        }
        Ok(Self::from_weights((dice..).zip(ways)))
    }

    /// A die on which each listed face is equally likely; a face may be listed more than once.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless there are 1 to 10,000 faces.
    pub fn from_faces(faces: impl IntoIterator<Item = u32>) -> Result<Self> {
        let mut weights: BTreeMap<u32, UBig> = BTreeMap::new();
        for face in limited(faces)? {
            *weights.entry(face).or_default() += 1_u8;
        }
        Ok(Self::from_weights(weights))
    }

    /// A die with the given chance of each face. Chances are never rescaled.
    ///
    /// # Errors
    /// [`Error::DieSum`], [`Error::NegativeChance`], [`Error::RepeatedFace`], or [`Error::OutOfRange`]
    /// unless there are 1 to 10,000 faces with a common denominator of at most 4,096 bits.
    pub fn loaded(chances: impl IntoIterator<Item = (u32, Fraction)>) -> Result<Self> {
        let (mut faces, mut total) = (BTreeMap::new(), UBig::ONE);
        for (face, chance) in limited(chances)? {
            if chance.is_negative() {
                return Err(Error::NegativeChance {
                    of: format!("face {face}"),
                    chance: chance.into(),
                });
            }
            total = lcm(&total, &chance.magnitudes().1);
            in_range(
                "the bits in the common denominator of a die",
                total.bit_len(),
                1,
                Self::MAX_BITS,
            )?;
            if faces.insert(face, chance).is_some() {
                return Err(Error::RepeatedFace { face });
            }
        }
        let sum: Fraction = faces.values().sum();
        if !sum.is_one() {
            return Err(Error::DieSum { sum: sum.into() });
        }
        let weight = |(numer, denom): (UBig, UBig)| numer * (&total / denom);
        Ok(Self::from_weights(
            faces.into_iter().map(|(face, chance)| (face, weight(chance.magnitudes()))),
        ))
    }

    /// Each face with its chance, in order of face.
    pub fn chances(&self) -> impl Iterator<Item = (u32, Fraction)> {
        let thrown = self
            .weights
            .iter()
            .map(|(face, weight)| (*face, Fraction::reduce(weight.clone(), self.total.clone())));
        thrown
            .chain(self.idle.iter().map(|&face| (face, Fraction::default())))
            .collect::<BTreeMap<u32, Fraction>>()
            .into_iter()
    }

    fn from_weights(weights: impl IntoIterator<Item = (u32, UBig)>) -> Self {
        let (mut weights, idle): (Vec<(u32, UBig)>, Vec<_>) =
            weights.into_iter().partition(|(_, weight)| !weight.is_zero());
        let common = weights.iter().fold(UBig::ZERO, |common, (_, weight)| common.gcd(weight));
        weights.iter_mut().for_each(|(_, weight)| *weight /= &common);
        Self {
            total: weights.iter().map(|(_, weight)| weight).sum(),
            weights,
            idle: idle.into_iter().map(|(face, _)| face).collect(),
        }
    }

    pub(crate) fn weights(&self) -> &[(u32, UBig)] {
        &self.weights
    }

    pub(crate) fn total(&self) -> &UBig {
        &self.total
    }

    /// The faces that can be thrown, in order.
    pub(crate) fn faces(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.weights.iter().map(|&(face, _)| face)
    }

    pub(crate) fn has(&self, face: u32) -> bool {
        self.weights.binary_search_by_key(&face, |entry| entry.0).is_ok()
            || self.idle.binary_search(&face).is_ok()
    }

    /// `d6` or `2d6`, if this is such a die.
    pub(crate) fn notation(&self) -> Option<String> {
        let dice = self.faces().next()?;
        let sides = self.faces().next_back()?.checked_div(dice)?;
        let count = if dice == 1 { String::new() } else { dice.to_string() };
        (Self::sum(dice, sides).ok()? == *self).then(|| format!("{count}d{sides}"))
    }

    /// Reads typed faces, each with its typed chance.
    pub(crate) fn from_typed<'a>(
        entries: impl Iterator<Item = Result<(&'a str, &'a str)>>,
    ) -> Result<Self> {
        let read = |entry: Result<(&str, &str)>| {
            entry.and_then(|(face, chance)| Ok((Self::face(face)?, Fraction::from_cell(chance)?)))
        };
        Self::loaded(
            limited(entries)?.into_iter().map(read).collect::<Result<Vec<(u32, Fraction)>>>()?,
        )
    }

    /// Reads one typed face.
    pub(crate) fn face(text: &str) -> Result<u32> {
        match text.trim().parse::<i64>() {
            Ok(face) if face < 0 => Err(Error::NegativeFace { face }),
            Ok(face) => in_range("a face", face, 0, u32::MAX.into()).map(|()| face as u32),
            Err(_) => Err(Error::Unknown {
                what: "face",
                found: excerpt(text),
                expected: "a whole number",
            }),
        }
    }
}

fn limited<T>(faces: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let faces: Vec<T> = faces.into_iter().take(Die::MAX_FACES as usize + 1).collect();
    in_range("the number of faces", faces.len(), 1, Die::MAX_FACES).map(|()| faces)
}

/// The ordinary die, `d6`.
impl Default for Die {
    fn default() -> Self {
        Self::from_weights((1..=6).map(|face| (face, UBig::ONE)))
    }
}

impl FromStr for Die {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown = || Error::Unknown {
            what: "die",
            found: excerpt(text),
            expected: "d6, 2d6, faces such as 1,1,2, or chances such as 1:0.4,2:3/5",
        };
        if text.contains(':') {
            Self::from_typed(text.split(',').map(|entry| entry.split_once(':').ok_or_else(unknown)))
        } else if text.contains(',') {
            Self::from_faces(text.split(',').map(Self::face).collect::<Result<Vec<u32>>>()?)
        } else {
            let (dice, sides) = text.trim().split_once(['d', 'D']).unwrap_or(("", text));
            let count = |part: &str| part.trim().parse::<u32>().map_err(|_| unknown());
            Self::sum(if dice.is_empty() { 1 } else { count(dice)? }, count(sides)?)
        }
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let listed = || {
            self.chances()
                .map(|(face, chance)| format!("{face}:{chance}"))
                .collect::<Vec<String>>()
                .join(",")
        };
        f.pad(&self.notation().unwrap_or_else(listed))
    }
}
