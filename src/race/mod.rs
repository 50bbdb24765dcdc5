//! The public face of several players, racing to finish first.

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
/// Players who take turns in order, and try to finish first. In a game's race they may [meet](crate::Meet).
///
/// Each answer is a [`Figure`], computed when its digits or its fraction are asked for. All
/// figures of one race, and of its clones, share their work.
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
    /// The first seat's traps, to name if no seat surely finishes.
    trap_names: Arc<TrapNames>,
    pub(crate) budget: Budget,
}

impl Race {
    /// A race with one seat for each [`Length`], in order of play. They may come from different
    /// squares, dice, boards or chains, and never meet. It takes the budget of the first.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless there are 1 to 1,000 players; [`Error::Misuse`] if one has
    /// finished before the race begins; [`Error::SeveralEnds`] for the length of a chain with several
    /// ends, until [`with_ends`](crate::Chain::with_ends) has said which of them win.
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
        if times.iter().any(|time| time.part.starts_in_target()) {
            return Err(Error::Misuse("a player who starts in an absorbing state cannot race"));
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

    /// Sets the budget of the figures taken from here on.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.in_place_of(&self.budget), ..self }
    }

    /// For each seat, the chance that it reaches the goal first. With [`nobody`](Self::nobody) they sum to 1.
    pub fn wins(&self) -> Vec<Figure> {
        self.seats().map(|seat| self.figure(self.zero().plus(1, RaceSum::Wins(seat)))).collect()
    }

    /// For each seat, the chance that it alone finishes in the deciding round, when that round is played out.
    pub fn outright(&self) -> Vec<Figure> {
        self.seats().map(|seat| self.figure(self.zero().plus(1, RaceSum::Outright(seat)))).collect()
    }

    /// The chance that several finish in the deciding round: a draw under equal turns.
    pub fn tie(&self) -> Figure {
        let mut tie = self.zero().plus_constant(1).plus(-1, RaceSum::Nobody);
        for seat in self.seats() {
            tie = tie.plus(-1, RaceSum::Outright(seat));
        }
        self.figure(tie)
    }

    /// The chance that nobody ever finishes.
    pub fn nobody(&self) -> Figure {
        self.figure(self.zero().plus(1, RaceSum::Nobody))
    }

    /// The first seat's chance of winning less the second's (or less nothing, if it plays alone).
    /// For two like players who do not meet it equals [`tie`](Self::tie).
    pub fn first_mover_advantage(&self) -> Figure {
        let mut advantage = self.zero().plus(1, RaceSum::Wins(0));
        if self.seats().len() > 1 {
            advantage = advantage.plus(-1, RaceSum::Wins(1));
        }
        self.figure(advantage)
    }

    /// The number of rounds begun, up to and including the deciding one.
    pub fn rounds(&self) -> Length {
        Length::of_race(&self.players, self.players.seats() as u64, &self.trap_names, &self.budget)
    }

    /// The number of turns of all players, up to and including the first win.
    pub fn turns(&self) -> Length {
        Length::of_race(&self.players, 1, &self.trap_names, &self.budget)
    }

    /// A match of such races. The first seat's player starts the first game.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless there are two players; [`Error::MayNeverEnd`] if a game may never end.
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
    /// A race in which each player runs a copy of the chain, in turn, and the first to an end wins.
    ///
    /// # Errors
    /// As [`Race::new`].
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
