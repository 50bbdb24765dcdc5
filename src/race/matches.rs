//! A match of several games between two players.

use std::sync::Arc;

use dashu_int::ops::BitTest;

use crate::budget::{Budget, Meter};
use crate::engine::majority::{DrawnGame, MatchOutcome, MatchQuestion, SingleGames};
use crate::engine::{Combination, Players, certified, exact};
use crate::error::Result;
use crate::figure::{Figure, Routes};
use crate::game::{MAX_GAMES, MatchRules};
use crate::model::RaceSum;
use crate::number::Fraction;
use crate::proof::Interval;

/// A match of a fixed number of games between two players. Every game is played, and the player who wins more games
/// wins the match.
///
/// Create one with [`Race::match_of`](crate::Race::match_of). Decimals are cheap for a match of any length. An exact
/// fraction has about as many digits as the fractions of all the games together.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, MatchRules, Rules};
///
/// let race = Game::new(Board::family(), Rules::new(EndRule::Bounce))?.race(2)?;
/// let [starter, _] = race.match_of(MatchRules::best_of(99)?)?.wins();
/// assert_eq!(starter.decimal(6)?, "0.516937");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "best of")]
#[doc(alias = "series")]
#[derive(Clone, Debug)]
pub struct Match {
    question: Arc<MatchQuestion<Combination>>,
    can_be_drawn: bool,
    budget: Budget,
}

impl Match {
    /// Requires two players whose game ends with probability 1. If the players can meet and they take turns to start,
    /// `exchanged` holds them in the opposite order, for the even-numbered games.
    pub(super) fn new(
        players: &Players,
        exchanged: Option<&Players>,
        rules: MatchRules,
        budget: &Budget,
    ) -> Self {
        let chance = |sum: RaceSum| Combination::zero(players).plus(1, sum);
        let certain = |players: &Players| Combination::zero(players).plus_constant(1);
        let with_draws = |players: &Players, seats: [usize; 2]| DrawnGame {
            wins: seats.map(|seat| Combination::zero(players).plus(1, RaceSum::Outright(seat))),
            draw: certain(players).plus(-1, RaceSum::Outright(0)).plus(-1, RaceSum::Outright(1)),
        };
        let odd = [RaceSum::Wins(0), RaceSum::Wins(1)].map(chance);
        let single_games = match (rules.equal_turns(), exchanged) {
            (true, None) => SingleGames::WithDraws(with_draws(players, [0, 1])),
            (true, Some(exchanged)) => SingleGames::UnlikeWithDraws {
                odd: with_draws(players, [0, 1]),
                even: with_draws(exchanged, [1, 0]),
            },
            (false, Some(exchanged)) => {
                let even =
                    [1, 0].map(|seat| Combination::zero(exchanged).plus(1, RaceSum::Wins(seat)));
                SingleGames::Decisive { odd, even }
            }
            (false, None) if rules.alternate() => {
                // In the even-numbered games the first player moves second, and so wins only by needing fewer turns.
                let even =
                    [chance(RaceSum::Outright(0)), certain(players).plus(-1, RaceSum::Outright(0))];
                SingleGames::Decisive { odd, even }
            }
            (false, None) => SingleGames::Decisive { even: odd.clone(), odd },
        };

        let question = MatchQuestion { games: rules.games() as usize, single_games };
        Self {
            question: Arc::new(question.map(|chance| chance.clone().simplified())),
            can_be_drawn: rules.equal_turns() || rules.games().is_multiple_of(2),
            budget: budget.clone(),
        }
    }

    /// The probability that each player wins the match, by winning more games than the other. Index 0 is the player
    /// who starts the first game.
    pub fn wins(&self) -> [Figure; 2] {
        [0, 1].map(|player| self.figure(MatchOutcome::WonBy(player)))
    }

    /// The probability that the match is drawn, because both players win the same number of games.
    pub fn drawn(&self) -> Figure {
        if self.can_be_drawn { self.figure(MatchOutcome::Drawn) } else { 0.into() }
    }

    fn figure(&self, outcome: MatchOutcome) -> Figure {
        Figure::new(MatchChance { question: Arc::clone(&self.question), outcome }, &self.budget)
    }
}

struct MatchChance {
    question: Arc<MatchQuestion<Combination>>,
    outcome: MatchOutcome,
}

/// The precision needed for the probabilities of a single game, whose error is amplified by the number of games. It
/// is enough for the longest match allowed, so that matches of every length share one pass over the race.
fn working_bits(bits: usize) -> usize {
    const SPARE_BITS: usize = 4;
    bits + MAX_GAMES.bit_len() + SPARE_BITS
}

impl Routes for MatchChance {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        let question = self.question.try_map(|chance| chance.fraction(meter))?;
        Ok(vec![exact::matches::chance(&question, self.outcome, meter)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let bits = working_bits(bits);
        let question = self.question.try_map(|chance| chance.interval(bits, meter))?;
        Ok(vec![certified::matches::chance(&question, self.outcome, bits, meter)?])
    }
}
