//! A two-player race as a stochastic game, in which each player chooses so as to maximize the probability of winning.

use dashu_int::UBig;

use super::best_play::Offers;
use super::joint;
use crate::budget::Meter;
use crate::chain::Chain;
use crate::engine::choices::{Arena, Goal};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::{Face, Game, Mechanics, Turn};
use crate::model::{DecisionsBuilder, EXPLORED_STEP};

/// A two-player race in which players look at both pieces, and choose so as to maximize their probability of winning.
///
/// This matters when the rules let players [choose a die](crate::Rules::with_choose) or
/// [pick among throws](crate::Rules::with_pick). In an ordinary [`Game::race`], each player follows the
/// [policy](Game::strategy) that minimizes their own expected number of turns. That is not always the best way to win:
/// a player who is behind does better to take risks.
///
/// Create one with [`Game::duel`]. Each computation needs a state for each position of both pieces, and takes up to
/// about a second on a board of 100 squares.
///
/// ```
/// use ladderchain::{EndRule, Game, Rules};
///
/// let rules = Rules::new(EndRule::Stay).with_pick(2);
/// let game = Game::new("goal 30, 3:22, 11:26, 19:7, 27:1".parse()?, rules)?;
/// let fast = game.race(2)?.wins();
/// assert!(game.duel().against_fast()?[1].compare(&fast[1])?.is_gt());
/// println!("{:.4}", game.duel().wins()?[0]);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "stochastic game", alias = "zero-sum game")]
#[derive(Clone, Debug)]
pub struct Duel {
    game: Game,
    squares: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Position {
    Open { seat: usize, pieces: [Turn; 2] },
    WonBy(usize),
}

impl Game {
    /// Returns the [`Duel`] between two players who both begin on the start and play to win.
    pub fn duel(&self) -> Duel {
        Duel { game: self.clone(), squares: [self.board().start(); 2] }
    }
}

impl Duel {
    /// Sets the starting squares of the first and the second player.
    ///
    /// # Errors
    /// For an invalid square, returns the same errors as [`Game::chain_from`].
    pub fn starting_at(self, squares: [u32; 2]) -> Result<Self> {
        self.game.mechanics().check_squares(&squares)?;
        Ok(Self { squares, ..self })
    }

    /// Computes each player's probability of winning when both play optimally. Neither player could do better by
    /// changing policy.
    ///
    /// # Errors
    /// Returns [`Error::Undefined`] if the game may never end under such play, and [`Error::TooCostly`] if the game's
    /// budget runs out.
    #[doc(alias = "minimax", alias = "Nash equilibrium")]
    pub fn wins(&self) -> Result<[Figure; 2]> {
        let chain = self.best_play(0, true)?;
        let is_over = |position: &Position| matches!(position, Position::WonBy(_));
        if !chain.with_ends(is_over)?.traps().is_empty() {
            return Err(Error::Undefined(
                "if both players play to win, this game may never finish, so it is not a zero-sum game",
            ));
        }
        let first = chain.length().finish_chance()?;
        Ok([first.clone(), 1 - first])
    }

    /// For each player, computes the probability of winning by optimal play against an opponent who follows the
    /// [fastest policy](Game::strategy).
    ///
    /// The two entries describe different games, so they need not sum to 1.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`] if the game's budget runs out.
    #[doc(alias = "best response")]
    pub fn against_fast(&self) -> Result<[Figure; 2]> {
        let chance = |seat: usize| self.best_play(seat, false)?.length().finish_chance();
        Ok([chance(0)?, chance(1)?])
    }

    /// The chain of the race when `player` plays to win, with that player's win as its absorbing state. The opponent
    /// also plays to win if `is_opposed` is set, and follows the fastest policy otherwise.
    fn best_play(&self, player: usize, is_opposed: bool) -> Result<Chain<Position>> {
        /// The cost estimate assumes that at least one position in this many is reachable.
        const REACHED_SHARE: usize = 2;
        let game = self.game.mechanics();
        let meter = Meter::new(self.game.budget(), "the duel");
        let offers = Offers::of(game);
        let pieces = self.squares.map(Turn::beginning_on);
        let positions =
            joint::points(game, &pieces, &meter)?.len().saturating_pow(2) / REACHED_SHARE;
        meter.expect(EXPLORED_STEP * positions * game.faces().len(), 0)?;

        let mut builder = DecisionsBuilder::new([Position::Open { seat: 0, pieces }], &meter)?;
        while let Some(position) = builder.next_state() {
            let Position::Open { seat, pieces } = position else {
                builder.offer_to_stay()?;
                continue;
            };
            let turn = pieces[seat];
            let mut dice = vec![game.throws(turn)];
            if seat == player || is_opposed {
                dice = offers.at(turn).iter().map(Vec::as_slice).collect();
                if offers.draws.is_none() {
                    // Offer the fastest policy's die first, so that it is chosen in a tie.
                    dice.swap(0, game.ranks(turn)[0]);
                }
            }
            for die in dice {
                meter.spend(EXPLORED_STEP * die.len())?;
                let steps = die
                    .iter()
                    .map(|(face, weight)| (after(game, seat, pieces, *face), weight.clone()));
                builder.offer(steps, die.iter().map(|(_, weight)| weight).sum::<UBig>())?;
            }
        }
        let (positions, mut decisions) = builder.finish()?;
        decisions.draws = offers.draws;
        let is_won: Vec<bool> =
            positions.iter().map(|&position| position == Position::WonBy(player)).collect();
        let is_own = |position: &Position| !matches!(position, Position::Open { seat, .. } if *seat != player);
        let maximizes = positions.iter().map(is_own).collect();
        let goal = Goal {
            rewards: None,
            is_target: is_won.clone(),
            is_stopped: is_won.clone(),
            maximizes,
        };
        let arena = Arena::new(decisions.into(), goal.into(), &meter)?;
        let ranks = meter.scoped(|| arena.policy(&meter))?;
        let transitions = arena.decisions.chain_under(&ranks, &is_won, &is_won, &meter)?;
        Ok(Chain::from_parts(positions, 0, transitions).with_budget(self.game.budget()))
    }
}

fn after(game: &Mechanics, seat: usize, mut pieces: [Turn; 2], face: Face) -> Position {
    let (roll, next_seat) = game.roll_at_table(&mut pieces, seat, face);
    if roll.wins { Position::WonBy(seat) } else { Position::Open { seat: next_seat, pieces } }
}
