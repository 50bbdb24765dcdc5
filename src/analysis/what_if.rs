//! What a change to the board or the die would do to the mean, and the fairest head start.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use dashu_int::ops::BitTest;

use super::game_chains::GameChains;
use super::head_start;
use crate::budget::Budget;

use crate::error::Result;
use crate::figure::Figure;
use crate::game::{Board, Die, Game, Rules};

use crate::number::Fraction;
use crate::planner::Meter;
use crate::work::{Monitor, Operation};

/// The fair dice that are tried.
const SIDES: RangeInclusive<u32> = 2..=30;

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
    /// The player stands on its first root.
    chains: Arc<GameChains>,
    budget: Budget,
}

/// A jump, and the mean length of the game when it is added or taken away.
///
/// ```
/// # use ladderchain::*;
/// // A die with one face, and a ladder from 1 to 3.
/// let game = Game::new(Board::new(5, [(1, 3)])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
/// let Change { from, to, mean, .. } = game.what_if().without_each_jump()?.remove(0);
/// assert_eq!((from, to, mean), (1, 3, Some(Fraction::from(5))));
/// # Ok::<(), Error>(())
/// ```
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
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face, and a ladder from 1 to 3.
    /// let game = Game::new(Board::new(5, [(1, 3)])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(game.what_if().without_each_jump()?[0].mean, Some(Fraction::from(5)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn what_if(&self) -> WhatIf {
        let chains = GameChains::new(self, &[self.board().start()]);
        WhatIf::of(Arc::new(chains.expect("a game's start has been checked")))
    }
}

impl WhatIf {
    pub(crate) const TAKEN: &str = "how often each jump is taken";
    pub(crate) const WITHOUT_EACH_JUMP: &str = "the mean without each jump";

    pub(crate) fn of(chains: Arc<GameChains>) -> Self {
        Self { budget: chains.game.budget().clone(), chains }
    }

