//! The value of each state over a finite horizon, by backward induction on `v = reward + discount P v`. In a decision
//! process, each step takes the best option.

mod doubling;
mod induction;
mod unlimited;
mod words;

use std::ops::Range;
use std::sync::Arc;

use dashu_int::ops::{BitTest, DivEuclid};
use dashu_int::{IBig, UBig};

use self::induction::{Induction, Shortcut};
use super::choices::{Estimate, Goal, best_options};
use crate::budget::{Meter, Work, integer_bytes, size_of_count};
use crate::error::Result;
use crate::graph::Components;
use crate::model::{Decisions, Earnings, Transitions};
use crate::number::{Fraction, lcm, longest_bits, power_bits};
use crate::proof::Interval;
use crate::proof::fixed_point::HorizonError;

/// An attempt at a shortcut may take one part in this many of the work that it would save.
const SHORTCUT_PARTS: u64 = 8;

pub(crate) struct Horizon {
    /// A row for each state of a chain, or for each option of a decision process.
    rows: Arc<Transitions>,
    steps: u64,
    /// The discount factor, which is positive. A reward is multiplied by it once for each earlier step.
    discount: Fraction,
    /// The reward of each row.
    earnings: Arc<Earnings>,
    /// Marks the states that are worth 1 whenever they are reached, and are never left.
    is_goal: Vec<bool>,
    players: Option<(Arc<Decisions>, Goal)>,
}

impl Horizon {
    /// The expected total reward of a chain.
    pub fn earning(
        chain: &Arc<Transitions>,
        earnings: Arc<Earnings>,
        steps: u64,
        discount: Fraction,
    ) -> Self {
        let is_goal = vec![false; chain.states()];
        Self { rows: Arc::clone(chain), steps, discount, earnings, is_goal, players: None }
    }

    /// The probability that a chain reaches a goal.
    pub fn reaching(chain: &Arc<Transitions>, is_goal: Vec<bool>, steps: u64) -> Self {
        Self {
            is_goal,
            ..Self::earning(chain, Earnings::none(chain.states()).into(), steps, 1.into())
        }
    }

    /// The optimal value of a decision process, which must have no draws.
    pub fn optimal(decisions: &Arc<Decisions>, goal: Goal, steps: u64, discount: Fraction) -> Self {
        let (earnings, is_goal) = match &goal.rewards {
            Some(rewards) => (Arc::clone(rewards), vec![false; decisions.states()]),
            None => (Earnings::none(decisions.option_count()).into(), goal.is_target.clone()),
        };
        let players = Some((Arc::clone(decisions), goal));
        Self { rows: Arc::clone(&decisions.rows), steps, discount, earnings, is_goal, players }
    }

    /// The exact values of the given states.
    pub fn exact(&self, states: &[usize], meter: &Meter) -> Result<Vec<Fraction>> {
        meter.spend(self.word_step_work())?;
        let steps = self.depth().map_or(self.steps, |depth| depth.min(self.steps));
        let Estimate { values, unit, .. } = self.exactly(steps, states.len(), meter)?;
        meter.spend(Work::gcd(unit.bit_len()) * states.len())?;
        let value =
            |&state: &usize| Fraction::reduced(values.entry(state).into_owned(), unit.clone());
        Ok(states.iter().map(value).collect())
    }

    /// The most steps that a chain can take before it reaches a goal or an absorbing state that earns nothing. A longer
    /// horizon changes no value. Returns `None` if a cycle allows any number of steps, and for a decision process.
    fn depth(&self) -> Option<u64> {
        if self.players.is_some() {
            return None;
        }
        let graph = self.rows.graph();
        let is_idle = |state: usize| !self.earnings.earns(state) && graph.is_sink(state);
        let states = 0..graph.nodes();
        let is_end: Vec<bool> =
            states.clone().map(|state| self.is_goal[state] || is_idle(state)).collect();
        let mut depths: Vec<Option<u64>> =
            is_end.iter().map(|is_end| is_end.then_some(0)).collect();
        // Each state comes after its successors, unless it is on a cycle.
        for state in Components::reached(graph, states, &is_end).nodes {
            let mut deepest = 0;
            for to in graph.targets(state as usize) {
                deepest = deepest.max(depths[to]?);
            }
            depths[state as usize] = Some(deepest + 1);
        }
        depths.into_iter().flatten().max()
    }

