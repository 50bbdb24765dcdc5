//! Proved bounds on a figure, and the digits that they settle.

use crate::error::Error;
use crate::number::Fraction;
use crate::proof::Interval;

/// An interval that is proved to contain a [`Figure`](super::Figure).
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enclosure {
    lower: Fraction,
    upper: Fraction,
}

impl Enclosure {
    pub(crate) fn of(interval: &Interval) -> Self {
        Self { lower: interval.lower(), upper: interval.upper() }
    }

    /// The figure is at least this.
    pub fn lower(&self) -> &Fraction {
        &self.lower
    }

    /// The figure is at most this.
    pub fn upper(&self) -> &Fraction {
        &self.upper
    }

    /// The digits that both ends round to, if they agree. Then so does every number between them.
    pub(crate) fn common_rounding(&self, places: usize) -> Option<String> {
        let digits = self.lower.rounded(places);
        (digits == self.upper.rounded(places)).then_some(digits)
    }

    /// The error for ends that do not agree. They are moved outward before they are rounded, so
    /// that the interval in the message is still proved.
    pub(super) fn undecided(&self, places: usize) -> Error {
        const MORE_PLACES: usize = 20;
        let shown = places + MORE_PLACES;
        let margin = 1 / Fraction::from(10).pow(shown as u32);
        let lower = (&self.lower - &margin).rounded(shown);
        let upper = (&self.upper + &margin).rounded(shown);
        Error::Undecided { lower, upper, places }
    }
}
