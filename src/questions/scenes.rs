//! A race roll by roll, as one chain with a little memory added to its state.

use std::collections::BTreeMap;
use std::hash::Hash;

use dashu_int::IBig;

use crate::budget::{Budget, Meter};
use crate::chain::{Chain, Rewards};
use crate::error::Result;
use crate::game::{Face, Mechanics, Roll, Turn};
use crate::model::{EXPLORED_STEP, Earnings, Successors, explore};
use crate::number::Fraction;

/// What one roll did to the piece that made it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// `None` for a turn that is missed.
    pub face: Option<Face>,
    /// The square before the roll.
    pub from: u32,
    /// The square after it, and after any jump or penalty.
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

/// A race just after one roll.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scene<'a> {
    /// The seat that rolled.
    pub seat: usize,
    /// What the roll did to its piece.
    pub played: &'a Played,
    /// Each seat's square, after any meeting.
    pub squares: &'a [u32],
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Position<M> {
    seat: usize,
    pieces: Vec<Turn>,
    memory: M,
}

/// Given the memory, which it may change, and a scene, says which of the totals gains how much.
pub(super) type Watcher<'a, M> = dyn FnMut(&mut M, &Scene) -> (usize, i64) + 'a;

/// So many totals over a race from these squares, until the first win.
pub(super) fn follow<M: Clone + Eq + Hash>(
    game: &Mechanics,
    squares: &[u32],
    memory: M,
    totals: usize,
    watch: &mut Watcher<M>,
    budget: &Budget,
    meter: &Meter,
) -> Result<Vec<Rewards>> {
    /// A position in a list and in a table, and its row. At least one layout in so many is reached.
    const POSITION_BYTES: u64 = 500;
    const REACHED_SHARE: usize = 4;
    let pieces: Vec<Turn> = squares.iter().copied().map(Turn::beginning_on).collect();
    let places = super::joint::points(game, &pieces, meter)?
        .iter()
        .filter(|turn| turn.counted_rolls() == 0)
        .count();
    let positions =
        places.saturating_pow(squares.len() as u32).saturating_mul(squares.len()) / REACHED_SHARE;
    meter.expect(
        EXPLORED_STEP * positions * game.faces().len() * 2,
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
    /// The next position, or `None` after a win, and what the watcher says.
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
