//! A result of a parametric chain, as a rational function of the parameter `p`.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;

use crate::budget::{Budget, Meter, Work};
use crate::engine::root::Root;
use crate::engine::valid_range::ValidRange;
use crate::error::{Error, Result};
use crate::figure::{Figure, Routes};
use crate::number::Fraction;
use crate::polynomial::Coefficients;
use crate::polynomial::Quotient;
use crate::proof::Interval;

/// A rational function of `p`: an expected value or a probability, written as an exact quotient of two polynomials.
///
/// [`Family`](crate::Family) and [`BiasedGame`](crate::BiasedGame) return formulas. A formula is valid strictly
/// inside its [`range`](Self::range), which is usually from 0 to 1. It prints as text, such as `2/(1 - 2p + 2p^2)`.
///
/// ```
/// use ladderchain::{BiasedGame, Board, EndRule, Rules};
///
/// let coin = BiasedGame::new(Board::new(4, [])?, Rules::new(EndRule::Stay), "1:p, 2:1-p".parse()?)?;
/// let mean = coin.mean()?;
/// println!("{mean}, or {}", mean.latex());
/// assert_eq!(mean.limits()[1], Some(4.into()));
/// let (p, least) = mean.least()?;
/// assert!(least.compare(mean.at(&"0.3".parse()?)?)?.is_le());
/// println!("It is least at {p:.6}, where it is {least:.6}.");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "rational function")]
#[doc(alias = "closed form")]
#[derive(Clone)]
pub struct Formula {
    quotient: Arc<Quotient>,
    range: ValidRange,
    budget: Budget,
}

impl Formula {
    pub(super) fn new(quotient: &Quotient, range: &ValidRange, budget: &Budget) -> Self {
        Self { quotient: quotient.clone().into(), range: range.clone(), budget: budget.clone() }
    }

    /// The coefficients of the numerator, starting with the constant term. The numerator and the denominator have no
    /// common factor.
    pub fn numerator(&self) -> Vec<BigInt> {
        listed(&self.quotient.numer)
    }

    /// The coefficients of the denominator, starting with the constant term. The first nonzero coefficient is
    /// positive.
    pub fn denominator(&self) -> Vec<BigInt> {
        listed(&self.quotient.denom)
    }

    /// Evaluates the formula exactly at `p`.
    ///
    /// # Errors
    /// Returns [`Error::Parameter`] unless `p` is strictly inside the [`range`](Self::range), and [`Error::TooCostly`] if
    /// the budget runs out.
    #[doc(alias = "evaluate")]
    pub fn at(&self, p: &Fraction) -> Result<Fraction> {
        let meter = Meter::new(&self.budget, "the formula's value");
        if !self.range.contains(p, &meter)? {
            let range = if self.range.is_whole() {
                "above 0 and below 1 in a formula"
            } else {
                "strictly inside the range of the formula"
            };
            return Err(Error::Parameter { p: p.clone().into(), range });
        }
        meter.charge(self.quotient.numer.work_at(p) + self.quotient.denom.work_at(p), 0)?;
        Ok(self.quotient.at(p).expect("there is no pole inside the range"))
    }

    /// The least and the greatest `p` at which no probability is negative. Either may be irrational.
    #[doc(alias = "domain")]
    pub fn range(&self) -> [Figure; 2] {
        ends_of(&self.range, &self.budget)
    }

    /// The limits of the formula as `p` tends to each end of its [`range`](Self::range). An infinite limit is `None`.
    ///
    /// At an end itself some transitions may vanish, so the chain's value there can differ from the limit.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`] if the budget runs out.
    pub fn limit_figures(&self) -> Result<[Option<Figure>; 2]> {
        if self.range.is_whole() {
            return Ok(self.limits().map(|limit| limit.map(Figure::from)));
        }
        let meter = Meter::new(&self.budget, "the limits of the formula");
        let limit = |end: &Arc<Root>| -> Result<Option<Figure>> {
            Ok((!end.is_root_of(&self.quotient.denom, &meter)?).then(|| self.value_at(end)))
        };
        Ok([limit(&self.range.ends[0])?, limit(&self.range.ends[1])?])
    }

    /// The [limits](Self::limit_figures) as fractions. A limit is `None` if it is infinite, or if its end of the
    /// range is irrational.
    pub fn limits(&self) -> [Option<Fraction>; 2] {
        let meter = Meter::new(&Budget::new(), "the limits of the formula");
        self.range.ends.each_ref().map(|end| self.quotient.at(&end.exact_point(&meter).ok()?))
    }

