//! How a certified decimal is found: an interval around the value is narrowed until both of its bounds round to the
//! same digits. If they still disagree after a few tries, the value is on or very near a rounding boundary, and its
//! exact fraction decides.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, UnsignedAbs};
use num_traits::{One, Zero};

use super::{Enclosure, Figure};
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::{Error, Result};
use crate::number::{Fraction, Significant};

/// The number of decimal places used when the caller does not specify one.
pub(crate) const USUAL_PLACES: usize = 12;

/// The extra bits of precision for each successive try, while the two bounds of an interval give different answers.
pub(super) const EXTRA_BITS: [usize; 3] = [0, 64, 512];

/// The precision in bits for `places` decimal places, chosen so that only about one figure in a hundred needs a
/// second try.
pub(crate) const fn bits_for(places: usize) -> usize {
    const SPARE_BITS: usize = 8;
    // A decimal place is a little under 10/3 bits.
    places * 10 / 3 + SPARE_BITS
}

/// The form in which a figure is printed. Each form is a monotone function of the value wherever it is defined.
#[derive(Clone, Copy)]
pub(super) enum View {
    Plain,
    Percent,
    OneIn,
    /// For `Scientific` and `Significant`, the `places` argument counts significant digits.
    Scientific,
    Significant,
}

impl View {
    /// Prints `value` in this form, or returns `None` if the form is not defined for it.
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
    /// Evaluates a monotone `function` at this figure. If the result cannot be decided, the inner error holds the
    /// narrowest bounds that were found.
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
        // Long lists take this path, which builds no fractions.
        if matches!(view, View::Plain)
            && let Some(digits) = self.interval(bits, meter)?.common_rounding(places)
        {
            return Ok(digits);
        }
        match self.decide(bits, meter, |value| view.rounded(value, places))? {
            Ok(digits) => digits
                .ok_or(Error::Undefined("only a positive probability can be written as 1 in N")),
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

    /// A float within about `2^-64` of the value, before rounding to `f64`. It is meant for pictures and statistics.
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

    /// The number of zero bits between the binary point and the figure's first significant bit. To find it, the
    /// interval is narrowed until it excludes 0. The result is 0 if the figure is 0 or its fraction is already known.
    fn leading_zero_bits(&self, places: usize, meter: &Meter) -> Result<usize> {
        const GROWTH: usize = 4;
        /// With at most this many leading zero bits, the first interval is also precise enough for the digits.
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
