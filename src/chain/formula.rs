//! A figure as a function of `p`.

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

/// A mean or a chance as an exact quotient of polynomials in `p`, which holds for `0 < p < 1`.
///
/// It prints as text, such as `2/(1 - 2p + 2p^2)`.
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
#[derive(Clone)]
pub struct Formula {
    quotient: Arc<Quotient>,
    budget: Budget,
}

impl Formula {
    pub(super) fn new(quotient: &Quotient, budget: &Budget) -> Self {
        Self { quotient: quotient.clone().into(), budget: budget.clone() }
    }

    /// The numerator's coefficients, from the constant up. It shares no factor with the denominator.
    pub fn numerator(&self) -> Vec<BigInt> {
        listed(&self.quotient.numer)
    }

    /// The denominator's coefficients. The first that is not 0 is positive.
    pub fn denominator(&self) -> Vec<BigInt> {
        listed(&self.quotient.denom)
    }

    /// Its value.
    ///
    /// # Errors
    /// [`Error::Parameter`] unless `0 < p < 1`, and those of the budget.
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

    /// What it tends to as `p` nears 0, and as it nears 1; `None` for infinity. At 0 or 1 itself the
    /// chain may lose some steps, and have another figure.
    pub fn limits(&self) -> [Option<Fraction>; 2] {
        [0, 1].map(|end| self.quotient.at(&end.into()))
    }

    /// The lowest `p` from 0 to 1 at which it is least, and its value there. An end counts by its limit.
    ///
    /// # Errors
    /// Those of the budget, and [`Error::TooClose`] if two least values cannot be told apart.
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

        // Only those that may be least are compared in earnest, since others may well be equal.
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

    /// Whether it is the same at `1 - p`.
    fn is_symmetric(&self, meter: &Meter) -> Result<bool> {
        let Quotient { numer, denom } = &*self.quotient;
        let length = numer.degree().max(denom.degree());
        meter.charge(
            Work::product(numer.bits().max(denom.bits()) + length, 0) * length * length,
            0,
        )?;
        Ok(numer.mirrored() == *numer && denom.mirrored() == *denom)
    }

    /// The formula for LaTeX's maths mode.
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

/// The same as `Display`.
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
