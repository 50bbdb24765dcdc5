//! Solves a linear system exactly by integer elimination, one strongly connected component at a time.
//!
//! Every number is kept in lowest terms, so the work depends on the true size of the solution and not on a bound for
//! it. This pays when the components are small or narrowly banded, or when the fractions are short.

use std::collections::BTreeMap;
use std::ops::Range;

use dashu_int::ops::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use foldhash::HashMap;

use crate::algebra::question::Question;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::Sparse;

use crate::number::{Fraction, longest_bits};

/// Returns the wanted entries of the first solution, then the wanted entries of the second, and so on.
pub fn solve_by_components(
    weights: &Sparse,
    totals: &[UBig],
    question: Question,
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let rows = totals.len();
    let terms = rows + weights.entries();
    meter.expect(Work::CALL * terms * question.solves, integer_bytes(3 * rows, 0))?;
    let mut fractions = Vec::new();
    let mut b = question.b.to_vec();
    let mut denom = UBig::ONE;
    for later_solves in (0..question.solves).rev() {
        let mut solution = Solution::of(weights, totals, &b, question.wanted, later_solves, meter)?;
        denom *= solution.denom();
        let bits = denom.bit_len();
        let wanted = question.wanted.len();
        meter.expect(Work::gcd(bits) * wanted, integer_bytes(2 * wanted + 2 * rows, bits))?;
        for &row in question.wanted {
            meter.spend(Work::gcd(bits))?;
            fractions.push(Fraction::reduced(solution.numer(row).clone(), denom.clone()));
        }
        if later_solves > 0 {
            meter.spend(Work::product(bits, 0) * rows)?;
            b = (0..rows).map(|row| &*solution.numer(row) * &question.clock[row]).collect();
        }
    }
    Ok(fractions)
}

/// Returns the `wanted` entries of the solution of `A x = b`, as numerators over one denominator.
pub fn numerators(
    weights: &Sparse,
    totals: &[UBig],
    b: &[IBig],
    wanted: &[usize],
    meter: &Meter,
) -> Result<(Vec<IBig>, UBig)> {
    let mut solution = Solution::of(weights, totals, b, wanted, 0, meter)?;
    let bits = solution.denom().bit_len();
    meter.charge(
        Work::product(bits, bits) * wanted.len(),
        integer_bytes(totals.len() + wanted.len(), bits),
    )?;
    Ok((wanted.iter().map(|&row| solution.numer(row).clone()).collect(), solution.denom().clone()))
}

/// The entries of the solution that have been found so far, over their least common denominator.
struct Solution {
    /// The numerator of each entry, with the index in `denoms` of its denominator.
    numers: Vec<(IBig, usize)>,
    /// Every common denominator so far. Each divides the next.
    denoms: Vec<UBig>,
    /// A cache of the latest denominator divided by an earlier one, keyed by the index of the earlier one.
    quotients: HashMap<usize, UBig>,
    /// The number of times that each entry may still be read. An entry is freed when this reaches 0.
    uses: Vec<u32>,
}

impl Solution {
    /// Solves `A x = b`. Only the `wanted` entries are sure to be kept, unless some `later_solves` will need them all.
    fn of(
        weights: &Sparse,
        totals: &[UBig],
        b: &[IBig],
        wanted: &[usize],
        later_solves: usize,
        meter: &Meter,
    ) -> Result<Self> {
        let mut uses = vec![u32::from(later_solves > 0); totals.len()];
        wanted.iter().for_each(|&row| uses[row] = 1);
        for row in 0..totals.len() {
            weights.graph().targets(row).filter(|&to| to != row).for_each(|to| uses[to] += 1);
        }
        let mut x = Self {
            numers: vec![(IBig::ZERO, 0); totals.len()],
            denoms: vec![UBig::ONE],
            quotients: HashMap::default(),
            uses,
        };
        let components = weights.components();
        let mut solve = Solve {
            weights,
            totals,
            b,
            side_bits: longest_bits(b),
            later_solves,
            rows: &components.nodes,
            places: &components.places(),
            x: &mut x,
            meter,
        };
        solve.expect_from(0)?;
        for component in components.ranges() {
            solve.component(component)?;
        }
        Ok(x)
    }

