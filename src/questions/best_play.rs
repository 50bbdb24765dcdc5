//! The optimal policy of a game whose rules let players choose: the one that minimizes the expected number of turns.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use dashu_int::UBig;

use super::game_chains::GameChains;
use crate::budget::Meter;
use crate::engine::choices::{Arena, Goal, Standing};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::{Face, Game, Mechanics, Turn};
use crate::model::{DecisionsBuilder, Draws, EXPLORED_STEP, Earnings};
use crate::number::Fraction;

/// The action that the optimal policy takes on one square. See [`Game::strategy`].
#[doc(alias = "action")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Choice {
    /// Throw the die with this index in [`Rules::dice`](crate::Rules::dice).
    Die(usize),
    /// Of the faces that were thrown, play the one that comes first in this list. This is the choice under
    /// [`Rules::with_pick`](crate::Rules::with_pick).
    Faces(Vec<Face>),
}

impl Game {
    /// Returns the optimal policy: the choice on each square that minimizes a player's expected number of turns.
    ///
    /// Players follow this policy in every analysis of the game, except where a [`Duel`](crate::Duel) has them play to
    /// win. Among equally good choices they take the first die, or the first face in order.
    ///
    /// The result is in order of square. It covers each square that can be reached from the start under some choices,
    /// and from which the goal can be reached with probability 1. Each choice is for the first roll of a turn; under a
    /// streak rule, the choice for a later roll may differ.
    ///
    /// ```
    /// use ladderchain::{Board, Choice, Die, EndRule, Game, Rules};
    ///
    /// let rules = Rules::new(EndRule::Stay).with_choose([Die::fair(2)?, Die::fair(6)?]);
    /// let game = Game::new(Board::new(20, [])?, rules)?;
    /// assert_eq!(game.strategy()[0], (0, Choice::Die(1)));
    /// assert_eq!(game.strategy()[19], (19, Choice::Die(0)));
    /// assert!(game.length()?.mean()?.compare(game.fixed_means()?[1].clone().expect("a d6 finishes"))?.is_lt());
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "optimal policy")]
    #[doc(alias = "policy")]
    #[doc(alias = "optimal play")]
    pub fn strategy(&self) -> Vec<(u32, Choice)> {
        self.strategy_from(&[self.board().start()])
    }

    pub(crate) fn strategy_from(&self, squares: &[u32]) -> Vec<(u32, Choice)> {
        let game = self.mechanics();
        let mut seen = HashSet::new();
        let mut unexplored: Vec<Turn> = squares.iter().copied().map(Turn::beginning_on).collect();
        while let Some(turn) = unexplored.pop() {
            if turn.square != game.board().goal() && seen.insert(turn) {
                unexplored.extend(game.faces().map(|face| game.roll(turn, face).next));
            }
        }
        let choice = |square: u32| {
            let ranks = game.ranks(Turn::beginning_on(square));
            let faces = || ranks.iter().map(|&face| game.dice()[0][face].0).collect();
            (
                square,
                if self.rules().pick() > 1 {
                    Choice::Faces(faces())
                } else {
                    Choice::Die(ranks[0])
                },
            )
        };
        let squares: BTreeSet<u32> = seen.into_iter().map(|turn| turn.square).collect();
        squares.into_iter().filter(|&square| game.is_solved(square)).map(choice).collect()
    }

    /// For each of the [`dice`](crate::Rules::dice), computes the expected number of turns of a player who makes no
    /// choices, and always throws that die once per roll.
    ///
    /// This is the baseline to compare the optimal [`strategy`](Self::strategy) with. An entry is `None` if that player
    /// may never finish.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`] if the budget runs out.
    pub fn fixed_means(&self) -> Result<Vec<Option<Figure>>> {
        self.fixed_means_from(self.board().start())
    }

    pub(crate) fn fixed_means_from(&self, square: u32) -> Result<Vec<Option<Figure>>> {
        let meter = Meter::new(self.budget(), "the mean with each die");
        let mean = |die: usize| {
            let game = Self::of(self.mechanics().with_only_die(die))?.with_budget(self.budget());
            Arc::new(GameChains::new(&game, &[square])?).length_by_rolls(&meter)?.mean()
        };
        let finite = |mean: Result<Figure>| match mean {
            Err(Error::MayNeverEnd { .. } | Error::EndlessTurn { .. }) => Ok(None),
            mean => mean.map(Some),
        };
        (0..self.rules().dice().len()).map(mean).map(finite).collect()
    }
}

