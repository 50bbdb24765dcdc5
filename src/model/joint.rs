//! The joint chain of players who meet, given by what one piece can do.

use std::sync::Arc;

use dashu_int::UBig;

use crate::error::{Error, Result, in_range};

const MAX_STATES: u64 = 1_000_000_000;
/// Only a track of one place has room for more, within that many states.
const MAX_PLAYERS: u64 = 30;

/// The *points* at which a piece can be about to roll, and its moves from each.
///
/// The first points are the *places*, where a turn can begin, and so where a piece stands while others move.
#[derive(Debug)]
pub(crate) struct Track {
    /// For each place, the first that is on the same square.
    pub first_places: Vec<usize>,
    /// For each point.
    pub moves: Vec<Vec<Move>>,
    /// The points in order of square, so that few moves lead to an earlier one.
    pub order: Vec<usize>,
    /// What the weights of each point's moves sum to.
    pub total: UBig,
}

#[derive(Debug)]
pub(crate) struct Move {
    pub next: Next,
    pub meeting: Option<Meeting>,
    pub weight: UBig,
}

/// What becomes of the mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Next {
    /// It rolls again, from this point.
    Rolls(usize),
    /// Its turn ends on this place.
    Rests(usize),
    Wins,
}

/// Every other piece on the square whose first place is `place` goes to the place `sends_to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Meeting {
    pub place: usize,
    pub sends_to: usize,
}

impl Track {
    pub fn places(&self) -> usize {
        self.first_places.len()
    }

    pub fn points(&self) -> usize {
        self.moves.len()
    }

    /// The most moves from any point.
    pub fn most_moves(&self) -> usize {
        self.moves.iter().map(Vec::len).fold(1, usize::max)
    }

    /// Whether any move earns another.
    pub fn has_long_turns(&self) -> bool {
        self.moves.iter().flatten().any(|step| matches!(step.next, Next::Rolls(_)))
    }
}

/// Two or more pieces on one track. A state is the seat that moves, its point, and every other piece's place.
#[derive(Clone, Debug)]
pub(crate) struct JointChain {
    pub track: Arc<Track>,
    /// Each seat's place at the beginning.
    pub starts: Vec<usize>,
}

impl JointChain {
    pub fn new(track: Arc<Track>, starts: Vec<usize>) -> Result<Self> {
        let players = starts.len();
        let others = (track.places() as u128).saturating_pow(players as u32 - 1);
        let states = others.saturating_mul((players * track.points()) as u128);
        if states > MAX_STATES.into() {
            return Err(Error::TooManyStates { players, states, most: MAX_STATES });
        }
        in_range("the number of players who meet", players, 2, MAX_PLAYERS)?;
        Ok(Self { track, starts })
    }

    pub fn seats(&self) -> usize {
        self.starts.len()
    }

    /// The ways to place all pieces but the mover's.
    pub fn layouts(&self) -> usize {
        self.track.places().pow(self.seats() as u32 - 1)
    }

    /// The states of one seat's turn.
    pub fn stage_size(&self) -> usize {
        self.track.points() * self.layouts()
    }

    /// Reachable or not.
    pub fn states(&self) -> usize {
        self.seats() * self.stage_size()
    }

    /// The first state's number among those of one seat: the pieces, as digits from the mover's down.
    pub fn start(&self) -> usize {
        self.starts.iter().fold(0, |number, place| number * self.track.places() + place)
    }
}
