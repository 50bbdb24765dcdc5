//! Two players who choose, and who play to win.

use dashu_int::UBig;

use super::best_play::Offers;
use super::joint;
use crate::budget::Meter;
use crate::chain::Chain;
use crate::engine::choices::{Aim, Goal, chain_under, solve};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::{Face, Game, Mechanics, Turn};
use crate::model::{DecisionsBuilder, EXPLORED_STEP};

/// A race of two who watch each other's pieces. To play to win is not to play fast: whoever is
/// behind does better to take risks.
///
/// Each question takes a state for each position of both pieces, and on 100 squares about a second at most.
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
    /// The duel of two players on the start.
    pub fn duel(&self) -> Duel {
        Duel { game: self.clone(), squares: [self.board().start(); 2] }
    }
}

impl Duel {
    /// Puts the two players on these squares.
    ///
    /// # Errors
    /// As [`Game::chain_from`].
    pub fn starting_at(self, squares: [u32; 2]) -> Result<Self> {
        self.game.mechanics().check_squares(&squares)?;
        Ok(Self { squares, ..self })
    }

    /// Each seat's chance when both play to win. Neither could do better by playing otherwise.
    ///
    /// # Errors
    /// [`Error::Undefined`] if such play may never end, and those of the game's budget.
    pub fn wins(&self) -> Result<[Figure; 2]> {
        let chain = self.best_play(0, true)?;
        let is_over = |position: &Position| matches!(position, Position::WonBy(_));
        if !chain.with_ends(is_over)?.traps().is_empty() {
            return Err(Error::Undefined(
                "two who play to win may never finish this game, so their aims are not opposite",
            ));
        }
        let first = chain.length().finish_chance()?;
        Ok([first.clone(), 1 - first])
    }

    /// For each seat, its chance when it plays to win and the other plays fast.
    ///
    /// # Errors
    /// Only those of the game's budget.
    pub fn against_fast(&self) -> Result<[Figure; 2]> {
        let chance = |seat: usize| self.best_play(seat, false)?.length().finish_chance();
        Ok([chance(0)?, chance(1)?])
    }

    /// The chain that ends in a win for `player`, who plays to win.
    fn best_play(&self, player: usize, is_opposed: bool) -> Result<Chain<Position>> {
        /// At least one position in so many is reached.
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
            let Position::Open { seat, pieces } = position else { continue };
            let turn = pieces[seat];
            let mut dice = vec![game.throws(turn)];
            if seat == player || is_opposed {
                dice = offers.at(turn).iter().map(Vec::as_slice).collect();
                if offers.draws.is_none() {
                    // Where it makes no difference, a player plays fast.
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
        let is_won =
            positions.iter().map(|&position| position == Position::WonBy(player)).collect();
        let is_opponent = positions
            .iter()
            .map(|position| matches!(position, Position::Open { seat, .. } if *seat != player));
        let goal = Goal { is_opponent: is_opponent.collect(), ..Goal::new(Aim::Likeliest, is_won) };
        let ranks = solve(&decisions, &goal, &meter)?.ranks;
        let transitions = chain_under(&decisions, &goal, &ranks, &meter)?;
        Ok(Chain::from_parts(positions, 0, transitions).with_budget(self.game.budget()))
    }
}

fn after(game: &Mechanics, seat: usize, mut pieces: [Turn; 2], face: Face) -> Position {
    let (roll, next_seat) = game.roll_at_table(&mut pieces, seat, face);
    if roll.wins { Position::WonBy(seat) } else { Position::Open { seat: next_seat, pieces } }
}
