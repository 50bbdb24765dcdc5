//! A race as one Markov chain with a step for each roll, whose state includes a small memory chosen by the caller.

use std::collections::BTreeMap;
use std::hash::Hash;

use dashu_int::IBig;

use crate::budget::{Budget, Meter};
use crate::chain::{Chain, Rewards};
use crate::error::Result;
use crate::game::{Face, Mechanics, Roll, Turn};
use crate::model::{EXPLORED_STEP, Earnings, Successors, explore};
use crate::number::Fraction;

/// What one roll did to the piece of the player who rolled. [`Story::count`](crate::Story::count) passes this to its
/// callback.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// The face that was played, or `None` if the turn was missed.
    pub face: Option<Face>,
    /// The piece's square before the roll.
    pub from: u32,
    /// The piece's square after the roll, and after any jump or penalty.
    pub to: u32,
    /// The snakes and ladders that were taken, each as `(from, to)`.
    pub jumps: Vec<(u32, u32)>,
    /// Whether the turn is over, as it is after a win.
    pub ends_turn: bool,
    /// Whether the piece has reached the goal, which ends the game.
    pub wins: bool,
}

impl Played {
    pub(super) fn of(game: &Mechanics, turn: Turn, face: Face, roll: &Roll) -> Self {
        Self {
            face: (turn.to_miss == 0).then_some(face),
            from: turn.square,
            to: roll.next.square,
            jumps: game.jumps_taken(roll).collect(),
            ends_turn: !roll.again,
            wins: roll.wins,
        }
    }
}

/// The state of a race just after one roll. [`Story::total`](crate::Story::total) and
/// [`Story::chance`](crate::Story::chance) pass this to their callbacks.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scene<'a> {
    /// The index of the player who rolled, counted from 0.
    pub seat: usize,
    /// What the roll did to that player's piece.
    pub played: &'a Played,
    /// The square of each player, after any bump or swap.
    pub squares: &'a [u32],
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Position<M> {
    seat: usize,
    pieces: Vec<Turn>,
    memory: M,
}

/// A callback that sees each scene and may update the memory. It returns the index of a total and the amount to add to
/// it.
pub(super) type Watcher<'a, M> = dyn FnMut(&mut M, &Scene) -> (usize, i64) + 'a;

/// Builds the chain of a race from `squares` until the first win, and returns the rewards for each of `totals` sums.
/// `watch` says what each roll adds to them.
pub(super) fn follow<M: Clone + Eq + Hash>(
    game: &Mechanics,
    squares: &[u32],
    memory: M,
    totals: usize,
    watch: &mut Watcher<M>,
    budget: &Budget,
    meter: &Meter,
) -> Result<Vec<Rewards>> {
    /// The memory for one position: its entries in a list and a hash table, and its row of transitions.
    const POSITION_BYTES: u64 = 500;
    let pieces: Vec<Turn> = squares.iter().copied().map(Turn::beginning_on).collect();
    let places = super::joint::points(game, &pieces, meter)?
        .iter()
        .filter(|turn| turn.counted_rolls() == 0)
        .count();
    // Where there are snakes, nearly every arrangement of the pieces can be reached. Each total then costs about as much
    // again as exploring them.
    let positions = places.saturating_pow(squares.len() as u32).saturating_mul(squares.len());
    meter.expect(
        EXPLORED_STEP * positions * game.faces().len() * (1 + totals),
        POSITION_BYTES.saturating_mul(positions as u64),
    )?;

    let mut gains: Vec<(usize, usize, Fraction)> = Vec::new();
    let mut number = 0;
    let space =
        explore(&[Some(Position { seat: 0, pieces, memory })], meter, &mut |position, steps| {
            number += 1;
            let Some(position) = position else { return Ok(Successors::Absorbing) };
            let throws = game.throws(position.pieces[position.seat]);
            meter.spend(EXPLORED_STEP * throws.len())?;
            meter.reserve((2 * size_of::<Turn>() * squares.len()) as u64)?;
            let mut weighted: BTreeMap<usize, IBig> = BTreeMap::new();
            for (face, weight) in throws {
                let (next, (total, gain)) = position.after(game, *face, watch);
                if gain != 0 {
                    *weighted.entry(total).or_default() += weight * IBig::from(gain);
                }
                steps.push((next, weight.clone()));
            }
            gains.extend(weighted.into_iter().map(|(total, sum)| {
                (total, number - 1, Fraction::reduced(sum, game.total().clone()))
            }));
            Ok(Successors::Weighted { total: game.total().clone() })
        })?;
    let mut earnings = vec![Earnings::none(space.states.len()); totals];
    for (total, state, mean) in gains {
        earnings[total].add(state, mean);
    }
    let chain: Chain<usize> =
        Chain::from_parts(Vec::from_iter(0..space.states.len()), 0, space.transitions)
            .with_budget(budget);
    Ok(earnings.into_iter().map(|earnings| chain.earning(earnings)).collect())
}

impl<M: Clone> Position<M> {
    /// Plays `face`. Returns the next position, or `None` after a win, together with the result of `watch`.
    fn after(
        &self,
        game: &Mechanics,
        face: Face,
        watch: &mut Watcher<M>,
    ) -> (Option<Self>, (usize, i64)) {
        let turn = self.pieces[self.seat];
        let mut next = self.clone();
        let (roll, next_seat) = game.roll_at_table(&mut next.pieces, self.seat, face);
        next.seat = next_seat;
        let squares: Vec<u32> = next.pieces.iter().map(|piece| piece.square).collect();
        let gain = watch(
            &mut next.memory,
            &Scene {
                seat: self.seat,
                played: &Played::of(game, turn, face, &roll),
                squares: &squares,
            },
        );
        ((!roll.wins).then_some(next), gain)
    }
}
