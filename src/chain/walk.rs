//! The part of a chain that lies between a start and a target, and what is remembered about it.

use std::collections::VecDeque;
use std::sync::Mutex;

use dashu_int::{IBig, UBig};
use num_traits::{One, Zero};

use super::Transitions;
use crate::error::Result;
use crate::exact::{Primes, Series, Sparse, StepPlan, Stepper, System};
use crate::graph::marked;
use crate::number::{Fraction, log2};
use crate::threads::{Memo, lock};
use crate::work::Meter;

/// The states that can be reached and can yet finish, renumbered as rows. The column past the last
/// row stands for having finished. Weight that leads to any other state is left out, so the
/// matrix of a solve is never singular.
#[derive(Debug, Default)]
pub(crate) struct Walk {
    /// The chain's number for each row, in increasing order.
    pub states: Vec<usize>,
    pub start: usize,
    /// The reachable states that cannot finish.
    pub lost: Vec<usize>,
    weights: Sparse,
    pub totals: Vec<UBig>,
    binomial_moments: Mutex<Vec<Fraction>>,
    plan: Memo<StepPlan>,
    series: Memo<Series>,
}

impl Walk {
    /// Starts from the first of `roots`. A root that cannot finish gets an empty row.
    pub fn new(chain: &Transitions, roots: &[usize], target: impl Fn(usize) -> bool) -> Self {
        let graph = chain.weights.graph();
        let reached = graph.reach(roots.iter().copied(), &target);
        let hopeful = graph.leading_to((0..chain.len()).filter(|&state| target(state)));
        let mut kept: Vec<bool> = (0..chain.len())
            .map(|state| reached[state] && hopeful[state] && !target(state))
            .collect();
        roots.iter().for_each(|&root| kept[root] = !target(root));
        let states: Vec<usize> = marked(&kept).collect();
        let mut row_of = vec![states.len(); chain.len()];
        states.iter().enumerate().for_each(|(row, &state)| row_of[state] = row);

        let mut weights = Sparse::with_capacity(states.len(), chain.weights.weights().len());
        for &state in &states {
            let onward = chain
                .weights
                .row(state)
                .filter(|&(to, _)| hopeful[to] && kept[to])
                .map(|(to, weight)| (row_of[to], weight.clone()));
            let finishing = chain
                .weights
                .row(state)
                .filter(|&(to, _)| target(to))
                .map(|(_, weight)| weight.clone())
                .reduce(|a, b| a + b);
            weights.push_sorted(onward.chain(finishing.map(|weight| (states.len(), weight))));
        }
        let totals = states.iter().map(|&state| chain.totals[state].clone()).collect();
        let lost = marked(&reached).filter(|&state| !hopeful[state]).collect();
        Self { start: row_of[roots[0]], states, lost, weights, totals, ..Self::default() }
    }

    /// The same walk after `steps` steps of waiting.
    pub fn delayed(&self, steps: usize) -> Self {
        let mut weights = Sparse::default();
        (1..=steps).for_each(|next| {
            weights.push_sorted([(if next < steps { next } else { steps + self.start }, UBig::ONE)])
        });
        (0..self.rows()).for_each(|row| {
            weights
                .push_sorted(self.weights.row(row).map(|(to, weight)| (steps + to, weight.clone())))
        });
        let totals =
            std::iter::repeat_n(UBig::ONE, steps).chain(self.totals.iter().cloned()).collect();
        Self {
            start: if steps > 0 { 0 } else { self.start },
            lost: self.lost.clone(),
            weights,
            totals,
            ..Self::default()
        }
    }

    pub fn rows(&self) -> usize {
        self.totals.len()
    }

    /// The work of making this walk, including its memory.
    pub fn work(&self) -> f64 {
        self.weights.weights().len() as f64 * 400.0
    }

