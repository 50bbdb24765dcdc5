//! Every cost constant, and the price of each operation.
//!
//! Times are in units of work, each about a nanosecond on one core. `cargo bench --bench forecasts`
//! prints forecast beside real time, for tasks that each rest on a few of these constants.

use crate::work::{EliminationSize, HadamardSize, Operation, Work};

// Memory.

/// The units of work that a byte counts as.
const BYTE: f64 = 40.0;
const TRANSITION_BYTES: f64 = 8.0;
const FIGURE_BYTES: f64 = 300.0;
const MULTIPLIER_BYTES: f64 = 12.0;
const SYSTEM_ROW_BYTES: f64 = 128.0;
const SYSTEM_ENTRY_BYTES: f64 = 20.0;
/// A fraction or an interval, beside its digits.
const NUMBER_BYTES: f64 = 64.0;

// Building a chain.

const TRANSITION: f64 = 30.0;
const HASHED_ROLL: f64 = 100.0;
const EXPLORED_STEP: f64 = 400.0;
const WEIGHTED_ROLL: f64 = 60.0;
/// A pass over a long integer that allocates its result, for each word.
const ALLOCATED_WORD: f64 = 8.0;

// Linear systems.

const ELIMINATION_ENTRY: f64 = 15.0;
const ROW_UPDATE: f64 = 0.7;
const FRONT_UPDATE: f64 = 1.0;
/// What a row takes of a lifting step, as a number of entries.
const ENTRIES_PER_ROW: f64 = 4.0;
const SUBSTITUTION_ENTRY: f64 = 1.2;
const SUBSTITUTION_FILL: f64 = 1.0;
const WORD_RESIDUAL_ENTRY: f64 = 1.0;
const LONG_RESIDUAL_ENTRY: f64 = 50.0;
const LONG_RESIDUAL_WORD: f64 = 3.2;

const INTEGER_TERM: f64 = 50.0;
const INTEGER_TERM_WORD: f64 = 2.5;
const ELIMINATED_TERM: f64 = 50.0;
const ELIMINATED_TERM_WORD: f64 = 150.0;
const REDUCTION: f64 = 400.0;
const REDUCTION_WORD: f64 = 400.0;

// Refinement.

const FLOAT_SETUP: f64 = 50.0;
const FLOAT_UPDATE: f64 = 1.5;
const FLOAT_SWEEP_ENTRY: f64 = 1.5;
const FLOAT_SWEEP_ROW: f64 = 8.0;
const RESIDUAL_ROW: f64 = 60.0;
const RESIDUAL_ENTRY: f64 = 3.0;
/// The bits that a round of refinement usually gains, and the sweeps that its proposal takes.
pub(super) const BITS_PER_ROUND: usize = 32;
pub(super) const SWEEPS_PER_ROUND: usize = 10;

// Long integers. The exponents fit the mix of multiplication algorithms at the sizes met.

const PRODUCT: f64 = 100.0;
const PRODUCT_EXPONENT: f64 = 1.5;
const SHORT_PRODUCT_EXPONENT: f64 = 1.7;
const INTERVAL_PRODUCT: f64 = 150.0;
const INTERVAL_PRODUCT_WORD: f64 = 3.0;
const GCD_WORD_SQUARED: f64 = 1.0;
const RECONSTRUCTION: f64 = 2_000.0;
const RECONSTRUCTION_WORD: f64 = 150.0;
const RECONSTRUCTION_WORD_SQUARED: f64 = 0.8;
const CHINESE_REMAINDER: f64 = 500.0;
const CHINESE_REMAINDER_PRODUCTS: f64 = 25.0;
const FRACTION_TERM: f64 = 500.0;
const FRACTION_TERM_WORD: f64 = 640.0;

// One batch of primes.

const BATCH_SETUP: f64 = 2_000.0;
const RESIDUE: f64 = 8.0;
const RESIDUE_WORD: f64 = 1.3;
const BERLEKAMP_MASSEY_ORDER_SQUARED: f64 = 5.0;
const SCHUR_COHN_LENGTH_SQUARED: f64 = 1.8;
const QUOTIENT_ORDER_SQUARED: f64 = 5.5;
const NEWTON_DEGREE_SQUARED: f64 = 0.35;
const RECURRENCE_TERM: f64 = 1.5;
const HORNER_TERM: f64 = 2.0;

// Distributions and matches.

