//! Sparse elimination modulo a prime, from the last row to the first.
//!
//! Row `i` reads `total[i] x[i] - sum of weight[i][j] x[j] = b[i]`. A column is *feedback* if a
//! later row uses it: on a board, the foot of a snake. Without feedback the system is triangular.
//! So the elimination keeps only a dense *front*: the eliminated rows that an earlier row will still
//! use, each written in the feedback unknowns not yet eliminated. On a board the front is as large
//! as the number of ladders, by the number of snakes, that cross one square.

use std::ops::Range;

use dashu_int::UBig;

use super::field::Field;
use super::sparse::Sparse;
use crate::error::Result;
use crate::work::{BYTE, Meter};

/// What the pattern of a matrix says about its elimination. Columns past the last row are ignored.
pub(super) struct Shape {
    /// For each column, the first row to use it, if that row is earlier.
    first_use: Vec<Option<usize>>,
    /// Work to eliminate, including memory.
    pub factor_work: f64,
    /// Multipliers that elimination adds to those of the matrix.
    pub fill: f64,
}

impl Shape {
    pub fn of(weights: &Sparse) -> Self {
        let n = weights.rows();
        let (mut first_use, mut feedback) = (vec![None; n], vec![false; n]);
        for row in (0..n).rev() {
            for column in weights.graph().targets(row).filter(|&column| row < column && column < n)
            {
                first_use[column] = Some(row);
            }
        }
        let (mut live, mut active, mut factor_work, mut fill) = (0.0, 0.0, 0.0, 0.0);
        for row in (0..n).rev() {
            for column in weights.graph().targets(row).filter(|&column| column < n) {
                active +=
                    f64::from(column < row && !std::mem::replace(&mut feedback[column], true));
                live -= f64::from(first_use[column] == Some(row));
            }
            factor_work += front_work(weights, row, feedback[row], live, active);
            if feedback[row] {
                fill += live + active;
                active -= 1.0;
            }
            live += f64::from(first_use[row].is_some());
        }
        Self { first_use, factor_work: factor_work + 16.0 * BYTE * fill, fill }
    }
}

fn front_work(weights: &Sparse, row: usize, feedback: bool, live: f64, active: f64) -> f64 {
    weights.graph().span(row).len() as f64 * (15.0 + active)
        + if feedback { 1.5 * live * active } else { 0.0 }
}

/// One row, divided by its pivot. The ranges index `Factors::terms`.
struct Row {
    inverse: u64,
    /// The entries off the diagonal; those from `later` on lie in later columns.
    entries: Range<usize>,
    later: usize,
    feedback: Option<Feedback>,
}

struct Feedback {
    /// This unknown in terms of the earlier feedback unknowns.
    earlier: Range<usize>,
    /// Its coefficient in each row of the front.
    users: Range<usize>,
}

/// The factors of a matrix modulo one prime.
pub(super) struct Factors {
    pub field: Field,
    /// From the last row to the first.
    rows: Vec<Row>,
    terms: Vec<(usize, u64)>,
}

impl Factors {
    /// `None` if the prime divides a pivot.
    pub fn new(
        weights: &Sparse,
        totals: &[UBig],
        shape: &Shape,
        field: Field,
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let n = totals.len();
        let mut factors = Self {
            field,
            rows: Vec::with_capacity(n),
            terms: Vec::with_capacity(weights.weights().len() + shape.fill as usize),
        };
        let mut front = Front {
            rows: vec![Vec::new(); n],
            live: Vec::new(),
            active: Vec::new(),
            slots: vec![None; n],
            spare: Vec::new(),
        };
        let (mut last_pivot, mut inverse, mut work) = (None, 0, 0.0);
        for i in (0..n).rev() {
            let (start, mut pivot) = (factors.terms.len(), field.residue(&totals[i]));
            for (j, weight) in weights.row(i).filter(|entry| entry.0 < n) {
                if j == i {
                    pivot = field.sub(pivot, field.residue(weight));
                } else {
                    factors.terms.push((j, field.multiplier(field.residue(weight))));
                }
            }
            let entries = start..factors.terms.len();
            let later = start + factors.terms[start..].partition_point(|term| term.0 < i);
            let mut row = front.substitute(i, &factors.terms[start..], field);
            front.release(
                factors.terms[later..]
                    .iter()
                    .map(|term| term.0)
                    .filter(|&j| shape.first_use[j] == Some(i)),
            );

            let slot = front.slots[i];
            pivot =
                field.sub(field.multiplier(pivot), slot.map_or(0, |slot| row.swap_remove(slot)));
            if last_pivot.replace(pivot) != Some(pivot) {
                let Some(found) = field.invert(pivot) else { return Ok(None) };
                inverse = found;
            }
            let divided =
                row.iter_mut().chain(factors.terms[start..].iter_mut().map(|term| &mut term.1));
            divided.for_each(|value| *value = field.mul(*value, inverse));
            let feedback = slot.map(|slot| front.eliminate(slot, &row, field, &mut factors.terms));
            factors.rows.push(Row { inverse, entries, later, feedback });
            work +=
                front_work(weights, i, slot.is_some(), front.live.len() as f64, row.len() as f64);
            if shape.first_use[i].is_some() {
                front.rows[i] = row;
                front.live.push(i);
            }
            if i % 256 == 0 {
                meter.spend(std::mem::take(&mut work))?;
            }
        }
        Ok(Some(factors))
    }

