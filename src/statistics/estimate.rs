//! Compares one simulated estimate with its exact value. The test statistics are computed in floating point.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::figure::Figure;
use crate::number::Fraction;

/// The normal quantile of a two-sided 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;

/// Below this binomial variance, or this number of games, the normal approximation is not trusted.
const FEW: f64 = 100.0;

/// The decimal places of a printed check.
const PLACES: usize = 6;

/// A Monte Carlo estimate of a proportion or a mean, together with the exact value that it estimates.
///
/// It gives the [standard error](Self::standard_error), a [z-score](Self::z) and a 95%
/// [confidence interval](Self::interval).
///
/// ```
/// # use ladderchain::*;
/// // From every square, one face in six wins.
/// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
/// let check = game.simulation().players(2).run(10_000)?.check_against(&game.race(2)?)?;
/// let first = &check.wins()[0];
/// assert_eq!(first.exact().to_string(), "6/11");
/// assert_eq!(format!("{:.4}", first.standard_error()), "0.0050");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Estimate {
    value: Fraction,
    exact: Figure,
    /// The exact value as it is printed; `None` if its last digit cannot be decided.
    exact_digits: Option<String>,
    standard_error: f64,
    z: f64,
    interval: (f64, f64),
}

impl Estimate {
    /// Compares `value` with `exact`. The callback `standard_error` receives the exact value as a float.
    fn new(
        value: Fraction,
        exact: Figure,
        standard_error: impl Fn(f64) -> f64,
        interval: (f64, f64),
        meter: &Meter,
    ) -> Result<Self> {
        const FLOAT_RESOLUTION: f64 = 1e-15;
        let truth = exact.approximation(meter)?;
        let exact_digits = meter.attempt(Work::ALL, |meter| exact.decimal_within(PLACES, meter))?;
        let standard_error = standard_error(truth);
        let difference = value.to_f64() - truth;
        // Ignore a difference that is only rounding error, since the standard error may be zero.
        let is_rounding = difference.abs() <= FLOAT_RESOLUTION * truth.abs().max(1.0);
        let z = if is_rounding { 0.0 } else { difference / standard_error };
        Ok(Self { value, exact, exact_digits, standard_error, z, interval })
    }

    pub(super) fn share(count: u64, games: u64, exact: Figure, meter: &Meter) -> Result<Self> {
        let trials = games as f64;
        let standard_error = |chance: f64| ((chance * (1.0 - chance)).max(0.0) / trials).sqrt();
        let chance = exact.approximation(meter)?.clamp(0.0, 1.0);
        let interval = wilson_interval(count as f64, trials);
        let mut estimate =
            Self::new(Fraction::new(count, games)?, exact, standard_error, interval, meter)?;
        if estimate.z != 0.0 && trials * chance * (1.0 - chance) < FEW {
            estimate.z = deviance(count as f64, trials, chance).sqrt().copysign(estimate.z);
        }
        Ok(estimate)
    }

    /// Estimates a mean from pairs of a length and its number of games. Returns `None` if there are fewer than two
    /// games, or if the sample differs from the exact mean but has no variance.
    pub(super) fn mean(
        lengths: &[(u64, u64)],
        exact: Figure,
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let Some((value, standard_error)) = sample_mean(lengths) else { return Ok(None) };
        let mean = value.to_f64();
        let games = lengths.iter().map(|&(_, count)| count as f64).sum::<f64>();
        let interval = normal_interval(mean, standard_error);
        let mut estimate = Self::new(value, exact, |_| standard_error, interval, meter)?;
        if !estimate.z.is_finite() {
            return Ok(None);
        }
        if estimate.z != 0.0 && games < FEW {
            estimate.z = normal_deviate(estimate.z, games - 1.0);
        }
        Ok(Some(estimate))
    }

    /// The proportion or the sample mean that was observed in the simulation.
    pub fn value(&self) -> &Fraction {
        &self.value
    }

    /// The exact probability or expected value that is being estimated.
    pub fn exact(&self) -> &Figure {
        &self.exact
    }

    /// The standard error of the estimate. For a proportion it is computed from the exact probability, and for a mean
    /// from the sample variance.
    pub fn standard_error(&self) -> f64 {
        self.standard_error
    }

    /// The z-score: the number of standard errors by which the estimate exceeds the exact value. A score beyond ±4
    /// suggests that one of the two is wrong.
    ///
    /// With small counts, that ratio is far from normally distributed. The result is then the standard normal deviate
    /// that is equally unlikely, computed from the binomial deviance for a proportion, and from Student's t
    /// distribution for a mean.
    #[doc(alias = "z-score")]
    pub fn z(&self) -> f64 {
        self.z
    }

    /// A 95% confidence interval `(low, high)`, computed from the sample alone. It is the Wilson score interval for a
    /// proportion, and the normal approximation for a mean.
    #[doc(alias = "confidence interval", alias = "Wilson")]
    pub fn interval(&self) -> (f64, f64) {
        self.interval
    }

    /// The exact value to six decimal places, if they could be certified within the work limit.
    pub(crate) fn exact_digits(&self) -> Option<&str> {
        self.exact_digits.as_deref()
    }
}

/// The sample mean and its standard error, from pairs of a length and its number of games. Returns `None` if there are
/// fewer than two games.
pub(crate) fn sample_mean(lengths: &[(u64, u64)]) -> Option<(Fraction, f64)> {
    let games: u64 = lengths.iter().map(|&(_, count)| count).sum();
    let total: u128 =
        lengths.iter().map(|&(length, count)| u128::from(length) * u128::from(count)).sum();
    let value = Fraction::new(total, games).ok().filter(|_| games > 1)?;
    let mean = value.to_f64();
    let games = games as f64;
    let sum_of_squares: f64 =
        lengths.iter().map(|&(length, count)| count as f64 * (length as f64 - mean).powi(2)).sum();
    Some((value, (sum_of_squares / (games - 1.0) / games).sqrt()))
}

/// Twice the log-likelihood ratio of a binomial count.
fn deviance(successes: f64, trials: f64, chance: f64) -> f64 {
    let term = |observed: f64, expected: f64| {
        if observed == 0.0 { 0.0 } else { observed * (observed / expected).ln() }
    };
    2.0 * (term(successes, trials * chance) + term(trials - successes, trials * (1.0 - chance)))
        .max(0.0)
}

/// The normal deviate with the same tail as Student's `t`.
fn normal_deviate(t: f64, degrees_of_freedom: f64) -> f64 {
    let student =
        StudentsT::new(0.0, 1.0, degrees_of_freedom).expect("there are two games or more");
    Normal::standard().inverse_cdf(student.cdf(-t.abs()).max(f64::MIN_POSITIVE)).copysign(t)
}

pub(crate) fn wilson_interval(successes: f64, trials: f64) -> (f64, f64) {
    let share = successes / trials;
    let z_squared = Z_95 * Z_95;
    let centre = (successes + z_squared / 2.0) / (trials + z_squared);
    let radius =
        Z_95 * (trials * share * (1.0 - share) + z_squared / 4.0).sqrt() / (trials + z_squared);
    ((centre - radius).max(0.0), (centre + radius).min(1.0))
}

pub(crate) fn normal_interval(mean: f64, standard_error: f64) -> (f64, f64) {
    (mean - Z_95 * standard_error, mean + Z_95 * standard_error)
}
