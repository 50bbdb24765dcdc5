//! What the exact races and the simulator agree on: how many may play, and the form of a match.

use crate::error::{Result, in_range};

pub(crate) const MAX_PLAYERS: u64 = 1_000;
pub(crate) const MAX_GAMES: u64 = 100_000;

pub(crate) fn check_players(players: usize) -> Result<()> {
    in_range("the number of players", players, 1, MAX_PLAYERS)
}

pub(crate) fn check_match_players(players: usize) -> Result<()> {
    in_range("the number of players in a match", players, 2, 2)
}

/// How a match is played: the number of games, who starts them, and whether one can be drawn.
///
/// ```
/// # use ladderchain::*;
/// // From every square, one face in six wins.
/// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
/// let rules = MatchRules::best_of(2)?.with_alternate(true);
/// assert_eq!(game.race(2)?.match_of(rules)?.drawn().exact()?.to_string(), "61/121");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatchRules {
    games: u32,
    equal_turns: bool,
    alternate: bool,
}

impl MatchRules {
    /// So many games, every one played, all started by the same player and none drawn.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are 1 to 100,000 games.
    pub fn best_of(games: u32) -> Result<Self> {
        in_range("the number of games in a match", games, 1, MAX_GAMES)?;
        Ok(Self { games, equal_turns: false, alternate: false })
    }

    /// Sets whether the deciding round is played out, so that a game can be drawn.
    #[must_use]
    pub fn with_equal_turns(self, equal_turns: bool) -> Self {
        Self { equal_turns, ..self }
    }

    /// Sets whether the players take turns to start a game.
    #[must_use]
    pub fn with_alternate(self, alternate: bool) -> Self {
        Self { alternate, ..self }
    }

    /// The number of games.
    pub fn games(self) -> u32 {
        self.games
    }

    /// Whether the deciding round is played out.
    pub fn equal_turns(self) -> bool {
        self.equal_turns
    }

    /// Whether the players take turns to start.
    pub fn alternate(self) -> bool {
        self.alternate
    }
}