    /// Solves for a right side of words below 2^63. `scratch` and `x` have one word for each row.
    pub fn solve(&self, b: &[u64], scratch: &mut [u64], x: &mut [u64]) {
        let field = self.field;
        let rows = || (0..b.len()).rev().zip(&self.rows);
        let own = |i: usize, row: &Row| u128::from(b[i]) * u128::from(row.inverse);
        // Each unknown as if the earlier feedback unknowns were zero.
        for (i, row) in rows() {
            let value = field.dot(own(i, row), &self.terms[row.later..row.entries.end], scratch);
            (scratch[i], x[i]) = (value, value);
            if let Some(feedback) = &row.feedback {
                for &(user, multiplier) in &self.terms[feedback.users.clone()] {
                    scratch[user] = field.add(scratch[user], field.mul(value, multiplier));
                }
            }
        }
        for (i, row) in rows().rev() {
            if let Some(feedback) = &row.feedback {
                x[i] = field.add(x[i], field.dot(0, &self.terms[feedback.earlier.clone()], x));
            }
        }
        for (i, row) in rows().filter(|(_, row)| row.feedback.is_none()) {
            x[i] = field.dot(own(i, row), &self.terms[row.entries.clone()], x);
        }
    }
}

struct Front {
    /// For each live row, its multiplier of each active unknown; missing ones at the end are zero.
    rows: Vec<Vec<u64>>,
    live: Vec<usize>,
    active: Vec<usize>,
    /// Where each active unknown stands in `active`.
    slots: Vec<Option<usize>>,
    spare: Vec<Vec<u64>>,
}

impl Front {
    /// Row `i` in terms of the active unknowns, which its own earlier columns join.
    fn substitute(&mut self, i: usize, entries: &[(usize, u64)], field: Field) -> Vec<u64> {
        let mut row = self.spare.pop().unwrap_or_default();
        row.clear();
        row.resize(self.active.len(), 0);
        let one = field.multiplier(1);
        for &(j, weight) in entries {
            if j > i && weight == one {
                row.iter_mut()
                    .zip(&self.rows[j])
                    .for_each(|(sum, &value)| *sum = field.add(*sum, value));
            } else if j > i {
                add_multiple(&mut row, weight, &self.rows[j], field);
            } else if let Some(slot) = self.slots[j] {
                row[slot] = field.add(row[slot], weight);
            } else {
                self.slots[j] = Some(row.len());
                self.active.push(j);
                row.push(weight);
            }
        }
        row
    }

    fn release(&mut self, finished: impl Iterator<Item = usize>) {
        for row in finished {
            self.spare.push(std::mem::take(&mut self.rows[row]));
            if let Some(place) = self.live.iter().rposition(|&live| live == row) {
                self.live.remove(place);
            }
        }
    }

    /// Replaces the active unknown in `slot` by `row` throughout the front.
    fn eliminate(
        &mut self,
        slot: usize,
        row: &[u64],
        field: Field,
        terms: &mut Vec<(usize, u64)>,
    ) -> Feedback {
        self.active.swap_remove(slot);
        if let Some(&moved) = self.active.get(slot) {
            self.slots[moved] = Some(slot);
        }
        let start = terms.len();
        terms.extend(
            self.active.iter().copied().zip(row.iter().copied()).filter(|term| term.1 != 0),
        );
        let middle = terms.len();
        for &user in &self.live {
            let values = &mut self.rows[user];
            values.resize(row.len() + 1, 0);
            let multiplier = values.swap_remove(slot);
            if multiplier != 0 {
                add_multiple(values, multiplier, row, field);
                terms.push((user, multiplier));
            }
        }
        Feedback { earlier: start..middle, users: middle..terms.len() }
    }
}

fn add_multiple(sums: &mut [u64], multiplier: u64, values: &[u64], field: Field) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum = field.add(*sum, field.mul(value, multiplier));
    }
}
