//! The open part of a decision process, with its end components collapsed, in the order in which it is solved.

use std::ops::Range;

use super::arena::{Arena, Search};
use crate::budget::Meter;
use crate::error::Result;
use crate::graph::{Components, Graph};

const NO_NODE: u32 = u32::MAX;

/// The open states that some roots lead to, as *nodes*. A node is one state, or one end component. Each node has
/// *moves*, which are the allowed options of its states, apart from those that stay in an end component.
pub(super) struct Quotient {
    /// The node of each state.
    nodes: Vec<u32>,
    /// One state of each node.
    pub states: Vec<u32>,
    /// An edge for each move, from its node to its option.
    pub moves: Graph,
    /// The nodes of each strongly connected component. A component leads only to earlier ones.
    pub components: Vec<Range<u32>>,
}

/// The maximal end components that earn nothing. In each, play can go on for ever, and can visit every state.
pub(super) struct EndComponents {
    /// The members of each end component.
    members: Components,
    /// Marks the options that stay in an end component.
    is_inner: Vec<bool>,
}

impl EndComponents {
    pub fn none(arena: &Arena) -> Self {
        Self { members: Components::default(), is_inner: vec![false; arena.is_allowed.len()] }
    }

    /// The process must have no draws.
    pub fn of(arena: &Arena, meter: &Meter) -> Result<Self> {
        let decisions = &*arena.decisions;
        let states = 0..decisions.states();
        // If the spoiler could keep play in an end component by itself, then its states would be lost.
        if !states.clone().any(|state| arena.is_open(state) && arena.goal.is_seeker(state)) {
            return Ok(Self::none(arena));
        }
        let is_inner = |option: usize| {
            arena.is_allowed[option]
                && arena.goal.is_free(option)
                && arena.is_open(decisions.owner(option))
        };
        let mut is_inner: Vec<bool> = (0..decisions.option_count()).map(is_inner).collect();
        let search = Search { decisions, meter };
        while is_inner.contains(&true) {
            let must_leave = |state: usize| !is_inner[decisions.options(state)].contains(&true);
            let must_leave: Vec<bool> = states.clone().map(must_leave).collect();
            let leaving = search.attractor(&must_leave, &is_inner, |_| true)?;
            if !leaving.states.contains(&false) {
                break;
            }
            is_inner.iter_mut().zip(leaving.options).for_each(|(inner, leaves)| *inner &= !leaves);

            meter.spend(decisions.pass() * 3)?;
            let members = Components::reached(
                &decisions.graph_of(&is_inner),
                states.clone(),
                &leaving.states,
            );
            let mut component_of = vec![0; decisions.states()];
            for (component, own) in (1_u32..).zip(members.members()) {
                own.iter().for_each(|&state| component_of[state as usize] = component);
            }
            let mut is_stable = true;
            for (option, is_inner) in
                is_inner.iter_mut().enumerate().filter(|(_, is_inner)| **is_inner)
            {
                let own = component_of[decisions.owner(option)];
                *is_inner = decisions.successors(option).all(|next| component_of[next] == own);
                is_stable &= *is_inner;
            }
            if is_stable {
                return Ok(Self { members, is_inner });
            }
        }
        Ok(Self::none(arena))
    }

    /// Whether the spoiler has no choice in any end component, so that all states of each have the same value.
    pub fn belong_to_seeker(&self, arena: &Arena) -> bool {
        let mut states = self.members.nodes.iter().map(|&state| state as usize);
        states.all(|state| arena.goal.is_seeker(state) || arena.allowed(state).count() == 1)
    }
}

impl Quotient {
    pub fn new(
        arena: &Arena,
        ends: &EndComponents,
        roots: &[usize],
        meter: &Meter,
    ) -> Result<Self> {
        let decisions = &*arena.decisions;
        meter.spend(decisions.pass() * 3)?;
        let is_settled: Vec<bool> =
            (0..decisions.states()).map(|state| !arena.is_open(state)).collect();
        let mut order = Components::reached(
            &decisions.graph_of(&arena.is_allowed),
            roots.iter().copied(),
            &is_settled,
        );
        order.sort_large();
        let end_components: Vec<&[u32]> = ends.members.members().collect();
        let mut end_component_of = vec![NO_NODE; decisions.states()];
        for (index, members) in (0..).zip(&end_components) {
            members.iter().for_each(|&state| end_component_of[state as usize] = index);
        }

        let mut quotient = Self {
            nodes: vec![NO_NODE; decisions.states()],
            states: Vec::with_capacity(order.nodes.len()),
            moves: Graph::with_capacity(order.nodes.len(), decisions.option_count()),
            components: Vec::with_capacity(order.count()),
        };
        for component in order.members() {
            let first = quotient.states.len() as u32;
            for state in component {
                if quotient.nodes[*state as usize] == NO_NODE {
                    let end_component =
                        end_components.get(end_component_of[*state as usize] as usize);
                    quotient.add_node(
                        arena,
                        ends,
                        end_component.copied().unwrap_or(std::slice::from_ref(state)),
                    );
                }
            }
            quotient.components.push(first..quotient.states.len() as u32);
        }
        Ok(quotient)
    }

    fn add_node(&mut self, arena: &Arena, ends: &EndComponents, members: &[u32]) {
        let mut chooser = members[0];
        for &state in members {
            self.nodes[state as usize] = self.states.len() as u32;
            for option in arena.allowed(state as usize).filter(|&option| !ends.is_inner[option]) {
                self.moves.push_edge(option);
                chooser = state;
            }
        }
        self.moves.end_node();
        self.states.push(chooser);
    }

    /// The node of a state, unless the state's value is known or no root leads to it.
    #[inline]
    pub fn node(&self, state: usize) -> Option<usize> {
        let node = self.nodes[state];
        (node != NO_NODE).then_some(node as usize)
    }
}
