//! Certified bounds on the optimal values, by iterative refinement.
//!
//! Each round computes the advantage of every move exactly, and solves the process whose rewards are those advantages
//! in floats, which gives a correction. A small bias on every reward makes Bellman's inequality strict, so that
//! Theorem 17 applies. No tie between options has to be settled.

use dashu_int::{IBig, UBig};

use super::arena::Arena;
use super::estimate::{advantage_work, advantages};
use super::proposal::{Iteration, Tolerances};
use super::quotient::{EndComponents, Quotient};
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::model::Start;
use crate::proof::Interval;
use crate::proof::bellman::Side;
use crate::proof::residual::Integers;

/// The bias on each reward, in units of the last place. Rounding the values changes an advantage by up to 1.
const BIAS: f64 = 8.0;
/// On the side that a chooser's own policy attains, one option with the right sign is enough, so its options need to be
/// compared only to within this many units. That saves changing the policy between options that tie.
const SLACK: f64 = 256.0;
/// The bounds are about twice the bias apart for each move that play takes. These bits allow for 16,000 moves.
const GUARD_BITS: usize = 18;

/// Bounds on the optimal value of each state that some roots lead to, in units of `2^-bits`.
pub(super) struct Bounds {
    pub lower: Integers,
    pub upper: Integers,
    pub bits: usize,
}

impl Bounds {
    /// Finds bounds that are about `2^-bits` apart at the `roots`. If a policy is given in `ranks`, it is changed to a
    /// nearly optimal one. The process must have no draws.
    ///
    /// Returns `None` if floats are too imprecise for the process, or if both sides have a choice in an end component.
    pub fn of(
        arena: &Arena,
        roots: &[usize],
        bits: usize,
        ranks: Option<&mut [usize]>,
        meter: &Meter,
    ) -> Result<Option<Self>> {
        meter.scoped(|| {
            let ends = EndComponents::of(arena, meter)?;
            if !ends.belong_to_seeker(arena) {
                return Ok(None);
            }
            let quotient = Quotient::new(arena, &ends, roots, meter)?;
            let iteration = Iteration::new(arena, &quotient, meter)?;
            let slack = if ranks.is_some() { BIAS / 2.0 } else { SLACK };
            let mut refinement = Refinement { arena, quotient: &quotient, iteration, slack, meter };
            let bounds = refinement.bounds(roots, bits)?;
            if let Some(ranks) = ranks {
                refinement.iteration.copy_policy(ranks);
            }
            Ok(bounds)
        })
    }

    pub fn at(&self, state: usize) -> Interval {
        let point =
            |values: &Integers| Interval::point(values.entry(state).into_owned(), self.bits);
        point(&self.lower).hull(&point(&self.upper))
    }

    pub fn at_start(&self, start: &Start) -> Interval {
        start.enclose(start.states().map(|state| self.at(state)), self.bits)
    }

    /// Forbids each option of the given `states` that these bounds prove not to be optimal.
    pub fn eliminate(&self, arena: &Arena, states: &[usize], meter: &Meter) -> Result<Arena> {
        let unit = UBig::ONE << self.bits;
        let at_most = advantages(&arena.decisions, &arena.goal, &self.upper, &unit, Side::Upper);
        let at_least = advantages(&arena.decisions, &arena.goal, &self.lower, &unit, Side::Lower);
        meter.spend(advantage_work(&arena.decisions, &at_most, self.bits) * 2)?;
        let mut narrowed = arena.clone();
        for &state in states.iter().filter(|&&state| arena.allowed(state).nth(1).is_some()) {
            let width = &*self.upper.entry(state) - &*self.lower.entry(state);
            for option in arena.allowed(state) {
                let margin = &width * &arena.decisions.rows.totals[option];
                narrowed.is_allowed[option] = match arena.goal.maximizes[state] {
                    true => at_most.of(option, state) + margin >= IBig::ZERO,
                    false => at_least.of(option, state) <= margin,
                };
            }
        }
        Ok(narrowed)
    }
}

struct Refinement<'a> {
    arena: &'a Arena,
    quotient: &'a Quotient,
    iteration: Iteration<'a>,
    /// The tolerance for a chooser on its own side, in units of the last place.
    slack: f64,
    meter: &'a Meter,
}

