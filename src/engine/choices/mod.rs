//! Optimal values and policies of Markov decision processes and stochastic games, with no horizon.
//!
//! 1. `arena` finds by graph search the states whose values are 0, 1 or infinite.
//! 2. `quotient` collapses the end components of the other states, and orders their strongly connected components.
//! 3. `proposal` runs policy iteration in floats.
//! 4. `bounds` refines the proposed values, and certifies them without settling any tie.
//! 5. `improvement` proves a policy optimal. Only an exact value and the policy itself need this.

mod arena;
mod bounds;
mod estimate;
mod goal;
mod improvement;
mod lumps;
mod proposal;
mod quotient;
mod valuation;

pub(crate) use arena::{Arena, Standing, undefined_states};
pub(crate) use estimate::{Estimate, best_options};
pub(crate) use goal::Goal;

use dashu_int::UBig;

use crate::budget::Meter;
use crate::error::Result;
use crate::model::Start;
use crate::number::Fraction;
use crate::proof::Interval;
use bounds::Bounds;
use improvement::{Arithmetic, optimize};
use proposal::Iteration;
use quotient::{EndComponents, Quotient};
use valuation::Valuation;

/// Values against which no option has an advantage, and a policy that attains them, or nearly does.
#[cfg_attr(
    not(feature = "report"),
    allow(dead_code, reason = "only a certificate reads the policy")
)]
pub(crate) struct Evidence {
    pub values: Estimate,
    pub ranks: Vec<usize>,
}

impl Arena {
    /// Bounds on the optimal value from `start`, about `2^-bits` wide. A total reward must be finite there.
    pub fn certified_value(&self, start: &Start, bits: usize, meter: &Meter) -> Result<Interval> {
        let roots: Vec<usize> = start.states().collect();
        if let Some(bounds) = Bounds::of(self, &roots, bits, None, meter)? {
            return Ok(bounds.at_start(start));
        }
        let values = Valuation::of(self, &self.policy(meter)?, meter)?.values(&roots);
        Ok(start.enclose(values.certified(&roots, bits, meter)?, bits))
    }

    /// The exact optimal value from `start`. A total reward must be finite there.
    pub fn exact_value(&self, start: &Start, meter: &Meter) -> Result<Fraction> {
        let roots: Vec<usize> = start.states().collect();
        let Estimate { values, unit, .. } = self.exact_evidence(&roots, meter)?.values;
        let value =
            |&root: &usize| Fraction::reduced(values.entry(root).into_owned(), unit.clone());
        Ok(start.average(roots.iter().map(value)))
    }

    /// The exact optimal values of the `roots`, and a policy that is optimal from them. Fractions are found only for
    /// the states that play can reach by options that certified bounds do not rule out.
    pub fn exact_evidence(&self, roots: &[usize], meter: &Meter) -> Result<Evidence> {
        const BITS: usize = 44;
        let mut ranks = self.first_policy();
        let bounds = match self.decisions.draws {
            None => Bounds::of(self, roots, BITS, Some(&mut ranks), meter)?,
            Some(_) => None,
        };
        let narrowed = match bounds {
            Some(bounds) => self.narrowed(&bounds, roots, &mut ranks, meter)?,
            None => {
                ranks = self.proposed_policy(meter)?;
                self.clone()
            }
        };
        let states = narrowed.open_from(roots);
        if states.is_empty() {
            let values = self.known_values(&UBig::ONE).into();
            return Ok(Evidence {
                values: Estimate { values, unit: UBig::ONE, error: UBig::ZERO },
                ranks,
            });
        }
        let values = optimize(&narrowed, &states, &mut ranks, Arithmetic::Exact, meter)?.values;
        Ok(Evidence { values, ranks })
    }

