//! The value of each state, as the solution of a linear system. Reachability probabilities, expected numbers
//! of steps and expected total rewards are all computed this way.

use std::sync::Arc;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use num_traits::{One, Zero};

use super::certified::in_words::{InWords, Solution};
use super::exact::moments::one_for_each_step;
use crate::algebra::Question;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::marked;
use crate::model::{Earnings, Process, TransientPart};
use crate::number::{Fraction, lcm};
use crate::proof::Interval;

pub(crate) enum Worth {
    /// The probability of ending in one of the marked targets.
    Arriving(Vec<bool>),
    /// The expected total reward of the steps that begin in the part's region.
    Earning(Arc<Earnings>),
    /// The expected number of steps that begin in the part's region.
    Steps,
}

pub(crate) struct Values {
    pub part: Arc<TransientPart>,
    pub worth: Worth,
}

impl Values {
    /// The expected total reward, where `rewards` has one reward for each row of the part.
    pub fn of_rows(part: &Arc<TransientPart>, rewards: Vec<Fraction>) -> Self {
        let mut earnings = Earnings::none(part.region.chain.states());
        for (&state, reward) in part.states().iter().zip(rewards) {
            earnings.add(state, reward);
        }
        Self { part: Arc::clone(part), worth: Worth::Earning(earnings.into()) }
    }

    /// The exact value at the part's start, or 0 if the start has no row.
    pub fn exact_total(&self, meter: &Meter) -> Result<Fraction> {
        let start = &self.part.region.start;
        Ok(start.average(self.exact(&Vec::from_iter(start.states()), meter)?))
    }

    /// Bounds on the value at the part's start, about `2^-bits` wide. The result is 0 if the start has no row.
    pub fn certified_total(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        let start = &self.part.region.start;
        Ok(start.enclose(self.certified(&Vec::from_iter(start.states()), bits, meter)?, bits))
    }

    /// The exact values of the given states, which must be reachable from the part's roots.
    pub fn exact(&self, states: &[usize], meter: &Meter) -> Result<Vec<Fraction>> {
        let solve = |question: Question, scale: &Fraction| {
            Ok(self
                .part
                .equations()
                .solve(question, meter)?
                .into_iter()
                .map(|value| value * scale)
                .collect())
        };
        self.by_rows(states, meter, solve, |value| value)
    }

    /// The exact values of the given states, as numerators over one denominator. Each state must be in the region.
    pub fn exact_over_one_denominator(
        &self,
        states: &[usize],
        meter: &Meter,
    ) -> Result<(Vec<IBig>, UBig)> {
        meter.charge(Work::CALL * (self.part.rows() + states.len()), self.part.bytes())?;
        let rows: Vec<usize> = states.iter().map(|&state| self.part.row_of(state)).collect();
        let (b, scale) = self.side(meter)?;
        let (numers, denom) = self.part.equations().solve_over_one_denominator(&b, &rows, meter)?;
        Ok((numers, denom * scale))
    }

    /// Bounds on the values of the given states, about `2^-bits` wide. The states must be reachable from the
    /// part's roots.
    pub fn certified(&self, states: &[usize], bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        if let Some(solution) = self.in_words(bits, meter)? {
            return Ok(states.iter().map(|&state| solution.at(state)).collect());
        }
        let solve = |question: Question, scale: &Fraction| {
            let scaled = self.part.equations().enclose(question, bits, meter)?;
            Ok(scaled.iter().map(|value| value.with_bits(bits + 2).scaled(scale)).collect())
        };
        self.by_rows(states, meter, solve, |value| Interval::of(&value, 0))
    }

    /// Bounds on the values of all states, computed in machine words. Returns `None` if words are too short.
    pub fn in_words(&self, bits: usize, meter: &Meter) -> Result<Option<Solution>> {
        let Some(words) = InWords::of(&self.part, bits, meter)? else { return Ok(None) };
        match &self.worth {
            Worth::Arriving(is_wanted) => words.chances(|state| is_wanted[state], bits),
            Worth::Earning(earnings) => words.totals(earnings, bits),
            Worth::Steps => words.means(bits),
        }
    }

