//! Sensitivity analysis: how a change to the board or the die affects the expected length, and the fairest head start.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::fair_start::{self, FairStart};
use super::game_chains::GameChains;
use super::head_start;
use crate::budget::{Budget, Meter, Work};
use crate::number::Number;

use crate::error::{ErrorKind, Result};
use crate::figure::{Figure, Routes, USUAL_PLACES, bits_for};
use crate::game::{Die, Game};
use crate::proof::Interval;

use crate::number::Fraction;

/// The numbers of sides of the fair dice that [`WhatIf::best_die`] tries.
const SIDES: RangeInclusive<u32> = 2..=30;

/// Sensitivity analysis for board designers: what happens if a jump, the die or a starting square is changed.
///
/// Create one with [`Game::what_if`]. A *mean* here is the expected number of turns that one piece needs when it is
/// alone on the board.
///
/// Each candidate change costs one sparse linear solve, and every analysis is limited by the [`Budget`]. A search for
/// the best change skips candidates that make the game invalid, and breaks ties in favour of the lowest number.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay))?;
/// let (sides, mean) = game.what_if().best_die()?.expect("some die finishes");
/// assert_eq!((sides, mean.decimal(2)?.as_str()), (15, "25.81"));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "sensitivity", alias = "sensitivity analysis")]
#[derive(Clone, Debug)]
pub struct WhatIf {
    /// The game's chains. Their first root is the player's starting square.
    chains: Arc<GameChains>,
}

/// A jump, and the expected number of turns after it is added to or removed from the board. See [`WhatIf`].
///
/// ```
/// # use ladderchain::*;
/// // A die with one face, and a ladder from 1 to 3.
/// let game = Game::new(Board::new(5, [(1, 3)])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
/// let Change { from, to, mean, .. } = game.what_if().without_each_jump()?.remove(0);
/// assert_eq!(format!("{from} to {to}: {mean:?}"), "1 to 3: Some(5)");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// The square where the jump begins.
    pub from: u32,
    /// The square where the jump ends.
    pub to: u32,
    /// The expected number of turns after the change; `None` if it is infinite, or if the changed game is invalid.
    pub mean: Option<Figure>,
}

impl Game {
    /// Returns a [`WhatIf`], which analyses changes to this game for a player who begins on the start.
    pub fn what_if(&self) -> WhatIf {
        let chains = GameChains::new(self, &[self.board().start()]);
        WhatIf::of(Arc::new(chains.expect("a game's start has been checked")))
    }
}

impl WhatIf {
    pub(crate) fn of(chains: Arc<GameChains>) -> Self {
        Self { chains }
    }

