//! Bounds on the distribution and the moments of the length of a race of one or more players. The length is
//! counted in *units* of `turns_per_unit` turns.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::moments::enclose;
use super::player::Precision;
use super::race::{nobody, working_bits};
use super::survival::Survivals;
use crate::budget::{Meter, integer_bytes, size_of_count};
use crate::engine::exact::distribution::Chance;
use crate::engine::exact::moments::Statistic;
use crate::error::Result;
use crate::model::Lineup;
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::tails::moment_tail;

/// The survival probability of a race, unit by unit.
pub(super) struct RaceSurvival<'a> {
    pub survivals: Survivals<'a>,
    seats: &'a [usize],
    turns_per_unit: u64,
    pub units: u64,
    /// The probability that nobody has finished yet.
    pub open: Interval,
    /// The probability that the race was decided in the latest unit.
    pub decided: Interval,
}

impl<'a> RaceSurvival<'a> {
    pub fn new(
        lineup: &'a Lineup,
        turns_per_unit: u64,
        precision: Precision,
        meter: &'a Meter,
    ) -> Result<Self> {
        let seats = &lineup.seats[..];
        let products = seats.len() * seats.len().div_ceil(turns_per_unit as usize);
        let survivals = Survivals::new(&lineup.players, precision, products, meter)?;
        let open = survivals.all_survive(seats, 0);
        let decided = (&survivals.one - &open).non_negative();
        Ok(Self { survivals, seats, turns_per_unit, units: 0, open, decided })
    }

    /// Starts a race that is to be advanced to the unit `last`, with a precision of about `bits` bits.
    /// Returns an error if advancing that far would exceed the budget.
    fn up_to(
        lineup: &'a Lineup,
        turns_per_unit: u64,
        last: u64,
        bits: usize,
        meter: &'a Meter,
    ) -> Result<Self> {
        let rounds = last.saturating_mul(turns_per_unit) / lineup.seats.len() as u64;
        let guard_bits = rounds.bit_len() + lineup.seats.len().bit_len() + 4;
        let race = Self::new(lineup, turns_per_unit, Precision::Bits(bits + guard_bits), meter)?;
        race.survivals.expect_rounds(rounds)?;
        Ok(race)
    }

    pub fn advance(&mut self) -> Result<()> {
        self.units += 1;
        let turns = self.units * self.turns_per_unit;
        let seats = self.seats.len() as u64;
        while self.survivals.round * seats < turns {
            self.survivals.advance()?;
        }
        let open = self.survivals.all_survive(self.seats, ((turns - 1) % seats + 1) as usize);
        self.decided = (&self.open - &open).non_negative();
        self.open = open;
        Ok(())
    }

    /// Calls [`Survivals::review`] if a round has just ended, and otherwise does nothing.
    pub fn review(&mut self, watched: &Interval, goal: &Interval) -> Result<()> {
        if (self.units * self.turns_per_unit).is_multiple_of(self.seats.len() as u64) {
            self.survivals.review(watched, goal)?;
        }
        Ok(())
    }
}

/// The pmf and the survival probability at one length. The values for shorter lengths are not stored.
pub fn chances_at(
    lineup: &Lineup,
    turns_per_unit: u64,
    length: u64,
    bits: usize,
    meter: &Meter,
) -> Result<[Interval; 2]> {
    let mut race = RaceSurvival::up_to(lineup, turns_per_unit, length, bits, meter)?;
    for _ in 0..length {
        race.advance()?;
    }
    Ok([race.decided, race.open])
}

/// Bounds on the pmf or the cdf at each length from 0 to `last`.
pub fn chances_through(
    lineup: &Lineup,
    turns_per_unit: u64,
    chance: Chance,
    last: u64,
    bits: usize,
    meter: &Meter,
) -> Result<Vec<Interval>> {
    let mut race = RaceSurvival::up_to(lineup, turns_per_unit, last, bits, meter)?;
    meter.room_for(integer_bytes(size_of_count(last).saturating_mul(4), race.open.bits()))?;
    let latest = |race: &RaceSurvival| match chance {
        Chance::Pmf => race.decided.clone(),
        Chance::Cdf => (&race.survivals.one - &race.open).non_negative(),
    };
    let mut chances = vec![latest(&race)];
    for _ in 0..last {
        race.advance()?;
        chances.push(latest(&race));
    }
    Ok(chances)
}

/// Bounds on `E[T^order]`. The order must be at least 1, and some player must finish with probability 1.
pub fn moment(
    lineup: &Lineup,
    turns_per_unit: u64,
    order: usize,
    bits: usize,
    meter: &Meter,
) -> Result<Interval> {
    // The pacemaker is a player who finishes with probability 1. The race lasts at most `seats` turns for
    // each turn that the pacemaker needs.
    let seats = UBig::from(lineup.seats.len());
    let pacemaker = lineup.player_in(lineup.sure_seat().expect("the race surely ends"));
    let own = enclose(pacemaker, Statistic::Moment(2 * order), 0, meter)?;
    let higher_moment = own.scaled(&Fraction::integer(seats.pow(2 * order))).with_bits(0);

    let open_bits = 2 * bits + higher_moment.high().bit_len();
    let mut race =
        RaceSurvival::new(lineup, turns_per_unit, Precision::Bits(working_bits(open_bits)), meter)?;
    let goal = Interval::point(1, open_bits).with_bits(race.open.bits());
    let power = |units: u64| IBig::from(UBig::from(units).pow(order));
    let mut sum = Interval::integer(0, goal.bits());
    while !race.open.is_at_most(&goal) {
        let open = race.open.clone();
        sum += &open.scaled(&Fraction::integer(power(race.units + 1) - power(race.units)));
        race.review(&open, &goal)?;
        race.advance()?;
    }
    Ok(sum.widened(&moment_tail(&race.open, &higher_moment)))
}

/// The probability that nobody has finished after each round from 0 to `last`, as floats for statistics and
/// plots. The curve stops early once the probability of ending in a later round is less than `negligible`.
pub fn survival_curve(
    lineup: &Lineup,
    last: u64,
    negligible: f64,
    meter: &Meter,
) -> Result<Vec<f64>> {
    const BITS: usize = 100;
    const FLOAT_RESOLUTION: f64 = 1e-15;
    let mut race =
        RaceSurvival::new(lineup, lineup.seats.len() as u64, Precision::Bits(BITS), meter)?;
    let floor = nobody(lineup, BITS, meter)?.upper().to_f64() + negligible.max(FLOAT_RESOLUTION);
    let mut curve = vec![1.0];
    while race.units < last && curve[curve.len() - 1] > floor {
        race.advance()?;
        curve.push(race.open.lower().to_f64());
    }
    Ok(curve)
}
