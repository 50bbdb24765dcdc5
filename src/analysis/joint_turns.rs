//! The joint chain with names for its states, for export.

use super::joint;
use crate::chain::Chain;
use crate::engine::joint::stored::{Position, by_turns};
use crate::error::Result;
use crate::game::{Mechanics, Turn};
use crate::planner::Meter;

/// The joint chain written out, with a step for each turn.
pub(crate) struct JointTurns {
    pub chain: Chain<String>,
    /// Each seat that can win, with the state in which it has.
    pub wins: Vec<(usize, usize)>,
}

impl JointTurns {
    pub fn of(game: &Mechanics, squares: &[u32], meter: &Meter) -> Result<Self> {
        let pieces: Vec<Turn> = squares.iter().copied().map(Turn::beginning_on).collect();
        let space = by_turns(&joint::chain(game, &pieces, meter)?, meter)?;
        let points = joint::points(game, &pieces, meter)?;
        let piece = |&place: &usize| match points[place] {
            Turn { square, to_miss: 0, .. } => square.to_string(),
            Turn { square, to_miss, .. } => format!("{square} with {to_miss} to miss"),
        };
        let name = |position: &Position| match position {
            Position::Open { seat, pieces } => {
                let mut pieces: Vec<String> = pieces.iter().map(piece).collect();
                pieces.rotate_right(*seat);
                format!("squares {}; seat {} moves", pieces.join(", "), seat + 1)
            }
            Position::Closing { winner, .. } | Position::Over { winner, .. } => {
                format!("seat {} has won", winner + 1)
            }
        };
        let wins = space
            .states
            .iter()
            .zip(0..)
            .filter_map(|(position, state)| Some((position.winner()?, state)))
            .collect();
        let names = space.states.iter().map(name).collect();
        Ok(Self { chain: Chain::from_parts(names, 0, space.transitions), wins })
    }
}
