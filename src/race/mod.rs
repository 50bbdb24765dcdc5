//! The public API for races, in which several players take turns and the first to finish wins.

mod matches;

pub use matches::Match;

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Range;
use std::sync::Arc;

use crate::budget::{Budget, Meter};
use crate::chain::Chain;
use crate::engine::joint::race::JointRace;
use crate::engine::{Combination, Players};
use crate::error::{Error, Result, check_count};
use crate::figure::Figure;
use crate::game::{MAX_PLAYERS, MatchRules, check_match_players, check_players};
use crate::length::{Length, TrapNames};
use crate::model::{HittingTime, JointChain, Lineup, RaceSum};
/// A race between players who take turns in a fixed order. The first player to finish wins.
///
/// Create one with [`Game::race`](crate::Game::race), [`Chain::race`] or [`Race::new`]. In a game's race, the rules
/// may let players interact when they [meet](crate::Meet) on a square. A *round* is one turn of every player, and the
/// *deciding round* is the first round in which someone finishes.
///
/// Each probability is a [`Figure`], which is computed when its decimal or its fraction is requested. The figures of
/// a race and of its clones share their intermediate results.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
/// let seats = game.race(3)?.wins();
/// assert_eq!(seats[0].decimal(12)?, "0.340023161537");
/// assert_eq!(seats[2].decimal(12)?, "0.326690308929");
///
/// // On this board, one face in six wins from every square.
/// let duel = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?.race(2)?;
/// assert_eq!(format!("{:?}", duel.wins()), "[6/11, 5/11]");
/// assert_eq!(duel.tie().to_string(), "1/11");
/// assert_eq!(duel.rounds().mean()?.to_string(), "36/11");
/// assert_eq!(duel.turns().median()?, Some(4));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Race {
    pub(crate) players: Players,
    /// The first player's traps, which the error lists if no player finishes with probability 1.
    trap_names: Arc<TrapNames>,
    pub(crate) budget: Budget,
}

impl Race {
    /// Creates a race with one player for each [`Length`], in order of play.
    ///
    /// The lengths may come from different squares, dice, boards or chains. The players are independent, and never
    /// meet. The race uses the budget of the first length.
    ///
    /// # Errors
    /// - [`Error::OutOfRange`] unless there are 1 to 1,000 players.
    /// - [`Error::Misuse`] if a player has finished before the race begins.
    /// - [`Error::SeveralEnds`] if a length comes from a chain with several absorbing states, and
    ///   [`Chain::with_ends`] has not been used to say which of them win.
    /// - [`Error::TooCostly`] if the budget runs out.
    pub fn new(players: impl IntoIterator<Item = Length>) -> Result<Self> {
        let players: Vec<Length> = players.into_iter().take(MAX_PLAYERS as usize + 1).collect();
        check_count("the number of players", players.len(), 1, MAX_PLAYERS)?;
        if let Some(player) = players.iter().find(|player| !player.unchosen_ends.is_empty()) {
            return Err(Error::SeveralEnds { ends: player.unchosen_ends.clone() });
        }
        let meter = Meter::new(&players[0].budget, "the players' chains");
        let times = players
            .iter()
            .map(|player| player.stepwise(&meter))
            .collect::<Result<Vec<HittingTime>>>()?;
        if times.iter().any(|time| time.part.may_start_in_target()) {
            return Err(Error::Misuse("a player who may start in an absorbing state cannot race"));
        }
        Ok(Self {
            trap_names: Arc::clone(&players[0].trap_names),
            budget: players[0].budget.clone(),
            players: Players::Independent(Arc::new(Lineup::new(times))),
        })
    }

    pub(crate) fn of_joint_chain(chain: JointChain, budget: &Budget) -> Self {
        let players = Players::Meeting(Arc::new(JointRace::new(chain)));
        let trap_names =
            TrapNames::of(std::iter::once(format_args!("some positions of all the pieces")));
        Self { players, trap_names: trap_names.into(), budget: budget.clone() }
    }

