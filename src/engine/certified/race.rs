//! Certified bounds on the sums of a race. Each is a partial sum, widened by a bound on its tail.

use std::collections::BTreeMap;

use super::moments::enclose;
use super::player::Precision;
use super::survival::Survivals;
use crate::budget::{Meter, integer_bytes};
use crate::engine::exact::moments::Statistic;
use crate::error::Result;
use crate::model::{Lineup, RaceSum};
use crate::proof::Interval;
use crate::proof::tails::{Pacemaker, PartialSums};
use crate::threads::lock;

/// The working precision for a result of `bits` bits. Rounding errors add up over rounds and players, and the
/// guard bits keep them out of the requested bits.
pub fn working_bits(bits: usize) -> usize {
    const GUARD_BITS: usize = 48;
    bits + GUARD_BITS
}

/// Bounds on the sum `wanted`, about `2^-bits` wide. The same pass finds every player's sums, which are cached.
pub fn sum(lineup: &Lineup, wanted: RaceSum, bits: usize, meter: &Meter) -> Result<Interval> {
    if wanted == RaceSum::Nobody {
        return nobody(lineup, working_bits(bits), meter);
    }
    if let Some(known) = lock(&lineup.enclosed_sums).get(&wanted)
        && known.bits() >= working_bits(bits)
    {
        return Ok(known.clone());
    }
    let found = all_sums(lineup, bits, wanted == RaceSum::Rounds, meter)?;
    let sum = found[&wanted].clone();
    lock(&lineup.enclosed_sums).extend(found);
    Ok(sum)
}

fn all_sums(
    lineup: &Lineup,
    bits: usize,
    with_rounds: bool,
    meter: &Meter,
) -> Result<BTreeMap<RaceSum, Interval>> {
    const PRODUCTS_PER_SEAT: usize = 6;
    let seats = lineup.seats.len();
    let working = working_bits(bits);
    let nobody = nobody(lineup, working, meter)?;
    let pacemaker = if with_rounds { quickest(lineup, working, meter)? } else { None };
    let mut survivals = Survivals::new(
        &lineup.players,
        Precision::Bits(working),
        PRODUCTS_PER_SEAT * seats,
        meter,
    )?;
    survivals.expect_shortest()?;
    meter.room_for(integer_bytes(2 * PRODUCTS_PER_SEAT * seats, working))?;
    let mut partial = PartialSums::new(&lineup.seats, nobody, pacemaker);
    // The expected number of turns multiplies each player's sum by up to the number of players, which costs
    // extra bits.
    let seat_bits = seats.next_power_of_two().ilog2() as usize;
    let goal = Interval::point(1, bits + 2 * seat_bits).with_bits(working);
    while partial.largest_tail().high() > goal.high() {
        survivals.review(partial.largest_tail(), &goal)?;
        survivals.advance()?;
        partial.add_round(&survivals.before, &survivals.after);
    }

    let mut sums = BTreeMap::new();
    for seat in 0..seats {
        sums.insert(RaceSum::Wins(seat), partial.wins(seat));
        sums.insert(RaceSum::Outright(seat), partial.outright(seat));
    }
    sums.extend(partial.rounds().map(|rounds| (RaceSum::Rounds, rounds)));
    Ok(sums)
}

/// Bounds on the probability that nobody finishes, with exactly `bits` fractional bits.
pub fn nobody(lineup: &Lineup, bits: usize, meter: &Meter) -> Result<Interval> {
    if lineup.sure_seat().is_some() {
        return Ok(Interval::integer(0, bits));
    }
    let one = Interval::integer(1, bits);
    let mut product = one.clone();
    for &player in &lineup.seats {
        let finishes = enclose(&lineup.players[player], Statistic::FinishChance, bits, meter)?;
        product = &product * &(&one - &finishes.with_bits(bits)).non_negative();
    }
    Ok(product)
}

/// The player with the least mean among those who finish with probability 1, if there are any.
pub fn quickest(lineup: &Lineup, bits: usize, meter: &Meter) -> Result<Option<Pacemaker>> {
    let mut candidates = Vec::new();
    for seat in (0..lineup.seats.len()).filter(|&seat| lineup.player_in(seat).is_finite()) {
        let mean = enclose(lineup.player_in(seat), Statistic::Moment(1), bits, meter)?;
        candidates.push(Pacemaker { seat, rest_of_mean: mean.with_bits(bits) });
    }
    Ok(candidates.into_iter().min_by(|a, b| a.rest_of_mean.high().cmp(b.rest_of_mean.high())))
}
