//! What a player can bring about, leaving aside how likely it is.

use std::collections::VecDeque;
use std::ops::Range;

use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::{Graph, marked};
use crate::model::Decisions;
use crate::named::named;

/// What a player who chooses is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Aim {
    /// The least mean number of steps, among the strategies that surely arrive.
    Fastest,
    /// The greatest chance of arriving.
    Likeliest,
}

named!(Aim, "aim", "fastest or likeliest", Fastest "fastest", Likeliest "likeliest");

/// Each list has a mark for each state.
pub(crate) struct Goal {
    pub aim: Aim,
    pub is_target: Vec<bool>,
    /// Where play stops: in the targets, and in any states that it is a failure to enter.
    pub is_stopped: Vec<bool>,
    /// Where the one who chooses wants the least chance of arriving.
    pub is_opponent: Vec<bool>,
}

impl Goal {
    /// That of one player.
    pub fn new(aim: Aim, is_target: Vec<bool>) -> Self {
        Self {
            aim,
            is_stopped: is_target.clone(),
            is_opponent: vec![false; is_target.len()],
            is_target,
        }
    }
}

/// A strategy is a list of *ranks*: in the place of each state's options, the same options with the
/// best first. The order of the others matters only where options are drawn.
pub(super) struct Arena<'a> {
    pub decisions: &'a Decisions,
    pub goal: &'a Goal,
    pub meter: &'a Meter,
    /// The states lead to their options, which are the later nodes, and those lead to states.
    pub graph: Graph,
    reversed: Graph,
    /// Marks the states from which the aim can be met, the targets among them.
    pub can_arrive: Vec<bool>,
    /// Marks the options that do not forfeit the aim.
    pub is_allowed: Vec<bool>,
}

impl<'a> Arena<'a> {
    pub fn new(decisions: &'a Decisions, goal: &'a Goal, meter: &'a Meter) -> Result<Self> {
        /// A node and an edge, in both graphs and in the floats of a proposal.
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

    /// Forbids each option that may lead where no strategy arrives, and says whether there was one.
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
                    // An option that is drawn may be the only one on offer.
                    let forbidden =
                        if self.is_drawn(state) { self.options(state) } else { option..option + 1 };
                    self.is_allowed[forbidden].fill(false);
                    has_forbidden = true;
                }
            }
        }
        has_forbidden
    }

    /// None, where play stops.
    #[inline]
    pub fn options(&self, state: usize) -> Range<usize> {
        if self.goal.is_stopped[state] { 0..0 } else { self.decisions.options(state) }
    }

    pub fn is_drawn(&self, state: usize) -> bool {
        self.decisions.draws_in(state).is_some()
    }

    /// Whether a lower value is better for the one who chooses in a state.
    pub fn wants_least(&self, state: usize) -> bool {
        self.goal.aim == Aim::Fastest || self.goal.is_opponent[state]
    }

    /// The work of looking at every step once.
    pub fn pass(&self) -> Work {
        Work::words(self.graph.nodes() + self.decisions.rows.weights.entries()) * 8
    }

    fn is_played(&self, ranks: &[usize], state: usize, option: usize) -> bool {
        self.is_drawn(state) || ranks[self.options(state).start] == option
    }

    /// Makes an option the one that is played.
    pub fn prefer(&self, ranks: &mut [usize], state: usize, option: usize) {
        let own = &mut ranks[self.options(state)];
        let place =
            own.iter().position(|&ranked| ranked == option).expect("it is the state's option");
        own.swap(0, place);
    }

    /// Changes a strategy wherever it plays a forbidden option, or never arrives though it could.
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

    /// Where the player's strategy has some chance of arriving, whatever the opponent does.
    pub fn assured(&self, ranks: &[usize]) -> Result<Attractor> {
        let is_opponent = &self.goal.is_opponent;
        let is_usable = |state: usize, option: usize| {
            is_opponent[state] || self.is_played(ranks, state, option)
        };
        self.attractor(&self.goal.is_target, is_usable, |state| {
            is_opponent[state] && !self.is_drawn(state)
        })
    }

    /// Lets the opponent keep play from the targets for good, wherever that can be done.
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

    /// Searches back from some `seeds`. A state joins when one of its usable options may lead to a
    /// member, or for those that `need_all`, when all do.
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

/// Marks the states and the options that may lead to some seeds.
pub(super) struct Attractor {
    pub states: Vec<bool>,
    options: Vec<bool>,
    /// Each state that is no seed, with the option by which it joined.
    ways: Vec<(usize, usize)>,
}