    /// Finds the values of `states` from the equations over the part's rows. `solve` solves the system and
    /// multiplies the solution by a scale. A state outside the region has the value 0 or 1, which `known`
    /// converts.
    fn by_rows<T>(
        &self,
        states: &[usize],
        meter: &Meter,
        solve: impl FnOnce(Question, &Fraction) -> Result<Vec<T>>,
        known: impl Fn(Fraction) -> T,
    ) -> Result<Vec<T>> {
        let region = &self.part.region;
        meter.charge(
            Work::CALL * (self.part.rows() + states.len()),
            self.part.bytes() + integer_bytes(4 * states.len(), 0),
        )?;
        let rows: Vec<usize> = states
            .iter()
            .filter(|&&state| region.contains(state))
            .map(|&state| self.part.row_of(state))
            .collect();
        let mut solved = Vec::new().into_iter();
        if !rows.is_empty() {
            let (b, denom) = self.side(meter)?;
            solved = solve(Question::once(&b, &rows), &Fraction::coprime(1, denom))?.into_iter();
        }
        let value = |&state: &usize| match &self.worth {
            _ if region.contains(state) => solved.next().expect("each row was asked for"),
            Worth::Arriving(is_wanted) if is_wanted[state] => known(Fraction::one()),
            _ => known(Fraction::zero()),
        };
        Ok(states.iter().map(value).collect())
    }

    /// The right-hand side of the system as integers, and their common denominator.
    fn side(&self, meter: &Meter) -> Result<(Vec<IBig>, UBig)> {
        let states = self.part.states().iter();
        match &self.worth {
            Worth::Arriving(is_wanted) => {
                let weights = &self.part.region.chain.weights;
                let arriving = |&state: &usize| {
                    weights
                        .row(state)
                        .filter(|&(to, _)| is_wanted[to])
                        .map(|(_, weight)| weight)
                        .sum::<UBig>()
                        .into()
                };
                Ok((states.map(arriving).collect(), UBig::ONE))
            }
            Worth::Earning(earnings) => self.reward_side(earnings, meter),
            Worth::Steps => Ok((one_for_each_step(&self.part), UBig::ONE)),
        }
    }

    /// The right-hand side for the given rewards, multiplied by their common denominator, and that denominator.
    fn reward_side(&self, earnings: &Earnings, meter: &Meter) -> Result<(Vec<IBig>, UBig)> {
        let rewards = || self.part.states().iter().map(|&state| earnings.of(state));
        let mut common = UBig::ONE;
        for reward in rewards() {
            meter.spend(Work::product(common.bit_len(), reward.bits()) * 4)?;
            common = lcm(&common, &reward.denominator());
        }
        meter.room_for(integer_bytes(self.part.rows(), common.bit_len()))?;
        let weighted = |(reward, total): (&Fraction, &UBig)| {
            let (numer, denom) = reward.parts();
            numer * (&common / denom) * total
        };
        Ok((rewards().zip(self.part.totals().iter()).map(weighted).collect(), common))
    }
}

/// Bounds on the probability of each absorbing state from the start, with one solve in machine words per
/// state. This avoids the transposed system, so it is faster when there are few absorbing states. Returns
/// `None` if there are too many of them, or if machine words are too short.
pub fn few_absorptions(
    process: &Process,
    bits: usize,
    meter: &Meter,
) -> Result<Option<Vec<Interval>>> {
    const FEW: usize = 6;
    let part = process.until_absorbed();
    let ends: Vec<usize> = marked(&process.transitions.absorbing).collect();
    if ends.len() > FEW {
        return Ok(None);
    }
    let mut chances = Vec::new();
    let mut rest = Interval::integer(1, 0);
    for (index, &end) in ends.iter().enumerate() {
        // If absorption is certain, the last state's probability is 1 minus the sum of the others.
        let mut chance = rest.clone();
        if index + 1 < ends.len() || !part.traps.is_empty() {
            let is_end = (0..process.transitions.states()).map(|state| state == end).collect();
            let values = Values { part: Arc::clone(part), worth: Worth::Arriving(is_end) };
            let Some(found) = values.in_words(bits + FEW.bit_len(), meter)? else {
                return Ok(None);
            };
            chance = process
                .start
                .enclose(process.start.states().map(|state| found.at(state)), bits + FEW.bit_len());
        }
        rest = &rest - &chance;
        chances.push(chance.non_negative());
    }
    Ok(Some(chances))
}
