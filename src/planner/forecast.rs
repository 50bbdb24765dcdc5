//! Forecasts of work whose length depends on the answer: searches and simulations.
//!
//! A forecast never fails and never needs an exact figure. Where it needs a mean, it takes a
//! quick estimate in floats.

use std::f64::consts::LN_2;

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;

use super::costs::{self, Cost};
use crate::engine::certified::survival::{Outlook, Search};
use crate::engine::certified::{pmf, race};
use crate::engine::estimate::mean_steps;
use crate::engine::exact::{distribution, moments};
use crate::model::{HittingTime, Lineup, TransientPart};
use crate::number::{Interval, log2, longest_bits};
use crate::work::Operation;

/// About the mean steps from each row; `None` if even an estimate would take long.
pub fn estimated_means(part: &TransientPart) -> Option<&[f64]> {
    let estimate = || {
        let cost = Cost::of(&part.equations().modular().elimination_work());
        (cost.units() <= costs::ESTIMATE_LIMIT).then(|| mean_steps(part))
    };
    part.cache.estimated_means.get_or_init(estimate).as_deref()
}

/// About the mean from the start. With no estimate, the shortest way stands in for it.
fn estimated_mean(part: &TransientPart) -> f64 {
    match (estimated_means(part), part.start) {
        (Some(means), Some(start)) => means[start],
        _ => part.shortest().map_or(1.0, |steps| steps.max(1) as f64),
    }
}

/// About the longest mean from any row. The survival probability falls by `e` in no more steps
/// than this, in the long run.
fn slowest_mean(part: &TransientPart) -> f64 {
    match estimated_means(part) {
        Some(means) => means.iter().copied().fold(1.0, f64::max),
        None => part.rows() as f64,
    }
}

/// How long one player takes.
#[derive(Clone, Copy)]
pub struct Pace {
    pub mean: f64,
    pub surely_finishes: bool,
}

impl Pace {
    fn of(player: &HittingTime) -> Self {
        Self { mean: estimated_mean(&player.part), surely_finishes: player.is_finite() }
    }
}

/// A race lasts about as long as its quickest player who surely finishes, or else as its slowest.
pub fn pace(players: impl Iterator<Item = Pace> + Clone) -> f64 {
    let sure = players.clone().filter(|player| player.surely_finishes);
    match sure.map(|player| player.mean).reduce(f64::min) {
        Some(quickest) => quickest,
        None => players.map(|player| player.mean).fold(1.0, f64::max),
    }
}

/// What a search has still to do.
pub(super) fn rest_of_search(outlook: &Outlook) -> Cost {
    let per_round = Cost::of(outlook.work_per_round).time;
    if outlook.rounds as f64 * per_round <= costs::SEARCH_TRIAL {
        return Cost::default();
    }
    Cost::of_time(rounds_to_come(outlook) * per_round)
}

/// The rate of decay over the latest half of the rounds is the guide. But it may not have set in
/// yet, or may have paused, so the means can lower the forecast.
fn rounds_to_come(outlook: &Outlook) -> f64 {
    let bits_to_fall = magnitude(outlook.now) - magnitude(outlook.goal);
    if bits_to_fall <= 0.0 {
        return 0.0;
    }
    let rounds = outlook.rounds as f64;
    let bits_fallen = (magnitude(outlook.halfway) - magnitude(outlook.now)).max(0.0);
    let at_present_rate = bits_to_fall * (rounds / 2.0) / bits_fallen;

    let slowest =
        outlook.players.iter().map(|player| slowest_mean(&player.part)).fold(1.0, f64::max);
    let at_slowest_rate = bits_to_fall * LN_2 * slowest;
    let by_rate = at_present_rate.min(at_slowest_rate);

    let quickest = pace(outlook.players.iter().map(Pace::of));
    if rounds >= costs::SETTLED_MEANS * quickest {
        return by_rate;
    }
    let by_mean = means_searched(outlook.search) * quickest - rounds;
    by_rate.min(by_mean).max(0.0)
}

/// About how many means of the quickest player a search takes at the least.
fn means_searched(search: Search) -> f64 {
    match search {
        Search::Quantile { level, seats } => level.to_f64() / seats as f64,
        Search::Modes => costs::MODES_MEANS,
        Search::RaceSums { bits, seats } => {
            (costs::FEWEST_MEANS_PER_BIT * bits as f64 / seats as f64).min(costs::SETTLED_MEANS)
        }
        Search::Pairs => costs::PAIRS_MEANS,
        Search::Curve => 0.0,
    }
}

