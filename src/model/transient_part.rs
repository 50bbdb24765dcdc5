//! The part of a chain that lies between some roots and a target.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use dashu_int::UBig;

use super::cache::Cache;
use super::region::Region;
use super::start::Start;
use super::transitions::Transitions;
use crate::algebra::Equations;
use crate::budget::{Meter, integer_bytes};
use crate::error::Result;
use crate::graph::{Sparse, SparseBuilder};

/// The states that are reachable from some roots and can still reach the target.
///
/// Most certified decimals are computed on the part's [`Region`], without a copy of the chain. All other
/// computations number these states as *rows*, and copy the blocks `Q` and `R` of the canonical form, in
/// which the target is the only absorbing state. Transitions into a trap are left out, so `I - Q` is never
/// singular.
#[derive(Debug)]
pub(crate) struct TransientPart {
    pub region: Region,
    /// The reachable states from which the target cannot be reached.
    pub traps: Vec<usize>,
    /// The roots that are traps. Each of them gets an empty row.
    trapped_roots: Vec<usize>,
    blocks: OnceLock<Blocks>,
    /// A sparser part with the same moments, if one is known.
    pub sparser: OnceLock<Arc<TransientPart>>,
    pub cache: Cache,
}

#[derive(Debug)]
struct Blocks {
    states: Vec<usize>,
    weights: Arc<Sparse>,
    exits: Vec<(usize, UBig)>,
    totals: Arc<[UBig]>,
}

impl Blocks {
    fn of(region: &Region, trapped_roots: &[usize]) -> Self {
        let Region { chain, is_target, .. } = region;
        let has_row =
            |state: &usize| region.contains(*state) || trapped_roots.binary_search(state).is_ok();
        let states: Vec<usize> = (0..chain.states()).filter(has_row).collect();
        let mut columns = vec![None; chain.states()];
        let mut exits = Vec::new();
        for (row, &state) in states.iter().enumerate() {
            columns[state] = region.contains(state).then_some(row as u32);
            if chain.graph().targets(state).any(|to| is_target[to]) {
                let into_target = chain.weights.row(state).filter(|&(to, _)| is_target[to]);
                exits.push((row, into_target.map(|(_, weight)| weight).sum()));
            }
        }
        let weights = Arc::new(chain.weights.renumbered(&states, &columns));
        if trapped_roots.is_empty() {
            weights.remember_components(region.order.renumbered(&columns));
        }
        let totals = states.iter().map(|&state| chain.totals[state].clone()).collect();
        Self { states, weights, exits, totals }
    }
}

impl TransientPart {
    /// Builds the part between `roots` and the states marked in `is_target`. There must be at least one root, and the
    /// first is the start.
    pub fn new(chain: &Arc<Transitions>, roots: &[usize], is_target: &[bool]) -> Self {
        Self::with_roots(chain, Start::at(roots[0]), roots, is_target)
    }

    /// Builds the part between `start` and the states marked in `is_target`.
    pub fn from_start(chain: &Arc<Transitions>, start: &Start, is_target: &[bool]) -> Self {
        Self::with_roots(chain, start.clone(), &Vec::from_iter(start.states()), is_target)
    }

    fn with_roots(
        chain: &Arc<Transitions>,
        start: Start,
        roots: &[usize],
        is_target: &[bool],
    ) -> Self {
        let (region, traps) = Region::with_traps(chain, start, roots, is_target);
        let mut trapped_roots = roots.to_vec();
        trapped_roots.retain(|&root| !region.leads_to_target(root));
        trapped_roots.sort_unstable();
        trapped_roots.dedup();
        Self {
            region,
            traps,
            trapped_roots,
            blocks: OnceLock::new(),
            sparser: OnceLock::new(),
            cache: Cache::default(),
        }
    }

    /// The transient part from `start` to the absorbing states of `chain`.
    pub fn until_absorbed(chain: Transitions, start: &Start) -> Self {
        let chain = Arc::new(chain);
        Self::from_start(&chain, start, &chain.absorbing)
    }

    /// This part, delayed by a queue of `steps` new states before the start. `steps` must be at least 1. The
    /// original states are renumbered.
    pub fn delayed(&self, steps: usize) -> Self {
        let Region { chain, start, is_target, .. } = &self.region;
        let is_target = [&vec![false; steps][..], is_target].concat();
        let part = Self::new(&chain.behind_queue(steps, start).into(), &[0], &is_target);
        part.with_free_states(|state| state >= steps && !self.region.takes_time(state - steps))
    }

    /// Returns this part, changed so that a step takes no time from any state for which `is_free` is true.
    pub fn with_free_states(mut self, is_free: impl Fn(usize) -> bool) -> Self {
        self.region.is_free = (0..self.region.chain.states()).map(is_free).collect();
        self
    }

    fn blocks(&self) -> &Blocks {
        self.blocks.get_or_init(|| Blocks::of(&self.region, &self.trapped_roots))
    }

