//! What a change to the board or the die would do to the mean, and the fairest head start.

use std::collections::BTreeMap;

use num_traits::Zero;

use super::rolls;
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::{Board, Die, Game, Rules};
use crate::number::{Fraction, Interval};
use crate::work::{Budget, Meter, RAISE};

/// Exact answers for board designers. Each can fail as its [`Budget`] says.
///
/// Each candidate costs one sparse solve. One that the rules refuse is skipped, and a tie goes to
/// the lowest number.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay))?;
/// let (sides, mean) = game.what_if().best_die()?.expect("some die finishes");
/// assert_eq!((sides, mean.to_decimal(2)?.as_str()), (15, "25.81"));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct WhatIf {
    game: Game,
    square: u32,
    budget: Budget,
}

/// A jump, and the mean length of the game when it is added or taken away.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Where the jump begins.
    pub from: u32,
    /// Where it ends.
    pub to: u32,
    /// The mean after the change; `None` if it is infinite, or the rules refuse the changed board.
    pub mean: Option<Fraction>,
}

impl Game {
    /// Questions about changes to this game, for a player on the start.
    pub fn what_if(&self) -> WhatIf {
        WhatIf { game: self.clone(), square: self.board().start(), budget: Budget::new() }
    }
}

impl WhatIf {
    /// Sets the work limit and progress callback.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// Asks about a player who now stands on `square`.
    ///
    /// # Errors
    /// [`Error::SquareNotBeforeGoal`] or [`Error::EndlessTurn`].
    pub fn starting_at(self, square: u32) -> Result<Self> {
        self.game.check_squares(&[square])?;
        Ok(Self { square, ..self })
    }

