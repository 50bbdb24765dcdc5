//! A result of a parametric chain, as a rational function of the parameter `p`.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::budget::{Budget, Meter, Work};
use crate::engine::formulas::Quotient;
use crate::engine::stationary::Stationary;
use crate::error::{Error, Result};
use crate::figure::{Figure, Routes};
use crate::number::Fraction;
use crate::polynomial::Coefficients;
use crate::proof::Interval;

/// A rational function of `p`: an expected value or a probability, written as an exact quotient of two polynomials.
///
/// [`Family`](crate::Family) and [`BiasedGame`](crate::BiasedGame) return formulas. A formula is valid for
/// `0 < p < 1`. It prints as text, such as `2/(1 - 2p + 2p^2)`.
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
    budget: Budget,
}

impl Formula {
    pub(super) fn new(quotient: &Quotient, budget: &Budget) -> Self {
        Self { quotient: quotient.clone().into(), budget: budget.clone() }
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
    /// Returns [`Error::Parameter`] unless `0 < p < 1`, and [`Error::TooCostly`] if the budget runs out.
    #[doc(alias = "evaluate")]
    pub fn at(&self, p: &Fraction) -> Result<Fraction> {
        if *p <= Fraction::zero() || *p >= Fraction::one() {
            return Err(Error::Parameter {
                p: p.clone().into(),
                range: "above 0 and below 1 in a formula",
            });
        }
        Meter::new(&self.budget, "the formula's value")
            .charge(self.quotient.numer.work_at(p) + self.quotient.denom.work_at(p), 0)?;
        Ok(self.quotient.at(p).expect("there is no pole between 0 and 1"))
    }

    /// The limits of the formula as `p` tends to 0 and as `p` tends to 1, in that order. An infinite limit is `None`.
    ///
    /// At exactly 0 or 1 some transitions may vanish, so the chain's value there can differ from the limit.
    pub fn limits(&self) -> [Option<Fraction>; 2] {
        [0, 1].map(|end| self.quotient.at(&end.into()))
    }

    /// Minimises the formula over `0 <= p <= 1`, and returns the minimising `p` and the minimum value.
    ///
    /// If several values of `p` give the minimum, the smallest is returned. At 0 and 1 the formula's
    /// [`limits`](Self::limits) are used.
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
        let [at_zero, at_one] = self.limits();
        candidates.extend(at_zero.map(|limit| (0.into(), limit.into())));
        for point in Stationary::all(&self.quotient, &meter)?.into_iter().map(Arc::new) {
            candidates.push((
                Figure::new(Point(Arc::clone(&point)), &self.budget),
                Figure::new(Value(point), &self.budget),
            ));
        }
        candidates.extend(at_one.map(|limit| (1.into(), limit.into())));
        if self.is_symmetric(&meter)? {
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

struct Point(Arc<Stationary>);

impl Routes for Point {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        Ok(vec![self.0.exact_point(meter)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        Ok(vec![self.0.point(bits, meter)?])
    }
}

struct Value(Arc<Stationary>);

impl Routes for Value {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        Ok(vec![self.0.exact_value(meter)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        Ok(vec![self.0.value(bits, meter)?])
    }
}
