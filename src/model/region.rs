//! The states that lie between some roots and a target. A region refers to the stored chain and does not copy it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::start::Start;
use super::transitions::Transitions;
use crate::graph::{Components, marked};

#[derive(Debug)]
pub(crate) struct Region {
    pub chain: Arc<Transitions>,
    /// The start, whose states are among the roots.
    pub start: Start,
    /// The states that are reachable from the roots, are not targets, and can still reach a target, grouped
    /// into strongly connected components.
    pub order: Components,
    /// Marks the states that are in `order`.
    pub is_inside: Vec<bool>,
    pub is_target: Vec<bool>,

    /// Marks the states whose steps take no time. The list is empty if every step takes time. Only the
    /// moments and the shortest path take such states into account.
    pub(super) is_free: Vec<bool>,
}

impl Region {
    /// Returns the region and its *traps*: the reachable states from which no target can be reached, in
    /// increasing order.
    pub(super) fn with_traps(
        chain: &Arc<Transitions>,
        start: Start,
        roots: &[usize],
        is_target: &[bool],
    ) -> (Self, Vec<usize>) {
        let graph = chain.graph();
        let mut order = Components::reached(graph, roots.iter().copied(), is_target);
        let mut leads_to_target = is_target.to_vec();
        let mut is_trap = vec![false; is_target.len()];
        order.retain(|members| {
            let states = members.iter().map(|&state| state as usize);
            let leads =
                states.clone().any(|state| graph.targets(state).any(|to| leads_to_target[to]));
            let marks = if leads { &mut leads_to_target } else { &mut is_trap };
            states.for_each(|state| marks[state] = true);
            leads
        });
        order.sort_large();
        let is_inside = leads_to_target
            .iter()
            .zip(is_target)
            .map(|(&leads, &is_target)| leads && !is_target)
            .collect();
        let region = Self {
            chain: Arc::clone(chain),
            start,
            order,
            is_target: is_target.to_vec(),
            is_inside,
            is_free: Vec::new(),
        };
        (region, marked(&is_trap).collect())
    }

    #[inline]
    pub fn contains(&self, state: usize) -> bool {
        self.is_inside[state]
    }

    #[inline]
    pub fn leads_to_target(&self, state: usize) -> bool {
        self.is_inside[state] || self.is_target[state]
    }

    #[inline]
    pub fn takes_time(&self, state: usize) -> bool {
        self.is_free.get(state) != Some(&true)
    }

    /// Marks the targets, and the states of the region that reach a target with probability 1.
    pub fn sure_states(&self) -> Vec<bool> {
        let graph = self.chain.graph();
        let mut is_sure: Vec<bool> =
            (0..graph.nodes()).map(|state| self.leads_to_target(state)).collect();
        for members in self.order.members() {
            let states = members.iter().map(|&state| state as usize);
            if states.clone().any(|state| graph.targets(state).any(|to| !is_sure[to])) {
                states.for_each(|state| is_sure[state] = false);
            }
        }
        is_sure
    }

    /// The fewest steps from the start to a target, by breadth-first search.
    pub fn shortest(&self) -> Option<u64> {
        let mut is_seen = vec![false; self.chain.states()];
        let mut pending = self.start.states().map(|state| (state, 0)).collect::<VecDeque<_>>();
        while let Some((state, distance)) = pending.pop_front() {
            if self.is_target[state] {
                return Some(distance);
            }
            if std::mem::replace(&mut is_seen[state], true) {
                continue;
            }
            for next in self.chain.graph().targets(state) {
                match self.takes_time(state) {
                    _ if is_seen[next] || !self.leads_to_target(next) => {}
                    true => pending.push_back((next, distance + 1)),
                    false => pending.push_front((next, distance)),
                }
            }
        }
        None
    }

    /// Whether the number of steps to a target is bounded, which is so if the region has no cycle.
    pub fn is_bounded(&self) -> bool {
        let has_loop = |&state: &u32| self.chain.weights.diagonal(state as usize).is_some();
        self.order.are_single() && !self.order.nodes.iter().any(has_loop)
    }
}
