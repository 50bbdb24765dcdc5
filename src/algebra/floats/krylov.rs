//! Approximate solutions by iteration, for a component that mixes fast. The method is van der Vorst's
//! BiCGSTAB, with a Gauss–Seidel sweep as its preconditioner.

use multiversion::multiversion;

use super::block::FloatRows;
use super::vectors::{add_multiple, dot, largest, size, subtract_from};
use crate::budget::Meter;
use crate::error::Result;

/// One solve in floats reduces the residuals by at most this factor.
const MOST_GAIN: f64 = (1_u64 << 42) as f64;
/// A head start, counted in bits, that allows some iterations before any bit has been gained.
const GRACE: f64 = 8.0;

/// Returns a solution of `x = side + steps x` whose residuals are smaller than the largest entry of `side` by about the
/// factor `gain`. Returns `None` if the iteration breaks down, or as soon as it has taken more than `patience`
/// iterations for each bit.
#[multiversion(targets("x86_64+avx2"))]
pub fn solve(
    steps: &FloatRows,
    side: &[f64],
    gain: f64,
    patience: f64,
    meter: &Meter,
) -> Result<Option<Vec<f64>>> {
    let rows = side.len();
    let mut residual = vec![0.0; rows];
    for row in 0..rows {
        residual[row] = side[row] + steps.dot(row, &residual);
    }
    let goal = (largest(side) / gain.min(MOST_GAIN)).max(largest(&residual) * f64::EPSILON);
    let is_done = |residual: &[f64]| residual.iter().all(|entry| entry.abs() <= goal);
    let first_size = size(&residual);
    let shadow: Vec<f64> = (0..rows).map(scattered).collect();

    // The image of a vector is the preconditioned matrix times that vector. It is the vector minus the result of one
    // Gauss–Seidel sweep on it with a right-hand side of 0. So each image begins as a copy of its vector.
    let mut x = vec![0.0; rows];
    let mut direction = residual.clone();
    let mut direction_image = residual.clone();
    let mut residual_image = vec![0.0; rows];
    let mut rho = dot(&shadow, &residual);
    let mut iterations = 0.0;
    let mut most_iterations = patience * GRACE;
    while !is_done(&residual) {
        iterations += 1.0;
        if iterations > most_iterations {
            most_iterations = patience * (GRACE + (first_size / size(&residual)).log2());
        }
        if !rho.is_finite() || iterations > most_iterations {
            return Ok(None);
        }
        meter.spend(steps.sweep_work() * 2)?;

        steps.sweep(&mut direction_image);
        let [shadow_by_image] = subtract_from(&direction, &mut direction_image, |image, rows| {
            [dot(&shadow[rows], image)]
        });
        let alpha = rho / shadow_by_image;
        for ((residual, copy), image) in
            residual.iter_mut().zip(&mut residual_image).zip(&direction_image)
        {
            *residual -= alpha * image;
            *copy = *residual;
        }
        if is_done(&residual) {
            add_multiple(&mut x, alpha, &direction);
            break;
        }

        steps.sweep(&mut residual_image);
        let [image_by_image, residual_by_image, shadow_by_image, shadow_by_residual] =
            subtract_from(&residual, &mut residual_image, |image, rows| {
                let residual = &residual[rows.clone()];
                let shadow = &shadow[rows];
                [dot(image, image), dot(residual, image), dot(shadow, image), dot(shadow, residual)]
            });
        let omega = residual_by_image / image_by_image;
        let next_rho = shadow_by_residual - omega * shadow_by_image;
        let beta = next_rho / rho * alpha / omega;
        rho = next_rho;
        let images = residual_image.iter().zip(&mut direction_image);
        let vectors = x.iter_mut().zip(&mut residual).zip(&mut direction);
        for (((x, residual), direction), (residual_image, direction_image)) in vectors.zip(images) {
            *x += alpha * *direction + omega * *residual;
            *residual -= omega * residual_image;
            *direction = *residual + beta * (*direction - omega * *direction_image);
            *direction_image = *direction;
        }
    }
    // Adding the residual amounts to one more sweep, after which no true residual is larger than the ones measured here.
    add_multiple(&mut x, 1.0, &residual);
    Ok(Some(x))
}

/// An entry of BiCGSTAB's shadow vector. The vector is dense so that a sparse right-hand side does not
/// make the recurrence break down.
fn scattered(row: usize) -> f64 {
    const GOLDEN_STEP: u32 = 0x9E37_79B9;
    0.5 + f64::from((row as u32).wrapping_mul(GOLDEN_STEP)) / f64::from(u32::MAX)
}
