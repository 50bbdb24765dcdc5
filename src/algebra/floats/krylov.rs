//! Approximate solutions by iteration, for a component that mixes fast. The method is van der Vorst's
//! BiCGSTAB, with a Gauss–Seidel sweep as its preconditioner.

use multiversion::multiversion;

use super::block::Block;
use super::vectors::{add_multiple, dot, size};
use crate::budget::Meter;
use crate::error::Result;

/// One solve in floats gives at most this many bits of accuracy.
const MOST_BITS: usize = 40;
/// Extra bits of accuracy to aim for. They are needed because the residual is measured by its norm and
/// after a sweep, not entry by entry.
const SPARE_BITS: usize = 5;
/// A head start, counted in bits, that allows some iterations before any bit has been gained.
const GRACE: f64 = 8.0;

/// Replaces `side` by the solution, with an accuracy of about `bits` bits. Returns `false` and leaves `side` unchanged
/// if the iteration breaks down, or as soon as it has taken more than `patience` iterations for each bit.
#[multiversion(targets("x86_64+avx2"))]
pub fn solve(
    block: &Block,
    side: &mut [f64],
    bits: usize,
    patience: f64,
    meter: &Meter,
) -> Result<bool> {
    let rows = side.len();
    let mut residual = vec![0.0; rows];
    for row in 0..rows {
        residual[row] = side[row] + block.steps.dot(row, &residual);
    }
    let first_size = size(&residual);
    let goal = size(side).min(first_size) / ((bits + SPARE_BITS).min(MOST_BITS) as f64).exp2();
    let goal = goal.max(first_size * f64::EPSILON);
    let shadow: Vec<f64> = (0..rows).map(scattered).collect();

    let mut x = vec![0.0; rows];
    let mut direction = residual.clone();
    let mut direction_image = vec![0.0; rows];
    let mut residual_image = vec![0.0; rows];
    let mut rho = dot(&shadow, &residual);
    let mut least_size = first_size;
    let mut iterations = 0.0;
    while least_size > goal {
        iterations += 1.0;
        let bits_gained = (first_size / least_size).log2();
        if !rho.is_finite() || iterations > patience * (GRACE + bits_gained) {
            return Ok(false);
        }
        meter.spend(block.steps.sweep_work() * 2)?;

        apply(block, &direction, &mut direction_image);
        let alpha = rho / dot(&shadow, &direction_image);
        add_multiple(&mut residual, -alpha, &direction_image);
        if size(&residual) <= goal {
            add_multiple(&mut x, alpha, &direction);
            break;
        }

        apply(block, &residual, &mut residual_image);
        let omega = dot(&residual_image, &residual) / dot(&residual_image, &residual_image);
        for (((x, residual), direction), image) in
            x.iter_mut().zip(&mut residual).zip(&direction).zip(&residual_image)
        {
            *x += alpha * direction + omega * *residual;
            *residual -= omega * image;
        }
        least_size = least_size.min(size(&residual));

        let next_rho = dot(&shadow, &residual);
        let beta = next_rho / rho * alpha / omega;
        rho = next_rho;
        for ((direction, residual), image) in
            direction.iter_mut().zip(&residual).zip(&direction_image)
        {
            *direction = residual + beta * (*direction - omega * image);
        }
    }
    side.copy_from_slice(&x);
    Ok(true)
}

/// An entry of BiCGSTAB's shadow vector. The vector is dense so that a sparse right-hand side does not
/// make the recurrence break down.
fn scattered(row: usize) -> f64 {
    const GOLDEN_STEP: u32 = 0x9E37_79B9;
    0.5 + f64::from((row as u32).wrapping_mul(GOLDEN_STEP)) / f64::from(u32::MAX)
}

/// Sets `image` to the preconditioned matrix times `x`. That product is `x` minus the result of one
/// Gauss–Seidel sweep on `x` with a right-hand side of 0.
#[inline(always)]
fn apply(block: &Block, x: &[f64], image: &mut [f64]) {
    image.copy_from_slice(x);
    block.steps.sweep(image);
    for (swept, own) in image.iter_mut().zip(x) {
        *swept = own - *swept;
    }
}
