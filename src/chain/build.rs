//! The ways to describe a chain, and the check that each row sums to 1.

use std::cell::RefCell;
#[cfg(feature = "files")]
use std::collections::HashMap;
use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;

use dashu_int::UBig;
use nalgebra::DMatrix;
use num_traits::Zero;

use super::{Chain, keys};
use crate::budget::{Budget, Meter, integer_bytes};
use crate::error::{Error, Result, in_range};
use crate::model::{
    EXPLORED_STEP, Numbering, Successors, Transitions, TransitionsBuilder, explore, is_rounding,
    over_common_denominator, over_own_sum,
};
use crate::number::{Fraction, Number};

const TASK: &str = "building the chain";

thread_local! {
    /// The budget of the innermost [`Chain::within`].
    static BUDGET: RefCell<Budget> = RefCell::default();
}

/// The chances out of one state, each with the number of the state that it leads to.
type Row = Vec<(usize, Fraction)>;

/// What the numbers of a row are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Chances,
    /// They are divided by their sum, and a row of zeros is absorbing.
    Weights,
}

/// # Making a chain
///
/// A chance is any [`Number`]. A row of [`Fraction`]s must sum to exactly 1. An `f64` is its
/// shortest decimal, so `0.1` is 1/10, and a row of floats that misses 1 only by their rounding is
/// divided by its sum: that is by at most 10^-12, or by the rounding of ten places or more, and by at most a thousandth of the chance of leaving the state.
///
/// ```
/// use ladderchain::{Chain, nalgebra::DMatrix};
///
/// let illness = Chain::from_edges("well", [("well", "well", 0.9), ("well", "ill", 0.1)])?;
/// assert_eq!(illness.length().mean()?.to_string(), "10");
///
/// let third = 1.0 / 3.0;
/// let floats = DMatrix::from_row_slice(3, 3, &[third, third, third, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]);
/// assert_eq!(Chain::from_matrix(['a', 'b', 'c'], &floats)?.length().mean()?.to_string(), "3/2");
///
/// let counts = DMatrix::from_row_slice(2, 2, &[9, 3, 0, 0]);
/// assert_eq!(Chain::from_weighted_matrix(["open", "closed"], &counts)?.length().mean()?.to_string(), "4");
/// # Ok::<(), ladderchain::Error>(())
/// ```
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The chain of all states that `step` leads to from `start`, in the order that they are found.
    ///
    /// `step` lists the next states with their chances. Chances of a repeated state add up, and a
    /// state with an empty list is absorbing.
    ///
    /// # Errors
    /// [`Error::RowSum`], [`Error::NegativeChance`], or [`Error::Number`] for a float that is not finite.
    /// [`Error::TooCostly`] past the default budget, which allows a few million states, so an endless
    /// chain is refused. [`within`](Self::within) sets another.
    pub fn from_fn<N: Number, I: IntoIterator<Item = (S, N)>>(
        start: S,
        mut step: impl FnMut(&S) -> I,
    ) -> Result<Self> {
        let budget = present_budget();
        let meter = Meter::new(&budget, TASK);
        let mut unexplored = HashSet::new();
        let space = explore(&[start], &meter, &mut |state, weights| {
            let mut chances = Vec::new();
            let mut is_absorbing = true;
            let mut bytes = 0;
            for (next, number) in step(state) {
                let chance = checked_chance(state, &next, number, &meter)?;
                is_absorbing = false;
                bytes += step_bytes::<S>(&chance);
                meter.room_for(bytes)?;
                if !chance.is_zero() {
                    chances.push((next, chance));
                } else if unexplored.insert(next) {
                    meter.reserve(step_bytes::<S>(&chance))?;
                }
            }
            if is_absorbing {
                return Ok(Successors::Absorbing);
            }
            let total = over_common_denominator(chances, weights, &meter)?;
            Ok(Successors::Weighted { total: row_total::<N, S>(state, weights, total) })
        })?;
        if !unexplored.is_empty() {
            for state in &space.states {
                unexplored.remove(state);
            }
        }
        let chain = Self::checked(space.states, space.transitions)?.with_budget(&budget);
        Ok(Self { has_unexplored: !unexplored.is_empty(), ..chain })
    }

    /// The chain with the given `(from, to, chance)` edges. A state with no edge out is absorbing.
    ///
    /// # Errors
    /// As [`from_fn`](Self::from_fn), and [`Error::UnknownState`] if no edge names `start`.
    pub fn from_edges<N: Number>(
        start: S,
        edges: impl IntoIterator<Item = (S, S, N)>,
    ) -> Result<Self> {
        Self::of_edges(start, edges, Meaning::Chances)
    }

    /// As [`from_edges`](Self::from_edges), with counts or any other weights. Those out of a state
    /// are divided by their sum, and if that is 0 the state is absorbing.
    ///
    /// # Errors
    /// As [`from_edges`](Self::from_edges), but never [`Error::RowSum`].
    pub fn from_weighted_edges<N: Number>(
        start: S,
        edges: impl IntoIterator<Item = (S, S, N)>,
    ) -> Result<Self> {
        Self::of_edges(start, edges, Meaning::Weights)
    }

    /// The chain whose chance of going from the `i`-th state to the `j`-th is `matrix[(i, j)]`.
    /// It starts in the first state.
    ///
    /// # Errors
    /// As [`from_fn`](Self::from_fn), [`Error::MatrixShape`] or [`Error::RepeatedState`].
    /// [`Error::RowSum`] says if the matrix looks transposed.
    pub fn from_matrix<N: Number + Clone>(
        states: impl IntoIterator<Item = S>,
        matrix: &DMatrix<N>,
    ) -> Result<Self> {
        Self::of_matrix(states, matrix, Meaning::Chances)
    }

    /// As [`from_matrix`](Self::from_matrix), with counts or any other weights. Each row is divided
    /// by its sum, and a row of zeros is absorbing.
    ///
    /// # Errors
    /// As [`from_matrix`](Self::from_matrix), but never [`Error::RowSum`].
    pub fn from_weighted_matrix<N: Number + Clone>(
        states: impl IntoIterator<Item = S>,
        matrix: &DMatrix<N>,
    ) -> Result<Self> {
        Self::of_matrix(states, matrix, Meaning::Weights)
    }

    /// Runs `make`, which calls any of the ways to make a chain. The making is held to `budget`,
    /// which the chain then keeps.
    ///
    /// # Errors
    /// Those of `make`.
    ///
    /// ```
    /// use ladderchain::{Budget, Chain, ErrorKind};
    ///
    /// let budget = Budget::new().with_memory_limit(1_000_000);
    /// let endless = Chain::within(&budget, || Chain::from_fn(0_u64, |&n| [(n + 1, 1)]));
    /// assert_eq!(endless.unwrap_err().kind(), ErrorKind::TooCostly);
    /// ```
    pub fn within(budget: &Budget, make: impl FnOnce() -> Result<Self>) -> Result<Self> {
        within(budget, make)
    }

    fn of_edges<N: Number>(
        start: S,
        edges: impl IntoIterator<Item = (S, S, N)>,
        meaning: Meaning,
    ) -> Result<Self> {
        let meter = BUDGET.with_borrow(|budget| Meter::new(budget, TASK));
        let mut found = Numbering::new([start]);
        let mut rows = vec![Row::new()];
        let mut names_start = false;
        for (from, to, number) in edges {
            let chance = checked_chance(&from, &to, number, &meter)?;
            meter.reserve(step_bytes::<S>(&chance))?;
            let [from, to] = [from, to].map(|state| found.number(state));
            names_start |= from == 0 || to == 0;
            rows.resize_with(found.states.len(), Row::new);
            rows[from].push((to, chance));
        }
        if !names_start {
            return Err(keys::unknown(&found.states[0]));
        }
        Self::of_rows::<N>(found.states, rows.into_iter().map(Ok), meaning, &meter)
    }

    /// The chain on these states, which are all that the edges may name. It starts in the first.
    #[cfg(feature = "files")]
    pub(crate) fn of_listed_edges(
        states: Vec<S>,
        edges: impl Iterator<Item = (S, S, Fraction)>,
    ) -> Result<Self> {
        let meter = BUDGET.with_borrow(|budget| Meter::new(budget, TASK));
        check_distinct(&states)?;
        let numbers: HashMap<&S, usize> = states.iter().zip(0..).collect();
        let number = |state: &S| numbers.get(state).copied().ok_or_else(|| keys::unknown(state));
        let mut rows = vec![Row::new(); states.len()];
        for (from, to, chance) in edges {
            rows[number(&from)?].push((number(&to)?, checked_chance(&from, &to, chance, &meter)?));
        }
        Self::of_rows::<Fraction>(states, rows.into_iter().map(Ok), Meaning::Chances, &meter)
    }

    fn of_matrix<N: Number + Clone>(
        states: impl IntoIterator<Item = S>,
        matrix: &DMatrix<N>,
        meaning: Meaning,
    ) -> Result<Self> {
        /// So many states too many are counted, so that an endless list is refused.
        const MOST_SPARE: usize = 1_000_000;
        let meter = BUDGET.with_borrow(|budget| Meter::new(budget, TASK));
        let (rows, columns) = matrix.shape();
        let states: Vec<S> = states.into_iter().take(rows.min(columns) + MOST_SPARE).collect();
        if rows != states.len() || columns != states.len() {
            return Err(Error::MatrixShape { rows, columns, states: states.len() });
        }
        check_distinct(&states)?;
        let entry = |i: usize, j: usize| {
            Ok((j, checked_chance(&states[i], &states[j], matrix[(i, j)].clone(), &meter)?))
        };
        let row = |i: usize| (0..columns).map(|j| entry(i, j)).collect();
        Self::of_rows::<N>(states.clone(), (0..rows).map(row), meaning, &meter)
    }

    /// The chain with a row for each state, which starts in the first. A state with an empty row is absorbing.
    fn of_rows<N: Number>(
        states: Vec<S>,
        rows: impl Iterator<Item = Result<Row>>,
        meaning: Meaning,
        meter: &Meter,
    ) -> Result<Self> {
        let mut builder = TransitionsBuilder::new(states.len(), states.len(), meter)?;
        let mut weights = Vec::new();
        for (state, row) in rows.enumerate() {
            let mut row = row?;
            if row.is_empty() {
                builder.push_absorbing()?;
                continue;
            }
            row.retain(|(_, chance)| !chance.is_zero());
            let total = over_common_denominator(row, &mut weights, meter)?;
            let total = match meaning {
                Meaning::Chances => row_total::<N, usize>(&state, &mut weights, total),
                Meaning::Weights if weights.is_empty() => {
                    builder.push_absorbing()?;
                    continue;
                }
                Meaning::Weights => over_own_sum(&mut weights),
            };
            builder.push(&mut weights, total)?;
        }
        let chain = Self::checked(states, builder.finish()?)?;
        Ok(BUDGET.with_borrow(|budget| chain.with_budget(budget)))
    }

    /// Refuses rows that do not sum to 1, and makes each state that only leads to itself absorbing.
    fn checked(states: Vec<S>, mut transitions: Transitions) -> Result<Self> {
        let faulty = faulty_rows(&transitions);
        // Of equal misses, the first is named.
        if let Some((state, sum)) =
            faulty.iter().rev().max_by_key(|(_, sum)| sum.complement().abs())
        {
            return Err(Error::RowSum {
                state: format!("{:?}", states[*state]),
                sum: sum.clone().into(),
                rows: faulty.len(),
                transposed: columns_sum_to_one(&transitions),
            });
        }
        transitions.absorb_loops();
        Ok(Self::from_parts(states, 0, transitions))
    }
}

