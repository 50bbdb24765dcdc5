//! The counts of a simulation, and how they add up.

use std::collections::BTreeMap;
use std::ops::Range;

use super::setup::Setup;
use crate::error::{Error, Result};
use crate::game::MatchRules;

/// Which games, or matches, a tally counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Coverage {
    pub setup: Setup,
    /// In order, with a gap between each two, and none empty.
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

    /// Changes nothing if it fails.
    pub fn add(&mut self, more: &[Range<u64>]) -> Result<()> {
        let mut all: Vec<Range<u64>> =
            self.ranges.iter().chain(more).filter(|range| !range.is_empty()).cloned().collect();
        all.sort_by_key(|range| range.start);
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

/// How a game that someone won ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ending {
    /// All players' turns, up to and including the first win.
    pub turns: u64,
    pub tied: bool,
}

/// The counts of some simulated games. With the `files` feature it has serde, to travel between machines.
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

    /// For each seat, the games in which it reached the goal first.
    pub fn wins(&self) -> Vec<u64> {
        let mut wins = vec![0; self.seats() as usize];
        for (ending, count) in &self.endings {
            let seat = (ending.turns - 1) % self.seats();
            wins[seat as usize] += count;
        }
        wins
    }

    /// The games, among the wins, that equal turns would draw.
    pub fn ties(&self) -> u64 {
        self.endings.iter().filter(|(ending, _)| ending.tied).map(|(_, count)| count).sum()
    }

    /// The games that met the cap, or in which every player was trapped.
    pub fn cut_off(&self) -> u64 {
        self.games() - self.endings.values().sum::<u64>()
    }

    /// All players' turns up to each game's first win, summed. A game cut off counts the cap for each player.
    pub fn turns(&self) -> u128 {
        let longest = self.coverage.setup.cap * self.seats();
        let mut turns = u128::from(self.cut_off()) * u128::from(longest);
        for (ending, &count) in &self.endings {
            turns += u128::from(ending.turns) * u128::from(count);
        }
        turns
    }

    /// For each number of rounds that occurred, the games decided in that round.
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

    /// Adds the counts of other games of the same simulation.
    ///
    /// # Errors
    /// [`Error::Mismatch`] if the simulations differ or a game is in both; nothing is then changed.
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

/// The counts of some simulated matches.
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

    /// The matches that each player won.
    pub fn wins(&self) -> [u64; 2] {
        self.wins
    }

    /// The matches that ended level.
    pub fn drawn(&self) -> u64 {
        self.drawn
    }

    /// The matches in which a game was cut off.
    pub fn cut_off(&self) -> u64 {
        self.matches() - self.wins[0] - self.wins[1] - self.drawn
    }

    /// Adds the counts of other matches of the same simulation and rules.
    ///
    /// # Errors
    /// As [`Tally::merge`].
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
