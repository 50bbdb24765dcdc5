//! A chain as dense nalgebra matrices.

use std::fmt::Debug;

use nalgebra::DMatrix;

use super::Chain;
use crate::engine::exact::states::fundamental_column;
use crate::error::Result;
use crate::number::{Fraction, product_bits};
use crate::work::{Monitor, Operation};

/// An exact matrix with the state of each row and column.
///
/// ```
/// # use ladderchain::*;
/// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
/// let funnel = Chain::from_weighted_edges("trial", counts)?;
/// let r = funnel.r()?;
/// assert_eq!((r.rows(), r.columns()), (&["trial"][..], &["paid", "left"][..]));
/// assert_eq!(r.to_f64()[(0, 0)], 0.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix<S> {
    rows: Vec<S>,
    columns: Vec<S>,
    entries: DMatrix<Fraction>,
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

    /// The nearest float to each entry.
    pub fn to_f64(&self) -> DMatrix<f64> {
        self.entries.map(|entry| entry.to_f64())
    }
}

impl<S: Clone + PartialEq + Debug> Chain<S> {
    /// The transition matrix `P`: the chance of one step from the row's state to the column's.
    ///
    /// # Errors
    /// [`Error::TooCostly`](crate::Error::TooCostly) if it is too large to hold densely, which by
    /// default is past about 1,900 states. No other question needs it.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.matrix()?.exact()[(0, 2)].to_string(), "3/10");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn matrix(&self) -> Result<Matrix<S>> {
        let all: Vec<usize> = (0..self.states.len()).collect();
        self.block(&all, &all)
    }

    /// The block `Q` of the canonical form: steps among the states that are not absorbing.
    ///
    /// # Errors
    /// As [`matrix`](Self::matrix).
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.q()?.exact()[(0, 0)].to_string(), "1/5");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn q(&self) -> Result<Matrix<S>> {
        let (_, others) = self.absorbing_and_others();
        self.block(&others, &others)
    }

    /// The block `R` of the canonical form: steps from the other states to the absorbing ones.
    ///
    /// # Errors
    /// As [`matrix`](Self::matrix).
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.r()?.exact()[(0, 0)].to_string(), "1/2");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn r(&self) -> Result<Matrix<S>> {
        let (absorbing, others) = self.absorbing_and_others();
        self.block(&others, &absorbing)
    }

    /// The fundamental matrix `(I - Q)^-1`: expected visits to the column's state from the row's.
    /// States in a closed loop, whose visits are infinite, are left out.
    ///
    /// # Errors
    /// Only those of the budget. It costs a solve for each state; [`visits`](Self::visits) gives one row.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let counts = [("trial", "trial", 20), ("trial", "paid", 50), ("trial", "left", 30)];
    /// let funnel = Chain::from_weighted_edges("trial", counts)?;
    /// assert_eq!(funnel.fundamental()?.exact()[(0, 0)].to_string(), "5/4");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn fundamental(&self) -> Result<Matrix<S>> {
        let meter = self.meter("the fundamental matrix");
        let part = self.process.all_transient();
        let size = part.rows();
        // Both parts of an entry are about as long as the determinant.
        let entry = Operation::StoredFraction { bits: 2 * product_bits(part.totals.iter()) };
        meter.announce(&[entry.times(size.saturating_mul(size))])?;
        part.equations().modular().factor(&meter)?;

        let indices: Vec<usize> = (0..size).collect();
        let columns =
            meter.map_alike(&indices, |&column, meter| fundamental_column(&part, column, meter))?;
        let entries = DMatrix::from_iterator(size, size, columns.into_iter().flatten());
        Ok(Matrix { rows: self.named(&part.states), columns: self.named(&part.states), entries })
    }

    fn absorbing_and_others(&self) -> (Vec<usize>, Vec<usize>) {
        (0..self.states.len()).partition(|&state| self.process.transitions.absorbing[state])
    }

    /// Both lists of states are in order.
    fn block(&self, rows: &[usize], columns: &[usize]) -> Result<Matrix<S>> {
        let cells = rows.len().saturating_mul(columns.len());
        self.meter("a dense matrix")
            .announce(&[Operation::StoredFraction { bits: 0 }.times(cells)])?;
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
