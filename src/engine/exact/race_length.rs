//! The distribution of a race's length, from the product of the seats' survival probabilities.

use std::collections::BTreeMap;

use num_traits::{One, Zero};

use super::distribution;
use crate::algebra::Solver;
use crate::error::Result;
use crate::model::Lineup;
use crate::number::Fraction;
use crate::work::{Monitor, Operation};

/// The chance that nobody has finished after so many turns. `cdf` takes a player and its own turns.
pub fn survival(
    lineup: &Lineup,
    turns: u64,
    cdf: &dyn Fn(usize, u64) -> Result<Fraction>,
    monitor: &dyn Monitor,
) -> Result<Fraction> {
    let seats = lineup.seats.len() as u64;
    // For each player and number of own turns, the seats that are so.
    let mut multiplicities: BTreeMap<(usize, u64), usize> = BTreeMap::new();
    for (seat, &player) in (0..).zip(&lineup.seats) {
        let own_turns = turns / seats + u64::from(seat < turns % seats);
        *multiplicities.entry((player, own_turns)).or_default() += 1;
    }

    let mut product = Fraction::one();
    for ((player, own_turns), count) in multiplicities {
        let cdf = cdf(player, own_turns)?;
        let bits = product.denom().bits() as usize + count * cdf.denom().bits() as usize;
        let reduction = Operation::Reduction { bits }.once();
        monitor.announce(&[reduction])?;
        monitor.record(reduction)?;
        product *= cdf.complement().pow(count);
    }
    Ok(product)
}

/// The chance of each length from 0 to `last`, in units of so many turns.
pub fn pmf_through(
    lineup: &Lineup,
    turns_per_unit: u64,
    last: u64,
    monitor: &dyn Solver,
) -> Result<Vec<Fraction>> {
    let rounds = last.saturating_mul(turns_per_unit).div_ceil(lineup.seats.len() as u64);
    let mut cdfs = Vec::new();
    for player in &lineup.players {
        let mut cdf = distribution::pmf_through(player, rounds, monitor)?;
        for turn in 1..cdf.len() {
            monitor
                .record(Operation::Reduction { bits: cdf[turn].denom().bits() as usize }.once())?;
            cdf[turn] = &cdf[turn - 1] + &cdf[turn];
        }
        cdfs.push(cdf);
    }

    let cdf = |player: usize, turns: u64| Ok(cdfs[player][turns as usize].clone());
    let mut pmf = vec![Fraction::zero()];
    let mut open = Fraction::one();
    for length in 1..=last {
        let open_after = survival(lineup, length * turns_per_unit, &cdf, monitor)?;
        pmf.push(open - &open_after);
        open = open_after;
    }
    Ok(pmf)
}
