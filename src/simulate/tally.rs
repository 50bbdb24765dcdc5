//! The results of a simulation, and how the results of separate runs are merged.

use std::collections::BTreeMap;
use std::ops::Range;

use super::setup::Setup;
use crate::error::{Error, Result};
use crate::game::MatchRules;
use crate::sorting::Arrange;

/// Which games, or matches, a tally counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Coverage {
    pub setup: Setup,
    /// The numbers of the games, as sorted, non-empty ranges that neither overlap nor touch.
    pub ranges: Vec<Range<u64>>,
}

impl Coverage {
    pub fn new(setup: Setup, range: Range<u64>) -> Self {
        let ranges = if range.is_empty() { Vec::new() } else { vec![range] };
        Self { setup, ranges }
    }

    pub fn count(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// Adds more ranges. If any ranges overlap, it returns an error and changes nothing.
    pub fn add(&mut self, more: &[Range<u64>]) -> Result<()> {
        let mut all: Vec<Range<u64>> =
            self.ranges.iter().chain(more).filter(|range| !range.is_empty()).cloned().collect();
        all.arrange_by_key(|range| range.start);
        if all.windows(2).any(|pair| pair[1].start < pair[0].end) {
            return Err(Error::Mismatch("the tallies overlap, so some games would count twice"));
        }
        all.dedup_by(|next, kept| {
            let adjacent = kept.end == next.start;
            if adjacent {
                kept.end = next.end;
            }
            adjacent
        });
        self.ranges = all;
        Ok(())
    }

    fn merge(&mut self, other: &Self) -> Result<()> {
        if self.setup != other.setup {
            return Err(Error::Mismatch("the tallies differ in their game, squares, seed or cap"));
        }
        self.add(&other.ranges)
    }
}

/// The result of a game that was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ending {
    /// The total number of turns of all players, up to and including the winning turn.
    pub turns: u64,
    pub tied: bool,
}

/// The results of a set of simulated games: who won, and how long the games took.
///
/// [`Simulation::run`](crate::Simulation::run) returns a tally, and [`check_against`](Self::check_against) compares it
/// with the exact values. With the `files` feature it implements serde's traits, so that tallies from several machines
/// can be collected and [merged](Self::merge).
///
/// ```
/// # use ladderchain::*;
/// // A die with one face takes three turns to reach square 3.
/// let game = Game::new(Board::new(3, [])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
/// let tally = game.simulation().players(2).run(10)?;
/// assert_eq!((tally.wins(), tally.ties(), tally.turns()), (vec![10, 0], 10, 50));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    pub(crate) coverage: Coverage,
    /// The number of games with each ending.
    pub(crate) endings: BTreeMap<Ending, u64>,
}

impl Tally {
    /// The number of games, including those cut off.
    pub fn games(&self) -> u64 {
        self.coverage.count()
    }

    /// For each player, the number of games in which that player reached the goal first.
    pub fn wins(&self) -> Vec<u64> {
        let mut wins = vec![0; self.seats() as usize];
        for (ending, count) in &self.endings {
            let seat = (ending.turns - 1) % self.seats();
            wins[seat as usize] += count;
        }
        wins
    }

    /// The number of games in which a later player also reached the goal in the winning round.
    ///
    /// These games are included in [`wins`](Self::wins). They would be draws if all players had an equal number of
    /// turns.
    pub fn ties(&self) -> u64 {
        self.endings.iter().filter(|(ending, _)| ending.tied).map(|(_, count)| count).sum()
    }

    /// The number of games that were cut off, because they reached the [cap](crate::Simulation::cap) or because no
    /// player could reach the goal any more.
    pub fn cut_off(&self) -> u64 {
        self.games() - self.endings.values().sum::<u64>()
    }

    /// The total number of turns in all the games, counting every player's turns up to and including the winning turn.
    /// A game that was cut off counts as the cap times the number of players.
    pub fn turns(&self) -> u128 {
        let longest = self.coverage.setup.cap * self.seats();
        let mut turns = u128::from(self.cut_off()) * u128::from(longest);
        for (ending, &count) in &self.endings {
            turns += u128::from(ending.turns) * u128::from(count);
        }
        turns
    }

    /// A histogram of game lengths. It maps a number of rounds to the number of games that were won in that round.
    ///
    /// Lengths that did not occur, and games that were cut off, are omitted.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face takes three turns to reach square 3.
    /// let game = Game::new(Board::new(3, [])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(game.simulation().players(2).run(10)?.histogram()[&3], 10);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn histogram(&self) -> BTreeMap<u64, u64> {
        let mut histogram = BTreeMap::new();
        for (ending, count) in &self.endings {
            let round = ending.turns.div_ceil(self.seats());
            *histogram.entry(round).or_default() += count;
        }
        histogram
    }

    /// Adds the results in `other`, which must be for different games of the same simulation.
    ///
    /// # Errors
    /// Returns [`Error::Mismatch`] if the tallies differ in their game, starting squares, seed or cap, or if a game is
    /// counted in both. This tally is then unchanged.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face takes three turns to reach square 3.
    /// let game = Game::new(Board::new(3, [])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// let mut tally = game.simulation().run(4)?;
    /// tally.merge(&game.simulation().run_range(4..10)?)?;
    /// assert_eq!(tally, game.simulation().run(10)?);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.coverage.merge(&other.coverage)?;
        for (&ending, count) in &other.endings {
            *self.endings.entry(ending).or_default() += count;
        }
        Ok(())
    }

    pub(crate) fn seats(&self) -> u64 {
        self.coverage.setup.squares.len() as u64
    }
}

/// The results of a set of simulated matches, as returned by
/// [`Simulation::run_matches`](crate::Simulation::run_matches).
///
/// ```
/// # use ladderchain::*;
/// // A die with one face takes three turns to reach square 3.
/// let game = Game::new(Board::new(3, [])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
/// assert_eq!(game.simulation().players(2).run_matches(MatchRules::best_of(3)?, 0..10)?.wins(), [10, 0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchTally {
    pub(super) coverage: Coverage,
    pub(super) rules: MatchRules,
    pub(super) wins: [u64; 2],
    pub(super) drawn: u64,
}

impl MatchTally {
    /// The number of matches, including those cut off.
    pub fn matches(&self) -> u64 {
        self.coverage.count()
    }

    /// The number of matches that each player won.
    pub fn wins(&self) -> [u64; 2] {
        self.wins
    }

    /// The number of matches in which both players won equally many games.
    pub fn drawn(&self) -> u64 {
        self.drawn
    }

    /// The number of matches in which a game was cut off. These count as neither won nor drawn.
    pub fn cut_off(&self) -> u64 {
        self.matches() - self.wins[0] - self.wins[1] - self.drawn
    }

    /// Adds the results in `other`, which must be for different matches of the same simulation and match rules.
    ///
    /// # Errors
    /// Returns [`Error::Mismatch`] if the simulations or the match rules differ, or if a match is counted in both
    /// tallies. This tally is then unchanged.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if self.rules != other.rules {
            return Err(Error::Mismatch("the tallies differ in their match rules"));
        }
        self.coverage.merge(&other.coverage)?;
        self.wins[0] += other.wins[0];
        self.wins[1] += other.wins[1];
        self.drawn += other.drawn;
        Ok(())
    }
}
