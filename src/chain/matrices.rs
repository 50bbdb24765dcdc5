//! A chain as dense nalgebra matrices.

use std::fmt::{self, Debug};
use std::hash::Hash;

use nalgebra::DMatrix;
use num_traits::Zero;

use super::{Chain, name_of};
use crate::budget::{Work, integer_bytes};
use crate::engine::exact::states::fundamental_column;
use crate::error::Result;
use crate::graph::marked;
use crate::model::TransientPart;
use crate::number::{Fraction, printable, product_bits};

/// A matrix of exact fractions whose rows and columns are labelled with states.
///
/// [`Chain::matrix`] and [`Chain::fundamental`] are two of the methods that return one. It prints as a table: `{}`
/// shows fractions, and `{:.N}` shows `N` decimal places.
///
/// ```
/// # use ladderchain::*;
/// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
/// let funnel = Chain::from_weighted_edges("trial", counts)?;
/// let r = funnel.r()?;
/// assert_eq!((r.rows(), r.columns()), (&["trial"][..], &["paid", "left"][..]));
/// assert_eq!(r.to_f64()[(0, 0)], 0.5);
/// assert_eq!(r.to_string(), "       paid  left\ntrial   1/2  3/10");
/// assert_eq!(format!("{:.2}", funnel.fundamental()?), "       trial\ntrial   1.25");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix<S> {
    rows: Vec<S>,
    columns: Vec<S>,
    entries: DMatrix<Fraction>,
}

/// The canonical form of an absorbing chain: the blocks `Q` and `R`, with the matrices `N`, `t` and `B` derived from
/// them.
///
/// [`Chain::worked`] returns it. The rows are the transient states that can be reached from the start, in the order
/// of [`Chain::states`]. Each reachable state that leads only to itself has a column in `r` and `b`. A closed class
/// of several states has no column, so `t` counts the steps until the chain is absorbed or enters such a class.
///
/// ```
/// use ladderchain::Chain;
///
/// let worked = Chain::from_weighted_edges('a', [('a', 'a', 2), ('a', 'y', 5), ('a', 'z', 3)])?.worked()?;
/// assert_eq!(worked.t[0].to_string(), "5/4");
/// assert_eq!(worked.b.to_string(), "     y    z\na  5/8  3/8");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "canonical form")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Worked<S> {
    /// `Q`: the transition probabilities between transient states.
    pub q: Matrix<S>,
    /// `R`: the transition probabilities from the transient states to the states that lead only to themselves.
    pub r: Matrix<S>,
    /// The fundamental matrix `N = (I - Q)^-1`: the expected number of visits to the column's state, starting from
    /// the row's state.
    pub n: Matrix<S>,
    /// `t = N 1`: the expected number of steps from each transient state until the chain leaves the transient states.
    pub t: Vec<Fraction>,
    /// `B = N R`: the probability of absorption in the column's state, starting from the row's state.
    pub b: Matrix<S>,
}

impl<S> Matrix<S> {
    /// The state of each row.
    pub fn rows(&self) -> &[S] {
        &self.rows
    }

    /// The state of each column.
    pub fn columns(&self) -> &[S] {
        &self.columns
    }

    /// The exact entries.
    pub fn exact(&self) -> &DMatrix<Fraction> {
        &self.entries
    }

    /// The matrix with each entry rounded to the nearest `f64`.
    pub fn to_f64(&self) -> DMatrix<f64> {
        self.entries.map(|entry| entry.to_f64())
    }
}

impl<S: Debug> fmt::Display for Matrix<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |state: &S| printable(&name_of(state));
        let entry = |entry: &Fraction| {
            f.precision().map_or_else(|| entry.to_string(), |places| entry.rounded(places))
        };
        let mut columns =
            vec![[String::new()].into_iter().chain(self.rows.iter().map(name)).collect()];
        for (state, entries) in self.columns.iter().zip(self.entries.column_iter()) {
            columns.push([name(state)].into_iter().chain(entries.iter().map(entry)).collect());
        }
        f.write_str(&side_by_side(&columns))
    }
}

/// Lays out columns of cells as a table. The first column is left-aligned, and the others are right-aligned.
fn side_by_side(columns: &[Vec<String>]) -> String {
    let mut lines = vec![String::new(); columns[0].len()];
    for (index, cells) in columns.iter().enumerate() {
        let width = cells.iter().map(|cell| cell.chars().count()).fold(0, usize::max);
        for (line, cell) in lines.iter_mut().zip(cells) {
            let padding = " ".repeat(width - cell.chars().count());
            *line +=
                &if index == 0 { format!("{cell}{padding}") } else { format!("  {padding}{cell}") };
        }
    }
    lines.join("\n")
}

/// The bytes needed for `cells` fractions whose numerators and denominators have `bits` bits each.
fn dense_bytes(cells: usize, bits: usize) -> u64 {
    integer_bytes(cells.saturating_mul(2), bits)
        .saturating_add(integer_bytes(cells.saturating_mul(4), 0))
}

