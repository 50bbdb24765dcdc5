//! The closed classes that a chain can enter.

use std::sync::Arc;

use super::components::closed_classes;
use super::process::Process;
use crate::budget::Meter;
use crate::error::Result;

pub(crate) struct Recurrence<'a> {
    pub process: &'a Process,
    /// The states of each class, in order.
    pub classes: Vec<Vec<usize>>,
    pub class_of: Vec<Option<usize>>,
}

impl<'a> Recurrence<'a> {
    pub fn of(process: &'a Process) -> Self {
        let graph = process.transitions.graph();
        let reached = graph.reachable_from([process.start]);
        let mut classes = closed_classes(graph);
        classes.retain(|class| reached[class[0]]);
        let mut class_of = vec![None; graph.nodes()];
        for (number, class) in classes.iter().enumerate() {
            for &state in class {
                class_of[state] = Some(number);
            }
        }
        Self { process, classes, class_of }
    }

    /// The states of all classes, in order.
    pub fn states(&self) -> Vec<usize> {
        (0..self.class_of.len()).filter(|&state| self.class_of[state].is_some()).collect()
    }

    pub fn borders_a_class(&self, state: usize) -> bool {
        self.process.transitions.graph().targets(state).any(|to| self.class_of[to].is_some())
    }

    /// The way from a class's first state back to it. The piece sets out from a copy, which is the last state.
    pub fn excursion(&self, class: &[usize], meter: &Meter) -> Result<Process> {
        let mut is_end = vec![false; class.len()];
        is_end[0] = true;
        let (until_return, start) = self
            .process
            .transitions
            .closed_part(class, meter)?
            .with_ends(&is_end, &is_end, 0, meter)?;
        Ok(Process::new(Arc::new(until_return), start))
    }
}
