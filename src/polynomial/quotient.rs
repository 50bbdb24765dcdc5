//! A rational function of `p`, in lowest terms.

use dashu_int::UBig;

use super::coefficients::Coefficients;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::number::Fraction;

/// A rational function of `p` in lowest terms. Its denominator is positive for `p` strictly between 0 and 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Quotient {
    pub numer: Coefficients,
    pub denom: Coefficients,
}

impl Quotient {
    pub fn new(numer: &Coefficients, denom: &Coefficients, meter: &Meter) -> Result<Self> {
        let [denom, numer, _] = denom.cancel(numer, meter)?;
        let common = numer.common_factor(denom.common_factor(UBig::ZERO));
        let [numer, denom] = [numer.over(&common), denom.over(&common)];
        Ok(if denom.begins_negative() {
            Self { numer: -&numer, denom: -&denom }
        } else {
            Self { numer, denom }
        })
    }

    /// The value at `p`, or `None` if `p` is a pole.
    pub fn at(&self, p: &Fraction) -> Option<Fraction> {
        self.numer.at(p).checked_div(&self.denom.at(p))
    }

    /// The numerator of the derivative.
    pub fn slope(&self, meter: &Meter) -> Result<Coefficients> {
        let Self { numer, denom } = self;
        meter.charge(
            Work::product(numer.bits(), denom.bits()) * 2 * numer.all().len() * denom.all().len(),
            0,
        )?;
        Ok(&(&numer.derivative() * denom) - &(numer * &denom.derivative()))
    }
}
