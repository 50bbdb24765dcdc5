//! The joint chain with names for its states, for export.

use super::joint;
use crate::budget::Meter;
use crate::chain::Chain;
use crate::engine::joint::stored::{Position, by_turns};
use crate::error::Result;
use crate::game::{Mechanics, Turn};

/// The joint chain of all players as an explicit [`Chain`], in which one step is one player's turn.
pub(crate) struct JointTurns {
    pub chain: Chain<String>,
    /// For each player, the index of the state in which that player has won, or `None` if the player cannot win.
    pub wins: Vec<Option<usize>>,
}

impl JointTurns {
    pub fn of(game: &Mechanics, squares: &[u32], meter: &Meter) -> Result<Self> {
        let pieces: Vec<Turn> = squares.iter().copied().map(Turn::beginning_on).collect();
        let space = by_turns(&joint::chain(game, &pieces, meter)?, meter)?;
        let points = joint::points(game, &pieces, meter)?;
        let piece = |&place: &usize| points[place].place().to_string();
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
        let has_won =
            |seat: usize| space.states.iter().position(|position| position.winner() == Some(seat));
        let wins = (0..squares.len()).map(has_won).collect();
        let names: Vec<String> = space.states.iter().map(name).collect();
        Ok(Self { chain: Chain::from_parts(names, 0, space.transitions), wins })
    }
}