impl Refinement<'_> {
    fn bounds(&mut self, roots: &[usize], wanted_bits: usize) -> Result<Option<Bounds>> {
        /// A second try has the precision that the first one lacked.
        const TRIES: usize = 3;
        let mut bits = wanted_bits + GUARD_BITS;
        for _ in 0..TRIES {
            self.meter.room_for(integer_bytes(3 * self.arena.standings.len(), bits))?;
            let mut values = Integers::from(self.arena.known_values(&(UBig::ONE << bits)));
            let reward_bits =
                self.arena.goal.rewards.as_ref().map_or(0, |rewards| rewards.whole_bits());
            // The side that a policy attains comes last, so that among options that tie, the policy takes a quick one.
            let maximizes = self.arena.goal.maximizes[roots[0]];
            let sides =
                if maximizes { [Side::Upper, Side::Lower] } else { [Side::Lower, Side::Upper] };
            if !self.refine(&mut values, bits, bits + reward_bits, sides[0])? {
                return Ok(None);
            }
            let first = values.clone();
            if !self.refine(&mut values, bits, 0, sides[1])? {
                return Ok(None);
            }
            let [lower, upper] = if maximizes { [values, first] } else { [first, values] };
            let bounds = Bounds { lower, upper, bits };
            let excess = roots
                .iter()
                .map(|&root| bounds.at(root).excess_over(wanted_bits))
                .fold(0, usize::max);
            if excess == 0 {
                return Ok(Some(bounds));
            }
            bits += excess + 2;
        }
        Ok(None)
    }

    /// Refines the `values` until they are a tight bound on this `side`. The floats of the first round are in units of
    /// `2^shift` last places. Returns `false` if refinement stalls.
    fn refine(
        &mut self,
        values: &mut Integers,
        bits: usize,
        mut shift: usize,
        side: Side,
    ) -> Result<bool> {
        /// A round that gains fewer bits of precision than this has stalled.
        const LEAST_GAIN: f64 = 2.0;
        /// The limit on the number of rounds that stall.
        const MOST_STALLS: usize = 3;
        let mut stalls = 0;
        let mut earlier_miss_bits = f64::INFINITY;
        while stalls <= MOST_STALLS {
            let mut rewards = self.advantages(values, bits, shift, side)?;
            let unit = (-(shift as f64)).exp2();
            let (bias, maximizer, minimizer) = match side {
                Side::Lower => (-BIAS, self.slack, BIAS / 2.0),
                Side::Upper => (BIAS, BIAS / 2.0, self.slack),
            };
            self.iteration.tolerances =
                Tolerances { maximizer: maximizer * unit, minimizer: minimizer * unit };
            let mut holds = true;
            let mut miss: f64 = 0.0;
            for (node, &sign) in self.iteration.signs.iter().enumerate() {
                let own = &mut rewards[self.quotient.moves.edges(node)];
                holds &= side.holds(sign > 0.0, own);
                let mut best = f64::NEG_INFINITY;
                for reward in own {
                    *reward += bias * unit;
                    best = best.max(sign * *reward);
                }
                miss = miss.max(best.abs());
            }
            let miss_bits = miss.log2() + shift as f64;
            if holds && miss_bits <= (SLACK + BIAS).log2() {
                return Ok(true);
            }
            stalls += usize::from(miss_bits.is_nan() || miss_bits > earlier_miss_bits - LEAST_GAIN);
            earlier_miss_bits = miss_bits;

            let corrections = self.iteration.solve(&rewards, true)?;
            if !corrections.iter().all(|correction| correction.is_finite()) {
                return Ok(false);
            }
            self.meter.spend(Work::words(4 * self.arena.standings.len()))?;
            let correction =
                |state: usize| self.quotient.node(state).map_or(0.0, |node| corrections[node]);
            values.add_floats(&Vec::from_iter((0..values.len()).map(correction)), shift);
            shift = miss_bits.max(0.0) as usize;
        }
        Ok(false)
    }

    /// The advantage of each move, if it is repeated until it leaves its node, in units of `2^shift` last places. Its
    /// sign is exact, unless it is rounded to 0.
    fn advantages(
        &self,
        values: &Integers,
        bits: usize,
        shift: usize,
        side: Side,
    ) -> Result<Vec<f64>> {
        /// Any move with so great a disadvantage is never played, and sums of such floats stay finite.
        const HUGE: f64 = 1e200;
        let exact =
            advantages(&self.arena.decisions, &self.arena.goal, values, &(UBig::ONE << bits), side);
        self.meter.spend(advantage_work(&self.arena.decisions, &exact, bits))?;
        let mut floats = Vec::with_capacity(self.iteration.moving.len());
        for (node, &state) in self.quotient.states.iter().enumerate() {
            for option in self.quotient.moves.targets(node) {
                let advantage = exact.rounded(option, state as usize);
                let moving = self.iteration.moving[floats.len()];
                floats.push(advantage.shifted(-(shift as isize)).over(moving).clamp(-HUGE, HUGE));
            }
        }
        Ok(floats)
    }
}