    fn denom(&self) -> &UBig {
        self.denoms.last().expect("it begins with 1")
    }

    /// An entry's numerator over the latest denominator.
    fn numer(&mut self, row: usize) -> &mut IBig {
        let latest = self.denoms.len() - 1;
        let (numer, own) = &mut self.numers[row];
        if *own != latest {
            *numer *= &*self
                .quotients
                .entry(*own)
                .or_insert_with(|| &self.denoms[latest] / &self.denoms[*own]);
            *own = latest;
        }
        numer
    }

    /// Uses an entry once, and returns its numerator times `weight`. The last use takes the numerator, which frees it.
    fn use_times(&mut self, row: usize, weight: &UBig) -> IBig {
        self.uses[row] -= 1;
        if self.uses[row] == 0 {
            std::mem::take(self.numer(row)) * weight
        } else {
            &*self.numer(row) * weight
        }
    }

    /// Sets an entry to `numer / divisor` over the latest denominator, which grows if it must.
    fn set(&mut self, row: usize, numer: IBig, divisor: &UBig) {
        if divisor.is_one() {
            self.numers[row] = (numer, self.denoms.len() - 1);
            return;
        }
        let (mut quotient, remainder) = (&numer).div_rem(divisor);
        if !remainder.is_zero() {
            let common = remainder.unsigned_abs().gcd(divisor);
            quotient = numer / &common;
            self.denoms.push(self.denom() * (divisor / common));
            self.quotients.clear();
        }
        self.numers[row] = (quotient, self.denoms.len() - 1);
    }
}

/// The equation `diagonal * x = side + sum of weight * x[to]` of one unknown `x`, where the sum is over `steps`.
struct Equation {
    diagonal: UBig,
    side: IBig,
    /// The weights of the transitions within the component, keyed by the position of the state that each leads to.
    steps: BTreeMap<usize, UBig>,
}

impl Equation {
    /// Replaces a transition of this `weight` by `pivot`, the equation of the state that it leads to.
    /// `own` is the position of the equation that is being changed.
    fn substitute(&mut self, own: usize, weight: &UBig, pivot: &Self) {
        let common = weight.gcd(&pivot.diagonal);
        let own_factor = &pivot.diagonal / &common;
        let pivot_factor = weight / common;

        self.diagonal *= &own_factor;
        self.side *= &own_factor;
        self.side += &pivot.side * &pivot_factor;
        for weight in self.steps.values_mut() {
            *weight *= &own_factor;
        }
        for (&to, weight) in &pivot.steps {
            if to == own {
                self.diagonal -= weight * &pivot_factor;
            } else {
                *self.steps.entry(to).or_default() += weight * &pivot_factor;
            }
        }
    }

    fn reduce(&mut self) {
        let mut common = self.diagonal.clone();
        for number in self.steps.values().chain([&(&self.side).unsigned_abs()]) {
            common = common.gcd(number);
            if common.is_one() {
                return;
            }
        }
        self.diagonal /= &common;
        self.side /= &common;
        for weight in self.steps.values_mut() {
            *weight /= &common;
        }
    }
}

struct Solve<'a> {
    weights: &'a Sparse,
    totals: &'a [UBig],
    b: &'a [IBig],
    /// The length of the longest entry of `b`.
    side_bits: usize,
    later_solves: usize,
    /// `rows` gives the row at each position of the solving order, and `places` gives the position of each row.
    rows: &'a [u32],
    places: &'a [u32],
    x: &'a mut Solution,
    meter: &'a Meter,
}

