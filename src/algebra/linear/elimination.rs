//! Gaussian elimination modulo a prime, by the frontal method. `pattern.rs` explains the front.
//!
//! Row `i` reads `totals[i] x[i] = b[i] + sum of weights[i][j] x[j]`.

use std::ops::Range;

use dashu_int::UBig;

use super::pattern::{Pattern, row_work};
use crate::algebra::modular::montgomery::{Entry, PrimeField};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::Sparse;

const ROWS_BETWEEN_COUNTS: usize = 256;

/// The sum of this many residues and one more still fits in a word.
const UNREDUCED_TERMS: usize = 15;

/// The factors of a matrix modulo one prime.
#[derive(Debug)]
pub struct Factors {
    pub field: PrimeField,
    /// The rows, from the last to the first.
    rows: Vec<Row>,
    /// The feedback unknowns, from the last to the first.
    feedback: Vec<Feedback>,
    /// The entries that the ranges in `rows` and `feedback` refer to.
    entries: Vec<Entry>,
}

/// One row, divided by its pivot.
#[derive(Debug)]
struct Row {
    pivot_inverse: u64,
    off_diagonal: Range<usize>,
    /// The index at which the row's entries to the right of the diagonal begin.
    first_later: usize,
    is_feedback: bool,
}

/// The factors that result from eliminating one feedback unknown.
#[derive(Debug)]
struct Feedback {
    unknown: usize,
    /// The entries that express this unknown in terms of the earlier feedback unknowns.
    earlier: Range<usize>,
    /// The entries that hold this unknown's coefficient in each live row.
    users: Range<usize>,
}

impl Factors {
    /// Factors the matrix modulo a prime. Returns `None` if the prime is unlucky, which means that it divides a pivot.
    pub fn new(
        weights: &Sparse,
        totals: &[UBig],
        pattern: &Pattern,
        field: PrimeField,
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let mut elimination = Elimination::new(weights, pattern, field);
        let mut rows = Vec::with_capacity(totals.len());
        for (i, total) in totals.iter().enumerate().rev() {
            let Some(row) = elimination.eliminate_row(i, total) else { return Ok(None) };
            rows.push(row);
            if i % ROWS_BETWEEN_COUNTS == 0 {
                meter.spend(std::mem::replace(&mut elimination.uncounted, Work::NONE))?;
            }
        }
        let Elimination { feedback, entries, .. } = elimination;
        Ok(Some(Self { field, rows, feedback, entries }))
    }

    /// The determinant, in Montgomery form.
    pub fn determinant(&self) -> u64 {
        let field = self.field;
        let inverse = self
            .rows
            .iter()
            .fold(field.montgomery_form(1), |product, row| field.mul(product, row.pivot_inverse));
        field.invert(inverse).expect("no pivot is 0")
    }

    /// Solves for the right-hand side `b`, whose entries are below 2^63, and writes the solution to
    /// `x`. `scratch` and `x` have one word for each row.
    pub fn solve(&self, b: &[u64], scratch: &mut [u64], x: &mut [u64]) {
        let field = self.field;
        let last_to_first = || (0..b.len()).rev().zip(&self.rows);
        let own_term = |i: usize, row: &Row| u128::from(b[i]) * u128::from(row.pivot_inverse);

        // Compute each unknown as if the earlier feedback unknowns were zero.
        let mut unreached = self.feedback.iter();
        for (i, row) in last_to_first() {
            let later = &self.entries[row.first_later..row.off_diagonal.end];
            let value = field.dot(own_term(i, row), later, scratch);
            scratch[i] = value;
            if row.is_feedback {
                let feedback = unreached.next().expect("each such row left one");
                x[i] = value;
                for entry in &self.entries[feedback.users.clone()] {
                    let user = entry.index as usize;
                    scratch[user] = field.add(scratch[user], field.mul(value, entry.value));
                }
            }
        }

        // Compute each feedback unknown from the feedback unknowns before it.
        for Feedback { unknown, earlier, .. } in self.feedback.iter().rev() {
            let from_earlier = field.dot(0, &self.entries[earlier.clone()], x);
            x[*unknown] = field.add(x[*unknown], from_earlier);
        }

        // Compute the remaining unknowns by back substitution.
        for (i, row) in last_to_first() {
            if !row.is_feedback {
                x[i] = field.dot(own_term(i, row), &self.entries[row.off_diagonal.clone()], x);
            }
        }
    }
}

