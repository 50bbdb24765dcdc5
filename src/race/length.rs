//! How long a race lasts.

use dashu_int::ops::BitTest;
use num_traits::{One, Zero};

use super::Race;
use super::question::Sum;
use crate::chain::{Clocks, quantiles};
use crate::error::Result;
use crate::figure::Figure;
use crate::number::{Fraction, Interval};

/// The random length of a [`Race`], in [rounds](Race::rounds) or in [turns](Race::turns).
///
/// Each question can fail as the race's [`Budget`](crate::Budget) says.
#[derive(Clone, Debug)]
pub struct RaceLength {
    race: Race,
    /// How many turns one unit of this length holds.
    turns_each: u64,
}

impl RaceLength {
    pub(super) fn new(race: &Race, in_turns: bool) -> Self {
        Self {
            race: race.clone(),
            turns_each: if in_turns { 1 } else { race.seats().len() as u64 },
        }
    }

    /// The expected length.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`](crate::Error::MayNeverEnd) unless some player surely finishes.
    pub fn mean(&self) -> Result<Figure> {
        let field = &self.race.field;
        field.players[field.seats[field.sure_seat().unwrap_or_default()]].must_end()?;
        if self.turns_each > 1 {
            return Ok(self.race.figure(0, 0, [(1, Sum::Rounds)]));
        }
        // All rounds but the last are whole, and the last ends with the winner's turn.
        let seats = field.seats.len() as i64;
        Ok(self.race.figure(
            -seats,
            0,
            (1..).zip(self.race.seats().map(Sum::Wins)).chain([(seats, Sum::Rounds)]),
        ))
    }

    /// The chance that the race is decided at exactly this length.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn pmf(&self, length: u64) -> Result<Fraction> {
        length
            .checked_sub(1)
            .map_or(Ok(Fraction::zero()), |before| Ok(self.cdf(length)? - self.cdf(before)?))
    }

    /// The chance that the race is decided by this length.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn cdf(&self, length: u64) -> Result<Fraction> {
        let (field, turns) = (&self.race.field, length.saturating_mul(self.turns_each));
        let meter = self
            .race
            .budget
            .meter("the exact distribution", "ask for a shorter length, or raise the work limit");
        let (rounds, moved) = (turns / field.seats.len() as u64, turns % field.seats.len() as u64);
        let mut counts = std::collections::BTreeMap::<(usize, u64), usize>::new();
        (0..).zip(&field.seats).for_each(|(seat, &player)| {
            *counts.entry((player, rounds + u64::from(seat < moved))).or_default() += 1
        });
        let (mut open, mut words) = (Fraction::one(), 0.0);
        for ((player, turn), count) in counts {
            let survival = field.players[player].chance_at(turn, true, &meter)?.complement();
            words += (count * survival.parts().1.bit_len()) as f64 / 64.0;
            meter.spend(words * words)?;
            open *= survival.pow(count);
        }
        Ok(open.complement())
    }

    /// The least length by which the race is decided with a chance of at least `level`, compared
    /// exactly, or `None` if there is none.
    ///
    /// # Errors
    /// [`Error::Level`](crate::Error::Level) unless the level is from 0 to 1.
    pub fn quantile(&self, level: &Fraction) -> Result<Option<u64>> {
        let (field, meter) = (
            &self.race.field,
            self.race.budget.meter("a quantile", "ask for the mean, or raise the work limit"),
        );
        Ok(quantiles(&field.players, &field.seats, std::slice::from_ref(level), &meter)?[0]
            .map(|turns| turns.div_ceil(self.turns_each)))
    }
}

impl Race {
    /// The chance that play is still open after each round from 0 to `last`, as floats for
    /// statistics and pictures. It stops early once later rounds hold less than `negligible`.
    pub(crate) fn open_after(&self, last: u64, negligible: f64) -> Result<Vec<f64>> {
        const BITS: usize = 100;
        let (field, meter) =
            (&self.field, self.budget.meter("the distribution of a race", crate::work::RAISE));
        let overhead =
            field.seats.len() as f64 * Interval::product_work(BITS) + 8.0 * crate::work::BYTE;
        let mut clocks = Clocks::new(&field.players, BITS, overhead, 0.0, &meter)?;
        let (mut open, nobody) = (vec![1.0], field.nobody(&meter)?.to_f64());
        while clocks.round < last && open[open.len() - 1] - nobody > negligible.max(1e-15) {
            clocks.tick(|| 0.0)?;
            let product = field.seats.iter().fold(clocks.one.clone(), |product, &player| {
                &product * &clocks.after[player].bounds
            });
            open.push(product.ends().0.to_f64());
        }
        Ok(open)
    }
}
