//! The results that are cached for a transient part. The engines fill the cache in.
//!
//! A failure is never cached, so a computation can be tried again with a larger budget.

use std::sync::{Arc, Mutex, OnceLock};

use crate::algebra::{Equations, Series, StepMatrix, WordSolver};
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::float_steps::FloatCdf;
use crate::threads::Memo;

#[derive(Debug, Default)]
pub(crate) struct Cache {
    /// The equations of the part. This system and the two transposed systems each keep their factorisations.
    pub(super) equations: OnceLock<Equations>,
    pub(super) transposed_equations: Memo<Equations>,
    /// The transpose of the balanced equations, or `None` if the totals are already of about the same length.
    pub(super) balanced_transposed_equations: Memo<Option<Equations>>,
    /// The binomial moments from the start, up to the highest order found so far.
    pub binomial_moments: Mutex<Vec<Fraction>>,

    /// The latest bounds on the binomial moments, as the pair (precision in bits, bounds).
    pub moment_bounds: Mutex<(usize, Vec<Interval>)>,

    /// The solver in machine words, or `None` if the region cannot be solved in machine words.
    pub word_solver: Memo<Option<WordSolver>>,
    /// The cdf from the start in floating point, for as many steps as have been computed.
    pub float_cdf: Mutex<Option<FloatCdf>>,
    pub step_matrix: Memo<Arc<StepMatrix>>,
    /// The probability of being absorbed at each step.
    pub series: Memo<Series>,
}