const STEP: f64 = 100.0;
const STEP_TERM: f64 = 1.6;
const STEP_TERM_WORD: f64 = 0.6;
const FIXED_POINT_TERM: f64 = 35.0;
const FIXED_POINT_TERM_WORD: f64 = 5.0;
const RESCALING: f64 = 50.0;
const SQUARING_TERM: f64 = 150.0;
const SQUARING_TERM_PRODUCTS: f64 = 2.0;
const EXACT_MATCH_STEP: f64 = 300.0;
const EXACT_MATCH_STEP_PRODUCTS: f64 = 16.0;
const ROUNDED_MATCH_STEP_PRODUCTS: f64 = 2.5;

// Players who meet.

const JOINT_SWEEP: f64 = 2_000.0;
const JOINT_STATE: f64 = 3.0;
const JOINT_MOVE: f64 = 0.3;
const EXTRAPOLATED_STATE: f64 = 6.0;

// Simulation.

const WALK_STEP: f64 = 30.0;
const WALK_TRANSITION: f64 = 3.0;
pub(super) const TABLE_ROLL: f64 = 0.5;
pub(super) const SINGLE_ROLL: f64 = 20.0;
/// Setting a game up, as a number of rolls.
pub(super) const GAME_SETUP_ROLLS: f64 = 20.0;
/// A report's games were asked for by number, so they may take this many times the limit...
pub(super) const ASKED_GAMES_ALLOWANCE: f64 = 100.0;
/// ...unless one game takes this much, which its asker cannot have expected.
pub(super) const LONG_GAME: f64 = 5e5;

// Printing.

/// A row of a table and its JSON, as a number of digits.
const PRINTED_ROW_DIGITS: f64 = 1_000.0;
const PRINTED_DIGIT: f64 = 20.0;
const PRINTED_DIGIT_PRODUCTS: f64 = 0.15;
/// A square of a board as SVG, with the copies made on its way to the page.
const DRAWN_SQUARE_BYTES: f64 = 5_000.0;

// Thresholds.

/// Work that repays waking another thread.
pub(super) const WORTH_SHARING: f64 = 5e4;
pub(super) const PROGRESS_INTERVAL: u64 = 1 << 22;
/// The work that a progress bar leaves room for, since a later stage may yet be announced.
pub(super) const PROGRESS_RESERVE: f64 = 1e8;
/// The work that a search may do before it is judged by its forecast.
pub(super) const SEARCH_TRIAL: f64 = 2e7;
/// The most that an estimate of the means may take.
pub(super) const ESTIMATE_LIMIT: f64 = 1e9;
/// The exact route must spend a little to learn its own cost, so it is offered only this share of
/// the certified route's.
pub(super) const EXACT_TRIAL_SHARE: f64 = 0.25;
/// The most that a report spends on a fraction that was not asked for.
pub(super) const UNASKED_FRACTION: f64 = 1e9;
/// The same where a long fraction would not be shown.
pub(super) const UNSHOWN_FRACTION: f64 = 1e7;

/// The work that stepping may do before a chain of at most so many rows is taken for slow.
pub(super) const STEPPING_TRIAL: f64 = 2e8;
pub(super) const SMALL_CHAIN_ROWS: usize = 150;
/// The most that is spent on the modes of a slow chain before their tail is forecast.
pub(super) const SLOW_MODES_LIMIT: f64 = 1e9;
/// The share of lifting's least work that first goes to elimination by components, if that is at
/// least this much.
pub(super) const ELIMINATION_SHARE: f64 = 0.5;
pub(super) const WORTH_ELIMINATING: f64 = 1e6;
/// What is added to that share for each row and entry of a triangular system.
pub(super) const TRIANGLE_TERM: f64 = 2.0 * INTEGER_TERM;
/// Where lifting to Cramer's bound would take more than this, the fraction may be much shorter...
pub(super) const WORTH_GUESSING: f64 = 2e9;
/// ...and this share of that work, but no more than this, goes to guessing it.
pub(super) const GUESSING_SHARE: f64 = 0.125;
pub(super) const GUESSING_LIMIT: f64 = 4e9;

/// A joint chain of no more states is written out if its sweeps take this share of the limit.
pub(super) const SMALL_JOINT_STATES: usize = 100_000;
pub(super) const SWEEPING_SHARE: f64 = 0.25;

// The rounds of a search, in means of the quickest player.

