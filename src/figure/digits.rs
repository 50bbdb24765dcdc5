//! How a digit is decided: an interval is narrowed until both its ends give the same answer. If
//! they never do, the figure is on a boundary, and its fraction decides.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, UnsignedAbs};
use num_traits::{One, Zero};

use super::{Enclosure, Figure};
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::{Error, Result};
use crate::number::{Fraction, Significant};

/// The places of a figure for which none are asked.
pub(crate) const USUAL_PLACES: usize = 12;

/// The bits that are added, try by try, while the two ends of an interval disagree.
pub(super) const EXTRA_BITS: [usize; 3] = [0, 64, 512];

/// Enough bits that about one figure in a hundred needs a second try.
pub(crate) const fn bits_for(places: usize) -> usize {
    const SPARE_BITS: usize = 8;
    // A decimal place is a little under 10/3 bits.
    places * 10 / 3 + SPARE_BITS
}

/// What is printed of a figure. Each is monotone wherever it is defined.
#[derive(Clone, Copy)]
pub(super) enum View {
    Plain,
    Percent,
    OneIn,
    /// For these two, the places are significant digits.
    Scientific,
    Significant,
}

impl View {
    /// `None` where it is not defined.
    fn rounded(self, value: &Fraction, places: usize) -> Option<String> {
        match self {
            Self::Plain => Some(value.rounded(places)),
            Self::Percent => Some((value * 100).rounded(places)),
            Self::OneIn if value.is_negative() => None,
            Self::OneIn => Some(Fraction::one().checked_div(value)?.rounded(places)),
            Self::Scientific => Some(Significant::of(value, places).scientific()),
            Self::Significant => Some(Significant::of(value, places).positional()),
        }
    }
}

impl Figure {
    /// The value of a monotone function, or else the narrowest bounds that were found.
    fn decide<T: PartialEq>(
        &self,
        bits: usize,
        meter: &Meter,
        function: impl Fn(&Fraction) -> T,
    ) -> Result<Result<T, Enclosure>> {
        let mut narrowest = None;
        for extra in EXTRA_BITS {
            if let Some(value) = self.known_fraction() {
                return Ok(Ok(function(value)));
            }
            let bounds = Enclosure::of(&self.interval(bits + extra, meter)?);
            let answer = function(bounds.lower());
            if answer == function(bounds.upper()) {
                return Ok(Ok(answer));
            }
            narrowest = Some(bounds);
        }
        let value =
            meter.attempt(Work::ALL, |meter| self.list.source.lone_fraction(self.index, meter))?;
        Ok(value.as_ref().map(function).ok_or_else(|| narrowest.expect("some precision was tried")))
    }

    pub(super) fn digits(&self, view: View, places: usize, meter: &Meter) -> Result<String> {
        let bits = match view {
            View::Plain | View::Percent => bits_for(places),
            View::OneIn => bits_for(places) + 2 * self.leading_zero_bits(places, meter)?,
            View::Scientific | View::Significant => {
                bits_for(places) + self.leading_zero_bits(places, meter)?
            }
        };
        match self.decide(bits, meter, |value| view.rounded(value, places))? {
            Ok(digits) => digits.ok_or(Error::Undefined("only a positive chance is 1 in N")),
            Err(bounds) => Err(bounds.undecided(places)),
        }
    }

    pub(crate) fn decimal_within(&self, places: usize, meter: &Meter) -> Result<String> {
        self.digits(View::Plain, places, meter)
    }

    #[cfg(feature = "report")]
    pub(crate) fn scientific_within(&self, digits: usize, meter: &Meter) -> Result<String> {
        self.digits(View::Scientific, digits, meter)
    }

    pub(super) fn nearest_float(&self, meter: &Meter) -> Result<f64> {
        const FLOAT_DIGITS: usize = 17;
        let bits = bits_for(FLOAT_DIGITS) + self.leading_zero_bits(FLOAT_DIGITS, meter)?;
        self.decide(bits, meter, Fraction::to_f64)?.map_err(|bounds| bounds.undecided(FLOAT_DIGITS))
    }

    /// A float within about `2^-64`, for a picture or a statistic.
    pub(crate) fn approximation(&self, meter: &Meter) -> Result<f64> {
        const BITS: usize = 64;
        Ok(self.interval(BITS, meter)?.lower().to_f64())
    }

    pub(crate) fn compare_within(&self, other: &Self, meter: &Meter) -> Result<Ordering> {
        const FIRST_BITS: usize = 40;
        const AGREED_PLACES: usize = 150;
        let sign = (self - other)
            .decide(FIRST_BITS, meter, |difference| difference.cmp(&Fraction::zero()))?;
        sign.map_err(|_| Error::TooClose { places: AGREED_PLACES })
    }

    /// Narrows the interval until it leaves 0 behind, or the figure is known to be 0.
    fn leading_zero_bits(&self, places: usize, meter: &Meter) -> Result<usize> {
        const GROWTH: usize = 4;
        /// The first interval also gives the places, if there are no more zeros than these.
        const USUAL_ZEROS: usize = 16;
        let mut bits = bits_for(places) + USUAL_ZEROS;
        while self.known_fraction().is_none() {
            let bounds = self.interval(bits, meter)?;
            if !bounds.holds_zero() {
                let least = bounds.low().unsigned_abs().min(bounds.high().unsigned_abs());
                return Ok((bounds.bits() + 1).saturating_sub(least.bit_len()));
            }
            if bounds.is_point() {
                break;
            }
            bits = bits.saturating_mul(GROWTH);
            meter.charge(Work::product(bits, bits), integer_bytes(8, bits))?;
        }
        Ok(0)
    }
}
