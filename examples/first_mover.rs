//! Prints each player's probability of winning a two-player game under two end rules, beside a simulation.
//!
//! Give a game file as the argument. The default is the family board.

use std::process::ExitCode;

use ladderchain::{Board, EndRule, Game, GameFile, Result};

const PLAYERS: usize = 2;
const GAMES: u64 = 100_000;
const SEED: u64 = 0;

fn show(game: &Game) -> Result<()> {
    println!("With the end rule {}:", game.rules().end());
    match game.length()?.mean() {
        Ok(mean) => println!("  one player alone needs {} turns on average", mean.decimal(12)?),
        Err(reason) => println!("  one player alone has no mean, since {reason}"),
    }

    let race = game.race(PLAYERS)?;
    let chances =
        race.wins().iter().map(|chance| chance.decimal(12)).collect::<Result<Vec<String>>>()?;
    let check = game.simulation().players(PLAYERS).seed(SEED).run(GAMES)?.check_against(&race)?;
    for (seat, (chance, share)) in (1..).zip(chances.iter().zip(check.wins())) {
        let error = share.standard_error();
        println!(
            "  seat {seat} wins with chance {chance} (simulated: {:.4} ± {error:.4})",
            share.value()
        );
    }
    Ok(())
}

fn run() -> Result<()> {
    let file = match std::env::args_os().nth(1) {
        Some(path) => GameFile::read(path)?,
        None => GameFile::from(&Board::family()),
    };
    for remark in file.remarks() {
        eprintln!("note: {remark}");
    }
    // Where there are squares beyond the goal, a roll past the goal cannot win.
    let board = file.board()?;
    let plain = if board.last() > board.goal() { EndRule::Stay } else { EndRule::Overshoot };
    for end in [plain, EndRule::Bounce] {
        show(&file.clone().with_end(end).game()?)?;
    }
    println!(
        "Every digit is proved, except those of the {GAMES} simulated games with seed {SEED}."
    );
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
