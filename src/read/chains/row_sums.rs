//! Builds the transition matrix from a file's transitions. A row that does not sum to 1 is either rescaled with a
//! remark, or causes an error.

use std::ops::RangeInclusive;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::steps::{Step, Steps, spread};
use super::totals::{common_whole, is_about};
use crate::budget::integer_bytes;
use crate::error::{Error, Result, with_decimal};
use crate::model::{
    Transitions, TransitionsBuilder, check_denominator, is_rounding, over_own_sum, sum_of_weights,
};
use crate::number::{Fraction, excerpt, lcm, power_of_ten};
use crate::proof::Scaled;
use crate::read::remark::RemarkKind;
use crate::read::text::unreadable;

/// The rows that do not sum to 1, grouped by how they are handled.
#[derive(Default)]
struct Misses {
    rescaled: Vec<usize>,
    /// The greatest distance from 1 among the sums of the `rescaled` rows.
    greatest_rounding: f64,
    /// The rows that miss 1 by more than floating-point rounding. They are an error unless the caller asked to
    /// normalize.
    far: Vec<usize>,
    zero: Vec<usize>,
}

/// Checks the row sums and builds the transition matrix. A state with no row is absorbing. `name` gives a state's name.
pub fn transitions(
    states: usize,
    name: &dyn Fn(usize) -> String,
    steps: &mut Steps,
) -> Result<Transitions> {
    if steps.settings.normalize {
        steps.refuse_thousands()?;
    }
    steps.sort(states)?;
    let meter = steps.meter.clone();
    let mut builder = TransitionsBuilder::new(states, steps.steps.len(), &meter)?;
    builder.hold(steps.bytes / 2);
    let mut misses = Misses::default();
    let mut weights = Vec::new();
    let mut recent = RecentRows::new();
    let mut rest = &steps.steps[..];
    for state in 0..states {
        let length = rest.iter().take_while(|step| step.from as usize == state).count();
        let row = rest.split_off(..length).expect("the row is within the steps");
        if steps.row_line(state).is_none() || (row.is_empty() && steps.settings.normalize) {
            misses.zero.extend(steps.row_line(state).map(|_| state));
            builder.push_absorbing()?;
            continue;
        }
        let mut slot = recent.slot_for(row);
        if let Some(known) = &mut slot
            && has_same_chances(known, row)
        {
            builder.push_like(known[0].from as usize, row.iter().map(|step| step.to as usize))?;
            **known = row;
            continue;
        }
        let total = row_weights(row, steps, name, &mut weights)?;
        let sum = sum_of_weights(&weights);
        if sum == total {
            if let Some(slot) = slot {
                *slot = row;
            }
        } else {
            let has_floats = row.iter().any(|step| steps.chance(step).is_decimal());
            if has_floats && is_rounding(&state, &weights, &total) {
                let miss =
                    Scaled::of_signed(&(sum.as_ibig() - total.as_ibig())).over(Scaled::of(&total));
                misses.greatest_rounding = misses.greatest_rounding.max(miss.abs());
                misses.rescaled.push(state);
            } else {
                misses.far.push(state);
            }
        }
        let total = if sum.is_one() { sum } else { over_own_sum(&mut weights) };
        builder.push(&mut weights, total)?;
    }
    if !steps.settings.sequences {
        misses.settle(states, name, steps)?;
    }
    builder.finish()
}

/// A cache of recent rows that sum to 1. Most rows of a large model repeat the probabilities of an earlier row, whose
/// weights can then be copied.
struct RecentRows<'a> {
    slots: Vec<&'a [Step]>,
}

impl<'a> RecentRows<'a> {
    const SLOT_BITS: u32 = 10;

    fn new() -> Self {
        Self { slots: vec![&[]; 1 << Self::SLOT_BITS] }
    }

