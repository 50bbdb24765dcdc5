//! A simulation held against the exact values. The statistics are floats, as statistics are.

use std::fmt;

use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::estimate::Estimate;
use crate::budget::Meter;

use crate::error::{Error, Result};

use crate::race::Race;
use crate::simulate::Tally;

/// Pearson's test of the histogram of rounds against the exact distribution.
///
/// Neighbouring rounds are pooled until each bin expects at least 10 games. The last bin takes all
/// longer games and those cut off.
///
/// ```
/// # use ladderchain::*;
/// // From every square, one face in six wins.
/// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
/// let check = game.simulation().players(2).run(10_000)?.check_against(&game.race(2)?)?;
/// assert!(check.histogram().is_some_and(|fit| fit.p_value > 0.001));
/// # Ok::<(), Error>(())
/// ```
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
    /// `None` if the games fill only one bin.
    fn of(tally: &Tally, race: &Race, meter: &Meter) -> Result<Option<Self>> {
        const LEAST_EXPECTED: f64 = 10.0;
        const NEGLIGIBLE_GAMES: f64 = 0.1;
        let games = tally.games() as f64;
        let histogram = tally.histogram();
        let survivals = race.players.survival_curve(
            tally.coverage.setup.cap,
            NEGLIGIBLE_GAMES / games,
            meter,
        )?;
        let term = |observed: u64, expected: f64| (observed as f64 - expected).powi(2) / expected;

        let mut statistic = 0.0;
        let mut closed_bins = 0;
        // The open bin: the survival probability where it begins, and its games so far.
        let mut survival_before_bin = 1.0;
        let mut observed = 0;
        let mut games_left = tally.games();
        for (round, &survival) in (0..).zip(&survivals) {
            if survival * games < LEAST_EXPECTED {
                break;
            }
            observed += histogram.get(&round).unwrap_or(&0);
            let expected = (survival_before_bin - survival) * games;
            if expected >= LEAST_EXPECTED {
                statistic += term(observed, expected);
                closed_bins += 1;
                survival_before_bin = survival;
                games_left -= observed;
                observed = 0;
            }
        }
        if closed_bins == 0 {
            return Ok(None);
        }

        statistic += term(games_left, survival_before_bin * games);
        let distribution =
            ChiSquared::new(closed_bins as f64).expect("the degrees of freedom are positive");
        Ok(Some(Self {
            statistic,
            degrees_of_freedom: closed_bins,
            p_value: distribution.sf(statistic),
        }))
    }
}

/// How well a [`Tally`] agrees with a [`Race`]. `Display` prints it as a table.
///
/// ```
/// # use ladderchain::*;
/// // From every square, one face in six wins.
/// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
/// let check = game.simulation().players(2).run(10_000)?.check_against(&game.race(2)?)?;
/// assert_eq!(check.ties().exact().to_string(), "1/11");
/// assert!(check.ties().z().abs() < 4.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Check {
    wins: Vec<Estimate>,
    ties: Estimate,
    turns: Option<Estimate>,
    histogram: Option<ChiSquare>,
    cut_off: u64,
}

impl Tally {
    /// Each number of turns that a game took, with the games that did.
    pub(crate) fn lengths(&self) -> Vec<(u64, u64)> {
        self.endings.iter().map(|(ending, &count)| (ending.turns, count)).collect()
    }

    /// Holds the counts against the exact values of `race`.
    ///
    /// Games cut off by the cap count as won by nobody, so a low cap shows up as a disagreement.
    ///
    /// # Errors
    /// [`Error::Mismatch`] if there are no games or the numbers of players differ, and those of the race's budget.
    pub fn check_against(&self, race: &Race) -> Result<Check> {
        let games = self.games();
        if games == 0 {
            return Err(Error::Mismatch("a tally of no games cannot be checked"));
        }
        if race.players.seats() as u64 != self.seats() {
            return Err(Error::Mismatch(
                "the tally and the race differ in their number of players",
            ));
        }
        let meter = Meter::new(&race.budget, "the check of the simulation");

        // Asked first, the turns make the one pass that serves every other figure.
        let has_mean = self.cut_off() == 0 && games > 1 && race.players.surely_end(&meter)?;
        let turns = if has_mean {
            Estimate::mean(&self.lengths(), race.turns().mean()?, &meter)?
        } else {
            None
        };
        let mut wins = Vec::new();
        for (count, exact) in self.wins().into_iter().zip(race.wins()) {
            wins.push(Estimate::share(count, games, exact, &meter)?);
        }
        let ties = Estimate::share(self.ties(), games, race.tie(), &meter)?;
        let histogram = ChiSquare::of(self, race, &meter)?;
        Ok(Check { wins, ties, turns, histogram, cut_off: self.cut_off() })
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

    /// The mean of all players' turns; `None` if it is infinite, a game was cut off, or the games
    /// show no spread to judge a difference by.
    pub fn turns(&self) -> Option<&Estimate> {
        self.turns.as_ref()
    }

    /// The test of the whole distribution; `None` if the games fill fewer than two bins.
    pub fn histogram(&self) -> Option<ChiSquare> {
        self.histogram
    }

    /// Every estimate, with what it is of.
    pub(crate) fn rows(&self) -> Vec<(String, &Estimate)> {
        let mut rows = Vec::new();
        for (seat, estimate) in (1..).zip(&self.wins) {
            rows.push((format!("seat {seat} wins"), estimate));
        }
        rows.push(("tie".into(), &self.ties));
        if let Some(turns) = &self.turns {
            rows.push(("turns in all".into(), turns));
        }
        rows
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:14} {:>13} {:>13} {:>10} {:>7}  95% interval",
            "", "simulated", "exact", "std. error", "z"
        )?;
        for (name, estimate) in self.rows() {
            let value = estimate.value();
            let standard_error = estimate.standard_error();
            let z = estimate.z();
            let (low, high) = estimate.interval();
            let exact = estimate.exact_digits().unwrap_or("undecided");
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
