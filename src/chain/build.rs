//! The ways to describe a chain, and the check that each row sums to 1.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::hash::Hash;

use dashu_int::UBig;
use nalgebra::DMatrix;
use num_traits::{One, Zero};

use super::Chain;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::model::{
    MAX_STATES, SizeLimit, Successors, Transitions, TransitionsBuilder, explore,
    over_common_denominator, over_own_sum,
};
use crate::number::Fraction;
use crate::planner::Meter;
use crate::work::{Monitor, Operation};

/// The chances out of one state, each with the number of the state that it leads to.
type Row = Vec<(usize, Fraction)>;

/// What the numbers of a row are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Numbers {
    Chances,
    /// They are divided by their sum, and a row of zeros is absorbing.
    Weights,
}

impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The chain of all states that `step` leads to from `start`, in the order that they are found.
    ///
    /// `step` lists the next states with their chances. Chances of a repeated state add up, and a
    /// state with an empty list is absorbing.
    ///
    /// # Errors
    /// [`Error::RowSum`], [`Error::NegativeChance`], or [`Error::OutOfRange`] past a million states
    /// or 128 MiB of transitions, so an endless chain is refused.
    pub fn from_fn<I: IntoIterator<Item = (S, Fraction)>>(
        start: S,
        step: impl FnMut(&S) -> I,
    ) -> Result<Self> {
        Self::explored(start, step, SizeLimit::default(), &mut |_| Ok(()))
    }

    /// As [`from_fn`](Self::from_fn), for up to 10 million states and 130 million transitions. The
    /// building reports its progress and is held to `budget`, which the chain then keeps.
    ///
    /// # Errors
    /// As [`from_fn`](Self::from_fn), with these larger limits, and those of the budget. The default
    /// one allows about 15 million transitions.
    ///
    /// ```
    /// use ladderchain::{Budget, Chain, Fraction};
    ///
    /// let half = Fraction::new(1, 2)?;
    /// let step = |&n: &u32| if n == 9 { vec![] } else { vec![(n, half.clone()), (n + 1, half.clone())] };
    /// let chain = Chain::from_fn_within(0, step, &Budget::new().with_limit(100_000_000_000))?;
    /// assert_eq!(chain.length().mean()?, Fraction::from(18));
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn from_fn_within<I: IntoIterator<Item = (S, Fraction)>>(
        start: S,
        step: impl FnMut(&S) -> I,
        budget: &Budget,
    ) -> Result<Self> {
        let meter = Meter::new(budget, "building the chain");
        let mut stored = 0;
        let mut count_row = |transitions: usize| {
            stored += transitions + 1;
            meter.announce(&[Operation::StoredTransition.times(stored)])?;
            meter.record(Operation::ExploredStep.times(transitions + 1))
        };
        Ok(Self::explored(start, step, SizeLimit::large(), &mut count_row)?.with_budget(budget))
    }

    /// `count_row` hears how many transitions each state has.
    fn explored<I: IntoIterator<Item = (S, Fraction)>>(
        start: S,
        mut step: impl FnMut(&S) -> I,
        limit: SizeLimit,
        count_row: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<Self> {
        let space = explore(&[start], limit, &mut |state, weights| {
            let mut size = SizeLimit::default();
            let mut chances = Vec::new();
            for (next, chance) in step(state) {
                size.add_chance(&chance)?;
                check_sign(state, &next, &chance)?;
                chances.push((next, chance));
            }
            count_row(chances.len())?;
            if chances.is_empty() {
                return Ok(Successors::Absorbing);
            }
            // A state that has no chance is not explored.
            chances.retain(|(_, chance)| !chance.is_zero());
            Ok(Successors::Weighted { total: over_common_denominator(chances, weights)? })
        })?;
        Self::checked(space.states, space.transitions)
    }

    /// The chain with the given `(from, to, chance)` edges. A state with no edge out is absorbing.
    ///
    /// # Errors
    /// As [`from_fn`](Self::from_fn), and [`Error::UnknownState`] if no edge names `start`.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let chain = Chain::from_edges("well", [("well", "well", "90%".parse()?), ("well", "ill", "0.1".parse()?)])?;
    /// assert_eq!(chain.length().mean()?.to_string(), "10");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn from_edges(start: S, edges: impl IntoIterator<Item = (S, S, Fraction)>) -> Result<Self> {
        Self::of_edges(start, edges, Numbers::Chances)
    }

    /// As [`from_edges`](Self::from_edges), with counts or any other weights. Those out of a state
    /// are divided by their sum, and if that is 0 the state is absorbing.
    ///
    /// # Errors
    /// As [`from_edges`](Self::from_edges), but never [`Error::RowSum`].
    ///
    /// ```
    /// use ladderchain::{Chain, Fraction};
    ///
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let chain = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(chain.reach_chance(&"paid")?, Fraction::new(5, 8)?);
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn from_weighted_edges<W: Into<Fraction>>(
        start: S,
        edges: impl IntoIterator<Item = (S, S, W)>,
    ) -> Result<Self> {
        let edges = edges.into_iter().map(|(from, to, weight)| (from, to, weight.into()));
        Self::of_edges(start, edges, Numbers::Weights)
    }

    fn of_edges(
        start: S,
        edges: impl IntoIterator<Item = (S, S, Fraction)>,
        meaning: Numbers,
    ) -> Result<Self> {
        let mut states = vec![start.clone()];
        let mut numbers = HashMap::from([(start, 0)]);
        let mut rows = vec![Row::new()];
        let mut size = SizeLimit::default();
        let mut names_start = false;
        for (from, to, chance) in edges {
            size.add_chance(&chance)?;
            let [from, to] = [from, to].map(|state| {
                *numbers.entry(state).or_insert_with_key(|state| {
                    states.push(state.clone());
                    states.len() - 1
                })
            });
            size.check_states(states.len())?;
            names_start |= from == 0 || to == 0;
            rows.resize_with(states.len(), Row::new);
            rows[from].push((to, chance));
        }
        if !names_start {
            return Err(Error::UnknownState { state: format!("{:?}", states[0]) });
        }

        for (state, row) in rows.iter_mut().enumerate() {
            if row.is_empty() {
                row.push((state, Fraction::one()));
            }
        }
        Self::of_rows(states, rows, meaning)
    }

    /// The chain whose chance of going from the `i`-th state to the `j`-th is `matrix[(i, j)]`.
    /// It starts in the first state.
    ///
    /// # Errors
    /// [`Error::MatrixShape`], [`Error::RepeatedState`], [`Error::NegativeChance`], or
    /// [`Error::RowSum`], which says if the matrix looks transposed.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let thirds = nalgebra::DMatrix::from_row_slice(2, 2, &[2, 1, 0, 3]);
    /// let chain = Chain::from_matrix(['a', 'b'], &thirds.map(|n| Fraction::from(n) / Fraction::from(3)))?;
    /// assert_eq!(chain.length().mean()?.to_string(), "3");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn from_matrix(
        states: impl IntoIterator<Item = S>,
        matrix: &DMatrix<Fraction>,
    ) -> Result<Self> {
        Self::of_matrix(states, matrix, Numbers::Chances)
    }

    /// As [`from_matrix`](Self::from_matrix), with counts or any other weights. Each row is divided
    /// by its sum, and a row of zeros is absorbing.
    ///
    /// # Errors
    /// As [`from_matrix`](Self::from_matrix), but never [`Error::RowSum`].
    ///
    /// ```
    /// use ladderchain::{Chain, Fraction, nalgebra::DMatrix};
    ///
    /// let counts = DMatrix::from_row_slice(2, 2, &[9, 3, 0, 0]);
    /// let chain = Chain::from_weighted_matrix(["open", "closed"], &counts)?;
    /// assert_eq!(chain.length().mean()?, Fraction::from(4));
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn from_weighted_matrix<W: Clone + Into<Fraction>>(
        states: impl IntoIterator<Item = S>,
        matrix: &DMatrix<W>,
    ) -> Result<Self> {
        Self::of_matrix(states, matrix, Numbers::Weights)
    }

    fn of_matrix<W: Clone + Into<Fraction>>(
        states: impl IntoIterator<Item = S>,
        matrix: &DMatrix<W>,
        meaning: Numbers,
    ) -> Result<Self> {
        let states: Vec<S> = states.into_iter().take(MAX_STATES as usize + 1).collect();
        let (rows, columns) = matrix.shape();
        if rows != states.len() || columns != states.len() {
            return Err(Error::MatrixShape { rows, columns, states: states.len() });
        }
        let row = |i: usize| {
            let entries =
                (0..columns).map(|j| -> (usize, Fraction) { (j, matrix[(i, j)].clone().into()) });
            entries.filter(|(_, number)| !number.is_zero()).collect()
        };
        Self::of_rows(states, (0..rows).map(row).collect(), meaning)
    }

    /// The chain with a row for each state, which starts in the first.
    fn of_rows(states: Vec<S>, rows: Vec<Row>, meaning: Numbers) -> Result<Self> {
        SizeLimit::default().check_states(states.len())?;
        let mut seen = HashSet::new();
        if let Some(state) = states.iter().find(|&state| !seen.insert(state)) {
            return Err(Error::RepeatedState { state: format!("{state:?}") });
        }

        let mut builder = TransitionsBuilder::with_capacity(states.len());
        let mut weights = Vec::new();
        for (from, mut row) in states.iter().zip(rows) {
            for (to, chance) in &row {
                check_sign(from, &states[*to], chance)?;
            }
            row.retain(|(_, chance)| !chance.is_zero());
            let total = over_common_denominator(row, &mut weights)?;
            match meaning {
                Numbers::Chances => builder.push(&mut weights, total)?,
                Numbers::Weights if weights.is_empty() => builder.push_absorbing()?,
                Numbers::Weights => {
                    let sum = over_own_sum(&mut weights);
                    builder.push(&mut weights, sum)?;
                }
            }
        }
        Self::checked(states, builder.finish())
    }

    /// Refuses a row that does not sum to 1, and makes each state that only leads to itself absorbing.
    pub(crate) fn checked(states: Vec<S>, mut transitions: Transitions) -> Result<Self> {
        if let Some(state) = first_faulty_row(&transitions) {
            return Err(Error::RowSum {
                state: format!("{:?}", states[state]),
                sum: Box::new(transitions.chances(state).map(|(_, chance)| chance).sum()),
                transposed: columns_sum_to_one(&transitions),
            });
        }
        for state in 0..states.len() {
            let only_loops = transitions.graph().targets(state).all(|to| to == state);
            transitions.absorbing[state] = only_loops;
        }
        Ok(Self::from_parts(states, 0, transitions))
    }
}

