//! How an engine tells of its work: as operations and their sizes, with no price on them.
//!
//! The planner prices each [`Operation`] in `planner/costs.rs`, and it alone may refuse.

use crate::error::Result;

/// The progress callback of every engine. An error from it ends the computation.
pub(crate) trait Monitor: Sync {
    /// Tells of a stage that is about to begin.
    fn announce(&self, stage: &[Work]) -> Result<()>;

    /// Tells of work as it is done.
    fn record(&self, work: Work) -> Result<()>;

    /// Whether work is long enough to share among threads.
    fn is_worth_sharing(&self, work: Work) -> bool;
}

/// An operation, so many times over.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Work {
    pub operation: Operation,
    pub times: usize,
}

/// Something that an engine does or stores. `bits` is the length of the integers that it handles.
/// A size too large to count is `usize::MAX`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Operation {
    /// Finding or copying one transition of a chain.
    Transition,
    /// Playing one roll, and looking up the state that it leads to in a hash table.
    HashedRoll,
    /// Taking one transition from the caller's function.
    ExploredStep,
    /// One step of a simulated chain, among so many transitions.
    WalkStep {
        transitions: usize,
    },
    /// Carrying one weight through one roll of a turn.
    WeightedRoll {
        bits: usize,
    },

    /// Gaussian elimination modulo a prime, or a stretch of it.
    Elimination(EliminationSize),
    /// One p-adic digit of a solution. `residual_bits` is `None` if the residuals fit a word.
    LiftingStep {
        rows: usize,
        entries: usize,
        fill: usize,
        residual_bits: Option<usize>,
    },
    RationalReconstruction {
        bits: usize,
    },
    ChineseRemainder {
        bits: usize,
    },
    /// A product of two integers, added to a sum.
    IntegerTerm {
        bits: usize,
        factor_bits: usize,
    },
    /// One weight of an equation in integers, as another is substituted and the result reduced.
    EliminatedTerm {
        bits: usize,
    },
    /// Making a fraction in lowest terms.
    Reduction {
        bits: usize,
    },

    /// Putting one entry or one row into floats, in the order of the components.
    FloatSetup,
    /// One update of a float factorisation.
    FloatUpdate,
    /// A pass of floats over a sparse matrix, with a few over its vectors.
    FloatSweep {
        rows: usize,
        entries: usize,
    },
    /// An exact residual. `total_bits` is `None` if the weights fit a word.
    Residual {
        rows: usize,
        entries: usize,
        total_bits: Option<usize>,
    },

    /// Berlekamp–Massey, for one batch of primes. The next three are also for one batch.
    BerlekampMassey {
        order: usize,
        bits: usize,
    },
    SchurCohn {
        length: usize,
        bits: usize,
    },
    HadamardProduct(HadamardSize),
    PolynomialQuotient {
        order: usize,
        numerators: usize,
        bits: usize,
    },
    /// Squaring a polynomial modulo another of this order.
    PolynomialSquare {
        order: usize,
        bits: usize,
    },

    /// One product of a sparse matrix and a vector.
    Step {
        terms: usize,
        bits: usize,
    },
    /// One product of two numbers in fixed point, added to a sum.
    FixedPointTerm {
        bits: usize,
    },
    /// Bringing one weight, or one denominator, to the common denominator of its matrix.
    Rescaling {
        bits: usize,
    },
    /// A pass over one stage of a joint chain, whose states have up to so many moves.
    JointSweep {
        states: usize,
        moves: usize,
    },
    Extrapolation {
        states: usize,
    },
    /// One step of the recurrence for a match, exactly.
    ExactMatchStep {
        games: usize,
        bits: usize,
    },
    /// The same, rounded one way.
    RoundedMatchStep {
        bits: usize,
    },

    Product {
        bits: usize,
    },
    Gcd {
        bits: usize,
    },
    IntervalProduct {
        bits: usize,
    },
    /// Adding a short multiple of a fraction to a sum.
    FractionTerm {
        bits: usize,
    },

    StoredTransition,
    StoredFigure,
    /// One multiplier of a factorisation.
    StoredMultiplier,
    /// A system under refinement: its matrix in integers and in floats, and the vectors of a round.
    StoredSystem {
        rows: usize,
        entries: usize,
    },
    StoredInteger {
        bits: usize,
    },
    /// `bits` is the length of the numerator and the denominator together.
    StoredFraction {
        bits: usize,
    },
    StoredInterval {
        bits: usize,
    },
}

impl Operation {
    pub fn once(self) -> Work {
        self.times(1)
    }

    pub fn times(self, times: usize) -> Work {
        Work { operation: self, times }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EliminationSize {
    /// The entries of the matrix.
    pub entries: usize,
    /// The additions that substitute into a new row.
    pub row_updates: usize,
    /// The multiplications that eliminate an unknown from the front.
    pub front_updates: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct HadamardSize {
    /// The degree of the product's denominator.
    pub degree: usize,
    /// The order of the recurrence that it is reduced by.
    pub order: usize,
    pub factors: usize,
    pub numerators: usize,
    /// The terms that the power sums and the factors take, for each degree.
    pub recurrence_terms: usize,
}

/// A count of steps as a size.
pub(crate) fn size_of_count(count: u64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

/// A monitor that allows everything.
#[cfg(test)]
pub(crate) struct Unwatched;

#[cfg(test)]
impl Monitor for Unwatched {
    fn announce(&self, _: &[Work]) -> Result<()> {
        Ok(())
    }

    fn record(&self, _: Work) -> Result<()> {
        Ok(())
    }

    fn is_worth_sharing(&self, _: Work) -> bool {
        true
    }
}
