//! Questions about each state: visits, hitting chances, absorption, means and rewards.

use std::fmt::Debug;

use dashu_int::{IBig, UBig};
use num_traits::{One, Zero};

use super::{Chain, Walk};
use crate::error::{Error, Result};
use crate::exact::{StepPlan, Stepper, System};
use crate::graph::marked;
use crate::number::{Fraction, lcm, log2};
use crate::work::{Meter, RAISE};

impl<S: Clone + PartialEq + Debug> Chain<S> {
    /// For each absorbing state, the chance of ending there. It costs as much as [`visits`](Self::visits).
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn absorption(&self) -> Result<Vec<(S, Fraction)>> {
        self.absorption_with(&self.budget.meter("the absorption chances", RAISE))
    }

    pub(crate) fn absorption_with(&self, meter: &Meter) -> Result<Vec<(S, Fraction)>> {
        let absorbing = &self.transitions.absorbing;
        let mut flows = vec![Vec::new(); self.states.len()];
        flows[self.start].push(Fraction::one());
        let feeds =
            |state: usize| self.transitions.weights.graph().targets(state).any(|to| absorbing[to]);
        for (state, visits) in self.finite_visits(feeds, meter)? {
            self.transitions
                .chances(state)
                .filter(|&(to, _)| absorbing[to])
                .for_each(|(to, chance)| flows[to].push(chance * &visits));
        }
        Ok(marked(absorbing)
            .map(|state| (self.states[state].clone(), flows[state].iter().sum()))
            .collect())
    }

    /// For each reachable state that is not absorbing, the expected number of steps begun there:
    /// the start's row of the fundamental matrix. It is `None`, for infinite, inside a closed loop.
    ///
    /// # Errors
    /// Only those of the budget. It costs one sparse solve and a fraction for each state.
    pub fn visits(&self) -> Result<Vec<(S, Option<Fraction>)>> {
        Ok(self.for_each_open(
            self.finite_visits(|_| true, &self.budget.meter("the expected visits", RAISE))?,
        ))
    }

    /// For each reachable state that is not absorbing, the expected steps to absorption from there.
    /// It is `None`, for infinite, wherever a trap can be reached.
    ///
    /// # Errors
    /// Only those of the budget. It costs one sparse solve and a fraction for each state.
    pub fn means(&self) -> Result<Vec<(S, Option<Fraction>)>> {
        let risky = self.transitions.weights.graph().leading_to(self.walk(&[self.start]).lost);
        let sure: Vec<usize> =
            self.open_states().into_iter().filter(|&state| !risky[state]).collect();
        let (weights, totals) = self.transitions.among(&sure);
        let (steps, all): (Vec<IBig>, Vec<usize>) =
            totals.iter().cloned().map(IBig::from).zip(0..).unzip();
        let means = System::new(&weights, &totals).solve(
            &steps,
            &all,
            &self.budget.meter("the mean from every state", RAISE),
        )?;
        Ok(self.for_each_open(sure.into_iter().zip(means).collect()))
    }

    /// The chance that the piece is ever in `state`, at the start or later. It costs one sparse solve.
    ///
    /// # Errors
    /// [`Error::UnknownState`].
    pub fn reach_chance(&self, state: &S) -> Result<Fraction> {
        hitting_chance(
            &self.transitions,
            self.start,
            self.index(state)?,
            &self.budget.meter("the chance of reaching a state", RAISE),
        )
    }

    /// [`reach_chance`](Self::reach_chance) for each reachable state that is not absorbing, at one solve each.
    ///
    /// # Errors
    /// Only those of the budget.
    pub fn reach_chances(&self) -> Result<Vec<(S, Fraction)>> {
        let meter = self.budget.meter(
            "the chance of reaching every state",
            "ask for one state, or raise the work limit",
        );
        let (open, transitions, start) = (self.open_states(), &*self.transitions, self.start);
        let chances =
            meter.map_alike(&open, |&state| hitting_chance(transitions, start, state, &meter))?;
        Ok(self.named(open).into_iter().zip(chances).collect())
    }

    /// The expected sum of `reward(state)` over every step begun before absorption.
    /// It costs one sparse solve.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`] if a trap can be reached.
    pub fn total_reward(&self, mut reward: impl FnMut(&S) -> Fraction) -> Result<Fraction> {
        self.reward_with(Some(&mut reward), &self.budget.meter("the total reward", RAISE))
    }

