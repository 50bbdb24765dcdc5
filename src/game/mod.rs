//! Boards, dice and rules, and the effect of a single roll. Nothing in this module builds a transition matrix.

mod bias;
mod board;
mod die;
mod face;
mod match_rules;
mod notation;
mod places;
mod presets;
mod reachability;
mod roll;
mod rules;
mod throws;

pub use bias::BiasedDie;
pub use board::Board;
pub(crate) use board::Effect;
pub use die::Die;
#[cfg(feature = "report")]
pub(crate) use face::joined;
pub use face::{Colour, Face};
pub use match_rules::MatchRules;
pub(crate) use match_rules::{MAX_GAMES, MAX_PLAYERS, check_match_players, check_players};
pub use places::Place;
pub(crate) use roll::{Mechanics, Movement, Roll, RollsPerTurn, Turn};
pub use rules::{EndRule, Meet, Penalty, Rules};
pub(crate) use throws::Throws;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::budget::Budget;
use crate::error::{Error, Result};

/// A game of Snakes and Ladders: a [`Board`] and the [`Rules`] that it is played by, checked against each other.
///
/// This is the main entry point of the crate. Create a game with [`new`](Self::new), then ask it for the
/// [`length`](Self::length) of a one-player game, a [`race`](Self::race) between several players, its Markov
/// [`chain`](Self::chain) or a Monte Carlo [`simulation`](Self::simulation). The game does not cache these results, so
/// keep the value that a method returns if you need it again.
///
/// ```
/// use ladderchain::{EndRule, Game, Rules};
///
/// let game = Game::new("goal 10\n9 -> 2".parse()?, Rules::new(EndRule::Bounce))?;
/// assert_eq!(game.length()?.mean()?.to_string(), "307/31");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "Snakes and Ladders", alias = "Chutes and Ladders")]
#[derive(Clone)]
pub struct Game {
    name: Option<String>,
    mechanics: Arc<Mechanics>,
    budget: Budget,
}

impl Game {
    pub(crate) fn of(mechanics: Mechanics) -> Result<Self> {
        mechanics.check_squares(&[mechanics.board().start()])?;
        Ok(Self { name: None, mechanics: Arc::new(mechanics), budget: Budget::new() })
    }

    /// Sets the name of the game, which appears in reports and saved files.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the [`Budget`] that limits work and memory. It applies to building the game's chains, and to every chain,
    /// length, race, what-if analysis and simulation obtained from the game.
    ///
    /// Games that differ only in their budgets compare equal.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// The name of the game, if one has been set.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The board.
    pub fn board(&self) -> &Board {
        self.mechanics.board()
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        self.mechanics.rules()
    }

    /// Returns the rolls of a shortest possible one-player game, or `None` if the goal cannot be reached.
    ///
    /// "Shortest" means with the fewest turns. The result has one list of rolls for each turn, and the list of a missed
    /// turn is empty. The search takes time proportional to the number of squares times the number of faces.
    ///
    /// ```
    /// use ladderchain::{EndRule, Game, Rules};
    ///
    /// let game = Game::new("goal 20\n3 -> 15".parse()?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.shortest_game().expect("it can be won"), [[3], [5]]);
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "shortest path", alias = "minimum turns")]
    pub fn shortest_game(&self) -> Option<Vec<Vec<Face>>> {
        self.mechanics.shortest_game(self.board().start())
    }

    #[inline]
    pub(crate) fn mechanics(&self) -> &Mechanics {
        &self.mechanics
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.mechanics == other.mechanics
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
        self.mechanics.hash(state);
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("name", &self.name)
            .field("board", self.board())
            .field("rules", self.rules())
            .finish()
    }
}

/// A parametric game: a [`Game`] whose die has probabilities that depend on a parameter `p` from 0 to 1.
///
/// The expected number of turns, [`mean`](Self::mean), is a rational function of `p`, given as a
/// [`Formula`](crate::Formula). Use [`at`](Self::at) to get the ordinary game for one value of `p`.
#[doc(alias = "parametric game")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BiasedGame {
    /// The same game with a fair die that has the same faces, which determines what moves are possible. Its
    /// probabilities are not those of `die`, so it is private and must not be analysed.
    support: Game,
    die: BiasedDie,
}

impl BiasedGame {
    /// Creates a parametric game from a board and rules. `die` replaces the die of `rules`.
    ///
    /// # Errors
    /// Returns [`Error::Incompatible`] if the rules let players choose a die or pick among throws. Returns the same
    /// errors as [`Game::new`] if the board, rules and die do not fit together.
    pub fn new(board: Board, rules: Rules, die: BiasedDie) -> Result<Self> {
        if rules.has_choices() {
            return Err(Error::Incompatible("a formula in p", "a rule that leaves a choice"));
        }
        Ok(Self { support: Game::of(Mechanics::new(board, rules.with_die(die.support()?))?)?, die })
    }

    /// Sets the name of the game, which appears in reports and saved files.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { support: self.support.with_name(name), ..self }
    }

    /// Sets the [`Budget`] for computing the [`mean`](Self::mean), and for the games that [`at`](Self::at) returns.
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { support: self.support.with_budget(budget), ..self }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.support.name()
    }

    /// The effect of each face. Take the probabilities of the faces from [`die`](Self::die), not from here.
    pub(crate) fn mechanics(&self) -> &Mechanics {
        self.support.mechanics()
    }

    pub(crate) fn die(&self) -> &BiasedDie {
        &self.die
    }

    pub(crate) fn budget(&self) -> &Budget {
        self.support.budget()
    }
}
