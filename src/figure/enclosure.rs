//! Proved bounds on a figure, and the digits that they settle.

use num_traits::{One, Zero};

use crate::error::{Error, Result};
use crate::number::{Fraction, Interval, Significant};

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
    pub(super) lower: Fraction,
    pub(super) upper: Fraction,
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
        View::Plain.rounding(self, places)
    }

    /// The error for ends that do not agree. They are moved outward before they are rounded, so
    /// that the interval in the message is still proved.
    pub(super) fn undecided(&self, places: usize) -> Error {
        const MORE_PLACES: usize = 20;
        let shown = places + MORE_PLACES;
        let margin = Fraction::one() / Fraction::from(10).pow(shown);
        let lower = (&self.lower - &margin).rounded(shown);
        let upper = (&self.upper + &margin).rounded(shown);
        Error::Undecided { lower, upper, places }
    }
}

/// What is printed of a figure. Each is monotone wherever it is defined.
#[derive(Clone, Copy)]
pub(super) enum View {
    Plain,
    Percent,
    OneIn,
    Root,
    /// For these two, the places are significant digits.
    Scientific,
    Significant,
}

impl View {
    /// `None` where it is not defined.
    fn rounded(self, value: &Fraction, places: usize) -> Option<String> {
        match self {
            Self::Plain => Some(value.rounded(places)),
            Self::Percent => Some((value * Fraction::from(100)).rounded(places)),
            Self::OneIn if value.is_negative() => None,
            Self::OneIn => Some(Fraction::one().checked_div(value)?.rounded(places)),
            Self::Root => value.max(&Fraction::zero()).root_decimal(places).ok(),
            Self::Scientific => Some(Significant::of(value, places).scientific()),
            Self::Significant => Some(Significant::of(value, places).positional()),
        }
    }

    pub(super) fn rounding(self, bounds: &Enclosure, places: usize) -> Option<String> {
        let lower = self.rounded(&bounds.lower, places)?;
        (lower == self.rounded(&bounds.upper, places)?).then_some(lower)
    }

    pub(super) fn exact_rounding(self, value: &Fraction, places: usize) -> Result<String> {
        self.rounded(value, places).ok_or(Error::Undefined("only a positive chance is 1 in N"))
    }
}
