//! Compares a simulation with the exact values. The test statistics are computed in floating point.

use std::fmt;

use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::estimate::Estimate;
use crate::budget::Meter;

use crate::error::{Error, Result};

use crate::race::Race;
use crate::simulate::Tally;

/// Pearson's chi-squared goodness-of-fit test, which compares the simulated lengths of games, in rounds, with their
/// exact distribution. [`Check::histogram`] returns it.
///
/// Neighbouring rounds are pooled until the expected count of each bin is at least 10 games. The last bin holds all
/// longer games, and the games that were cut off.
///
/// ```
/// # use ladderchain::*;
/// // From every square, one face in six wins.
/// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
/// let check = game.simulation().players(2).run(10_000)?.check_against(&game.race(2)?)?;
/// assert!(check.histogram().is_some_and(|fit| fit.p_value > 0.001));
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "goodness of fit")]
#[doc(alias = "chi-squared test")]
#[doc(alias = "Pearson")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChiSquare {
    /// The sum over bins of `(observed - expected)^2 / expected`.
    pub statistic: f64,
    /// The degrees of freedom: the number of bins minus one.
    pub degrees_of_freedom: usize,
    /// The probability of a statistic at least this large if the simulation follows the exact distribution.
    pub p_value: f64,
}

impl ChiSquare {
    /// Runs the test. Returns `None` if the games fill only one bin.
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
        // The bin being filled: the survival probability where it begins, and the games observed in it so far.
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

/// A statistical comparison of a simulation's [`Tally`] with the exact values of a [`Race`].
///
/// [`Tally::check_against`] returns it, and `Display` prints it as a table.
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
    /// Pairs of a game length, in turns, and a number of games that had that length.
    pub(crate) fn lengths(&self) -> Vec<(u64, u64)> {
        self.endings.iter().map(|(ending, &count)| (ending.turns, count)).collect()
    }

    /// Compares these simulated results with the exact values of `race`.
    ///
    /// Games that were cut off count as won by nobody, so a cap that is too low shows up as a disagreement.
    ///
    /// # Errors
    /// Returns [`Error::Mismatch`] if the tally has no games, or if its number of players differs from the race's.
    /// Returns [`Error::TooCostly`] if the race's budget runs out.
    #[doc(alias = "validate", alias = "hypothesis test")]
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

        // Compute the mean number of turns first, because that pass also provides every other figure.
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
    /// For each player, the proportion of games won, compared with the exact win probability.
    pub fn wins(&self) -> &[Estimate] {
        &self.wins
    }

    /// The proportion of games that were [ties](Tally::ties), compared with the exact probability of a tie.
    pub fn ties(&self) -> &Estimate {
        &self.ties
    }

    /// The sample mean of the total turns of all players in a game, compared with the exact expected value.
    ///
    /// Returns `None` if the expected value is infinite, if a game was cut off, or if the sample has no variance by
    /// which to judge a difference.
    pub fn turns(&self) -> Option<&Estimate> {
        self.turns.as_ref()
    }

    /// The goodness-of-fit test of the distribution of game lengths, or `None` if the games fill fewer than two bins.
    #[doc(alias = "goodness of fit")]
    pub fn histogram(&self) -> Option<ChiSquare> {
        self.histogram
    }

    /// Every estimate, with its label.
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
