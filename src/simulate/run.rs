//! Plays ranges of games or matches, on all threads, and counts them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::play::{Context, Outcome, Play, pilot_rolls};
use super::roll_table::RollTable;
use super::setup::Simulation;
use super::slots;
use super::table::{Table, has_table};
use super::tally::{Coverage, Ending, MatchTally, Tally};
use crate::budget::Meter;
use crate::error::{Result, in_range};
use crate::game::{MatchRules, check_match_players};
use crate::threads::{lock, try_each_index};

/// The largest *piece* of a run: the games that a thread counts by itself before it adds them to the total.
const GAMES_IN_A_PIECE: u64 = 1 << 16;
/// The size of a piece of a run of matches, in batches of games.
const BATCHES_IN_A_PIECE: u64 = 4;
/// Even a short run is cut into this many pieces, so that every thread has work.
const FEWEST_PIECES: u64 = 16;
/// The number of pieces that are scheduled at one time, which bounds the memory of a long run.
const PIECES_IN_A_WAVE: u64 = 1024;

/// The fastest implementation that can play a setup's games. All implementations produce identical games.
enum Engine<'a> {
    Narrow(Table<'a, u8>),
    Wide(Table<'a, u16>),
    Rolls(RollTable<'a>),
    RollByRoll(Play),
}

impl<'a> Engine<'a> {
    fn new(context: &'a Arc<Context>) -> Self {
        if let Some(table) = Table::new(context) {
            return Self::Narrow(table);
        }
        if let Some(table) = Table::new(context) {
            return Self::Wide(table);
        }
        RollTable::new(context)
            .map_or_else(|| Self::RollByRoll(Play::new(Arc::clone(context))), Self::Rolls)
    }

    /// The number of games between two progress reports. A table needs many, to keep its slots busy.
    fn batch(&self) -> u64 {
        match self {
            Self::Narrow(_) | Self::Wide(_) => 4096,
            Self::Rolls(_) | Self::RollByRoll(_) => 16,
        }
    }

    /// Plays the games, and records each with its number, in no fixed order.
    fn play(&self, numbers: &[u64], mut record: impl FnMut(u64, Outcome)) {
        match self {
            Self::Narrow(table) => slots::play(table, numbers, record),
            Self::Wide(table) => slots::play(table, numbers, record),
            Self::Rolls(table) => table.play(numbers, record),
            Self::RollByRoll(play) => {
                let mut play = play.clone();
                for &number in numbers {
                    record(number, play.play_out(number));
                }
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
    /// Simulates the games numbered 0 to `games - 1`, and returns their results.
    ///
    /// Memory use does not grow with the number of games.
    ///
    /// # Errors
    /// - [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are 1 to 1,000 players and the cap is from 1 to
    ///   2^32 - 1.
    /// - [`Error::SquareNotBeforeGoal`](crate::Error::SquareNotBeforeGoal),
    ///   [`Error::EndlessTurn`](crate::Error::EndlessTurn) or another error of
    ///   [`Game::chain_from`](crate::Game::chain_from) if play cannot begin on a player's square.
    /// - [`Error::Cancelled`](crate::Error::Cancelled) if the progress callback asks to stop, or
    ///   [`Error::TimedOut`](crate::Error::TimedOut) if the timeout runs out.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face takes three turns to reach square 3.
    /// let game = Game::new(Board::new(3, [])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(game.simulation().players(2).run(10)?.wins(), [10, 0]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn run(&self, games: u64) -> Result<Tally> {
        self.run_range(0..games)
    }

    /// Simulates the games whose numbers are in the range `games`, and returns their results.
    ///
    /// Use this to split a run into parts. [Merging](Tally::merge) the tallies of the parts gives exactly the tally of
    /// the single run.
    ///
    /// # Errors
    /// Returns the same errors as [`run`](Self::run).
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face takes three turns to reach square 3.
    /// let game = Game::new(Board::new(3, [])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(game.simulation().players(2).run_range(40..50)?.games(), 10);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn run_range(&self, games: Range<u64>) -> Result<Tally> {
        let context = Arc::new(Context::new(self.setup()?));
        let engine = Engine::new(&context);
        let seats = context.setup.squares.len() as u64;
        let total = Mutex::new(BTreeMap::new());
        self.share_out(games.clone(), GAMES_IN_A_PIECE, &|piece, progress| {
            let mut counter = EndingCounter::new(seats);
            for batch in pieces(piece, engine.batch()) {
                let numbers: Vec<u64> = batch.collect();
                engine.play(&numbers, |_, outcome| counter.count(outcome));
                progress.add(numbers.len() as u64)?;
            }
            counter.add_to(&mut lock(&total));
            Ok(())
        })?;
        let endings = std::mem::take(&mut *lock(&total));
        Ok(Tally { coverage: Coverage::new(context.setup.clone(), games), endings })
    }

    /// Simulates the two-player matches whose numbers are in the range `matches`, and returns their results.
    ///
    /// If a match has `N` games, match `m` consists of the `N` games numbered from `m * N`. If the rules alternate
    /// starts, the players swap their playing order in every second game of a match.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are exactly two players and the numbers of
    /// the games fit in 64 bits. Otherwise returns the same errors as [`run`](Self::run).
    ///
    /// ```
    /// # use ladderchain::*;
    /// // A die with one face takes three turns to reach square 3.
    /// let game = Game::new(Board::new(3, [])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// let rules = MatchRules::best_of(2)?.with_alternate(true);
    /// assert_eq!(game.simulation().players(2).run_matches(rules, 0..10)?.drawn(), 10);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn run_matches(&self, rules: MatchRules, matches: Range<u64>) -> Result<MatchTally> {
        let setup = self.setup()?;
        let games = u64::from(rules.games());
        check_match_players(setup.squares.len())?;
        in_range("the number of a match", matches.end, 0, u64::MAX / games)?;
        let mut swapped = setup.clone();
        swapped.squares.reverse();
        let contexts = [setup.clone(), swapped].map(|setup| Arc::new(Context::new(setup)));
        let engines = contexts.each_ref().map(Engine::new);

        let coverage = Coverage::new(setup, matches.clone());
        let tally = Mutex::new(MatchTally { coverage, rules, wins: [0; 2], drawn: 0 });
        let matches_in_a_piece = (BATCHES_IN_A_PIECE * engines[0].batch()).div_ceil(games);
        self.share_out(matches, matches_in_a_piece, &|piece, progress| {
            let leads = final_leads(&engines, rules, piece);
            let mut tally = lock(&tally);
            for lead in leads.iter().flatten() {
                match lead {
                    1.. => tally.wins[0] += 1,
                    0 => tally.drawn += 1,
                    ..0 => tally.wins[1] += 1,
                }
            }
            drop(tally);
            progress.add(leads.len() as u64)
        })?;
        Ok(lock(&tally).clone())
    }

    /// Estimates the [units of work](crate::Budget) that one game takes, to help you choose how many games to run.
    ///
    /// It measures this by playing the first games of the simulation, which takes some milliseconds.
    ///
    /// # Errors
    /// If the players, their squares or the cap are invalid, returns the same errors as [`run`](Self::run).
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
    /// let games_in_a_second = 1e9 / game.simulation().players(2).work_per_game()?;
    /// assert!(games_in_a_second > 1e7);
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn work_per_game(&self) -> Result<f64> {
        const ROLL_FROM_A_TABLE: f64 = 0.5;
        const SINGLE_ROLL: f64 = 20.0;
        /// Setting up one player takes as long as this many rolls.
        const SETUP_ROLLS: f64 = 20.0;
        let setup = self.setup()?;
        let roll = if has_table(&setup) { ROLL_FROM_A_TABLE } else { SINGLE_ROLL };
        let throws = setup.squares.len() as f64 * f64::from(setup.game.rules().pick());
        Ok(throws * roll * (pilot_rolls(&setup) + SETUP_ROLLS))
    }

    /// Calls `work` on pieces of `range`, of at most `most` items, on all threads.
    fn share_out(
        &self,
        range: Range<u64>,
        most: u64,
        work: &(dyn Fn(Range<u64>, &RunProgress) -> Result<()> + Sync),
    ) -> Result<()> {
        let progress = RunProgress {
            meter: Meter::new(&self.budget, "the simulation"),
            finished: AtomicU64::new(0),
            total: range.end.saturating_sub(range.start),
        };
        let size = most.min(progress.total.div_ceil(FEWEST_PIECES)).max(1);
        for wave in pieces(range, PIECES_IN_A_WAVE * size) {
            let wave: Vec<Range<u64>> = pieces(wave, size).collect();
            try_each_index(wave.len(), &|index| work(wave[index].clone(), &progress))?;
        }
        Ok(())
    }
}

/// Counts the games, or matches, of a run that have been played so far.
struct RunProgress {
    meter: Meter,
    finished: AtomicU64,
    total: u64,
}

impl RunProgress {
    fn add(&self, count: u64) -> Result<()> {
        let finished = self.finished.fetch_add(count, Relaxed) + count;
        self.meter.report_share(finished as f64 / self.total as f64)
    }
}

/// Counts the endings of games, keyed by the code `2 * turns + tied`. Short games, which are nearly all of them, are
/// counted in an array.
struct EndingCounter {
    seats: u64,
    short: Vec<u64>,
    long: BTreeMap<u64, u64>,
}

impl EndingCounter {
    const SHORT_CODES: u64 = 4096;

    fn new(seats: u64) -> Self {
        Self { seats, short: vec![0; Self::SHORT_CODES as usize], long: BTreeMap::new() }
    }

    #[inline(always)]
    fn count(&mut self, outcome: Outcome) {
        let Outcome::Won { seat, round, tied } = outcome else { return };
        let turns = (round - 1) * self.seats + seat as u64 + 1;
        let code = 2 * turns + u64::from(tied);
        if code < Self::SHORT_CODES {
            self.short[code as usize] += 1;
        } else {
            *self.long.entry(code).or_default() += 1;
        }
    }

    fn add_to(self, total: &mut BTreeMap<Ending, u64>) {
        let counts = (0..).zip(self.short).chain(self.long);
        for (code, count) in counts.filter(|&(_, count)| count > 0) {
            *total.entry(Ending { turns: code / 2, tied: code % 2 == 1 }).or_default() += count;
        }
    }
}

/// The first player's lead in games at the end of each match; `None` if one of its games was cut off. `engines[0]`
/// plays the games in which that player moves first, and `engines[1]` the others.
fn final_leads(engines: &[Engine; 2], rules: MatchRules, matches: Range<u64>) -> Vec<Option<i32>> {
    let games = u64::from(rules.games());
    let seat_in = |game: u64| usize::from(rules.alternate() && game % games % 2 == 1);
    let mut leads = vec![Some(0); (matches.end - matches.start) as usize];
    for batch in pieces(matches.start * games..matches.end * games, engines[0].batch()) {
        for (seat, engine) in engines.iter().enumerate() {
            let numbers: Vec<u64> = batch.clone().filter(|&game| seat_in(game) == seat).collect();
            engine.play(&numbers, |game, outcome| {
                let lead = &mut leads[(game / games - matches.start) as usize];
                *lead = lead.zip(score(outcome, seat, rules)).map(|(lead, score)| lead + score);
            });
        }
    }
    leads
}

/// What a game adds to the lead of the player whose index in it is `seat`: 1, 0 or -1, or `None` if it was cut off.
fn score(outcome: Outcome, seat: usize, rules: MatchRules) -> Option<i32> {
    match outcome {
        Outcome::CutOff => None,
        Outcome::Won { tied: true, .. } if rules.equal_turns() => Some(0),
        Outcome::Won { seat: winner, .. } => Some(if winner == seat { 1 } else { -1 }),
    }
}
