//! Policy evaluation: the values of the chain that a policy induces.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::arena::{Arena, Standing};
use super::estimate::Estimate;
use super::lumps::{lumps, signature};
use crate::budget::{Meter, Work, integer_bytes};
use crate::engine::values::{Values, Worth};
use crate::error::Result;
use crate::graph::marked;
use crate::model::{Earnings, TransientPart, Transitions};
use crate::number::lcm;

/// The chain of a policy, stopped in the states whose values the graph determines. From every open state, the policy
/// must surely reach one of those.
pub(super) struct Valuation<'a> {
    arena: &'a Arena,
    meter: &'a Meter,
    chain: Arc<Transitions>,
    rewards: Option<Arc<Earnings>>,
}

impl<'a> Valuation<'a> {
    pub fn of(arena: &'a Arena, ranks: &[usize], meter: &'a Meter) -> Result<Self> {
        let is_known: Vec<bool> =
            (0..arena.standings.len()).map(|state| !arena.is_open(state)).collect();
        let chain = arena.decisions.chain_under(ranks, &is_known, &is_known, meter)?.into();
        let rewards = arena.goal.rewards_under(&arena.decisions, ranks).map(Arc::new);
        Ok(Self { arena, meter, chain, rewards })
    }

    /// The linear system for the values of the states that the `roots` lead to. There must be at least one root.
    pub fn values(&self, roots: &[usize]) -> Values {
        let is_won =
            || self.arena.standings.iter().map(|&standing| standing == Standing::Won).collect();
        let worth = self.rewards.clone().map_or_else(|| Worth::Arriving(is_won()), Worth::Earning);
        Values { part: TransientPart::new(&self.chain, roots, &self.chain.absorbing).into(), worth }
    }

    /// Certified values of the given open states.
    pub fn certified(&self, states: &[usize]) -> Result<Estimate> {
        /// Options that cannot be told apart at this precision are nearly always equal.
        const BITS: usize = 56;
        self.meter
            .charge(self.arena.decisions.pass() * 3, integer_bytes(4 * self.chain.states(), 0))?;
        let intervals = self.values(states).certified(states, BITS, self.meter)?;
        let unit = UBig::ONE << BITS;
        let mut values = self.arena.known_values(&unit);
        let mut error = UBig::ONE;
        for (&state, interval) in states.iter().zip(intervals) {
            let interval = interval.with_bits(BITS);
            error = error.max((interval.high() - interval.low()).unsigned_abs());
            values[state] = interval.low().clone();
        }
        Ok(Estimate { values: values.into(), unit, error })
    }

    /// Exact values of the given open states.
    pub fn exact(&self, states: &[usize]) -> Result<Estimate> {
        self.meter.spend(self.arena.decisions.pass() * 3)?;
        let (numers, denom) = self.values(states).exact_over_one_denominator(states, self.meter)?;
        let mut unit = denom.clone();
        if let Some(rewards) = &self.arena.goal.rewards {
            unit = lcm(&unit, &rewards.common_denominator(self.meter)?);
        }
        let bits = unit.bit_len();
        self.meter.charge(
            Work::product(bits, 0) * self.chain.states(),
            integer_bytes(self.chain.states(), bits),
        )?;
        let factor = &unit / denom;
        let mut values = self.arena.known_values(&unit);
        for (&state, numer) in states.iter().zip(numers) {
            values[state] = numer * &factor;
        }
        Ok(Estimate { values: values.into(), unit, error: UBig::ZERO })
    }

    /// The open states that the options of these `pairs` may lead to.
    pub fn states_near(&self, pairs: &[[usize; 2]]) -> Vec<usize> {
        let decisions = &self.arena.decisions;
        let mut is_near = vec![false; decisions.states()];
        for next in pairs.iter().flatten().flat_map(|&option| decisions.successors(option)) {
            is_near[next] = self.arena.is_open(next);
        }
        marked(&is_near).collect()
    }

    /// Marks the pairs of options that tie because they earn the same, and lead to the same lumps with the same
    /// probabilities. The `estimate` must cover all open states.
    pub fn ties_by_symmetry(&self, pairs: &[[usize; 2]], estimate: &Estimate) -> Result<Vec<bool>> {
        let Arena { decisions, goal, .. } = self.arena;
        let reward_code =
            |state: usize| self.rewards.as_ref().map_or(0, |rewards| rewards.code(state));
        let lumps = lumps(self.arena, &self.chain, reward_code, estimate, self.meter)?;
        self.meter.spend(Work::CALL * 10 * pairs.len())?;
        let of_option =
            |option: usize| (goal.reward_code(option), signature(&decisions.rows, option, &lumps));
        Ok(pairs.iter().map(|&[first, second]| of_option(first) == of_option(second)).collect())
    }
}
