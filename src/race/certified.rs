//! Proved bounds on the sums of a race, by stepping every player until little is left.

use std::collections::BTreeMap;

use super::question::{Field, Sum};
use crate::chain::{Clocks, Length};
use crate::error::Result;
use crate::number::Interval;
use crate::work::Meter;

/// Rounding adds up over rounds and seats; this many bits more keep it out of the `bits` wanted.
pub(super) fn working_bits(bits: usize) -> usize {
    bits + 48
}

fn overhead(field: &Field, bits: usize) -> f64 {
    6.0 * field.seats.len() as f64 * Interval::product_work(bits)
}

/// A forecast of the work, as if each player's chance of still playing fell by `e` in every mean.
pub(super) fn work(field: &Field, bits: usize, meter: &Meter) -> Result<f64> {
    let working = working_bits(bits);
    let rate = |player: &Length| Ok(player.typical(meter)?.to_f64().max(1.0).recip());
    let rates = field.players.iter().map(rate).collect::<Result<Vec<f64>>>()?;
    let stepping = field
        .players
        .iter()
        .map(|player| Ok(Clocks::work(player.walk.plan(meter)?, working as f64)))
        .sum::<Result<f64>>()?;
    let rounds = 0.5 * bits as f64 / field.seats.iter().map(|&player| rates[player]).sum::<f64>();
    Ok(rounds * (stepping + overhead(field, working)))
}

/// Every seat's sums, and the rounds if `with_rounds`, each to within about `2^-bits`.
pub(super) fn sums(
    field: &Field,
    bits: usize,
    with_rounds: bool,
    meter: &Meter,
) -> Result<BTreeMap<Sum, Interval>> {
    let (seats, working) = (&field.seats, working_bits(bits));
    // The turns weigh each sum by up to the number of seats.
    let goal = -(bits as f64) - 2.0 * (seats.len() as f64).log2();
    let share = 0.1 * bits as f64 / seats.len() as f64;
    let mut clocks =
        Clocks::new(&field.players, working, overhead(field, working), share.min(2.0), meter)?;
    let (one, zero, nobody) = (
        clocks.one.clone(),
        Interval::integer(0, working),
        Interval::of(&field.nobody(meter)?, working),
    );
    // The quickest seat that surely finishes, and the sum of its survival over the rounds not yet counted.
    let sure = (0..seats.len()).filter(|&seat| with_rounds && field.players[seats[seat]].is_sure());
    let means = sure
        .map(|seat| Ok((seat, Interval::of(&field.players[seats[seat]].typical(meter)?, working))));
    let mut anchor = means
        .collect::<Result<Vec<(usize, Interval)>>>()?
        .into_iter()
        .min_by(|a, b| a.1.high.cmp(&b.1.high));

    let (mut wins, mut outright, mut rounds) =
        (vec![zero.clone(); seats.len()], vec![zero.clone(); seats.len()], zero.clone());
    // The product of the survivals of the seats behind each seat, before and after the round.
    let (mut behind_before, mut behind_after) =
        (vec![one.clone(); seats.len()], vec![one.clone(); seats.len()]);
    let (mut open, mut wins_left, mut rounds_left) = (one.clone(), one.clone(), zero);
    while wins_left.magnitude().max(rounds_left.magnitude()) > goal {
        clocks.tick(|| wins_left.magnitude().max(rounds_left.magnitude()) - goal)?;
        std::mem::swap(&mut behind_before, &mut behind_after);
        for seat in (1..seats.len()).rev() {
            behind_after[seat - 1] = &behind_after[seat] * &clocks.after[seats[seat]].bounds;
        }
        rounds += &open;
        open = one.clone();
        for (seat, &player) in seats.iter().enumerate() {
            let (before, after) = (&clocks.before[player].bounds, &clocks.after[player].bounds);
            let first_home = &open * &(before - after).non_negative();
            wins[seat] += &(&first_home * &behind_before[seat]);
            outright[seat] += &(&first_home * &behind_after[seat]);
            if let Some((_, rest)) = anchor.as_mut().filter(|anchor| anchor.0 == seat) {
                // No survival rises, so the others' present ones bound all their later ones.
                *rest = (&*rest - before).non_negative();
                rounds_left = &(&open * &behind_after[seat]) * rest;
            }
            open = &open * after;
        }
        wins_left = &open - &nobody;
    }

    wins.iter_mut().chain(&mut outright).for_each(|sum| sum.widen(&wins_left));
    rounds.widen(&rounds_left);
    let by_seat = (0..).map(Sum::Wins).zip(wins).chain((0..).map(Sum::Outright).zip(outright));
    Ok(by_seat.chain(anchor.map(|_| (Sum::Rounds, rounds))).collect())
}