/// The budget of a chain that is being made.
pub(super) fn present_budget() -> Budget {
    BUDGET.with_borrow(Budget::clone)
}

pub(super) fn within<T>(budget: &Budget, make: impl FnOnce() -> T) -> T {
    /// Puts the earlier budget back, even after a panic.
    struct Restore(Budget);
    impl Drop for Restore {
        fn drop(&mut self) {
            BUDGET.set(self.0.clone());
        }
    }
    let _restore = Restore(BUDGET.replace(budget.clone()));
    make()
}

fn check_distinct<S: Eq + Hash + Debug>(states: &[S]) -> Result<()> {
    in_range("the number of states", states.len(), 1, u32::MAX.into())?;
    let mut seen = HashSet::new();
    match states.iter().find(|&state| !seen.insert(state)) {
        Some(state) => Err(Error::RepeatedState { state: format!("{state:?}") }),
        None => Ok(()),
    }
}

pub(super) fn checked_chance<S: Debug>(
    from: &S,
    to: &S,
    number: impl Number,
    meter: &Meter,
) -> Result<Fraction> {
    meter.spend(EXPLORED_STEP)?;
    let chance = number.into_fraction()?;
    if chance.is_negative() {
        let of = format!("the step from {from:?} to {to:?}");
        return Err(Error::NegativeChance { of, chance: chance.into() });
    }
    Ok(chance)
}