    pub fn same_as(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.start == other.start
                && self.totals == other.totals
                && self.weights == other.weights)
    }

    pub fn system(&self) -> System<'_> {
        System::new(&self.weights, &self.totals)
    }

    /// The fewest steps that finish.
    pub fn shortest(&self) -> Option<u64> {
        let (mut steps, mut pending) = (vec![None; self.rows() + 1], VecDeque::from([self.start]));
        steps[self.start] = Some(0);
        while let Some(row) = pending.pop_front().filter(|&row| row < self.rows()) {
            for next in self.weights.graph().targets(row) {
                if steps[next].is_none() {
                    steps[next] = steps[row].map(|steps| steps + 1);
                    pending.push_back(next);
                }
            }
        }
        steps[self.rows()]
    }

    /// Whether there is a last step on which it can finish.
    pub fn is_bounded(&self) -> bool {
        let among_rows = self.weights.select(&(0..self.rows()).collect::<Vec<usize>>());
        let mut passed = vec![false; self.rows()];
        among_rows.graph().forward_order().into_iter().all(|row| {
            passed[row] = true;
            among_rows.graph().targets(row).all(|next| !passed[next])
        })
    }

    fn finishing_weights(&self) -> Vec<IBig> {
        let weight = |row: usize| {
            self.weights
                .row(row)
                .filter(|&(to, _)| to == self.rows())
                .map(|(_, weight)| weight.as_ibig())
                .sum()
        };
        (0..self.rows()).map(weight).collect()
    }

    /// The chance of ever finishing from each of `rows`.
    pub fn chances(&self, rows: &[usize], meter: &Meter) -> Result<Vec<Fraction>> {
        if self.lost.is_empty() {
            Ok(vec![Fraction::one(); rows.len()])
        } else {
            self.system().solve(&self.finishing_weights(), rows, meter)
        }
    }

    /// For `m` from 0 to `order`, the mean of `C(T + m - 1, m)`, counted as 0 if the walk never
    /// finishes. With `N` the fundamental matrix and `r` the chance of finishing at once, that is
    /// the start's entry of `N^(m + 1) r`.
    pub fn binomial_moments(&self, order: usize, meter: &Meter) -> Result<Vec<Fraction>> {
        if let Some(moments) = lock(&self.binomial_moments).get(..=order) {
            return Ok(moments.to_vec());
        }
        let solve = |b: &[IBig], stages: usize| {
            self.system()
                .solve_repeatedly(b, stages, &[self.start], meter)
                .map(|stages| stages.concat())
        };
        let mut moments = vec![Fraction::one()];
        if !self.lost.is_empty() {
            moments = solve(&self.finishing_weights(), order + 1)?;
        } else if self.start < self.rows() && order > 0 {
            // Here `N r` is all ones, which saves a stage.
            moments.extend(solve(
                &self.totals.iter().cloned().map(IBig::from).collect::<Vec<IBig>>(),
                order,
            )?);
        }
        moments.resize(order + 1, Fraction::zero());
        lock(&self.binomial_moments).clone_from(&moments);
        Ok(moments)
    }

    /// Steps the chance of having finished, from every row at once.
    pub fn plan(&self, meter: &Meter) -> Result<&StepPlan> {
        self.plan.get_or(|| StepPlan::new(&self.weights, &self.totals, false, meter))
    }

    /// The work of `steps` exact steps.
    pub fn stepping_work(&self, steps: u64, meter: &Meter) -> Result<f64> {
        self.plan(meter).map(|plan| plan.exact_work(steps))
    }

    /// Calls `visit` for each step from 0 to `last`, with the chance of finishing on that step,
    /// the chance of having finished, and the power of the base that both are over.
    pub fn step_exactly(
        &self,
        last: u64,
        meter: &Meter,
        mut visit: impl FnMut(u64, UBig, &UBig, &UBig),
    ) -> Result<()> {
        let plan = self.plan(meter)?;
        meter.plan(plan.exact_work(last))?;
        let (mut stepper, mut before) = (Stepper::new(plan, None, None), UBig::ZERO);
        for step in 0..=last {
            if step > 0 {
                meter.spend(plan.work(step as f64 * log2(&plan.base)))?;
                stepper.step();
            }
            let finished = stepper.count(self.start);
            visit(step, &finished - before * &plan.base, &finished, stepper.unit());
            before = finished;
        }
        Ok(())
    }

    pub fn series_work(&self, meter: &Meter) -> Result<f64> {
        Ok(self.stepping_work(2 * self.rows() as u64 + 1, meter)?
            + Series::fit_work(self.rows() + 1, &self.plan(meter)?.base))
    }

    /// The chance of finishing on each step.
    pub fn series(&self, meter: &Meter) -> Result<&Series> {
        self.series.get_or(|| {
            meter.plan(self.series_work(meter)?)?;
            let mut terms = Vec::new();
            self.step_exactly(2 * self.rows() as u64 + 1, meter, |_, now, _, _| {
                terms.push(IBig::from(now))
            })?;
            Series::fit(terms, self.plan(meter)?.base.clone(), &mut Primes::large(), meter)
        })
    }
}
