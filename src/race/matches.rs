//! A match of several games between two players.

use std::sync::Arc;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::Race;
use super::majority::{Halves, Rounding, halves};
use super::question::{Question, Sum};
use crate::contest::{MAX_GAMES, MatchRules};
use crate::error::{Result, in_range};
use crate::figure::{Figure, Source};
use crate::number::{Fraction, Interval, lcm};
use crate::work::{Budget, Meter};

/// A fixed number of games between two players, every one played; more wins takes it.
///
/// Digits cost little at any length. A fraction has as many digits as all the games' together.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, MatchRules, Rules};
///
/// let race = Game::new(Board::family(), Rules::new(EndRule::Bounce))?.race(2)?;
/// let [starter, _] = race.match_of(MatchRules::best_of(99)?)?.wins();
/// assert_eq!(starter.decimal(6)?, "0.516937");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Match {
    rules: MatchRules,
    /// Under equal turns: the first player's chance of a game, a draw's and the second's.
    /// Otherwise the first's and the second's in a game that opens a pair, then in one that closes it.
    chances: Arc<[Question]>,
    budget: Budget,
}

impl Race {
    /// A match of such races. The first seat's player starts the first game.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are two players;
    /// [`Error::MayNeverEnd`](crate::Error::MayNeverEnd) if a game may never end.
    pub fn match_of(&self, rules: MatchRules) -> Result<Match> {
        in_range("the number of players in a match", self.seats().len(), 2, 2)?;
        self.rounds().mean()?;
        let chance = |race: &Self, sum: Sum| race.question(0, 0, [(1, sum)]);
        let chances = if rules.equal_turns() {
            let draw = self.question(1, 0, [(-1, Sum::Outright(0)), (-1, Sum::Outright(1))]);
            vec![chance(self, Sum::Outright(0)), draw, chance(self, Sum::Outright(1))]
        } else {
            let opening = [chance(self, Sum::Wins(0)), chance(self, Sum::Wins(1))];
            // Moving second, a player wins only by needing fewer turns.
            let reversed =
                [chance(self, Sum::Outright(0)), self.question(1, 0, [(-1, Sum::Outright(0))])];
            let closing = if rules.alternate() { reversed } else { opening.clone() };
            [opening, closing].concat()
        };
        Ok(Match { rules, chances: chances.into(), budget: self.budget.clone() })
    }
}

impl Match {
    /// Each player's chance of winning more games than the other.
    pub fn wins(&self) -> [Figure; 2] {
        [Some(0), Some(1)].map(|winner| self.figure(winner))
    }

    /// The chance that both win equally many.
    pub fn drawn(&self) -> Figure {
        self.figure(None)
    }

    fn figure(&self, winner: Option<usize>) -> Figure {
        if winner.is_none() && !self.rules.equal_turns() && self.rules.games() % 2 == 1 {
            return Fraction::default().into();
        }
        Figure::new(Outcome { of: self.clone(), winner }, &self.budget)
    }
}

struct Outcome {
    of: Match,
    winner: Option<usize>,
}

impl Outcome {
    fn games(&self) -> usize {
        self.of.rules.games() as usize
    }

    /// The outcome's weight, as a number and a shift, given the weight of each of the match's chances.
    /// It grows with every one of them, so bounds in give bounds out.
    fn weight(
        &self,
        mut weights: Vec<UBig>,
        rounding: Rounding,
        step_work: f64,
        meter: &Meter,
    ) -> Result<(UBig, usize)> {
        let equal_turns = self.of.rules.equal_turns();
        if self.winner == Some(1) {
            weights.chunks_mut(if equal_turns { 3 } else { 2 }).for_each(<[UBig]>::reverse);
        }
        let w = &weights;
        let (pair, m) = match equal_turns {
            true => ([w[0].clone(), w[1].clone(), w[2].clone()], self.games()),
            false => {
                ([&w[0] * &w[2], &w[0] * &w[3] + &w[1] * &w[2], &w[1] * &w[3]], self.games() / 2)
            }
        };
        let Halves { below, middle, shift } = halves(&pair, m, rounding, step_work, meter)?;
        let weight = match self.winner {
            None => middle,
            // The odd game decides only a level match.
            Some(_) if !equal_turns && self.games() % 2 == 1 => {
                below * (&w[0] + &w[1]) + middle * &w[0]
            }
            Some(_) => below,
        };
        Ok((weight, shift))
    }

    /// Enough for the longest match, so that matches of every length share one pass over the race.
    fn working_bits(bits: usize) -> usize {
        bits + MAX_GAMES.bit_len() + 4
    }

    fn step_work(bits: usize) -> f64 {
        25.0 * Interval::product_work(bits)
    }
}

impl Source for Outcome {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        let chances = self
            .of
            .chances
            .iter()
            .map(|chance| Ok(chance.exact(meter)?.magnitudes()))
            .collect::<Result<Vec<(UBig, UBig)>>>()?;
        let base = chances.iter().fold(UBig::ONE, |base, (_, denom)| lcm(&base, denom));
        let (words, games) = (base.bit_len() as f64 / 64.0 + 1.0, self.games() as f64);
        let step_work = 300.0 + 16.0 * games * words.powf(1.7);
        meter.plan(games * step_work)?;
        let weights = chances.into_iter().map(|(numer, denom)| numer * (&base / denom)).collect();
        Ok(Fraction::over_power(
            self.weight(weights, Rounding::Exact, step_work, meter)?.0,
            &base,
            &base.pow(self.games()),
        ))
    }

    fn enclose(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        let bits = Self::working_bits(bits);
        let chances = self
            .of
            .chances
            .iter()
            .map(|chance| Ok(chance.enclose(bits, meter)?.coarsened(bits).non_negative()))
            .collect::<Result<Vec<Interval>>>()?;
        meter.plan(2.0 * self.games() as f64 * Self::step_work(bits))?;
        let end = |rounding: Rounding, pick: fn(&Interval) -> &IBig| {
            let weights = chances.iter().map(|chance| pick(chance).unsigned_abs()).collect();
            let (weight, shift) = self.weight(weights, rounding, Self::step_work(bits), meter)?;
            // The weight is over 2^(bits * games), and is wanted over 2^bits.
            let down = bits * (self.games() - 1);
            Ok(rounding
                .shift(&(weight << shift.saturating_sub(down)), down.saturating_sub(shift))
                .into())
        };
        // Neighbouring coefficients can differ by the square of the precision.
        let kept = 4 * bits;
        let low: Result<IBig> = end(Rounding::Down(kept), |chance| &chance.low);
        Ok(Interval { low: low?, high: end(Rounding::Up(kept), |chance| &chance.high)?, bits })
    }

    fn work(&self, bits: usize, meter: &Meter) -> Result<f64> {
        let bits = Self::working_bits(bits);
        let games = Some(self.of.chances[0].work(bits, meter)?).filter(|work| work.is_finite());
        Ok(games.unwrap_or_default() + 2.0 * self.games() as f64 * Self::step_work(bits))
    }
}
