//! A chain as dense nalgebra matrices.

use std::fmt::Debug;

use dashu_int::IBig;
use nalgebra::DMatrix;

use super::Chain;
use crate::error::Result;
use crate::exact::System;
use crate::graph::marked;
use crate::number::Fraction;
use crate::work::{BYTE, Meter, RAISE};

/// An exact matrix with the state of each row and column.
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
    pub fn matrix(&self) -> Result<Matrix<S>> {
        self.block(|_| true, |_| true)
    }

    /// The block `Q` of the canonical form: steps among the states that are not absorbing.
    ///
    /// # Errors
    /// As [`matrix`](Self::matrix).
    pub fn q(&self) -> Result<Matrix<S>> {
        self.block(|absorbing| !absorbing, |absorbing| !absorbing)
    }

    /// The block `R` of the canonical form: steps from the other states to the absorbing ones.
    ///
    /// # Errors
    /// As [`matrix`](Self::matrix).
    pub fn r(&self) -> Result<Matrix<S>> {
        self.block(|absorbing| !absorbing, |absorbing| absorbing)
    }

    /// The fundamental matrix `(I - Q)^-1`: expected visits to the column's state from the row's.
    /// States in a closed loop, whose visits are infinite, are left out.
    ///
    /// # Errors
    /// Only those of the budget. It costs a solve for each state; [`visits`](Self::visits) gives one row.
    pub fn fundamental(&self) -> Result<Matrix<S>> {
        let meter = self.budget.meter(
            "the fundamental matrix",
            "ask for the visits from one state, or raise the work limit",
        );
        let recurrent = self.transitions.weights.graph().recurrent();
        let transient: Vec<usize> =
            (0..recurrent.len()).filter(|&state| !recurrent[state]).collect();
        let (n, (weights, totals)) = (transient.len(), self.transitions.among(&transient));
        afford_dense(n, n, crate::number::product_bits(&totals) / 4, &meter)?;
        let (system, all) = (System::new(&weights, &totals), (0..n).collect::<Vec<usize>>());
        let columns = meter.map_alike(&all, |&column| {
            let mut b = vec![IBig::ZERO; n];
            b[column] = totals[column].clone().into();
            system.solve(&b, &all, &meter)
        })?;
        let states = self.named(transient);
        Ok(Matrix {
            rows: states.clone(),
            columns: states,
            entries: DMatrix::from_iterator(n, n, columns.into_iter().flatten()),
        })
    }

    /// Each test is given whether a state is absorbing.
    fn block(&self, has_row: fn(bool) -> bool, has_column: fn(bool) -> bool) -> Result<Matrix<S>> {
        let select = |has: fn(bool) -> bool| {
            marked(&self.transitions.absorbing.iter().map(|&a| has(a)).collect::<Vec<bool>>())
                .collect::<Vec<usize>>()
        };
        let (rows, columns) = (select(has_row), select(has_column));
        afford_dense(rows.len(), columns.len(), 0, &self.budget.meter("a dense matrix", RAISE))?;
        let mut entries = DMatrix::zeros(rows.len(), columns.len());
        for (i, &state) in rows.iter().enumerate() {
            for (to, chance) in self.transitions.chances(state) {
                if let Ok(j) = columns.binary_search(&to) {
                    entries[(i, j)] = chance;
                }
            }
        }
        Ok(Matrix { rows: self.named(rows), columns: self.named(columns), entries })
    }
}

fn afford_dense(rows: usize, columns: usize, digit_bytes: usize, meter: &Meter) -> Result<()> {
    meter.afford(BYTE * rows as f64 * columns as f64 * (64 + digit_bytes) as f64)
}