    /// Sets the [`Budget`] for the analyses that follow.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        let chains =
            GameChains::new(&self.game().clone().with_budget(budget), &[self.chains.first_root()]);
        Self::of(chains.expect("the square has been checked").into())
    }

    /// Sets the square that the player begins on.
    ///
    /// # Errors
    /// Returns [`Error::SquareNotBeforeGoal`](crate::Error::SquareNotBeforeGoal),
    /// [`Error::EndlessTurn`](crate::Error::EndlessTurn) or another error of [`Game::chain_from`] if play cannot begin
    /// on `square`.
    pub fn starting_at(self, square: u32) -> Result<Self> {
        Ok(Self { chains: Arc::new(GameChains::new(self.game(), &[square])?) })
    }

    /// Computes the expected number of times that one player takes each jump.
    ///
    /// Each entry has the square where a jump begins, and the expected count, which is `None` if it is infinite. A jump
    /// counts even if a streak penalty later undoes the turn.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn taken(&self) -> Result<Vec<(u32, Option<Figure>)>> {
        /// The memory for one term, which needs a product and a sum of figures.
        const TERM_BYTES: u64 = 1_500;
        let meter = Meter::new(self.game().budget(), "how often each jump is taken");
        let game = self.game().mechanics();

        // For each jump, one term for each roll that takes it: the expected number of times that the roll is made.
        let mut terms: BTreeMap<u32, Vec<Option<Figure>>> =
            game.board().jumps().map(|(from, _)| (from, Vec::new())).collect();
        for (turn, visits) in self.chains.roll_visits(&meter)? {
            for (face, weight) in game.throws(turn) {
                for (from, _) in game.jumps_taken(&game.roll(turn, *face)) {
                    meter.reserve(TERM_BYTES)?;
                    let chance = Fraction::reduced(weight.clone(), game.total().clone());
                    terms
                        .entry(from)
                        .or_default()
                        .push(visits.as_ref().map(|visits| visits * chance));
                }
            }
        }
        Ok(terms.into_iter().map(|(from, terms)| (from, terms.into_iter().sum())).collect())
    }

    /// For each jump of the board, computes the expected number of turns when that jump alone is removed.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn without_each_jump(&self) -> Result<Vec<Change>> {
        let meter = Meter::new(self.game().budget(), "the mean without each jump");
        let jumps: Vec<(u32, u32)> = self.game().board().jumps().collect();
        meter.map_alike(&jumps, |&(from, to), meter| {
            Ok(Change { from, to, mean: self.mean_after(Edit::Remove { from }, meter)? })
        })
    }

    /// For each snake or ladder that could be added, computes the expected number of turns with that one extra jump.
    ///
    /// The results are in order of `from` and then `to`. Both ends of a candidate are squares from 1 up where no jump
    /// begins, and `from` is neither the goal nor a miss-a-turn or roll-again square.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out. The default budget is enough for a
    /// board of 100 squares, but not for one of 1,000.
    pub fn new_jumps(&self) -> Result<Vec<Change>> {
        self.with_each_new_jump(|from, to| from != to)
    }

    /// Finds the new ladder that gives the greatest finite expected number of turns, or `None` if no ladder gives a
    /// finite one.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out, as [`new_jumps`](Self::new_jumps)
    /// does on a large board.
    pub fn worst_ladder(&self) -> Result<Option<Change>> {
        let ladders = self.with_each_new_jump(|from, to| from < to)?;
        self.extreme(ladders, |ladder| ladder.mean.as_ref(), Ordering::Greater)
    }

    /// Finds the new snake that gives the least expected number of turns, or `None` if no snake gives a finite one.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out, as [`new_jumps`](Self::new_jumps)
    /// does on a large board.
    pub fn best_snake(&self) -> Result<Option<Change>> {
        let snakes = self.with_each_new_jump(|from, to| from > to)?;
        self.extreme(snakes, |snake| snake.mean.as_ref(), Ordering::Less)
    }

    /// Finds the fair die with 2 to 30 sides that gives the least expected number of turns.
    ///
    /// Returns the number of sides and that mean, or `None` if no such die gives a finite mean.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    #[doc(alias = "optimal die")]
    pub fn best_die(&self) -> Result<Option<(u32, Figure)>> {
        let meter = Meter::new(self.game().budget(), "the best die");
        let sides: Vec<u32> = SIDES.collect();
        let dice = meter.map_alike(&sides, |&sides, meter| {
            Ok((sides, self.mean_after(Edit::Die { sides }, meter)?))
        })?;
        let best = self.extreme(dice, |(_, mean)| mean.as_ref(), Ordering::Less)?;
        Ok(best.and_then(|(sides, mean)| Some((sides, mean?))))
    }

    /// Finds the head start for the second of two players that best offsets the first player's advantage.
    ///
    /// Returns the second player's starting square that brings the first player's win probability nearest to 1/2,
    /// together with that probability. Only squares where no jump begins are considered, and the result is `None` if
    /// play can begin on none of them.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    #[doc(alias = "handicap", alias = "first-player advantage")]
    pub fn head_start(&self) -> Result<Option<(u32, Figure)>> {
        head_start::fairest(self.game(), self.chains.first_root(), self.game().budget())
    }

    /// Finds the head start that brings the second of two players nearest to a chosen probability of winning, such as
    /// 60% for a child.
    ///
    /// Returns the second player's starting square and the *second* player's probability of winning from it. The
    /// candidates are those of [`head_start`](Self::head_start).
    ///
    /// # Errors
    /// Returns [`Error::Misuse`](crate::Error::Misuse) unless `probability` is from 0 to 1 and the goal can be reached
    /// from every square. Returns
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
    /// let (square, wins) = game.what_if().head_start_for(0.6)?.expect("the board has squares");
    /// assert_eq!(wins.decimal(9)?, game.race_from(&[0, square])?.wins()[1].decimal(9)?);
    /// assert_eq!(wins.decimal(1)?, "0.6");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "handicap")]
    pub fn head_start_for(&self, probability: impl Number) -> Result<Option<(u32, Figure)>> {
        head_start::for_second(self.game(), self.chains.first_root(), &probability.into_fraction()?)
    }

    /// Finds starting squares that make the win probabilities of `players` players as even as possible.
    ///
    /// The first player keeps the current square, and the others get squares where no jump begins. The aim is to
    /// minimize the largest difference between a player's win probability and `1 / players`.
    ///
    /// For two players this is the [`head_start`](Self::head_start), and is `None` when that is. For more, placements
    /// are compared in floating point. Every placement is tried if that is quick, as it is for four players on 100
    /// squares, and otherwise a local search is used. The probabilities in the result are certified either way.
    ///
    /// # Errors
    /// - [`Error::OutOfRange`](crate::Error::OutOfRange) unless `players` is from 2 to 1,000.
    /// - [`Error::Undefined`](crate::Error::Undefined) if there are more than two players, and they
    ///   [interact](crate::Meet) or the board has squares from which the goal cannot be reached.
    /// - [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    #[doc(alias = "handicap")]
    pub fn fair_start(&self, players: usize) -> Result<Option<FairStart>> {
        fair_start::fairest(self.game(), self.chains.first_root(), players)
    }

    fn game(&self) -> &Game {
        &self.chains.game
    }

    fn with_each_new_jump(&self, is_wanted: fn(u32, u32) -> bool) -> Result<Vec<Change>> {
        let meter = Meter::new(self.game().budget(), "the effect of every new jump");
        let board = self.game().board();
        let free: Vec<u32> =
            (1..=board.last()).filter(|&square| board.jump(square).is_none()).collect();
        // Check the budget first, since even the list of candidates could be too long. At least a third of all pairs of
        // free squares are candidates, and the chain of each has a transition for every free square.
        let least_transitions = free.len().saturating_pow(3) / 3;
        meter.expect(Work::CALL * least_transitions / 2, 0)?;

        let mut jumps = Vec::new();
        for &from in
            free.iter().filter(|&&from| from != board.goal() && board.effect(from).is_none())
        {
            jumps.extend(free.iter().filter(|&&to| is_wanted(from, to)).map(|&to| (from, to)));
        }
        meter.map_alike(&jumps, |&(from, to), meter| {
            let mean = self.mean_after(Edit::Add { from, to }, meter)?;
            Ok(Change { from, to, mean })
        })
    }

    /// The first candidate with the greatest finite mean, or with the least if `direction` is `Less`.
    fn extreme<T>(
        &self,
        candidates: Vec<T>,
        mean: impl Fn(&T) -> Option<&Figure>,
        direction: Ordering,
    ) -> Result<Option<T>> {
        let meter = Meter::new(self.game().budget(), "comparing the changes");
        let mut best: Option<T> = None;
        for candidate in candidates {
            let is_better = match (mean(&candidate), best.as_ref().and_then(&mean)) {
                (Some(own), Some(best)) => own.compare_within(best, &meter)? == direction,
                (own, _) => own.is_some(),
            };
            if is_better {
                best = Some(candidate);
            }
        }
        Ok(best)
    }

    /// The mean after `edit`, or `None` if it is infinite or the changed game is invalid. An interval for the mean is
    /// computed at once, because the changed chain is not kept.
    fn mean_after(&self, edit: Edit, meter: &Meter) -> Result<Option<Figure>> {
        const BITS: usize = bits_for(USUAL_PLACES) + 8;
        let changed = ChangedGame { chains: Arc::clone(&self.chains), edit };
        let Some(mean) = changed.mean(meter)? else { return Ok(None) };
        let interval = mean.interval(BITS, meter)?;
        Ok(Some(Figure::new(changed, self.game().budget()).with_interval(BITS, interval)))
    }
}

