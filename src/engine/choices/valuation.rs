//! Policy evaluation: the chain that a policy induces, and rigorous comparisons of options by that chain's values.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::arena::{Aim, Arena, Goal};
use super::lumps::{lumps, signature};
use crate::budget::{Meter, Work, integer_bytes};
use crate::engine::values::{Values, Worth};
use crate::error::Result;
use crate::graph::marked;
use crate::model::{Decisions, Earnings, TransientPart, Transitions, TransitionsBuilder};
use crate::number::{Fraction, best_of_draws};
use crate::proof::Interval;

/// The precision of the bounds on the values. Options that cannot be told apart at this precision are nearly
/// always equal.
const BITS: usize = 56;

/// The options that the policy plays in `state`, each with a weight, and a denominator. A transition's
/// probability is the weight of its option times its own weight, over that denominator.
fn played(decisions: &Decisions, ranks: &[usize], state: usize) -> (Vec<(usize, UBig)>, UBig) {
    let options = decisions.options(state);
    let own = &ranks[options.clone()];
    let Some(draws) = decisions.draws_in(state) else {
        return (vec![(own[0], UBig::ONE)], decisions.rows.totals[own[0]].clone());
    };
    let shares =
        best_of_draws(own.iter().map(|option| &draws.weights[option - options.start]), draws.count);
    let total = shares.iter().sum();
    (own.iter().copied().zip(shares).collect(), total)
}

/// The chain that the policy `ranks` induces. Only the targets are absorbing.
pub(crate) fn chain_under(
    decisions: &Decisions,
    goal: &Goal,
    ranks: &[usize],
    meter: &Meter,
) -> Result<Transitions> {
    let mut builder = TransitionsBuilder::new(decisions.states(), decisions.states(), meter)?;
    let mut entries = Vec::new();
    for state in 0..decisions.states() {
        if goal.is_target[state] {
            builder.push_absorbing()?;
        } else if goal.is_stopped[state] || decisions.options(state).is_empty() {
            builder.push(&mut vec![(state, UBig::ONE)], UBig::ONE)?;
        } else {
            let (options, total) = played(decisions, ranks, state);
            for (option, share) in options {
                entries.extend(
                    decisions
                        .rows
                        .weights
                        .row(option)
                        .map(|(next, weight)| (next, weight * &share)),
                );
            }
            meter.spend(Work::product(total.bit_len(), 0) * entries.len())?;
            builder.push(&mut entries, total)?;
        }
    }
    builder.finish()
}

pub(super) struct Valuation<'a> {
    arena: &'a Arena<'a>,
    chain: Arc<Transitions>,
    /// The expected time of a step from each state, if the aim is to be fastest.
    times: Option<Arc<Earnings>>,
    /// Bounds on each state's value. They are a single point where the value follows from the chain's graph alone.
    bounds: Vec<Interval>,
    /// The results of comparisons that the bounds could not decide, and that `settle` has decided.
    settled: BTreeMap<[usize; 2], Ordering>,
}

impl<'a> Valuation<'a> {
    /// Evaluates the policy `ranks`. For `Aim::Fastest`, the policy must reach a target with probability 1
    /// from every state from which some policy does.
    pub fn of(arena: &'a Arena<'a>, ranks: &[usize]) -> Result<Self> {
        let Arena { decisions, goal, meter, .. } = *arena;
        let states = decisions.states();
        meter.charge(arena.pass() * 4, 0)?;
        meter.reserve(integer_bytes(5 * states, 0))?;
        let chain = Arc::new(chain_under(decisions, goal, ranks, meter)?);
        let times = (goal.aim == Aim::Fastest).then(|| Arc::new(times(arena, ranks)));
        let mut valuation = Self {
            arena,
            chain,
            times,
            bounds: vec![Interval::integer(0, 0); states],
            settled: BTreeMap::new(),
        };
        let roots: Vec<usize> = marked(&arena.can_arrive).collect();
        let values = valuation.values(&roots);
        let mut is_unknown = values.part.region.is_inside.clone();
        if goal.aim == Aim::Likeliest {
            for state in marked(&values.part.region.sure_states()) {
                valuation.bounds[state] = Interval::integer(1, 0);
                is_unknown[state] = false;
            }
        }
        let unknown: Vec<usize> = marked(&is_unknown).collect();
        if !unknown.is_empty() {
            for (&state, bounds) in unknown.iter().zip(values.certified(&unknown, BITS, meter)?) {
                valuation.bounds[state] = bounds;
            }
        }
        Ok(valuation)
    }

