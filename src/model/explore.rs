//! State-space exploration: builds a chain from some root states and a successor function.

use std::hash::Hash;

use dashu_int::UBig;
use foldhash::HashMap;

use super::transitions::{Transitions, TransitionsBuilder, USUAL_TRANSITIONS};
use crate::budget::{Meter, Work};
use crate::error::Result;

/// The work of exploring one transition, whose successor state has to be hashed and allocated.
pub(crate) const EXPLORED_STEP: Work = Work(400);

/// The states that were found, and the chain over their numbers.
pub(crate) struct StateSpace<S> {
    pub states: Vec<S>,
    pub transitions: Transitions,
}

/// The result of a successor function for one state.
pub(crate) enum Successors {
    Absorbing,
    /// The function has appended the successors to the list, with weights over the denominator `total`.
    Weighted {
        total: UBig,
    },
}

/// A function that appends each successor of the given state, with its weight, to the list.
type SuccessorFunction<'a, S> = dyn FnMut(&S, &mut Vec<(S, UBig)>) -> Result<Successors> + 'a;

/// Gives states their numbers in the order in which they are first seen.
pub(crate) struct Numbering<S> {
    pub states: Vec<S>,
    numbers: HashMap<S, usize>,
}

impl<S: Clone + Eq + Hash> Numbering<S> {
    /// The estimated memory per state. A state is stored in a list and in a hash table, each with spare
    /// capacity, and it may own a little heap memory.
    pub const STATE_BYTES: u64 = 6 * size_of::<(S, usize)>() as u64 + 64;

    pub fn new(roots: impl IntoIterator<Item = S>) -> Self {
        let mut numbering = Self { states: Vec::new(), numbers: HashMap::default() };
        for root in roots {
            numbering.number(root);
        }
        numbering
    }

    pub fn number(&mut self, state: S) -> usize {
        *self.numbers.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.states.len() - 1
        })
    }
}

/// Builds the chain of all states that are reachable from `roots`, numbered in breadth-first order.
pub(crate) fn explore<S: Clone + Eq + Hash>(
    roots: &[S],
    meter: &Meter,
    successors: &mut SuccessorFunction<S>,
) -> Result<StateSpace<S>> {
    breadth_first(Numbering::new([]), Numbering::number, roots, meter, successors)
}

/// Builds the chain of all states that are reachable from `roots`, where the states are numbers from 0 to
/// `last`. This is faster than [`explore`], because it needs no hashing.
pub(crate) fn explore_numbers(
    roots: &[u32],
    last: u32,
    meter: &Meter,
    successors: &mut SuccessorFunction<u32>,
) -> Result<StateSpace<u32>> {
    let mut numbers: Vec<Option<u32>> = vec![None; last as usize + 1];
    let number = |found: &mut Numbering<u32>, state: u32| {
        *numbers[state as usize].get_or_insert_with(|| {
            found.states.push(state);
            found.states.len() as u32 - 1
        }) as usize
    };
    let mut found = Numbering::new([]);
    found.states.reserve_exact(last as usize + 1);
    breadth_first(found, number, roots, meter, successors)
}

/// Explores breadth first from `roots`. The function `number` returns a state's number, and adds the state to
/// `found` if it is new.
fn breadth_first<S: Clone + Eq + Hash>(
    mut found: Numbering<S>,
    mut number: impl FnMut(&mut Numbering<S>, S) -> usize,
    roots: &[S],
    meter: &Meter,
    successors: &mut SuccessorFunction<S>,
) -> Result<StateSpace<S>> {
    let room = found.states.capacity();
    for root in roots {
        number(&mut found, root.clone());
    }

    let mut builder = TransitionsBuilder::new(room, USUAL_TRANSITIONS * room, meter)?;
    let mut steps = Vec::new();
    let mut entries = Vec::new();
    while let Some(state) = found.states.get(builder.states()) {
        match successors(state, &mut steps)? {
            Successors::Absorbing => builder.push_absorbing()?,
            Successors::Weighted { total } => {
                let known = found.states.len();
                for (next, weight) in steps.drain(..) {
                    entries.push((number(&mut found, next), weight));
                }
                builder.hold((found.states.len() - known) as u64 * Numbering::<S>::STATE_BYTES);
                builder.push(&mut entries, total)?;
            }
        }
    }
    Ok(StateSpace { states: found.states, transitions: builder.finish()? })
}

impl<S: Ord + Copy> StateSpace<S> {
    /// Renumbers the chain so that its states are in increasing order. Gaussian elimination is efficient when
    /// the states are in the order of a board's squares.
    pub fn sorted(self) -> Self {
        let mut order: Vec<usize> = (0..self.states.len()).collect();
        order.sort_unstable_by_key(|&number| self.states[number]);
        let states = order.iter().map(|&number| self.states[number]).collect();
        Self { states, transitions: self.transitions.reordered(&order) }
    }

    /// The number of `state`. The space must be sorted and must contain the state.
    pub fn index_of(&self, state: &S) -> usize {
        self.states.binary_search(state).expect("the state was found")
    }
}
