//! The part of a chain that lies between some roots and a target.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use dashu_int::UBig;

use super::cache::Cache;
use super::transitions::Transitions;
use crate::algebra::Equations;
use crate::budget::{Meter, integer_bytes};
use crate::error::Result;
use crate::graph::{Components, Graph, marked};
use crate::graph::{Sparse, SparseBuilder};

/// The states that can be reached and can yet reach the target, renumbered as *rows*: the blocks
/// `Q` and `R` of the canonical form, with the target as the one absorbing state.
///
/// Weight that leads to a trap is left out, so `I - Q` is never singular.
#[derive(Debug)]
pub(crate) struct TransientPart {
    /// The chain's state for each row, in increasing order.
    pub states: Vec<usize>,
    /// The row of the first root; `None` if that is in the target.
    pub start: Option<usize>,
    /// The reachable states from which the target cannot be reached.
    pub traps: Vec<usize>,
    /// The weights among the rows.
    pub weights: Arc<Sparse>,
    /// Each row that has a step into the target, in order, with the weight of that step.
    pub exits: Vec<(usize, UBig)>,
    /// The denominator of each row.
    pub totals: Arc<[UBig]>,
    /// Marks the rows whose steps take no time, or is empty if all take some. Only the moments and
    /// the shortest way allow for such rows.
    is_free: Vec<bool>,
    pub cache: Cache,
}

impl TransientPart {
    /// A root that is a trap still gets a row, which is empty.
    pub fn new(chain: &Transitions, roots: &[usize], target: &[bool]) -> Self {
        let components = Components::reached(chain.graph(), roots.iter().copied(), target);
        let (reached, leads_to_target) = reached_and_leading(chain.graph(), &components, target);
        let traps = marked(&reached).filter(|&state| !leads_to_target[state]).collect();

        let mut has_row: Vec<bool> =
            (0..chain.states()).map(|state| reached[state] && leads_to_target[state]).collect();
        for &root in roots {
            has_row[root] = !target[root];
        }
        let states: Vec<usize> = marked(&has_row).collect();

        let mut columns = vec![None; chain.states()];
        let mut exits = Vec::new();
        for (row, &state) in states.iter().enumerate() {
            if leads_to_target[state] {
                columns[state] = Some(row as u32);
            }
            if chain.graph().targets(state).any(|to| target[to]) {
                let into_target = chain.weights.row(state).filter(|&(to, _)| target[to]);
                exits.push((row, into_target.map(|(_, weight)| weight).sum()));
            }
        }
        let weights = Arc::new(chain.weights.renumbered(&states, &columns));
        // A root that is a trap has lost its steps, and so may have left its component.
        if roots.iter().all(|&root| leads_to_target[root]) {
            weights.remember_components(components.renumbered(&columns));
        }
        Self {
            start: roots.first().and_then(|root| states.binary_search(root).ok()),
            traps,
            weights,
            exits,
            totals: states.iter().map(|&state| chain.totals[state].clone()).collect(),
            states,
            is_free: Vec::new(),
            cache: Cache::default(),
        }
    }

    /// The same part behind a queue of `steps` rows, at least one. Its rows are no longer a chain's states.
    pub fn delayed(&self, steps: usize) -> Self {
        let mut weights =
            SparseBuilder::with_capacity(steps + self.rows(), steps + self.weights.entries());
        let mut exits = Vec::new();
        let mut entries = Vec::new();
        for next in 1..steps {
            entries.push((next, UBig::ONE));
            weights.push_row(&mut entries);
        }
        match self.start {
            Some(start) => entries.push((steps + start, UBig::ONE)),
            None => exits.push((steps - 1, UBig::ONE)),
        }
        weights.push_row(&mut entries);

        for row in 0..self.rows() {
            entries.extend(self.weights.row(row).map(|(to, weight)| (steps + to, weight.clone())));
            weights.push_row(&mut entries);
        }
        exits.extend(self.exits.iter().map(|(row, weight)| (steps + row, weight.clone())));
        Self {
            states: Vec::new(),
            start: Some(0),
            traps: self.traps.clone(),
            weights: Arc::new(weights.finish()),
            exits,
            totals: std::iter::repeat_n(UBig::ONE, steps)
                .chain(self.totals.iter().cloned())
                .collect(),
            is_free: if self.is_free.is_empty() {
                Vec::new()
            } else {
                [vec![false; steps], self.is_free.clone()].concat()
            },
            cache: Cache::default(),
        }
    }

    /// The same part, in which a step from any of these states takes no time.
    pub fn with_free_states(self, is_free: impl Fn(usize) -> bool) -> Self {
        Self { is_free: self.states.iter().map(|&state| is_free(state)).collect(), ..self }
    }

