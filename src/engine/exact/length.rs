//! The exact distribution of the length of a race, from the product of the players' survival probabilities.
//! The length is counted in units of `turns_per_unit` turns.

use std::collections::BTreeMap;

use num_traits::{One, Zero};

use super::distribution::{self, Chance, chance_at};
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::model::Lineup;
use crate::number::Fraction;

/// The probability that nobody has finished after `turns` turns in all. The function `cdf` takes an index
/// into `lineup.players` and the number of turns that this player has had.
fn product_of_survivals(
    lineup: &Lineup,
    turns: u64,
    cdf: &dyn Fn(usize, u64) -> Result<Fraction>,
    meter: &Meter,
) -> Result<Fraction> {
    let seats = lineup.seats.len() as u64;
    // Count the players who have the same hitting time and have had the same number of turns.
    let mut multiplicities: BTreeMap<(usize, u64), u32> = BTreeMap::new();
    for (seat, &player) in (0..).zip(&lineup.seats) {
        let own_turns = turns / seats + u64::from(seat < turns % seats);
        *multiplicities.entry((player, own_turns)).or_default() += 1;
    }
    let mut product = Fraction::one();
    for ((player, own_turns), count) in multiplicities {
        let cdf = cdf(player, own_turns)?;
        if seats > 1 {
            meter.charge(Work::gcd((product.bits() + count as usize * cdf.bits()) / 2), 0)?;
        }
        product *= cdf.complement().pow(count);
    }
    Ok(product)
}

pub fn survival(
    lineup: &Lineup,
    turns_per_unit: u64,
    length: u64,
    meter: &Meter,
) -> Result<Fraction> {
    let cdf =
        |player: usize, turns: u64| chance_at(&lineup.players[player], Chance::Cdf, turns, meter);
    product_of_survivals(lineup, length.saturating_mul(turns_per_unit), &cdf, meter)
}

fn is_one_chain(lineup: &Lineup, turns_per_unit: u64) -> bool {
    lineup.seats.len() == 1 && turns_per_unit == 1
}

pub fn pmf(lineup: &Lineup, turns_per_unit: u64, length: u64, meter: &Meter) -> Result<Fraction> {
    if is_one_chain(lineup, turns_per_unit) {
        return chance_at(&lineup.players[0], Chance::Pmf, length, meter);
    }
    let Some(shorter) = length.checked_sub(1) else { return Ok(Fraction::zero()) };
    let open_after = survival(lineup, turns_per_unit, length, meter)?;
    Ok(survival(lineup, turns_per_unit, shorter, meter)? - open_after)
}

/// The pmf or the cdf at each length from 0 to `last`.
pub fn chances_through(
    lineup: &Lineup,
    turns_per_unit: u64,
    chance: Chance,
    last: u64,
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    if is_one_chain(lineup, turns_per_unit) {
        return distribution::chances_through(&lineup.players[0], chance, last, meter);
    }
    let rounds = last.saturating_mul(turns_per_unit).div_ceil(lineup.seats.len() as u64);
    let cdfs = lineup
        .players
        .iter()
        .map(|player| distribution::chances_through(player, Chance::Cdf, rounds, meter));
    let cdfs = cdfs.collect::<Result<Vec<Vec<Fraction>>>>()?;
    let cdf = |player: usize, turns: u64| Ok(cdfs[player][turns as usize].clone());
    let mut chances = vec![Fraction::zero()];
    let mut open = Fraction::one();
    for length in 1..=last {
        let open_after = product_of_survivals(lineup, length * turns_per_unit, &cdf, meter)?;
        meter.charge(Work::gcd(open_after.bits() / 2), 0)?;
        meter.reserve(integer_bytes(2, open_after.bits()))?;
        chances.push(match chance {
            Chance::Pmf => open - &open_after,
            Chance::Cdf => open_after.complement(),
        });
        open = open_after;
    }
    Ok(chances)
}