    fn values(&self, roots: &[usize]) -> Values {
        let is_target = &self.arena.goal.is_target;
        let worth =
            self.times.clone().map_or_else(|| Worth::Arriving(is_target.clone()), Worth::Earning);
        Values { part: TransientPart::new(&self.chain, roots, is_target).into(), worth }
    }

    fn time(&self, option: usize) -> UBig {
        if self.times.is_some() { self.arena.decisions.time(option).clone() } else { UBig::ZERO }
    }

    /// Compares the values of two options. Returns `None` if their order has not been proved.
    pub fn compare(&self, pair: [usize; 2]) -> Option<Ordering> {
        let decisions = self.arena.decisions;
        let integer = |number: &UBig| Interval::point(number.clone(), 0);
        // Both values are multiplied by the product of the two totals, which avoids division.
        let worth = |option: usize, other: usize| {
            let mut sum = integer(&self.time(option));
            for (next, weight) in decisions.rows.weights.row(option) {
                sum += &(&integer(weight) * &self.bounds[next]);
            }
            &sum * &integer(&decisions.rows.totals[other])
        };
        let [first, second] = pair;
        let difference = &worth(first, second) - &worth(second, first);
        if !difference.holds_zero() || difference.is_point() {
            Some(difference.low().cmp(&0.into()))
        } else if decisions.are_alike(first, second) {
            Some(Ordering::Equal)
        } else {
            self.settled.get(&pair).copied()
        }
    }

    /// Decides the comparisons of these pairs of options exactly. Most are ties between options that lead to
    /// the same lumps with the same probabilities.
    pub fn settle(&mut self, pairs: &[[usize; 2]]) -> Result<()> {
        let Arena { decisions, meter, .. } = *self.arena;
        let time = |state: usize| {
            self.times.as_ref().map_or_else(Fraction::default, |times| times.of(state).clone())
        };
        let lumps = lumps(&self.chain, &self.bounds, time, meter)?;
        meter.spend(Work::CALL * 100 * pairs.len())?;
        let of_option = |option: usize| {
            signature(
                &decisions.rows,
                option,
                Fraction::reduced(self.time(option), decisions.rows.totals[option].clone()),
                &lumps,
            )
        };
        let (ties, others): (Vec<[usize; 2]>, Vec<[usize; 2]>) =
            pairs.iter().partition(|&&[first, second]| of_option(first) == of_option(second));
        self.settled.extend(ties.into_iter().map(|pair| (pair, Ordering::Equal)));
        if others.is_empty() { Ok(()) } else { self.settle_by_fractions(&others) }
    }

    /// Decides comparisons with exact fractions. Only the part of the chain that the options lead to is solved.
    fn settle_by_fractions(&mut self, pairs: &[[usize; 2]]) -> Result<()> {
        let Arena { decisions, meter, .. } = *self.arena;
        let successors =
            pairs.iter().flatten().flat_map(|&option| decisions.rows.graph().targets(option));
        let roots = Vec::from_iter(
            successors.filter(|&next| !self.bounds[next].is_point()).collect::<BTreeSet<usize>>(),
        );
        let fractions = self.values(&roots).exact(&roots, meter)?;
        let value = |state: usize| {
            roots
                .binary_search(&state)
                .map_or_else(|_| self.bounds[state].lower(), |root| fractions[root].clone())
        };
        let worth = |option: usize| -> Result<Fraction> {
            let mut sum = Fraction::integer(self.time(option));
            for (next, weight) in decisions.rows.weights.row(option) {
                sum += value(next) * Fraction::integer(weight.clone());
                meter.spend(Work::gcd(sum.bits() / 2) * 2)?;
            }
            Ok(sum / Fraction::integer(decisions.rows.totals[option].clone()))
        };
        let mut settled = BTreeMap::new();
        for &[first, second] in pairs {
            settled.insert([first, second], worth(first)?.cmp(&worth(second)?));
        }
        self.settled.extend(settled);
        Ok(())
    }
}

fn times(arena: &Arena, ranks: &[usize]) -> Earnings {
    let mut times = Earnings::none(arena.decisions.states());
    for state in marked(&arena.can_arrive).filter(|&state| !arena.goal.is_target[state]) {
        let (options, total) = played(arena.decisions, ranks, state);
        let time: UBig =
            options.into_iter().map(|(option, share)| arena.decisions.time(option) * share).sum();
        times.add(state, Fraction::reduced(time, total));
    }
    times
}