impl Solve<'_> {
    fn component(&mut self, places: Range<usize>) -> Result<()> {
        if places.len() == 1 {
            let Equation { diagonal, side, .. } = self.equation(places.start, places.start)?;
            return self.set(places.start, side, &diagonal);
        }
        let triangle = self.triangle(places.clone())?;
        let denom_of_sides = self.x.denom().clone();
        for (place, equation) in places.zip(triangle).rev() {
            let bits = self.x.denom().bit_len();
            let term = Work::product(bits, equation.diagonal.bit_len());
            self.meter.spend(term * (equation.steps.len() + 2))?;

            let mut numer = equation.side * (self.x.denom() / &denom_of_sides);
            for (&to, weight) in &equation.steps {
                numer += &*self.x.numer(self.rows[to] as usize) * weight;
            }
            self.set(place, numer, &equation.diagonal)?;
        }
        Ok(())
    }

    /// Brings a component's equations into triangular form, in which each refers only to later positions.
    fn triangle(&mut self, places: Range<usize>) -> Result<Vec<Equation>> {
        let mut triangle: Vec<Equation> = Vec::new();
        let mut stored_terms = 0;
        for place in places.clone() {
            let mut equation = self.equation(place, places.start)?;
            let mut terms = 0;
            while let Some(step) = equation.steps.first_entry().filter(|step| *step.key() < place) {
                let (to, weight) = step.remove_entry();
                let pivot = &triangle[to - places.start];
                equation.substitute(place, &weight, pivot);
                equation.reduce();

                let touched = equation.steps.len() + pivot.steps.len() + 2;
                self.meter.spend(Work::gcd(equation.diagonal.bit_len()) * touched / 2)?;
                terms += touched;
            }

            // Estimate the remaining work from this row, since the later rows are unlikely to be cheaper.
            let bits = equation.diagonal.bit_len();
            stored_terms += equation.steps.len() + 2;
            let work = Work::gcd(bits) * terms * (places.end - place) / 4;
            self.meter.expect(work, integer_bytes(4 * stored_terms, bits))?;
            triangle.push(equation);
        }
        Ok(triangle)
    }

    /// Builds the equation at position `place`, substituting the known entries at the positions before
    /// `first`. The right-hand side is a numerator over the latest denominator.
    fn equation(&mut self, place: usize, first: usize) -> Result<Equation> {
        let row = self.rows[place] as usize;
        let mut equation = Equation {
            diagonal: self.totals[row].clone(),
            side: &self.b[row] * self.x.denom(),
            steps: BTreeMap::new(),
        };
        let term = Work::product(self.x.denom().bit_len(), equation.diagonal.bit_len());
        self.meter.spend(term * (self.weights.graph().edges(row).len() + 1))?;
        for (to, weight) in self.weights.row(row) {
            let place_of_target = self.places[to] as usize;
            if to == row {
                equation.diagonal -= weight;
            } else if place_of_target < first {
                equation.side += self.x.use_times(to, weight);
            } else {
                equation.steps.insert(place_of_target, weight.clone());
            }
        }
        Ok(equation)
    }

    fn set(&mut self, place: usize, numer: IBig, divisor: &UBig) -> Result<()> {
        let denoms_before = self.x.denoms.len();
        self.x.set(self.rows[place] as usize, numer, divisor);
        if self.x.denoms.len() == denoms_before { Ok(()) } else { self.expect_from(place) }
    }

    /// Estimates the cost from position `place` on. No later entry will be shorter than the latest denominator.
    fn expect_from(&self, place: usize) -> Result<()> {
        let rows = self.rows.len();
        let bits = self.x.denom().bit_len();
        let pass = Work::product(bits, 0) * (rows + self.weights.entries());
        let work = pass * (rows - place) / rows.max(1) as u64 + pass * self.later_solves;
        // The numerators are as long as the denominator and the right-hand side together, and that side is held too.
        let bytes = integer_bytes(2 * rows + self.x.denoms.len(), bits)
            + integer_bytes(2 * rows, self.side_bits);
        self.meter.expect(work, bytes)
    }
}
