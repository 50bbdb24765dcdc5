//! Quantiles and modes: whole numbers, found in fixed point and decided exactly where that is too close to call.

use num_traits::{One, Zero};

use super::{Clocks, Length};
use crate::error::{Error, Result};
use crate::number::{Fraction, Interval};
use crate::work::Meter;

const FIRST_BITS: usize = 100;

impl Length {
    /// The least `t` with `P(T <= t) >= level`, compared exactly, or `None` if there is none.
    ///
    /// # Errors
    /// [`Error::Level`] unless the level is from 0 to 1. The cost grows with the answer, so an
    /// astronomical one is refused, at once, with [`Error::TooCostly`].
    pub fn quantile(&self, level: &Fraction) -> Result<Option<u64>> {
        Ok(self.quantiles(std::slice::from_ref(level))?[0])
    }

    /// The [`quantile`](Self::quantile) at each of `levels`, in one pass.
    ///
    /// # Errors
    /// As [`quantile`](Self::quantile).
    pub fn quantiles(&self, levels: &[Fraction]) -> Result<Vec<Option<u64>>> {
        let meter = self.budget.meter("a quantile", "ask for the mean, or raise the work limit");
        quantiles(std::slice::from_ref(self), &[0], levels, &meter)
    }

    /// The [`quantile`](Self::quantile) at level 1/2.
    ///
    /// # Errors
    /// As [`quantile`](Self::quantile).
    pub fn median(&self) -> Result<Option<u64>> {
        self.quantile(&Fraction::new(1, 2)?)
    }

    /// All likeliest lengths, in order; none if the game never ends.
    ///
    /// # Errors
    /// Only those of the budget. It steps until the chance still to come is below the best seen.
    pub fn modes(&self) -> Result<Vec<u64>> {
        let Ok(ending) = self.given_finish() else { return Ok(Vec::new()) };
        let meter = self.budget.meter("the modes", "ask for the mean, or raise the work limit");
        let players = [ending];
        let mut clocks = Clocks::new(&players, FIRST_BITS, 200.0, 4.0, &meter)?;
        let mut best = (&clocks.one - &clocks.after[0].bounds).non_negative();
        let mut contenders = vec![(0, best.clone())];
        while clocks.after[0].bounds.high >= best.low {
            let gap = clocks.after[0].bounds.magnitude() - best.magnitude();
            clocks.tick(|| gap)?;
            let chance = &clocks.before[0].bounds - &clocks.after[0].bounds;
            if chance.low > best.low {
                best = chance.clone();
                contenders.retain(|(_, rival)| rival.high >= best.low);
            }
            if chance.high >= best.low {
                contenders.push((clocks.round, chance));
            }
        }
        let mut turns: Vec<u64> = contenders.into_iter().map(|(turn, _)| turn).collect();
        if let [_, .., last] = turns[..] {
            let pmf = self.pmf_through(last)?;
            let most = turns.iter().map(|&turn| &pmf[turn as usize]).max();
            turns.retain(|&turn| Some(&pmf[turn as usize]) == most);
        }
        Ok(turns)
    }
}

/// For each level, the least number of turns, counted over all `seats` in order, by which someone
/// has finished with at least that chance. Each seat names one of `players`.
pub(crate) fn quantiles(
    players: &[Length],
    seats: &[usize],
    levels: &[Fraction],
    meter: &Meter,
) -> Result<Vec<Option<u64>>> {
    if let Some(level) =
        levels.iter().find(|level| level.is_negative() || **level > Fraction::one())
    {
        return Err(Error::Level { level: level.clone().into() });
    }
    let nobody =
        seats.iter().map(|&player| players[player].never(meter)).product::<Result<Fraction>>()?;
    // Whether the chance that play is still open comes down to `nobody` in finitely many turns.
    let bounded = || match nobody.is_zero() {
        true => players.iter().any(|player| player.is_sure() && player.walk.is_bounded()),
        false => players.iter().all(|player| player.walk.is_bounded()),
    };
    let mut targets: Vec<(Fraction, usize)> =
        levels.iter().map(Fraction::complement).zip(0..).collect();
    targets.retain(|(open, _)| *open > nobody || (*open == nobody && bounded()));
    targets.sort();

    let mut found = vec![None; levels.len()];
    let mut bits = FIRST_BITS;
    // Once the precision passes the length of the exact numbers, nothing is cut and all is decided.
    while let Some((least, _)) = targets.first() {
        let share = least.complement().to_f64() / seats.len() as f64;
        let overhead = seats.len() as f64 * Interval::product_work(bits);
        let mut search = Search {
            clocks: Clocks::new(players, bits, overhead, share, meter)?,
            seats,
            nobody: Interval::of(&nobody, bits),
        };
        while let Some((target, index)) = targets.last() {
            let Some(turn) = search.first_turn(target)? else { break };
            found[*index] = Some(turn);
            targets.pop();
        }
        bits *= 4;
    }
    Ok(found)
}

struct Search<'a> {
    clocks: Clocks<'a>,
    seats: &'a [usize],
    nobody: Interval,
}

impl Search<'_> {
    /// The first turn after which play is open with a chance of at most `target`, or `None` if the
    /// precision cannot tell.
    fn first_turn(&mut self, target: &Fraction) -> Result<Option<u64>> {
        let (bounds, seats) = (Interval::of(target, self.nobody.bits), self.seats.len());
        loop {
            let open = self.open(seats);
            match self.is_down_to(target, &bounds, &open, seats) {
                None => return Ok(None),
                Some(true) if self.clocks.round == 0 => return Ok(Some(0)),
                Some(true) => break,
                Some(false) => self.clocks.tick(|| {
                    (&open - &self.nobody).magnitude() - (&bounds - &self.nobody).magnitude()
                })?,
            }
        }
        let moved = (1..seats)
            .map(|moved| (moved, self.is_down_to(target, &bounds, &self.open(moved), moved)))
            .find(|(_, down)| *down != Some(false));
        let (moved, decided) = moved.unwrap_or((seats, Some(true)));
        Ok(decided.map(|_| (self.clocks.round - 1) * seats as u64 + moved as u64))
    }

    /// Each seat's survival when `moved` seats have taken their turn of the latest round.
    fn survivals(&self, moved: usize) -> impl Iterator<Item = &super::clocks::Survival> {
        self.seats.iter().enumerate().map(move |(seat, &player)| {
            if seat < moved { &self.clocks.after[player] } else { &self.clocks.before[player] }
        })
    }

    fn open(&self, moved: usize) -> Interval {
        self.survivals(moved)
            .fold(self.clocks.one.clone(), |product, survival| &product * &survival.bounds)
    }

    fn is_down_to(
        &self,
        target: &Fraction,
        bounds: &Interval,
        open: &Interval,
        moved: usize,
    ) -> Option<bool> {
        if open.high <= bounds.low || open.low > bounds.high {
            return Some(open.high <= bounds.low);
        }
        self.survivals(moved)
            .map(|survival| survival.exact())
            .product::<Option<Fraction>>()
            .map(|open| open <= *target)
    }
}
