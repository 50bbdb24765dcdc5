//! A simulation held against the exact values. The statistics are floats, as statistics are.

use std::fmt;

use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::number::Fraction;
use crate::race::Race;
use crate::simulate::Tally;

/// The normal quantile of a two-sided 95% interval.
const Z_95: f64 = 1.959_963_984_540_054;

/// One simulated figure beside its exact value.
#[derive(Clone, Debug)]
pub struct Estimate {
    value: Fraction,
    exact: Figure,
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
    pub fn z(&self) -> f64 {
        self.z
    }

    /// A 95% confidence interval, from the sample alone: Wilson's for a share, the normal one for a mean.
    pub fn interval(&self) -> (f64, f64) {
        self.interval
    }

    fn new(
        value: Fraction,
        exact: Figure,
        standard_error: impl Fn(f64) -> f64,
        interval: (f64, f64),
    ) -> Result<Self> {
        let truth = exact.to_f64()?;
        let (standard_error, miss) = (standard_error(truth), value.to_f64() - truth);
        // With no spread at all, only a real difference counts, not one of rounding.
        let z =
            if miss.abs() <= 1e-15 * truth.abs().max(1.0) { 0.0 } else { miss / standard_error };
        Ok(Self { value, exact, standard_error, z, interval })
    }

    fn share(count: u64, games: u64, exact: Figure) -> Result<Self> {
        let (n, share, z2) = (games as f64, count as f64 / games as f64, Z_95 * Z_95);
        let (centre, reach) = (
            (count as f64 + z2 / 2.0) / (n + z2),
            Z_95 * (n * share * (1.0 - share) + z2 / 4.0).sqrt() / (n + z2),
        );
        Self::new(
            Fraction::new(count, games)?,
            exact,
            |p| ((p * (1.0 - p)).max(0.0) / n).sqrt(),
            ((centre - reach).max(0.0), (centre + reach).min(1.0)),
        )
    }

    fn mean(tally: &Tally, exact: Figure) -> Result<Self> {
        let (value, n) = (Fraction::new(tally.turns(), tally.games())?, tally.games() as f64);
        let mean = value.to_f64();
        let squares: f64 = tally
            .won
            .iter()
            .map(|(&(turns, _), &count)| count as f64 * (turns as f64 - mean).powi(2))
            .sum();
        let error = (squares / (n - 1.0) / n).sqrt();
        Self::new(value, exact, |_| error, (mean - Z_95 * error, mean + Z_95 * error))
    }
}

/// Pearson's test of the histogram of rounds against the exact distribution.
///
/// Neighbouring rounds are pooled until each bin expects at least 10 games. The last bin takes all
/// longer games and those cut off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChiSquare {
    /// The sum over bins of `(observed - expected)^2 / expected`.
    pub statistic: f64,
    /// The number of bins, less one.
    pub degrees_of_freedom: usize,
    /// The chance of a statistic this large if the simulation follows the exact distribution.
    pub p_value: f64,
}

impl ChiSquare {
    fn of(tally: &Tally, race: &Race) -> Result<Option<Self>> {
        const LEAST: f64 = 10.0;
        let (games, histogram) = (tally.games() as f64, tally.histogram());
        let open = race.open_after(tally.coverage.setup.cap, 0.1 / games)?;
        let (mut statistic, mut bins, mut opened, mut seen, mut counted) = (0.0, 0, 1.0, 0, 0);
        for (round, &open) in (0..).zip(&open).take_while(|&(_, &open)| open * games >= LEAST) {
            seen += histogram.get(&round).unwrap_or(&0);
            let expected = (opened - open) * games;
            if expected >= LEAST {
                statistic += (seen as f64 - expected).powi(2) / expected;
                (bins, opened, counted, seen) = (bins + 1, open, counted + seen, 0);
            }
        }
        statistic += ((tally.games() - counted) as f64 - opened * games).powi(2) / (opened * games);
        Ok(ChiSquared::new(bins as f64).ok().map(|law| Self {
            statistic,
            degrees_of_freedom: bins,
            p_value: law.sf(statistic),
        }))
    }
}

/// How well a [`Tally`] agrees with a [`Race`]. `Display` prints it as a table.
#[derive(Clone, Debug)]
pub struct Check {
    wins: Vec<Estimate>,
    ties: Estimate,
    turns: Option<Estimate>,
    histogram: Option<ChiSquare>,
    cut_off: u64,
}

impl Tally {
    /// Holds the counts against the exact values of `race`.
    ///
    /// Games cut off by the cap count as won by nobody, so a low cap shows up as a disagreement.
    ///
    /// # Errors
    /// [`Error::Mismatch`] if there are no games or the numbers of players differ, and those of the race's budget.
    pub fn check_against(&self, race: &Race) -> Result<Check> {
        let (games, exact) = (self.games(), race.wins());
        if games == 0 {
            return Err(Error::Mismatch("a tally of no games cannot be checked"));
        } else if exact.len() as u64 != self.seats() {
            return Err(Error::Mismatch(
                "the tally and the race differ in their number of players",
            ));
        }
        let mean = race.turns().mean().ok().filter(|_| self.cut_off() == 0 && games > 1);
        Ok(Check {
            turns: mean.map(|mean| Estimate::mean(self, mean)).transpose()?,
            wins: self
                .wins()
                .into_iter()
                .zip(exact)
                .map(|(count, exact)| Estimate::share(count, games, exact))
                .collect::<Result<Vec<Estimate>>>()?,
            ties: Estimate::share(self.ties(), games, race.tie())?,
            histogram: ChiSquare::of(self, race)?,
            cut_off: self.cut_off(),
        })
    }
}

impl Check {
    /// Each seat's share of the games.
    pub fn wins(&self) -> &[Estimate] {
        &self.wins
    }

    /// The share of games that equal turns would draw.
    pub fn ties(&self) -> &Estimate {
        &self.ties
    }

    /// The mean of all players' turns; `None` if it is infinite, a game was cut off, or there was only one.
    pub fn turns(&self) -> Option<&Estimate> {
        self.turns.as_ref()
    }

    /// The test of the whole distribution; `None` if the games fill fewer than two bins.
    pub fn histogram(&self) -> Option<ChiSquare> {
        self.histogram
    }

    /// Every estimate, with what it is of.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (String, &Estimate)> {
        let seats =
            (1..).zip(&self.wins).map(|(seat, estimate)| (format!("seat {seat} wins"), estimate));
        seats
            .chain([("tie".into(), &self.ties)])
            .chain(self.turns().map(|turns| ("turns in all".into(), turns)))
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:14} {:>13} {:>13} {:>10} {:>7}  95% interval",
            "", "simulated", "exact", "std. error", "z"
        )?;
        for (name, Estimate { value, exact, standard_error, z, interval: (low, high) }) in
            self.rows()
        {
            let exact = exact.decimal(6).unwrap_or_else(|_| "undecided".into());
            write!(
                f,
                "\n{name:14} {value:>13.6} {exact:>13} {standard_error:>10.6} {z:>+7.2}  {low:.6} to {high:.6}"
            )?;
        }
        if let Some(ChiSquare { statistic, degrees_of_freedom, p_value }) = self.histogram {
            write!(
                f,
                "\nrounds: chi-square {statistic:.1} on {degrees_of_freedom} degrees of freedom, p = {p_value:.3}"
            )?;
        }
        write!(f, "\ngames cut off: {}", self.cut_off)
    }
}