/// The memory of a step that waits in a list, with room to grow, and of a new state at its end.
pub(super) fn step_bytes<S>(chance: &Fraction) -> u64 {
    integer_bytes(10, 0) + 4 * size_of::<S>() as u64 + chance.bits() as u64 / 4
}

/// What a row's weights are over: their own sum, if they are floats that miss the `total` by rounding.
pub(super) fn row_total<N: Number, S: PartialEq>(
    state: &S,
    weights: &mut [(S, UBig)],
    total: UBig,
) -> UBig {
    if N::IS_FLOAT && is_rounding(state, weights, &total) { over_own_sum(weights) } else { total }
}

/// The rows that do not sum to 1, with their sums.
fn faulty_rows(transitions: &Transitions) -> Vec<(usize, Fraction)> {
    let fault = |(state, total): (usize, &UBig)| {
        let sum: UBig = transitions.weights.row(state).map(|(_, weight)| weight).sum();
        (sum != *total).then(|| (state, Fraction::reduced(sum, total.clone())))
    };
    transitions.totals.iter().enumerate().filter_map(fault).collect()
}

fn columns_sum_to_one(transitions: &Transitions) -> bool {
    const TOLERANCE: f64 = 1e-9;
    let mut sums = vec![0.0; transitions.states()];
    for state in 0..transitions.states() {
        for (to, chance) in transitions.chances(state) {
            sums[to] += chance.to_f64();
        }
    }
    sums.iter().all(|sum: &f64| (sum - 1.0).abs() < TOLERANCE)
}