    /// With no `reward`, each step earns 1.
    pub(crate) fn reward_with(
        &self,
        mut reward: Option<&mut dyn FnMut(&S) -> Fraction>,
        meter: &Meter,
    ) -> Result<Fraction> {
        meter.spend(self.transitions.weights.weights().len() as f64 * 60.0)?;
        let walk = self.walk(&[self.start]);
        if !walk.lost.is_empty() {
            return Err(Error::MayNeverEnd { traps: self.names(&walk.lost) });
        } else if walk.rows() == 0 {
            return Ok(Fraction::zero());
        }
        let rewards: Vec<(IBig, UBig)> = walk
            .states
            .iter()
            .map(|&state| {
                reward
                    .as_mut()
                    .map_or((IBig::ONE, UBig::ONE), |reward| reward(&self.states[state]).parts())
            })
            .collect();
        let common = rewards.iter().fold(UBig::ONE, |common, (_, denom)| lcm(&common, denom));
        let b: Vec<IBig> = rewards
            .into_iter()
            .zip(&walk.totals)
            .map(|((numer, denom), total)| numer * (&common / denom) * total)
            .collect();
        Ok(walk.system().solve(&b, &[walk.start], meter)?.swap_remove(0)
            * Fraction::coprime(1, common))
    }

    /// Each state that the piece can be in after `steps` steps, with its chance.
    ///
    /// # Errors
    /// Only those of the budget. The cost grows with the square of `steps`.
    pub fn after(&self, steps: u64) -> Result<Vec<(S, Fraction)>> {
        let meter = self
            .budget
            .meter("the piece's position", "ask for an earlier step, or raise the work limit");
        let plan =
            StepPlan::new(&self.transitions.weights, &self.transitions.totals, true, &meter)?;
        meter.plan(plan.exact_work(steps))?;
        let mut stepper = Stepper::new(&plan, Some(self.start), None);
        for step in 0..steps {
            meter.spend(plan.work(step as f64 * log2(&plan.base)))?;
            stepper.step();
        }
        let counts = self
            .states
            .iter()
            .enumerate()
            .map(|(row, state)| (state, stepper.count(row)))
            .filter(|(_, count)| !count.is_zero());
        Ok(counts
            .map(|(state, count)| {
                (state.clone(), Fraction::over_power(count, &plan.base, stepper.unit()))
            })
            .collect())
    }

    /// The reachable states that are not absorbing.
    fn open_states(&self) -> Vec<usize> {
        marked(&self.reached_marks()).filter(|&state| !self.transitions.absorbing[state]).collect()
    }

    /// Every open state with its value, where `values`, which is in order of state, has one.
    fn for_each_open(&self, values: Vec<(usize, Fraction)>) -> Vec<(S, Option<Fraction>)> {
        let mut values = values.into_iter().peekable();
        let entry = |state: usize| {
            (
                self.states[state].clone(),
                values.next_if(|value| value.0 == state).map(|value| value.1),
            )
        };
        self.open_states().into_iter().map(entry).collect()
    }

    /// The expected visits to each `wanted` state that is reachable and in no closed loop.
    fn finite_visits(
        &self,
        wanted: impl Fn(usize) -> bool,
        meter: &Meter,
    ) -> Result<Vec<(usize, Fraction)>> {
        let recurrent = self.transitions.weights.graph().recurrent();
        let transient: Vec<usize> =
            marked(&self.reached_marks()).filter(|&state| !recurrent[state]).collect();
        let (weights, totals) = self.transitions.among(&transient);
        let entering: Vec<IBig> =
            transient.iter().map(|&state| IBig::from(state == self.start)).collect();
        let rows: Vec<usize> = (0..transient.len()).filter(|&row| wanted(transient[row])).collect();
        // The transposed system gives visits over the row's denominator.
        let scaled = System::new(&weights.transposed(), &totals).solve(&entering, &rows, meter)?;
        Ok(rows
            .into_iter()
            .zip(scaled)
            .map(|(row, visits)| {
                (transient[row], visits * Fraction::coprime(totals[row].clone(), UBig::ONE))
            })
            .collect())
    }
}

fn hitting_chance(
    transitions: &super::Transitions,
    start: usize,
    state: usize,
    meter: &Meter,
) -> Result<Fraction> {
    meter.spend(transitions.weights.weights().len() as f64 * 30.0)?;
    Ok(Walk::new(transitions, &[start], |target| target == state)
        .binomial_moments(0, meter)?
        .swap_remove(0))
}
