//! Numbers for the *places* where a turn can begin: a square, with the turns still to miss there.

use super::board::Board;
use crate::error::{Result, in_range};

const MAX_MISSED_TURNS: u64 = 500_000;

/// They count from 0, in order of square and then of turns. With no turns to miss, a place's number is its square.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Places {
    /// One for each square that costs turns, in order.
    runs: Vec<Run>,
}

/// The places on one square.
#[derive(Debug, PartialEq, Eq, Hash)]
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

    /// The square, and the turns to miss.
    #[inline]
    pub fn place(&self, number: u32) -> (u32, u32) {
        match self.runs[..self.runs.partition_point(|run| run.first <= number)].last() {
            None => (number, 0),
            Some(run) if number <= run.last => (run.square, number - run.first),
            Some(run) => (run.square + number - run.last, 0),
        }
    }
}
