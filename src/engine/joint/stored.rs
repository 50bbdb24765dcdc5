//! The joint chain as an explicit matrix. It gives what sweeps cannot: exact fractions, and results for every
//! pair of starting squares at once.

use std::collections::HashMap;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use num_traits::Zero;

use crate::algebra::Question;
use crate::budget::{Meter, Work};
use crate::engine::exact::moments::exit_weights;
use crate::engine::exact::states::absorption;
use crate::engine::values::Values;
use crate::error::Result;
use crate::model::Start;
use crate::model::{
    EXPLORED_STEP, JointChain, Move, Next, Process, RaceSum, StateSpace, Successors, Track,
    TransientPart, explore, over_common_denominator,
};
use crate::number::Fraction;
use crate::proof::Interval;

/// A state of the joint chain. `pieces` has the point of the moving piece, followed by the places of the
/// pieces that move after it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    Open {
        seat: usize,
        pieces: Vec<usize>,
    },
    /// A player has won, and the remaining `pieces` have yet to complete the round.
    Closing {
        winner: usize,
        pieces: Vec<usize>,
    },
    Over {
        winner: usize,
        is_outright: bool,
    },
}

impl Position {
    fn at_start(pieces: &[usize]) -> Self {
        Self::Open { seat: 0, pieces: pieces.to_vec() }
    }

    fn pieces(&self) -> &[usize] {
        match self {
            Self::Open { pieces, .. } | Self::Closing { pieces, .. } => pieces,
            Self::Over { .. } => &[],
        }
    }

    /// A sort key that orders positions by their most advanced piece, then by the next, and so on. Positions
    /// that have a winner come last.
    fn progress(&self) -> (bool, Vec<usize>) {
        let mut pieces = self.pieces().to_vec();
        pieces.sort_unstable_by(|a, b| b.cmp(a));
        (self.winner().is_some(), pieces)
    }

    pub fn winner(&self) -> Option<usize> {
        match self {
            Self::Open { .. } => None,
            Self::Closing { winner, .. } | Self::Over { winner, .. } => Some(*winner),
        }
    }

    fn moves<'a>(&self, track: &'a Track) -> &'a [Move] {
        self.pieces().first().map_or(&[], |&point| &track.moves[point])
    }

    fn after(&self, step: &Move, track: &Track) -> Self {
        let moved = |&place: &usize| match step.meeting {
            Some(meeting) if track.first_places[place] == meeting.place => meeting.sends_to,
            _ => place,
        };
        let seats = self.pieces().len();
        let others = self.pieces()[1..].iter().map(moved);
        let again = |point: usize| std::iter::once(point).chain(others.clone()).collect();
        match (self, step.next) {
            (&Self::Open { seat, .. }, Next::Rolls(point)) => {
                Self::Open { seat, pieces: again(point) }
            }
            (&Self::Open { seat, .. }, Next::Rests(place)) => {
                Self::Open { seat: (seat + 1) % seats, pieces: others.chain([place]).collect() }
            }
            (&Self::Open { seat, .. }, Next::Wins) => {
                Self::closing(seat, others.take(seats - 1 - seat).collect())
            }
            (&Self::Closing { winner, .. }, Next::Rolls(point)) => {
                Self::Closing { winner, pieces: again(point) }
            }
            (&Self::Closing { winner, .. }, Next::Rests(_)) => {
                Self::closing(winner, others.collect())
            }
            (&Self::Closing { winner, .. }, Next::Wins) => {
                Self::Over { winner, is_outright: false }
            }
            (Self::Over { .. }, _) => unreachable!("it has no moves"),
        }
    }

    fn closing(winner: usize, pieces: Vec<usize>) -> Self {
        if pieces.is_empty() {
            Self::Over { winner, is_outright: true }
        } else {
            Self::Closing { winner, pieces }
        }
    }

    /// This position with the rest of the round skipped: a position that has a winner becomes `Over`.
    fn decided(self) -> Self {
        self.winner().map_or(self, |winner| Self::Over { winner, is_outright: true })
    }

    /// Whether making the move `step` from this position adds 1 to `sum`.
    fn counts(&self, step: &Move, sum: RaceSum, track: &Track) -> bool {
        match (sum, self) {
            (RaceSum::Wins(winner), Self::Open { seat, .. }) => {
                *seat == winner && step.next == Next::Wins
            }
            (RaceSum::Rounds, Self::Open { seat: 0, .. }) => !matches!(step.next, Next::Rolls(_)),
            (RaceSum::Outright(winner), _) => {
                self.after(step, track) == Self::Over { winner, is_outright: true }
            }
            _ => false,
        }
    }
}