    /// The chain's state for each row, in increasing order.
    pub fn states(&self) -> &[usize] {
        &self.blocks().states
    }

    /// The weights of the transitions between rows: the numerators of `Q`.
    pub fn weights(&self) -> &Arc<Sparse> {
        &self.blocks().weights
    }

    /// Each row that has a transition into the target, in order, with its total weight into the target.
    pub fn exits(&self) -> &[(usize, UBig)] {
        &self.blocks().exits
    }

    /// The denominator of each row.
    pub fn totals(&self) -> &Arc<[UBig]> {
        &self.blocks().totals
    }

    /// Whether every start state is in the target.
    pub fn starts_in_target(&self) -> bool {
        self.region.start.states().all(|state| self.region.is_target[state])
    }

    /// Whether some start state is in the target.
    pub fn may_start_in_target(&self) -> bool {
        self.region.start.states().any(|state| self.region.is_target[state])
    }

    /// Whether some start state leads to the target.
    pub fn can_finish(&self) -> bool {
        self.region.start.states().any(|state| self.region.leads_to_target(state))
    }

    /// The start as a distribution over the rows of [`with_absorbing_row`](Self::with_absorbing_row).
    pub fn start_rows(&self) -> Start {
        let row = |state: usize| {
            if self.region.is_target[state] { self.rows() } else { self.row_of(state) }
        };
        self.region.start.renumbered(row)
    }

    /// The rows of the start states that are outside the target, in order.
    pub fn open_start_rows(&self) -> Vec<usize> {
        self.start_rows().states().filter(|&row| row < self.rows()).collect()
    }

    /// For each row, its total if a step from it takes time, and 0 otherwise.
    pub fn clock(&self) -> Cow<'_, [UBig]> {
        if self.region.is_free.is_empty() {
            return Cow::Borrowed(self.totals());
        }
        let tick = |(&state, total): (&usize, &UBig)| {
            if self.region.takes_time(state) { total.clone() } else { UBig::ZERO }
        };
        self.states().iter().zip(self.totals().iter()).map(tick).collect()
    }

    pub fn rows(&self) -> usize {
        self.region.order.nodes.len() + self.trapped_roots.len()
    }

    /// The row of `state`. The state must be outside the target, and must be a root or a reachable state that
    /// is not a trap.
    pub fn row_of(&self, state: usize) -> usize {
        self.states().binary_search(&state).expect("such a state has a row")
    }

    /// The weights and totals of the matrix `[Q R; 0 1]`: the part's rows, followed by one row for the target.
    pub fn with_absorbing_row(&self) -> (Sparse, Vec<UBig>) {
        let target = self.rows();
        let mut weights = SparseBuilder::with_capacity(
            target + 1,
            self.weights().entries() + self.exits().len() + 1,
        );
        let mut exits = self.exits().iter().peekable();
        let mut entries = Vec::new();
        for row in 0..self.rows() {
            entries.extend(self.weights().row(row).map(|(to, weight)| (to, weight.clone())));
            if let Some((_, weight)) = exits.next_if(|&&(exit, _)| exit == row) {
                entries.push((target, weight.clone()));
            }
            weights.push_row(&mut entries);
        }
        weights.push_row(&mut vec![(target, UBig::ONE)]);
        let totals = self.totals().iter().cloned().chain([UBig::ONE]).collect();
        (weights.finish(), totals)
    }

    /// The linear system whose matrix is `diag(totals) (I - Q)`.
    pub fn equations(&self) -> &Equations {
        let build = || Equations::new(Arc::clone(self.weights()), Arc::clone(self.totals()));
        self.cache.equations.get_or_init(build)
    }

    /// The transposed system. Its solution for a unit vector is a row of the fundamental matrix `N`, with
    /// each entry divided by the total of that entry's state.
    pub fn transposed_equations(&self, meter: &Meter) -> Result<&Equations> {
        self.cache.transposed_equations.get_or_try(|| {
            meter.reserve(self.bytes())?;
            Ok(self.equations().transposed())
        })
    }

    /// The transposed system, scaled so that all totals have about the same bit length, as iterative
    /// refinement requires.
    pub fn balanced_transposed_equations(&self, meter: &Meter) -> Result<&Equations> {
        let build = || Ok(self.equations().balanced(meter)?.map(|balanced| balanced.transposed()));
        match self.cache.balanced_transposed_equations.get_or_try(build)? {
            Some(balanced) => Ok(balanced),
            None => self.transposed_equations(meter),
        }
    }

    /// The estimated memory of a copy of the part's matrix, in bytes.
    pub fn bytes(&self) -> u64 {
        integer_bytes(4 * self.rows(), 0) + 8 * self.region.chain.weights.entries() as u64
    }

    /// Whether the two parts have the same matrix and the same start, even if they come from different chains.
    pub fn same_as(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.start_rows() == other.start_rows()
                && self.clock() == other.clock()
                && self.totals() == other.totals()
                && self.exits() == other.exits()
                && self.weights() == other.weights())
    }
}
