//! The hints for a set of states that a chain surely leaves: a bound on the time in it, and the expected visits.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use serde_json::{Map, Value, json};

use crate::budget::{Budget, Meter, Work};
use crate::chain::Chain;
use crate::engine::values::{Values, Worth};
use crate::error::{Result, in_range};
use crate::figure::Figure;
use crate::model::{Start, Transitions};
use crate::number::{Fraction, lcm, longest_bits};

/// The checker reads integers of up to 200,000 digits, and this many bits stay below that.
pub const MOST_BITS: usize = 600_000;
/// A region's bound is this many times the mean time in it. That leaves a slack of 2 in each inequality, which absorbs
/// the error of the mean and the rounding to an integer.
pub const BOUND_PER_MEAN: u8 = 3;
/// The limit on the total size of an exact hint, which is about 30 MB as text.
pub const MOST_HINT_BITS: usize = 100_000_000;

/// Whether hints determine a figure exactly, or only to the places of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Approximate,
    Exact,
}

/// How good a hint should be.
#[derive(Clone, Copy)]
pub struct Precision {
    /// The bits after the point to which results must be known.
    pub bits: usize,
    /// The most work to spend on an exact hint, if one is wanted.
    pub exact_work: Option<Work>,
}

/// A number for some states, as integers over one denominator.
pub struct Measure {
    pub numerators: Vec<(usize, UBig)>,
    pub denominator: UBig,
    pub strength: Strength,
}

impl Measure {
    pub fn of_start(start: &Start) -> Self {
        Self {
            numerators: start.weights().to_vec(),
            denominator: start.total().clone(),
            strength: Strength::Exact,
        }
    }

    pub fn json(&self, names: &[String]) -> Value {
        json!({ "denominator": self.denominator.to_string(), "numerators": by_name(&self.numerators, names) })
    }
}

pub fn by_name(integers: &[(usize, UBig)], names: &[String]) -> Map<String, Value> {
    let entry = |(state, n): &(usize, UBig)| (names[*state].clone(), n.to_string().into());
    integers.iter().map(entry).collect()
}

pub struct Region {
    /// The chain, stopped outside the region.
    chain: Chain<usize>,
    /// For each state that can be reached inside the region, an integer z such that z ≥ 1 + Qz.
    pub bound: Vec<(usize, UBig)>,
}

impl Region {
    /// The states that the chain can reach before one that `is_outside` marks. It must surely reach a marked one.
    pub fn new(
        transitions: &Transitions,
        is_outside: &[bool],
        start: &Start,
        budget: &Budget,
        meter: &Meter,
    ) -> Result<Self> {
        const MEAN_BITS: usize = 8;
        let start = Start::weighted(start.weights().iter().cloned());
        let (stopped, start) = transitions.with_ends(is_outside, is_outside, &start, meter)?;
        let states: Vec<usize> = (0..is_outside.len()).collect();
        let chain = Chain::from_parts(states, 0, stopped).with_start(start).with_budget(budget);
        let inside = chain.process().open_states();
        let part = Arc::clone(chain.process().until_absorbed());
        let means = Values { part, worth: Worth::Steps }.certified(&inside, MEAN_BITS, meter)?;
        let bounds =
            means.iter().map(|mean| (mean.high().unsigned_abs() * BOUND_PER_MEAN) >> mean.bits());
        Ok(Self { bound: inside.into_iter().zip(bounds).collect(), chain })
    }

    /// The greatest entry of the bound.
    pub fn longest(&self) -> UBig {
        self.bound.iter().map(|(_, steps)| steps).max().cloned().unwrap_or(UBig::ONE)
    }

    /// The expected visits to each state of the region, from a `start` of any total mass.
    pub fn visits(&self, start: &Measure, precision: Precision, meter: &Meter) -> Result<Measure> {
        let weights = start.numerators.iter().filter(|(_, weight)| !weight.is_zero());
        let total: UBig = weights.clone().map(|(_, weight)| weight).sum();
        if total.is_zero() {
            return Ok(Measure { numerators: Vec::new(), denominator: UBig::ONE, ..*start });
        }
        let mass = Fraction::reduced(total, start.denominator.clone());
        let visits = self.chain.with_start(Start::weighted(weights.cloned())).visits()?;
        let finite = |(state, visits): (usize, Option<Figure>)| {
            (state, visits.expect("the chain surely leaves the region"))
        };
        let visits: Vec<(usize, Figure)> = visits.into_iter().map(finite).collect();
        if start.strength == Strength::Exact
            && let Some(work) = precision.exact_work
            && let Some(exact) = meter.attempt(work, |meter| self.exact(&visits, &mass, meter))?
        {
            return Ok(exact);
        }
        self.approximate(&visits, &mass, precision.bits, meter)
    }

    fn exact(&self, visits: &[(usize, Figure)], mass: &Fraction, meter: &Meter) -> Result<Measure> {
        let totals = &self.chain.process().transitions.totals;
        let most_bits = MOST_BITS.min(MOST_HINT_BITS / visits.len().max(1));
        let mut fractions = Vec::new();
        let mut denominator = UBig::ONE;
        for (state, figure) in visits {
            let fraction = figure.exact_within(meter)? * mass;
            meter.spend(Work::product(fraction.bits(), denominator.bit_len()) * 10)?;
            // The checker divides each numerator by its row's total, which must leave no remainder.
            let share = &fraction / Fraction::integer(totals[*state].clone());
            denominator = lcm(&denominator, &share.denominator());
            in_range(
                "the bits of an exact hint",
                denominator.bit_len() as u64,
                1,
                most_bits as u64,
            )?;
            fractions.push((*state, fraction));
        }
        let numerator =
            |(state, fraction): (usize, Fraction)| (state, fraction.weight_over(&denominator));
        let numerators = fractions.into_iter().map(numerator).collect();
        Ok(Measure { numerators, denominator, strength: Strength::Exact })
    }

    fn approximate(
        &self,
        visits: &[(usize, Figure)],
        mass: &Fraction,
        wanted_bits: usize,
        meter: &Meter,
    ) -> Result<Measure> {
        // The checker's error bound grows with the number of states and with the rows' totals. A variance multiplies
        // it by the longest time three times over.
        let transitions = &self.chain.process().transitions;
        let time_bits = self.longest().bit_len();
        let bits = wanted_bits
            + 2 * transitions.states().bit_len()
            + longest_bits(&transitions.totals)
            + 3 * time_bits;
        let mut numerators = Vec::new();
        for (state, figure) in visits {
            let interval = figure.interval(bits + time_bits, meter)?.scaled(mass).with_bits(bits);
            numerators.push((*state, interval.high().unsigned_abs()));
        }
        Ok(Measure { numerators, denominator: UBig::ONE << bits, strength: Strength::Approximate })
    }
}
