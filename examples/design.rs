//! Designs a board on which one player needs a chosen number of turns on average, and prints its exact mean.
//!
//! Give the mean as the argument. The default is 30.

use std::error::Error;

use ladderchain::{Board, EndRule, Fraction, Game, Rules};

fn main() -> Result<(), Box<dyn Error>> {
    let target: Fraction = std::env::args().nth(1).map_or(Ok(30.into()), |mean| mean.parse())?;
    let bare = Game::new(Board::new(100, [])?, Rules::new(EndRule::Stay))?;
    let design = bare.designer(target).ladders(9).snakes(10).within("0.001".parse()?).run()?;

    println!("{}\n", design.game.board());
    println!(
        "Under `stay` its mean is {} turns, or exactly\n{}.",
        design.mean.decimal(12)?,
        design.mean.exact()?
    );
    Ok(())
}