/// The joint chain in which one step is one roll. It runs to the end of the round in which someone wins.
#[derive(Debug)]
pub struct ByRolls {
    pub part: Arc<TransientPart>,
    /// The position of each row.
    positions: Vec<Position>,
    track: Arc<Track>,
}

impl ByRolls {
    pub fn of(chain: &JointChain, meter: &Meter) -> Result<Self> {
        let track = &chain.track;
        let space = rolls_from(track, &[Position::at_start(&chain.starts)], meter)?;
        // Gaussian elimination causes far less fill-in if most transitions lead a little way forward, as on a board.
        let mut order: Vec<usize> = (0..space.states.len()).collect();
        order.sort_by_cached_key(|&state| space.states[state].progress());
        let start =
            order.iter().position(|&state| state == 0).expect("every state is in the order");
        let chain = space.transitions.reordered(&order);
        let part = TransientPart::until_absorbed(chain, &Start::at(start));
        let positions =
            part.states().iter().map(|&state| space.states[order[state]].clone()).collect();
        Ok(Self { part: part.into(), positions, track: Arc::clone(track) })
    }

    /// Expresses `sum` as an expected total reward. The reward of a row is the expected amount that its next
    /// roll adds to the sum.
    pub fn values(&self, sum: RaceSum) -> Values {
        let reward = |position: &Position| {
            let counted = position
                .moves(&self.track)
                .iter()
                .filter(|step| position.counts(step, sum, &self.track));
            let weight: UBig = counted.map(|step| &step.weight).sum();
            if weight.is_zero() {
                Fraction::zero()
            } else {
                Fraction::reduced(weight, self.track.total.clone())
            }
        };
        Values::of_rows(&self.part, self.positions.iter().map(reward).collect())
    }
}

/// Returns an error if storing every state of a race of `pieces` pieces would exceed the budget.
fn expect_states(track: &Track, pieces: usize, meter: &Meter) -> Result<()> {
    /// The memory of one state: its position, which is stored in a list and in a hash table, and its row.
    const STATE_BYTES: u64 = 500;
    let layouts = track.places().saturating_pow(pieces as u32 - 1);
    let states = layouts.saturating_mul(pieces * track.points());
    meter.expect(
        EXPLORED_STEP * states * track.most_moves(),
        STATE_BYTES.saturating_mul(states as u64),
    )
}

/// Returns an error if exact fractions would exceed the budget even with no fill-in during the solve. This
/// check is made before the chain is built.
pub fn expect_fractions(chain: &JointChain, meter: &Meter) -> Result<()> {
    /// The bits of the result that one step of the lifting yields. A step finds a digit of one machine word,
    /// which the numerator and the denominator share.
    const BITS_FOR_A_STEP: usize = 32;
    /// The estimate counts only one in this many states, because some states may never be reached.
    const REACHED_SHARE: usize = 4;
    let states = chain.states() / REACHED_SHARE;
    let steps = states.saturating_mul(chain.track.total.bit_len() - 1) / BITS_FOR_A_STEP;
    meter.expect(Work::words(states) * chain.track.most_moves() * steps, 0)
}

