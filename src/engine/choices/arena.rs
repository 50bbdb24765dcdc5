//! Graph analysis of a Markov decision process: which outcomes a player can bring about, whatever their probability.

use std::collections::VecDeque;
use std::ops::Range;

use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::{Graph, marked};
use crate::model::Decisions;
use crate::named::named;

/// The objective that a policy optimises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Aim {
    /// Minimise the expected number of steps to a target, among the policies that reach a target with probability 1.
    Fastest,
    /// Maximise the probability of reaching a target.
    Likeliest,
}

named!(Aim, "aim", "fastest or likeliest", Fastest "fastest", Likeliest "likeliest");

/// The objective of a decision process. Each list has one entry for each state.
pub(crate) struct Goal {
    pub aim: Aim,
    pub is_target: Vec<bool>,
    /// Marks the states where play stops: the targets, and any states that count as a failure when entered.
    pub is_stopped: Vec<bool>,
    /// Marks the states in which an opponent chooses, who minimises the probability of reaching a target.
    pub is_opponent: Vec<bool>,
}

impl Goal {
    /// The objective of a single player, with no opponent and no failure states.
    pub fn new(aim: Aim, is_target: Vec<bool>) -> Self {
        Self {
            aim,
            is_stopped: is_target.clone(),
            is_opponent: vec![false; is_target.len()],
            is_target,
        }
    }
}

/// A decision process and its objective, with the graphs for reachability analysis.
///
/// A policy is stored as a list of *ranks*. At the indices of each state's options, the list holds those same
/// options, with the best one first. The order of the others matters only where options are drawn at random.
pub(super) struct Arena<'a> {
    pub decisions: &'a Decisions,
    pub goal: &'a Goal,
    pub meter: &'a Meter,
    /// A bipartite graph with an edge from each state to its options, and from each option to its successor
    /// states. The states are numbered first, and the options after them.
    pub graph: Graph,
    reversed: Graph,
    /// Marks the states from which the objective can be met, including the targets.
    pub can_arrive: Vec<bool>,
    /// Marks the options that may be played. For `Aim::Fastest`, an option that risks never reaching a target
    /// is forbidden.
    pub is_allowed: Vec<bool>,
}

impl<'a> Arena<'a> {
    pub fn new(decisions: &'a Decisions, goal: &'a Goal, meter: &'a Meter) -> Result<Self> {
        /// `NODE_BYTES` and `EDGE_BYTES` estimate the memory of both graphs and of the floating-point value
        /// iteration.
        const NODE_BYTES: u64 = 50;
        const EDGE_BYTES: u64 = 16;
        let states = decisions.states();
        let options = decisions.rows.states();
        let edges = options + decisions.rows.weights.entries();
        meter.reserve(NODE_BYTES * (states + options) as u64 + EDGE_BYTES * edges as u64)?;
        let mut graph = Graph::with_capacity(states + options, edges);
        for state in 0..states {
            if !goal.is_stopped[state] {
                decisions.options(state).for_each(|option| graph.push_edge(states + option));
            }
            graph.end_node();
        }
        for option in 0..options {
            decisions.rows.graph().targets(option).for_each(|next| graph.push_edge(next));
            graph.end_node();
        }
        let mut arena = Self {
            decisions,
            goal,
            meter,
            reversed: graph.reversed(),
            graph,
            can_arrive: Vec::new(),
            is_allowed: vec![true; options],
        };
        loop {
            let attractor = arena.attractor(
                &goal.is_target,
                |_, option| arena.is_allowed[option],
                |_| false,
            )?;
            arena.can_arrive = attractor.states;
            if goal.aim == Aim::Likeliest || !arena.forbid_risks() {
                return Ok(arena);
            }
        }
    }

    /// Forbids each option that may lead to a state from which no policy reaches a target. Returns whether
    /// any option was newly forbidden.
    fn forbid_risks(&mut self) -> bool {
        let mut has_forbidden = false;
        for state in marked(&self.can_arrive) {
            for option in self.options(state) {
                if self.is_allowed[option]
                    && self
                        .decisions
                        .rows
                        .graph()
                        .targets(option)
                        .any(|next| !self.can_arrive[next])
                {
                    // Where options are drawn, the risky one may be the only one on offer, so all of the
                    // state's options are forbidden.
                    let forbidden =
                        if self.is_drawn(state) { self.options(state) } else { option..option + 1 };
                    self.is_allowed[forbidden].fill(false);
                    has_forbidden = true;
                }
            }
        }
        has_forbidden
    }

