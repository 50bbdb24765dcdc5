//! Counts the first states and the transitions of observed paths.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::spellings::States;
use super::steps::{Given, Steps};
use crate::chain::Shares;
use crate::error::Result;
use crate::number::Fraction;
use crate::read::text::{OnLine, unreadable};

#[derive(Default)]
pub struct Tally {
    states: States,
    first_states: BTreeMap<usize, u128>,
    /// The count of each transition, and the first line on which it was seen.
    transitions: IndexMap<[usize; 2], (u128, usize)>,
}

impl Tally {
    /// Counts a path this many `times`. Each of its states comes with its line.
    pub fn add<'a>(
        &mut self,
        path: impl IntoIterator<Item = (&'a str, usize)>,
        times: u64,
    ) -> Result<()> {
        if times == 0 {
            return Ok(());
        }
        let mut previous = None;
        for (name, line) in path {
            let state = self.states.number(name, line).on_line(line)?;
            let count = match previous.replace(state) {
                Some(from) => &mut self.transitions.entry([from, state]).or_insert((0, line)).0,
                None => self.first_states.entry(state).or_default(),
            };
            *count += u128::from(times);
        }
        Ok(())
    }

    /// Fills in the `steps`, and returns the states' names.
    pub fn finish(self, steps: &mut Steps) -> Result<Vec<String>> {
        if self.transitions.is_empty() {
            return Err(unreadable!(
                "found no step; write a path such as `a > b > c` on each line, or a table under `id,time,state`"
            ));
        }
        for ([from, to], (count, line)) in self.transitions {
            steps.push(from, to, &count.to_string(), line)?;
        }
        let names = self.states.finish(steps)?;
        let counts = self
            .first_states
            .iter()
            .map(|(&state, &count)| (names[state].clone(), Fraction::from(count)));
        steps.start = Some(match self.first_states.len() {
            1 => Given::State(names[0].clone()),
            _ => Given::Distribution(counts.collect(), Shares::Weights),
        });
        Ok(names)
    }
}