    /// For each jump's first square, the expected number of times that one player takes it, even
    /// if a penalty later undoes the turn; `None` for infinitely often.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn taken(&self) -> Result<Vec<(u32, Option<Fraction>)>> {
        let (game, meter) = (&self.game, self.budget.meter("how often each jump is taken", RAISE));
        let mut shares: BTreeMap<u32, Vec<Option<Fraction>>> =
            game.board().jumps().map(|(from, _)| (from, Vec::new())).collect();
        let die = game.rules().die();
        for ((turn, _), visits) in
            rolls::chain(game, self.square, &meter)?.with_budget(&self.budget).visits()?
        {
            for (face, weight) in die.weights() {
                for (from, _) in
                    game.roll(turn, *face).landed.into_iter().flat_map(|landed| game.hops(landed))
                {
                    meter.spend(
                        500.0
                            + visits
                                .as_ref()
                                .map_or(0.0, |visits| 10.0 * visits.denom().bits() as f64),
                    )?;
                    let chance = Fraction::reduce(weight.clone(), die.total().clone());
                    shares
                        .entry(from)
                        .or_default()
                        .push(visits.as_ref().map(|visits| visits * chance));
                }
            }
        }
        Ok(shares.into_iter().map(|(from, shares)| (from, shares.into_iter().sum())).collect())
    }

    /// The mean without each jump in turn.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn without_each_jump(&self) -> Result<Vec<Change>> {
        let (board, meter) =
            (self.game.board(), self.budget.meter("the mean without each jump", RAISE));
        let change = |&(from, to): &(u32, u32)| {
            Ok(Change {
                from,
                to,
                mean: self.mean(board.without_jump(from)?, self.game.rules().clone(), &meter)?,
            })
        };
        meter.map_alike(&board.jumps().collect::<Vec<(u32, u32)>>(), change)
    }

    /// The mean with each possible new snake or ladder, in order of `from` and then `to`. Both ends
    /// are on squares from 1 up where no jump begins.
    ///
    /// # Errors
    /// Only those of the budget; by default a board of 100 squares fits, and one of 1,000 does not.
    pub fn new_jumps(&self) -> Result<Vec<Change>> {
        self.added(|_, _| true)
    }

    /// The new ladder that gives the greatest finite mean.
    ///
    /// # Errors
    /// As [`new_jumps`](Self::new_jumps).
    pub fn worst_ladder(&self) -> Result<Option<Change>> {
        Ok(self
            .added(|from, to| from < to)?
            .into_iter()
            .filter(|change| change.mean.is_some())
            .min_by(|a, b| b.mean.cmp(&a.mean)))
    }

    /// The new snake that gives the least mean.
    ///
    /// # Errors
    /// As [`new_jumps`](Self::new_jumps).
    pub fn best_snake(&self) -> Result<Option<Change>> {
        Ok(self
            .added(|from, to| from > to)?
            .into_iter()
            .filter(|change| change.mean.is_some())
            .min_by(|a, b| a.mean.cmp(&b.mean)))
    }

    /// The sides of the fair die, from 2 to 30, that gives the least mean, and that mean.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn best_die(&self) -> Result<Option<(u32, Fraction)>> {
        let (sides, meter): (Vec<u32>, Meter) =
            ((2..=30).collect(), self.budget.meter("the best die", RAISE));
        let means = meter.map_alike(&sides, |&sides| {
            self.mean(
                self.game.board().clone(),
                self.game.rules().clone().with_die(Die::fair(sides)?),
                &meter,
            )
        })?;
        Ok(sides
            .into_iter()
            .zip(means)
            .filter_map(|(sides, mean)| Some((sides, mean?)))
            .min_by(|a, b| a.1.cmp(&b.1)))
    }

    /// The square, where no jump begins, from which a second player brings the first player's
    /// chance nearest to 1/2, and that chance.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn head_start(&self) -> Result<Option<(u32, Figure)>> {
        let (game, meter) = (&self.game, self.budget.meter("the fairest head start", RAISE));
        let mut squares = self.free_squares(0);
        squares.retain(|&square| square < game.board().goal());
        if game.check_squares(&squares).is_err() {
            meter.spend(100.0 * (squares.len() as f64).powi(2))?;
            squares.retain(|&square| game.check_squares(&[square]).is_ok());
        }
        let (half, chance) = (Fraction::new(1, 2)?, |square: u32| {
            Ok::<Figure, Error>(
                game.race_from(&[self.square, square])?
                    .with_budget(&self.budget)
                    .wins()
                    .swap_remove(0),
            )
        });
        // Bounds rule out nearly every square; fractions decide among any that are left.
        for bits in [32, 200] {
            if squares.len() > 1 {
                let distance = |bounds: &Interval| {
                    let (low, high) = bounds.ends();
                    (
                        (&low - &half).max(&half - &high).max(Fraction::zero()),
                        (&half - low).max(high - &half),
                    )
                };
                let distances: Vec<(Fraction, Fraction)> =
                    game.first_wins(&[self.square], &squares, bits, &meter)?[0]
                        .iter()
                        .map(distance)
                        .collect();
                let nearest = distances.iter().map(|(_, most)| most).min();
                squares = squares
                    .into_iter()
                    .zip(&distances)
                    .filter(|(_, (least, _))| Some(least) <= nearest)
                    .map(|(square, _)| square)
                    .collect();
            }
        }
        if squares.len() > 1 {
            let distances = squares
                .iter()
                .map(|&square| Ok(((chance(square)?.exact()? - &half).abs(), square)));
            squares = distances
                .collect::<Result<Vec<(Fraction, u32)>>>()?
                .into_iter()
                .min()
                .map(|(_, square)| square)
                .into_iter()
                .collect();
        }
        squares.first().map(|&square| Ok((square, chance(square)?))).transpose()
    }

    /// The squares from `least` to the goal on which no jump begins.
    fn free_squares(&self, least: u32) -> Vec<u32> {
        (least..=self.game.board().goal())
            .filter(|&square| self.game.board().jump(square).is_none())
            .collect()
    }

    fn added(&self, wanted: fn(u32, u32) -> bool) -> Result<Vec<Change>> {
        let (board, meter, free) = (
            self.game.board(),
            self.budget.meter("the effect of every new jump", RAISE),
            self.free_squares(1),
        );
        meter.afford(10.0 * (free.len() as f64).powi(3))?;
        let pairs = free.iter().flat_map(|&from| free.iter().map(move |&to| (from, to)));
        let pairs: Vec<(u32, u32)> = pairs
            .filter(|&(from, to)| from != to && from != board.goal() && wanted(from, to))
            .collect();
        meter.map_alike(&pairs, |&(from, to)| {
            Ok(Change {
                from,
                to,
                mean: self.mean(board.with_jump(from, to)?, self.game.rules().clone(), &meter)?,
            })
        })
    }

    /// The mean is the expected number of rolls that end a turn.
    fn mean(&self, board: Board, rules: Rules, meter: &Meter) -> Result<Option<Fraction>> {
        let Some(game) =
            Game::new(board, rules).ok().filter(|game| game.check_squares(&[self.square]).is_ok())
        else {
            return Ok(None);
        };
        let mean = match game.rules().again_on() {
            [] => super::turns::chain(&game, &[self.square])?.reward_with(None, meter),
            _ => rolls::chain(&game, self.square, meter)?.reward_with(
                Some(&mut |&(turn, _)| rolls::chance(&game, turn, |roll| !roll.again)),
                meter,
            ),
        };
        match mean {
            Err(Error::MayNeverEnd { .. }) => Ok(None),
            other => other.map(Some),
        }
    }
}