/// # Matrices
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The transition matrix `P`: the probability of moving from the row's state to the column's state in one step.
    ///
    /// The matrix is dense. The other methods of a chain do not need it, and so can handle far larger chains.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the matrix would exceed the memory limit. The default
    /// limit allows about 3,700 states.
    #[doc(alias = "transition matrix")]
    pub fn matrix(&self) -> Result<Matrix<S>> {
        let all: Vec<usize> = (0..self.states.len()).collect();
        self.block(&all, &all)
    }

    /// The block `Q` of the canonical form: the transition probabilities between the states that are not absorbing.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the dense matrix would exceed the memory limit.
    pub fn q(&self) -> Result<Matrix<S>> {
        let (_, others) = self.absorbing_and_others();
        self.block(&others, &others)
    }

    /// The block `R` of the canonical form: the transition probabilities from the non-absorbing states to the
    /// absorbing states.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the dense matrix would exceed the memory limit.
    pub fn r(&self) -> Result<Matrix<S>> {
        let (absorbing, others) = self.absorbing_and_others();
        self.block(&others, &absorbing)
    }

    /// The fundamental matrix `N = (I - Q)^-1`: the expected number of visits to the column's state, starting from
    /// the row's state.
    ///
    /// Only transient states are included, since a state in a closed class is visited infinitely often. This costs
    /// one linear solve per state. If you need only the start state's row, use [`visits`](Self::visits).
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    #[doc(alias = "fundamental matrix")]
    pub fn fundamental(&self) -> Result<Matrix<S>> {
        self.inverse_over(&self.process.all_transient())
    }

    /// The canonical form of the chain, with the textbook matrices `Q`, `R`, `N`, `t` and `B`, restricted to the
    /// states that can be reached from the start.
    ///
    /// This costs one linear solve per transient state.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn worked(&self) -> Result<Worked<S>> {
        let part = self.process.until_recurrent();
        let n = self.inverse_over(part)?;
        let graph = self.process.transitions.graph();
        let ends: Vec<usize> = marked(&graph.reachable_from(self.process.start.states()))
            .filter(|&state| graph.is_sink(state))
            .collect();
        let r = self.block(part.states(), &ends)?;
        let meter = self.meter("the worked matrices");
        let sum_work = Work::gcd(n.entries.iter().map(Fraction::bits).fold(0, usize::max) / 2) * 2;
        let terms = r.entries.iter().filter(|chance| !chance.is_zero()).count() + part.rows();
        meter.charge(sum_work * terms * part.rows(), 0)?;
        let ending = |row: usize, end: usize| {
            let ways = (0..part.rows()).filter(|&last| !r.entries[(last, end)].is_zero());
            ways.map(|last| &n.entries[(row, last)] * &r.entries[(last, end)]).sum()
        };
        let b = Matrix { entries: DMatrix::from_fn(part.rows(), ends.len(), ending), ..r.clone() };
        let t = n.entries.row_iter().map(|row| row.iter().sum()).collect();
        Ok(Worked { q: self.block(part.states(), part.states())?, r, n, t, b })
    }

    fn inverse_over(&self, part: &TransientPart) -> Result<Matrix<S>> {
        let meter = self.meter("the fundamental matrix");
        let size = part.rows();
        // The numerator and the denominator of an entry each have about as many bits as the determinant.
        meter
            .reserve(dense_bytes(size.saturating_mul(size), product_bits(part.totals().iter())))?;
        part.equations().modular(&meter)?.factor(&meter)?;
        let indices: Vec<usize> = (0..size).collect();
        let columns =
            meter.map_alike(&indices, |&column, meter| fundamental_column(part, column, meter))?;
        let entries = DMatrix::from_iterator(size, size, columns.into_iter().flatten());
        Ok(Matrix { rows: self.named(part.states()), columns: self.named(part.states()), entries })
    }

    fn absorbing_and_others(&self) -> (Vec<usize>, Vec<usize>) {
        (0..self.states.len()).partition(|&state| self.process.transitions.absorbing[state])
    }

    /// The block of the transition matrix with the given rows and columns. Both lists must be sorted.
    fn block(&self, rows: &[usize], columns: &[usize]) -> Result<Matrix<S>> {
        let cells = rows.len().saturating_mul(columns.len());
        self.meter("a dense matrix").room_for(dense_bytes(cells, 0))?;
        let mut entries = DMatrix::zeros(rows.len(), columns.len());
        for (i, &state) in rows.iter().enumerate() {
            for (to, chance) in self.process.transitions.chances(state) {
                if let Ok(j) = columns.binary_search(&to) {
                    entries[(i, j)] = chance;
                }
            }
        }
        Ok(Matrix { rows: self.named(rows), columns: self.named(columns), entries })
    }
}
