//! The closed classes that a chain can enter.

use std::sync::Arc;

use super::components::closed_classes;
use super::process::Process;
use super::start::Start;
use super::transitions::Transitions;
use crate::budget::Meter;
use crate::error::Result;
use crate::graph::marked;

/// Disjoint sets of states that no transition leaves.
pub(crate) struct ClosedSets {
    pub count: usize,
    /// For each state, the index of the set that contains it, if any does.
    numbers: Vec<Option<u32>>,
}

impl ClosedSets {
    fn new<Set: IntoIterator<Item = usize>>(
        states: usize,
        sets: impl Iterator<Item = Set>,
    ) -> Self {
        let mut numbers = vec![None; states];
        let mut count = 0;
        for set in sets {
            set.into_iter().for_each(|state| numbers[state] = Some(count));
            count += 1;
        }
        Self { count: count as usize, numbers }
    }

    /// Makes a set of each single absorbing state, in order of state.
    pub fn absorbing(chain: &Transitions) -> Self {
        Self::new(chain.states(), marked(&chain.absorbing).map(|state| [state]))
    }

    pub fn set_of(&self, state: usize) -> Option<usize> {
        self.numbers[state].map(|number| number as usize)
    }

    /// Whether some transition leads from a state into one of the sets.
    pub fn is_bordered_by(&self, chain: &Transitions, state: usize) -> bool {
        chain.graph().targets(state).any(|to| self.numbers[to].is_some())
    }
}

pub(crate) struct Recurrence<'a> {
    pub process: &'a Process,
    /// The states of each class, in order. The classes are in order of their first states.
    pub classes: Vec<Vec<usize>>,
    pub sets: ClosedSets,
}

impl<'a> Recurrence<'a> {
    pub fn of(process: &'a Process) -> Self {
        let graph = process.transitions.graph();
        let reached = graph.reachable_from(process.start.states());
        let mut classes = closed_classes(graph);
        classes.retain(|class| reached[class[0]]);
        let sets =
            ClosedSets::new(graph.nodes(), classes.iter().map(|class| class.iter().copied()));
        Self { process, classes, sets }
    }

    /// The states of all classes, in order.
    pub fn states(&self) -> Vec<usize> {
        let states = 0..self.process.transitions.states();
        states.filter(|&state| self.sets.set_of(state).is_some()).collect()
    }
}

/// The excursion from the first state of a closed `class` until the first return to that state. The first state
/// is made absorbing, and the process starts from a copy of it, which is added as the last state.
pub(crate) fn excursion(chain: &Transitions, class: &[usize], meter: &Meter) -> Result<Process> {
    let mut is_end = vec![false; class.len()];
    is_end[0] = true;
    let (until_return, start) =
        chain.closed_part(class, meter)?.with_ends(&is_end, &is_end, &Start::at(0), meter)?;
    Ok(Process::new(Arc::new(until_return), start))
}
