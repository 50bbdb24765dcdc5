//! The product chain of a race of independent players, in which one step is a fixed number of turns.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::UBig;

use crate::budget::Meter;
use crate::error::{Result, in_range};
use crate::model::Start;
use crate::model::{EXPLORED_STEP, HittingTime, Lineup, Successors, TransientPart, explore};
use crate::number::lcm;

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum State {
    /// Nobody has finished. `seat` is the index of the player to move, and `rows` has each player's row, or
    /// `None` for a player who is in a trap.
    Open {
        seat: usize,
        rows: Vec<Option<usize>>,
    },
    Decided,
}

pub fn length(lineup: &Lineup, turns_per_step: u64, meter: &Meter) -> Result<HittingTime> {
    let conditional = lineup.players.iter().filter(|player| player.is_conditional).count();
    in_range("the number of conditional lengths in a race that is written out", conditional, 0, 0)?;
    let parts: Vec<&TransientPart> =
        (0..lineup.seats.len()).map(|seat| &*lineup.player_in(seat).part).collect();
    let states = parts.iter().fold(parts.len(), |states, part| states.saturating_mul(part.rows()));
    let branching = parts[0]
        .weights()
        .entries()
        .div_ceil(parts[0].rows())
        .saturating_pow(turns_per_step as u32);
    let steps = (states / turns_per_step as usize).saturating_mul(branching);
    meter.expect(EXPLORED_STEP * steps, 0)?;

    // A player who has yet to move from a start distribution is on the row after the last.
    let first_row = |part: &&TransientPart| {
        Some(part.region.start.state().map_or(part.rows(), |state| part.row_of(state)))
    };
    let start = State::Open { seat: 0, rows: parts.iter().map(first_row).collect() };
    let space = explore(&[start], meter, &mut |state, steps| {
        if *state == State::Decided {
            return Ok(Successors::Absorbing);
        }
        let mut weights = BTreeMap::new();
        weights.insert(state.clone(), UBig::ONE);
        let mut total = UBig::ONE;
        for _ in 0..turns_per_step {
            weights = one_turn_later(&parts, weights, &mut total);
            meter.spend(EXPLORED_STEP * weights.len())?;
        }
        steps.extend(weights);
        Ok(Successors::Weighted { total })
    })?;
    let chain = space.transitions;
    Ok(HittingTime::of(Arc::new(TransientPart::until_absorbed(chain, &Start::at(0)))))
}

/// Advances a distribution over states by one turn. The weights have the denominator `total`, which is
/// updated to be the denominator of the result.
fn one_turn_later(
    parts: &[&TransientPart],
    weights: BTreeMap<State, UBig>,
    total: &mut UBig,
) -> BTreeMap<State, UBig> {
    let turns: Vec<(UBig, Turn)> =
        weights.into_iter().map(|(state, weight)| (weight, Turn::from(parts, state))).collect();
    let common = turns.iter().fold(UBig::ONE, |common, (_, turn)| lcm(&common, &turn.total));
    let mut later: BTreeMap<State, UBig> = BTreeMap::new();
    for (weight, turn) in turns {
        let scale = weight * (&common / turn.total);
        for (state, weight) in turn.ends.into_iter().filter(|(_, weight)| !weight.is_zero()) {
            *later.entry(state).or_default() += weight * &scale;
        }
    }
    *total *= common;
    later
}

struct Turn {
    ends: Vec<(State, UBig)>,
    total: UBig,
}

impl Turn {
    fn from(parts: &[&TransientPart], state: State) -> Self {
        let certain = |state: State| Self { ends: vec![(state, UBig::ONE)], total: UBig::ONE };
        let State::Open { seat, rows } = state else { return certain(state) };
        let moved_to = |row: Option<usize>| {
            let mut rows = rows.clone();
            rows[seat] = row;
            State::Open { seat: (seat + 1) % parts.len(), rows }
        };
        let Some(row) = rows[seat] else { return certain(moved_to(None)) };

        let part = parts[seat];
        if row == part.rows() {
            return Self::from_start(parts, seat, &rows);
        }
        let mut ends: Vec<(State, UBig)> = part
            .weights()
            .row(row)
            .map(|(to, weight)| (moved_to(Some(to)), weight.clone()))
            .collect();
        if let Ok(index) = part.exits().binary_search_by_key(&row, |&(row, _)| row) {
            ends.push((State::Decided, part.exits()[index].1.clone()));
        }
        let total = part.totals()[row].clone();
        let trapped = &total - ends.iter().map(|(_, weight)| weight).sum::<UBig>();
        ends.push((moved_to(None), trapped));
        Self { ends, total }
    }

    /// The first turn of a player whose start is a distribution.
    fn from_start(parts: &[&TransientPart], seat: usize, rows: &[Option<usize>]) -> Self {
        let placed = |(row, weight): &(usize, UBig)| {
            let mut rows = rows.to_vec();
            rows[seat] = Some(*row);
            (State::Open { seat, rows }, weight.clone())
        };
        let start = parts[seat].start_rows();
        let mut total = start.total().clone();
        let ends = one_turn_later(parts, start.weights().iter().map(placed).collect(), &mut total);
        Self { ends: ends.into_iter().collect(), total }
    }
}