    /// The slot for rows with the probabilities of this one. A row has none if it is empty or long, or if it repeats
    /// a successor.
    fn slot_for(&mut self, row: &[Step]) -> Option<&mut &'a [Step]> {
        const LENGTHS: RangeInclusive<usize> = 1..=200;
        if !LENGTHS.contains(&row.len()) || !row.is_sorted_by(|step, next| step.to < next.to) {
            return None;
        }
        let hash =
            row.iter().fold(1, |hash, step| spread(hash + u64::from(step.chance), u32::BITS));
        Some(&mut self.slots[spread(hash, Self::SLOT_BITS) as usize])
    }
}

fn has_same_chances(row: &[Step], other: &[Step]) -> bool {
    row.len() == other.len() && row.iter().zip(other).all(|(a, b)| a.chance == b.chance)
}

/// Appends a row's weights, and returns the common denominator that they are over.
fn row_weights(
    row: &[Step],
    steps: &Steps,
    name: &dyn Fn(usize) -> String,
    weights: &mut Vec<(usize, UBig)>,
) -> Result<UBig> {
    let short = |step: &Step| steps.chance(step).short();
    let most_places = row.iter().try_fold(0, |most: u8, step| Some(most.max(short(step)?.places)));
    if let Some(places) = most_places {
        let weight = |step: &Step| short(step).expect("all are short").numerator_for(places);
        weights.extend(row.iter().map(|step| (step.to as usize, weight(step))));
        return Ok(power_of_ten(places.into()));
    }
    let mut total = UBig::ONE;
    for denom in row.iter().map(|step| steps.chance(step).denom()) {
        if denom != total && !(&total % &denom).is_zero() {
            total = lcm(&total, &denom);
            check_denominator(&total)?;
        }
    }
    steps.meter.room_for(integer_bytes(row.len(), total.bit_len()))?;
    for step in row {
        let chance = steps.chance(step);
        let Ok(numer) = UBig::try_from(chance.numer()) else {
            let of = format!(
                "the step from {:?} to {:?}",
                name(step.from as usize),
                name(step.to as usize)
            );
            let fault = Error::NegativeChance { of, chance: chance.fraction().into() };
            return Err(fault.on_line(steps.row_line(step.from as usize).expect("it has a row")));
        };
        let denom = chance.denom();
        let weight = if denom == total { numer } else { numer * (&total / denom) };
        weights.push((step.to as usize, weight));
    }
    Ok(total)
}

impl Misses {
    fn settle(
        self,
        states: usize,
        name: &dyn Fn(usize) -> String,
        steps: &mut Steps,
    ) -> Result<()> {
        let lines = |states: &[usize]| {
            states.iter().filter_map(|&state| steps.row_line(state)).collect::<Vec<usize>>()
        };
        let [rescaled, far, zero] =
            [&self.rescaled, &self.far, &self.zero].map(|states| lines(states));
        if !far.is_empty() {
            let outlier = Outlier::among(&self.far, states, steps);
            let state = name(outlier.state);
            let sum = outlier.sum(steps);
            let message = format!(
                "divided {}; the sum of `{}` is the furthest from the others, at {}",
                counted_rows(&far),
                excerpt(&state),
                with_decimal(&sum)
            );
            let fault = Error::RowSum {
                state: format!("{state:?}"),
                sum: sum.into(),
                rows: far.len(),
                transposed: outlier.is_transposed,
            };
            if let Some(refusal) = outlier.refusal(fault, steps) {
                return Err(refusal.on_line(steps.row_line(outlier.state).expect("it has a row")));
            }
            steps.remarks.add(RemarkKind::Normalized, far, message)?;
        }
        if !rescaled.is_empty() {
            let message = format!(
                "divided {}, which missed 1 by at most {:.1e}",
                counted_rows(&rescaled),
                self.greatest_rounding
            );
            steps.remarks.add(RemarkKind::Rescaled, rescaled, message)?;
        }
        if !zero.is_empty() {
            steps.remarks.add(
                RemarkKind::Normalized,
                zero,
                "took a row of zeros for an absorbing state".into(),
            )?;
        }
        Ok(())
    }
}