/// An elimination in progress. Every number is in Montgomery form.
struct Elimination<'a> {
    weights: &'a Sparse,
    pattern: &'a Pattern,
    field: PrimeField,
    /// The residue of each weight in the matrix's dictionary.
    dictionary: Vec<u64>,
    front: Front,
    feedback: Vec<Feedback>,
    entries: Vec<Entry>,
    /// The latest pivot of a row that is not feedback, and its inverse. It is cached because on a board
    /// nearly all such pivots equal the die's total weight.
    usual_pivot: Option<(u64, u64)>,
    uncounted: Work,
}

impl<'a> Elimination<'a> {
    fn new(weights: &'a Sparse, pattern: &'a Pattern, field: PrimeField) -> Self {
        let residue = |weight: &UBig| field.montgomery_form(field.residue(weight));
        Self {
            weights,
            pattern,
            field,
            dictionary: weights.dictionary().iter().map(residue).collect(),
            front: Front::new(weights.rows(), field),
            feedback: Vec::new(),
            entries: Vec::with_capacity(weights.entries() + pattern.fill),
            usual_pivot: None,
            uncounted: Work::NONE,
        }
    }

    /// Eliminates row `i`. Returns `None` if its pivot is zero.
    fn eliminate_row(&mut self, i: usize, total: &UBig) -> Option<Row> {
        let field = self.field;
        let first = self.entries.len();
        let mut pivot = self.load_row(i, total);
        let off_diagonal = first..self.entries.len();
        let entries = &self.entries[first..];
        let earlier = entries.partition_point(|entry| (entry.index as usize) < i);

        // Express the row in the active unknowns, and drop the live rows that no remaining row needs.
        let mut coefficients = self.front.substitute(&entries[..earlier], &entries[earlier..]);
        for entry in &entries[earlier..] {
            if self.pattern.first_user[entry.index as usize] == Some(i as u32) {
                self.front.retire(entry.index);
            }
        }
        self.uncounted =
            self.uncounted + row_work(self.weights.graph().edges(i).len(), coefficients.len());

        // After substitution a feedback unknown depends on itself, which changes its pivot.
        let own_slot = self.front.slot_of[i];
        if let Some(slot) = own_slot {
            self.uncounted =
                self.uncounted + Work::words(self.front.live.len()) * coefficients.len();
            pivot = field.sub(pivot, field.reduce(coefficients.swap_remove(slot as usize)));
        }
        let pivot_inverse = self.invert(pivot, own_slot.is_none())?;
        for coefficient in &mut coefficients {
            *coefficient = field.mul(*coefficient, pivot_inverse);
        }
        for entry in &mut self.entries[first..] {
            entry.value = field.mul(entry.value, pivot_inverse);
        }

        if let Some(slot) = own_slot {
            let feedback = self.front.eliminate(slot as usize, &coefficients, &mut self.entries);
            self.feedback.push(feedback);
        }
        if self.pattern.first_user[i].is_some() {
            self.front.keep(i, coefficients);
        }
        Some(Row {
            pivot_inverse,
            off_diagonal,
            first_later: first + earlier,
            is_feedback: own_slot.is_some(),
        })
    }

    /// Appends the row's off-diagonal entries to `entries`, and returns its diagonal entry.
    fn load_row(&mut self, i: usize, total: &UBig) -> u64 {
        let mut diagonal = self.field.montgomery_form(self.field.residue(total));
        for (j, code) in self.weights.coded_row(i) {
            let value = self.dictionary[code];
            if j == i {
                diagonal = self.field.sub(diagonal, value);
            } else {
                self.entries.push(Entry { index: j as u32, value });
            }
        }
        diagonal
    }

