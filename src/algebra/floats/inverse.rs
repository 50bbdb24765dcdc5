//! The inverse of `I - Q` in floats, by blocks, so that nearly all the work is in matrix products.

use nalgebra::DMatrix;

use crate::budget::{Meter, Work};
use crate::error::Result;

/// The work of multiplying two dense matrices of this size. The processor does about 16 terms at once.
pub fn product_work(size: usize) -> Work {
    Work::words(size) * size * (size + 100) / 16
}

/// Returns `(I - Q)^-1`, where no entry of `Q` is negative and its powers tend to 0.
pub fn fundamental_matrix(mut chances: DMatrix<f64>, meter: &Meter) -> Result<DMatrix<f64>> {
    let size = chances.nrows();
    if size == 1 {
        return Ok(chances.map(|staying| 1.0 / (1.0 - staying)));
    }
    let [first, second] = [size / 2, size - size / 2];
    meter.spend(product_work(second) * 6 + Work::CALL * 10)?;
    let block =
        |row: usize, column: usize, shape: (usize, usize)| chances.view((row, column), shape);
    let within_first = fundamental_matrix(block(0, 0, (first, first)).into_owned(), meter)?;
    let leaving = &within_first * block(0, first, (first, second));
    let entering = block(first, 0, (second, first)) * &within_first;
    // This is the chain on the second block, once the paths through the first block are bypassed.
    let reduced =
        block(first, first, (second, second)) + block(first, 0, (second, first)) * &leaving;
    let within_second = fundamental_matrix(reduced, meter)?;
    let to_first = &within_second * entering;
    chances.view_mut((0, 0), (first, first)).copy_from(&(within_first + &leaving * &to_first));
    chances.view_mut((0, first), (first, second)).copy_from(&(leaving * &within_second));
    chances.view_mut((first, 0), (second, first)).copy_from(&to_first);
    chances.view_mut((first, first), (second, second)).copy_from(&within_second);
    Ok(chances)
}
