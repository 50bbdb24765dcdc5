//! Lumping: finds groups of states, called *lumps*, whose values are equal because the chain cannot tell them apart.

use dashu_int::UBig;
use foldhash::{HashMap, HashMapExt};

use super::arena::{Arena, Standing};
use super::estimate::Estimate;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::merge_columns;
use crate::model::{Transitions, over_own_sum};
use crate::sorting::Arrange;

/// The weight with which a row leads into each lump, in lowest terms.
pub(super) fn signature(rows: &Transitions, row: usize, lumps: &[usize]) -> Vec<(usize, UBig)> {
    let mut weights: Vec<(usize, UBig)> =
        rows.weights.row(row).map(|(next, weight)| (lumps[next], weight.clone())).collect();
    merge_columns(&mut weights);
    over_own_sum(&mut weights);
    weights
}

/// Returns the number of each state's lump. Either the graph gives the states of a lump the same value, or they have
/// the same reward and the same signature in the `chain`.
pub(super) fn lumps(
    arena: &Arena,
    chain: &Transitions,
    reward_code: impl Fn(usize) -> usize,
    estimate: &Estimate,
    meter: &Meter,
) -> Result<Vec<usize>> {
    let states = chain.states();
    meter.charge(Work::CALL * 4 * states, 0)?;
    let known_lump = |standing: &Standing| states + usize::from(*standing == Standing::Won);
    let mut lumps: Vec<usize> = arena.standings.iter().map(known_lump).collect();
    // The estimate only suggests the lumps. These are then split until the states of each have the same signature.
    let value = |state: usize| estimate.values.entry(state).into_owned();
    let mut doubtful: Vec<usize> = (0..states).filter(|&state| arena.is_open(state)).collect();
    doubtful.arrange_by_key(|&state| value(state));
    for members in doubtful.chunk_by(|&a, &b| value(b) <= value(a) + &estimate.error) {
        members.iter().for_each(|&state| lumps[state] = members[0]);
    }
    loop {
        let mut sizes = vec![0_u32; states];
        doubtful.iter().for_each(|&state| sizes[lumps[state]] += 1);
        doubtful.retain(|&state| sizes[lumps[state]] > 1);
        let transitions: usize =
            doubtful.iter().map(|&state| chain.graph().edges(state).len()).sum();
        meter.spend(Work::CALL * (3 * doubtful.len() + transitions) + Work::words(states))?;
        let mut firsts = HashMap::new();
        let mut moved = Vec::new();
        for &state in &doubtful {
            let key = (lumps[state], reward_code(state), signature(chain, state, &lumps));
            let first = *firsts.entry(key).or_insert(state);
            if first != lumps[state] {
                moved.push((state, first));
            }
        }
        if moved.is_empty() {
            return Ok(lumps);
        }
        for (state, first) in moved {
            lumps[state] = first;
        }
    }
}