/// The actions that a player chooses among: the dice or, under the `pick` rule, each face as a one-sided die.
pub(super) struct Offers {
    pub dice: Vec<Vec<(Face, UBig)>>,
    pub draws: Option<Draws>,
}

impl Offers {
    pub fn of(game: &Mechanics) -> Self {
        let count = game.rules().pick();
        if count == 1 {
            return Self { dice: game.dice().to_vec(), draws: None };
        }
        let (dice, weights) = game.dice()[0]
            .iter()
            .map(|(face, weight)| (vec![(*face, UBig::ONE)], weight.clone()))
            .unzip();
        Self { dice, draws: Some(Draws { weights, count }) }
    }

    /// The actions available in `turn`. A missed turn passes whatever is thrown, so it needs only one.
    pub fn at(&self, turn: Turn) -> &[Vec<(Face, UBig)>] {
        if turn.to_miss > 0 { &self.dice[..1] } else { &self.dice }
    }
}

/// The game as a Markov decision process whose objective is the fewest expected turns, with the turn that each state
/// stands for. A transition is one roll, and counts only if it ends the turn. The first states are the beginnings of
/// turns, square by square.
pub(crate) fn fastest_arena(game: &Mechanics, meter: &Meter) -> Result<(Vec<Turn>, Arena)> {
    let goal = game.board().goal();
    let offers = Offers::of(game);
    let mut builder =
        DecisionsBuilder::new((0..=game.board().last()).map(Turn::beginning_on), meter)?;
    let mut times = Earnings::none(0);
    while let Some(turn) = builder.next_state() {
        if turn.square == goal {
            builder.offer_to_stay()?;
            times.push_state();
            continue;
        }
        for die in offers.at(turn) {
            meter.spend(EXPLORED_STEP * die.len())?;
            let rolls = die.iter().map(|(face, weight)| (game.roll(turn, *face), weight));
            let total: UBig = die.iter().map(|(_, weight)| weight).sum();
            let ending: UBig =
                rolls.clone().filter(|(roll, _)| !roll.again).map(|(_, weight)| weight).sum();
            let code = times.code_for(Fraction::reduced(ending, total.clone()));
            times.push_code(code);
            builder.offer(rolls.map(|(roll, weight)| (roll.next, weight.clone())), total)?;
        }
    }
    let (turns, mut decisions) = builder.finish()?;
    decisions.draws = offers.draws;
    let is_home: Vec<bool> = turns.iter().map(|turn| turn.square == goal).collect();
    let goal = Goal {
        rewards: Some(times.into()),
        maximizes: vec![false; turns.len()],
        is_stopped: is_home.clone(),
        is_target: is_home,
    };
    Ok((turns, Arena::new(decisions.into(), goal.into(), meter)?))
}

/// Makes `game` follow the policy with the fewest expected turns.
pub(super) fn follow_fastest(game: &mut Mechanics, meter: &Meter) -> Result<()> {
    let (turns, arena) = fastest_arena(game, meter)?;
    let policy = meter.scoped(|| arena.policy(meter))?;
    let decisions = &arena.decisions;
    let ranks = |state: usize| {
        let options = decisions.options(state);
        let kept = if decisions.draws.is_some() { options.len() } else { 1 };
        policy[options.clone()].iter().take(kept).map(|option| option - options.start).collect()
    };
    let choosing = (0..turns.len())
        .filter(|&state| arena.is_open(state) && decisions.options(state).len() > 1);
    let is_unsolved = |&square: &u32| arena.standings[square as usize] == Standing::Lost;
    let unsolved = game.board().squares_in_play().filter(is_unsolved).collect();
    game.follow(choosing.map(|state| (turns[state], ranks(state))).collect(), unsolved);
    Ok(())
}
