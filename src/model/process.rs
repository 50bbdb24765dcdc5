//! A chain with a start, and the transient parts that its questions are about.

use std::sync::{Arc, OnceLock};

use super::components::recurrent;
use super::transient_part::TransientPart;
use super::transitions::Transitions;
use crate::budget::{Meter, Work, size_of_count};
use crate::error::Result;
use crate::graph::marked;

#[derive(Debug)]
pub(crate) struct Process {
    pub transitions: Arc<Transitions>,
    pub start: usize,
    until_absorbed: OnceLock<Arc<TransientPart>>,
    until_recurrent: OnceLock<TransientPart>,
    from_each: OnceLock<Arc<TransientPart>>,
}

impl Process {
    pub fn new(transitions: Arc<Transitions>, start: usize) -> Self {
        Self {
            transitions,
            start,
            until_absorbed: OnceLock::new(),
            until_recurrent: OnceLock::new(),
            from_each: OnceLock::new(),
        }
    }

    /// The reachable states that can be absorbed.
    pub fn until_absorbed(&self) -> &Arc<TransientPart> {
        self.until_absorbed
            .get_or_init(|| Arc::new(self.between(&[self.start], &self.transitions.absorbing)))
    }

    /// The same from several roots, each of which gets a row.
    pub fn until_absorbed_from(&self, roots: &[usize]) -> Arc<TransientPart> {
        if roots.iter().all(|&root| root == self.start) {
            return Arc::clone(self.until_absorbed());
        }
        Arc::new(self.between(roots, &self.transitions.absorbing))
    }

    /// The same from every state.
    pub fn until_absorbed_from_each(&self) -> &Arc<TransientPart> {
        self.from_each.get_or_init(|| self.each_until(&self.transitions.absorbing).into())
    }

    /// The way from every state to those that are marked.
    pub fn each_until(&self, is_target: &[bool]) -> TransientPart {
        let every_state: Vec<usize> = (0..self.transitions.states()).collect();
        self.between(&every_state, is_target)
    }

    /// The reachable transient states: those that can be absorbed, and the traps that lead to a
    /// closed class and are not in one.
    pub fn until_recurrent(&self) -> &TransientPart {
        if self.until_absorbed().traps.is_empty() {
            return self.until_absorbed();
        }
        let build = || self.between(&[self.start], &recurrent(self.transitions.graph()));
        self.until_recurrent.get_or_init(build)
    }

    /// All transient states, reachable or not.
    pub fn all_transient(&self) -> TransientPart {
        self.each_until(&recurrent(self.transitions.graph()))
    }

    /// The states on the way from the start to the first visit to one that is marked.
    pub fn until_visit_to(&self, is_target: &[bool], meter: &Meter) -> Result<TransientPart> {
        meter
            .charge(Work::CALL * self.transitions.weights.entries() / 2, self.transitions.bytes)?;
        let part = self.between(&[self.start], is_target);
        meter.reserve(part.bytes())?;
        Ok(part)
    }

    fn between(&self, roots: &[usize], target: &[bool]) -> TransientPart {
        TransientPart::new(&self.transitions, roots, target)
    }

    /// The reachable states that are not absorbing, in order.
    pub fn open_states(&self) -> Vec<usize> {
        let reached = self.transitions.graph().reachable_from([self.start]);
        marked(&reached).filter(|&state| !self.transitions.absorbing[state]).collect()
    }

    /// The states that the piece can be in after so many steps, in order.
    pub fn states_after(&self, steps: u64, meter: &Meter) -> Result<Vec<usize>> {
        let graph = self.transitions.graph();
        let step = Work::CALL + Work::words(graph.nodes() + self.transitions.weights.entries());
        meter.expect(step * size_of_count(steps), 0)?;
        let mut states = vec![self.start];
        for _ in 0..steps {
            meter.spend(step)?;
            let mut is_next = vec![false; graph.nodes()];
            for next in states.iter().flat_map(|&state| graph.targets(state)) {
                is_next[next] = true;
            }
            let next: Vec<usize> = marked(&is_next).collect();
            if next == states {
                break;
            }
            states = next;
        }
        Ok(states)
    }
}
