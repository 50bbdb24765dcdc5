//! What a change to the board or the die would do to the mean, and the fairest head start.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::fair_start::{self, FairStart};
use super::game_chains::GameChains;
use super::head_start;
use crate::budget::{Budget, Meter, Work};

use crate::error::{ErrorKind, Result};
use crate::figure::{Figure, Routes, USUAL_PLACES, bits_for};
use crate::game::{Die, Game};
use crate::proof::Interval;

use crate::number::Fraction;

/// The fair dice that are tried.
const SIDES: RangeInclusive<u32> = 2..=30;

/// Answers for board designers, about one piece alone on the board. Each can fail as its [`Budget`] says.
///
/// Each candidate costs one sparse solve. One that the rules refuse is skipped, and a tie goes to
/// the lowest number.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay))?;
/// let (sides, mean) = game.what_if().best_die()?.expect("some die finishes");
/// assert_eq!((sides, mean.decimal(2)?.as_str()), (15, "25.81"));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct WhatIf {
    /// The player stands on its first root.
    chains: Arc<GameChains>,
}

/// A jump, and the mean length of the game when it is added or taken away.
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
    /// Where the jump begins.
    pub from: u32,
    /// Where it ends.
    pub to: u32,
    /// The mean after the change; `None` if it is infinite, or the rules refuse the changed board.
    pub mean: Option<Figure>,
}

impl Game {
    /// Questions about changes to this game, for a player on the start.
    pub fn what_if(&self) -> WhatIf {
        let chains = GameChains::new(self, &[self.board().start()]);
        WhatIf::of(Arc::new(chains.expect("a game's start has been checked")))
    }
}

impl WhatIf {
    pub(crate) fn of(chains: Arc<GameChains>) -> Self {
        Self { chains }
    }

    /// Sets the budget of the questions that are asked from here on.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        let chains =
            GameChains::new(&self.game().clone().with_budget(budget), &[self.chains.first_root()]);
        Self::of(chains.expect("the square has been checked").into())
    }

    /// Asks about a player who now stands on `square`.
    ///
    /// # Errors
    /// [`Error::SquareNotBeforeGoal`](crate::Error::SquareNotBeforeGoal) or
    /// [`Error::EndlessTurn`](crate::Error::EndlessTurn).
    pub fn starting_at(self, square: u32) -> Result<Self> {
        Ok(Self { chains: Arc::new(GameChains::new(self.game(), &[square])?) })
    }

    /// For each jump's first square, the expected number of times that one player takes it, even
    /// if a penalty later undoes the turn; `None` for infinitely often.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn taken(&self) -> Result<Vec<(u32, Option<Figure>)>> {
        /// A term is a product and a sum of figures.
        const TERM_BYTES: u64 = 1_500;
        let meter = Meter::new(self.game().budget(), "how often each jump is taken");
        let game = self.game().mechanics();

        // For each jump, the expected times of each roll that takes it.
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

    /// The mean without each jump in turn.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn without_each_jump(&self) -> Result<Vec<Change>> {
        let meter = Meter::new(self.game().budget(), "the mean without each jump");
        let jumps: Vec<(u32, u32)> = self.game().board().jumps().collect();
        meter.map_alike(&jumps, |&(from, to), meter| {
            Ok(Change { from, to, mean: self.mean_after(Edit::Remove { from }, meter)? })
        })
    }

    /// The mean with each possible new snake or ladder, in order of `from` and then `to`. Both ends
    /// are on squares from 1 up where no jump begins, and `from` has no effect.
    ///
    /// # Errors
    /// Only those of the budget; by default a board of 100 squares fits, and one of 1,000 does not.
    pub fn new_jumps(&self) -> Result<Vec<Change>> {
        self.with_each_new_jump(|from, to| from != to)
    }

    /// The new ladder that gives the greatest finite mean.
    ///
    /// # Errors
    /// As [`new_jumps`](Self::new_jumps).
    pub fn worst_ladder(&self) -> Result<Option<Change>> {
        let ladders = self.with_each_new_jump(|from, to| from < to)?;
        self.extreme(ladders, |ladder| ladder.mean.as_ref(), Ordering::Greater)
    }

    /// The new snake that gives the least mean.
    ///
    /// # Errors
    /// As [`new_jumps`](Self::new_jumps).
    pub fn best_snake(&self) -> Result<Option<Change>> {
        let snakes = self.with_each_new_jump(|from, to| from > to)?;
        self.extreme(snakes, |snake| snake.mean.as_ref(), Ordering::Less)
    }

    /// The sides of the fair die, from 2 to 30, that gives the least mean, and that mean.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn best_die(&self) -> Result<Option<(u32, Figure)>> {
        let meter = Meter::new(self.game().budget(), "the best die");
        let sides: Vec<u32> = SIDES.collect();
        let dice = meter.map_alike(&sides, |&sides, meter| {
            Ok((sides, self.mean_after(Edit::Die { sides }, meter)?))
        })?;
        let best = self.extreme(dice, |(_, mean)| mean.as_ref(), Ordering::Less)?;
        Ok(best.and_then(|(sides, mean)| Some((sides, mean?))))
    }

    /// The square, where no jump begins, from which a second player brings the first player's
    /// chance nearest to 1/2, and that chance.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn head_start(&self) -> Result<Option<(u32, Figure)>> {
        head_start::fairest(self.game(), self.chains.first_root(), self.game().budget())
    }

    /// Squares for so many seats, where no jump begins, that bring the seat that is furthest from an even
    /// share nearest to it. For two it is the [`head_start`](Self::head_start). For more, floats compare
    /// every placement if that is quick, as for four on 100 squares, and otherwise search.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are 2 to 1,000 players;
    /// [`Error::Undefined`](crate::Error::Undefined) for more than two who meet or may be trapped; those of the budget.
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
        // Even the list of candidates could be too long. A third of the pairs at the least are
        // wanted, and each one's chain has a transition for every free square.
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

    /// The first candidate whose finite mean is beyond all others in this direction.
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

    /// `None` if the mean is infinite, or if the rules refuse the changed game. Its first digits are
    /// found now, since the changed chain is not kept.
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
