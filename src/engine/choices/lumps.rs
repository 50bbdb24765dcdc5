//! Lumping: finds groups of states, called *lumps*, whose values are equal because the chain cannot tell them apart.

use std::collections::{BTreeMap, HashMap};

use dashu_int::UBig;

use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::model::Transitions;
use crate::number::Fraction;
use crate::proof::Interval;

/// The expected time of a step, and the probability that the step leads into each lump.
pub(super) type Signature = (Fraction, BTreeMap<usize, Fraction>);

pub(super) fn signature(
    rows: &Transitions,
    row: usize,
    time: Fraction,
    lumps: &[usize],
) -> Signature {
    let mut weights: BTreeMap<usize, UBig> = BTreeMap::new();
    for (next, weight) in rows.weights.row(row) {
        *weights.entry(lumps[next]).or_default() += weight;
    }
    (
        time,
        weights
            .into_iter()
            .map(|(lump, weight)| (lump, Fraction::reduced(weight, rows.totals[row].clone())))
            .collect(),
    )
}

/// Returns the number of each state's lump. The states of a lump have either the same exactly known value or
/// the same signature.
pub(super) fn lumps(
    chain: &Transitions,
    bounds: &[Interval],
    time: impl Fn(usize) -> Fraction,
    meter: &Meter,
) -> Result<Vec<usize>> {
    meter.charge(Work::CALL * 40 * bounds.len(), 0)?;
    let mut order: Vec<usize> = (0..bounds.len()).collect();
    let finest = bounds.iter().map(Interval::bits).fold(0, usize::max);
    order.sort_by_cached_key(|&state| {
        (bounds[state].is_point(), bounds[state].with_bits(finest).low().clone())
    });
    // The bounds only suggest the lumps. These are then split until the states of each have the same signature.
    let may_be_equal = |&a: &usize, &b: &usize| {
        bounds[a].is_point() == bounds[b].is_point() && (&bounds[a] - &bounds[b]).holds_zero()
    };
    let mut lumps = vec![0; bounds.len()];
    let mut doubtful = Vec::new();
    for members in order.chunk_by(may_be_equal) {
        members.iter().for_each(|&state| lumps[state] = members[0]);
        if members.len() > 1 && !bounds[members[0]].is_point() {
            doubtful.extend_from_slice(members);
        }
    }
    loop {
        let mut firsts = HashMap::new();
        let mut moved = Vec::new();
        for &state in &doubtful {
            meter.spend(Work::gcd(0) * 10 * chain.graph().edges(state).len())?;
            let first = *firsts
                .entry((lumps[state], signature(chain, state, time(state), &lumps)))
                .or_insert(state);
            moved.extend((first != lumps[state]).then_some((state, first)));
        }
        if moved.is_empty() {
            return Ok(lumps);
        }
        for (state, first) in moved {
            lumps[state] = first;
        }
    }
}
