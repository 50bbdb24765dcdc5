//! Solves a system of polynomial equations whose cycles are all short, by back substitution through its strongly
//! connected components. The cost then depends on the true size of the solution, and not on a bound for it.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::interpolation::{PolynomialRow, cramer};
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::{Components, Graph};
use crate::polynomial::Coefficients;

/// The most unknowns in a component that is inverted by itself.
const LARGEST_COMPONENT: usize = 12;

/// Returns the `wanted` unknown times a common denominator for each of the `sides` right-hand sides, followed by that
/// denominator. It has the same roots as the determinant, if every unknown can be reached from the wanted one.
pub(crate) fn solve_polynomials(
    rows: &[PolynomialRow],
    sides: usize,
    wanted: usize,
    meter: &Meter,
) -> Result<Vec<Coefficients>> {
    let mut graph = Graph::with_capacity(rows.len(), rows.len());
    for row in rows {
        row.weights.iter().for_each(|&(column, _)| graph.push_edge(column));
        graph.end_node();
    }
    let components = Components::of(&graph);
    if components.ranges().any(|places| places.len() > LARGEST_COMPONENT) {
        return cramer(rows, sides, wanted, meter);
    }
    let mut uses = vec![0; rows.len()];
    rows.iter().flat_map(|row| &row.weights).for_each(|&(column, _)| uses[column] += 1);
    let mut solve = Substitution {
        rows,
        sides,
        factors: Vec::new(),
        expanded: HashMap::default(),
        solved: HashMap::default(),
        meter,
    };
    for members in components.members() {
        let members: Vec<usize> = members.iter().map(|&row| row as usize).collect();
        solve.component(&members)?;
        // A solution is dropped once no other row needs it.
        for column in members.iter().flat_map(|&row| graph.targets(row)) {
            uses[column] -= 1;
            if uses[column] == 0 && column != wanted {
                solve.solved.remove(&column);
            }
        }
    }
    let Solution { mut numers, denom } = solve.solved.remove(&wanted).expect("every row is solved");
    numers.push(solve.quotient(&denom, &Powers::new())?);
    Ok(numers)
}

/// A product of powers, as the exponent of each factor by the factor's index.
type Powers = BTreeMap<usize, usize>;

/// The value of one unknown for each right-hand side.
struct Solution {
    numers: Vec<Coefficients>,
    denom: Powers,
}

struct Substitution<'a> {
    rows: &'a [PolynomialRow],
    sides: usize,
    /// The distinct determinants of the components so far.
    factors: Vec<Coefficients>,
    /// The common denominators so far, multiplied out.
    expanded: HashMap<Powers, Coefficients>,
    solved: HashMap<usize, Solution>,
    meter: &'a Meter,
}

impl Substitution<'_> {
    fn component(&mut self, members: &[usize]) -> Result<()> {
        let is_outer = |(column, _): &&(usize, Coefficients)| !members.contains(column);
        let rows = self.rows;
        let outer = |row: usize| rows[row].weights.iter().filter(is_outer);
        let mut denom = Powers::new();
        for (&factor, &exponent) in members
            .iter()
            .flat_map(|&row| outer(row))
            .flat_map(|(column, _)| &self.solved[column].denom)
        {
            let greatest = denom.entry(factor).or_default();
            *greatest = exponent.max(*greatest);
        }

        // Each member's right-hand sides over that denominator, with the solved unknowns substituted.
        let zeros = vec![Coefficients::constant(0); self.sides];
        if !self.expanded.contains_key(&denom) {
            let whole = self.quotient(&denom, &Powers::new())?;
            self.meter.reserve(integer_bytes(whole.all().len(), whole.bits()))?;
            self.expanded.insert(denom.clone(), whole);
        }
        let mut known = vec![zeros.clone(); members.len()];
        for (&row, sums) in members.iter().zip(&mut known) {
            for (side, polynomial) in &self.rows[row].sides {
                sums[*side] = self.product(polynomial, &self.expanded[&denom])?;
            }
            for (column, weight) in outer(row) {
                let Solution { numers, denom: own } = &self.solved[column];
                self.add_multiples(
                    sums,
                    &self.product(weight, &self.quotient(&denom, own)?)?,
                    numers,
                )?;
            }
        }

        for (place, &row) in members.iter().enumerate() {
            let (cofactors, determinant) = self.inverse_row(members, place)?;
            let mut solution = Solution { numers: zeros.clone(), denom: denom.clone() };
            for (cofactor, sums) in cofactors.iter().zip(&known) {
                self.add_multiples(&mut solution.numers, cofactor, sums)?;
            }
            if determinant != Coefficients::constant(1) {
                let factor =
                    self.factors.iter().position(|known| *known == determinant).unwrap_or_else(
                        || {
                            self.factors.push(determinant);
                            self.factors.len() - 1
                        },
                    );
                *solution.denom.entry(factor).or_default() += 1;
            }
            let bytes: u64 = solution
                .numers
                .iter()
                .map(|numer| integer_bytes(numer.all().len(), numer.bits()))
                .sum();
            self.meter
                .charge(Work::CALL * self.factors.len(), bytes * (self.solved.len() as u64 + 1))?;
            self.solved.insert(row, solution);
        }
        Ok(())
    }

    /// One row of the inverse of a component's matrix, as numerators over the determinant.
    fn inverse_row(
        &self,
        members: &[usize],
        place: usize,
    ) -> Result<(Vec<Coefficients>, Coefficients)> {
        let inner = |(column, weight): &(usize, Coefficients)| {
            Some((members.iter().position(|member| member == column)?, weight.clone()))
        };
        let own_row = |(side, &row): (usize, &usize)| PolynomialRow {
            total: self.rows[row].total.clone(),
            weights: self.rows[row].weights.iter().filter_map(inner).collect(),
            sides: vec![(side, Coefficients::constant(1))],
        };
        let rows: Vec<PolynomialRow> = members.iter().enumerate().map(own_row).collect();
        if let [PolynomialRow { total, weights, .. }] = &rows[..]
            && weights.is_empty()
        {
            return Ok((vec![Coefficients::constant(1)], Coefficients::constant(total.clone())));
        }
        let mut cofactors = cramer(&rows, members.len(), place, self.meter)?;
        let determinant = cofactors.pop().expect("the determinant is last");
        Ok((cofactors, determinant))
    }

    /// One product of powers divided by another, which must divide it.
    fn quotient(&self, powers: &Powers, divisor: &Powers) -> Result<Coefficients> {
        let mut quotient = Coefficients::constant(1);
        for (factor, exponent) in powers {
            for _ in divisor.get(factor).copied().unwrap_or(0)..*exponent {
                quotient = self.product(&quotient, &self.factors[*factor])?;
            }
        }
        Ok(quotient)
    }

    fn add_multiples(
        &self,
        sums: &mut [Coefficients],
        factor: &Coefficients,
        terms: &[Coefficients],
    ) -> Result<()> {
        for (sum, term) in sums.iter_mut().zip(terms) {
            *sum = &*sum + &self.product(factor, term)?;
        }
        Ok(())
    }

    fn product(&self, left: &Coefficients, right: &Coefficients) -> Result<Coefficients> {
        self.meter.spend(
            Work::product(left.bits(), right.bits()) * (left.all().len() + 1) * right.all().len(),
        )?;
        Ok(left * right)
    }
}
