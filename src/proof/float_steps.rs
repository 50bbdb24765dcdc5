//! Theorem 10: a sum of products of non-negative floats has an error bound that is known in advance.
//!
//! The probability of each state is propagated forward step by step. Only the *window*, the range of states that hold
//! some probability, is read. A long board or a layered model therefore costs far less than its size suggests.
//! Once a step merely scales all the probabilities by one factor, the later steps no longer read the matrix.

use std::ops::Range;

use dashu_int::UBig;
use multiversion::multiversion;

use super::interval::Interval;
use super::scaled::Scaled;
use crate::graph::Sparse;

/// Errors are counted in units of `2^-UNIT_BITS`, which is twice the unit roundoff.
const UNIT_BITS: usize = 52;
/// The units of error that a step may add, apart from one unit for each term of a sum. They cover
/// converting a probability to a float, multiplying by it, and everything that is flushed to 0.
const OTHER_UNITS: u64 = 18;
/// Masses below `LEAST_MASS` and transition probabilities below `LEAST_CHANCE` are flushed to 0, so
/// that no product underflows.
const LEAST_MASS: f64 = 1.0 / (1_u128 << 84) as f64;
const LEAST_CHANCE: f64 = LEAST_MASS * LEAST_MASS;

/// The shortest row that is stored densely. Vector registers do not speed up a shorter row.
const LEAST_DENSE: usize = 16;

/// The number of steps between two tests for a steady decay.
const STEPS_BETWEEN_TESTS: u64 = 16;

/// The cumulative distribution function (cdf) in floats: the probability of having reached a target
/// after each step so far.
#[derive(Debug)]
pub struct FloatCdf {
    matrix: FloatMatrix,
    mass: Vec<f64>,
    /// The buffer for the masses after the next step. All entries are 0 between steps.
    next: Vec<f64>,
    window: Range<usize>,
    cdf: Vec<f64>,
    /// Whether the start is a distribution, whose conversion to floats errs by no more than a step does.
    is_start_rounded: bool,
    decay: Option<Decay>,
}

/// A state of affairs in which each step multiplies all the masses by the same `rate`.
#[derive(Debug)]
struct Decay {
    /// The number of steps that came before.
    since: u64,
    rate: f64,
    /// The probability that reached a target in the first such step.
    ended: f64,
    /// The product of the rates so far.
    scale: f64,
}

#[derive(Debug, Default)]
struct FloatMatrix {
    rows: Vec<Row>,
    /// The column of each entry, for the rows that are not stored densely.
    columns: Vec<u32>,
    chances: Vec<f64>,
    /// The most terms in any sum: the number of transitions into one state, or into all the targets together.
    most_terms: u64,
}

/// One row of the matrix. A row is dense if it is long and stores a probability for every column of its `span`.
#[derive(Clone, Debug, Default)]
struct Row {
    /// The probability of a transition into a target.
    exit: f64,
    span: Range<u32>,
    first_column: u32,
    chances: Range<u32>,
}

impl FloatMatrix {
    fn of(
        weights: &Sparse,
        totals: &[UBig],
        is_open: &dyn Fn(usize) -> bool,
        is_target: &[bool],
    ) -> Self {
        let dictionary: Vec<Scaled> = weights.dictionary().iter().map(Scaled::of).collect();
        let mut matrix = Self { rows: vec![Row::default(); totals.len()], ..Self::default() };
        let mut terms = vec![0_u32; totals.len()];
        let mut steps = Vec::new();
        for state in (0..totals.len()).filter(|&state| is_open(state)) {
            let total = Scaled::of(&totals[state]);
            let mut exit = 0.0;
            for (to, code) in weights.coded_row(state) {
                let chance = dictionary[code].over(total);
                if chance >= LEAST_CHANCE && is_target[to] {
                    exit += chance;
                    matrix.most_terms += 1;
                } else if chance >= LEAST_CHANCE && is_open(to) {
                    steps.push((to as u32, chance));
                    terms[to] += 1;
                }
            }
            matrix.rows[state] = Row { exit, ..matrix.push(&steps) };
            steps.clear();
        }
        matrix.most_terms = terms.into_iter().map(u64::from).fold(matrix.most_terms, u64::max);
        matrix
    }

