//! The sums of a race as fractions, from the players' generating functions.

use super::question::{Field, Sum};
use crate::error::Result;
use crate::exact::{Primes, Series, sum_of_squares, sums_of_products};
use crate::number::Fraction;
use crate::work::Meter;

/// One player's series, where `t` counts the rounds already played.
struct Player {
    before: Series,
    after: Series,
    finishes: Series,
}

/// The sum `wanted`, and any others that come almost free with it.
pub(super) fn sums(field: &Field, wanted: Sum, meter: &Meter) -> Result<Vec<(Sum, Fraction)>> {
    let seats = &field.seats;
    if seats[..] == [0, 0] && wanted == Sum::Wins(1) {
        // Two like players finish on the same turn with the chance sum of p(t)^2. Otherwise, by
        // symmetry, the second is as likely as the first to need fewer.
        let tie =
            sum_of_squares(&field.players[0].pmf_series(meter)?, &mut Primes::large(), meter)?;
        return Ok(vec![(wanted, (field.nobody(meter)? + tie).complement() / Fraction::from(2))]);
    }
    let sure = field.sure_seat().unwrap_or_default();
    let most = if wanted == Sum::Rounds {
        field.players[seats[sure]].typical(meter)?
    } else {
        Fraction::from(1)
    };
    if seats.len() == 1 {
        return Ok(vec![(wanted, most)]);
    }

    meter.plan(
        field.players.iter().map(|player| player.walk.series_work(meter)).sum::<Result<f64>>()?,
    )?;
    let series = |player: &crate::chain::Length| {
        let before = player.survival_series(meter)?;
        Ok(Player {
            after: before.advanced(),
            before,
            finishes: player.pmf_series(meter)?.advanced(),
        })
    };
    let players = field.players.iter().map(series).collect::<Result<Vec<Player>>>()?;
    let factors = |sum: &Sum| {
        // The seat whose series tends to zero comes last; seats before `moved` have had their turn.
        let (last, moved) = match *sum {
            Sum::Wins(seat) => (seat, seat),
            Sum::Outright(seat) => (seat, seats.len()),
            Sum::Rounds => (sure, 0),
        };
        let survival = |seat: usize| {
            if seat < moved { &players[seats[seat]].after } else { &players[seats[seat]].before }
        };
        let own = if *sum == Sum::Rounds { survival(last) } else { &players[seats[last]].finishes };
        (0..seats.len())
            .filter(|&seat| seat != last)
            .map(survival)
            .chain([own])
            .collect::<Vec<&Series>>()
    };
    let together: Vec<Sum> = if players.len() == 1 && wanted != Sum::Rounds {
        (0..seats.len()).map(Sum::Wins).collect()
    } else {
        vec![wanted]
    };
    let sum_bits = (most.numer().bits() + 1).saturating_sub(most.denom().bits()) as usize;
    let values = sums_of_products(
        &together.iter().map(factors).collect::<Vec<Vec<&Series>>>(),
        sum_bits,
        &mut Primes::large(),
        meter,
    )?;
    Ok(together.into_iter().zip(values).collect())
}
