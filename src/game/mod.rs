//! Boards, dice and rules, and what one roll does.

mod board;
mod die;
mod moves;
mod presets;
mod roll;
mod rules;
pub(crate) mod typed;

use std::sync::Arc;

use crate::error::{Error, Result, in_range};
pub use board::Board;
pub use die::Die;
pub(crate) use roll::{Roll, Turn};
pub use rules::{EndRule, Penalty, Rules};

/// A board with the rules that it is played by, checked against each other.
///
/// This is the front door: ask it for its [`length`](Self::length), a [`race`](Self::race), its
/// [`chain`](Self::chain) or a [`simulation`](Self::simulation). It holds no results itself.
///
/// ```
/// use ladderchain::{EndRule, Game, Rules};
///
/// let game = Game::new("goal 10\n9 -> 2".parse()?, Rules::new(EndRule::Bounce))?;
/// assert_eq!(game.length()?.mean()?.to_string(), "307/31");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Game {
    name: Option<String>,
    board: Board,
    rules: Rules,
    /// For each square, where a piece that lands on it comes to rest.
    resting: Arc<[u32]>,
}

impl Game {
    const MAX_MOVES: u64 = 20_000_000;

    /// Joins a board and rules, in time proportional to the board.
    ///
    /// # Errors
    /// [`Error::MissingFace`], [`Error::StreakWithoutAgain`], [`Error::BouncePastZero`],
    /// [`Error::JumpCycle`] or [`Error::EndlessTurn`] for rules that do not fit; [`Error::OutOfRange`]
    /// for a streak outside 1 to 100, or if squares times faces times streak is over 20 million.
    /// A game that may never end is legal.
    pub fn new(board: Board, rules: Rules) -> Result<Self> {
        rules.check(board.goal())?;
        let moves = u64::from(board.goal())
            * rules.die().weights().len() as u64
            * u64::from(rules.rolls_counted());
        in_range("squares times faces times streak length", moves, 1, Self::MAX_MOVES)?;
        let game =
            Self { name: None, resting: resting(&board, rules.chained())?.into(), board, rules };
        game.check_squares(&[game.board.start()])?;
        Ok(game)
    }

    /// Gives the game a name, which reports and files carry.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// The name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game")
            .field("name", &self.name)
            .field("board", &self.board)
            .field("rules", &self.rules)
            .finish()
    }
}

fn resting(board: &Board, chained: bool) -> Result<Vec<u32>> {
    let mut resting: Vec<u32> = (0..=board.goal()).collect();
    board.jumps().for_each(|(from, to)| resting[from as usize] = to);
    let mut on_path = vec![false; if chained { resting.len() } else { 0 }];
    for (from, _) in board.jumps().filter(|_| chained) {
        // Each path is shortened to one hop once it is walked, so all take linear time.
        let (mut path, mut square) = (Vec::new(), from);
        while resting[square as usize] != square {
            if std::mem::replace(&mut on_path[square as usize], true) {
                return Err(Error::JumpCycle {
                    squares: path.into_iter().skip_while(|&s| s != square).collect(),
                });
            }
            path.push(square);
            square = resting[square as usize];
        }
        for step in path {
            (resting[step as usize], on_path[step as usize]) = (square, false);
        }
    }
    Ok(resting)
}
