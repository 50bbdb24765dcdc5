//! The faces that a game's die can show, as its rules tell them apart.

use dashu_int::UBig;

use super::board::Board;
use super::die::Die;
use super::face::Face;
use super::rules::{EndRule, Rules};
use crate::error::{Error, Result};

/// Faces in order, with positive weights.
pub(crate) type Throws = [(Face, UBig)];

/// Those of a die that fits the board.
pub(super) fn of(die: &Die, board: &Board, rules: &Rules) -> Result<Vec<(Face, UBig)>> {
    for (face, _) in die.chances() {
        let what = match face {
            Face::To(square) if square > board.goal() => "square",
            Face::Next(_, colour) if !board.colours.contains_key(&colour) => "colour",
            _ => continue,
        };
        return Err(Error::NowhereToGo { face: face.to_string(), what });
    }
    // The farthest bounce is the highest face, thrown from one square short of the goal.
    if rules.end() == EndRule::Bounce && die.highest_face() > board.goal() + 1 {
        return Err(Error::BouncePastZero { face: die.highest_face(), goal: board.goal() });
    }
    let mut lists = [rules.enter_on(), rules.again_on()]
        .into_iter()
        .chain(board.holds().map(|(_, faces)| faces));
    let doubles = lists.any(|faces| faces.contains(&Face::Doubles)).then(|| die.with_doubles());
    Ok(doubles.flatten().unwrap_or_else(|| die.weights().to_vec()))
}

pub(super) fn check_holds(board: &Board, rules: &Rules) -> Result<()> {
    let has_doubles = board.holds().len() > 0 && rules.has_face(Face::Doubles);
    for (square, faces) in board.holds() {
        let is_lacking = |&&face: &&Face| {
            if face == Face::Doubles { !has_doubles } else { !rules.has_face(face) }
        };
        if let Some(face) = faces.iter().find(is_lacking) {
            return Err(Error::HeldForEver { square, face: face.to_string() });
        }
    }
    Ok(())
}