    /// Stores the transitions of one row. `steps` must be sorted by column.
    fn push(&mut self, steps: &[(u32, f64)]) -> Row {
        let (Some(&(first, _)), Some(&(last, _))) = (steps.first(), steps.last()) else {
            return Row::default();
        };
        let span = first..last + 1;
        let first_chance = self.chances.len();
        let first_column = self.columns.len() as u32;
        if steps.len() >= LEAST_DENSE && 2 * span.len() <= 3 * steps.len() {
            self.chances.resize(first_chance + span.len(), 0.0);
            for &(to, chance) in steps {
                self.chances[first_chance + (to - first) as usize] = chance;
            }
        } else {
            self.columns.extend(steps.iter().map(|&(to, _)| to));
            self.chances.extend(steps.iter().map(|&(_, chance)| chance));
        }
        Row {
            exit: 0.0,
            span,
            first_column,
            chances: first_chance as u32..self.chances.len() as u32,
        }
    }
}

impl FloatCdf {
    /// Starts the chain in `start`. Probability that enters a state which is neither open nor a target is discarded.
    pub fn new(
        weights: &Sparse,
        totals: &[UBig],
        is_open: &dyn Fn(usize) -> bool,
        is_target: &[bool],
        start: &[(usize, UBig)],
    ) -> Self {
        let total = Scaled::of(&start.iter().map(|(_, weight)| weight).sum());
        let share = |weight: &UBig| Scaled::of(weight).over(total);
        let mut mass = vec![0.0; totals.len()];
        let mut ended = UBig::ZERO;
        for (state, weight) in start {
            if is_target[*state] {
                ended += weight;
            } else if share(weight) >= LEAST_MASS {
                mass[*state] = share(weight);
            }
        }
        Self {
            matrix: FloatMatrix::of(weights, totals, is_open, is_target),
            mass,
            next: vec![0.0; totals.len()],
            window: start[0].0..start[start.len() - 1].0 + 1,
            cdf: vec![share(&ended)],
            is_start_rounded: start.len() > 1,
            decay: None,
        }
    }

    pub fn steps(&self) -> u64 {
        self.cdf.len() as u64 - 1
    }

    /// Takes one more step, and returns the approximate number of operations that it took.
    pub fn step(&mut self) -> usize {
        let steps = self.steps();
        let so_far = self.cdf[steps as usize];
        if let Some(decay) = &mut self.decay {
            decay.scale = if decay.scale < LEAST_MASS { 0.0 } else { decay.scale * decay.rate };
            self.cdf.push(so_far + decay.scale * decay.ended);
            return 1;
        }
        let window = self.window.clone();
        let is_tested = (steps + 1).is_multiple_of(STEPS_BETWEEN_TESTS);
        let earlier = is_tested.then(|| self.mass[window.clone()].to_vec());
        let pushed = push(&self.matrix, window.clone(), &mut self.mass, &mut self.next);
        std::mem::swap(&mut self.mass, &mut self.next);
        self.window = pushed.window;
        self.cdf.push(so_far + pushed.ended);
        if let Some(earlier) = earlier
            && window == self.window
            && let Some(rate) = self.steady_rate(&earlier)
        {
            self.decay = Some(Decay { since: steps, rate, ended: pushed.ended, scale: 1.0 });
        }
        pushed.operations
    }

    /// The factor that turns the `earlier` masses of the window into the present ones, if it does so to within half
    /// the error of a step.
    fn steady_rate(&self, earlier: &[f64]) -> Option<f64> {
        let present = &self.mass[self.window.clone()];
        let rate = (present.iter().sum::<f64>() / earlier.iter().sum::<f64>()).min(1.0);
        let misfit: f64 =
            earlier.iter().zip(present).map(|(before, now)| (now - rate * before).abs()).sum();
        (misfit * (1_u64 << UNIT_BITS) as f64 <= (self.step_error() / 2) as f64).then_some(rate)
    }

    /// The units of error that a step may add.
    fn step_error(&self) -> u64 {
        self.matrix.most_terms + OTHER_UNITS
    }

    /// Bounds on the cdf after `steps` steps. At least that many steps must have been taken.
    pub fn after(&self, steps: u64) -> Interval {
        // A step of a steady decay may add twice the error of another step.
        let steady_steps = self.decay.as_ref().map_or(0, |decay| steps.saturating_sub(decay.since));
        let roundings = steps + steady_steps + u64::from(self.is_start_rounded);
        let error = UBig::from(roundings) * self.step_error();
        let units = (self.cdf[steps as usize] * (1_u64 << UNIT_BITS) as f64) as u64;
        let radius = if roundings == 0 { UBig::ZERO } else { error + 1_u8 };
        Interval::around(units.min(1 << UNIT_BITS).into(), &radius, UNIT_BITS).non_negative()
    }