#[derive(Clone, Copy)]
enum Edit {
    Add { from: u32, to: u32 },
    Remove { from: u32 },
    Die { sides: u32 },
}

struct ChangedGame {
    chains: Arc<GameChains>,
    edit: Edit,
}

impl ChangedGame {
    fn game(&self, meter: &Meter) -> Result<Game> {
        let board = self.chains.game.board();
        let rules = self.chains.game.rules().clone();
        match self.edit {
            Edit::Add { from, to } => Game::solved(board.with_jump(from, to)?, rules, meter),
            Edit::Remove { from } => Game::solved(board.without_jump(from)?, rules, meter),
            Edit::Die { sides } => {
                Game::solved(board.clone(), rules.with_die(Die::fair(sides)?), meter)
            }
        }
    }

    fn mean(&self, meter: &Meter) -> Result<Option<Figure>> {
        match self.game(meter).and_then(|game| GameChains::new(&game, &[self.chains.first_root()]))
        {
            Ok(chains) => Ok(chains.length_by_rolls(meter)?.mean().ok()),
            Err(error) if matches!(error.kind(), ErrorKind::BadInput | ErrorKind::NoAnswer) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    fn ask<T>(&self, meter: &Meter, question: impl FnOnce(Figure) -> Result<T>) -> Result<Vec<T>> {
        meter.scoped(|| {
            Ok(vec![question(self.mean(meter)?.expect("its mean was found to be finite"))?])
        })
    }
}

impl Routes for ChangedGame {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        self.ask(meter, |mean| mean.exact_within(meter))
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        self.ask(meter, |mean| mean.interval(bits, meter))
    }
}
