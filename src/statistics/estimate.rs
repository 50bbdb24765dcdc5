//! One simulated figure beside its exact value. The statistics are floats, as statistics are.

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

/// One simulated figure beside its exact value.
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
    /// The share or the mean that was observed.
    pub fn value(&self) -> &Fraction {
        &self.value
    }

    /// The value that it estimates.
    pub fn exact(&self) -> &Figure {
        &self.exact
    }

    /// For a share, from the exact chance; for a mean, from the sample's variance.
    pub fn standard_error(&self) -> f64 {
        self.standard_error
    }

    /// By how many standard errors the estimate exceeds the exact value. Beyond ±4, doubt one of them.
    ///
    /// Where counts are small, that quotient is far from normal, and this is the normal deviate that
    /// is as unlikely: from the binomial deviance for a share, and from Student's t for a mean.
    pub fn z(&self) -> f64 {
        self.z
    }

    /// A 95% confidence interval, from the sample alone: Wilson's for a share, the normal one for a mean.
    pub fn interval(&self) -> (f64, f64) {
        self.interval
    }

    /// The exact value to six places, if the work limit allowed them to be decided.
    pub(crate) fn exact_digits(&self) -> Option<&str> {
        self.exact_digits.as_deref()
    }

    /// `standard_error` is given the exact value.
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
        // With no spread at all, only a real difference counts, not one of rounding.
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

    /// Each of `lengths` comes with the games that had it. `None` if there is a difference, and no spread to judge it by.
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
}

/// The mean and its standard error, where each of `lengths` comes with the games that had it. `None` for fewer than two.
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
