//! The joint chain written out, for what sweeps cannot give: fractions, and every pair of squares at once.

use std::collections::HashMap;
use std::sync::Arc;

use dashu_int::{IBig, UBig};
use num_traits::Zero;

use crate::algebra::{Question, Solver};
use crate::engine::exact::states::absorption;
use crate::error::Result;
use crate::model::{
    JointChain, Move, Next, Process, RaceSum, SizeLimit, StateSpace, Successors, Track,
    TransientPart, explore, over_common_denominator,
};
use crate::number::{Fraction, Interval};
use crate::work::{Monitor, Operation};

/// `pieces` has the mover's point, and then the places of those that follow it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Position {
    Open {
        seat: usize,
        pieces: Vec<usize>,
    },
    /// The round is decided, and is played out by these pieces.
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

    /// Orders positions by their leading piece, then by the next, and so on.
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

    /// The same, with the round not played out.
    fn decided(self) -> Self {
        self.winner().map_or(self, |winner| Self::Over { winner, is_outright: true })
    }

    /// Whether a move from here adds 1 to a sum.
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

/// A chain whose step is one roll, to the end of the deciding round.
#[derive(Debug)]
pub struct ByRolls {
    pub part: TransientPart,
    /// The position of each row.
    positions: Vec<Position>,
    track: Arc<Track>,
}

impl ByRolls {
    pub fn of(chain: &JointChain, monitor: &dyn Monitor) -> Result<Self> {
        let track = &chain.track;
        let space = rolls_from(track, &[Position::at_start(&chain.starts)], monitor)?;
        // Elimination fills in far less if most steps lead a little way forward, as on a board.
        let mut order: Vec<usize> = (0..space.states.len()).collect();
        order.sort_by_cached_key(|&state| space.states[state].progress());
        let start =
            order.iter().position(|&state| state == 0).expect("every state is in the order");
        let chain = space.transitions.reordered(&order);
        let part = TransientPart::new(&chain, &[start], &chain.absorbing);
        let positions =
            part.states.iter().map(|&state| space.states[order[state]].clone()).collect();
        Ok(Self { part, positions, track: Arc::clone(track) })
    }

    /// For each row, what its next roll adds to a sum on average.
    pub fn rewards(&self, sum: RaceSum) -> Vec<Fraction> {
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
        self.positions.iter().map(reward).collect()
    }
}

/// Tells of the work of writing out every state of so many pieces.
fn announce(track: &Track, pieces: usize, monitor: &dyn Monitor) -> Result<()> {
    let layouts = track.places().saturating_pow(pieces as u32 - 1);
    let moves = layouts.saturating_mul(pieces * track.points() * track.most_moves());
    monitor
        .announce(&[Operation::ExploredStep.times(moves), Operation::StoredTransition.times(moves)])
}

/// The roots are the first states.
fn rolls_from(
    track: &Track,
    roots: &[Position],
    monitor: &dyn Monitor,
) -> Result<StateSpace<Position>> {
    announce(track, roots[0].pieces().len(), monitor)?;
    explore(roots, SizeLimit::large(), &mut |position, steps| {
        let moves = position.moves(track);
        monitor.record(Operation::ExploredStep.times(moves.len()))?;
        steps.extend(moves.iter().map(|step| (position.after(step, track), step.weight.clone())));
        Ok(if moves.is_empty() {
            Successors::Absorbing
        } else {
            Successors::Weighted { total: track.total.clone() }
        })
    })
}

/// The chain whose step is one turn, until the first win. It starts on its first state.
pub fn by_turns(chain: &JointChain, monitor: &dyn Solver) -> Result<StateSpace<Position>> {
    let track = &chain.track;
    announce(track, chain.seats(), monitor)?;
    let has_long_turns = track.has_long_turns();
    explore(&[Position::at_start(&chain.starts)], SizeLimit::large(), &mut |position, steps| {
        let moves = position.moves(track);
        monitor.record(Operation::ExploredStep.times(moves.len()))?;
        if moves.is_empty() {
            return Ok(Successors::Absorbing);
        }
        if has_long_turns {
            return Ok(Successors::Weighted {
                total: over_common_denominator(turn_ends(track, position, monitor)?, steps)?,
            });
        }
        steps.extend(
            moves.iter().map(|step| (position.after(step, track).decided(), step.weight.clone())),
        );
        Ok(Successors::Weighted { total: track.total.clone() })
    })
}

/// The chance of each position that a turn ends in, however many rolls it takes.
fn turn_ends(
    track: &Track,
    beginning: &Position,
    monitor: &dyn Solver,
) -> Result<Vec<(Position, Fraction)>> {
    let space = explore(
        &[(beginning.clone(), true)],
        SizeLimit::default(),
        &mut |(position, rolls), steps| {
            if !rolls {
                return Ok(Successors::Absorbing);
            }
            let moves = position.moves(track);
            monitor.record(Operation::ExploredStep.times(moves.len()))?;
            for step in moves {
                let rolls = matches!(step.next, Next::Rolls(_));
                steps.push(((position.after(step, track).decided(), rolls), step.weight.clone()));
            }
            Ok(Successors::Weighted { total: track.total.clone() })
        },
    )?;
    let ends = absorption(&Process::new(space.transitions.into(), 0), monitor)?;
    Ok(ends.into_iter().map(|(end, chance)| (space.states[end].0.clone(), chance)).collect())
}

/// Bounds on the first seat's chance, from each of the places `firsts` against each of `seconds`.
pub fn first_wins(
    track: &Track,
    firsts: &[usize],
    seconds: &[usize],
    bits: usize,
    monitor: &dyn Solver,
) -> Result<Vec<Vec<Interval>>> {
    let cells = firsts.len().saturating_mul(seconds.len());
    monitor.announce(&[Operation::StoredFigure.times(cells)])?;
    let pair = |cell: usize| {
        Position::at_start(&[firsts[cell / seconds.len()], seconds[cell % seconds.len()]])
    };
    let pairs: Vec<Position> = (0..cells).map(pair).collect();
    let space = rolls_from(track, &pairs, monitor)?;

    let numbers: HashMap<&Position, usize> = space.states.iter().zip(0..).collect();
    let roots: Vec<usize> = pairs.iter().map(|pair| numbers[pair]).collect();
    let is_won: Vec<bool> =
        space.states.iter().map(|position| position.winner() == Some(0)).collect();
    let part = TransientPart::new(&space.transitions, &roots, &is_won);
    let mut exits = vec![IBig::ZERO; part.rows()];
    for (row, weight) in &part.exits {
        exits[*row] = weight.clone().into();
    }
    let rows: Vec<usize> = roots.iter().map(|&root| part.row_of(root)).collect();
    let question = Question::once(&exits, &rows);
    let bounds = match part.equations().enclose(question, bits, monitor)? {
        Some(bounds) => bounds,
        None => monitor
            .solve(part.equations(), question)?
            .iter()
            .map(|chance| Interval::of(chance, bits))
            .collect(),
    };
    Ok(bounds.chunks(seconds.len()).map(<[Interval]>::to_vec).collect())
}
