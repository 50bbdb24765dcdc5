//! The mean first passage times between all pairs of states, from one inverse matrix.
//!
//! The first state of each closed class is made absorbing. With `N` for the fundamental matrix of that chain and
//! `t` for its row sums, a finite passage time from `i` to another state `j` is
//! `t[i] - t[j] + (N[j][j] - N[i][j]) / π[j]`. The last term is left out if `j` is transient.
//! `docs/mathematics.md` has the proof.

use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use dashu_int::ops::BitTest;
use num_traits::{One, Zero};

use super::certified;
use super::exact::states::fundamental_column;
use super::exact::{self};
use super::values::{Values, Worth};
use crate::algebra::{Question, unit_side};
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::model::{TransientPart, Transitions, closed_classes};
use crate::number::{Fraction, product_bits};
use crate::proof::Interval;

pub struct Passage {
    chain: Arc<Transitions>,
    classes: Vec<Vec<usize>>,
    /// All states but the first of each closed class.
    part: Arc<TransientPart>,
    /// Marks the finite entries of the matrix, column by column. The lists of results have only those entries.
    pub is_finite: Vec<bool>,
}

/// The numbers from which the passage times follow, as fractions or as intervals.
struct Terms<T> {
    /// For each state, the expected steps to the first state of a closed class.
    times: Vec<T>,
    /// For each recurrent state, its mean return time.
    returns: Vec<Option<T>>,
    zero: T,
}

impl Passage {
    pub fn new(chain: &Arc<Transitions>, meter: &Meter) -> Result<Self> {
        let size = chain.states();
        let every_state: Vec<usize> = (0..size).collect();
        let marks = |states: &mut dyn Iterator<Item = usize>| {
            let mut marks = vec![false; size];
            states.for_each(|state| marks[state] = true);
            marks
        };
        let surely_reaching = |state: usize| {
            meter.spend(Work::words(size + chain.weights.entries()) * 8)?;
            Ok(TransientPart::new(chain, &every_state, &marks(&mut [state].into_iter()))
                .region
                .sure_states())
        };

        let classes = closed_classes(chain.graph());
        let mut columns = vec![Vec::new(); size];
        // A path that reaches one state of a closed class surely reaches them all.
        for class in &classes {
            let column: Result<Vec<bool>> = surely_reaching(class[0]);
            let column = column?;
            class.iter().for_each(|&state| columns[state].clone_from(&column));
        }
        for (state, column) in
            columns.iter_mut().enumerate().filter(|(_, column)| column.is_empty())
        {
            *column = surely_reaching(state)?;
            // The chain may never return to a transient state.
            column[state] = false;
        }
        let is_first = marks(&mut classes.iter().map(|class| class[0]));
        let part = TransientPart::new(chain, &every_state, &is_first).into();
        Ok(Self { chain: Arc::clone(chain), classes, part, is_finite: columns.concat() })
    }

    fn steps(&self) -> Values {
        Values { part: Arc::clone(&self.part), worth: Worth::Steps }
    }

    pub fn fractions(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        let size = self.chain.states();
        let bits = product_bits(self.part.totals().iter());
        meter.charge(Work::gcd(bits) * 3 * size * size, integer_bytes(2 * size * size, bits))?;
        let mut returns = vec![None; size];
        for class in &self.classes {
            for (state, share) in
                exact::long_run::class_shares(&self.chain, class, Fraction::one(), meter)?
            {
                returns[state] = Some(1 / share);
            }
        }
        let times = self.steps().exact(&Vec::from_iter(0..size), meter)?;
        let terms = Terms { times, returns, zero: Fraction::zero() };
        self.entries(&terms, |column, meter| fundamental_column(&self.part, column, meter), meter)
    }

    pub fn intervals(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let size = self.chain.states();
        meter.room_for(integer_bytes(4 * size * size, bits))?;
        // The errors are magnified by the return times, which are about as long as the number of states.
        let mut extra_bits = size.bit_len() + 4;
        loop {
            let entries = self.intervals_with(bits, extra_bits, meter)?;
            match entries.as_ref().map(|entries| {
                entries.iter().map(|entry| entry.excess_over(bits)).fold(0, usize::max)
            }) {
                Some(0) => return Ok(entries.expect("there are entries")),
                Some(excess) => extra_bits += excess + 2,
                None => extra_bits = 2 * extra_bits + bits,
            }
        }
    }

    /// The entries from solves with some `extra_bits`, or `None` if the bounds of a stationary probability include 0.
    fn intervals_with(
        &self,
        bits: usize,
        extra_bits: usize,
        meter: &Meter,
    ) -> Result<Option<Vec<Interval>>> {
        let size = self.chain.states();
        let working_bits = bits + extra_bits;
        // Taking a reciprocal magnifies the error of a stationary probability by the square of the return time.
        let share_bits = working_bits + 2 * extra_bits;
        let one = Interval::integer(1, share_bits);
        let mut returns = vec![None; size];
        for class in &self.classes {
            for (state, share) in
                certified::states::class_shares(&self.chain, class, one.clone(), share_bits, meter)?
            {
                let Some(time) = one.checked_div(&share) else { return Ok(None) };
                returns[state] = Some(time.with_bits(working_bits + extra_bits));
            }
        }
        let times = self.steps().certified(&Vec::from_iter(0..size), working_bits, meter)?;
        let rows: Vec<usize> = (0..self.part.rows()).collect();
        let column = |column: usize, meter: &Meter| {
            let side = unit_side(self.part.totals(), column);
            self.part.equations().enclose(Question::once(&side, &rows), working_bits, meter)
        };
        self.entries(&Terms { times, returns, zero: Interval::integer(0, 0) }, column, meter)
            .map(Some)
    }

    /// The finite entries, column by column. `column_of_n` solves for a column of the fundamental matrix.
    fn entries<T: Clone + Send + Sync>(
        &self,
        terms: &Terms<T>,
        column_of_n: impl Fn(usize, &Meter) -> Result<Vec<T>> + Sync,
        meter: &Meter,
    ) -> Result<Vec<T>>
    where
        for<'a> &'a T: Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
    {
        let Terms { times, returns, zero } = terms;
        let size = times.len();
        let row_of =
            |state: usize| self.part.region.contains(state).then(|| self.part.row_of(state));
        let column = |&to: &usize, meter: &Meter| {
            meter.spend(Work::CALL * 4 * size)?;
            let visits = match (row_of(to), &returns[to]) {
                (Some(column), Some(_)) => column_of_n(column, meter)?,
                _ => Vec::new(),
            };
            let visits_from =
                |state: usize| row_of(state).and_then(|row| visits.get(row)).unwrap_or(zero);
            let entry = |from: usize| match &returns[to] {
                Some(return_time) if from == to => return_time.clone(),
                Some(return_time) => {
                    &(&times[from] - &times[to])
                        + &(&(visits_from(to) - visits_from(from)) * return_time)
                }
                None => &times[from] - &times[to],
            };
            Ok((0..size)
                .filter(|from| self.is_finite[to * size + from])
                .map(entry)
                .collect::<Vec<T>>())
        };
        // The first solve also factors the matrix, so it would misjudge the cost of the others.
        let states: Vec<usize> = (0..size).collect();
        let (first, others) = states.split_at(size.min(2));
        let mut columns =
            first.iter().map(|state| column(state, meter)).collect::<Result<Vec<Vec<T>>>>()?;
        columns.extend(meter.map_alike(others, column)?);
        Ok(columns.into_iter().flatten().collect())
    }
}