    /// Bounds on the values of some states, about `2^-bits` wide.
    pub fn certified(&self, states: &[usize], bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let stepping = self.word_step_work() * size_of_count(self.steps);
        let doubling =
            if self.is_contracting_chain() { self.doubling_work(bits) } else { Work::ALL };
        let by_steps = |meter: &Meter| {
            let estimate = self.rounded(self.steps, bits, meter)?;
            Ok(states.iter().map(|&state| estimate.interval(state)).collect())
        };
        let allowance = stepping.min(doubling).min(meter.left()) / SHORTCUT_PARTS;
        if self.is_long_chain(self.steps) {
            let unlimited =
                |meter: &Meter| meter.scoped(|| self.as_if_unlimited(states, bits, meter));
            if let Some(values) = meter.attempt(allowance, unlimited)?.flatten() {
                return Ok(values);
            }
        }
        if stepping <= doubling {
            return by_steps(meter);
        }
        let allowance = if doubling < meter.left() { allowance } else { meter.left() };
        if let Some(values) = meter.attempt(allowance, by_steps)? {
            return Ok(values);
        }
        let values = self.by_doubling(bits, meter)?;
        Ok(states.iter().map(|&state| values[state].clone()).collect())
    }

    /// Whether each step is the same affine map, and enlarges no error.
    fn is_contracting_chain(&self) -> bool {
        self.players.is_none() && self.discount <= 1.into()
    }

    /// Whether this is a chain whose discount factor is at most 1, and `steps` is so large that a shortcut is worth trying
    /// before the steps are taken.
    fn is_long_chain(&self, steps: u64) -> bool {
        const LONG: u64 = 2_000;
        steps >= LONG && self.is_contracting_chain()
    }

    /// The first optimal option of each state where play goes on, in a decision process.
    pub fn first_options(&self, meter: &Meter) -> Result<Vec<usize>> {
        const BITS: usize = 64;
        let (decisions, goal) = self.players.as_ref().expect("only a decision process has options");
        let Some(later_steps) = self.steps.checked_sub(1) else { return Ok(Vec::new()) };
        let best =
            |later: Estimate| best_options(decisions, goal, &later.scaled(&self.discount), meter);
        match best(self.rounded(later_steps, BITS, meter)?)? {
            Some(options) => Ok(options),
            None => Ok(best(self.exactly(later_steps, 0, meter)?)?
                .expect("exact values decide every comparison")),
        }
    }

    /// The exact values with this many `steps` to go. The caller will reduce `wanted` of them to lowest terms.
    fn exactly(&self, steps: u64, wanted: usize, meter: &Meter) -> Result<Estimate> {
        let (numer, denom) = self.discount.magnitudes();
        let mut totals = UBig::ONE;
        for total in &self.rows.totals {
            meter.spend(Work::product(totals.bit_len(), total.bit_len()) * 2)?;
            totals = lcm(&totals, total);
        }
        let mut unit = self.earnings.common_denominator(meter)?;
        let base = &totals * denom;
        let bits = power_bits(&base.clone().max(&totals * &numer), size_of_count(steps))
            .saturating_add(unit.bit_len());
        let step = self.step_work(bits / 2, base.bit_len());
        meter.expect(
            step * size_of_count(steps) + Work::gcd(bits) * wanted,
            integer_bytes(4 * self.is_goal.len(), bits),
        )?;
        let factors: Vec<UBig> =
            self.rows.totals.iter().map(|total| &totals / total * &numer).collect();
        let mut values = self.at_the_end(&unit);
        for _ in 0..steps {
            meter.spend(step)?;
            unit *= &base;
            values =
                self.step(&values, &unit, &self.rewards_in(&unit), |row, sum| sum * &factors[row]);
        }
        Ok(Estimate { values: values.into(), unit, error: UBig::ZERO })
    }

    /// The values with this many `steps` to go, to within about `2^-bits`.
    fn rounded(&self, steps: u64, bits: usize, meter: &Meter) -> Result<Estimate> {
        // A step in long integers is slower, but they may stop early where words cannot.
        if self.is_long_chain(steps) && !self.words_may_extrapolate(steps, bits) {
            let allowance = self.word_step_work() * size_of_count(steps) / SHORTCUT_PARTS;
            let in_long_integers = |meter: &Meter| self.in_long_integers(steps, bits, meter);
            if let Some(estimate) = meter.attempt(allowance, in_long_integers)? {
                return Ok(estimate);
            }
        }
        match self.in_words(steps, bits, meter)? {
            Some(estimate) => Ok(estimate),
            None => self.in_long_integers(steps, bits, meter),
        }
    }

