//! Proved bounds on the sums of a race: the partial sums, widened by a bound on the tails.

use std::collections::BTreeMap;

use super::moments::enclose;
use super::survival::{Search, SearchMonitor, Settings, Survivals};
use crate::algebra::Solver;
use crate::engine::exact::moments::Statistic;
use crate::error::Result;
use crate::model::{Lineup, RaceSum};
use crate::number::Interval;
use crate::threads::lock;

/// Rounding adds up over rounds and seats. So many guard bits keep it out of those that are wanted.
const GUARD_BITS: usize = 48;

pub fn working_bits(bits: usize) -> usize {
    bits + GUARD_BITS
}

pub fn settings(lineup: &Lineup, bits: usize) -> Settings<'static> {
    const PRODUCTS_PER_SEAT: usize = 6;
    let seats = lineup.seats.len();
    Settings {
        search: Search::RaceSums { bits, seats },
        bits: working_bits(bits),
        products_per_round: PRODUCTS_PER_SEAT * seats,
    }
}

/// A sum that has already been found to so many bits.
pub fn known_sum(lineup: &Lineup, wanted: RaceSum, bits: usize) -> Option<Interval> {
    let working = working_bits(bits);
    let known = lock(&lineup.enclosed_sums).get(&wanted)?.clone();
    (known.bits >= working).then(|| known.coarsened(working))
}

/// One sum, to within about `2^-bits`. The same pass finds every seat's sums, which are remembered.
pub fn sum(
    lineup: &Lineup,
    wanted: RaceSum,
    bits: usize,
    monitor: &dyn SearchMonitor,
) -> Result<Interval> {
    if let Some(known) = known_sum(lineup, wanted, bits) {
        return Ok(known);
    }
    let found = all_sums(lineup, bits, wanted == RaceSum::Rounds, monitor)?;
    let sum = found[&wanted].clone();
    lock(&lineup.enclosed_sums).extend(found);
    Ok(sum)
}

fn all_sums(
    lineup: &Lineup,
    bits: usize,
    with_rounds: bool,
    monitor: &dyn SearchMonitor,
) -> Result<BTreeMap<RaceSum, Interval>> {
    let working = working_bits(bits);
    let nobody = nobody(lineup, working, monitor)?;
    let pacemaker = if with_rounds { Pacemaker::quickest(lineup, working, monitor)? } else { None };
    let mut survivals = Survivals::new(&lineup.players, settings(lineup, bits), monitor)?;
    let mut sums = PartialSums::new(&lineup.seats, nobody, pacemaker);

    // The mean turns weigh each of the seats' sums by up to the number of seats.
    let seat_bits = lineup.seats.len().next_power_of_two().ilog2() as usize;
    let goal = Interval::inverse_power_of_two(bits + 2 * seat_bits, working);
    while sums.largest_tail().high > goal.high {
        survivals.advance(sums.largest_tail(), &goal)?;
        sums.add_round(&survivals);
    }
    Ok(sums.with_tails())
}

/// The chance that nobody finishes, with exactly so many `bits`.
pub fn nobody(lineup: &Lineup, bits: usize, monitor: &dyn Solver) -> Result<Interval> {
    if lineup.sure_seat().is_some() {
        return Ok(Interval::integer(0, bits));
    }
    let one = Interval::integer(1, bits);
    let mut product = one.clone();
    for &player in &lineup.seats {
        let finishes = enclose(&lineup.players[player], Statistic::FinishChance, bits, monitor)?
            .coarsened(bits);
        product = &product * &(&one - &finishes).non_negative();
    }
    Ok(product)
}

/// A seat that surely finishes. The race lasts no longer than it does, which bounds the rounds.
struct Pacemaker {
    seat: usize,
    /// Its mean, less its survival probabilities so far: the sum of those still to come.
    rest_of_mean: Interval,
}

impl Pacemaker {
    fn quickest(lineup: &Lineup, bits: usize, monitor: &dyn SearchMonitor) -> Result<Option<Self>> {
        let mut candidates = Vec::new();
        for seat in (0..lineup.seats.len()).filter(|&seat| lineup.player_in(seat).is_finite()) {
            let rest_of_mean =
                enclose(lineup.player_in(seat), Statistic::Moment(1), bits, monitor)?
                    .coarsened(bits);
            candidates.push(Self { seat, rest_of_mean });
        }
        Ok(candidates.into_iter().min_by(|a, b| a.rest_of_mean.high.cmp(&b.rest_of_mean.high)))
    }
}

