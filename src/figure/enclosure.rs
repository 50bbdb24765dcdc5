//! Certified bounds on a figure, and the digits that they determine.

use crate::error::Error;
use crate::number::Fraction;
use crate::proof::Interval;

/// An interval with exact rational bounds that is guaranteed to contain the value of a [`Figure`](super::Figure).
///
/// [`Figure::enclosure`](super::Figure::enclosure) returns one.
///
/// ```
/// # use ladderchain::*;
/// // From every square, one face in six wins.
/// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
/// let chance = &game.race(2)?.wins()[0];
/// let bounds = chance.enclosure(20)?;
/// assert!((bounds.lower()..=bounds.upper()).contains(&&Fraction::new(6, 11)?));
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "interval")]
#[doc(alias = "bounds")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enclosure {
    lower: Fraction,
    upper: Fraction,
}

impl Enclosure {
    pub(crate) fn of(interval: &Interval) -> Self {
        Self { lower: interval.lower(), upper: interval.upper() }
    }

    /// The lower bound. The true value is greater than or equal to it.
    pub fn lower(&self) -> &Fraction {
        &self.lower
    }

    /// The upper bound. The true value is less than or equal to it.
    pub fn upper(&self) -> &Fraction {
        &self.upper
    }

    /// The error for bounds that round to different decimals. The bounds are moved outward before they are rounded
    /// for the message, so that the interval shown still contains the value.
    pub(super) fn undecided(&self, places: usize) -> Error {
        const MORE_PLACES: usize = 20;
        let shown = places + MORE_PLACES;
        let margin = 1 / Fraction::from(10).pow(shown as u32);
        let lower = (&self.lower - &margin).rounded(shown);
        let upper = (&self.upper + &margin).rounded(shown);
        Error::Undecided { lower, upper, places }
    }
}