    fn in_long_integers(&self, steps: u64, bits: usize, meter: &Meter) -> Result<Estimate> {
        let (numer, denom) = self.discount.magnitudes();
        let error = HorizonError::of(steps, &self.discount);
        // The error of extrapolating grows with the square of the steps.
        let spare_bits = 2 * steps.bit_len() + 6;
        let shortcut = Shortcut { step_error: HorizonError::OF_A_STEP, spare_bits, leaps: None };
        let shortcut = self.is_contracting_chain().then_some(shortcut);
        let spare_bits = shortcut.as_ref().map_or(error.bits, |shortcut| shortcut.spare_bits);
        let unit_bits = bits.saturating_add(spare_bits).saturating_add(2);
        let step_work =
            self.step_work(unit_bits, longest_bits(&self.rows.totals) + denom.bit_len());
        let sure_steps = if shortcut.is_some() { 1 } else { size_of_count(steps) };
        meter.expect(
            step_work * sure_steps,
            integer_bytes(8 * self.is_goal.len(), unit_bits.saturating_mul(2)),
        )?;
        let unit = UBig::ONE << unit_bits;
        let rewards = self.rewards_in(&unit);
        let divisors: Vec<IBig> =
            self.rows.totals.iter().map(|total| (total * &denom).into()).collect();
        let discounted = |row: usize, sum: IBig| (sum * &numer).div_euclid(&divisors[row]);
        let step = |later: &[IBig], values: &mut [IBig]| {
            values.swap_with_slice(&mut self.step(later, &unit, &rewards, discounted));
        };
        let error = UBig::ONE << error.bits;
        let induction = Induction { steps, step_work, unit_bits, error, shortcut };
        induction.run(self.at_the_end(&unit), step, meter)
    }

    fn at_the_end(&self, unit: &UBig) -> Vec<IBig> {
        self.is_goal
            .iter()
            .map(|&is_goal| if is_goal { unit.clone().into() } else { IBig::ZERO })
            .collect()
    }

    /// The reward for each code, multiplied by `unit` and rounded down.
    fn rewards_in(&self, unit: &UBig) -> Vec<IBig> {
        self.earnings.values.iter().map(|reward| reward.floor_times(unit)).collect()
    }

    /// The rows among which a state chooses, and whether it takes the greatest. A stopped state has none.
    #[inline]
    fn choice(&self, state: usize) -> (Range<usize>, bool) {
        match &self.players {
            None => (state..state + 1, true),
            Some((_, goal)) if goal.is_stopped[state] => (0..0, true),
            Some((decisions, goal)) => (decisions.options(state), goal.maximizes[state]),
        }
    }

    /// Computes the values one step before the `later` values. The function `discounted` turns a row's weighted sum of
    /// the `later` values into its present value.
    fn step(
        &self,
        later: &[IBig],
        unit: &UBig,
        rewards: &[IBig],
        discounted: impl Fn(usize, IBig) -> IBig,
    ) -> Vec<IBig> {
        let worth = |row: usize| {
            let sum = self.rows.weights.row(row).map(|(to, weight)| &later[to] * weight).sum();
            discounted(row, sum) + &rewards[self.earnings.code(row)]
        };
        let value = |state: usize| match self.choice(state) {
            _ if self.is_goal[state] => unit.clone().into(),
            (rows, true) => rows.map(worth).max().unwrap_or(IBig::ZERO),
            (rows, false) => rows.map(worth).min().unwrap_or(IBig::ZERO),
        };
        (0..later.len()).map(value).collect()
    }

    fn step_work(&self, bits: usize, factor_bits: usize) -> Work {
        let terms =
            self.rows.weights.entries() + 3 * self.rows.states() + self.earnings.values.len();
        let is_inline = bits.saturating_add(factor_bits) < u128::BITS as usize;
        Work::product(bits, factor_bits) * terms / if is_inline { 4 } else { 1 }
    }
}