/// Every sum over the rounds played, and bounds on what later rounds can add.
struct PartialSums<'a> {
    seats: &'a [usize],
    nobody: Interval,
    pacemaker: Option<Pacemaker>,
    wins: Vec<Interval>,
    outright: Vec<Interval>,
    rounds: Interval,
    /// The chance that no seat has finished.
    open: Interval,
    /// For each seat, the chance that no later seat has finished, before and after the latest round.
    later_open_before: Vec<Interval>,
    later_open_after: Vec<Interval>,
    wins_tail: Interval,
    rounds_tail: Interval,
}

impl<'a> PartialSums<'a> {
    fn new(seats: &'a [usize], nobody: Interval, pacemaker: Option<Pacemaker>) -> Self {
        let zero = Interval::integer(0, nobody.bits);
        let one = Interval::integer(1, nobody.bits);
        Self {
            seats,
            nobody,
            pacemaker,
            wins: vec![zero.clone(); seats.len()],
            outright: vec![zero.clone(); seats.len()],
            rounds: zero.clone(),
            open: one.clone(),
            later_open_before: vec![one.clone(); seats.len()],
            later_open_after: vec![one.clone(); seats.len()],
            wins_tail: one,
            rounds_tail: zero,
        }
    }

    fn largest_tail(&self) -> &Interval {
        if self.rounds_tail.high > self.wins_tail.high {
            &self.rounds_tail
        } else {
            &self.wins_tail
        }
    }

    fn add_round(&mut self, survivals: &Survivals) {
        self.rounds += &self.open;
        std::mem::swap(&mut self.later_open_before, &mut self.later_open_after);
        for seat in (1..self.seats.len()).rev() {
            let survival = &survivals.after[self.seats[seat]].bounds;
            self.later_open_after[seat - 1] = &self.later_open_after[seat] * survival;
        }

        let mut earlier_open = survivals.one.clone();
        for (seat, &player) in self.seats.iter().enumerate() {
            let before = &survivals.before[player].bounds;
            let after = &survivals.after[player].bounds;
            let finishes_now = (before - after).non_negative();
            let first_this_round = &earlier_open * &finishes_now;
            self.wins[seat] += &(&first_this_round * &self.later_open_before[seat]);
            self.outright[seat] += &(&first_this_round * &self.later_open_after[seat]);

            if let Some(pacemaker) = &mut self.pacemaker
                && pacemaker.seat == seat
            {
                // No survival probability rises, so the others' present ones bound all their later ones.
                pacemaker.rest_of_mean = (&pacemaker.rest_of_mean - before).non_negative();
                let others_open = &earlier_open * &self.later_open_after[seat];
                self.rounds_tail = &others_open * &pacemaker.rest_of_mean;
            }
            earlier_open = &earlier_open * after;
        }
        self.open = earlier_open;
        self.wins_tail = &self.open - &self.nobody;
    }

    fn with_tails(self) -> BTreeMap<RaceSum, Interval> {
        let mut sums = BTreeMap::new();
        for (seat, (wins, outright)) in self.wins.into_iter().zip(self.outright).enumerate() {
            sums.insert(RaceSum::Wins(seat), wins.widened(&self.wins_tail));
            sums.insert(RaceSum::Outright(seat), outright.widened(&self.wins_tail));
        }
        if self.pacemaker.is_some() {
            sums.insert(RaceSum::Rounds, self.rounds.widened(&self.rounds_tail));
        }
        sums
    }
}

/// The chance that no seat has finished after each round from 0 to `last`, as floats for statistics
/// and pictures. It stops early once later rounds hold less than `negligible`.
pub fn survival_curve(
    lineup: &Lineup,
    last: u64,
    negligible: f64,
    monitor: &dyn SearchMonitor,
) -> Result<Vec<f64>> {
    const BITS: usize = 100;
    const FLOAT_RESOLUTION: f64 = 1e-15;
    let seats = lineup.seats.len();
    let settings = Settings { search: Search::Curve, bits: BITS, products_per_round: seats };
    let mut survivals = Survivals::new(&lineup.players, settings, monitor)?;
    let one = survivals.one.clone();
    let floor = nobody(lineup, BITS, monitor)?.upper().to_f64() + negligible.max(FLOAT_RESOLUTION);

    let mut curve = vec![1.0];
    while survivals.round < last && curve[curve.len() - 1] > floor {
        survivals.advance(&one, &one)?;
        curve.push(survivals.all_survive(&lineup.seats, seats).lower().to_f64());
    }
    Ok(curve)
}
