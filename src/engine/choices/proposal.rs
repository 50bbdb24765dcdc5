//! Value iteration in floating point, which proposes a policy. The correctness of the result does not depend on it.

use super::arena::{Aim, Arena};
use crate::budget::Work;
use crate::error::Result;
use crate::graph::Components;
use crate::proof::Scaled;

/// The most sweeps for one component. A component that converges more slowly is left to policy iteration.
const MOST_SWEEPS: usize = 200;
const TOLERANCE: f64 = 1e-12;

pub(super) fn ranks(arena: &Arena) -> Result<Vec<usize>> {
    let mut iteration = Iteration::new(arena);
    let mut states = Vec::new();
    for nodes in Components::of(&arena.graph).members() {
        states.clear();
        states.extend(nodes.iter().map(|&node| node as usize).filter(|&node| {
            arena.can_arrive.get(node) == Some(&true) && !arena.goal.is_target[node]
        }));
        let steps: usize = nodes.iter().map(|&node| arena.graph.edges(node as usize).len()).sum();
        for _ in 0..MOST_SWEEPS {
            arena.meter.spend(Work::words(steps) * 3)?;
            if !iteration.sweep(&states) || nodes.len() == 1 {
                break;
            }
        }
    }
    Ok(iteration.ranks)
}

struct Iteration<'a> {
    arena: &'a Arena<'a>,
    /// The probability of each transition of each option.
    chances: Vec<f64>,
    /// The expected time of each option, or 0 unless the aim is to be fastest.
    times: Vec<f64>,
    /// Where options are drawn, the probability of each of a state's options in one draw.
    draw_chances: Vec<f64>,
    /// The current estimate of each state's value.
    values: Vec<f64>,
    /// The score of each option. A lower score is better for the player who chooses.
    scores: Vec<f64>,
    ranks: Vec<usize>,
}

impl<'a> Iteration<'a> {
    fn new(arena: &'a Arena<'a>) -> Self {
        let rows = &arena.decisions.rows;
        let options = 0..rows.states();
        let is_timed = arena.goal.aim == Aim::Fastest;
        let share =
            |weight, option: usize| Scaled::of(weight).over(Scaled::of(&rows.totals[option]));
        let chances = options.clone().flat_map(|option| {
            rows.weights.row(option).map(move |(_, weight)| share(weight, option))
        });
        let draw_weights = arena.decisions.draws.as_ref().map_or(&[][..], |draws| &draws.weights);
        let draw_total = Scaled::of(&draw_weights.iter().sum());
        Self {
            arena,
            chances: chances.collect(),
            times: options
                .clone()
                .map(
                    |option| {
                        if is_timed { share(arena.decisions.time(option), option) } else { 0.0 }
                    },
                )
                .collect(),
            draw_chances: draw_weights
                .iter()
                .map(|weight| Scaled::of(weight).over(draw_total))
                .collect(),
            values: arena
                .goal
                .is_target
                .iter()
                .map(|&is_target| f64::from(is_target && !is_timed))
                .collect(),
            scores: vec![0.0; options.len()],
            ranks: options.collect(),
        }
    }

    /// Updates the value of each of `states` once. Returns whether any value changed by more than the tolerance.
    fn sweep(&mut self, states: &[usize]) -> bool {
        let mut has_moved = false;
        for &state in states {
            let value = self.best_value(state);
            has_moved |= (value - self.values[state]).abs() > TOLERANCE * value;
            self.values[state] = value;
        }
        has_moved
    }

    /// Ranks the state's options by the current values, and returns the state's value under that ranking.
    fn best_value(&mut self, state: usize) -> f64 {
        let graph = self.arena.decisions.rows.graph();
        let options = self.arena.options(state);
        let sign = if self.arena.wants_least(state) { 1.0 } else { -1.0 };
        for option in options.clone() {
            let steps = graph.targets(option).zip(&self.chances[graph.edges(option)]);
            let worth = self.times[option]
                + steps.map(|(next, chance)| chance * self.values[next]).sum::<f64>();
            self.scores[option] =
                if self.arena.is_allowed[option] { sign * worth } else { f64::INFINITY };
        }
        let ranks = &mut self.ranks[options.clone()];
        ranks.sort_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b]));
        let Some(draws) = self.arena.decisions.draws_in(state) else {
            return sign * self.scores[ranks[0]];
        };
        let mut no_better: f64 = 0.0;
        let mut score = 0.0;
        for &option in ranks.iter().rev() {
            let all_worse = no_better.powi(draws.count as i32);
            no_better += self.draw_chances[option - options.start];
            score += (no_better.powi(draws.count as i32) - all_worse) * self.scores[option];
        }
        sign * score
    }
}