pub(super) const MODES_MEANS: f64 = 4.0;
pub(super) const PAIRS_MEANS: f64 = 2.0;
/// The means in which the survival of one player loses a bit: usually, and at the fewest.
pub(super) const USUAL_MEANS_PER_BIT: f64 = 0.5;
pub(super) const FEWEST_MEANS_PER_BIT: f64 = 0.1;
/// By so many means most games have ended, and the rate of decay has set in.
pub(super) const SETTLED_MEANS: f64 = 2.0;

/// The price of some work.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub time: f64,
    pub bytes: f64,
}

impl Cost {
    pub fn of(stage: &[Work]) -> Self {
        let mut total = Self::default();
        for work in stage {
            total.time += time_of(*work);
            total.bytes += work.times as f64 * bytes(work.operation);
        }
        total
    }

    pub(super) fn of_time(time: f64) -> Self {
        Self { time, bytes: 0.0 }
    }

    /// Printing so many figures to so many places.
    pub fn of_decimals(count: usize, places: usize) -> Self {
        Self::of_time(count as f64 * printing(places as f64 + PRINTED_ROW_DIGITS))
    }

    /// Printing fractions whose denominators have these numbers of bits.
    pub fn of_fractions(bits: impl Iterator<Item = u64>) -> Self {
        let digits = |bits: u64| 2.0 * bits as f64 * std::f64::consts::LOG10_2;
        Self::of_time(bits.map(digits).map(printing).sum())
    }

    pub fn of_drawing(squares: u32) -> Self {
        Self { time: 0.0, bytes: f64::from(squares) * DRAWN_SQUARE_BYTES }
    }

    /// Time and memory as one number, which is what the limit is on.
    pub fn units(self) -> f64 {
        self.time + BYTE * self.bytes
    }
}

pub(super) fn time_of(work: Work) -> f64 {
    work.times as f64 * time(work.operation)
}

fn time(operation: Operation) -> f64 {
    use Operation::*;
    match operation {
        Transition => TRANSITION,
        HashedRoll => HASHED_ROLL,
        ExploredStep => EXPLORED_STEP,
        WalkStep { transitions } => WALK_STEP + WALK_TRANSITION * transitions as f64,
        WeightedRoll { bits } => WEIGHTED_ROLL + ALLOCATED_WORD * words(bits),

        Elimination(size) => elimination(size),
        LiftingStep { rows, entries, fill, residual_bits } => {
            let entries = entries as f64 + ENTRIES_PER_ROW * rows as f64;
            let residual = match residual_bits {
                None => WORD_RESIDUAL_ENTRY,
                Some(bits) => LONG_RESIDUAL_ENTRY + LONG_RESIDUAL_WORD * words(bits),
            };
            entries * (SUBSTITUTION_ENTRY + residual) + SUBSTITUTION_FILL * fill as f64
        }
        RationalReconstruction { bits } => {
            let words = words(bits);
            RECONSTRUCTION
                + RECONSTRUCTION_WORD * words
                + RECONSTRUCTION_WORD_SQUARED * words * words
        }
        ChineseRemainder { bits } => CHINESE_REMAINDER + CHINESE_REMAINDER_PRODUCTS * product(bits),

        IntegerTerm { bits, factor_bits } => {
            INTEGER_TERM + INTEGER_TERM_WORD * words(bits) * words(factor_bits).max(1.0)
        }
        EliminatedTerm { bits } => {
            ELIMINATED_TERM + ELIMINATED_TERM_WORD * words(bits) + time(Gcd { bits })
        }
        Reduction { bits } => REDUCTION + REDUCTION_WORD * words(bits) + time(Gcd { bits }),

        FloatSetup => FLOAT_SETUP,
        FloatUpdate => FLOAT_UPDATE,
        FloatSweep { rows, entries } => {
            FLOAT_SWEEP_ROW * rows as f64 + FLOAT_SWEEP_ENTRY * entries as f64
        }
        Residual { rows, entries, total_bits } => {
            let entry = match total_bits {
                None => RESIDUAL_ENTRY,
                Some(bits) => LONG_RESIDUAL_ENTRY + LONG_RESIDUAL_WORD * words(bits),
            };
            rows as f64 * (RESIDUAL_ROW + entry) + entries as f64 * entry
        }

        BerlekampMassey { order, bits } => {
            BERLEKAMP_MASSEY_ORDER_SQUARED * square(order) + residues(2 * order, bits)
        }
        SchurCohn { length, bits } => {
            SCHUR_COHN_LENGTH_SQUARED * square(length) + residues(2 * length, bits)
        }
        HadamardProduct(size) => hadamard_product(size),
        PolynomialQuotient { order, numerators, bits } => {
            BATCH_SETUP
                + QUOTIENT_ORDER_SQUARED * square(order)
                + residues((numerators + 1) * order, bits)
        }
        PolynomialSquare { order, bits } => {
            square(order + 1) * (SQUARING_TERM + SQUARING_TERM_PRODUCTS * product(bits))
        }

        Step { terms, bits } => STEP + terms as f64 * (STEP_TERM + STEP_TERM_WORD * words(bits)),
        FixedPointTerm { bits } => FIXED_POINT_TERM + FIXED_POINT_TERM_WORD * words(bits),
        Rescaling { bits } => RESCALING + ALLOCATED_WORD * words(bits),
        JointSweep { states, moves } => {
            JOINT_SWEEP + states as f64 * (JOINT_STATE + JOINT_MOVE * moves as f64)
        }
        Extrapolation { states } => EXTRAPOLATED_STATE * states as f64,
        ExactMatchStep { games, bits } => {
            let one_game = (words(bits) + 1.0).powf(SHORT_PRODUCT_EXPONENT);
            EXACT_MATCH_STEP + EXACT_MATCH_STEP_PRODUCTS * games as f64 * one_game
        }
        RoundedMatchStep { bits } => ROUNDED_MATCH_STEP_PRODUCTS * interval_product(bits),

        Product { bits } => PRODUCT + product(bits),
        Gcd { bits } => GCD_WORD_SQUARED * words(bits) * words(bits),
        IntervalProduct { bits } => interval_product(bits),
        FractionTerm { bits } => FRACTION_TERM + FRACTION_TERM_WORD * words(bits),

        StoredTransition | StoredFigure | StoredMultiplier | StoredSystem { .. } => 0.0,
        StoredInteger { .. } | StoredFraction { .. } | StoredInterval { .. } => 0.0,
    }
}

