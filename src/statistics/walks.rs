//! Seeded walks through any chain, held against its figures. `docs/simulation.md` defines the stream.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Range;

use super::estimate::Estimate;
use crate::budget::{Meter, Work};
use crate::chain::Chain;
use crate::error::{Result, in_range};
use crate::model::Process;
use crate::simulate::{game_key, uniform_below};

/// The walks are shared among threads in at most so many pieces.
const MOST_PIECES: u64 = 1024;
/// The steps that are counted against the limit at one time.
const STEPS_IN_A_BATCH: usize = 1024;

/// The counts of some simulated walks through a [`Chain`], each until it is absorbed or trapped.
///
/// ```
/// use ladderchain::Chain;
///
/// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
/// let walks = Chain::from_weighted_edges("trial", counts)?.simulate(10_000, 0)?;
/// assert_eq!(walks.ends().iter().map(|(_, count)| count).sum::<u64>(), 10_000);
/// assert!(walks.absorption()?.iter().all(|(_, share)| share.z().abs() < 4.0));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walks<S> {
    chain: Chain<S>,
    games: u64,
    counts: Counts,
}

/// The walks that were absorbed in each state, and after each number of steps.
#[derive(Clone, Debug, Default)]
struct Counts {
    ends: BTreeMap<usize, u64>,
    lengths: BTreeMap<u64, u64>,
}

impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// Walks from the start so many times. Walk `i` depends only on `seed`, `i` and the chain, and
    /// not on the threads. A walk that enters a trap is given up.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) for no games, and those of the budget, which
    /// by default allows about 200 million steps.
    pub fn simulate(&self, games: u64, seed: u64) -> Result<Walks<S>> {
        in_range("the number of simulated games", games, 1, u64::MAX)?;
        let process = self.process();
        let mut is_last = process.transitions.absorbing.clone();
        for &trap in &process.until_absorbed().traps {
            is_last[trap] = true;
        }
        let walker = Walker { process, is_last, seed };

        // The pieces run from the last game down, so that the one that is the estimate for the rest is whole.
        let size = games.div_ceil(MOST_PIECES);
        let piece = |number: u64| number * size..(number * size).saturating_add(size).min(games);
        let pieces: Vec<Range<u64>> = (0..games.div_ceil(size)).rev().map(piece).collect();
        let mut counts = Counts::default();
        for piece in self
            .meter("the simulation")
            .map_alike(&pieces, |piece, meter| walker.count(piece.clone(), meter))?
        {
            add_counts(&mut counts.ends, piece.ends);
            add_counts(&mut counts.lengths, piece.lengths);
        }
        Ok(Walks { chain: self.clone(), games, counts })
    }
}

fn add_counts<K: Ord>(total: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
    for (key, count) in more {
        *total.entry(key).or_default() += count;
    }
}

struct Walker<'a> {
    process: &'a Process,
    /// Marks the absorbing states and the traps.
    is_last: Vec<bool>,
    seed: u64,
}

impl Walker<'_> {
    fn count(&self, games: Range<u64>, meter: &Meter) -> Result<Counts> {
        let chain = &self.process.transitions;
        let step = Work::words(10 + chain.weights.entries() / chain.states()) * 3;
        let mut counts = Counts::default();
        for game in games {
            let key = game_key(self.seed, game);
            let mut state = self.process.start;
            let mut steps = 0;
            while !self.is_last[state] {
                state = self.next(state, key, steps);
                steps += 1;
                if steps.is_multiple_of(STEPS_IN_A_BATCH as u64) {
                    meter.spend(step * STEPS_IN_A_BATCH)?;
                }
            }
            meter.spend(step * (steps as usize % STEPS_IN_A_BATCH + 1))?;
            if chain.absorbing[state] {
                *counts.ends.entry(state).or_default() += 1;
                *counts.lengths.entry(steps).or_default() += 1;
            }
        }
        Ok(counts)
    }

    /// The first state takes the first few digits below the row's total, and so on.
    fn next(&self, state: usize, key: u64, step: u64) -> usize {
        let chain = &self.process.transitions;
        let mut digit = uniform_below(&chain.totals[state], key, 0, step);
        for (to, weight) in chain.weights.row(state) {
            if &digit < weight {
                return to;
            }
            digit -= weight;
        }
        unreachable!("a row's weights sum to its total")
    }
}

impl<S: Clone + Eq + Hash + Debug> Walks<S> {
    /// The number of walks.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Each state in which some walk was absorbed, with the number that were.
    pub fn ends(&self) -> Vec<(S, u64)> {
        self.chain
            .with_names(self.counts.ends.iter().map(|(&state, &count)| (state, count)).collect())
    }

    /// The walks that entered a trap.
    pub fn trapped(&self) -> u64 {
        self.games - self.counts.ends.values().sum::<u64>()
    }

    /// For each number of steps that occurred, the walks that were absorbed after so many.
    pub fn histogram(&self) -> &BTreeMap<u64, u64> {
        &self.counts.lengths
    }

    /// For each absorbing state, its share of the walks beside its chance.
    ///
    /// # Errors
    /// Only those of the chain's budget.
    pub fn absorption(&self) -> Result<Vec<(S, Estimate)>> {
        let meter = self.chain.meter("the check of the simulation");
        let states = crate::graph::marked(&self.chain.process().transitions.absorbing);
        let estimate = |(state, (name, chance)): (usize, (S, _))| {
            let count = self.counts.ends.get(&state).copied().unwrap_or(0);
            Ok((name, Estimate::share(count, self.games, chance, &meter)?))
        };
        states.zip(self.chain.absorption()?).map(estimate).collect()
    }

    /// The mean steps of the walks that were absorbed, beside the mean given that the chain is.
    /// `None` if they show no spread to judge a difference by.
    ///
    /// # Errors
    /// Only those of the chain's budget.
    pub fn mean(&self) -> Result<Option<Estimate>> {
        if self.counts.lengths.is_empty() {
            return Ok(None);
        }
        let lengths: Vec<(u64, u64)> =
            self.counts.lengths.iter().map(|(&steps, &count)| (steps, count)).collect();
        let exact = self.chain.length().given_finish()?.mean()?;
        Estimate::mean(&lengths, exact, &self.chain.meter("the check of the simulation"))
    }
}