    /// Sets the budget for the figures that are requested after this call.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.in_place_of(&self.budget), ..self }
    }

    /// The probability that each player wins by finishing first, in order of play. These probabilities and
    /// [`nobody`](Self::nobody) sum to 1.
    #[doc(alias = "win probability")]
    pub fn wins(&self) -> Vec<Figure> {
        self.seats().map(|seat| self.figure(self.zero().plus(1, RaceSum::Wins(seat)))).collect()
    }

    /// The probability that each player is the only one to finish in the deciding round, if that round is played to
    /// its end. The list is in order of play.
    pub fn outright(&self) -> Vec<Figure> {
        self.seats().map(|seat| self.figure(self.zero().plus(1, RaceSum::Outright(seat)))).collect()
    }

    /// The probability that two or more players finish in the deciding round, if that round is played to its end.
    /// This is the probability of a draw when all players get the same number of turns.
    #[doc(alias = "draw")]
    pub fn tie(&self) -> Figure {
        let mut tie = self.zero().plus_constant(1).plus(-1, RaceSum::Nobody);
        for seat in self.seats() {
            tie = tie.plus(-1, RaceSum::Outright(seat));
        }
        self.figure(tie)
    }

    /// The probability that no player ever finishes.
    pub fn nobody(&self) -> Figure {
        self.figure(self.zero().plus(1, RaceSum::Nobody))
    }

    /// The first player's probability of winning minus the second player's.
    ///
    /// With only one player, this is that player's probability of winning. For two identical players who do not meet,
    /// it equals [`tie`](Self::tie).
    pub fn first_mover_advantage(&self) -> Figure {
        let mut advantage = self.zero().plus(1, RaceSum::Wins(0));
        if self.seats().len() > 1 {
            advantage = advantage.plus(-1, RaceSum::Wins(1));
        }
        self.figure(advantage)
    }

    /// The length of the race in rounds, up to and including the deciding round.
    pub fn rounds(&self) -> Length {
        Length::of_race(&self.players, self.players.seats() as u64, &self.trap_names, &self.budget)
    }

    /// The length of the race in turns, counting the turns of all players up to and including the winning turn.
    pub fn turns(&self) -> Length {
        Length::of_race(&self.players, 1, &self.trap_names, &self.budget)
    }

    /// Creates a [`Match`] in which each game is this race. The first player starts the first game.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`] unless there are exactly two players, and [`Error::MayNeverEnd`] if a game may
    /// never end.
    pub fn match_of(&self, rules: MatchRules) -> Result<Match> {
        check_match_players(self.seats().len())?;
        self.rounds().check_finite()?;
        let exchanged = if rules.alternate() { self.players.exchanged() } else { None };
        if let Some(players) = exchanged.clone() {
            Self { players, ..self.clone() }.rounds().check_finite()?;
        }
        Ok(Match::new(&self.players, exchanged.as_ref(), rules, &self.budget))
    }

    fn seats(&self) -> Range<usize> {
        0..self.players.seats()
    }

    fn zero(&self) -> Combination {
        Combination::zero(&self.players)
    }

    fn figure(&self, combination: Combination) -> Figure {
        Figure::new(combination.simplified(), &self.budget)
    }
}

impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// Creates a race in which each of `players` players runs an independent copy of this chain, one step per turn.
    /// The first player to reach an absorbing state wins.
    ///
    /// # Errors
    /// - [`Error::OutOfRange`] unless there are 1 to 1,000 players.
    /// - [`Error::Misuse`] if the start state is absorbing.
    /// - [`Error::SeveralEnds`] if the chain has several absorbing states, and [`with_ends`](Self::with_ends) has not
    ///   been used to say which of them win.
    ///
    /// ```
    /// use ladderchain::Chain;
    ///
    /// let chain = Chain::from_edges("play", [("play", "play", 0.5), ("play", "won", 0.1), ("play", "bust", 0.4)])?;
    /// assert!(chain.race(2).is_err());
    /// assert_eq!(chain.with_ends("won")?.race(2)?.wins()[0].to_string(), "14/75");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn race(&self, players: usize) -> Result<Race> {
        check_players(players)?;
        Race::new(vec![self.length(); players])
    }
}
