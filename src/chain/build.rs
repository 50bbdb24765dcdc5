//! The constructors of a chain, and the check that each row of probabilities sums to 1.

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

/// The transitions out of one state: the index of each next state, with its probability.
type Row = Vec<(usize, Fraction)>;

/// How the numbers in a row are interpreted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Chances,
    /// Each weight is divided by the sum of its row. A row of zeros makes its state absorbing.
    Weights,
}

/// # Making a chain
///
/// A probability can be any [`Number`]. The probabilities out of a state form its *row*, and a row of [`Fraction`]s
/// must sum to exactly 1.
///
/// An `f64` is read as its shortest decimal, so `0.1` is 1/10. A row of floats whose sum differs from 1 only through
/// rounding is divided by its sum. A difference counts as rounding if both of these hold:
///
/// - It is at most 10^-12, or rounding the entries to between 10 and 15 decimal places explains it.
/// - It is at most a thousandth of the probability of leaving the state.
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
    /// Builds a chain by exploring every state that can be reached from `start`. The states are listed in the order
    /// in which they are found.
    ///
    /// `step` returns the next states of a state, each with its probability. If it lists a state twice, the
    /// probabilities are added. If it returns an empty list, the state is absorbing.
    ///
    /// # Errors
    /// - [`Error::RowSum`] if the probabilities out of a state do not sum to 1.
    /// - [`Error::NegativeChance`] if a probability is negative.
    /// - [`Error::Number`] if a float is infinite or NaN.
    /// - [`Error::OutOfRange`] if the common denominator of a row has more than 65,536 bits.
    /// - [`Error::TooCostly`] if the budget runs out, as it does for an infinite chain. The default budget allows a
    ///   few million states, and [`within`](Self::within) sets another.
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
            let total = over_common_denominator(&mut chances, weights, &meter)?;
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

    /// Builds a chain from a list of `(from, to, probability)` transitions. A state with no outgoing transition is
    /// absorbing.
    ///
    /// # Errors
    /// Returns [`Error::UnknownState`] if `start` occurs in no transition. Invalid probabilities and an exhausted
    /// budget give the same errors as in [`from_fn`](Self::from_fn).
    pub fn from_edges<N: Number>(
        start: S,
        edges: impl IntoIterator<Item = (S, S, N)>,
    ) -> Result<Self> {
        Self::of_edges(start, edges, Meaning::Chances)
    }

    /// Builds a chain from a list of `(from, to, weight)` transitions, where the weights may be observed counts, for
    /// example.
    ///
    /// The weights out of a state are divided by their sum. If that sum is 0, the state is absorbing.
    ///
    /// # Errors
    /// Returns [`Error::NegativeChance`] if a weight is negative. The other errors are those of
    /// [`from_edges`](Self::from_edges), except that [`Error::RowSum`] cannot occur.
    pub fn from_weighted_edges<N: Number>(
        start: S,
        edges: impl IntoIterator<Item = (S, S, N)>,
    ) -> Result<Self> {
        Self::of_edges(start, edges, Meaning::Weights)
    }

    /// Builds a chain from its transition matrix: `matrix[(i, j)]` is the probability of moving from the `i`-th state
    /// to the `j`-th. The first state is the start state.
    ///
    /// # Errors
    /// - [`Error::MatrixShape`] unless the matrix has one row and one column for each state.
    /// - [`Error::RepeatedState`] if a state is listed twice.
    /// - [`Error::RowSum`] if a row does not sum to 1. The error says whether the matrix looks transposed.
    /// - The other errors of [`from_fn`](Self::from_fn), for an invalid entry or an exhausted budget.
    #[doc(alias = "stochastic matrix")]
    pub fn from_matrix<N: Number + Clone>(
        states: impl IntoIterator<Item = S>,
        matrix: &DMatrix<N>,
    ) -> Result<Self> {
        Self::of_matrix(states, matrix, Meaning::Chances)
    }

    /// Builds a chain from a matrix of weights, such as observed counts. The first state is the start state.
    ///
    /// Each row is divided by its sum. A row of zeros makes its state absorbing.
    ///
    /// # Errors
    /// Returns [`Error::NegativeChance`] if a weight is negative. The other errors are those of
    /// [`from_matrix`](Self::from_matrix), except that [`Error::RowSum`] cannot occur.
    pub fn from_weighted_matrix<N: Number + Clone>(
        states: impl IntoIterator<Item = S>,
        matrix: &DMatrix<N>,
    ) -> Result<Self> {
        Self::of_matrix(states, matrix, Meaning::Weights)
    }

    /// Builds a chain under `budget` instead of the default budget.
    ///
    /// `make` may call any of the constructors. The budget limits the construction, and the chain keeps it for later
    /// computations.
    ///
    /// # Errors
    /// Returns the error that `make` returns.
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

    /// Builds a chain on the given `states`, of which the first is the start. An edge may not name any other state.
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
        /// The most surplus states that are counted, so that an infinite iterator gives an error instead of a hang.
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

    /// Builds a chain from one row per state. The first state is the start, and a state with an empty row is
    /// absorbing.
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
            let total = over_common_denominator(&mut row, &mut weights, meter)?;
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

    /// Checks that every row sums to 1, and marks each state that leads only to itself as absorbing.
    fn checked(states: Vec<S>, mut transitions: Transitions) -> Result<Self> {
        let faulty = faulty_rows(&transitions);
        // The error names the row whose sum is furthest from 1, or the first such row if there is a tie.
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

/// The budget for a chain under construction: the one given to the innermost `within`, or else the default.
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

/// The bytes of one buffered transition and of the new state that it may lead to, including spare capacity.
pub(super) fn step_bytes<S>(chance: &Fraction) -> u64 {
    integer_bytes(10, 0) + 4 * size_of::<S>() as u64 + chance.bits() as u64 / 4
}

/// The denominator of a row's weights. It is `total`, unless the weights came from floats and their sum differs from
/// `total` only through rounding. In that case it is their own sum.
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
