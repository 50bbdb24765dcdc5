//! The one explorer: from some roots and a successor function to a chain.

use std::collections::HashMap;
use std::hash::Hash;

use dashu_int::UBig;

use super::transitions::{Transitions, TransitionsBuilder, USUAL_TRANSITIONS};
use crate::budget::{Meter, Work};
use crate::error::Result;

/// The work of a step to a state that is hashed and has to be allocated.
pub(crate) const EXPLORED_STEP: Work = Work(400);

/// The states that were found, and the chain over their numbers.
pub(crate) struct StateSpace<S> {
    pub states: Vec<S>,
    pub transitions: Transitions,
}

/// What a successor function says of a state.
pub(crate) enum Successors {
    Absorbing,
    /// It has appended the next states, with weights over this total.
    Weighted {
        total: UBig,
    },
}

/// Given a state, appends each next state and its weight to the list.
type SuccessorFunction<'a, S> = dyn FnMut(&S, &mut Vec<(S, UBig)>) -> Result<Successors> + 'a;

/// All states that the `roots` lead to, in the order of a breadth-first search.
pub(crate) fn explore<S: Clone + Eq + Hash>(
    roots: &[S],
    meter: &Meter,
    successors: &mut SuccessorFunction<S>,
) -> Result<StateSpace<S>> {
    let mut numbers: HashMap<S, usize> = HashMap::new();
    breadth_first(
        roots,
        meter,
        0,
        |state, next| *numbers.entry(state.clone()).or_insert(next),
        successors,
    )
}

/// As [`explore`], but faster, for states that are numbers from 0 to `last`.
pub(crate) fn explore_numbers(
    roots: &[u32],
    last: u32,
    meter: &Meter,
    successors: &mut SuccessorFunction<u32>,
) -> Result<StateSpace<u32>> {
    let mut numbers: Vec<Option<u32>> = vec![None; last as usize + 1];
    let room = numbers.len();
    let number =
        |&state: &u32, next: usize| *numbers[state as usize].get_or_insert(next as u32) as usize;
    breadth_first(roots, meter, room, number, successors)
}

/// `number(state, next)` is the state's number, which is `next` if the state is new.
fn breadth_first<S: Clone>(
    roots: &[S],
    meter: &Meter,
    room: usize,
    mut number: impl FnMut(&S, usize) -> usize,
    successors: &mut SuccessorFunction<S>,
) -> Result<StateSpace<S>> {
    let mut states = Vec::with_capacity(room);
    let mut discover = |state: S, states: &mut Vec<S>| {
        let found = number(&state, states.len());
        if found == states.len() {
            states.push(state);
        }
        found
    };
    for root in roots {
        discover(root.clone(), &mut states);
    }

    let mut builder = TransitionsBuilder::new(room, USUAL_TRANSITIONS * room, meter)?;
    // A state stands in a list and in a hash table, each with room to grow, and may own a little more.
    let state_bytes = 6 * size_of::<(S, usize)>() as u64 + 64;
    let mut steps = Vec::new();
    let mut entries = Vec::new();
    while let Some(state) = states.get(builder.states()) {
        match successors(state, &mut steps)? {
            Successors::Absorbing => builder.push_absorbing()?,
            Successors::Weighted { total } => {
                let known = states.len();
                for (next, weight) in steps.drain(..) {
                    entries.push((discover(next, &mut states), weight));
                }
                builder.hold((states.len() - known) as u64 * state_bytes);
                builder.push(&mut entries, total)?;
            }
        }
    }
    Ok(StateSpace { states, transitions: builder.finish()? })
}

impl<S: Ord + Copy> StateSpace<S> {
    /// The same chain with its states in their own order. Elimination does well in a board's.
    pub fn sorted(self) -> Self {
        let mut order: Vec<usize> = (0..self.states.len()).collect();
        order.sort_unstable_by_key(|&number| self.states[number]);
        let states = order.iter().map(|&number| self.states[number]).collect();
        Self { states, transitions: self.transitions.reordered(&order) }
    }

    /// The number of a state that was found, in a space that is sorted.
    pub fn index_of(&self, state: &S) -> usize {
        self.states.binary_search(state).expect("the state was found")
    }
}
