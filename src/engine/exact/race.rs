//! The sums of a race as fractions, from the players' generating functions.

use num_traits::{One, Zero};

use super::distribution::{pmf_series, series_work, step_matrix, survival_series};
use super::moments::{chance_of_never, mean};
use crate::algebra::{Primes, Series, sum_of_squares, sums_of_products};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::model::{HittingTime, Lineup, RaceSum};
use crate::number::Fraction;
use crate::threads::lock;

/// The probability that nobody ever finishes.
pub fn nobody(lineup: &Lineup, meter: &Meter) -> Result<Fraction> {
    if lineup.sure_seat().is_some() {
        return Ok(Fraction::zero());
    }
    let mut chance = Fraction::one();
    for (index, player) in lineup.players.iter().enumerate() {
        let seats = lineup.seats.iter().filter(|&&seated| seated == index).count();
        chance *= chance_of_never(player, meter)?.pow(seats as u32);
    }
    Ok(chance)
}

/// The exact value of the sum `wanted`. Other sums that are found with it at almost no cost are cached too.
pub fn sum(lineup: &Lineup, wanted: RaceSum, meter: &Meter) -> Result<Fraction> {
    if let Some(known) = lock(&lineup.exact_sums).get(&wanted) {
        return Ok(known.clone());
    }
    let found = match (&lineup.seats[..], wanted) {
        (_, RaceSum::Nobody) => vec![(wanted, nobody(lineup, meter)?)],
        ([_], RaceSum::Rounds) => vec![(wanted, mean(&lineup.players[0], meter)?)],
        ([0, 0], RaceSum::Wins(1)) => vec![(wanted, second_of_two_alike(lineup, meter)?)],
        _ => general_sums(lineup, wanted, meter)?,
    };
    let mut known = lock(&lineup.exact_sums);
    known.extend(found);
    Ok(known[&wanted].clone())
}

/// The probability that the second of two identical players wins. The two need the same number of turns with
/// probability `sum of p(t)^2`. Otherwise, by symmetry, the second is as likely as the first to need fewer
/// turns.
fn second_of_two_alike(lineup: &Lineup, meter: &Meter) -> Result<Fraction> {
    let pmf = pmf_series(&lineup.players[0], meter)?;
    let tie = sum_of_squares(&pmf, &mut Primes::large(), meter)?;
    Ok((nobody(lineup, meter)? + tie).complement() / 2)
}

/// One player's series, where `t` counts the rounds already played.
struct PlayerSeries {
    survives_so_far: Series,
    survives_this_round: Series,
    finishes_this_round: Series,
}

impl PlayerSeries {
    fn of(player: &HittingTime, meter: &Meter) -> Result<Self> {
        let survival = survival_series(player, meter)?;
        Ok(Self {
            survives_this_round: survival.shifted(),
            survives_so_far: survival,
            finishes_this_round: pmf_series(player, meter)?.shifted(),
        })
    }
}

/// Computes the sum `wanted`, and any that are found with it, for two or more players.
fn general_sums(
    lineup: &Lineup,
    wanted: RaceSum,
    meter: &Meter,
) -> Result<Vec<(RaceSum, Fraction)>> {
    // The win probabilities of identical players have the same recurrences, so they are found together.
    let sums: Vec<RaceSum> = if lineup.players.len() == 1 && wanted != RaceSum::Rounds {
        (0..lineup.seats.len()).map(RaceSum::Wins).collect()
    } else {
        vec![wanted]
    };
    // Check only the work that is known now. The rest depends on the factors of each sum, which are not yet computed.
    let mut work = Work::CALL * sums.len() * lineup.seats.len();
    for player in &lineup.players {
        work = work + series_work(&player.part, step_matrix(&player.part, meter)?);
    }
    meter.expect(work, 0)?;

    // A probability is at most 1, and the expected number of rounds is at most the mean of any one player.
    let upper_bound = match wanted {
        RaceSum::Rounds => mean(lineup.player_in(sure_seat(lineup)), meter)?,
        _ => Fraction::one(),
    };
    let sum_bits = (upper_bound.numer().bits() + 1).saturating_sub(upper_bound.denom().bits());

    let players = lineup.players.iter().map(|player| PlayerSeries::of(player, meter));
    let players = players.collect::<Result<Vec<PlayerSeries>>>()?;
    let lists: Vec<Vec<&Series>> = sums.iter().map(|&sum| factors(lineup, &players, sum)).collect();
    let values = sums_of_products(&lists, sum_bits as usize, &mut Primes::large(), meter)?;
    Ok(sums.into_iter().zip(values).collect())
}

fn sure_seat(lineup: &Lineup) -> usize {
    lineup.sure_seat().expect("the rounds have a mean only if someone surely finishes")
}

/// Each player's factor in the terms of `sum`. The last factor is one that tends to zero.
fn factors<'a>(lineup: &Lineup, players: &'a [PlayerSeries], sum: RaceSum) -> Vec<&'a Series> {
    let seats = lineup.seats.len();
    let series = |seat: usize| &players[lineup.seats[seat]];
    let (last_seat, seats_moved) = match sum {
        RaceSum::Wins(seat) => (seat, seat),
        RaceSum::Outright(seat) => (seat, seats),
        RaceSum::Rounds => (sure_seat(lineup), 0),
        RaceSum::Nobody => unreachable!("it is a limit, and no sum"),
    };

    let mut factors = Vec::with_capacity(seats);
    for seat in (0..seats).filter(|&seat| seat != last_seat) {
        let other = series(seat);
        factors.push(if seat < seats_moved {
            &other.survives_this_round
        } else {
            &other.survives_so_far
        });
    }
    factors.push(match sum {
        RaceSum::Rounds => &series(last_seat).survives_so_far,
        _ => &series(last_seat).finishes_this_round,
    });
    factors
}
