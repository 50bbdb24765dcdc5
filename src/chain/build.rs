//! The ways to describe a chain, and the check that each row sums to 1.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::hash::Hash;

use dashu_int::UBig;
use nalgebra::DMatrix;
use num_traits::{One, Zero};

use super::{Chain, Transitions};
use crate::error::{Error, Result, in_range};
use crate::number::Fraction;

/// The chances out of one state, each with the number of the state that it leads to.
type Row = Vec<(usize, Fraction)>;

impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The chain of all states that `step` leads to from `start`, in the order that they are found.
    ///
    /// `step` lists the next states with their chances. Chances of a repeated state add up, and a
    /// state with an empty list is absorbing.
    ///
    /// # Errors
    /// [`Error::RowSum`], [`Error::NegativeChance`], or [`Error::OutOfRange`] past a million transitions
    /// or 128 MiB of chances, so an endless chain is refused.
    pub fn from_fn<I: IntoIterator<Item = (S, Fraction)>>(
        start: S,
        mut step: impl FnMut(&S) -> I,
    ) -> Result<Self> {
        let (mut index, mut rows) = (Index::starting_with(start), Vec::new());
        while let Some(state) = index.states.get(rows.len()).cloned() {
            let mut row = Row::new();
            for (next, chance) in step(&state) {
                index.count(&chance)?;
                // A state that has no chance is not explored; the entry only marks the row as given.
                row.push((if chance.is_zero() { 0 } else { index.of(next)? }, chance));
            }
            rows.push(row);
        }
        Self::from_rows(index.states, rows, true)
    }

    /// The chain with the given `(from, to, chance)` edges. A state with no edge out is absorbing.
    ///
    /// # Errors
    /// As [`from_fn`](Self::from_fn), and [`Error::UnknownState`] if no edge names `start`.
    pub fn from_edges(start: S, edges: impl IntoIterator<Item = (S, S, Fraction)>) -> Result<Self> {
        let (mut index, mut rows, mut named) =
            (Index::starting_with(start), Vec::<Row>::new(), false);
        for (from, to, chance) in edges {
            index.count(&chance)?;
            let (from, to) = (index.of(from)?, index.of(to)?);
            named |= from == 0 || to == 0;
            rows.resize_with(index.states.len(), Row::new);
            rows[from].push((to, chance));
        }
        if !named {
            return Err(Error::UnknownState { state: format!("{:?}", index.states[0]) });
        }
        Self::from_rows(index.states, rows, true)
    }

    /// The chain whose chance of going from the `i`-th state to the `j`-th is `matrix[(i, j)]`.
    /// It starts in the first state.
    ///
    /// # Errors
    /// [`Error::MatrixShape`], [`Error::RepeatedState`], [`Error::NegativeChance`], or
    /// [`Error::RowSum`], which says if the matrix looks transposed.
    pub fn from_matrix(
        states: impl IntoIterator<Item = S>,
        matrix: &DMatrix<Fraction>,
    ) -> Result<Self> {
        let states: Vec<S> =
            states.into_iter().take(Transitions::MAX_STATES as usize + 1).collect();
        let (rows, columns) = matrix.shape();
        if (rows, columns) != (states.len(), states.len()) {
            return Err(Error::MatrixShape { rows, columns, states: states.len() });
        }
        let row = |i: usize| {
            (0..columns)
                .filter(|&j| !matrix[(i, j)].is_zero())
                .map(|j| (j, matrix[(i, j)].clone()))
                .collect()
        };
        Self::from_rows(states, (0..rows).map(row).collect(), false)
    }

    /// Checks the rows. An empty one is absorbing if `empty_absorbs`, and otherwise sums to 0.
    pub(crate) fn from_rows(
        states: Vec<S>,
        mut rows: Vec<Row>,
        empty_absorbs: bool,
    ) -> Result<Self> {
        in_range("the number of states", states.len(), 1, Transitions::MAX_STATES)?;
        let mut seen = HashSet::new();
        if let Some(state) = states.iter().find(|&state| !seen.insert(state)) {
            return Err(Error::RepeatedState { state: format!("{state:?}") });
        }
        let mut transitions = Transitions::with_capacity(states.len(), 0);
        for (from, row) in rows.iter_mut().enumerate() {
            if let Some((to, chance)) = row.iter().find(|(_, chance)| chance.is_negative()) {
                let of = format!("the step from {:?} to {:?}", states[from], states[*to]);
                return Err(Error::NegativeChance { of, chance: chance.clone().into() });
            }
            if row.is_empty() && empty_absorbs {
                row.push((from, Fraction::one()));
            }
            row.retain(|(_, chance)| !chance.is_zero());
            let (mut weights, total) = Transitions::over_one_denominator(row)?;
            transitions.push(&mut weights, total)?;
            transitions.absorbing[from] = row.iter().all(|&(to, _)| to == from);
        }
        let sum =
            |from: usize| transitions.weights.row(from).map(|(_, weight)| weight).sum::<UBig>();
        match (0..rows.len())
            .find(|&from| rows[from].is_empty() || sum(from) != transitions.totals[from])
        {
            None => Ok(Self::from_parts(states, 0, transitions)),
            Some(from) => {
                let sum = Box::new(rows[from].iter().map(|(_, chance)| chance).sum());
                Err(Error::RowSum {
                    state: format!("{:?}", states[from]),
                    sum,
                    transposed: columns_sum_to_one(rows),
                })
            }
        }
    }
}

fn columns_sum_to_one(rows: Vec<Row>) -> bool {
    let mut columns = vec![Vec::new(); rows.len()];
    rows.into_iter().flatten().for_each(|(to, chance)| columns[to].push(chance));
    // The rough test keeps the exact one off a column that would be slow to add up.
    let roughly = |column: &Vec<Fraction>| {
        (column.iter().map(Fraction::to_f64).sum::<f64>() - 1.0).abs() < 1e-6
    };
    columns.iter().all(roughly)
        && columns.iter().all(|column| column.iter().sum::<Fraction>().is_one())
}

/// Numbers the states as they are met, and watches the chain's size.
struct Index<S> {
    states: Vec<S>,
    numbers: HashMap<S, usize>,
    bytes: usize,
}

impl<S: Clone + Eq + Hash> Index<S> {
    fn starting_with(start: S) -> Self {
        Self { states: vec![start.clone()], numbers: HashMap::from([(start, 0)]), bytes: 0 }
    }

    fn of(&mut self, state: S) -> Result<usize> {
        let number = *self.numbers.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.states.len() - 1
        });
        in_range("the number of states", self.states.len(), 1, Transitions::MAX_STATES)
            .map(|()| number)
    }

    fn count(&mut self, chance: &Fraction) -> Result<()> {
        self.bytes += Transitions::chance_bytes(chance);
        Transitions::check_size(self.bytes)
    }
}