fn check_sign<S: Debug>(from: &S, to: &S, chance: &Fraction) -> Result<()> {
    if chance.is_negative() {
        let of = format!("the step from {from:?} to {to:?}");
        return Err(Error::NegativeChance { of, chance: chance.clone().into() });
    }
    Ok(())
}

fn first_faulty_row(transitions: &Transitions) -> Option<usize> {
    let sum = |state: usize| transitions.weights.row(state).map(|(_, weight)| weight).sum::<UBig>();
    (0..transitions.states()).find(|&state| sum(state) != transitions.totals[state])
}

fn columns_sum_to_one(transitions: &Transitions) -> bool {
    /// Far more than the rounding error of any column, so the float test rejects none that sums to 1.
    const TOLERANCE: f64 = 1e-6;
    let mut columns = vec![Vec::new(); transitions.states()];
    for state in 0..transitions.states() {
        for (to, chance) in transitions.chances(state) {
            columns[to].push(chance);
        }
    }
    // The float test keeps the exact one off a column that would be slow to add up.
    let is_near_one = |column: &Vec<Fraction>| {
        let sum: f64 = column.iter().map(Fraction::to_f64).sum();
        (sum - 1.0).abs() < TOLERANCE
    };
    columns.iter().all(is_near_one)
        && columns.iter().all(|column| column.iter().sum::<Fraction>().is_one())
}
