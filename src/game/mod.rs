//! Boards, dice and rules, and what one roll does. Knows no matrix.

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

    /// Gives the game a name, which reports and files carry.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the budget for building the game's chains, and for every
    /// chain, length, race, what-if and simulation taken from it. Games that differ only in their
    /// budgets are equal.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// The name, if it has one.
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

    /// The rolls of a game with the fewest turns, turn by turn, or `None` if the goal cannot be
    /// reached. A missed turn has no rolls. Takes time in proportion to squares times faces.
    ///
    /// ```
    /// use ladderchain::{EndRule, Game, Rules};
    ///
    /// let game = Game::new("goal 20\n3 -> 15".parse()?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.shortest_game().expect("it can be won"), [[3], [5]]);
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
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

/// A [`Game`] for each `p` from 0 to 1, whose [`mean`](Self::mean) is a [`Formula`](crate::Formula).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BiasedGame {
    /// It has a fair die with the same faces, which shows what can happen. It is private, so that no
    /// question can be asked of it.
    support: Game,
    die: BiasedDie,
}

impl BiasedGame {
    /// Joins a board and rules, in which `die` takes the place of the rules' own.
    ///
    /// # Errors
    /// As [`Game::new`], and [`Error::Incompatible`] for rules that leave a choice.
    pub fn new(board: Board, rules: Rules, die: BiasedDie) -> Result<Self> {
        if rules.has_choices() {
            return Err(Error::Incompatible("a formula in p", "a rule that leaves a choice"));
        }
        Ok(Self { support: Game::of(Mechanics::new(board, rules.with_die(die.support()?))?)?, die })
    }

    /// Gives the game a name, which reports and files carry.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { support: self.support.with_name(name), ..self }
    }

    /// Sets the budget of its formula, and of the games taken from it.
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { support: self.support.with_budget(budget), ..self }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.support.name()
    }

    /// What each face does. The probabilities of the faces are those of the [`die`](Self::die).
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
