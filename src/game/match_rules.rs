//! The limits on players and the rules of a match, which the exact analysis and the simulator share.

use crate::error::{Result, in_range};

pub(crate) const MAX_PLAYERS: u64 = 1_000;
pub(crate) const MAX_GAMES: u64 = 100_000;

pub(crate) fn check_players(players: usize) -> Result<()> {
    in_range("the number of players", players, 1, MAX_PLAYERS)
}

pub(crate) fn check_match_players(players: usize) -> Result<()> {
    in_range("the number of players in a match", players, 2, 2)
}

/// The rules of a match, which is a series of games between two players: the number of games, who starts each game, and
/// whether a game can be drawn.
///
/// Pass them to [`Race::match_of`](crate::Race::match_of) or
/// [`Simulation::run_matches`](crate::Simulation::run_matches).
///
/// ```
/// # use ladderchain::*;
/// // From every square, one face in six wins.
/// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
/// let rules = MatchRules::best_of(2)?.with_alternate(true);
/// assert_eq!(game.race(2)?.match_of(rules)?.drawn().exact()?.to_string(), "61/121");
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "series")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatchRules {
    games: u32,
    equal_turns: bool,
    alternate: bool,
}

impl MatchRules {
    /// Creates the rules for a match of `games` games.
    ///
    /// Every game is played, even once the match is decided. By default the same player starts every game, and no game
    /// is drawn.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`](crate::Error::OutOfRange) unless `games` is from 1 to 100,000.
    pub fn best_of(games: u32) -> Result<Self> {
        in_range("the number of games in a match", games, 1, MAX_GAMES)?;
        Ok(Self { games, equal_turns: false, alternate: false })
    }

    /// Sets whether both players get the same number of turns. If so, the last round of a game is completed, and the
    /// game is drawn when both players reach the goal in that round.
    #[must_use]
    pub fn with_equal_turns(self, equal_turns: bool) -> Self {
        Self { equal_turns, ..self }
    }

    /// Sets whether the players take turns to start a game.
    #[must_use]
    pub fn with_alternate(self, alternate: bool) -> Self {
        Self { alternate, ..self }
    }

    /// The number of games in the match.
    pub fn games(self) -> u32 {
        self.games
    }

    /// Whether the last round of a game is completed, so that the game can be drawn.
    pub fn equal_turns(self) -> bool {
        self.equal_turns
    }

    /// Whether the players take turns to start a game.
    pub fn alternate(self) -> bool {
        self.alternate
    }
}
