//! The faces of a die, a spinner or a reshuffled deck. Each is a move.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::number::excerpt;
use crate::sorting::Arrange;

/// The result of one roll of a [`Die`](crate::Die), which says how the piece moves.
///
/// An integer converts to a face with `From`, and a negative one moves backward. `str::parse` accepts text such as `3`,
/// `-2`, `to 9`, `next red`, `next 2 red` or `doubles`.
///
/// ```
/// use ladderchain::Face;
///
/// assert_eq!("-2".parse::<Face>()?, Face::Back(2));
/// assert_eq!("Next 2 Red".parse::<Face>()?.to_string(), "next 2 red");
/// assert_eq!(Face::from(6), 6);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Face {
    /// Moves forward by this number of squares, subject to the end rule. A 0 does not move the piece.
    Forward(u32),
    /// Moves forward by this number of squares, which is the sum of two dice that show the same number. A double is
    /// distinguished from `Forward` only in a game where a rule or a hold names `doubles`.
    Double(u32),
    /// Moves back by this number of squares, but no further than the start.
    Back(u32),
    /// Moves directly to this square, forward or back.
    To(u32),
    /// `Next(n, colour)` moves to the `n`th square of that colour ahead of the piece, or to the goal if fewer than `n`
    /// lie ahead.
    Next(u32, Colour),
    /// Stands for any double in a rule's list of faces. No die has this face.
    Doubles,
}

/// The name of a [group of squares](crate::Board::with_colour), such as `red`. Create one with `str::parse`.
///
/// A name begins with a letter, and has up to 23 bytes of letters, digits, spaces, dashes and underscores. It is stored
/// in lower case.
#[doc(alias = "Color")]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour([u8; Self::MOST_BYTES]);

impl Colour {
    const MOST_BYTES: usize = 23;

    /// The name of the colour, in lower case.
    pub fn name(&self) -> &str {
        str::from_utf8(&self.0).expect("it was made from text").trim_end_matches('\0')
    }
}

impl FromStr for Colour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.split_whitespace().collect::<Vec<&str>>().join(" ").to_lowercase();
        let is_plain =
            name.chars().all(|letter| letter.is_alphanumeric() || " -_".contains(letter));
        if !is_plain || !name.starts_with(char::is_alphabetic) || name.len() > Self::MOST_BYTES {
            return Err(Error::Unknown {
                what: "colour",
                found: excerpt(text),
                expected: "a name of up to 23 letters, such as red",
            });
        }
        let mut bytes = [0; Self::MOST_BYTES];
        bytes[..name.len()].copy_from_slice(name.as_bytes());
        Ok(Self(bytes))
    }
}

impl Face {
    pub(crate) fn of_number(number: i64) -> Option<Self> {
        let squares = u32::try_from(number.unsigned_abs()).ok()?;
        Some(if number < 0 { Self::Back(squares) } else { Self::Forward(squares) })
    }

    /// The number of squares that the face moves a piece by, which is negative for a move back. Returns `None` for a
    /// face that is not a number, such as `to 9`.
    pub fn number(self) -> Option<i64> {
        match self {
            Self::Forward(squares) | Self::Double(squares) => Some(squares.into()),
            Self::Back(squares) => Some(-i64::from(squares)),
            Self::To(_) | Self::Next(..) | Self::Doubles => None,
        }
    }

    /// Whether this face matches a rule's sorted list of `faces`. A double matches both its sum and `doubles`.
    #[inline]
    pub(crate) fn is_among(&self, faces: &[Self]) -> bool {
        let has = |face: &Self| faces.binary_search(face).is_ok();
        match *self {
            _ if faces.is_empty() => false,
            Self::Double(sum) => has(&Self::Forward(sum)) || has(&Self::Doubles),
            _ => has(self),
        }
    }
}

/// Sorts the faces and removes duplicates.
pub(crate) fn sorted(faces: impl IntoIterator<Item = impl Into<Face>>) -> Vec<Face> {
    let mut faces: Vec<Face> = faces.into_iter().map(Into::into).collect();
    faces.arrange_by(Ord::cmp);
    faces.dedup();
    faces
}

pub(crate) fn joined(faces: &[Face], separator: &str) -> String {
    faces.iter().map(Face::to_string).collect::<Vec<String>>().join(separator)
}

impl From<u32> for Face {
    fn from(squares: u32) -> Self {
        Self::Forward(squares)
    }
}

impl From<i32> for Face {
    fn from(squares: i32) -> Self {
        Self::of_number(squares.into()).expect("its size fits")
    }
}

impl PartialEq<i32> for Face {
    fn eq(&self, squares: &i32) -> bool {
        self.number() == Some((*squares).into())
    }
}

impl FromStr for Face {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const EXPECTED: &str = "a whole number, `to 9`, `next red` or `next 2 red`";
        let lower = text.to_lowercase();
        let face = match lower.split_whitespace().collect::<Vec<&str>>()[..] {
            ["doubles"] => Some(Self::Doubles),
            [number] => number.parse().ok().and_then(Self::of_number),
            ["to", square] => square.parse().ok().map(Self::To),
            ["next", count, ref name @ ..] if positive(count).is_some() && !name.is_empty() => {
                let colour = name.join(" ").parse()?;
                positive(count).map(|count| Self::Next(count, colour))
            }
            ["next", ref name @ ..] => {
                name.join(" ").parse().ok().map(|colour| Self::Next(1, colour))
            }
            _ => None,
        };
        face.ok_or_else(|| Error::Unknown {
            what: "face",
            found: excerpt(text),
            expected: EXPECTED,
        })
    }
}

fn positive(text: &str) -> Option<u32> {
    text.parse().ok().filter(|&count| count > 0)
}

impl fmt::Display for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Forward(squares) => squares.fmt(f),
            Self::Double(sum) => f.pad(&format!("{sum} by doubles")),
            Self::Back(squares) => (-i64::from(squares)).fmt(f),
            Self::To(square) => f.pad(&format!("to {square}")),
            Self::Next(1, colour) => f.pad(&format!("next {colour}")),
            Self::Next(count, colour) => f.pad(&format!("next {count} {colour}")),
            Self::Doubles => f.pad("doubles"),
        }
    }
}

impl fmt::Debug for Face {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
