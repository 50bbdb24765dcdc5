//! Seeded random walks on any chain, compared with its exact values. `docs/simulation.md` defines the random stream.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Range;

use super::estimate::Estimate;
use dashu_int::UBig;

use crate::budget::{Meter, Work};
use crate::chain::Chain;
use crate::error::{Result, in_range};
use crate::model::Process;
use crate::simulate::{game_key, uniform_below};

/// The maximum number of pieces into which the walks are divided among threads.
const MOST_PIECES: u64 = 1024;
/// The seat whose random numbers choose the first state from a start distribution.
const START_STREAM: usize = 1;
/// The number of steps that are charged to the budget at one time.
const STEPS_IN_A_BATCH: usize = 1024;

/// The results of simulated random walks on a [`Chain`], as returned by [`Chain::simulate`].
///
/// Each walk runs until it is absorbed, or until it is *trapped*: it enters a state from which no absorbing state can
/// be reached.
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
#[doc(alias = "random walk")]
#[derive(Clone, Debug)]
pub struct Walks<S> {
    chain: Chain<S>,
    games: u64,
    counts: Counts,
}

/// The number of walks that were absorbed in each state, and after each number of steps.
#[derive(Clone, Debug, Default)]
struct Counts {
    ends: BTreeMap<usize, u64>,
    lengths: BTreeMap<u64, u64>,
}

impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// Runs a Monte Carlo simulation of `games` random walks from the start state.
    ///
    /// Walk `i` depends only on `seed`, `i` and the chain, and not on the number of threads. A walk ends when it is
    /// absorbed, and is abandoned if it enters a state from which no absorbing state can be reached.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`](crate::Error::OutOfRange) if `games` is 0. Returns
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out; the default budget allows about 200
    /// million steps.
    #[doc(alias = "Monte Carlo", alias = "random walk", alias = "sample")]
    pub fn simulate(&self, games: u64, seed: u64) -> Result<Walks<S>> {
        in_range("the number of simulated games", games, 1, u64::MAX)?;
        let process = self.process();
        let mut is_last = process.transitions.absorbing.clone();
        for &trap in &process.until_absorbed().traps {
            is_last[trap] = true;
        }
        let walker = Walker { process, is_last, seed };

        // List the pieces in reverse, so that the piece that is used to estimate the cost of the rest has full size.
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
    /// Marks the states in which a walk stops: the absorbing states, and the states that cannot reach one.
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
            let start = &self.process.start;
            let weights = start.weights().iter().map(|(state, weight)| (*state, weight));
            let mut state = start.state().unwrap_or_else(|| {
                drawn(weights, uniform_below(start.total(), key, START_STREAM, 0))
            });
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

    /// Samples the next state: draws a uniform integer below the row's total, and finds it in the cumulative weights.
    fn next(&self, state: usize, key: u64, step: u64) -> usize {
        let chain = &self.process.transitions;
        drawn(chain.weights.row(state), uniform_below(&chain.totals[state], key, 0, step))
    }
}

/// The state that a uniform `digit` below the sum of the `weights` selects.
fn drawn<'a>(weights: impl Iterator<Item = (usize, &'a UBig)>, mut digit: UBig) -> usize {
    for (state, weight) in weights {
        if &digit < weight {
            return state;
        }
        digit -= weight;
    }
    unreachable!("the weights sum to their total")
}

impl<S: Clone + Eq + Hash + Debug> Walks<S> {
    /// The number of walks.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Each absorbing state that at least one walk reached, with the number of walks that were absorbed there.
    pub fn ends(&self) -> Vec<(S, u64)> {
        self.chain
            .with_names(self.counts.ends.iter().map(|(&state, &count)| (state, count)).collect())
    }

    /// The number of walks that were abandoned in a state from which no absorbing state can be reached.
    pub fn trapped(&self) -> u64 {
        self.games - self.counts.ends.values().sum::<u64>()
    }

    /// A histogram of the absorbed walks. It maps a number of steps to the number of walks of that length.
    pub fn histogram(&self) -> &BTreeMap<u64, u64> {
        &self.counts.lengths
    }

    /// For each absorbing state, compares the proportion of walks that ended there with the exact absorption
    /// probability.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the chain's budget runs out.
    pub fn absorption(&self) -> Result<Vec<(S, Estimate)>> {
        let meter = self.chain.meter("the check of the simulation");
        let states = crate::graph::marked(&self.chain.process().transitions.absorbing);
        let estimate = |(state, (name, chance)): (usize, (S, _))| {
            let count = self.counts.ends.get(&state).copied().unwrap_or(0);
            Ok((name, Estimate::share(count, self.games, chance, &meter)?))
        };
        states.zip(self.chain.absorption()?).map(estimate).collect()
    }

    /// Compares the mean number of steps of the absorbed walks with the exact expected value, conditional on
    /// absorption.
    ///
    /// Returns `None` if fewer than two walks were absorbed, or if the sample has no variance by which to judge a
    /// difference.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the chain's budget runs out.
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
