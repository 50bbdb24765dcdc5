//! Mean lengths in floats, for forecasts only. No result rests on them.
//!
//! This is state reduction in the form of Grassmann, Taksar and Heyman. It never subtracts, so it
//! stays accurate on a chain whose mean is 10^100.

use dashu_int::UBig;

use crate::algebra::Sparse;
use crate::model::TransientPart;
use crate::number::Scaled;

/// For each row, about the mean number of steps until the target or a trap.
pub fn mean_steps(part: &TransientPart) -> Vec<f64> {
    let system = part.equations().modular();
    let (weights, totals) = system.ordered_matrix();
    let equation = |state: usize| Equation::of(weights, &totals[state], state);

    // The feedback states in turn, each from those before it; then the others, from the last back.
    let reduced = reduce_states((0..part.rows()).map(equation).collect());
    let mut means = vec![0.0; part.rows()];
    for (state, equation) in reduced.iter().enumerate() {
        if let Some(equation) = equation {
            means[state] = equation.evaluate(&means);
        }
    }
    for state in (0..part.rows()).rev().filter(|&state| reduced[state].is_none()) {
        means[state] = equation(state).without_loop(state).evaluate(&means);
    }
    (0..part.rows()).map(|row| means[system.place_of(row)]).collect()
}

/// Says that a state's mean is `time` plus the sum of `chance * mean` over its `steps`.
#[derive(Default)]
struct Equation {
    /// In order of state.
    steps: Vec<(usize, f64)>,
    /// The chance of leaving the transient part.
    exit: f64,
    time: f64,
}

/// Eliminates the states from the last to the first. Gives the equation of each feedback state,
/// which then refers only to earlier ones.
fn reduce_states(mut equations: Vec<Equation>) -> Vec<Option<Equation>> {
    let count = equations.len();
    let mut is_feedback = vec![false; count];
    // For each state, the earlier equations whose last step leads to it.
    let mut waiting: Vec<Vec<usize>> = vec![Vec::new(); count];
    for (state, equation) in equations.iter().enumerate() {
        for &(to, _) in equation.steps.iter().filter(|&&(to, _)| to < state) {
            is_feedback[to] = true;
        }
        if let Some(last) = equation.last_step_after(state) {
            waiting[last].push(state);
        }
    }

    let mut reduced: Vec<Option<Equation>> = (0..count).map(|_| None).collect();
    for state in (0..count).rev() {
        let pivot = std::mem::take(&mut equations[state]).without_loop(state);
        for user in std::mem::take(&mut waiting[state]) {
            equations[user].substitute_last(&pivot);
            if let Some(last) = equations[user].last_step_after(user) {
                waiting[last].push(user);
            }
        }
        if is_feedback[state] {
            reduced[state] = Some(pivot);
        }
    }
    reduced
}

impl Equation {
    fn of(weights: &Sparse, total: &UBig, state: usize) -> Self {
        let staying: UBig = weights.row(state).map(|(_, weight)| weight).sum();
        Self {
            steps: weights.row(state).map(|(to, weight)| (to, ratio(weight, total))).collect(),
            exit: ratio(&(total - staying), total),
            time: 1.0,
        }
    }

    fn last_step_after(&self, state: usize) -> Option<usize> {
        let &(last, _) = self.steps.last()?;
        (last > state).then_some(last)
    }

    /// Solves for the state's own mean. The chance of leaving is added up, not taken from 1.
    fn without_loop(mut self, state: usize) -> Self {
        self.steps.retain(|&(to, _)| to != state);
        let onward: f64 = self.steps.iter().map(|&(_, chance)| chance).sum();
        let leaving = (self.exit + onward).max(f64::MIN_POSITIVE);
        for (_, chance) in &mut self.steps {
            *chance /= leaving;
        }
        self.exit /= leaving;
        self.time = (self.time / leaving).min(f64::MAX);
        self
    }

    /// Replaces the last step by the equation of the state that it leads to.
    fn substitute_last(&mut self, pivot: &Self) {
        let (_, share) = self.steps.pop().expect("the equation waits for its last step");
        self.exit += share * pivot.exit;
        self.time += share * pivot.time;

        let mut merged = Vec::with_capacity(self.steps.len().max(pivot.steps.len()) + 1);
        let mut own = self.steps.iter().copied().peekable();
        for &(to, chance) in &pivot.steps {
            while let Some(earlier) = own.next_if(|&(other, _)| other < to) {
                merged.push(earlier);
            }
            let direct = own.next_if(|&(other, _)| other == to).map_or(0.0, |(_, chance)| chance);
            merged.push((to, direct + share * chance));
        }
        merged.extend(own);
        self.steps = merged;
    }

    fn evaluate(&self, means: &[f64]) -> f64 {
        let onward: f64 = self.steps.iter().map(|&(to, chance)| chance * means[to]).sum();
        (self.time + onward).min(f64::MAX)
    }
}

/// `part / whole`, for integers of any length with `part <= whole`.
fn ratio(part: &UBig, whole: &UBig) -> f64 {
    Scaled::of(part).over(Scaled::of(whole))
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;
    use crate::{Board, EndRule, Game, Rules};

    #[test]
    fn estimates_are_near_the_exact_means_even_where_those_are_astronomical() {
        // Five squares in six are snakes to the start, so the mean is near 6^60.
        let snakes = (1..360).filter(|square| square % 6 != 0).map(|square| (square, 0));
        for board in [Board::milton_bradley(), Board::family(), Board::new(360, snakes).unwrap()] {
            let chain = Game::new(board, Rules::new(EndRule::Bounce)).unwrap().chain().unwrap();
            let estimates = mean_steps(chain.process().until_absorbed());
            let means = chain.means().unwrap();
            assert_eq!(estimates.len(), means.len());
            for (estimate, (_, mean)) in estimates.into_iter().zip(means) {
                assert_relative_eq!(estimate, mean.unwrap().to_f64(), max_relative = 1e-10);
            }
        }
    }
}
