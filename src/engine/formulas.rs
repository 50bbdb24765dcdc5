//! The expected time and the absorption probabilities of a parametric chain, as rational functions of `p`.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use num_traits::Zero;

use super::exact::states::absorption;
use super::valid_range::ValidRange;
use super::values::Values;
use crate::algebra::{PolynomialRow, solve_polynomials};
use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::graph::marked;
use crate::model::{Parametric, Process};
use crate::number::{Fraction, lcm};
use crate::polynomial::Quotient;
use crate::polynomial::{Coefficients, Polynomial};

#[derive(Debug)]
pub(crate) struct Quotients {
    /// The expected time until absorption. If a trap can be reached, only the time before entering it counts.
    pub mean: Quotient,
    pub traps: Vec<usize>,
    pub ends: Vec<(usize, Quotient)>,
}

pub(crate) fn solve(chain: &Parametric, range: &ValidRange, meter: &Meter) -> Result<Quotients> {
    let Some(start) = chain.start.state() else {
        // The entrance is no state of the caller's chain.
        let mut quotients = solve(&chain.with_entrance(), range, meter)?;
        quotients.traps.retain(|&trap| trap < chain.rows.len());
        return Ok(quotients);
    };
    // Evaluate the chain at a value of `p` where no transition probability is 0. That chain has the same
    // graph as the parametric one, and it is also used to check the result.
    let chances: HashSet<&Polynomial> = chain.rows.iter().flat_map(BTreeMap::values).collect();
    let mut samples =
        (0_u32..).map(|step| range.sample(&Fraction::reduced(101, (257 + step).into())));
    let sample = samples
        .find(|p| chances.iter().all(|chance| !chance.at(p).is_zero()))
        .expect("the chances have only so many roots");
    let process = Process::new(Arc::new(chain.at(&sample, meter)?), chain.start.clone());
    let part = process.until_absorbed();
    let ends: Vec<usize> = marked(&chain.is_end).collect();

    // There is one right-hand side for each absorbing state, followed by one for the time.
    let mut results = if part.region.contains(start) {
        let row = |&state: &usize| {
            let time = chain.time(state);
            let total = chain.rows[state]
                .values()
                .fold(time.denom.clone(), |total, chance| lcm(&total, &chance.denom));
            let weights =
                chain.rows[state].iter().map(|(&next, chance)| (next, chance.weight_over(&total)));
            let inner = weights
                .clone()
                .filter(|&(next, _)| part.region.contains(next))
                .map(|(next, weight)| (part.row_of(next), weight));
            let ending = weights
                .filter_map(|(next, weight)| Some((ends.binary_search(&next).ok()?, weight)));
            PolynomialRow {
                weights: inner.collect(),
                sides: ending.chain([(ends.len(), time.weight_over(&total))]).collect(),
                total,
            }
        };
        let rows: Vec<PolynomialRow> = part.states().iter().map(row).collect();
        solve_polynomials(&rows, ends.len() + 1, part.row_of(start), meter)?
    } else {
        ends.iter()
            .map(|&end| u8::from(end == start))
            .chain([0, 1])
            .map(Coefficients::constant)
            .collect()
    };
    let determinant = results.pop().expect("the determinant is last");
    check_inside(&chances, &determinant, range, meter)?;
    let mut quotients = results
        .iter()
        .map(|numer| Quotient::new(numer, &determinant, meter))
        .collect::<Result<Vec<Quotient>>>()?;

    let times: Vec<Fraction> =
        part.states().iter().map(|&state| chain.time(state).at(&sample)).collect();
    let mean = Values::of_rows(part, times).exact_total(meter)?;
    let expected = absorption(&process, meter)?.into_iter().map(|(_, chance)| chance).chain([mean]);
    if !quotients.iter().map(|quotient| quotient.at(&sample)).eq(expected.map(Some)) {
        return Err(Error::CheckFailed { check: "the check of a formula at a new value of p" });
    }
    let mean = quotients.pop().expect("the time is the last side");
    Ok(Quotients {
        mean,
        traps: part.traps.clone(),
        ends: ends.into_iter().zip(quotients).collect(),
    })
}

/// Returns an error if the determinant has a root between 0 and 1. It can be 0 only where some transition
/// probability is 0, so its roots are counted only if a probability has a root there.
fn check_inside(
    chances: &HashSet<&Polynomial>,
    determinant: &Coefficients,
    range: &ValidRange,
    meter: &Meter,
) -> Result<()> {
    let mut vanishing = 0;
    for chance in chances {
        vanishing += range.roots_of(&chance.numer, meter)?.len();
    }
    if vanishing > 0 && !range.roots_of(determinant, meter)?.is_empty() {
        return Err(Error::Undefined(
            "at some p between 0 and 1 a state becomes a trap, so no one formula holds; give a value of p",
        ));
    }
    Ok(())
}