    /// Certified values of the states that the `roots` lead to, which the only player cannot improve on, and a policy
    /// that nearly attains them. Returns `None` if options are drawn, or if floats are too imprecise.
    #[cfg(feature = "report")]
    pub fn certified_evidence(
        &self,
        roots: &[usize],
        bits: usize,
        meter: &Meter,
    ) -> Result<Option<Evidence>> {
        if self.decisions.draws.is_some() {
            return Ok(None);
        }
        let mut ranks = self.first_policy();
        let Some(bounds) = Bounds::of(self, roots, bits, Some(&mut ranks), meter)? else {
            return Ok(None);
        };
        self.narrowed(&bounds, roots, &mut ranks, meter)?;
        let unit = UBig::ONE << bounds.bits;
        let values = if self.goal.maximizes[roots[0]] { bounds.upper } else { bounds.lower };
        Ok(Some(Evidence { values: Estimate { values, unit, error: UBig::ONE }, ranks }))
    }

    /// This arena without the options that the `bounds` rule out. The policy `ranks` is changed to avoid them too.
    fn narrowed(
        &self,
        bounds: &Bounds,
        roots: &[usize],
        ranks: &mut [usize],
        meter: &Meter,
    ) -> Result<Self> {
        let states = self.open_from(roots);
        let narrowed = bounds.eliminate(self, &states, meter)?;
        for state in states {
            if !narrowed.is_allowed[ranks[self.decisions.options(state).start]] {
                narrowed
                    .prefer(ranks, narrowed.allowed(state).next().expect("some option is optimal"));
            }
        }
        narrowed.repair(ranks, &narrowed.is_allowed, meter)?;
        Ok(narrowed)
    }

    /// An optimal policy for both sides, in every state where the value is finite. Among equally good options it plays
    /// the first, unless that might never arrive.
    pub fn policy(&self, meter: &Meter) -> Result<Vec<usize>> {
        let mut ranks = self.proposed_policy(meter)?;
        let states: Vec<usize> =
            (0..self.standings.len()).filter(|&state| self.is_open(state)).collect();
        let mut is_optimal = self.is_allowed.clone();
        if !states.is_empty() {
            let ties = optimize(self, &states, &mut ranks, Arithmetic::Certified, meter)?.ties;
            for options in states.iter().map(|&state| self.decisions.options(state)) {
                if !self.decisions.chooses_freely(self.decisions.owner(options.start)) {
                    for equals in Vec::from_iter(options).chunk_by(|_, &later| ties[later]) {
                        ranks[equals[0]..][..equals.len()].sort_unstable();
                    }
                } else {
                    options.clone().for_each(|place| {
                        is_optimal[ranks[place]] = place == options.start || ties[place]
                    });
                }
            }
        }
        self.prefer_first(&mut ranks, &is_optimal);
        self.repair(&mut ranks, &is_optimal, meter)?;
        Ok(ranks)
    }

    /// A policy of allowed options with which the seeker arrives.
    fn first_policy(&self) -> Vec<usize> {
        let mut ranks: Vec<usize> = (0..self.is_allowed.len()).collect();
        self.prefer_first(&mut ranks, &self.is_allowed);
        self.ways.iter().for_each(|&option| self.prefer(&mut ranks, option as usize));
        ranks
    }

    /// A policy that floats find to be optimal, with which the seeker arrives.
    fn proposed_policy(&self, meter: &Meter) -> Result<Vec<usize>> {
        let mut ranks = self.first_policy();
        meter.scoped(|| -> Result<()> {
            let roots: Vec<usize> = (0..self.standings.len()).collect();
            let quotient = Quotient::new(self, &EndComponents::none(self), &roots, meter)?;
            let mut iteration = Iteration::new(self, &quotient, meter)?;
            let rewards = iteration.own_rewards();
            iteration.solve(&rewards, false)?;
            iteration.copy_policy(&mut ranks);
            Ok(())
        })?;
        self.repair(&mut ranks, &self.is_allowed, meter)?;
        Ok(ranks)
    }
}