    /// A value of `p` that lies about this `share` of the way through the range.
    #[cfg(feature = "report")]
    pub(crate) fn sample(&self, share: &Fraction) -> Fraction {
        self.range.sample(share)
    }

    fn value_at(&self, point: &Arc<Root>) -> Figure {
        Figure::new(
            Value { point: Arc::clone(point), quotient: Arc::clone(&self.quotient) },
            &self.budget,
        )
    }

    /// Minimises the formula over its [`range`](Self::range), and returns the minimising `p` and the minimum value.
    ///
    /// If several values of `p` give the minimum, the smallest is returned. At the ends of the range the formula's
    /// [limits](Self::limit_figures) are used.
    ///
    /// # Errors
    /// Returns [`Error::TooClose`] if two candidates for the minimum cannot be told apart, and [`Error::TooCostly`]
    /// if the budget runs out.
    #[doc(alias = "minimum")]
    #[doc(alias = "argmin")]
    pub fn least(&self) -> Result<(Figure, Figure)> {
        const ROUGH_BITS: usize = 40;
        let meter = Meter::new(&self.budget, "the least value of the formula");
        let mut candidates: Vec<(Figure, Figure)> = Vec::new();
        let [low, high] = self.range();
        let [at_low, at_high] = self.limit_figures()?;
        candidates.extend(at_low.map(|limit| (low, limit)));
        for point in self.range.roots_of(&self.quotient.slope(&meter)?, &meter)? {
            candidates.push((
                Figure::new(Point(Arc::clone(&point)), &self.budget),
                self.value_at(&point),
            ));
        }
        candidates.extend(at_high.map(|limit| (high, limit)));
        if self.range.is_whole() && self.is_symmetric(&meter)? {
            candidates.truncate(candidates.len().div_ceil(2));
        }

        // Rough bounds first rule out the candidates that cannot be the minimum. Those may well equal each other, and
        // an exact comparison of equal values is costly.
        let bounds = candidates
            .iter()
            .map(|(_, value)| value.interval(ROUGH_BITS, &meter))
            .collect::<Result<Vec<Interval>>>()?;
        let may_be_least =
            |(_, own): &(_, &Interval)| !bounds.iter().any(|other| other.is_below(own));
        let mut finalists = candidates
            .into_iter()
            .zip(&bounds)
            .filter(may_be_least)
            .map(|(candidate, _)| candidate);
        let first = finalists.next().expect("a figure that is never negative has a least value");
        finalists.try_fold(first, |least, other| {
            Ok(if other.1.compare_within(&least.1, &meter)?.is_lt() { other } else { least })
        })
    }

    /// Whether replacing `p` with `1 - p` leaves the formula unchanged.
    fn is_symmetric(&self, meter: &Meter) -> Result<bool> {
        let Quotient { numer, denom } = &*self.quotient;
        let length = numer.degree().max(denom.degree());
        meter.charge(
            Work::product(numer.bits().max(denom.bits()) + length, 0) * length * length,
            0,
        )?;
        Ok(numer.mirrored() == *numer && denom.mirrored() == *denom)
    }

    /// The formula as LaTeX source, for use in maths mode.
    pub fn latex(&self) -> String {
        let [numer, denom] =
            [&self.quotient.numer, &self.quotient.denom].map(|part| part.written(["{", "}"]));
        if denom == "1" { numer } else { format!(r"\frac{{{numer}}}{{{denom}}}") }
    }
}

pub(super) fn ends_of(range: &ValidRange, budget: &Budget) -> [Figure; 2] {
    range.ends.clone().map(|end| Figure::new(Point(end), budget))
}

fn listed(polynomial: &Coefficients) -> Vec<BigInt> {
    let mut coefficients: Vec<BigInt> = polynomial
        .all()
        .iter()
        .map(|coefficient| Fraction::integer(coefficient.clone()).numer().clone())
        .collect();
    coefficients.resize(polynomial.degree() + 1, BigInt::ZERO);
    coefficients
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.quotient.numer.written_over(&self.quotient.denom))
    }
}

/// Prints the same text as `Display`.
impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

struct Point(Arc<Root>);

impl Routes for Point {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        Ok(vec![self.0.exact_point(meter)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        Ok(vec![self.0.point(bits, meter)?])
    }
}

struct Value {
    point: Arc<Root>,
    quotient: Arc<Quotient>,
}

impl Routes for Value {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        Ok(vec![self.point.exact_value(&self.quotient, meter)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        Ok(vec![self.point.value(&self.quotient, bits, meter)?])
    }
}
