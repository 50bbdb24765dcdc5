//! The route of an exact solve.
//!
//! Lifting always works, at a cost that Cramer's bound sets. The two other routes cost what the
//! solution's true size asks, which is not known beforehand, so each gets a share of lifting's work.

use super::costs::{
    Cost, ELIMINATION_SHARE, GUESSING_LIMIT, GUESSING_SHARE, TRIANGLE_TERM, WORTH_ELIMINATING,
    WORTH_GUESSING,
};
use super::meter::Meter;
use crate::algebra::{Equations, Question, Solver, solve_by_components};
use crate::error::Result;
use crate::number::Fraction;

impl Solver for Meter {
    fn solve(&self, equations: &Equations, question: Question) -> Result<Vec<Fraction>> {
        let least_lifting = Cost::of(&equations.least_lifting_work(question));
        let allowance = ELIMINATION_SHARE * least_lifting.units() + triangle_allowance(equations);
        let by_components = |meter: &Meter| solve_by_components(equations, question, meter);
        if allowance >= WORTH_ELIMINATING
            && let Some(fractions) = self.attempt(allowance, by_components)?
        {
            return Ok(fractions);
        }
        // Nobody hears the forecast of a short trial, so it need not be made in full.
        if self.is_trial() && self.left() < WORTH_GUESSING {
            self.allow(least_lifting)?;
        }

        let Question { b, solves, wanted, .. } = question;
        let lifting = Cost::of(&equations.modular().work(b, solves, wanted.len())).units();
        if lifting > WORTH_GUESSING {
            // Guessing never takes so much that lifting would no longer fit.
            let spare = if lifting <= self.left() { self.left() - lifting } else { self.left() };
            let allowance = (GUESSING_SHARE * lifting).min(GUESSING_LIMIT).min(spare / 2.0);
            let guessed =
                self.attempt(allowance, |meter| equations.short_fractions(question, meter))?;
            if let Some(fractions) = guessed.flatten() {
                return Ok(fractions);
            }
        }
        Ok(equations.modular().solve(question, self)?.into_iter().flatten().collect())
    }
}

/// A triangular system with short fractions is solved sooner than lifting would have factored it.
fn triangle_allowance(equations: &Equations) -> f64 {
    let weights = &equations.weights;
    if !weights.components().are_single() {
        return 0.0;
    }
    TRIANGLE_TERM * (weights.rows() + weights.entries()) as f64
}