/// About the binary logarithm of an interval's upper end.
fn magnitude(interval: &Interval) -> f64 {
    log2(&(&interval.high).unsigned_abs().max(UBig::ONE)) - interval.bits as f64
}

/// A whole pass over a race for so many bits, with the solves that it needs. It supposes
/// that each player's survival probability falls geometrically.
pub fn certified_race(lineup: &Lineup, bits: usize, with_rounds: bool) -> f64 {
    let settings = race::settings(lineup, bits);
    let mut round = vec![settings.interval_work(lineup.players.len())];
    let mut solves = 0.0;
    let is_sure = lineup.sure_seat().is_some();
    for player in &lineup.players {
        round.push(step(&player.part, settings.bits).once());
        if with_rounds && player.is_finite() {
            solves += refinement(&player.part, 1, settings.bits);
        } else if player.is_conditional {
            solves += Cost::of(&moments::work(&player.part, 0)).units();
        }
    }

    let paces: Vec<Pace> = lineup.players.iter().map(Pace::of).collect();
    let seated = lineup.seats.iter().map(|&player| paces[player]);
    let joint_rate = if is_sure {
        seated.filter(|player| player.surely_finishes).map(|player| player.mean.recip()).sum()
    } else {
        pace(seated).recip()
    };
    let rounds = costs::USUAL_MEANS_PER_BIT * bits as f64 / joint_rate;
    rounds * Cost::of(&round).time + solves + nobody(lineup, bits)
}

/// The binomial moments up to `order`, to so many bits, if the floats need no wide factorisation.
pub fn refinement(part: &TransientPart, order: usize, bits: usize) -> f64 {
    let rows = part.rows();
    let entries = part.weights.entries();
    let total_bits = Some(longest_bits(&part.totals)).filter(|&bits| bits >= i64::BITS as usize);
    let rounds = 1 + order.max(1) * bits.div_ceil(costs::BITS_PER_ROUND);
    let work = [
        Operation::FloatSetup.times(rows + entries),
        Operation::FloatSweep { rows, entries }.times(rounds * costs::SWEEPS_PER_ROUND),
        Operation::Residual { rows, entries, total_bits }.times(rounds),
    ];
    Cost::of(&work).units()
}

/// The pmf in fixed point, up to turn `last`.
pub fn pmf(part: &TransientPart, last: u64, bits: usize) -> f64 {
    Cost::of(&[pmf::work(part, last, bits)]).units()
}

/// The chance that nobody finishes.
pub fn nobody(lineup: &Lineup, bits: usize) -> f64 {
    if lineup.sure_seat().is_some() {
        return 0.0;
    }
    lineup.players.iter().map(|player| refinement(&player.part, 0, bits)).sum()
}

/// One step of a part. Until its step matrix is built, its entries and longest total stand in.
fn step(part: &TransientPart, bits: usize) -> Operation {
    if let Some(matrix) = part.cache.step_matrix.get() {
        return matrix.step_from(bits);
    }
    let total_bits = longest_bits(&part.totals);
    Operation::Step { terms: part.weights.entries(), bits: bits + total_bits }
}

/// The first step of a distribution, which is the least that can be asked of one.
pub fn first_step(time: &HittingTime) -> f64 {
    let Some(matrix) = time.part.cache.step_matrix.get() else { return f64::INFINITY };
    let solves = if time.is_conditional { moments::work(&time.part, 0) } else { Vec::new() };
    let work = distribution::pmf_through_work(matrix, 1);
    Cost::of(&[work, solves].concat()).units()
}

/// One simulated game in which each of so many seats makes so many `rolls`.
pub fn simulated_game(seats: usize, rolls: f64, has_table: bool) -> f64 {
    let roll = if has_table { costs::TABLE_ROLL } else { costs::SINGLE_ROLL };
    seats as f64 * roll * (rolls + costs::GAME_SETUP_ROLLS)
}

/// What a report's simulation is held to cost, given the work of one game.
pub fn asked_games(games: u64, each: f64) -> Cost {
    let counted = if each < costs::LONG_GAME { each / costs::ASKED_GAMES_ALLOWANCE } else { each };
    Cost::of_time(games as f64 * counted)
}
