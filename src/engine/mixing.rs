//! The mixing time of an irreducible and aperiodic chain.
//!
//! The distance from the stationary distribution never grows, so the time is found by bisection over the repeated
//! squares of the matrix. Floats decide nearly every comparison. Intervals, and then fractions, decide the rest.

use std::sync::Arc;

use dashu_int::ops::BitTest;
use num_traits::One;

use super::power::Power;
use super::{certified, exact};
use crate::budget::{Meter, Work};
use crate::error::{Error, Result};
use crate::model::Transitions;
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::float_powers::FloatPower;

/// A chain has mixed when its distance from the stationary distribution is at most 1 over this number.
const LEVEL_DENOMINATOR: u8 = 4;
/// The precision of the stationary distribution, and of a power for which floats do not suffice.
const BITS: usize = 64;

pub fn mixing_time(chain: &Arc<Transitions>, meter: &Meter) -> Result<u64> {
    let size = chain.states();
    if size == 1 {
        return Ok(0);
    }
    let bytes = (size * size * size_of::<f64>()) as u64;
    let product_work = Work::words(size) * size * size / 8 + Work::CALL * size;
    meter.expect(product_work, 3 * bytes)?;
    let test = Test::new(chain, meter)?;
    let product = |left: &FloatPower, right: &FloatPower| {
        meter.spend(product_work).map(|()| left.times(right))
    };

    // The power at place k is that of 2^k steps. The last is the first that has mixed.
    let mut squares = vec![FloatPower::matrix(&chain.weights, &chain.totals)];
    while let [.., last] = &squares[..]
        && !test.has_mixed(last, 1 << (squares.len() - 1))?
    {
        if squares.len() == u64::BITS as usize {
            return Err(Error::past_limit("the mixing time", 0, 1 << (u64::BITS - 1)));
        }
        meter.room_for(bytes * (squares.len() as u64 + 3))?;
        squares.push(product(last, last)?);
    }
    squares.pop();
    let Some(mut unmixed) = squares.pop() else { return Ok(1) };
    let mut steps = 1 << squares.len();
    for (bit, square) in squares.iter().enumerate().rev() {
        let later = product(&unmixed, square)?;
        if !test.has_mixed(&later, steps + (1 << bit))? {
            unmixed = later;
            steps += 1 << bit;
        }
    }
    Ok(steps + 1)
}

/// Decides whether a power of the matrix has mixed.
struct Test<'a> {
    chain: &'a Arc<Transitions>,
    stationary: Vec<Interval>,
    in_floats: Vec<f64>,
    meter: &'a Meter,
}

impl<'a> Test<'a> {
    fn new(chain: &'a Arc<Transitions>, meter: &'a Meter) -> Result<Self> {
        let class: Vec<usize> = (0..chain.states()).collect();
        let bits = BITS + class.len().bit_len();
        let shares =
            certified::states::class_shares(chain, &class, Interval::integer(1, 0), bits, meter)?;
        let stationary: Vec<Interval> = shares.into_iter().map(|(_, share)| share).collect();
        let is_narrow = stationary.iter().all(|share| share.excess_over(bits - 8) == 0);
        if !is_narrow {
            return Err(Error::CheckFailed { check: "the precision of a stationary distribution" });
        }
        let in_floats = stationary.iter().map(|share| share.lower().to_f64()).collect();
        Ok(Self { chain, stationary, in_floats, meter })
    }

    fn has_mixed(&self, floats: &FloatPower, steps: u64) -> Result<bool> {
        if let Some(has_mixed) =
            floats.is_within(1.0 / f64::from(LEVEL_DENOMINATOR), &self.in_floats)
        {
            return Ok(has_mixed);
        }
        let size = self.chain.states();
        let level = Fraction::new(1, LEVEL_DENOMINATOR)?;
        let power = Power { chain: Arc::clone(self.chain), steps };

        // The distance of a row is the sum of its excesses over the stationary distribution.
        let mut is_open = false;
        for row in power.intervals(BITS + size.bit_len(), self.meter)?.chunks(size) {
            let mut distance = Interval::integer(0, 0);
            for (entry, share) in row.iter().zip(&self.stationary) {
                let difference = entry - share;
                if *difference.high() > 0.into() {
                    distance += &difference.non_negative();
                }
            }
            if distance.lower() > level {
                return Ok(false);
            }
            is_open |= distance.upper() > level;
        }
        if !is_open {
            return Ok(true);
        }

        let class: Vec<usize> = (0..size).collect();
        let stationary =
            exact::long_run::class_shares(self.chain, &class, Fraction::one(), self.meter)?;
        let entries = power.fractions(self.meter)?;
        let bits = entries
            .iter()
            .chain(stationary.iter().map(|(_, share)| share))
            .map(Fraction::bits)
            .fold(0, usize::max);
        self.meter.charge(Work::gcd(bits) * 2 * entries.len(), 0)?;
        let distance = |row: &[Fraction]| {
            let differences = row.iter().zip(&stationary).map(|(entry, (_, share))| entry - share);
            differences.filter(|difference| !difference.is_negative()).sum::<Fraction>()
        };
        Ok(entries.chunks(size).all(|row| distance(row) <= level))
    }
}