/// Explores the chain whose step is one roll, starting from `roots`. The roots are its first states.
fn rolls_from(track: &Track, roots: &[Position], meter: &Meter) -> Result<StateSpace<Position>> {
    expect_states(track, roots[0].pieces().len(), meter)?;
    explore(roots, meter, &mut |position, steps| {
        let moves = position.moves(track);
        meter.spend(EXPLORED_STEP * moves.len())?;
        steps.extend(moves.iter().map(|step| (position.after(step, track), step.weight.clone())));
        Ok(if moves.is_empty() {
            Successors::Absorbing
        } else {
            Successors::Weighted { total: track.total.clone() }
        })
    })
}

/// The chain whose step is one turn, until the first win. It starts on its first state.
pub fn by_turns(chain: &JointChain, meter: &Meter) -> Result<StateSpace<Position>> {
    let track = &chain.track;
    expect_states(track, chain.seats(), meter)?;
    let has_long_turns = track.has_long_turns();
    explore(&[Position::at_start(&chain.starts)], meter, &mut |position, steps| {
        let moves = position.moves(track);
        meter.spend(EXPLORED_STEP * moves.len())?;
        if moves.is_empty() {
            return Ok(Successors::Absorbing);
        }
        if has_long_turns {
            return Ok(Successors::Weighted {
                total: over_common_denominator(
                    &mut meter.scoped(|| turn_ends(track, position, meter))?,
                    steps,
                    meter,
                )?,
            });
        }
        steps.extend(
            moves.iter().map(|step| (position.after(step, track).decided(), step.weight.clone())),
        );
        Ok(Successors::Weighted { total: track.total.clone() })
    })
}

/// The probability of each position in which the turn can end, however many rolls it takes.
fn turn_ends(
    track: &Track,
    beginning: &Position,
    meter: &Meter,
) -> Result<Vec<(Position, Fraction)>> {
    let space = explore(&[(beginning.clone(), true)], meter, &mut |(position, rolls), steps| {
        if !rolls {
            return Ok(Successors::Absorbing);
        }
        let moves = position.moves(track);
        meter.spend(EXPLORED_STEP * moves.len())?;
        for step in moves {
            let rolls = matches!(step.next, Next::Rolls(_));
            steps.push(((position.after(step, track).decided(), rolls), step.weight.clone()));
        }
        Ok(Successors::Weighted { total: track.total.clone() })
    })?;
    let ends = absorption(&Process::new(space.transitions.into(), Start::at(0)), meter)?;
    Ok(ends.into_iter().map(|(end, chance)| (space.states[end].0.clone(), chance)).collect())
}

/// Bounds on the probability that the first of two players wins, for each starting place in `firsts` against
/// each starting place in `seconds`.
pub fn first_wins(
    track: &Track,
    firsts: &[usize],
    seconds: &[usize],
    bits: usize,
    meter: &Meter,
) -> Result<Vec<Vec<Interval>>> {
    let cells = firsts.len().saturating_mul(seconds.len());
    expect_states(track, 2, meter)?;
    let pair = |cell: usize| {
        Position::at_start(&[firsts[cell / seconds.len()], seconds[cell % seconds.len()]])
    };
    let pairs: Vec<Position> = (0..cells).map(pair).collect();
    let space = rolls_from(track, &pairs, meter)?;

    let numbers: HashMap<&Position, usize> = space.states.iter().zip(0..).collect();
    let roots: Vec<usize> = pairs.iter().map(|pair| numbers[pair]).collect();
    let is_won: Vec<bool> =
        space.states.iter().map(|position| position.winner() == Some(0)).collect();
    let part = TransientPart::new(&space.transitions.into(), &roots, &is_won);
    let exits = exit_weights(&part);
    let rows: Vec<usize> = roots.iter().map(|&root| part.row_of(root)).collect();
    let bounds = part.equations().enclose(Question::once(&exits, &rows), bits, meter)?;
    Ok(bounds.chunks(seconds.len()).map(<[Interval]>::to_vec).collect())
}
