//! The shape of a slow chain's distribution, in floats, for a picture.

use dashu_int::UBig;
use nalgebra::{DMatrix, DVector};

use crate::model::TransientPart;
use crate::number::Fraction;

/// About the cdf after each of 0 to `count` strides of so many steps, by dense matrices.
pub fn strided_cdf(part: &TransientPart, stride: u64, count: u64) -> Vec<f64> {
    let end = part.rows();
    let chance = |row: usize, weight: &UBig| {
        Fraction::reduced(weight.clone(), part.totals[row].clone()).to_f64()
    };
    // The matrix is kept less the identity, so that a chance near 1 loses nothing.
    let mut step: DMatrix<f64> = DMatrix::zeros(end + 1, end + 1);
    for row in 0..end {
        step[(row, row)] = -1.0;
        for (to, weight) in part.weights.row(row) {
            step[(row, to)] = if to == row {
                -chance(row, &(&part.totals[row] - weight))
            } else {
                chance(row, weight)
            };
        }
    }
    for (row, weight) in &part.exits {
        step[(*row, end)] = chance(*row, weight);
    }

    let then = |first: &DMatrix<f64>, second: &DMatrix<f64>| first + second + first * second;
    let mut leap = step.clone();
    for bit in (0..stride.ilog2()).rev() {
        leap = then(&leap, &leap);
        if stride >> bit & 1 == 1 {
            leap = then(&leap, &step);
        }
    }
    let mut ended: DVector<f64> = DVector::zeros(end + 1);
    ended[end] = 1.0;
    let mut cdf = Vec::new();
    for _ in 0..=count {
        cdf.push(ended[part.start_or_absorbing_row()]);
        ended += &leap * &ended;
    }
    cdf
}