    /// The options of a state. The range is empty if play stops there.
    #[inline]
    pub fn options(&self, state: usize) -> Range<usize> {
        if self.goal.is_stopped[state] { 0..0 } else { self.decisions.options(state) }
    }

    pub fn is_drawn(&self, state: usize) -> bool {
        self.decisions.draws_in(state).is_some()
    }

    /// Whether the player who chooses in `state` prefers a lower value.
    pub fn wants_least(&self, state: usize) -> bool {
        self.goal.aim == Aim::Fastest || self.goal.is_opponent[state]
    }

    /// The work of visiting every transition once.
    pub fn pass(&self) -> Work {
        Work::words(self.graph.nodes() + self.decisions.rows.weights.entries()) * 8
    }

    fn is_played(&self, ranks: &[usize], state: usize, option: usize) -> bool {
        self.is_drawn(state) || ranks[self.options(state).start] == option
    }

    /// Changes the policy `ranks` so that it plays `option` in `state`.
    pub fn prefer(&self, ranks: &mut [usize], state: usize, option: usize) {
        let own = &mut ranks[self.options(state)];
        let place =
            own.iter().position(|&ranked| ranked == option).expect("it is the state's option");
        own.swap(0, place);
    }

    /// Changes a policy in each state where it plays a forbidden option, or never reaches a target although it could.
    pub fn repair(&self, ranks: &mut [usize]) -> Result<()> {
        let arriving = self.attractor(
            &self.goal.is_target,
            |state, option| self.is_allowed[option] && self.is_played(ranks, state, option),
            |_| false,
        )?;
        let ways =
            self.attractor(&arriving.states, |_, option| self.is_allowed[option], |_| false)?.ways;
        for (state, option) in ways.into_iter().filter(|&(state, _)| !self.is_drawn(state)) {
            self.prefer(ranks, state, option);
        }
        Ok(())
    }

    /// The states from which the player's policy reaches a target with positive probability, whatever the
    /// opponent does.
    pub fn assured(&self, ranks: &[usize]) -> Result<Attractor> {
        let is_opponent = &self.goal.is_opponent;
        let is_usable = |state: usize, option: usize| {
            is_opponent[state] || self.is_played(ranks, state, option)
        };
        self.attractor(&self.goal.is_target, is_usable, |state| {
            is_opponent[state] && !self.is_drawn(state)
        })
    }

    /// Changes the opponent's policy so that it keeps play away from the targets for ever, wherever that is possible.
    pub fn block(&self, ranks: &mut [usize]) -> Result<()> {
        let assured = self.assured(ranks)?;
        for state in marked(&self.goal.is_opponent)
            .filter(|&state| !assured.states[state] && !self.is_drawn(state))
        {
            if let Some(option) = self.options(state).find(|&option| !assured.options[option]) {
                self.prefer(ranks, state, option);
            }
        }
        Ok(())
    }

    /// Searches backward from the `seeds`. A state joins the attractor when one of its usable options may
    /// lead to a member. A state for which `need_all` is true joins only when all of its options may do so.
    fn attractor(
        &self,
        seeds: &[bool],
        is_usable: impl Fn(usize, usize) -> bool,
        need_all: impl Fn(usize) -> bool,
    ) -> Result<Attractor> {
        self.meter.spend(self.pass())?;
        let states = seeds.len();
        let mut found = Attractor {
            states: seeds.to_vec(),
            options: vec![false; self.is_allowed.len()],
            ways: Vec::new(),
        };
        let mut leading = vec![0; states];
        let mut pending: VecDeque<usize> = marked(seeds).collect();
        while let Some(member) = pending.pop_front() {
            for node in self.reversed.targets(member) {
                let option = node - states;
                let Some(state) = self.reversed.targets(node).next() else { continue };
                if found.options[option] || !is_usable(state, option) {
                    continue;
                }
                found.options[option] = true;
                leading[state] += 1;
                if !found.states[state]
                    && (!need_all(state) || leading[state] == self.options(state).len())
                {
                    found.states[state] = true;
                    found.ways.push((state, option));
                    pending.push_back(state);
                }
            }
        }
        Ok(found)
    }
}

/// Marks the states and the options that may lead to a given set of seed states.
pub(super) struct Attractor {
    pub states: Vec<bool>,
    options: Vec<bool>,
    /// Each member that is not a seed, with the option by which it joined.
    ways: Vec<(usize, usize)>,
}
