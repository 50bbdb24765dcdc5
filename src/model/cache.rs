//! Everything that is remembered about a transient part. The engines fill it in.
//!
//! A failure is never remembered, so a larger budget can try again.

use std::sync::{Mutex, OnceLock};

use crate::algebra::{Equations, Series, StepMatrix};
use crate::number::Fraction;
use crate::threads::Memo;

#[derive(Debug, Default)]
pub(crate) struct Cache {
    /// Each keeps its factorisations.
    pub(super) equations: OnceLock<Equations>,
    pub(super) transposed_equations: OnceLock<Equations>,
    /// `None` if the totals are balanced as they are.
    pub(super) balanced_transposed_equations: OnceLock<Option<Equations>>,
    /// The binomial moments from the start, up to the highest order yet found.
    pub binomial_moments: Mutex<Vec<Fraction>>,

    /// The latest bounds on the binomial moments, after the bits that they were found to.
    pub moment_bounds: Mutex<(usize, Vec<[Fraction; 2]>)>,
    pub step_matrix: Memo<StepMatrix>,
    /// The chance of being absorbed on each step.
    pub series: Memo<Series>,
    /// For forecasts only: about the mean steps from each row, if that is quick to find.
    pub estimated_means: OnceLock<Option<Vec<f64>>>,
}