    fn invert(&mut self, pivot: u64, is_usual: bool) -> Option<u64> {
        if let Some((known, inverse)) = self.usual_pivot
            && known == pivot
        {
            return Some(inverse);
        }
        let inverse = self.field.invert(pivot)?;
        if is_usual {
            self.usual_pivot = Some((pivot, inverse));
        }
        Some(inverse)
    }
}

/// The live rows, each expressed in terms of the active unknowns.
struct Front {
    field: PrimeField,
    /// For each live row, its coefficient in each slot. Coefficients that are missing at the end are zero.
    rows: Vec<Vec<u64>>,
    live: Vec<u32>,
    /// The unknown in each slot.
    active: Vec<u32>,
    /// The slot of each unknown that has become active.
    slot_of: Vec<Option<u32>>,
    /// The memory of retired rows, for reuse.
    spare_rows: Vec<Vec<u64>>,
}

impl Front {
    fn new(unknowns: usize, field: PrimeField) -> Self {
        Self {
            field,
            rows: vec![Vec::new(); unknowns],
            live: Vec::new(),
            active: Vec::new(),
            slot_of: vec![None; unknowns],
            spare_rows: Vec::new(),
        }
    }

    /// Expresses a row in terms of the active unknowns. Its `earlier` columns become active, and its `later` columns
    /// are replaced by their live rows. The coefficients are not reduced modulo the prime.
    fn substitute(&mut self, earlier: &[Entry], later: &[Entry]) -> Vec<u64> {
        let field = self.field;
        let mut row = self.spare_rows.pop().unwrap_or_default();
        row.clear();
        row.resize(self.active.len(), 0);
        for &Entry { index, value } in earlier {
            if let Some(slot) = self.slot_of[index as usize] {
                row[slot as usize] = value;
            } else {
                self.slot_of[index as usize] = Some(row.len() as u32);
                self.active.push(index);
                row.push(value);
            }
        }
        let one = field.montgomery_form(1);
        for (count, &Entry { index, value }) in (1_usize..).zip(later) {
            let terms = row.iter_mut().zip(&self.rows[index as usize]);
            if value == one {
                terms.for_each(|(sum, &term)| *sum += term);
            } else {
                terms.for_each(|(sum, &term)| *sum += field.mul(term, value));
            }
            if count.is_multiple_of(UNREDUCED_TERMS) {
                row.iter_mut().for_each(|sum| *sum = field.reduce(*sum));
            }
        }
        row
    }

    fn keep(&mut self, row: usize, coefficients: Vec<u64>) {
        self.rows[row] = coefficients;
        self.live.push(row as u32);
    }

    fn retire(&mut self, row: u32) {
        self.spare_rows.push(std::mem::take(&mut self.rows[row as usize]));
        let place = self.live.iter().rposition(|&live| live == row);
        self.live.remove(place.expect("a row is live until its first user"));
    }

    /// Replaces the unknown in `slot` by `pivot_row` throughout the front, and appends the multipliers to `entries`.
    /// The unknown in the last slot moves into `slot`, a move that the caller has already made in `pivot_row`.
    fn eliminate(&mut self, slot: usize, pivot_row: &[u64], entries: &mut Vec<Entry>) -> Feedback {
        let unknown = self.active.swap_remove(slot) as usize;
        if let Some(&moved) = self.active.get(slot) {
            self.slot_of[moved as usize] = Some(slot as u32);
        }

        let first = entries.len();
        for (&index, &value) in self.active.iter().zip(pivot_row) {
            if value != 0 {
                entries.push(Entry { index, value });
            }
        }

        let first_user = entries.len();
        for &user in &self.live {
            let row = &mut self.rows[user as usize];
            row.resize(pivot_row.len() + 1, 0);
            let multiplier = row.swap_remove(slot);
            if multiplier != 0 {
                add_multiple(row, multiplier, pivot_row, self.field);
                entries.push(Entry { index: user, value: multiplier });
            }
        }
        Feedback { unknown, earlier: first..first_user, users: first_user..entries.len() }
    }
}

fn add_multiple(sums: &mut [u64], multiplier: u64, values: &[u64], field: PrimeField) {
    for (sum, &value) in sums.iter_mut().zip(values) {
        *sum = field.add(*sum, field.mul(value, multiplier));
    }
}
