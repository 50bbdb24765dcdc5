//! Optimal play by policy iteration. Floating-point arithmetic proposes a policy, the solver evaluates it,
//! and the policy is changed for as long as some choice is proved to be better. Theorem 11 of
//! `docs/mathematics.md` shows that the final policy is optimal.

mod arena;
mod lumps;
mod proposal;
mod valuation;

pub use arena::Aim;
pub(crate) use arena::Goal;
pub(crate) use valuation::chain_under;

use std::cmp::Ordering;

use crate::budget::Meter;
use crate::error::Result;
use crate::graph::marked;
use crate::model::Decisions;
use arena::Arena;
use valuation::Valuation;

pub(crate) struct Optimum {
    /// The optimal policy. At the indices of each state's options, it holds those same options, with the best first.
    pub ranks: Vec<usize>,
    /// Marks the states from which the objective can be met.
    pub can_arrive: Vec<bool>,
}

pub(crate) fn solve(decisions: &Decisions, goal: &Goal, meter: &Meter) -> Result<Optimum> {
    meter.scoped(|| {
        let arena = Arena::new(decisions, goal, meter)?;
        let mut ranks = proposal::ranks(&arena)?;
        optimize(&arena, &mut ranks)?;
        Ok(Optimum { ranks, can_arrive: arena.can_arrive })
    })
}

/// Turns any proposed policy into an optimal one.
fn optimize(arena: &Arena, ranks: &mut [usize]) -> Result<()> {
    arena.repair(ranks)?;
    if !arena.can_arrive.contains(&true) {
        return Ok(());
    }
    loop {
        if let Some(ties) = arena.meter.scoped(|| improve(arena, ranks))? {
            return take_first_of_equals(arena, ranks, &ties);
        }
    }
}

/// The result of comparing each option with its rival, as `review_state` defines it.
#[derive(Default)]
struct Review {
    has_changed: bool,
    undecided: Vec<[usize; 2]>,
}

/// Runs one round of policy improvement. Returns `None` if the policy was changed. If no choice can be
/// improved, returns a list that marks each index of `ranks` whose option ties with its rival.
fn improve(arena: &Arena, ranks: &mut [usize]) -> Result<Option<Vec<bool>>> {
    if arena.goal.is_opponent.contains(&true) {
        arena.block(ranks)?;
    }
    let mut valuation = Valuation::of(arena, ranks)?;
    let mut ties = vec![false; ranks.len()];
    loop {
        arena.meter.spend(arena.pass() * 10)?;
        let mut review = Review::default();
        // The player's policy is changed only once the opponent's policy is a best response to it.
        for is_opponent in [true, false] {
            for state in marked(&arena.can_arrive)
                .filter(|&state| arena.goal.is_opponent[state] == is_opponent)
            {
                review_state(arena, &valuation, state, ranks, &mut ties, &mut review);
            }
            if review.has_changed {
                return Ok(None);
            }
        }
        if review.undecided.is_empty() {
            return Ok(Some(ties));
        }
        valuation.settle(&review.undecided)?;
    }
}

/// Compares each option of `state` with its *rival*, and swaps the two if the option is better. The rival is
/// the option that is played or, where options are drawn, the option ranked just above.
fn review_state(
    arena: &Arena,
    valuation: &Valuation,
    state: usize,
    ranks: &mut [usize],
    ties: &mut [bool],
    review: &mut Review,
) {
    let options = arena.options(state);
    let better = if arena.wants_least(state) { Ordering::Less } else { Ordering::Greater };
    for mut place in options.clone().skip(1) {
        while place > options.start && arena.is_allowed[ranks[place]] {
            let rival = if arena.is_drawn(state) { place - 1 } else { options.start };
            let pair = [ranks[place], ranks[rival]];
            let order = valuation.compare(pair);
            ties[place] = order == Some(Ordering::Equal);
            review.undecided.extend(order.is_none().then_some(pair));
            if order != Some(better) {
                break;
            }
            ranks.swap(place, rival);
            review.has_changed = true;
            place = rival;
        }
    }
}

/// Breaks ties in favour of the lowest-numbered option. A state keeps its earlier choice if the change would
/// make play cycle for ever without reaching a target.
fn take_first_of_equals(arena: &Arena, ranks: &mut [usize], ties: &[bool]) -> Result<()> {
    let states = 0..arena.decisions.states();
    let proved = ranks.to_vec();
    for state in states.clone() {
        let options = arena.options(state);
        if arena.is_drawn(state) {
            for equals in Vec::from_iter(options).chunk_by(|_, &later| ties[later]) {
                ranks[equals[0]..equals[0] + equals.len()].sort_unstable();
            }
        } else if let Some(first) = options
            .clone()
            .filter(|&place| place == options.start || ties[place])
            .map(|place| proved[place])
            .min()
        {
            arena.prefer(ranks, state, first);
        }
    }
    if ranks == proved {
        return Ok(());
    }
    let was_assured = arena.assured(&proved)?.states;
    loop {
        let is_assured = arena.assured(ranks)?.states;
        let lost: Vec<usize> = marked(&was_assured).filter(|&state| !is_assured[state]).collect();
        if lost.is_empty() {
            return Ok(());
        }
        for options in lost.into_iter().map(|state| arena.options(state)) {
            ranks[options.clone()].copy_from_slice(&proved[options]);
        }
    }
}

#[cfg(test)]
mod tests {
    use dashu_int::UBig;

    use super::*;
    use crate::model::DecisionsBuilder;

    /// In state 0, the first option reaches the target or falls into a pit, and the second reaches it or stays.
    #[test]
    fn a_proposal_that_plays_a_forbidden_option_is_corrected() {
        let meter = Meter::unlimited();
        let mut builder = DecisionsBuilder::new(["start", "home", "pit"], &meter).unwrap();
        while let Some(state) = builder.next_state() {
            for other in ["pit", "start"].into_iter().filter(|_| state == "start") {
                builder.offer([("home", UBig::ONE), (other, UBig::ONE)], 2_u8.into()).unwrap();
            }
        }
        let (_, decisions) = builder.finish().unwrap();
        let goal = Goal::new(Aim::Fastest, vec![false, true, false]);
        let arena = Arena::new(&decisions, &goal, &meter).unwrap();
        let mut ranks = [0, 1];
        optimize(&arena, &mut ranks).unwrap();
        assert_eq!(ranks, [1, 0]);
    }
}
