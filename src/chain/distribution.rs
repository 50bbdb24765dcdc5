//! The exact chance of each length.

use dashu_int::{IBig, UBig};
use num_traits::One;

use super::Length;
use crate::error::Result;
use crate::exact::Series;
use crate::number::{Fraction, log2};
use crate::work::{BYTE, Meter, RAISE};

impl Length {
    /// `P(T = turn)`. A far turn is reached by repeated squaring, with no memory for earlier ones.
    ///
    /// # Errors
    /// Only those of the budget. With a d6 the answer has 0.78 digits for each turn.
    pub fn pmf(&self, turn: u64) -> Result<Fraction> {
        self.chance_at(turn, false, &self.distribution_meter())
    }

    /// `P(T <= turn)`, at the cost of [`pmf`](Self::pmf).
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn cdf(&self, turn: u64) -> Result<Fraction> {
        self.chance_at(turn, true, &self.distribution_meter())
    }

    /// `P(T > turn)`, which includes the chance of never finishing.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn survival(&self, turn: u64) -> Result<Fraction> {
        self.cdf(turn).map(|cdf| cdf.complement())
    }

    /// `P(T = t)` at index `t`, for each `t` from 0 to `last`, in one pass.
    ///
    /// # Errors
    /// Only those of the budget. Time and memory grow with the square of `last`, as the answer does.
    pub fn pmf_through(&self, last: u64) -> Result<Vec<Fraction>> {
        let meter = self.distribution_meter();
        let (base, scale) = (&self.walk.plan(&meter)?.base, self.scale(&meter)?);
        let bytes = last as f64 * (last as f64 * log2(base) / 8.0 + 64.0);
        meter.afford(BYTE * bytes + self.walk.stepping_work(last, &meter)?)?;
        let mut chances = Vec::new();
        self.walk.step_exactly(last, &meter, |_, now, _, power| {
            chances.push(Fraction::over_power(now, base, power))
        })?;
        if !scale.is_one() {
            chances.iter_mut().for_each(|chance| *chance *= &scale);
        }
        Ok(chances)
    }

    /// The numerator and denominator of `sum of P(T = t) z^t`: coefficients from `z^0` up, in
    /// lowest terms, with the denominator's first equal to 1.
    ///
    /// # Errors
    /// Only those of the budget. The cost grows with the cube of the number of states.
    pub fn generating_function(&self) -> Result<(Vec<Fraction>, Vec<Fraction>)> {
        let (scale, numerator, denominator) = self
            .pmf_series(&self.budget.meter("the generating function", RAISE))?
            .generating_function();
        let whole = |n: IBig| Fraction::coprime(n, UBig::ONE);
        let first = whole(denominator[0].clone());
        let mut numerator: Vec<Fraction> =
            numerator.into_iter().map(|c| whole(c) * &scale / &first).collect();
        numerator.truncate(
            numerator.iter().rposition(|c| *c != Fraction::default()).map_or(1, |last| last + 1),
        );
        Ok((numerator, denominator.into_iter().map(|c| whole(c) / &first).collect()))
    }

    fn distribution_meter(&self) -> Meter {
        self.budget
            .meter("the exact distribution", "ask for an earlier turn, or raise the work limit")
    }

    /// The pmf, or the cdf if `cumulative`, by stepping or from the series, whichever is cheaper.
    pub(crate) fn chance_at(&self, turn: u64, cumulative: bool, meter: &Meter) -> Result<Fraction> {
        let base = &self.walk.plan(meter)?.base;
        let by_series =
            self.walk.series_work(meter)? + Series::value_work(self.walk.rows(), base, turn);
        if by_series < self.walk.stepping_work(turn, meter)? {
            return Ok(match cumulative {
                true => self.survival_series(meter)?.value(turn, meter)?.complement(),
                false => self.pmf_series(meter)?.value(turn, meter)?,
            });
        }
        let mut chance = Fraction::default();
        self.walk.step_exactly(turn, meter, |step, now, so_far, power| {
            if step == turn {
                chance = Fraction::over_power(
                    if cumulative { so_far.clone() } else { now },
                    base,
                    power,
                );
            }
        })?;
        Ok(chance * self.scale(meter)?)
    }
}
