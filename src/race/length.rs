//! How long a race lasts.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_traits::{One, Zero};

use super::combination::Combination;
use super::players::Players;
use crate::budget::Budget;
use crate::chain::TrapNames;

use crate::engine::exact::distribution::Chance;
use crate::error::Result;
use crate::figure::Figure;
use crate::model::{Lineup, RaceSum};
use crate::number::Fraction;
use crate::planner::{Meter, routes};
use crate::work::{Monitor, Operation};

/// The random length of a [`Race`](crate::Race), in [rounds](crate::Race::rounds) or in
/// [turns](crate::Race::turns).
///
/// Each question can fail as the race's [`Budget`] says.
#[derive(Clone, Debug)]
pub struct RaceLength {
    players: Players,
    unit: Unit,
    trap_names: Arc<TrapNames>,
    budget: Budget,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Unit {
    Turn,
    Round,
}

impl RaceLength {
    pub(super) fn new(
        players: &Players,
        unit: Unit,
        trap_names: &Arc<TrapNames>,
        budget: &Budget,
    ) -> Self {
        Self {
            players: players.clone(),
            unit,
            trap_names: Arc::clone(trap_names),
            budget: budget.clone(),
        }
    }

    /// The expected length.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`] unless someone surely finishes.
    pub fn mean(&self) -> Result<Figure> {
        self.check_finite()?;
        let seats = self.players.seats();
        let mut mean = Combination::zero(&self.players);
        match self.unit {
            Unit::Round => mean = mean.plus(1, RaceSum::Rounds),
            Unit::Turn => {
                // All rounds but the last are whole, and the last ends with the winner's turn.
                mean = mean.plus(seats as i64, RaceSum::Rounds).plus_constant(-(seats as i64));
                for (turns, seat) in (1..).zip(0..seats) {
                    mean = mean.plus(turns, RaceSum::Wins(seat));
                }
            }
        }
        Ok(Figure::new(mean.simplified(), &self.budget))
    }

    /// The chance that the race is decided at exactly this length.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn pmf(&self, length: u64) -> Result<Fraction> {
        let Some(shorter) = length.checked_sub(1) else { return Ok(Fraction::zero()) };
        let meter = Meter::new(&self.budget, "the exact distribution");
        let open_after = self.survival(length, &meter)?;
        Ok(self.survival(shorter, &meter)? - open_after)
    }

    /// The chance that the race is decided by this length.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn cdf(&self, length: u64) -> Result<Fraction> {
        let meter = Meter::new(&self.budget, "the exact distribution");
        Ok(self.survival(length, &meter)?.complement())
    }

    /// The least length by which the race is decided with a chance of at least `level`, compared
    /// exactly, or `None` if there is none.
    ///
    /// # Errors
    /// [`Error::Level`] unless the level is from 0 to 1.
    pub fn quantile(&self, level: &Fraction) -> Result<Option<u64>> {
        let meter = Meter::new(&self.budget, "a quantile");
        let turns = self.players.quantiles(std::slice::from_ref(level), &meter)?[0];
        Ok(turns.map(|turns| turns.div_ceil(self.turns_per_unit())))
    }

    pub(super) fn check_finite(&self) -> Result<()> {
        let meter = Meter::new(&self.budget, "the search for traps");
        if self.players.surely_end(&meter)? { Ok(()) } else { Err(self.trap_names.may_never_end()) }
    }

    fn turns_per_unit(&self) -> u64 {
        match self.unit {
            Unit::Turn => 1,
            Unit::Round => self.players.seats() as u64,
        }
    }

    /// The chance that nobody has finished.
    fn survival(&self, length: u64, meter: &Meter) -> Result<Fraction> {
        let turns = length.saturating_mul(self.turns_per_unit());
        match &self.players {
            Players::Independent(lineup) => product_of_survivals(lineup, turns, meter),
            Players::Meeting(race) => {
                Ok(routes::chance_at(race.turns(meter)?, Chance::Cdf, turns, meter)?.complement())
            }
        }
    }
}

fn product_of_survivals(lineup: &Lineup, turns: u64, meter: &Meter) -> Result<Fraction> {
    let seats = lineup.seats.len() as u64;
    // For each player and number of own turns, the seats that are so.
    let mut multiplicities: BTreeMap<(usize, u64), usize> = BTreeMap::new();
    for (seat, &player) in (0..).zip(&lineup.seats) {
        let own_turns = turns / seats + u64::from(seat < turns % seats);
        *multiplicities.entry((player, own_turns)).or_default() += 1;
    }

    let mut product = Fraction::one();
    for ((player, own_turns), count) in multiplicities {
        let cdf = routes::chance_at(&lineup.players[player], Chance::Cdf, own_turns, meter)?;
        let bits = product.denom().bits() as usize + count * cdf.denom().bits() as usize;
        let gcd = Operation::Gcd { bits }.once();
        meter.announce(&[gcd])?;
        meter.record(gcd)?;
        product *= cdf.complement().pow(count);
    }
    Ok(product)
}