fn bytes(operation: Operation) -> f64 {
    match operation {
        Operation::StoredTransition => TRANSITION_BYTES,
        Operation::StoredFigure => FIGURE_BYTES,
        Operation::StoredMultiplier => MULTIPLIER_BYTES,
        Operation::StoredSystem { rows, entries } => {
            SYSTEM_ROW_BYTES * rows as f64 + SYSTEM_ENTRY_BYTES * entries as f64
        }
        Operation::StoredInteger { bits } => bits as f64 / 8.0,
        Operation::StoredFraction { bits } => NUMBER_BYTES + bits as f64 / 8.0,
        Operation::StoredInterval { bits } => NUMBER_BYTES + 2.0 * bits as f64 / 8.0,
        _ => 0.0,
    }
}

fn elimination(size: EliminationSize) -> f64 {
    ELIMINATION_ENTRY * size.entries as f64
        + ROW_UPDATE * size.row_updates as f64
        + FRONT_UPDATE * size.front_updates as f64
}

fn hadamard_product(size: HadamardSize) -> f64 {
    let horner_terms = (size.numerators + 1) * (2 * size.order + size.factors);
    let per_degree = NEWTON_DEGREE_SQUARED * size.degree as f64
        + RECURRENCE_TERM * size.recurrence_terms as f64
        + HORNER_TERM * horner_terms as f64;
    BATCH_SETUP + size.degree as f64 * per_degree
}

/// Reducing so many integers modulo a batch of primes.
fn residues(count: usize, bits: usize) -> f64 {
    count as f64 * (RESIDUE + RESIDUE_WORD * words(bits))
}

fn interval_product(bits: usize) -> f64 {
    INTERVAL_PRODUCT + INTERVAL_PRODUCT_WORD * words(bits).powf(SHORT_PRODUCT_EXPONENT)
}

fn printing(digits: f64) -> f64 {
    PRINTED_DIGIT * digits + PRINTED_DIGIT_PRODUCTS * digits.powf(PRODUCT_EXPONENT)
}

fn product(bits: usize) -> f64 {
    words(bits).powf(PRODUCT_EXPONENT)
}

fn words(bits: usize) -> f64 {
    bits as f64 / 64.0
}

fn square(size: usize) -> f64 {
    size as f64 * size as f64
}