    /// An upper bound on the probability of reaching a target in one step, from any state.
    pub fn greatest_exit(&self) -> Interval {
        let exit = self.matrix.rows.iter().map(|row| row.exit).fold(0.0, f64::max);
        let units = (exit * (1_u64 << UNIT_BITS) as f64) as u64;
        Interval::point(units + self.step_error(), UNIT_BITS)
    }
}

struct Pushed {
    window: Range<usize>,
    ended: f64,
    operations: usize,
}

/// Moves all of the `mass` into `next`, or into the targets.
#[multiversion(targets("x86_64+avx2"))]
fn push(matrix: &FloatMatrix, window: Range<usize>, mass: &mut [f64], next: &mut [f64]) -> Pushed {
    /// The entries of a dense row that one operation handles.
    const LANES: usize = 4;
    const OPERATIONS_FOR_A_ROW: usize = 4;
    let mut first = u32::MAX;
    let mut end = 0;
    let mut ended = 0.0;
    let mut operations = window.len();
    for (mass, row) in mass[window.clone()].iter_mut().zip(&matrix.rows[window]) {
        let mass = std::mem::take(mass);
        if mass < LEAST_MASS {
            continue;
        }
        ended += mass * row.exit;
        if row.span.is_empty() {
            continue;
        }
        first = first.min(row.span.start);
        end = end.max(row.span.end);
        let chances = &matrix.chances[row.chances.start as usize..row.chances.end as usize];
        if chances.len() >= LEAST_DENSE && chances.len() == row.span.len() {
            for (sum, chance) in next[row.span.start as usize..].iter_mut().zip(chances) {
                *sum += mass * chance;
            }
            operations += OPERATIONS_FOR_A_ROW + chances.len() / LANES;
        } else {
            for (&to, chance) in matrix.columns[row.first_column as usize..].iter().zip(chances) {
                next[to as usize] += mass * chance;
            }
            operations += OPERATIONS_FOR_A_ROW + chances.len();
        }
    }
    Pushed { window: first.min(end) as usize..end as usize, ended, operations }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::SparseBuilder;
    use crate::number::Fraction;

    /// The last state is the target. Even states have transitions to nearly every state, and odd states to three.
    #[test]
    fn the_bounds_hold_the_exact_cdf_on_dense_and_sparse_rows() {
        const STATES: usize = 2 * LEAST_DENSE;
        let weight = |from: usize, to: usize| match from % 2 {
            0 => (from * 7 + to * to) % 11,
            _ => usize::from([0, from - 1, STATES - 1].contains(&to)) * (to + 1),
        };
        let total = |from: usize| (0..STATES).map(|to| weight(from, to)).sum::<usize>();
        let mut weights = SparseBuilder::with_capacity(STATES, STATES);
        for from in 0..STATES {
            let targets = (0..STATES).filter(|&to| weight(from, to) > 0);
            weights.push_row(&mut targets.map(|to| (to, weight(from, to).into())).collect());
        }
        let totals: Vec<UBig> = (0..STATES).map(|from| total(from).into()).collect();
        let is_target: Vec<bool> = (0..STATES).map(|state| state == STATES - 1).collect();
        let mut cdf = FloatCdf::new(
            &weights.finish(),
            &totals,
            &|state| !is_target[state],
            &is_target,
            &[(0, UBig::ONE)],
        );
        assert!(cdf.matrix.rows[0].chances.len() == cdf.matrix.rows[0].span.len());
        assert!(cdf.matrix.rows[3].chances.len() < cdf.matrix.rows[3].span.len());

        let mut finished: Vec<Fraction> = is_target.iter().map(|&is| u8::from(is).into()).collect();
        for step in 1..=6 * STEPS_BETWEEN_TESTS {
            let one_earlier = |from: usize| match is_target[from] {
                true => Fraction::from(1),
                false => {
                    (0..STATES).map(|to| &finished[to] * weight(from, to)).sum::<Fraction>()
                        / total(from)
                }
            };
            finished = (0..STATES).map(one_earlier).collect();
            cdf.step();
            let bounds = cdf.after(step);
            assert!(bounds.lower() <= finished[0] && finished[0] <= bounds.upper());
            // The bounds widen with each step.
            let widest = if step <= 12 { 1e-12 } else { 1e-11 };
            assert!((bounds.upper() - bounds.lower()).to_f64() < widest);
        }
        assert!(cdf.decay.is_some_and(|decay| decay.since < 5 * STEPS_BETWEEN_TESTS));
    }
}
