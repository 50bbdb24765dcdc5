//! Everything that is remembered about a transient part. The engines fill it in.
//!
//! A failure is never remembered, so a larger budget can try again.

use std::sync::{Arc, Mutex, OnceLock};

use crate::algebra::{Equations, Series, StepMatrix, WordSolver};
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::float_steps::FloatCdf;
use crate::threads::Memo;

#[derive(Debug, Default)]
pub(crate) struct Cache {
    /// Each keeps its factorisations.
    pub(super) equations: OnceLock<Equations>,
    pub(super) transposed_equations: Memo<Equations>,
    /// `None` if the totals are balanced as they are.
    pub(super) balanced_transposed_equations: Memo<Option<Equations>>,
    /// The binomial moments from the start, up to the highest order yet found.
    pub binomial_moments: Mutex<Vec<Fraction>>,

    /// The latest bounds on the binomial moments, after the bits that they were found to.
    pub moment_bounds: Mutex<(usize, Vec<Interval>)>,

    /// `None` if the region cannot be solved in machine words.
    pub word_solver: Memo<Option<WordSolver>>,
    /// The start's cdf in floats, as far as it has been stepped.
    pub float_cdf: Mutex<Option<FloatCdf>>,
    pub step_matrix: Memo<Arc<StepMatrix>>,
    /// The chance of being absorbed on each step.
    pub series: Memo<Series>,
}
