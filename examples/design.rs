//! Searches for a board on which one player needs a chosen number of turns on average, and proves the result.
//!
//! Give the mean as the argument, or leave it at 30.

use std::process::ExitCode;

use ladderchain::{Board, EndRule, Fraction, Game, Result, Rules};

const MOST_NEW_JUMPS: usize = 8;
/// New jumps begin and end on every so-manyth square, which keeps each step of the search short.
const SPACING: usize = 3;

fn mean(board: &Board) -> Result<Fraction> {
    Game::new(board.clone(), Rules::new(EndRule::Stay))?.length()?.mean()?.exact()
}

/// Of this board and those with one more jump, the one whose mean is nearest to `target`.
fn nearest(board: &Board, target: &Fraction, offset: u32) -> Result<Board> {
    let squares = || (1 + offset % SPACING as u32..board.goal()).step_by(SPACING);
    let mut best = ((mean(board)? - target).abs(), board.clone());
    for (from, to) in squares().flat_map(|from| squares().map(move |to| (from, to))) {
        // A jump that the board refuses, or that traps a piece, is no candidate.
        let Ok(candidate) = board.with_jump(from, to) else { continue };
        let Ok(mean) = mean(&candidate) else { continue };
        let distance = (mean - target).abs();
        if distance < best.0 {
            best = (distance, candidate);
        }
    }
    Ok(best.1)
}

fn design(target: &str) -> Result<()> {
    let target: Fraction = target.parse()?;
    let tolerance = Fraction::new(1, 1_000)?;
    let mut board = Board::milton_bradley();
    for step in 0..MOST_NEW_JUMPS as u32 {
        if (mean(&board)? - &target).abs() >= tolerance {
            board = nearest(&board, &target, step)?;
        }
    }

    let mean = mean(&board)?;
    let error = (&mean - &target).abs();
    let verdict = if error < tolerance { "within" } else { "not within" };
    println!("{board}\n\nUnder `stay` its mean is {mean:.12} turns, or exactly\n{mean}.");
    println!("That is {error:.2e} from {target}, and so {verdict} {tolerance}.");
    Ok(())
}

fn main() -> ExitCode {
    match design(&std::env::args().nth(1).unwrap_or("30".into())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
