//! The states in which a turn can begin, called *places*, and their numbering.

use std::fmt;

use super::board::Board;
use crate::error::{Result, in_range};

const MAX_MISSED_TURNS: u64 = 500_000;

/// The state of a piece at the beginning of its turn: its square, and the number of turns that it must still miss.
///
/// Places are the states of a game's Markov [chain](crate::Game::chain). A place with no turns to miss is displayed as
/// the number of its square, and compares equal to that number.
///
/// ```
/// use ladderchain::{Board, Die, EndRule, Game, Rules};
///
/// let rules = Rules::new(EndRule::Overshoot).with_die(Die::fair(1)?);
/// let chain = Game::new(Board::new(2, [])?.with_miss(1, 1)?, rules)?.chain()?;
/// assert_eq!(format!("{:?}", chain.states()), "[0, 1, 1 with 1 to miss, 2]");
/// assert_eq!(chain.absorbing(), [2]);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Place {
    /// The square that the piece is on.
    pub square: u32,
    /// The number of turns that the piece must miss before it rolls again.
    pub to_miss: u32,
}

/// Converts a square to the place on that square with no turns to miss.
impl From<u32> for Place {
    fn from(square: u32) -> Self {
        Self { square, to_miss: 0 }
    }
}

/// Converts a pair `(square, turns to miss)` to a place.
impl From<(u32, u32)> for Place {
    fn from((square, to_miss): (u32, u32)) -> Self {
        Self { square, to_miss }
    }
}

impl PartialEq<u32> for Place {
    fn eq(&self, square: &u32) -> bool {
        *self == Self::from(*square)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_miss {
            0 => self.square.fmt(f),
            turns => f.pad(&format!("{} with {turns} to miss", self.square)),
        }
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A numbering of a board's places from 0, ordered by square and then by turns to miss. On a board with no miss-a-turn
/// squares, the number of a place is its square.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Places {
    /// One run for each miss-a-turn square, in order of square.
    runs: Vec<Run>,
}

/// The range of place numbers, `first..=last`, that belong to one square.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Run {
    square: u32,
    first: u32,
    last: u32,
}

impl Places {
    pub fn of(board: &Board) -> Result<Self> {
        let mut runs = Vec::new();
        let mut missed = 0;
        for (square, turns) in board.miss_squares() {
            runs.push(Run { square, first: square + missed, last: square + missed + turns });
            missed += turns;
        }
        in_range("the sum of the turns to miss", missed, 0, MAX_MISSED_TURNS)?;
        Ok(Self { runs })
    }

    #[inline]
    pub fn number(&self, square: u32, to_miss: u32) -> u32 {
        let earlier = &self.runs[..self.runs.partition_point(|run| run.square < square)];
        square + earlier.last().map_or(0, |run| run.last - run.square) + to_miss
    }

    /// The square and the turns to miss of the place with this number.
    #[inline]
    pub fn place(&self, number: u32) -> (u32, u32) {
        match self.runs[..self.runs.partition_point(|run| run.first <= number)].last() {
            None => (number, 0),
            Some(run) if number <= run.last => (run.square, number - run.first),
            Some(run) => (run.square + number - run.last, 0),
        }
    }
}
