//! The stationary points of a rational function between 0 and 1, where its derivative is 0, and its values there.

use std::cmp::Ordering;
use std::sync::{Arc, Mutex};

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use num_traits::Zero;

use super::formulas::Quotient;
use crate::algebra::reconstruct;
use crate::budget::{Meter, Work};
use crate::error::{Error, Result};
use crate::number::Fraction;
use crate::polynomial::Coefficients;
use crate::polynomial::roots::{self, Bracket};
use crate::proof::Interval;
use crate::threads::lock;

const GUARD_BITS: usize = 32;

pub(crate) struct Stationary {
    quotient: Arc<Quotient>,
    /// The square-free part of the derivative's numerator, in which every root is simple.
    slope: Arc<Coefficients>,
    /// The narrowest bracket around the point that has been found so far.
    bracket: Mutex<Bracket>,
}

impl Stationary {
    /// All stationary points between 0 and 1, in increasing order. The list is empty for a constant function.
    pub fn all(quotient: &Arc<Quotient>, meter: &Meter) -> Result<Vec<Self>> {
        let Quotient { numer, denom } = &**quotient;
        meter.charge(
            Work::product(numer.bits(), denom.bits()) * 2 * numer.all().len() * denom.all().len(),
            0,
        )?;
        let slope = &(&numer.derivative() * denom) - &(numer * &denom.derivative());
        if slope.is_zero() {
            return Ok(Vec::new());
        }
        let [slope, _] = roots::square_free(&slope, meter)?.map(Arc::new);
        let point = |bracket: Bracket| Self {
            quotient: Arc::clone(quotient),
            slope: Arc::clone(&slope),
            bracket: bracket.into(),
        };
        Ok(roots::brackets(&slope, meter)?.into_iter().map(point).collect())
    }

    /// Bounds on the point, at most `2^-bits` wide.
    pub fn point(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        let mut bracket = lock(&self.bracket).clone();
        while bracket.bits < bits && !bracket.is_exact {
            bracket.low <<= 1;
            bracket.bits += 1;
            let middle = &bracket.low + 1_u8;
            let sign = self.sign_of_slope(&Interval::point(middle.clone(), bracket.bits), meter)?;
            if sign.is_eq() || sign.is_lt() == bracket.rises {
                bracket.low = middle;
                bracket.is_exact = sign.is_eq();
            }
        }
        let high = &bracket.low + u8::from(!bracket.is_exact);
        let bounds = Interval::point(bracket.low.clone(), bracket.bits)
            .hull(&Interval::point(high, bracket.bits));
        *lock(&self.bracket) = bracket;
        Ok(bounds.with_bits(bits.max(bounds.bits())))
    }

    fn sign_of_slope(&self, point: &Interval, meter: &Meter) -> Result<Ordering> {
        let bounds = enclose(&self.slope, point, meter)?;
        if !bounds.holds_zero() {
            return Ok(bounds.low().cmp(&0.into()));
        }
        meter.spend(self.slope.work_at(&point.lower()))?;
        Ok(self.slope.at(&point.lower()).cmp(&Fraction::zero()))
    }

    /// The point as a fraction, or [`Error::Irrational`] if it is not rational. The denominator of a rational
    /// root divides the leading coefficient, so only one candidate has to be tested.
    pub fn exact_point(&self, meter: &Meter) -> Result<Fraction> {
        let leading: UBig = (&self.slope.all()[self.slope.degree()]).unsigned_abs();
        let bounds = self.point(leading.bit_len() + 1, meter)?;
        let candidate = Fraction::reduced((bounds.high() * &leading) >> bounds.bits(), leading);
        if !bounds.is_point() && (candidate <= bounds.lower() || candidate == bounds.upper()) {
            return Err(Error::Irrational);
        }
        meter.spend(self.slope.work_at(&candidate))?;
        if self.slope.at(&candidate).is_zero() { Ok(candidate) } else { Err(Error::Irrational) }
    }

    /// Bounds on the quotient at the point, about `2^-bits` wide.
    pub fn value(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        let mut working_bits = bits + GUARD_BITS;
        loop {
            let point = self.point(working_bits, meter)?.with_bits(working_bits);
            let value = enclose(&self.quotient.numer, &point, meter)?.checked_div(&enclose(
                &self.quotient.denom,
                &point,
                meter,
            )?);
            working_bits += match value {
                Some(value) if value.excess_over(bits) == 0 => return Ok(value),
                Some(value) => value.excess_over(bits) + GUARD_BITS,
                None => working_bits,
            };
        }
    }

    /// The value of the quotient at the point as a fraction, or [`Error::Irrational`] if none is found. The
    /// value may be rational even if the point is not. In that case the fraction is guessed from narrow
    /// bounds, and is then checked exactly.
    pub fn exact_value(&self, meter: &Meter) -> Result<Fraction> {
        const GUESS_BITS: usize = 256;
        match self.exact_point(meter) {
            Ok(point) => Ok(self.quotient.at(&point).expect("there is no pole between 0 and 1")),
            Err(Error::Irrational) => {
                let guess = simplest_near(&self.value(GUESS_BITS, meter)?.with_bits(GUESS_BITS));
                if self.has_value(&guess, meter)? { Ok(guess) } else { Err(Error::Irrational) }
            }
            Err(error) => Err(error),
        }
    }

    /// Whether the quotient equals `value` at the point. The point is the only root of `slope` in its
    /// bracket, and it is a simple root. So it is a root of the quotient minus `value` exactly if the common
    /// factor of that difference and `slope` changes sign in the bracket.
    fn has_value(&self, value: &Fraction, meter: &Meter) -> Result<bool> {
        let Quotient { numer, denom } = &*self.quotient;
        let (above, below) = value.parts();
        let difference =
            &(numer * &Coefficients::constant(below)) - &(denom * &Coefficients::constant(above));
        let [.., common] = self.slope.cancel(&difference, meter)?;
        let bracket = self.point(0, meter)?;
        meter.spend(common.work_at(&bracket.upper()) * 2)?;
        Ok((common.at(&bracket.lower()) * common.at(&bracket.upper())).is_negative())
    }
}

/// A fraction close to the narrow interval `bounds`. Its denominator has at most about half as many bits as
/// the interval's precision.
fn simplest_near(bounds: &Interval) -> Fraction {
    let unit = UBig::ONE << bounds.bits();
    let units = bounds.high().unsigned_abs();
    let (_, denominator) = reconstruct(&units % &unit, &unit, bounds.bits() / 2);
    let numerator = (units * &denominator + (&unit >> 1)) >> bounds.bits();
    Fraction::reduced(numerator, denominator)
}

/// Bounds on the polynomial over the interval `x`, by Horner's rule.
fn enclose(polynomial: &Coefficients, x: &Interval, meter: &Meter) -> Result<Interval> {
    let x = x.with_bits(x.bits() + GUARD_BITS);
    meter.spend(
        Work::product(polynomial.bits() + x.bits(), x.bits()) * 8 * polynomial.all().len(),
    )?;
    let step =
        |sum: Interval, coefficient: &IBig| &(&sum * &x) + &Interval::point(coefficient.clone(), 0);
    Ok(polynomial.all().iter().rfold(Interval::integer(0, 0), step))
}
