//! The joint chain of players whose pieces interact when they meet, described by the moves of a single piece.

use std::sync::Arc;

use dashu_int::UBig;

use crate::error::{Error, Result, in_range};

const MAX_STATES: u64 = 1_000_000_000;
/// The most players in a joint chain. Only a track with a single place could fit more within `MAX_STATES`.
const MAX_PLAYERS: u64 = 30;

/// The *points* at which a piece can be about to roll, and its moves from each point.
///
/// The lowest-numbered points are the *places*. A place is a point at which a turn can begin, so it is also
/// where a piece stands while the other pieces move.
#[derive(Debug)]
pub(crate) struct Track {
    /// For each place, the first place that is on the same square.
    pub first_places: Vec<usize>,
    /// The moves from each point.
    pub moves: Vec<Vec<Move>>,
    /// The points in order of square, so that few moves lead to an earlier point.
    pub order: Vec<usize>,
    /// The sum of the weights of the moves from a point, which is the same for every point.
    pub total: UBig,
}

#[derive(Debug)]
pub(crate) struct Move {
    pub next: Next,
    pub meeting: Option<Meeting>,
    pub weight: UBig,
}

/// What happens to the moving piece after a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Next {
    /// The piece rolls again, from this point.
    Rolls(usize),
    /// The piece ends its turn on this place.
    Rests(usize),
    Wins,
}

/// The effect of a move on the other pieces. Every other piece on the square whose first place is `place`
/// goes to the place `sends_to`.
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

    /// The greatest number of moves from any one point.
    pub fn most_moves(&self) -> usize {
        self.moves.iter().map(Vec::len).fold(1, usize::max)
    }

    /// Whether any move earns another roll in the same turn.
    pub fn has_long_turns(&self) -> bool {
        self.moves.iter().flatten().any(|step| matches!(step.next, Next::Rolls(_)))
    }
}

/// Two or more pieces on one track. A state consists of the player to move, that player's point, and the
/// place of every other piece.
#[derive(Clone, Debug)]
pub(crate) struct JointChain {
    pub track: Arc<Track>,
    /// The starting place of each player, in order of play.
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

    /// The number of ways to place all pieces except the moving one.
    pub fn layouts(&self) -> usize {
        self.track.places().pow(self.seats() as u32 - 1)
    }

    /// The number of states in which one given player is to move.
    pub fn stage_size(&self) -> usize {
        self.track.points() * self.layouts()
    }

    /// The number of all states, including those that cannot be reached.
    pub fn states(&self) -> usize {
        self.seats() * self.stage_size()
    }

    /// The index of the initial state among the states of one player's turn. Its digits are the starting
    /// places of the pieces, and the moving piece is the most significant digit.
    pub fn start(&self) -> usize {
        self.starts.iter().fold(0, |number, place| number * self.track.places() + place)
    }
}