    /// The total of each row that takes time, and 0 for each other.
    pub fn clock(&self) -> Cow<'_, [UBig]> {
        if self.is_free.is_empty() {
            return Cow::Borrowed(&self.totals);
        }
        self.totals
            .iter()
            .zip(&self.is_free)
            .map(|(total, &is_free)| if is_free { UBig::ZERO } else { total.clone() })
            .collect()
    }

    pub fn rows(&self) -> usize {
        self.totals.len()
    }

    /// The row of a root, or of any state that can be reached and is neither a trap nor in the target.
    pub fn row_of(&self, state: usize) -> usize {
        self.states.binary_search(&state).expect("such a state has a row")
    }

    /// The weights and totals of `[Q R; 0 1]`: the rows, and then one for the target.
    pub fn with_absorbing_row(&self) -> (Sparse, Vec<UBig>) {
        let target = self.rows();
        let mut weights =
            SparseBuilder::with_capacity(target + 1, self.weights.entries() + self.exits.len() + 1);
        let mut exits = self.exits.iter().peekable();
        let mut entries = Vec::new();
        for row in 0..self.rows() {
            entries.extend(self.weights.row(row).map(|(to, weight)| (to, weight.clone())));
            if let Some((_, weight)) = exits.next_if(|&&(exit, _)| exit == row) {
                entries.push((target, weight.clone()));
            }
            weights.push_row(&mut entries);
        }
        weights.push_row(&mut vec![(target, UBig::ONE)]);
        (weights.finish(), self.totals.iter().cloned().chain([UBig::ONE]).collect())
    }

    /// The start's row in [`with_absorbing_row`](Self::with_absorbing_row).
    pub fn start_or_absorbing_row(&self) -> usize {
        self.start.unwrap_or(self.rows())
    }

    /// `diag(totals) (I - Q)`.
    pub fn equations(&self) -> &Equations {
        let build = || Equations::new(Arc::clone(&self.weights), Arc::clone(&self.totals));
        self.cache.equations.get_or_init(build)
    }

    /// Their solution for a unit right side is a row of `N`, with each entry over its own row's total.
    pub fn transposed_equations(&self, meter: &Meter) -> Result<&Equations> {
        self.cache.transposed_equations.get_or_try(|| {
            meter.reserve(self.bytes())?;
            Ok(self.equations().transposed())
        })
    }

    /// The same over totals of about one length, as refinement needs.
    pub fn balanced_transposed_equations(&self, meter: &Meter) -> Result<&Equations> {
        let build = || Ok(self.equations().balanced(meter)?.map(|balanced| balanced.transposed()));
        match self.cache.balanced_transposed_equations.get_or_try(build)? {
            Some(balanced) => Ok(balanced),
            None => self.transposed_equations(meter),
        }
    }

    /// The memory of a copy.
    pub fn bytes(&self) -> u64 {
        integer_bytes(4 * self.rows(), 0) + 8 * self.weights.entries() as u64
    }

    /// The fewest steps from the start to the target, by breadth-first search.
    pub fn shortest(&self) -> Option<u64> {
        let Some(start) = self.start else { return Some(0) };
        let mut distances: Vec<Option<u64>> = vec![None; self.rows()];
        distances[start] = Some(0);
        let mut pending = VecDeque::from([(start, 0)]);
        let time_of = |row: usize| u64::from(self.is_free.get(row) != Some(&true));
        while let Some((row, distance)) = pending.pop_front() {
            let further = distance + time_of(row);
            for next in self.weights.graph().targets(row) {
                if distances[next].is_some_and(|known| known <= further) {
                    continue;
                }
                distances[next] = Some(further);
                if further == distance {
                    pending.push_front((next, further));
                } else {
                    pending.push_back((next, further));
                }
            }
        }
        self.exits.iter().filter_map(|&(row, _)| Some(distances[row]? + time_of(row))).min()
    }

    /// Whether there is a last step on which the target can be reached.
    pub fn is_bounded(&self) -> bool {
        let has_loop = |row: usize| self.weights.diagonal(row).is_some();
        self.weights.components().are_single() && !(0..self.rows()).any(has_loop)
    }

    /// Whether the two have one matrix and one start, whatever chains they come from.
    pub fn same_as(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.start == other.start
                && self.totals == other.totals
                && self.exits == other.exits
                && self.weights == other.weights)
    }
}

/// Marks the states before the target that the roots lead to, and those that lead on to the target.
fn reached_and_leading(
    graph: &Graph,
    components: &Components,
    target: &[bool],
) -> (Vec<bool>, Vec<bool>) {
    let mut reached = vec![false; graph.nodes()];
    let mut leading = target.to_vec();
    for members in components.members() {
        let leads =
            members.iter().any(|&state| graph.targets(state as usize).any(|to| leading[to]));
        for &state in members {
            reached[state as usize] = true;
            leading[state as usize] = leads;
        }
    }
    (reached, leading)
}
