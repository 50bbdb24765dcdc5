//! A chain with a start state, and the transient parts on which questions about it are answered.

use std::sync::{Arc, OnceLock};

use super::components::recurrent;
use super::start::Start;
use super::transient_part::TransientPart;
use super::transitions::Transitions;
use crate::budget::{Meter, Work, size_of_count};
use crate::error::Result;
use crate::graph::marked;

#[derive(Debug)]
pub(crate) struct Process {
    pub transitions: Arc<Transitions>,
    pub start: Start,
    until_absorbed: OnceLock<Arc<TransientPart>>,
    until_recurrent: OnceLock<TransientPart>,
    from_each: OnceLock<Arc<TransientPart>>,
}

impl Process {
    pub fn new(transitions: Arc<Transitions>, start: Start) -> Self {
        Self {
            transitions,
            start,
            until_absorbed: OnceLock::new(),
            until_recurrent: OnceLock::new(),
            from_each: OnceLock::new(),
        }
    }

    /// The transient part from the start to absorption: the reachable states that can lead to an absorbing state.
    pub fn until_absorbed(&self) -> &Arc<TransientPart> {
        self.until_absorbed.get_or_init(|| Arc::new(self.until(&self.transitions.absorbing)))
    }

    /// Whether the chain is absorbed with probability 1.
    pub fn surely_ends(&self) -> bool {
        self.until_absorbed().traps.is_empty()
    }

    /// The transient part from several roots to absorption. Each root that is not absorbing gets a row.
    pub fn until_absorbed_from(&self, roots: &[usize]) -> Arc<TransientPart> {
        if roots.iter().all(|&root| Some(root) == self.start.state()) {
            return Arc::clone(self.until_absorbed());
        }
        Arc::new(self.between(roots, &self.transitions.absorbing))
    }

    /// The transient part to absorption in which every state is a root.
    pub fn until_absorbed_from_each(&self) -> &Arc<TransientPart> {
        self.from_each.get_or_init(|| self.each_until(&self.transitions.absorbing).into())
    }

    /// The transient part from every state to the states that are marked in `is_target`.
    pub fn each_until(&self, is_target: &[bool]) -> TransientPart {
        let every_state: Vec<usize> = (0..self.transitions.states()).collect();
        self.between(&every_state, is_target)
    }

    /// The part that holds all reachable transient states. These are the states that can lead to absorption,
    /// and the traps that lead to a closed class without being in one.
    pub fn until_recurrent(&self) -> &TransientPart {
        if self.surely_ends() {
            return self.until_absorbed();
        }
        let build = || self.until(&recurrent(self.transitions.graph()));
        self.until_recurrent.get_or_init(build)
    }

    /// The part that holds all transient states, including those that cannot be reached from the start.
    pub fn all_transient(&self) -> TransientPart {
        self.each_until(&recurrent(self.transitions.graph()))
    }

    /// The transient part from the start to the first visit to a state that is marked in `is_target`.
    pub fn until_visit_to(&self, is_target: &[bool], meter: &Meter) -> Result<TransientPart> {
        meter
            .charge(Work::CALL * self.transitions.weights.entries() / 2, self.transitions.bytes)?;
        let part = self.until(is_target);
        meter.reserve(part.bytes())?;
        Ok(part)
    }

    fn until(&self, is_target: &[bool]) -> TransientPart {
        TransientPart::from_start(&self.transitions, &self.start, is_target)
    }

    fn between(&self, roots: &[usize], target: &[bool]) -> TransientPart {
        TransientPart::new(&self.transitions, roots, target)
    }

    /// The reachable states that are not absorbing, in order.
    pub fn open_states(&self) -> Vec<usize> {
        let reached = self.transitions.graph().reachable_from(self.start.states());
        marked(&reached).filter(|&state| !self.transitions.absorbing[state]).collect()
    }

    /// The states that the chain can be in after exactly `steps` steps, in increasing order.
    pub fn states_after(&self, steps: u64, meter: &Meter) -> Result<Vec<usize>> {
        let graph = self.transitions.graph();
        let step = Work::CALL + Work::words(graph.nodes() + self.transitions.weights.entries());
        meter.expect(step * size_of_count(steps), 0)?;
        let mut states = Vec::from_iter(self.start.states());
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
