//! A root of a polynomial from 0 to 1, which may be irrational, and the value of a rational function there.

use std::cmp::Ordering;
use std::sync::{Arc, Mutex};

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use num_traits::Zero;

use crate::algebra::reconstruct;
use crate::budget::{Meter, Work};
use crate::error::{Error, Result};
use crate::number::Fraction;
use crate::polynomial::Coefficients;
use crate::polynomial::Quotient;
use crate::polynomial::roots::{self, Bracket};
use crate::proof::Interval;
use crate::threads::lock;

const GUARD_BITS: usize = 32;

#[derive(Debug)]
pub(crate) struct Root {
    /// Every root of this polynomial is simple.
    polynomial: Arc<Coefficients>,
    /// An interval whose inside holds no other root of the polynomial.
    isolating: Interval,
    /// The narrowest bracket around the root that has been found so far.
    bracket: Mutex<Bracket>,
}

impl Root {
    fn new(polynomial: &Arc<Coefficients>, bracket: Bracket) -> Arc<Self> {
        Arc::new(Self {
            polynomial: Arc::clone(polynomial),
            isolating: bounds_of(&bracket),
            bracket: bracket.into(),
        })
    }

    /// The distinct roots strictly between 0 and 1, in increasing order. The list is empty for the polynomial 0.
    pub fn all(polynomial: &Coefficients, meter: &Meter) -> Result<Vec<Arc<Self>>> {
        if polynomial.is_zero() {
            return Ok(Vec::new());
        }
        let [simple, _] = roots::square_free(polynomial, meter)?.map(Arc::new);
        Ok(roots::brackets(&simple, meter)?
            .into_iter()
            .map(|bracket| Self::new(&simple, bracket))
            .collect())
    }

    /// The number 0 or 1.
    pub fn whole(value: u8) -> Arc<Self> {
        let polynomial = Arc::new([-IBig::from(value), IBig::ONE].into_iter().collect());
        Self::new(&polynomial, Bracket { low: value.into(), bits: 0, is_exact: true, rises: true })
    }

    pub fn compare(&self, other: &Self, meter: &Meter) -> Result<Ordering> {
        let may_be_equal = self.is_root_of(&other.polynomial, meter)?;
        let mut bits = GUARD_BITS;
        loop {
            let own = self.point(bits, meter)?;
            let others = other.point(bits, meter)?;
            if own.is_below(&others) {
                return Ok(Ordering::Less);
            }
            if others.is_below(&own) {
                return Ok(Ordering::Greater);
            }
            let is_isolated =
                other.isolating.lower() < own.lower() && own.upper() < other.isolating.upper();
            if (own.is_point() && others.is_point()) || (may_be_equal && is_isolated) {
                return Ok(Ordering::Equal);
            }
            bits *= 2;
        }
    }

    /// Whether this is a root of `other` too. It is exactly if the common factor of the two polynomials changes its
    /// sign in the bracket, since that factor has only simple roots, and no other root in the bracket.
    pub fn is_root_of(&self, other: &Coefficients, meter: &Meter) -> Result<bool> {
        if other.is_zero() {
            return Ok(true);
        }
        let [.., common] = self.polynomial.cancel(other, meter)?;
        let mut bits = GUARD_BITS;
        loop {
            let bounds = self.point(bits, meter)?;
            meter.spend(common.work_at(&bounds.upper()) * 2)?;
            let signs = common.at(&bounds.lower()) * common.at(&bounds.upper());
            if bounds.is_point() {
                return Ok(signs.is_zero());
            }
            if !signs.is_zero() {
                return Ok(signs.is_negative());
            }
            bits *= 2;
        }
    }

    /// Bounds on the point, at most `2^-bits` wide.
    pub fn point(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        let mut bracket = lock(&self.bracket).clone();
        while bracket.bits < bits && !bracket.is_exact {
            bracket.low <<= 1;
            bracket.bits += 1;
            let middle = &bracket.low + 1_u8;
            let sign = self.sign_at(&Interval::point(middle.clone(), bracket.bits), meter)?;
            if sign.is_eq() || sign.is_lt() == bracket.rises {
                bracket.low = middle;
                bracket.is_exact = sign.is_eq();
            }
        }
        let bounds = bounds_of(&bracket);
        *lock(&self.bracket) = bracket;
        Ok(bounds.with_bits(bits.max(bounds.bits())))
    }

    fn sign_at(&self, point: &Interval, meter: &Meter) -> Result<Ordering> {
        let bounds = enclose(&self.polynomial, point, meter)?;
        if !bounds.holds_zero() {
            return Ok(bounds.low().cmp(&0.into()));
        }
        meter.spend(self.polynomial.work_at(&point.lower()))?;
        Ok(self.polynomial.at(&point.lower()).cmp(&Fraction::zero()))
    }

    /// The point as a fraction, or [`Error::Irrational`] if it is not rational. The denominator of a rational
    /// root divides the leading coefficient, so only one candidate has to be tested.
    pub fn exact_point(&self, meter: &Meter) -> Result<Fraction> {
        let known = self.point(0, meter)?;
        if known.is_point() {
            return Ok(known.lower());
        }
        let leading: UBig = (&self.polynomial.all()[self.polynomial.degree()]).unsigned_abs();
        let bounds = self.point(leading.bit_len() + 1, meter)?;
        let candidate = Fraction::reduced((bounds.high() * &leading) >> bounds.bits(), leading);
        if !bounds.is_point() && (candidate <= bounds.lower() || candidate == bounds.upper()) {
            return Err(Error::Irrational);
        }
        meter.spend(self.polynomial.work_at(&candidate))?;
        if self.polynomial.at(&candidate).is_zero() {
            Ok(candidate)
        } else {
            Err(Error::Irrational)
        }
    }

    /// Bounds on the quotient at the point, about `2^-bits` wide.
    pub fn value(&self, quotient: &Quotient, bits: usize, meter: &Meter) -> Result<Interval> {
        let mut working_bits = bits + GUARD_BITS;
        loop {
            let point = self.point(working_bits, meter)?.with_bits(working_bits);
            let value = enclose(&quotient.numer, &point, meter)?.checked_div(&enclose(
                &quotient.denom,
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
    pub fn exact_value(&self, quotient: &Quotient, meter: &Meter) -> Result<Fraction> {
        const GUESS_BITS: usize = 256;
        match self.exact_point(meter) {
            Ok(point) => Ok(quotient.at(&point).expect("the point is no pole")),
            Err(Error::Irrational) => {
                let guess =
                    simplest_near(&self.value(quotient, GUESS_BITS, meter)?.with_bits(GUESS_BITS));
                let (above, below) = guess.parts();
                let difference = &(&quotient.numer * &Coefficients::constant(below))
                    - &(&quotient.denom * &Coefficients::constant(above));
                if self.is_root_of(&difference, meter)? {
                    Ok(guess)
                } else {
                    Err(Error::Irrational)
                }
            }
            Err(error) => Err(error),
        }
    }
}

fn bounds_of(bracket: &Bracket) -> Interval {
    let high = &bracket.low + u8::from(!bracket.is_exact);
    Interval::point(bracket.low.clone(), bracket.bits).hull(&Interval::point(high, bracket.bits))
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
