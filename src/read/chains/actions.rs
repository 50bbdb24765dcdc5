//! A table of transitions with a column of actions (a Markov decision process), and the chain of its optimal policy.

use dashu_int::UBig;

use super::row_sums;
use super::steps::Steps;
use crate::budget::Budget;
use crate::chain::{Aim, BestPlay, Choices, Goal};
use crate::error::{Error, Result};
use crate::graph::marked;
use crate::model::Start;
use crate::model::{Decisions, DecisionsBuilder};
use crate::number::excerpt;
use crate::read::text::unreadable;

pub struct Actions {
    states: Vec<String>,
    /// The name of the action of each option in `decisions`. An option is one action in one state.
    names: Vec<String>,
    decisions: Decisions,
}

impl Actions {
    /// Builds the decision process. The probabilities of each action in each state are checked as a row of their own.
    /// Those rows are numbered after the states.
    pub fn of(states: &[String], steps: &mut Steps) -> Result<Self> {
        let options = steps.give_options_rows(states.len())?;
        let name = |row: usize| match row.checked_sub(states.len()) {
            Some(option) => format!("{} under {}", states[options[option].0], options[option].1),
            None => states[row].clone(),
        };
        let rows = row_sums::transitions(states.len() + options.len(), &name, steps)?;
        let mut rows_of = vec![Vec::new(); states.len()];
        for (row, (state, _)) in (states.len()..).zip(&options) {
            if rows.absorbing[row] {
                return Err(unreadable!(
                    "every transition of `{}` has the probability 0",
                    excerpt(&name(row))
                ));
            }
            rows_of[*state].push(row);
        }
        let mut builder = DecisionsBuilder::new(0..states.len(), &steps.meter)?;
        let mut names = Vec::new();
        while let Some(state) = builder.next_state() {
            for &row in &rows_of[state] {
                builder.offer(
                    rows.weights.row(row).map(|(next, weight)| (next, UBig::clone(weight))),
                    rows.totals[row].clone(),
                )?;
                names.push(options[row - states.len()].1.clone());
            }
        }
        Ok(Self { states: states.to_vec(), names, decisions: builder.finish()?.1 })
    }

    /// Finds the optimal policy for the `aim`. If no target is marked, the targets are the states that cannot be left.
    pub fn best_play(
        self,
        aim: Aim,
        start: &Start,
        mut is_target: Vec<bool>,
        is_avoided: &[bool],
        budget: &Budget,
    ) -> Result<BestPlay<String, String>> {
        let Self { states, names, decisions } = self;
        if let Some(start) = start.state().filter(|&start| is_target[start] || is_avoided[start]) {
            return Err(unreadable!(
                "optimal play cannot start in `{}`, where it stops",
                excerpt(&states[start])
            ));
        }
        if !is_target.contains(&true) {
            let is_end = |state: usize| {
                decisions
                    .options(state)
                    .all(|option| decisions.rows.graph().targets(option).eq([state]))
            };
            is_target =
                (0..states.len()).map(|state| is_end(state) && !is_avoided[state]).collect();
            let ends: Vec<String> =
                marked(&is_target).map(|end| format!("{:?}", states[end])).collect();
            if aim == Aim::Likeliest && ends.len() > 1 {
                return Err(Error::SeveralEnds { ends });
            }
        }
        let is_stopped = is_target
            .iter()
            .zip(is_avoided)
            .map(|(&is_target, &is_avoided)| is_target || is_avoided)
            .collect();
        let goal = Goal { is_stopped, ..Goal::new(aim, is_target) };
        Choices::from_parts(states, names, decisions).with_budget(budget).best_play(&goal, start)
    }
}