/// Among the rows that do not sum to 1, the row whose sum is furthest from the median sum, with the likely cause.
struct Outlier {
    state: usize,
    is_transposed: bool,
    /// Whether most rows sum to 1 or 100, and some row misses by more than rounding could.
    is_slip: bool,
}

impl Outlier {
    fn among(missing: &[usize], states: usize, steps: &Steps) -> Self {
        /// A matrix is taken to be transposed if the error of its row sums exceeds that of its column sums by this
        /// factor.
        const CLEARLY: f64 = 5.0;
        /// Relative differences below this are treated as floating-point noise.
        const NOISE: f64 = 1e-9;
        let [rows, columns] = steps.sums(states);
        let mut sorted: Vec<f64> = rows.iter().copied().filter(|&sum| sum > 0.0).collect();
        sorted.sort_by(f64::total_cmp);
        let median = sorted.get(sorted.len().saturating_sub(1) / 2).copied().unwrap_or(0.0);
        let distance = |state: usize| (rows[state] - median).abs();
        let is_further =
            |state: usize, other: usize| distance(state) > distance(other) * (1.0 + NOISE);
        let state = missing
            .iter()
            .fold(missing[0], |worst, &state| if is_further(state, worst) { state } else { worst });

        let are_counts = steps.steps.iter().all(|step| steps.value(step).fract() == 0.0);
        let miss = |sums: &[f64], whole: f64| {
            sums.iter().filter(|&&sum| sum > 0.0).map(|sum| (sum - whole).abs()).fold(0.0, f64::max)
        };
        let is_transposed = common_whole(&columns).is_some_and(|whole| {
            let are_single_steps = are_counts && steps.has_named_ends && whole == 1.0;
            !are_single_steps && miss(&rows, whole) > CLEARLY * miss(&columns, whole) + NOISE
        });

        let mut leaving = rows.clone();
        for step in steps.steps.iter().filter(|step| step.from == step.to) {
            leaving[step.from as usize] -= steps.value(step);
        }
        let is_usual = |whole: f64| {
            2 * sorted.iter().filter(|&&sum| is_about(sum, whole)).count() >= sorted.len()
        };
        let whole =
            [1.0, 100.0].into_iter().find(|&whole| is_usual(whole) && (whole > 1.0 || !are_counts));
        let is_slip = whole.is_some_and(|whole| {
            let is_rounded = |state: usize| {
                is_about(rows[state], whole) && (rows[state] - whole).abs() <= leaving[state] / 10.0
            };
            missing.iter().any(|&state| rows[state] > 0.0 && !is_rounded(state))
        });
        Self { state, is_transposed, is_slip }
    }

    fn sum(&self, steps: &Steps) -> Fraction {
        let row = steps.steps.iter().filter(|step| step.from as usize == self.state);
        row.map(|step| steps.chance(step).fraction()).sum()
    }

    /// The error to report, with advice, or `None` if the rows may be normalized. The error advises normalizing only
    /// where that would give the intended chain.
    fn refusal(&self, fault: Error, steps: &Steps) -> Option<Error> {
        let is_stated = steps.settings.direction.is_some();
        if steps.may_be_rates && !is_about(self.sum(steps).to_f64(), 1.0) {
            Some(unreadable!(
                "{fault}; these may be the rates of a continuous-time chain, and only probabilities can be read"
            ))
        } else if self.is_transposed && steps.settings.is_by_columns() {
            Some(unreadable!(
                "it is the rows that sum to 1, not the columns; read the file by rows"
            ))
        } else if self.is_transposed && !(is_stated && steps.settings.normalize) {
            Some(
                fault.settled_by(
                    "if each column holds the transitions out of a state",
                    "by_columns",
                ),
            )
        } else if steps.settings.normalize {
            None
        } else if self.is_slip {
            Some(unreadable!("{fault}; that is more than rounding, so mend the row"))
        } else {
            Some(fault.settled_by("for counts, percentages or a rounded table", "normalize"))
        }
    }
}

fn counted_rows(lines: &[usize]) -> String {
    match lines.len() {
        1 => "a row by its sum".into(),
        rows => format!("{rows} rows by their sums"),
    }
}