    /// Sets the work limit and progress callback.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// Asks about a player who now stands on `square`.
    ///
    /// # Errors
    /// [`Error::SquareNotBeforeGoal`](crate::Error::SquareNotBeforeGoal) or
    /// [`Error::EndlessTurn`](crate::Error::EndlessTurn).
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face, and a ladder from 1 to 3.
    /// let game = Game::new(Board::new(5, [(1, 3)])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(game.what_if().starting_at(2)?.taken()?, [(1, Some(Fraction::from(0)))]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn starting_at(self, square: u32) -> Result<Self> {
        Ok(Self { chains: Arc::new(GameChains::new(self.game(), &[square])?), ..self })
    }

    /// For each jump's first square, the expected number of times that one player takes it, even
    /// if a penalty later undoes the turn; `None` for infinitely often.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face, and a ladder from 1 to 3.
    /// let game = Game::new(Board::new(5, [(1, 3)])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(game.what_if().taken()?, [(1, Some(Fraction::from(1)))]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn taken(&self) -> Result<Vec<(u32, Option<Fraction>)>> {
        let meter = Meter::new(&self.budget, Self::TAKEN);
        let exact = |(from, times): (u32, Option<Figure>)| {
            Ok((from, times.map(|times| times.exact_within(&meter)).transpose()?))
        };
        self.times_taken(&meter)?.into_iter().map(exact).collect()
    }

    /// As [`taken`](Self::taken), with nothing solved yet.
    pub(crate) fn times_taken(&self, meter: &Meter) -> Result<Vec<(u32, Option<Figure>)>> {
        let game = self.game().mechanics();
        let die = game.die();
        // For each jump, the expected times of each roll that takes it.
        let mut terms: BTreeMap<u32, Vec<Option<Figure>>> =
            game.board().jumps().map(|(from, _)| (from, Vec::new())).collect();
        for (turn, visits) in self.chains.roll_visits(meter)? {
            for (face, weight) in die.weights() {
                for (from, _) in game.jumps_taken(&game.roll(turn, *face)) {
                    meter.record(Operation::FractionTerm { bits: die.total().bit_len() }.once())?;
                    let chance = Fraction::reduced(weight.clone(), die.total().clone());
                    let times = visits.as_ref().map(|visits| visits * chance);
                    terms.entry(from).or_default().push(times);
                }
            }
        }
        Ok(terms.into_iter().map(|(from, terms)| (from, terms.into_iter().sum())).collect())
    }

    /// The mean without each jump in turn.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face, and a ladder from 1 to 3.
    /// let game = Game::new(Board::new(5, [(1, 3)])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(game.what_if().without_each_jump()?[0].mean, Some(Fraction::from(5)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn without_each_jump(&self) -> Result<Vec<Change>> {
        let meter = Meter::new(&self.budget, Self::WITHOUT_EACH_JUMP);
        let means = self.ask_without_each_jump(&meter, Figure::exact_within)?;
        let changes = self.game().board().jumps().zip(means);
        Ok(changes.map(|((from, to), mean)| Change { from, to, mean }).collect())
    }

    /// Asks something of each finite mean of [`without_each_jump`](Self::without_each_jump).
    pub(crate) fn ask_without_each_jump<T: Send>(
        &self,
        meter: &Meter,
        ask: impl Fn(&Figure, &Meter) -> Result<T> + Sync,
    ) -> Result<Vec<Option<T>>> {
        let board = self.game().board();
        let jumps: Vec<(u32, u32)> = board.jumps().collect();
        meter.map_alike(&jumps, |&(from, _), meter| {
            let mean =
                self.mean_figure(board.without_jump(from)?, self.game().rules().clone(), meter)?;
            mean.map(|mean| ask(&mean, meter)).transpose()
        })
    }

    /// The mean with each possible new snake or ladder, in order of `from` and then `to`. Both ends
    /// are on squares from 1 up where no jump begins, and `from` has no effect.
    ///
    /// # Errors
    /// Only those of the budget; by default a board of 100 squares fits, and one of 1,000 does not.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face, and a ladder from 1 to 3.
    /// let game = Game::new(Board::new(5, [(1, 3)])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(game.what_if().new_jumps()?.len(), 9);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn new_jumps(&self) -> Result<Vec<Change>> {
        self.with_each_new_jump(|from, to| from != to)
    }

    /// The new ladder that gives the greatest finite mean.
    ///
    /// # Errors
    /// As [`new_jumps`](Self::new_jumps).
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face, and a ladder from 1 to 3.
    /// let game = Game::new(Board::new(5, [(1, 3)])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(game.what_if().worst_ladder()?.map(|ladder| (ladder.from, ladder.to)), Some((2, 3)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn worst_ladder(&self) -> Result<Option<Change>> {
        let ladders = self.with_each_new_jump(|from, to| from < to)?;
        let finite = ladders.into_iter().filter(|change| change.mean.is_some());
        // Of equals, `min_by` gives the first and `max_by` the last.
        Ok(finite.min_by(|a, b| b.mean.cmp(&a.mean)))
    }

    /// The new snake that gives the least mean.
    ///
    /// # Errors
    /// As [`new_jumps`](Self::new_jumps).
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face, and a ladder from 1 to 3.
    /// let game = Game::new(Board::new(5, [(1, 3)])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(game.what_if().best_snake()?.map(|snake| (snake.from, snake.to)), Some((3, 2)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn best_snake(&self) -> Result<Option<Change>> {
        let snakes = self.with_each_new_jump(|from, to| from > to)?;
        let finite = snakes.into_iter().filter(|change| change.mean.is_some());
        Ok(finite.min_by(|a, b| a.mean.cmp(&b.mean)))
    }

    /// The sides of the fair die, from 2 to 30, that gives the least mean, and that mean.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.what_if().best_die()?.map(|(sides, _)| sides), Some(15));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn best_die(&self) -> Result<Option<(u32, Fraction)>> {
        let meter = Meter::new(&self.budget, "the best die");
        let sides: Vec<u32> = SIDES.collect();
        let means = meter.map_alike(&sides, |&sides, meter| {
            let rules = self.game().rules().clone().with_die(Die::fair(sides)?);
            self.mean_with(self.game().board().clone(), rules, meter)
        })?;
        let finite = SIDES.zip(means).filter_map(|(sides, mean)| Some((sides, mean?)));
        Ok(finite.min_by(|(_, a), (_, b)| a.cmp(b)))
    }

    /// The square, where no jump begins, from which a second player brings the first player's
    /// chance nearest to 1/2, and that chance.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// let (square, first_wins) = game.what_if().head_start()?.expect("some square is free");
    /// assert_eq!((square, first_wins.exact()?), (0, Fraction::new(6, 11)?));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn head_start(&self) -> Result<Option<(u32, Figure)>> {
        head_start::fairest(self.game(), self.chains.first_root(), &self.budget)
    }

    fn game(&self) -> &Game {
        &self.chains.game
    }

    fn with_each_new_jump(&self, is_wanted: fn(u32, u32) -> bool) -> Result<Vec<Change>> {
        let meter = Meter::new(&self.budget, "the effect of every new jump");
        let board = self.game().board();
        let free: Vec<u32> =
            (1..=board.goal()).filter(|&square| board.jump(square).is_none()).collect();
        // Even the list of candidates could be too long. A third of the pairs at the least are
        // wanted, and each one's chain has a transition for every free square.
        let least_transitions = free.len().saturating_pow(3) / 3;
        meter.announce(&[Operation::Transition.times(least_transitions)])?;

        let mut jumps = Vec::new();
        for &from in
            free.iter().filter(|&&from| from != board.goal() && board.effect(from).is_none())
        {
            jumps.extend(free.iter().filter(|&&to| is_wanted(from, to)).map(|&to| (from, to)));
        }
        meter.map_alike(&jumps, |&(from, to), meter| {
            let mean =
                self.mean_with(board.with_jump(from, to)?, self.game().rules().clone(), meter)?;
            Ok(Change { from, to, mean })
        })
    }

    fn mean_with(&self, board: Board, rules: Rules, meter: &Meter) -> Result<Option<Fraction>> {
        self.mean_figure(board, rules, meter)?.map(|mean| mean.exact_within(meter)).transpose()
    }

    /// The mean of a changed game; `None` if it is infinite, or if the rules refuse the game.
    fn mean_figure(&self, board: Board, rules: Rules, meter: &Meter) -> Result<Option<Figure>> {
        let square = self.chains.first_root();
        let Ok(chains) = Game::new(board, rules).and_then(|game| GameChains::new(&game, &[square]))
        else {
            return Ok(None);
        };
        let length = chains.length_by_rolls(meter)?;
        meter.record(Operation::Transition.times(length.transitions()))?;
        if length.has_traps() {
            return Ok(None);
        }
        length.figures().mean().map(Some)
    }
}
