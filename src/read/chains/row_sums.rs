//! Makes a chain of some steps: which rows may miss 1, and what is said of them.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::steps::{Step, Steps};
use crate::budget::integer_bytes;
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::model::{TransitionsBuilder, check_denominator, is_rounding, over_own_sum};
use crate::number::{Fraction, excerpt, lcm};
use crate::read::remark::{RemarkKind, Remarks};

/// Columns that miss 1 by less than this suggest a transposed matrix.
const COLUMN_TOLERANCE: f64 = 1e-3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// A row of decimals may miss by the rounding of floats.
    Floats,
    /// Each row is divided by its sum.
    Normalize,
}

/// Rows that do not sum to 1.
#[derive(Default)]
struct Misses {
    lines: Vec<usize>,
    worst: Option<Miss>,
}

struct Miss {
    state: usize,
    line: usize,
    sum: UBig,
    /// What the sum is over.
    total: UBig,
    distance: UBig,
}

impl Misses {
    fn add(&mut self, miss: Miss) {
        self.lines.push(miss.line);
        let is_worse = |worst: &Miss| &miss.distance * &worst.total > &worst.distance * &miss.total;
        if self.worst.as_ref().is_none_or(is_worse) {
            self.worst = Some(miss);
        }
    }
}

impl Miss {
    fn sum(&self) -> Fraction {
        Fraction::reduced(self.sum.clone(), self.total.clone())
    }
}

/// The rows that miss 1, by what is done about it.
#[derive(Default)]
struct Account {
    rescaled: Misses,
    /// Normalized if that was asked for, and otherwise refused.
    far: Misses,
    zero_rows: Vec<usize>,
}

/// A state with no row is absorbing. The chain starts in the first state.
pub fn chain(
    states: Vec<String>,
    mut steps: Steps,
    policy: Policy,
) -> Result<(Chain<String>, Remarks)> {
    if policy == Policy::Normalize {
        steps.refuse_thousands()?;
    }
    steps.steps.sort_unstable_by_key(|step| step.from);
    let meter = steps.meter.clone();
    let mut builder = TransitionsBuilder::new(states.len(), steps.steps.len(), &meter)?;
    builder.hold(steps.bytes / 2 + integer_bytes(2 * states.len(), 0));
    let mut account = Account::default();
    let mut weights = Vec::new();
    let mut rest = &steps.steps[..];
    for state in 0..states.len() {
        let length = rest.iter().take_while(|step| step.from as usize == state).count();
        let row = rest.split_off(..length).expect("the row is within the steps");
        let Some(line) = steps.row_line(state) else {
            builder.push_absorbing()?;
            continue;
        };
        if row.is_empty() && policy == Policy::Normalize {
            account.zero_rows.push(state);
            builder.push_absorbing()?;
            continue;
        }

        let mut total = row_weights(row, &steps, &states, &mut weights)?;
        let sum: UBig = weights.iter().map(|(_, weight)| weight).sum();
        if sum != total {
            let distance = if sum > total { &sum - &total } else { &total - &sum };
            let has_floats = row.iter().any(|step| steps.chances[step.chance as usize].is_decimal);
            let is_near = has_floats && is_rounding(&state, &weights, &total);
            let misses = if is_near { &mut account.rescaled } else { &mut account.far };
            misses.add(Miss { state, line, sum, total, distance });
            total = over_own_sum(&mut weights);
        }
        builder.push(&mut weights, total)?;
    }

    let remarks = account.settle(&states, steps, policy)?;
    Ok((Chain::checked(states, builder.finish()?)?, remarks))
}

/// Appends a row's weights, and returns the common denominator that they are over.
fn row_weights(
    row: &[Step],
    steps: &Steps,
    states: &[String],
    weights: &mut Vec<(usize, UBig)>,
) -> Result<UBig> {
    let mut total = UBig::ONE;
    for step in row {
        total = lcm(&total, &steps.chances[step.chance as usize].denom);
        check_denominator(&total)?;
    }
    steps.meter.room_for(integer_bytes(row.len(), total.bit_len()))?;
    for step in row {
        let chance = &steps.chances[step.chance as usize];
        let Some(numer) = chance.numer.as_ubig() else {
            let [from, to] = [step.from, step.to].map(|state| &states[state as usize]);
            return Err(Error::NegativeChance {
                of: format!("the step from {from:?} to {to:?}"),
                chance: Fraction::coprime(chance.numer.clone(), chance.denom.clone()).into(),
            });
        };
        weights.push((step.to as usize, numer * (&total / &chance.denom)));
    }
    Ok(total)
}

impl Account {
    fn settle(self, states: &[String], steps: Steps, policy: Policy) -> Result<Remarks> {
        let transposed = self.far.worst.is_some() && columns_sum_to_one(states.len(), &steps);
        if let Some(worst) = &self.far.worst
            && policy != Policy::Normalize
        {
            let state = format!("{:?}", states[worst.state]);
            let rows = self.far.lines.len();
            let fault = Error::RowSum { state, sum: worst.sum().into(), rows, transposed };
            return Err(fault.on_line(worst.line));
        }

        let zero_lines: Vec<usize> =
            self.zero_rows.iter().filter_map(|&state| steps.row_line(state)).collect();
        let mut remarks = steps.remarks;
        if let Some(worst) = self.rescaled.worst {
            let distance = Fraction::reduced(worst.distance, worst.total).to_f64();
            let rows = counted_rows(&self.rescaled.lines);
            let message = format!("divided {rows}, which missed 1 by at most {distance:.1e}");
            remarks.add(RemarkKind::Rescaled, self.rescaled.lines, message)?;
        }
        if let Some(worst) = self.far.worst {
            let rows = counted_rows(&self.far.lines);
            let state = excerpt(&states[worst.state]);
            let sum = excerpt(&worst.sum().to_string());
            let message =
                format!("divided {rows}; the largest change is to `{state}`, whose sum was {sum}");
            remarks.add(RemarkKind::Normalized, self.far.lines, message)?;
        }
        if !zero_lines.is_empty() {
            remarks.add(
                RemarkKind::Normalized,
                zero_lines,
                "took a row of zeros for an absorbing state".into(),
            )?;
        }
        if transposed {
            remarks.assume([], "took each row for the steps out of a state, though it is the columns that sum to 1".into())?;
        }
        Ok(remarks)
    }
}

fn counted_rows(lines: &[usize]) -> String {
    match lines.len() {
        1 => "a row by its sum".into(),
        rows => format!("{rows} rows by their sums"),
    }
}

fn columns_sum_to_one(states: usize, steps: &Steps) -> bool {
    let mut sums = vec![0.0; states];
    for step in &steps.steps {
        sums[step.to as usize] += steps.chances[step.chance as usize].approximate;
    }
    sums.iter().all(|sum: &f64| (sum - 1.0).abs() < COLUMN_TOLERANCE)
}
