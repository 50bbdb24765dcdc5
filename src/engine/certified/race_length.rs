//! The moments and modes of a race's length, counted in *units* of so many turns.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::moments::enclose;
use super::race::{nobody, working_bits};
use super::survival::{Search, SearchMonitor, Settings, Survivals};
use crate::engine::exact::moments::Statistic;
use crate::error::Result;
use crate::model::Lineup;
use crate::number::{Fraction, Interval};

/// The chance that the race is still open, unit by unit.
struct Clock<'a> {
    survivals: Survivals<'a>,
    seats: &'a [usize],
    turns_per_unit: u64,
    units: u64,
    open: Interval,
}

impl<'a> Clock<'a> {
    fn new(
        lineup: &'a Lineup,
        turns_per_unit: u64,
        bits: usize,
        monitor: &'a dyn SearchMonitor,
    ) -> Result<Self> {
        let seats = lineup.seats.len();
        let products_per_round = seats * seats.div_ceil(turns_per_unit as usize);
        let survivals = Survivals::new(
            &lineup.players,
            Settings { search: Search::Curve, bits, products_per_round },
            monitor,
        )?;
        Ok(Self {
            open: survivals.one.clone(),
            survivals,
            seats: &lineup.seats,
            turns_per_unit,
            units: 0,
        })
    }

    /// As [`Survivals::advance`].
    fn tick(&mut self, watched: &Interval, goal: &Interval) -> Result<()> {
        self.units += 1;
        let turns = self.units * self.turns_per_unit;
        let seats = self.seats.len() as u64;
        while self.survivals.round * seats < turns {
            self.survivals.advance(watched, goal)?;
        }
        self.open = self.survivals.all_survive(self.seats, ((turns - 1) % seats + 1) as usize);
        Ok(())
    }
}

/// `E[T^order]`, where some seat surely finishes.
///
/// By the Cauchy–Schwarz inequality, the terms past `t` sum to at most the root of `P(T > t) E[T^(2 order)]`.
pub fn moment(
    lineup: &Lineup,
    turns_per_unit: u64,
    order: usize,
    bits: usize,
    monitor: &dyn SearchMonitor,
) -> Result<Interval> {
    let pacemaker = lineup.player_in(lineup.sure_seat().expect("the race surely ends"));
    let own = enclose(pacemaker, Statistic::Moment(2 * order), 0, monitor)?.upper();
    let higher_moment_bits = (own.numer().bits() - own.denom().bits()) as usize
        + 1
        + 2 * order * lineup.seats.len().bit_len();
    let open_bits = 2 * bits + higher_moment_bits;
    let working = working_bits(open_bits);

    let mut clock = Clock::new(lineup, turns_per_unit, working, monitor)?;
    let goal = Interval::inverse_power_of_two(open_bits, working);
    let power = |units: u64| IBig::from(UBig::from(units).pow(order));
    let mut sum = Interval::integer((order == 0).into(), working);
    while clock.open.high > goal.high {
        let open = clock.open.clone();
        sum += &open.scaled(&Fraction::integer(power(clock.units + 1) - power(clock.units)));
        clock.tick(&open, &goal)?;
    }
    Ok(sum.widened(&Interval::inverse_power_of_two(bits, working)))
}

/// The lengths that intervals cannot rule out as modes. Someone has a chance of finishing.
pub fn contenders(
    lineup: &Lineup,
    turns_per_unit: u64,
    monitor: &dyn SearchMonitor,
) -> Result<Vec<u64>> {
    const BITS: usize = 100;
    let nobody = nobody(lineup, BITS, monitor)?;
    let mut clock = Clock::new(lineup, turns_per_unit, BITS, monitor)?;
    let mut best = Interval::integer(0, BITS);
    let mut contenders: Vec<(u64, Interval)> = Vec::new();
    loop {
        let before = clock.open.clone();
        let to_come = &before - &nobody;
        if to_come.high < best.low {
            return Ok(contenders.into_iter().map(|(length, _)| length).collect());
        }
        clock.tick(&to_come, &best)?;
        let chance = &before - &clock.open;
        if chance.low > best.low {
            best = chance.clone();
            contenders.retain(|(_, rival)| rival.high >= best.low);
        }
        if chance.high >= best.low {
            contenders.push((clock.units, chance));
        }
    }
}
