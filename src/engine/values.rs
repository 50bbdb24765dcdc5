//! The one linear question behind chances of targets and totals of rewards: what is each state worth?

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use num_traits::{One, Zero};

use super::certified::in_words::{InWords, Solution};
use super::exact::states::reward_side;
use crate::algebra::Question;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::model::{Earnings, TransientPart};
use crate::number::Fraction;
use crate::proof::Interval;

pub(crate) enum Worth {
    /// The chance of ending in a marked target.
    Arriving(Vec<bool>),
    /// The mean total of the steps that are begun in the part's region.
    Earning(Arc<Earnings>),
}

pub(crate) struct Values {
    pub part: Arc<TransientPart>,
    pub worth: Worth,
}

impl Values {
    /// The values of some states that the part's roots lead to.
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

    /// The same to about `2^-bits`.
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

    /// Those of all states, if machine words suffice.
    pub fn in_words(&self, bits: usize, meter: &Meter) -> Result<Option<Solution>> {
        let Some(words) = InWords::of(&self.part, bits, meter)? else { return Ok(None) };
        match &self.worth {
            Worth::Arriving(is_wanted) => words.chances(|state| is_wanted[state], bits),
            Worth::Earning(earnings) => words.totals(earnings, bits),
        }
    }

    /// `solve` answers a question and scales the answer. The states that have no row are worth 0 or 1.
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

    /// The right side, and what it is over.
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
            Worth::Earning(earnings) => {
                let rewards: Vec<Fraction> =
                    states.map(|&state| earnings.of(state).clone()).collect();
                reward_side(&self.part, &rewards, meter)
            }
        }
    }
}
