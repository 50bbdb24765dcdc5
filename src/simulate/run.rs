//! Plays ranges of games or matches, on all threads, and counts them.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::play::Tabletop;
use super::table::Table;
use super::{Coverage, MatchTally, Outcome, Play, Simulation, Tally, slots};
use crate::contest::MatchRules;
use crate::error::{Result, in_range};
use crate::threads::{lock, try_map};

/// The fastest way to play a setup's games. All ways give the same games.
enum Engine<'a> {
    Narrow(Table<'a, u8>),
    Wide(Table<'a, u16>),
    RollByRoll(Play),
}

impl<'a> Engine<'a> {
    fn new(tabletop: &'a Arc<Tabletop>) -> Self {
        let table =
            Table::new(tabletop).map(Self::Narrow).or_else(|| Table::new(tabletop).map(Self::Wide));
        table.unwrap_or_else(|| Self::RollByRoll(Play::new(Arc::clone(tabletop))))
    }

    /// The games between two reports of progress. A table needs many, to keep its slots busy.
    fn batch(&self) -> u64 {
        if matches!(self, Self::RollByRoll(_)) { 16 } else { 4096 }
    }

    /// Plays the games, and records each with its number, in no fixed order.
    fn play(&self, numbers: impl Iterator<Item = u64>, mut record: impl FnMut(u64, Outcome)) {
        match self {
            Self::Narrow(table) => slots::play(table, &Vec::from_iter(numbers), record),
            Self::Wide(table) => slots::play(table, &Vec::from_iter(numbers), record),
            Self::RollByRoll(play) => {
                let mut play = play.clone();
                numbers.for_each(|number| record(number, play.play_out(number)));
            }
        }
    }
}

fn pieces(range: Range<u64>, size: u64) -> impl Iterator<Item = Range<u64>> {
    std::iter::successors(Some(range.start), move |start| start.checked_add(size))
        .take_while(move |&start| start < range.end)
        .map(move |start| start..range.end.min(start.saturating_add(size)))
}

impl Simulation {
    /// Plays and counts the games numbered 0 to `games - 1`. Memory does not grow with their number.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are 1 to 1,000 players and the
    /// cap is from 1 to 2^32 - 1; [`Error::SquareNotBeforeGoal`](crate::Error::SquareNotBeforeGoal) or
    /// [`Error::EndlessTurn`](crate::Error::EndlessTurn) for a player's square;
    /// [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn run(&self, games: u64) -> Result<Tally> {
        self.run_range(0..games)
    }

    /// Plays and counts any range of games. Tallies of ranges [merge](Tally::merge) into exactly the single run.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    pub fn run_range(&self, games: Range<u64>) -> Result<Tally> {
        /// Short games, which are nearly all, are counted in an array.
        const CELLS: u64 = 4096;
        let tabletop = Arc::new(Tabletop::new(self.setup()?));
        let (engine, seats) = (Engine::new(&tabletop), tabletop.setup.squares.len() as u64);
        let total = Mutex::new(BTreeMap::new());
        self.share_out(games.clone(), 1 << 16, |piece, done| {
            let (mut short, mut long) = (vec![0; CELLS as usize], BTreeMap::new());
            for batch in pieces(piece, engine.batch()) {
                engine.play(batch.clone(), |_, outcome| {
                    let Outcome::Won { seat, round, tied } = outcome else { return };
                    match 2 * ((round - 1) * seats + seat as u64 + 1) + u64::from(tied) {
                        cell @ ..CELLS => short[cell as usize] += 1,
                        cell => *long.entry(cell).or_insert(0) += 1,
                    }
                });
                done(batch)?;
            }
            let mut total = lock(&total);
            for (cell, count) in (0..).zip(short).chain(long).filter(|&(_, count)| count > 0) {
                *total.entry((cell / 2, cell % 2 == 1)).or_default() += count;
            }
            Ok(())
        })?;
        let won = std::mem::take(&mut *lock(&total));
        Ok(Tally { coverage: Coverage::new(tabletop.setup.clone(), games), won })
    }

    /// Plays and counts a range of matches between two players. Match `m` of `N` games consists of
    /// the games numbered from `m N`; if starts alternate, the players swap seats in every second one.
    ///
    /// # Errors
    /// As [`run`](Self::run), and [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are
    /// two players and the games' numbers fit 64 bits.
    pub fn run_matches(&self, rules: MatchRules, matches: Range<u64>) -> Result<MatchTally> {
        let (setup, games) = (self.setup()?, u64::from(rules.games()));
        in_range("the number of players in a match", setup.squares.len(), 2, 2)?;
        in_range("the number of a match", matches.end, 0, u64::MAX / games)?;
        let mut swapped = setup.clone();
        swapped.squares.reverse();
        let tabletops = [setup.clone(), swapped].map(|setup| Arc::new(Tabletop::new(setup)));
        let engines = tabletops.each_ref().map(Engine::new);
        let (counts, batch) = (<[AtomicU64; 3]>::default(), engines[0].batch());
        self.share_out(matches.clone(), (4 * batch).div_ceil(games), |piece, done| {
            // The first player's lead in each match; `None` once a game is cut off.
            let mut leads = vec![Some(0); (piece.end - piece.start) as usize];
            for batch in pieces(piece.start * games..piece.end * games, batch) {
                for (swap, engine) in engines.iter().enumerate() {
                    let numbers = batch.clone().filter(|number| {
                        usize::from(rules.alternate() && number % games % 2 == 1) == swap
                    });
                    engine.play(numbers, |number, outcome| {
                        let lead = &mut leads[(number / games - piece.start) as usize];
                        *lead =
                            lead.zip(score(outcome, swap, rules)).map(|(lead, score)| lead + score);
                    });
                }
            }
            for lead in leads.into_iter().flatten() {
                let place = match lead.cmp(&0) {
                    Ordering::Greater => 0,
                    Ordering::Less => 1,
                    Ordering::Equal => 2,
                };
                counts[place].fetch_add(1, Relaxed);
            }
            done(piece)
        })?;
        let [first, second, drawn] = counts.map(AtomicU64::into_inner);
        Ok(MatchTally {
            coverage: Coverage::new(setup, matches),
            rules,
            wins: [first, second],
            drawn,
        })
    }

    /// Calls `work` on pieces of `range`, of at most `most` items. Its second argument reports progress.
    fn share_out(
        &self,
        range: Range<u64>,
        most: u64,
        work: impl Fn(Range<u64>, &dyn Fn(Range<u64>) -> Result<()>) -> Result<()> + Sync,
    ) -> Result<()> {
        let (count, finished) = (range.end.saturating_sub(range.start), AtomicU64::new(0));
        let done = |part: Range<u64>| {
            let size = part.end - part.start;
            self.budget.report(
                "the simulation",
                (finished.fetch_add(size, Relaxed) + size) as f64 / count as f64,
            )
        };
        let size = most.min(count.div_ceil(16)).max(1);
        for wave in pieces(range, 1024 * size) {
            try_map(&pieces(wave, size).collect::<Vec<Range<u64>>>(), f64::INFINITY, |piece| {
                work(piece.clone(), &done)
            })?;
        }
        Ok(())
    }
}

/// What a game adds to the lead of the player who sits in `seat` for it.
fn score(outcome: Outcome, seat: usize, rules: MatchRules) -> Option<i32> {
    match outcome {
        Outcome::CutOff => None,
        Outcome::Won { tied: true, .. } if rules.equal_turns() => Some(0),
        Outcome::Won { seat: winner, .. } => Some(if winner == seat { 1 } else { -1 }),
    }
}
